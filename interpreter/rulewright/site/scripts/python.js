// Starts Pyodide with the program's files.

export const WORK = "/work";

/**
 * Reads what archive.py writes.
 * @param {Uint8Array} archive
 * @returns {[string, Uint8Array][]}
 */
export function filesIn(archive) {
  let at = archive.indexOf(10) + 1;
  const index = /** @type {[string, number][]} */ (JSON.parse(new TextDecoder().decode(archive.subarray(0, at))));
  return index.map(([path, size]) => [path, archive.subarray(at, (at += size))]);
}

/** @param {string} address */
export async function bytesAt(address) {
  return new Uint8Array(await (await fetch(new URL(address, import.meta.url))).arrayBuffer());
}

/**
 * @param {string} loader The address of Pyodide's script.
 * @param {Promise<Uint8Array>} archive
 * @param {object} options
 */
export async function startPython(loader, archive, options = {}) {
  const { loadPyodide } = await import(loader);
  const env = { RULEWRIGHT_HOME: WORK, PYTHONPATH: "/app", PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" };
  const pyodide = await loadPyodide({ env, ...options });
  const folders = new Set();
  for (const [path, content] of filesIn(await archive)) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) pyodide.FS.mkdirTree(folder);
    folders.add(folder);
    // The cache is read only if nobody else could have written it.
    pyodide.FS.writeFile(path, content, { canOwn: true, mode: 0o600 });
  }
  // Rules make a great many objects that all live on, and the usual threshold looks through them too often.
  pyodide.runPython("import gc, importlib; gc.set_threshold(50_000); importlib.invalidate_caches()");
  return pyodide;
}
