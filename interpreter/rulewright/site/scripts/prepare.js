// Run by Node while a site is built. It reads `sources`, and writes into `made`.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { startPython } from "./python.js";

const [packages, editor, settings] = process.argv.slice(2);
const addressOf = (/** @type {string} */ file) => pathToFileURL(join(packages, file)).href;

const { build } = await import(addressOf("esbuild/lib/main.js"));
await build({ entryPoints: [editor], nodePaths: [packages], bundle: true, format: "esm", minify: true, outfile: "made/static/codemirror.js" });

const loader = addressOf("pyodide/pyodide.mjs");
const bytesOf = async (/** @type {string} */ file) => new Uint8Array(await readFile(file));
const preparing = (await startPython(loader, bytesOf("sources"))).pyimport("rulewright.site.preparing");
await preparing.prepare(settings);
await mkdir("made/python");
await writeFile("made/python/app.bin", preparing.app_archive().toJs());
await writeFile("made/python/python_stdlib.zip", preparing.standard_library().toJs());

// The libraries are whichever versions are installed, so make sure that they still start from what was made.
const made = await startPython(loader, bytesOf("made/python/app.bin"), { stdLibURL: resolve("made/python/python_stdlib.zip") });
made.pyimport("rulewright.site.worker").Worker("/", settings);
process.exit();
