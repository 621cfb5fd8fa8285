// Stands where the server would. It gives the build's own files from a cache, and passes other requests to Python.
/* global BUILD */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const home = new URL(worker.registration.scope);
const site = `rulewright ${home.pathname}`;
const parts = new Map(Object.entries(BUILD.parts));
const changes = new BroadcastChannel(`${site} changes`);
const python = new BroadcastChannel(`${site} ${BUILD.name}`);

/** @type {Map<string, Promise<void>>} */
const fetching = new Map();

/** @param {Part} part */
async function fetchPart({ file, integrity, type, isGuarded }) {
  const packed = await fetch(new URL(file, home), { integrity });
  const content = /** @type {ReadableStream} */ (packed.body).pipeThrough(new DecompressionStream("gzip"));
  const isText = type.startsWith("text/");
  const headers = { "content-type": isText ? `${type}; charset=utf-8` : type, ...(isGuarded && BUILD.headers) };
  await (await caches.open(site)).put(file, new Response(content, { headers }));
}

const cached = (/** @type {Part} */ { file }) => caches.match(file, { cacheName: site });

/** @param {Part} part */
async function given(part) {
  const found = await cached(part);
  if (found) return found;
  if (!fetching.has(part.file)) fetching.set(part.file, fetchPart(part).finally(() => fetching.delete(part.file)));
  await fetching.get(part.file);
  return /** @type {Response} */ (await cached(part));
}

/** @param {boolean} isForPrinting */
const partsWhere = (isForPrinting) => [...parts.values()].filter((part) => part.isForPrinting === isForPrinting);

/** @param {Part[]} wanted Resolves to how many of their bytes have yet to be fetched. */
async function missing(wanted) {
  const sizes = await Promise.all(wanted.map(async (part) => ((await cached(part)) ? 0 : part.size)));
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** @param {Request} request Says what does not work offline yet. A POST fetches that first. */
async function readiness(request) {
  if (request.method === "POST") await Promise.allSettled([...parts.values()].map(given));
  return Response.json({ usual: await missing(partsWhere(false)), printing: await missing(partsWhere(true)) });
}

// A first build is fetched as it is needed. A later one must be whole before it can replace one that works offline.
async function install() {
  if (!worker.registration.active) return;
  const kept = await (await caches.open(site)).matchAll();
  const hasPrinted = kept.filter((each) => each.headers.get("content-type") === "application/wasm").length > 1;
  await Promise.all([...partsWhere(false), ...(hasPrinted ? partsWhere(true) : [])].map(given));
}

async function activate() {
  await worker.clients.claim();
  const [cache, wanted] = [await caches.open(site), [...parts.values()].map(({ file }) => new URL(file, home).href)];
  for (const request of await cache.keys()) if (!wanted.includes(request.url)) await cache.delete(request);
}

/** @param {string} message */
async function obey(message) {
  if (message === "fetch the rest") return Promise.allSettled(partsWhere(false).map(given));
  if (!message.startsWith("take over")) return;
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tabs = pages.filter((page) => page.frameType !== "nested" && page.url.startsWith(home.href));
  if (message !== "take over" && tabs.length > 1) return;
  changes.postMessage("new build");
  return worker.skipWaiting();
}

/** @type {Map<string, { asked: Asked, isTaken?: boolean, resolve: (response: Response) => void }>} */
const waiting = new Map();

// Somebody has pressed Stop, or a new service worker is waiting for this one to have answered everything.
changes.onmessage = () => {
  for (const { asked, resolve } of waiting.values()) {
    const isAPage = asked.headers.accept.includes("text/html");
    resolve(isAPage ? Response.redirect(new URL("start", home)) : new Response("That was stopped.", { status: 503 }));
  }
};

python.addEventListener("message", ({ data }) => {
  if (data !== "ready") {
    const request = waiting.get(data.id);
    if (request && data.status) request.resolve(new Response(data.body.length ? data.body : null, { status: data.status, headers: { ...data.headers, ...BUILD.headers } }));
    else if (request) request.isTaken = true;
    return;
  }
  // Another worker has taken over. What the last one had begun may have been stored, so it must not be done twice.
  for (const { asked, isTaken, resolve } of waiting.values()) {
    if (isTaken && asked.method !== "GET") resolve(Response.json({ error: "The tab that was running the rules has gone. Look whether that counted." }, { status: 409 }));
    else python.postMessage(asked);
  }
});

/**
 * @param {Request} request
 * @param {string} address
 * @returns {Promise<Response>}
 */
async function fromPython(request, address) {
  const headers = Object.fromEntries(["accept", "content-type"].map((key) => [key, request.headers.get(key) ?? ""]));
  const asked = { id: crypto.randomUUID(), method: request.method, address, headers, body: await request.blob() };
  return new Promise((resolve) => {
    waiting.set(asked.id, { asked, resolve });
    python.postMessage(asked);
  }).finally(() => waiting.delete(asked.id));
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => event.waitUntil(obey(event.data)));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (!request.url.startsWith(home.href)) return;
  const { pathname, search } = new URL(request.url);
  const path = pathname.slice(home.pathname.length);
  const isAPage = BUILD.sections.includes(path.split("/")[0]);
  const part = parts.get(path || "index.html");
  // A page that is opened in a tab of its own needs the shell around it.
  if (isAPage && request.destination === "document") event.respondWith(Response.redirect(`${home}#/${request.url.slice(home.href.length)}`));
  else if (part && !(isAPage && search)) event.respondWith(given(part));
  else if (isAPage) event.respondWith(fromPython(request, `/${path}${search}`));
  else if (path === "site/build") event.respondWith(new Response(BUILD.name));
  else if (path === "site/readiness") event.respondWith(readiness(request));
});
