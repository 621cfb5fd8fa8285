// The whole table from a keyboard.
import { $, $$ } from "./common.js";
import { unpick } from "./picking.js";

/** @type {Record<string, string>} */
const PRESSES = { u: "[data-act=undo]", r: "[data-act=redo]", c: "[data-open=correcting]", l: "[data-open=log]" };
/** @type {Record<string, string>} Each press of the key moves on to the next of these. */
const VISITS = {
  "/": "#filter",
  a: ".account .opening",
  t: ".scene button.card",
  p: ".player h2 button",
  q: "#question .option.primary, #question .typed input",
  b: ".space",
};

/** @param {KeyboardEvent} event */
function press(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || $("#dialog").open) return false;
  if (key === "Escape") {
    $("[data-act=cancel]")?.click();
    unpick();
    return false;
  }
  if (target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select")) return false;
  if (key === "+" || key === "-") {
    const within = document.activeElement?.closest(".stepper, .player");
    if (within) $(`[data-nudge="${key === "+" ? 1 : -1}"]`, within)?.click();
    return Boolean(within);
  }
  if (key in VISITS) {
    const all = $$(VISITS[key]).filter((each) => each.checkVisibility());
    all[(all.indexOf(document.activeElement) + 1) % all.length]?.focus();
    return true;
  }
  const button = /^[1-9]$/.test(key) ? $(`[data-digit="${key}"]`) : key in PRESSES && $(PRESSES[key]);
  if (button) button.click();
  return Boolean(button);
}

document.addEventListener("keydown", (event) => press(event) && event.preventDefault());
