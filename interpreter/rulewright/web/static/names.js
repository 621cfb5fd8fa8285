// Search-as-you-type, for any input with `data-names`.
import { $, $$, element, on, request } from "./common.js";

const list = element("ul", { id: "names", className: "names", role: "listbox", ariaLabel: "Names" });
let typing = null;

function close() {
  list.remove();
  typing?.setAttribute("aria-expanded", "false");
  typing?.removeAttribute("aria-activedescendant");
}

function take(option) {
  typing.value = option.textContent;
  close();
  typing.dispatchEvent(new Event("named", { bubbles: true }));
}

on("input", "[data-names]", async (input) => {
  const typed = input.value;
  const query = new URLSearchParams({ kind: input.dataset.names, typed });
  for (const pack of $$("[name=with]")) query.append("with", pack.value);
  const address = `${$("[data-home]").dataset.home}/names?${query}`;
  const names = await request(address).then((response) => response.json(), () => []);
  if (input.value !== typed || input !== document.activeElement) return;
  typing = input;
  if (!names.length) return close();
  list.replaceChildren(...names.map((name, at) => element("li", { id: `name-${at}`, role: "option" }, name)));
  const layer = input.closest("dialog") ?? document.body;
  const [box, frame] = [input.getBoundingClientRect(), layer.getBoundingClientRect()];
  const top = box.bottom - frame.top + (layer === document.body ? 0 : layer.scrollTop);
  list.style.cssText = `top: ${top}px; left: ${box.left - frame.left}px; min-width: ${box.width}px`;
  layer.append(list);
  Object.assign(input, { role: "combobox", ariaExpanded: "true" }).setAttribute("aria-controls", list.id);
});

on("keydown", "[data-names]", (input, event) => {
  if (!list.isConnected) return;
  const options = [...list.children];
  const at = options.findIndex((option) => option.ariaSelected === "true");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    const next = options.at(at < 0 ? Math.min(step, 0) : (at + step) % options.length);
    for (const option of options) option.ariaSelected = String(option === next);
    input.setAttribute("aria-activedescendant", next.id);
    next.scrollIntoView({ block: "nearest" });
  } else if (event.key === "Enter" && at >= 0) {
    take(options[at]);
    event.stopImmediatePropagation();
  } else {
    if (event.key === "Enter" || event.key === "Escape") close();
    if (event.key !== "Escape") return;
  }
  event.preventDefault();
});

// Keeps the input focused, so that the list is still there for the click.
on("mousedown", "#names", (_, event) => event.preventDefault());
on("click", "#names li", take);
on("focusout", "[data-names]", close);
