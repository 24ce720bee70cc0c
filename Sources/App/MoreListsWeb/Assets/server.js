// @ts-check
// Requests to the server, and what they have shown of the link to it.

/**
 * The API's error object.
 * @typedef {object} Problem
 * @property {string} error
 * @property {string} message
 * @property {string} [field]
 * @property {string} [title]
 * @property {{id: string, name?: string, title?: string}} [existing]
 */
/** @typedef {"up" | "down" | "signed-out"} LinkState */

/** A request that was refused, or that never arrived. */
export class Failure extends Error {
  /** @type {Problem} */
  problem;
  /** @type {number} 0 if there was no answer. */
  status;

  /**
   * @param {Problem} problem
   * @param {number} status
   */
  constructor(problem, status = 0) {
    super(problem.message);
    [this.problem, this.status] = [problem, status];
  }
}

/** Fires "change". */
class Link extends EventTarget {
  /** @type {LinkState} */
  #state = "up";
  /** @type {string} */
  #trouble = "";
  /** @type {boolean} */
  #isPageStale = false;

  /** @returns {LinkState} */
  get state() {
    return this.#state;
  }

  /** @returns {string} Why a server that can be reached takes no edits, if it does not. */
  get trouble() {
    return this.#trouble;
  }

  /** @returns {boolean} Whether the server has put off a request for the page that shows. */
  get isPageStale() {
    return this.#isPageStale;
  }

  /**
   * @param {boolean} isReachable
   * @param {number} [status]
   * @returns {void}
   */
  note(isReachable, status) {
    const state = !isReachable ? "down" : status === 401 ? "signed-out" : "up";
    if (state === this.#state) return;
    this.#state = state;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string} trouble
   * @returns {void}
   */
  noteTrouble(trouble) {
    if (trouble === this.#trouble) return;
    this.#trouble = trouble;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {boolean} isStale
   * @returns {void}
   */
  notePage(isStale) {
    if (isStale === this.#isPageStale) return;
    this.#isPageStale = isStale;
    this.dispatchEvent(new Event("change"));
  }
}

export const link = new Link();

/** @returns {Failure} */
function unreachable() {
  link.note(false);
  return new Failure({ error: "offline", message: "Can’t reach the server." });
}

/**
 * Fetches a whole answer, whatever its status. A link that is dead or silent throws a Failure.
 * @param {string} path
 * @param {RequestInit} options
 * @param {number} seconds How long the answer may take to begin.
 * @returns {Promise<{response: Response, text: string}>}
 */
export async function reach(path, options = {}, seconds = 15) {
  const aborter = new AbortController();
  let timer = setTimeout(() => aborter.abort(), seconds * 1000);
  try {
    const response = await fetch(path, { ...options, signal: aborter.signal });
    // A proxy answers for a server that is down.
    if ([502, 504].includes(response.status)) throw response;
    clearTimeout(timer);
    timer = setTimeout(() => aborter.abort(), 60_000);
    const text = await response.text();
    link.note(true, response.status);
    return { response, text };
  } catch {
    throw unreachable();
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Throws a Failure unless the answer is 2xx.
 * @param {string} method
 * @param {string} path
 * @param {{body?: string, seconds?: number}} options
 * @returns {ReturnType<Response["json"]>} The answer's JSON, or null if it has no body.
 */
export async function send(method, path, { body, seconds } = {}) {
  const { response, text } = await reach(
    path,
    { method, body, headers: { "Content-Type": "application/json" } },
    seconds,
  );
  const answer = await new Response(text || "null").json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer;
  // A hotel's sign-in page answers 200 to anything.
  if (response.ok) throw unreachable();
  const { status } = response;
  throw new Failure(answer?.message ? answer : { error: "refused", message: `The server answered ${status}.` }, status);
}

/**
 * Posts JSON that is safe to post twice, and waits longer for more of it.
 * @param {string} path
 * @param {object} value
 * @param {{tries?: number}} options
 * @returns {ReturnType<Response["json"]>}
 */
export async function post(path, value, { tries = 1 } = {}) {
  // Half an emoji, as a paste can leave, would spoil the whole request.
  const body = JSON.stringify(value, (_, part) => typeof part === "string" ? part.replace(/\p{Cs}/gu, "\uFFFD") : part);
  try {
    const answer = await send("POST", path, { body, seconds: 12 + body.length / 4000 });
    link.noteTrouble("");
    return answer;
  } catch (failure) {
    if (tries > 1) return post(path, value, { tries: tries - 1 });
    if (failure instanceof Failure && link.state === "up") link.noteTrouble(failure.message);
    throw failure;
  }
}
