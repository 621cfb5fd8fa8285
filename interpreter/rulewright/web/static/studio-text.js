// The text view as a plain box, for an installation that has no CodeMirror.
import { $ } from "./common.js";
import { type } from "./studio-draft.js";

/**
 * @typedef {object} TextView
 * @property {(text: string) => void} setText
 * @property {(line: number) => void} goTo
 * @property {(checked: any) => void} show
 */

/** @returns {TextView} */
export function plainView() {
  const box = $("#text textarea");
  box.addEventListener("input", () => type(box.value));
  // Enter keeps the indent, and deepens it after a colon. Tab is left to move the focus.
  box.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
    if (document.execCommand("insertText", false, `\n${indentAfter(line)}`)) event.preventDefault();
  });
  return {
    setText() {},
    show() {},
    goTo(number) {
      const lines = box.value.split("\n");
      const start = lines.slice(0, number - 1).join("\n").length + Number(number > 1);
      // Taking the focus scrolls to the caret, but not to a selection.
      box.setSelectionRange(start, start);
      box.focus();
      box.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
    },
  };
}

/** @param {string} line */
export const indentAfter = (line) => (line.match(/^\s*/)?.[0] ?? "") + (line.trimEnd().endsWith(":") ? "  " : "");
