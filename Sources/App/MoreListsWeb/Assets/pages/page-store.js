// @ts-check
// Fetches the server's pages, and keeps them so that they can be read without it.

import { Failure, reach } from "../server.js";
import { resultOf, transact } from "../sync/database.js";
import { noteRelease } from "./release.js";

/** Past this many, the page that was fetched longest ago is let go. */
const LIMIT = 150;

/** @type {(text: string) => Document} */
const parse = (text) => new DOMParser().parseFromString(text, "text/html");

/**
 * @param {string} address
 * @param {string} text
 * @returns {Promise<void>}
 */
export function keep(address, text) {
  return transact(["pages", "facts"], "readwrite", async ({ pages, facts }) => {
    /** @type {string[]} */
    const recent = [
      address,
      ...(await resultOf(facts.get("pages")) ?? []).filter((/** @type {string} */ other) => other !== address),
    ];
    for (const old of recent.splice(LIMIT)) pages.delete(old);
    pages.put({ address, text });
    facts.put(recent, "pages");
  }).catch(() => {});
}

/**
 * @param {string} address
 * @returns {Promise<Document | null>}
 */
export async function keptPage(address) {
  const text = await keptText(address);
  return text ? parse(text) : null;
}

/**
 * @param {string} address
 * @returns {Promise<string | undefined>}
 */
async function keptText(address) {
  const kept = await transact(["pages"], "readonly", ({ pages }) => resultOf(pages.get(address))).catch(() => null);
  return kept?.text;
}

/**
 * @param {string} address
 * @returns {boolean} False for a page that is of no use later, or that holds a secret.
 */
export function isWorthKeeping(address) {
  return !/^\/(search|settings\/)|[?&]q=|^\/$/.test(address);
}

/**
 * Throws a Failure if there is no new page to show, not even one of an error.
 * @param {string} address
 * @returns {Promise<Document>}
 */
export async function fetchPage(address) {
  const { response, text } = await reach(address);
  const page = parse(text);
  const release = response.headers.get("MoreLists-Assets");
  if (!release || response.status === 401) {
    throw new Failure({ error: "refused", message: `The server answered ${response.status}.` });
  }
  noteRelease(release);
  // While the server's database is away, or it is busy, the page as last seen is of more use than an error.
  if (response.status === 503 && response.headers.has("Retry-After") && await keptText(address)) {
    throw new Failure({ error: "storage", message: "The server cannot answer just now." }, 503);
  }
  if (response.ok && isWorthKeeping(address)) keep(address, text);
  return page;
}

/** @type {Map<string, Promise<Document>>} */
const sheets = new Map();

/**
 * Fetches a sheet for editing ahead of its use.
 * @param {string} address
 * @returns {void}
 */
export function fetchSheet(address) {
  const sheet = fetchPage(address);
  sheets.set(address, sheet);
  sheet.catch(() => sheets.delete(address));
}

/**
 * Throws a Failure if it has never been fetched, and cannot be.
 * @param {string} address
 * @returns {Promise<Document>} The latest that can be had within a moment.
 */
export async function sheetAt(address) {
  const fresh = sheets.get(address) ?? fetchPage(address);
  const prompt = await Promise.race([
    fresh.catch(() => null),
    new Promise((resolve) => setTimeout(resolve, 500, null)),
  ]);
  return prompt ?? await keptPage(address) ?? fresh;
}
