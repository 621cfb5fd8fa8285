// The reader. The rulebook is a page with no script of its own, in a frame; its addresses are this page's.
import { folded, passagesOf, slug } from "./book-passages.js";
import { Finder } from "./book-search.js";
import { $, $$, element, makeLinksShareable, shareable, toast } from "./common.js";

/** @typedef {import("./book-passages.js").Passage} Passage */

const frame = $("#book");
const input = $("#search input");
const found = $("#found");
const MOST_FOUND = 30;
const HEADROOM = 80;
// Besides titles and named rules: the prose that states rules, and a table that has no title.
const MARKED = "main > p, main > :is(ul, ol) p, main > figure:not(:has(figcaption)) thead tr";
/** @type {import("./book-search.js").Clues[]} */
const rules = JSON.parse(frame.dataset.clues);
/** @type {Passage[]} */
let passages = [];
let finder = new Finder([], []);

/** @param {string} address */
function linkTo(address) {
  const link = new URL(location.href);
  link.searchParams.delete("find");
  link.hash = address;
  return link.href;
}

/** @param {string} hash */
function addressIn(hash) {
  try {
    return decodeURIComponent(hash.slice(1));
  } catch {
    return hash.slice(1);
  }
}

/** @param {string} address `rule-NAME`, or `rule-NAME.KIND`. */
function ruleAt(address) {
  const named = rules.filter(({ name }) => slug(`rule ${name}`) === slug(address.replace(/\.\w+$/, "")));
  return named.find(({ kind }) => address.endsWith(`.${kind}`)) ?? named[0];
}

/** @param {string} address */
function show(address) {
  const book = frame.contentDocument;
  const rule = ruleAt(address);
  const passage = passages.find((each) => each.address === address) ?? (rule && finder.stating(rule));
  const node = passage?.node ?? book.getElementById(address);
  found.hidden = true;
  $(".arrived", book)?.classList.remove("arrived");
  if (!node) {
    if (address) toast(rule ? `The rulebook does not spell out ${rule.name}.` : "The rulebook has nothing at this address.");
    return;
  }
  node.scrollIntoView({ block: "start" });
  frame.contentWindow.scrollBy(0, Math.min(0, node.getBoundingClientRect().top - HEADROOM));
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.classList.toggle("arrived", Boolean(passage));
}

/**
 * The place that is left is kept, so that Back returns to the very line.
 * @param {string} address
 */
function record(address) {
  if (linkTo(address) === location.href) return;
  history.replaceState({ top: frame.contentWindow.scrollY }, "");
  history.pushState(null, "", linkTo(address));
}

/** @param {string} address */
function go(address) {
  record(address);
  show(address);
}

/** @param {string} address */
async function copyLink(address) {
  record(address);
  try {
    await navigator.clipboard.writeText(shareable(linkTo(address)));
    toast("The link is copied.", false);
  } catch {
    // A browser keeps its clipboard from a page that came over the local network.
    toast("The link is in the address bar. Copy it from there.", false);
  }
}

function search() {
  const results = finder.search(input.value).slice(0, MOST_FOUND).map((each) =>
    element("button", { type: "button", onclick: () => go(each.address) },
      element("b", {}, each.title), each.isTitle ? "" : element("span", {}, finder.excerpt(each, input.value))));
  found.replaceChildren(...(results.length ? results : [element("p", {}, "The rulebook does not mention that.")]));
  found.hidden = !input.value.trim() || !passages.length;
}

function addLinkMarks() {
  for (const { node, address, text, lead, isTitle } of passages) {
    if (!(isTitle || lead || node.matches(MARKED))) continue;
    const label = `Copy a link to ${isTitle ? text : lead || "this passage"}`;
    const mark = element("a", { className: "link-mark", href: linkTo(address), title: label, ariaLabel: label });
    (node.matches("tr") ? node.lastElementChild : node)?.append(mark);
  }
}

/** @param {Document} book */
function signWideTables(book) {
  const tables = $$(".scrolls", book);
  for (const table of tables) {
    table.before(element("p", { className: "more-columns", hidden: true }, "Slide the table for more columns →"));
  }
  function update() {
    // Everything is measured before anything changes, so that the book is laid out only once.
    const fits = tables.map((table) => table.scrollWidth <= table.clientWidth + 1);
    tables.forEach((table, at) => (table.previousElementSibling.hidden = fits[at]));
  }
  update();
  new ResizeObserver(update).observe(frame);
}

/** @param {any} event */
function clickedInBook(event) {
  found.hidden = true;
  for (const menu of $$(".menu[open]")) menu.open = false;
  const link = event.target.closest("a[href^='#'], .link-mark");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  (link.matches(".link-mark") ? copyLink : go)(addressIn(link.hash));
}

function opened() {
  const book = frame.contentDocument;
  if (!book || !$("main", book) || passages[0]?.node.ownerDocument === book) return;
  passages = passagesOf(book);
  finder = new Finder(passages, JSON.parse(frame.dataset.respellings));
  addLinkMarks();
  signWideTables(book);
  makeLinksShareable(book);
  book.addEventListener("click", clickedInBook);
  if (location.hash) return show(addressIn(location.hash));
  const [best] = finder.search(input.value);
  if (!best?.isTitle || folded(best.text) !== folded(input.value)) return search();
  history.replaceState(null, "", linkTo(best.address));
  show(best.address);
}

input.addEventListener("input", search);
input.addEventListener("focus", search);
$("#search").addEventListener("submit", (/** @type {Event} */ event) => {
  event.preventDefault();
  $("button", found)?.click();
});
addEventListener("popstate", ({ state }) => {
  if (!passages.length) return;
  show(addressIn(location.hash));
  if (state) frame.contentWindow.scrollTo(0, state.top);
});
frame.addEventListener("load", opened);
if (frame.contentDocument?.readyState === "complete") opened();
