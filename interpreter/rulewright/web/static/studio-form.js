// The form: what each of its controls does to the text.
import "./card-offer.js";
import { $, $$, morph, on, parsed } from "./common.js";
import { check, edit } from "./studio-draft.js";

const sections = $("#form");
/** @param {Element} inside */
export const blockOf = (inside) => Number(/** @type {HTMLElement | null} */ (inside.closest("[data-block]"))?.dataset.block ?? -1);
/** @param {Element} control */
const rowsOf = (control) => $$("[data-row]", control).map((row) => $$("input, select", row).map((input) => input.value));

/** @param {any} input */
export function send(input) {
  const control = input.closest("[data-edit]");
  const { edit: action, label = "" } = control.dataset;
  const content = ["items", "cells"].includes(action) ? { rows: rowsOf(control) } : { value: input.value };
  return edit({ action, block: blockOf(input), label, ...content });
}
on("input", "#form [data-edit] :is(input, select, textarea):not([data-on-change], [type=file])", send);
on("change", "#form [data-on-change]", send);
document.addEventListener("looked-up", check);

// Half a name would rename what refers to it, so a name is not in the draft until its box is left.
let isNaming = false;
on("input", "#form [data-on-change]", () => (isNaming = true));
for (const type of ["change", "focusout"]) on(type, "#form [data-on-change]", () => (isNaming = false));
addEventListener("beforeunload", (event) => isNaming && event.preventDefault());

/** @param {Element | undefined} section */
export function reveal(section) {
  if (!(section instanceof HTMLDetailsElement)) return;
  section.open = true;
  section.scrollIntoView({ block: "nearest" });
}

/**
 * Makes an edit that adds a section, and goes to that.
 * @param {import("./studio-draft.js").Edit} change
 */
export async function add(change) {
  const before = new Set($$(".section").map((each) => each.ariaLabel));
  await restructure(change);
  const fresh = $$(".section").find((each) => !before.has(each.ariaLabel)) ?? $$(".section").at(-1);
  reveal(fresh);
  $("input, textarea", fresh)?.select();
  $("input, textarea", fresh)?.focus();
  return fresh;
}

/**
 * Sections are known by their positions, so nothing is typed while those may be changing.
 * @param {import("./studio-draft.js").Edit} change
 */
async function restructure(change) {
  sections.inert = true;
  await edit(change);
  sections.inert = false;
}

on("click", "#form [data-add]", (button) =>
  add({ action: "add", block: blockOf(button), label: button.closest("[data-label]").dataset.label, value: button.dataset.add }));
on("change", "[data-choose]", (select) => {
  const { value } = select;
  select.value = "";
  if (value) (select.dataset.choose === "extend" ? restructure : add)({ action: select.dataset.choose, value });
});
on("click", "[data-remove]", (button) => restructure({ action: "remove", block: blockOf(button) }));
on("click", "[data-mend]", (button) => {
  const { line, start, end, text } = JSON.parse(button.dataset.mend);
  // A box that has the focus is not redrawn.
  button.focus();
  edit({ action: "mend", value: text, rows: [[line, start, end].map(String)] });
});

on("click", "[data-cells]", (button) => {
  const control = button.closest("[data-edit]");
  const rows = rowsOf(control);
  const wanted = button.dataset.cells;
  if (wanted === "remove") rows.splice($$("[data-row]", control).indexOf(button.closest("[data-row]")), 1);
  if (wanted === "row") rows.push(rows[0].map((_, at) => (at ? "" : "?")));
  if (wanted === "column") rows.forEach((row, at) => row.push(at ? "" : `column ${row.length + 1}`));
  button.focus();
  edit({ action: "cells", block: blockOf(button), rows });
});

/** @param {string} html */
export function redraw(html) {
  const fresh = parsed(html);
  const active = /** @type {any} */ (document.activeElement);
  const home = sections.contains(active) && active.closest(".section")?.dataset.key;
  const [label, control] = [active?.ariaLabel, active?.closest("[data-label]")?.dataset.label];
  // A field that has just been filled in stays among the others until the page is next opened.
  for (const more of $$(".more[open]", sections)) {
    const section = $$(".section", fresh).find((each) => each.dataset.key === more.closest(".section").dataset.key);
    const stayers = $$("[data-label]", more).map(({ dataset }) => section && $$("[data-label]", section).find((each) => each.dataset.label === dataset.label));
    if (section && $(".more", section)) $(".more .controls", section).append(...stayers.filter(Boolean));
  }
  morph(sections, fresh);
  if (home && !sections.contains(document.activeElement)) {
    const section = $$(".section").find((each) => each.dataset.key === home);
    const inputs = section ? $$("input, select, textarea", section) : [];
    (inputs.find((each) => each.ariaLabel === label) ?? inputs.find((each) => control && each.closest("[data-label]")?.dataset.label === control))?.focus();
  }
}
