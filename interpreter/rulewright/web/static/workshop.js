import { $, fieldsOf, memory, morph, on, parsed, post, send, toast } from "./common.js";

const form = $("#workshop");
const editor = form.elements.text;
const preview = $("#preview");
const draftKey = `workshop ${form.dataset.draft}`;
let timer;

async function check() {
  const text = editor.value;
  try {
    const { html, page } = await (await post("/workshop", fieldsOf(form))).json();
    if (text !== editor.value) return;
    morph($("#problems"), parsed(html));
    preview.classList.toggle("outdated", !page);
    if (page && page !== preview.srcdoc) {
      const scrolled = preview.contentWindow.scrollY;
      preview.onload = () => {
        preview.contentWindow.scrollTo(0, scrolled);
        preview.contentDocument.addEventListener("click", followWithinPreview);
      };
      preview.srcdoc = page;
    }
  } catch (error) {
    toast(error.message);
  }
}

// A page with no address of its own would take its links for links into the workshop.
function followWithinPreview(event) {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!target) return;
  event.preventDefault();
  preview.contentDocument.getElementById(target.slice(1))?.scrollIntoView();
}

editor.addEventListener("input", () => {
  memory.set(draftKey, editor.value);
  clearTimeout(timer);
  timer = setTimeout(check, 350);
});

// Enter keeps the indent, and deepens it after a colon. Tab is left to move the focus.
editor.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1);
  const indent = line.match(/^\s*/)[0] + (line.trimEnd().endsWith(":") ? "  " : "");
  if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
});

on("click", "[data-line]", (button) => {
  const lines = editor.value.split("\n");
  const at = Math.max(0, button.dataset.line - 1);
  const start = lines.slice(0, at).reduce((sum, line) => sum + line.length + 1, 0);
  // Taking the focus scrolls to the caret, but not to a selection.
  editor.setSelectionRange(start, start);
  editor.focus();
  editor.setSelectionRange(start, start + (lines[at]?.length ?? 0));
});

on("click", "#afresh", () => {
  if (!confirm("Throw away what you have typed here?")) return;
  memory.set(draftKey, null);
  editor.value = editor.defaultValue;
  check();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { kept } = await send(form, event.submitter.dataset.post);
  // The file is now the newer of the two, and may be edited elsewhere.
  if (kept === form.dataset.draft) memory.set(draftKey, null);
});

editor.value = memory.get(draftKey) ?? editor.value;
check();
