import { $, fieldsOf, memory, morph, on, parsed, post, send, toast } from "./common.js";

const form = $("#workshop");
const editor = form.elements.text;
const preview = $("#preview");
const { kept, version } = form.elements;
const { base } = form.dataset;
let { opened } = form.dataset;
let timer;

const draftKey = () => `draft /workshop?${opened ? `open=${opened}` : `extends=${base}`}`;

// A draft is remembered with the file that it belongs to, and the version that it began from.
function remember() {
  memory.set(draftKey(), opened && editor.value === editor.defaultValue ? null : fieldsOf(form));
  showFile();
}

function showFile() {
  $("#file").hidden = !kept.value;
  $("#file span").textContent = `You are working on ${kept.value}.rules.`;
  if (opened && editor.value !== editor.defaultValue) $("#file span").append(" Your changes are not kept yet.");
  $("#file a").href = `/earlier/${encodeURIComponent(kept.value)}`;
}

// The first release stored the text alone, under one key for a pack and for house rules that extend it.
function migrateDraft() {
  const key = `workshop ${opened || base}`;
  const text = memory.get(key);
  if (text === null || memory.get(draftKey()) !== null) return;
  const isExtension = text.split("\n").some((line) => line.trim() === `extends ${opened || base}`);
  if (opened ? isExtension : "baseIsKept" in form.dataset && !isExtension) return;
  const draft = new URLSearchParams({ kept: opened, version: opened && "unknown", text });
  memory.set(draftKey(), draft);
  if (memory.get(draftKey()) !== null) memory.set(key, null);
  return draft;
}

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
  remember();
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
  if (!confirm("Throw away what you have typed here? Whatever you have kept stays kept.")) return;
  memory.set(draftKey(), null);
  // The file may have changed since this page was drawn.
  if (opened) return location.reload();
  [editor.value, kept.value, version.value] = [editor.defaultValue, "", ""];
  showFile();
  check();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = editor.value;
  const reply = await send(form, event.submitter.dataset.post);
  if (!reply.kept) return;
  if (opened) {
    memory.set(draftKey(), null);
    opened = reply.kept;
    editor.defaultValue = text;
    history.replaceState(null, "", `?open=${encodeURIComponent(opened)}`);
  }
  remember();
});

for (const [name, value] of migrateDraft() ?? new URLSearchParams(memory.get(draftKey()) ?? "")) {
  form.elements[name].value = value;
}
showFile();
check();
