// @ts-check
// The service worker. It keeps this release's files, so that the app starts without the server. It
// keeps none of a person's entries.

/**
 * The parts of a worker's scope that are used here. The other modules are checked as a page's.
 * @typedef {Event & {request: Request, waitUntil(work: Promise<unknown>): void, respondWith(answer: Promise<Response>): void}} WorkerEvent
 * @typedef {{addEventListener(type: string, listener: (event: WorkerEvent) => void): void}} Events
 * @typedef {Events & {skipWaiting(): Promise<void>, clients: {claim(): Promise<void>}, registration: ServiceWorkerRegistration}} Scope
 */
const worker = /** @type {Scope} */ (/** @type {unknown} */ (self));

const FOLDER = new URL(".", location.href).href;
const SHELL = `${FOLDER}offline.html`;
// Each release has its own address, and so its own cache.
const CACHE = location.pathname;
/** How long a page may take before the app starts without it. */
const PATIENCE = 1500;
/** The app's own pages. Signing in and downloads wait for the server, however long it takes. */
const PAGES =
  /^\/($|(today|lists|launch|launches|launch-lists|tags|books|languages|search|transfer|deleted|duplicates|settings)(\/|$))/;

/** @returns {Promise<void>} */
async function install() {
  /** @type {string[]} */
  const names = await (await fetch(`${FOLDER}files.json`)).json();
  await (await caches.open(CACHE)).addAll([SHELL, ...names.map((name) => FOLDER + name)]);
  await worker.skipWaiting();
}

/** @returns {Promise<void>} */
async function activate() {
  for (const name of await caches.keys()) if (name !== CACHE && name.endsWith("/worker.js")) await caches.delete(name);
  await worker.clients.claim();
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function page(request) {
  const asking = fetch(request);
  asking.then(({ ok, headers }) => {
    // Another program has the address now.
    if (ok && !headers.has("MoreLists-Assets") && headers.get("Content-Type")?.includes("html")) {
      worker.registration.unregister();
    }
  }, () => {});
  const response = await Promise.race([
    asking.catch(() => null),
    new Promise((resolve) => setTimeout(resolve, PATIENCE, null)),
  ]);
  // A proxy answers for a server that is down. One that is busy, or lacks its database, says to come back.
  const isPutOff = response?.status === 503 && response.headers.has("Retry-After");
  if (response && ![502, 504].includes(response.status) && !isPutOff) return response;
  return await caches.match(SHELL) ?? asking;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate" && PAGES.test(new URL(request.url).pathname)) event.respondWith(page(request));
  else if (request.url.startsWith(FOLDER)) {
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
  }
});
