// Searches the rulebook, which is a page with no script of its own.
import { $, $$, element } from "./common.js";

const frame = $("#book");
const input = $("#search input");
const found = $("#found");
const TITLES = "h2, h3, h4, h5, figcaption, .callout > .heading";
const MOST_FOUND = 30;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase().trim();
let passages = [];

function read() {
  let title = "";
  passages = $$(`main :is(${TITLES}, p, tr, dl > div, .names li)`, frame.contentDocument)
    .filter((node) => !node.closest(".index"))
    .map((node) => {
      const isTitle = node.matches(TITLES);
      const text = node.innerText.replace(/\s+/g, " ").replace(isTitle ? /^\d+ / : /^$/, "").trim();
      if (isTitle) title = text;
      return { node, text, title, isTitle, key: folded(text) };
    });
}

function matches(typed) {
  const phrase = folded(typed);
  const words = phrase.split(/\s+/).filter(Boolean);
  const score = ({ key, isTitle }) => {
    const held = words.filter((word) => key.includes(word)).length;
    const whole = held === words.length;
    return held && held + 10 * whole + 10 * key.includes(phrase) + isTitle * (1 + 20 * whole + 40 * (key === phrase));
  };
  const scored = passages.map((each) => [score(each), each]).filter(([points]) => points);
  const whole = scored.filter(([points]) => points > 10);
  return (whole.length ? whole : scored).sort((one, other) => other[0] - one[0]).map(([, each]) => each);
}

function go({ node }) {
  found.hidden = true;
  node.scrollIntoView({ block: "start" });
  frame.contentWindow.scrollBy(0, -48);
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.animate([{ background: "#e9b94988" }, { background: "transparent" }], 2500);
}

function excerpt({ text, key }) {
  const start = Math.max(0, key.indexOf(folded(input.value).split(/\s+/)[0]) - 40);
  return `${start ? "…" : ""}${text.slice(start, start + 130)}${text.length > start + 130 ? "…" : ""}`;
}

function search() {
  const results = matches(input.value).slice(0, MOST_FOUND).map((each) =>
    element("button", { type: "button", onclick: () => go(each) },
      element("b", {}, each.title), each.isTitle ? "" : element("span", {}, excerpt(each))));
  found.replaceChildren(...(results.length ? results : [element("p", {}, "The rulebook does not mention that.")]));
  found.hidden = !input.value.trim();
}

function opened() {
  read();
  frame.contentDocument.addEventListener("click", () => (found.hidden = true));
  const [best] = matches(input.value);
  best?.isTitle && best.key === folded(input.value) ? go(best) : search();
}

input.addEventListener("input", search);
input.addEventListener("focus", search);
$("#search").addEventListener("submit", (event) => {
  event.preventDefault();
  $("button", found)?.click();
});
frame.addEventListener("load", opened);
if (frame.contentDocument?.readyState === "complete" && $("main", frame.contentDocument)) opened();
