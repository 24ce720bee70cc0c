// @ts-check
// The quiet mark that says what is waiting, and what happens when the sign-in lapses.

import { link } from "../server.js";
import { replica } from "../sync/replica.js";
import { find, setText } from "../ui/dom.js";
import { showRefused } from "./refused.js";

const [notice, refusals] = [find(document, "#offline"), find(document, "#refused")];
/** On a good link, edits are saved before they are worth a word. */
const GRACE = 1500;

/** @param {BeforeUnloadEvent} event */
const warn = (event) => event.preventDefault();

/** @type {number | undefined} */
let timer;

/** @returns {void} */
function draw() {
  const { waiting, refused, isAtRisk } = replica.outbox;
  const count = waiting.length.toLocaleString("en");
  const age = waiting.length ? Date.now() - waiting[0].made : 0;
  const [isDown, isStuck] = [link.state !== "up", waiting.length > 0 && link.trouble !== ""];
  const words = [
    isDown && "Offline",
    waiting.length && (isDown || isStuck || age >= GRACE) && `${count} waiting`,
    isStuck && !isDown && link.trouble,
    link.isPageStale && !isDown && !isStuck && "Not up to date",
    isAtRisk && isDown && "Keep this page open: this browser is storing nothing",
  ];
  const text = words.filter(Boolean).join(" · ");
  if (notice.textContent !== text) notice.textContent = text;
  setText(refusals, refused.length ? `${refused.length.toLocaleString("en")} not saved` : null);
  document.documentElement.dataset.waiting = String(waiting.length);
  isAtRisk ? addEventListener("beforeunload", warn) : removeEventListener("beforeunload", warn);
  clearTimeout(timer);
  if (waiting.length && age < GRACE) timer = setTimeout(draw, GRACE - age);
}

let isLeaving = false;

/**
 * Forgets the lists and asks for a sign-in. A sheet that is open can first be saved to the outbox.
 * @returns {Promise<void>}
 */
export async function signedOut() {
  if (isLeaving) return;
  isLeaving = true;
  const sheet = document.querySelector(".sheet[open]");
  if (sheet) await new Promise((resolve) => sheet.addEventListener("close", resolve));
  await replica.erase();
  location.reload();
}

/** @returns {void} */
export function startStatus() {
  replica.watch(draw);
  link.addEventListener("change", () => link.state === "signed-out" ? signedOut() : draw());
  refusals.addEventListener("click", showRefused);
}
