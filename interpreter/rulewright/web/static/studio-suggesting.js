// What could be typed next in a form's box: the rest of a sentence of wording, or a name.
import { $, element, on, post, root } from "./common.js";
import { settled, text } from "./studio-draft.js";
import { blockOf, send } from "./studio-form.js";

const BOXES = "[data-worded], [data-searched]";
const list = element("ul", { id: "suggestions", className: "names", role: "listbox", ariaLabel: "Suggestions" });
/** @type {any} */
let box = null;
let [half, latest] = ["", 0];

function close() {
  latest += 1;
  list.remove();
  box?.removeAttribute("aria-activedescendant");
}

/** @param {HTMLElement} option */
function take(option) {
  box.setRangeText(option.textContent, box.selectionStart - half.length, box.selectionStart, "end");
  close();
  send(box);
}

on("input", BOXES, async (input) => {
  close();
  const [mine, caret] = [latest, input.selectionStart];
  const typed = input.value.slice(0, caret).split("\n").at(-1);
  if (!typed.trim() || /^[^\n]/.test(input.value.slice(caret))) return;
  await settled();
  if (mine !== latest) return;
  const { label } = input.closest("[data-label]").dataset;
  const fields = new URLSearchParams({ text: text(), typed, label, block: String(blockOf(input)), kind: input.dataset.searched ?? "" });
  const reply = await post(`${root}/studio/suggest`, fields).then((response) => response.json(), () => ({ offers: [] }));
  const offers = reply.offers.filter((/** @type {string} */ offer) => offer !== reply.half);
  if (mine !== latest || input !== document.activeElement || !offers.length) return;
  [box, half] = [input, reply.half];
  list.replaceChildren(...offers.map((/** @type {string} */ offer, /** @type {number} */ at) => element("li", { id: `suggestion-${at}`, role: "option" }, offer)));
  const { left, top, bottom, width } = input.getBoundingClientRect();
  // Above the box if there is room, since what is said back stands under it.
  const place = top > 300 ? `bottom: ${innerHeight - top}px` : `top: ${bottom}px`;
  list.style.cssText = `position: fixed; left: ${left}px; ${place}; min-width: ${Math.min(width, 300)}px; max-width: ${innerWidth - left - 8}px`;
  document.body.append(list);
});

on("keydown", BOXES, (_, event) => {
  if (!list.isConnected) return;
  const [options, picked] = [[...list.children], $("[aria-selected=true]", list)];
  const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
  if (step) {
    const next = options.at(picked ? (options.indexOf(picked) + step) % options.length : Math.min(step, 0));
    for (const each of options) each.ariaSelected = String(each === next);
    box.setAttribute("aria-activedescendant", next.id);
    next.scrollIntoView({ block: "nearest" });
  } else if (picked && ["Enter", "Tab"].includes(event.key)) {
    take(picked);
  } else {
    close();
    if (event.key !== "Escape") return;
  }
  event.preventDefault();
});

// Keeps the box focused, so that the list is still there for the click.
on("mousedown", "#suggestions", (_, event) => event.preventDefault());
on("click", "#suggestions li", take);
on("focusout", BOXES, close);
$("#form").addEventListener("scroll", () => list.remove());
