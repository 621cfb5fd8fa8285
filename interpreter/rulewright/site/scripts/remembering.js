// Starting Python and reading the rules takes seconds. After a first visit, its memory is kept to start from instead.
import { bytesAt, startPython } from "./python.js";

export const home = new URL("..", import.meta.url);
const LOADER = "../python/pyodide.mjs";
const MODULE = "../python/pyodide.asm.mjs";
const GROWTH = 1 << 23;

export const build = fetch(new URL("site/build", home)).then((response) => response.text());
// The service worker empties this cache of all that is not its own whenever a new build takes over.
const cache = caches.open(`rulewright ${home.pathname}`);
const place = build.then((name) => new URL(`site/memory-${name}`, home));

export const isRemembered = async () => Boolean(await (await cache).match(await place));

/** @param {object} options */
async function started(options) {
  const settings = fetch(new URL("site/settings.json", home)).then((response) => response.text());
  const pyodide = await startPython(LOADER, bytesAt("../python/app.bin"), options);
  return { pyodide, worker: pyodide.pyimport("rulewright.site.worker"), settings: await settings };
}

/** @param {Response} kept */
function optionsToRestore(kept) {
  const memory = kept.arrayBuffer();
  /** @param {object} settings Pyodide does not itself make room for a memory that has grown. */
  async function createPyodideModule(settings) {
    const module = await (await import(MODULE)).default(settings);
    const { byteLength } = await memory;
    while (module.HEAP8.length < byteLength && module._malloc(GROWTH));
    return module;
  }
  return { _loadSnapshot: memory, createPyodideModule };
}

export async function startInBrowser() {
  const kept = await (await cache).match(await place);
  try {
    return await started(kept ? optionsToRestore(kept) : {});
  } catch (error) {
    if (!kept) throw error;
    console.error(error);
    await (await cache).delete(await place);
    return started({});
  }
}

/** It is made with none of the visitor's work, so it is never out of date. */
export async function remember() {
  const { pyodide, worker, settings } = await started({ _makeSnapshot: true });
  worker.warm_up(home.href, settings);
  await (await cache).put(await place, new Response(pyodide.makeMemorySnapshot()));
}
