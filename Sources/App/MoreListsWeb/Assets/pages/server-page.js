// @ts-check
// A page that the server draws. It shows at once if it has been seen before, and is fetched again
// when something that it could show has changed.

import { Failure, link } from "../server.js";
import { replica } from "../sync/replica.js";
import { showTimes } from "../time.js";
import { element, find, findAll, fromTemplate, main } from "../ui/dom.js";
import { localResults } from "./local-search.js";
import { morph } from "./morph.js";
import { notePlace } from "./navigation.js";
import { overlay } from "./overlay.js";
import { fetchPage, fetchSheet, isWorthKeeping, keep, keptPage } from "./page-store.js";
import { appendNextPage } from "./paging.js";

/** @import { Operation } from "../sync/outbox.js" */
/** @import { Change } from "../sync/replica.js" */

/** @type {() => string} */
const address = () => location.pathname + location.search;

/** @type {Map<string, {page: Document, pages: number}>} The last few pages, so that Back shows one in the same frame. */
const recent = new Map();
const RECENT_COUNT = 6;

export class ServerPage {
  /** @type {HTMLElement | null} Its `main` as the server sent it. */
  #source = null;
  /** @type {number} */
  #pages;
  /** @type {AbortSignal} */
  #signal;
  /** @type {(page: Document) => void} */
  #onLoad;
  /** @type {Promise<unknown>} Loads run one after another. */
  #queue = Promise.resolve();
  /** @type {Promise<unknown> | null} */
  #waitingRefresh = null;
  /** @type {boolean} Whether the server has been heard from since it may last have changed. */
  #isFresh = false;
  /** @type {Map<string, Operation>} The edits that were waiting at any time since `#source` was asked for. */
  #edits = new Map();
  /** @type {IntersectionObserver} */
  #nearEnd = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#extend(), {
    rootMargin: "800px",
  });

  /**
   * @param {number} pages How many pages of a long list to show.
   * @param {AbortSignal} signal Says that the page has been left.
   * @param {(page: Document) => void} onLoad Given each version of the page, once it shows.
   */
  constructor(pages, signal, onLoad) {
    [this.#pages, this.#signal, this.#onLoad] = [pages, signal, onLoad];
    const stopWatching = replica.watch((change) => this.#follow(change));
    signal.addEventListener("abort", () => {
      stopWatching();
      link.notePage(false);
      this.#nearEnd.disconnect();
    });
  }

  /**
   * @param {boolean} isInDocument Whether the document came with this page in it.
   * @returns {Promise<void>} Resolves once there is something to see.
   */
  async open(isInDocument) {
    if (isInDocument) {
      const text = document.documentElement.outerHTML;
      const page = new DOMParser().parseFromString(text, "text/html");
      if (isWorthKeeping(address()) && main.dataset.revision) keep(address(), text);
      await this.#take(page, keptPage);
      this.#isFresh = this.#pages === 1;
      if (this.#isFresh) this.#fetchSheets();
      else await this.refresh();
      return;
    }
    main.replaceChildren();
    const known = recent.get(address());
    if (known) this.#show(known.page, known.pages);
    else this.#showLocalResults();
    const kept = this.#source ? null : await keptPage(address());
    if (kept) await this.#take(kept, keptPage);
    const refreshing = this.refresh();
    if (!this.#source) await refreshing;
  }

  /**
   * Calls that come while one is waiting share it.
   * @returns {Promise<unknown>}
   */
  refresh() {
    this.#isFresh = false;
    return this.#waitingRefresh ??= this.#enqueue(async () => {
      this.#waitingRefresh = null;
      const [asked, settled] = [address(), [...this.#edits.keys()].filter((key) => !replica.outbox.has(key))];
      const page = await fetchPage(asked);
      if (asked !== address()) return;
      link.notePage(false);
      await this.#take(page, fetchPage, settled);
      this.#isFresh = this.#waitingRefresh === null;
      this.#fetchSheets();
    });
  }

  /**
   * The server is there. A page that has missed something, or follows no revision, catches up.
   * @returns {void}
   */
  heartbeat() {
    this.#queue.then(() => {
      if (!this.#isFresh || this.#source?.dataset.revision === "") this.refresh();
    });
  }

  /**
   * Shows the page at another query string.
   * @param {URLSearchParams} query
   * @returns {void}
   */
  filter(query) {
    notePlace({ pages: this.#pages = 1 }, `${location.pathname}?${query}`);
    this.#showLocalResults();
    this.refresh();
  }

  /**
   * @param {Change} change
   * @returns {void}
   */
  #follow({ news }) {
    const { area, revision } = this.#source?.dataset ?? {};
    if (news && revision && news.revision !== Number(revision) && (!area || news.touched.includes(area))) {
      this.refresh();
    }
    if (!this.#isFresh) this.#showLocalResults();
    this.#draw();
  }

  /**
   * The lists can be searched without the server. Its answer then adds the rest.
   * @returns {void}
   */
  #showLocalResults() {
    if (location.pathname !== "/search") return;
    this.#source = localResults(new URLSearchParams(location.search).get("q") ?? "", this.#source);
    document.title = "Search · MoreLists";
    this.#draw();
  }

  /**
   * @param {() => Promise<unknown>} load
   * @returns {Promise<unknown>}
   */
  #enqueue(load) {
    return this.#queue = this.#queue.then(() => this.#signal.aborted || load()).catch((failure) => {
      if (!(failure instanceof Failure)) reportError(failure);
      else if (this.#signal.aborted) return;
      else if (!this.#source) main.replaceChildren(fromTemplate("away-view"));
      else if (failure.status === 503) link.notePage(true);
    });
  }

  /**
   * @param {Document} page
   * @param {(address: string) => Promise<Document | null>} load Gets its later pages.
   * @param {string[]} settled The keys of the edits that it shows.
   * @returns {Promise<void>}
   */
  async #take(page, load, settled = []) {
    let count = 1;
    while (count < this.#pages && await appendNextPage(find(page, "main"), load)) count++;
    if (this.#signal.aborted) return;
    for (const key of settled) this.#edits.delete(key);
    this.#show(page, this.#pages);
  }

  /**
   * @param {Document} page
   * @param {number} pages How many pages of a long list it stands for.
   * @returns {void}
   */
  #show(page, pages) {
    [this.#source, this.#pages, document.title] = [find(page, "main"), pages, page.title];
    recent.delete(address());
    if (this.#source.dataset.revision) recent.set(address(), { page, pages });
    for (const old of [...recent.keys()].slice(0, -RECENT_COUNT)) recent.delete(old);
    this.#draw();
    this.#onLoad(page);
  }

  /** @returns {void} */
  #extend() {
    this.#nearEnd.disconnect();
    this.#enqueue(async () => {
      const load = (/** @type {string} */ next) => fetchPage(next).catch(() => keptPage(next));
      const isLonger = this.#source && await appendNextPage(this.#source, load);
      // The next heartbeat then tries again.
      if (!isLonger) this.#isFresh = false;
      if (!isLonger || !this.#source || this.#signal.aborted) return;
      this.#show(this.#source.ownerDocument, this.#pages + 1);
      notePlace({ pages: this.#pages });
    });
  }

  /** @returns {void} */
  #fetchSheets() {
    if (!this.#signal.aborted) {
      new Set(findAll(main, "[data-sheet]").map(({ dataset }) => dataset.sheet ?? "")).forEach(fetchSheet);
    }
  }

  /** @returns {void} */
  #draw() {
    if (!this.#source || this.#signal.aborted) return;
    for (const operation of replica.outbox.waiting) this.#edits.set(operation.key, operation);
    for (const { key } of replica.outbox.refused) this.#edits.delete(key);
    const [wanted, focused, wasEmpty] = [element("main", { tabIndex: -1 }), document.activeElement, !main.firstChild];
    wanted.append(...document.importNode(this.#source, true).childNodes);
    overlay(wanted, [...this.#edits.values()]);
    showTimes(wanted);
    morph(main, wanted);
    if (wasEmpty) findAll(main, "[autofocus][value='']")[0]?.focus();
    else if (focused instanceof HTMLElement && focused !== document.activeElement) {
      (focused.isConnected ? focused : main).focus({ preventScroll: true });
    }
    this.#nearEnd.disconnect();
    for (const more of findAll(main, ".more")) this.#nearEnd.observe(more);
  }
}
