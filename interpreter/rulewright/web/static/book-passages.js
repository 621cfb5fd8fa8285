// Reads the rulebook's page into passages, each with an address.
import { $, $$ } from "./common.js";

/**
 * @typedef {object} Passage
 * @property {HTMLElement} node
 * @property {string} address
 * @property {string} text
 * @property {string} title Of the heading, entry, table or ruling that it stands in.
 * @property {string} heading The last before it.
 * @property {string} chapter
 * @property {string} lead The name in bold that opens a rule or an action.
 * @property {boolean} isTitle
 */

const HEADINGS = "h2, h3, h4";
const TITLES = `${HEADINGS}, h5, figcaption, .callout > .heading`;
const BOXES = "figure, .stat-block, .callout";

/** @param {string} text */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase().trim();

/** @param {string} text */
export const slug = (text) => (folded(text).match(/[\p{L}\p{N}]+/gu) ?? []).join("-");

/** @param {Document} book */
export function passagesOf(book) {
  const taken = new Set($$("[id]", book).map((node) => node.id));
  /** @param {string} name */
  function unused(name) {
    let address = name;
    for (let count = 2; taken.has(address); count += 1) address = `${name}_${count}`;
    taken.add(address);
    return address;
  }

  let section = { title: "", address: "start", count: 0 };
  let chapter = "";
  const boxes = new Map();
  const nodes = $$(`main :is(${TITLES}, p, tr, dl > div, .names li, pre)`, book).filter((node) => !node.closest(".index"));
  return nodes.map(/** @returns {Passage} */ (node) => {
    const isTitle = node.matches(TITLES);
    const spoken = node.innerText.replace(/\s+/g, " ").trim();
    const text = $(".number", node) ? spoken.replace(/^\d+ /, "") : spoken;
    const box = node.closest(BOXES);
    const bold = node.matches("p") && node.firstChild?.nodeName === "STRONG" ? node.firstChild.textContent : "";
    const lead = bold.endsWith(".") ? bold.slice(0, -1) : "";
    let address = "";
    if (isTitle) {
      address = node.id || box?.id || unused(slug(text) || "part");
      if (box) boxes.set(box, { title: text, address, count: 0 });
      else section = { title: text, address, count: 0 };
      if (node.matches("h2")) chapter = text;
    }
    const within = boxes.get(box) ?? section;
    address ||= unused(`${within.address}.${slug(lead) || (within.count += 1)}`);
    return { node, address, text, title: within.title, heading: section.title, chapter, lead, isTitle };
  });
}
