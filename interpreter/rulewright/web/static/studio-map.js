// The map of an adventure: choosing a scene, adding one after it, and joining it to another.
import { $, $$, element, on } from "./common.js";
import { edit } from "./studio-draft.js";
import { add, reveal } from "./studio-form.js";

// The position of the chosen scene's section, and the way on that is waiting for its target.
let [chosen, joining] = ["", ""];

const sectionAt = (/** @type {string} */ at) => $(`.section[data-block="${at}"]`);
const spaced = (/** @type {string} */ word) => word.replaceAll("_", " ");

export function refresh() {
  const map = $(".scenes");
  if (!map) return;
  const scene = chosen ? $(`.scene[data-at="${chosen}"]`) : null;
  for (const each of $$(".scene")) each.ariaPressed = String(each === scene);
  const kind = spaced(map.dataset.kind);
  $(".joining p").textContent = !scene ? `Tap any ${kind} to write it, to add one after it or to join it to another.`
    : joining ? `Now tap where “${spaced(joining)}” leads from ${scene.dataset.scene}.` : `From ${scene.dataset.scene}:`;
  const button = (/** @type {string} */ words, /** @type {object} */ properties) => element("button", { type: "button", ...properties }, words);
  const ways = scene ? scene.dataset.ways.split(" ") : [];
  const buttons = [
    button(scene ? `Add the next ${kind}` : `Add a first ${kind}`, { className: "primary", onclick: () => addAfter(map, ways) }),
    ...(scene?.dataset.fork ? [button("Add a fork", { onclick: () => addScene(map, "add", chosen, scene.dataset.fork) })] : []),
    ...ways.map((/** @type {string} */ way) => button(`Join: ${spaced(way)}`, { ariaPressed: String(way === joining), onclick: () => join(way) })),
  ];
  const shown = $(".joining .buttons");
  if (shown.dataset.drawn !== `${chosen} ${joining} ${ways}`) shown.replaceChildren(...buttons);
  shown.dataset.drawn = `${chosen} ${joining} ${ways}`;
}

/**
 * It goes into the first way on that is in use.
 * @param {HTMLElement} map
 * @param {string[]} ways
 */
function addAfter(map, ways) {
  const isUsed = (/** @type {string} */ way) => $(`[data-label="${way}"] :is(select, input)`, sectionAt(chosen)).value;
  const [block, label] = ways.length ? [chosen, ways.find(isUsed) ?? ways.at(-1)] : [map.dataset.opening, "start"];
  addScene(map, "insert", block ?? "", label);
}

/**
 * @param {HTMLElement} map
 * @param {string} action
 * @param {string} block
 * @param {string | undefined} label
 */
async function addScene(map, action, block, label) {
  const section = await add({ action, block: Number(block), label, value: map.dataset.kind });
  choose(section.dataset.block);
}

/** @param {string} way */
function join(way) {
  joining = joining === way ? "" : way;
  refresh();
}

/** @param {string} at */
function choose(at) {
  chosen = at;
  for (const { dataset } of $$(".scene[data-ways]:not([data-at=''])")) sectionAt(dataset.at).open = dataset.at === at;
  refresh();
}

on("click", ".scene", ({ dataset: { scene, at } }) => {
  if (joining) {
    edit({ action: "join", block: Number(chosen), label: joining, value: scene });
    return join(joining);
  }
  choose(at);
  reveal(sectionAt(at));
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && joining && join(joining));
