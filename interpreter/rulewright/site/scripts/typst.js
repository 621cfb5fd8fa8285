// Typst's web compiler, as typst_in_browser.py calls it. It is large, so it is fetched for the first PDF.
import { bytesAt, filesIn } from "./python.js";

const LOADER = "../typst/typst.js";
const MAIN = "/main.typ";
// The compiler's own numbers for these.
const [PAGED, AS_PDF, WITH_DIAGNOSTICS] = [0, 1, 3];

/**
 * @param {any} FS
 * @param {(doing: string) => void} tell
 */
export function typstFor(FS, tell) {
  /** @type {any} */
  let library;
  /** @type {any} */
  let compiler;
  /** @type {Uint8Array[]} */
  let usualFonts = [];
  // A book's own fonts: those that the compiler has, and those that it is to have.
  let [held, wanted] = /** @type {Uint8Array[][]} */ ([[], []]);
  /** @type {Promise<boolean> | null} */
  let loading = null;

  async function load() {
    if (!library) {
      tell("Fetching the typesetter. This is needed only once…");
      const [loaded, fonts] = await Promise.all([import(LOADER), bytesAt("../typst/fonts.bin")]);
      await loaded.default({ module_or_path: new URL("../typst/typst.wasm", import.meta.url) });
      [library, usualFonts] = [loaded, filesIn(fonts).map(([, font]) => font)];
    }
    tell("Setting the pages…");
    const [builder, own] = [new library.TypstCompilerBuilder(), wanted];
    builder.set_dummy_access_model();
    for (const font of [...usualFonts, ...own]) await builder.add_raw_font(font);
    const built = await builder.build();
    compiler?.free();
    [compiler, held] = [built, own];
  }

  return {
    /** Resolves to whether it could be fetched. */
    load: () => (loading ??= load().then(() => true, () => false).finally(() => (loading = null))),

    /** @param {string} paths Of a book's own fonts, as JSON. With none, any fonts will do. */
    isReadyWith(paths) {
      wanted = JSON.parse(paths).map((/** @type {string} */ path) => FS.readFile(path));
      return Boolean(compiler) && (!wanted.length || indexedDB.cmp(wanted, held) === 0);
    },

    families: () => JSON.stringify(wanted.map((font) => library.get_font_info(font).info[0]?.family ?? "")),

    /**
     * @param {"query" | "pdf"} task
     * @param {string} folder Its files are all that the source can read.
     * @param {string} source
     * @param {string} inputs
     */
    run(task, folder, source, inputs) {
      compiler.reset();
      compiler.reset_shadow();
      for (const name of FS.readdir(folder)) if (name[0] !== ".") compiler.map_shadow(`/${name}`, FS.readFile(`${folder}/${name}`));
      compiler.add_source(MAIN, source);
      const world = compiler.snapshot("/", MAIN, Object.entries(JSON.parse(inputs)));
      try {
        const { hasError, diagnostics = [] } = world.compile(PAGED, WITH_DIAGNOSTICS);
        const messages = diagnostics.map((/** @type {{ message: string }} */ each) => each.message);
        if (hasError) return { error: messages[0] };
        if (task === "query") return { error: "", answer: JSON.stringify(JSON.parse(world.query(PAGED, "<answer>", "value"))[0]) };
        return { error: "", pdf: world.get_artifact(AS_PDF, WITH_DIAGNOSTICS).result, warnings: messages };
      } finally {
        world.free();
      }
    },
  };
}
