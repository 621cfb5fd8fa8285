// The text that is being written: it is remembered in this browser, and checked after every change.
import { $, memory, post, root, toast } from "./common.js";

/** @typedef {{ action: string, block?: number, label?: string, value?: string, rows?: string[][] }} Edit */

export const form = $("#studio");
const { text: box, kept, version } = form.elements;
// The server is ready for one check at a time, so in a run of keys it is saved for the last.
const BETWEEN_KEYS_MS = 200;
const RETRY_MS = 2000;
const MOST_UNDONE = 200;
let { opened } = form.dataset;
/** @type {Edit[]} The form's edits that have not been sent. */
let waiting = [];
/** @type {Promise<void> | null} */
let checking = null;
let isDue = false;
let [lastKeyAt, pausedAt] = [-Infinity, 0];
let lastEdited = "";
/** @type {string[]} */
const history = [];
export const shown = { view: "form", preview: "" };

export const text = () => /** @type {string} */ (box.value);

// The keys are those of the workshop, so that its drafts open.
function draftKey() {
  const query = new URLSearchParams(location.search);
  const start = query.has("new") ? query : `extends=${form.dataset.base}`;
  return `draft /workshop?${opened ? `open=${opened}` : start}`;
}

// A draft is remembered with the file that it belongs to, and the version that it began from.
function remember() {
  const isChanged = text() !== box.defaultValue;
  const draft = new URLSearchParams({ kept: kept.value, version: version.value, text: text() });
  memory.set(draftKey(), isChanged ? String(draft) : null);
  $("#file span").textContent = !kept.value ? "Not kept yet." : isChanged ? "Your changes are not kept yet." : "Kept.";
  Object.assign($("#file a"), { hidden: !kept.value, href: `${root}/earlier/${encodeURIComponent(kept.value)}` });
  $("#undo").disabled = !history.length;
}

// The first release stored the text alone, under one key for a pack and for house rules that extend it.
function releasedDraft() {
  const name = opened || form.dataset.base;
  const stored = location.search.includes("new=") ? null : memory.get(`workshop ${name}`);
  if (stored === null || memory.get(draftKey()) !== null) return null;
  const isExtension = stored.split("\n").some((line) => line.trim() === `extends ${name}`);
  if (opened ? isExtension : "baseIsKept" in form.dataset && !isExtension) return null;
  const draft = String(new URLSearchParams({ kept: opened, version: opened && "unknown", text: stored }));
  memory.set(draftKey(), draft);
  if (memory.get(draftKey()) !== null) memory.set(`workshop ${name}`, null);
  return draft;
}

export function restore() {
  const draft = new URLSearchParams(releasedDraft() ?? memory.get(draftKey()) ?? "");
  for (const input of [box, kept, version]) input.value = draft.get(input.name) ?? input.value;
  remember();
}

/** @param {string} fresh */
function setText(fresh) {
  box.value = fresh;
  remember();
  document.dispatchEvent(new Event("rewritten"));
}

/** @param {string} what A run of changes to one thing is undone as one. */
function noteChange(what) {
  if (what !== lastEdited && history.at(-1) !== text()) history.push(text());
  history.splice(0, history.length - MOST_UNDONE);
  lastEdited = what;
}

async function checkUntilSettled() {
  while (isDue) {
    do await new Promise((resolve) => setTimeout(resolve, pausedAt - performance.now()));
    while (performance.now() < pausedAt);
    const [edits, sent] = [waiting, text()];
    [waiting, isDue] = [[], false];
    try {
      const fields = new URLSearchParams({ ...shown, text: sent, edits: JSON.stringify(edits) });
      const reply = await (await post(`${root}/studio`, fields)).json();
      if (sent !== text()) {
        waiting.unshift(...edits);
      } else if (edits.length) {
        const { action, block, label } = edits[0];
        noteChange(["field", "prose", "value"].includes(action) ? `${block} ${label}` : sent);
        setText(reply.text);
      }
      if (reply.refused) toast(reply.refused);
      document.dispatchEvent(new CustomEvent("checked", { detail: { ...reply, isLatest: !isDue } }));
    } catch (/** @type {any} */ error) {
      toast(error.message);
      if (error.status) continue;
      waiting.unshift(...edits);
      isDue = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  checking = null;
  $("#form").ariaBusy = null;
}

/** Resolves once the text has every edit, and the page shows it. */
export function check() {
  isDue = true;
  $("#form").ariaBusy = "true";
  return (checking ??= checkUntilSettled());
}

document.addEventListener("input", () => {
  const now = performance.now();
  pausedAt = now - lastKeyAt < BETWEEN_KEYS_MS ? now + BETWEEN_KEYS_MS : 0;
  lastKeyAt = now;
}, true);

export const settled = () => checking;

/** @param {Edit} change */
export function edit(change) {
  const last = waiting.at(-1);
  const replaces = ["field", "prose", "value", "cells"].includes(change.action);
  if (replaces && last?.action === change.action && last.block === change.block && last.label === change.label) waiting.pop();
  waiting.push(change);
  return check();
}

/** @param {string} typed */
export function type(typed) {
  box.value = typed;
  remember();
  check();
}

// So that Undo can take back all that is then typed.
export const beginTyping = () => noteChange("text");

export async function undo() {
  await checking;
  while (history.at(-1) === text()) history.pop();
  lastEdited = "";
  setText(history.pop() ?? text());
  check();
}

/** @param {string} keptText */
export function noteKept(keptText) {
  memory.set(draftKey(), null);
  const typed = text();
  opened = kept.value;
  box.defaultValue = keptText;
  box.value = typed;
  window.history.replaceState(null, "", `${root}/studio?open=${encodeURIComponent(opened)}`);
  remember();
}

export function forget() {
  memory.set(draftKey(), null);
  location.reload();
}

addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
