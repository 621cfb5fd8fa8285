import js from "@eslint/js";
import globals from "globals";

// The first release's scripts are left out until they are rewritten.
const released = ["common", "forms", "names", "picking"].map((name) => `**/static/${name}.js`);

export default [
  { ignores: [".venv/", "build/", "grammar/vscode/", "**/static/codemirror.js", ...released] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["**/scripts/prepare.js"], languageOptions: { globals: globals.node } },
];
