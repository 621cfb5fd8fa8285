// Search-as-you-type, for any input with `data-names`.
import { $, $$, element, on, request } from "./common.js";

const list = element("ul", { id: "names", className: "names", role: "listbox", ariaLabel: "Names" });
let typing = null;
// Counts searches and closings, so that a reply which comes after either is ignored.
let latest = 0;

const picked = () => $("[aria-selected=true]", list);

function pick(option) {
  for (const each of list.children) each.ariaSelected = String(each === option);
  option ? typing.setAttribute("aria-activedescendant", option.id) : typing?.removeAttribute("aria-activedescendant");
  option?.scrollIntoView({ block: "nearest" });
}

function close() {
  latest += 1;
  pick(null);
  list.remove();
  typing?.setAttribute("aria-expanded", "false");
}

// In a list, only the last name is being typed. A count may stand before it.
const before = (input) => input.value.match("list" in input.dataset ? /^(.*[,;+])?\s*(\d+ ?x +)?/ : /^(\d+ ?x +)?/)[0];

function take(option) {
  typing.value = before(typing) + option.textContent;
  close();
  typing.dispatchEvent(new Event("named", { bubbles: true }));
}

on("input", "[data-names]", async (input) => {
  const [typed, mine] = [input.value, ++latest];
  pick(null);
  const query = new URLSearchParams({ kind: input.dataset.names, typed: typed.slice(before(input).length) });
  for (const pack of $$("[name=with]")) query.append("with", pack.value);
  const address = `${$("[data-home]").dataset.home}/names?${query}`;
  const names = await request(address).then((response) => response.json(), () => []);
  if (mine !== latest || input.value !== typed || input !== document.activeElement) return;
  typing = input;
  if (!names.length) return close();
  // A name may have been picked from the last list while this one was on its way.
  const kept = picked()?.textContent;
  list.replaceChildren(...names.map((name, at) => element("li", { id: `name-${at}`, role: "option" }, name)));
  const layer = input.closest("dialog") ?? document.body;
  const [box, frame] = [input.getBoundingClientRect(), layer.getBoundingClientRect()];
  const top = box.bottom - frame.top + (layer === document.body ? 0 : layer.scrollTop);
  list.style.cssText = `top: ${top}px; left: ${box.left - frame.left}px; min-width: ${box.width}px`;
  layer.append(list);
  Object.assign(input, { role: "combobox", ariaExpanded: "true" }).setAttribute("aria-controls", list.id);
  pick(list.children[names.indexOf(kept)]);
});

on("keydown", "[data-names]", (_, event) => {
  if (!list.isConnected) return;
  const options = [...list.children];
  const at = options.indexOf(picked());
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    pick(options.at(at < 0 ? Math.min(step, 0) : (at + step) % options.length));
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
