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
  q: "#question .primary, #question .typed input",
  b: ".space.able, .space.move, .board:not(:has(.able, .move)) .space",
};

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Moves to the nearest option in an arrow's direction.
 * @param {Element} from
 * @param {[number, number]} direction
 */
function walk(from, [across, down]) {
  const start = from.getBoundingClientRect();
  const distances = $$("button.option, .option input, summary", from.closest("dialog, #question") ?? document)
    .filter((each) => each.checkVisibility())
    .map((each) => {
      const { x, y } = each.getBoundingClientRect();
      const [ahead, aside] = across ? [(x - start.x) * across, y - start.y] : [(y - start.y) * down, x - start.x];
      return { each, ahead, distance: across ? ahead + 99 * Math.abs(aside) : 99 * ahead + Math.abs(aside) };
    });
  distances.filter(({ ahead }) => ahead > 4).sort((one, other) => one.distance - other.distance)[0]?.each.focus();
  return true;
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return false;
  if (key in ARROWS && target.matches(".option, .option input, .fold > summary, #prompt")) return walk(target, ARROWS[key]);
  if ($("#dialog").open) return false;
  if (key === "Enter" && target.id === "prompt") {
    $("#question .closing .primary")?.click();
    return true;
  }
  if (key === "Escape") {
    $("[data-act=cancel]")?.click();
    unpick();
    return false;
  }
  if (target.matches("input:not([type=checkbox]), textarea, select")) return false;
  if (key === "+" || key === "-") {
    const within = document.activeElement?.closest(".stepper, .player");
    const button = within && $(`[data-nudge="${key === "+" ? 1 : -1}"]`, within);
    button?.focus();
    button?.click();
    return Boolean(button);
  }
  if (key in VISITS) {
    const all = $$(VISITS[key]).filter((each) => each.checkVisibility());
    const at = all.findIndex((each) => each === target || (key === "p" && each.closest(".player").contains(target)));
    const own = key === "b" && at < 0 && all.find((each) => each.matches(".able"));
    (own || all[(at + 1) % all.length])?.focus();
    return true;
  }
  const numbered = `[data-digit="${key}"], #question .numbers .option[value="${key}"]`;
  const button = /^\d$/.test(key) ? $(numbered) : key in PRESSES && $(PRESSES[key]);
  if (button) button.click();
  return Boolean(button);
}

document.addEventListener("keydown", (event) => press(event) && event.preventDefault());
