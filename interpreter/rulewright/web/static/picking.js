// Ties the question's options to the cards, pieces and spaces that they concern.
import { $, $$, on } from "./common.js";

const words = (text) => (text ?? "").split(" ").filter(Boolean);
// The space that was tapped.
let picked = null;

function concerns(option, thing) {
  const marks = words(thing.dataset.mark);
  const about = words(option.dataset.about);
  const places = words(option.dataset.places);
  if (about.some((mark) => marks.includes(mark)) || places.includes(thing.dataset.place)) return true;
  // A move that names no piece is open to whichever one is moving.
  const onBoard = $$(".space").flatMap((space) => words(space.dataset.mark));
  return Boolean(thing.dataset.place && marks.length && places.length) && !about.some((m) => onBoard.includes(m));
}

export function refresh() {
  if (!picked?.isConnected) picked = null;
  const wanted = words($("#filter")?.value.toLowerCase());
  for (const option of $$("#question .option")) {
    const text = `${option.ariaLabel ?? option.textContent} ${option.closest(".fold")?.firstElementChild.textContent ?? ""}`;
    option.hidden = (picked && !concerns(option, picked)) || !wanted.every((w) => text.toLowerCase().includes(w));
  }
  for (const group of $$("#question :is(.fold, .by-whom)")) {
    const left = $$(".option:not([hidden])", group).length;
    group.hidden = !left;
    if (group.matches(".fold") && (wanted.length || (picked && left < 4))) group.open = true;
  }
  const banner = $("#picked");
  if (banner) banner.hidden = !picked;
  if (banner && picked) {
    const name = picked.dataset.name || picked.dataset.place?.slice(1);
    $("span", banner).textContent = $(".option:not([hidden])") ? `For ${name}.` : `Nothing here concerns ${name}.`;
  }
  markTheTable();
  numberTheOptions();
}

// With no piece picked, the board offers only the usual moves.
const onOffer = () => $$("#question .option:not([hidden])").filter((option) => picked || !option.closest(".rare"));

function markTheTable() {
  const shown = onOffer();
  const offered = new Set(shown.flatMap((option) => words(option.dataset.places)));
  const named = new Set($$(".option").flatMap((option) => words(option.dataset.about)));
  const movers = new Set(shown.filter((option) => option.dataset.places).flatMap((option) => words(option.dataset.about)));
  const needsAPiece = !picked && $$(".space").filter((space) => words(space.dataset.mark).some((m) => movers.has(m))).length > 1;
  const seen = new Set(words(picked?.dataset.sight).map((name) => `@${name}`));
  for (const thing of $$("button.card, .space, .edge")) {
    const place = thing.dataset.place;
    const isMove = offered.has(place) && thing !== picked && (!needsAPiece || thing.matches(".edge"));
    thing.classList.toggle("move", isMove);
    thing.classList.toggle("seen", seen.has(place));
    thing.classList.toggle("able", words(thing.dataset.mark).some((mark) => named.has(mark)));
    if (place) thing.ariaPressed = String(thing === picked);
    thing.ariaDescription = [isMove && "can be chosen", seen.has(place) && "in sight"].filter(Boolean).join(", ");
  }
  for (const legend of $$("[data-legend]")) legend.textContent = legendFor(picked?.dataset ?? {});
}

function legendFor({ place, mark, name, ruled }) {
  if (!place || !words(mark).length) return "Tap a ring to move there, or a piece to see its moves and its sight.";
  const by = ruled === undefined ? ", counting only the borders that are drawn" : "";
  return `A ring is a move for ${name}. Stripes are what it sees${by}.`;
}

export function numberTheOptions() {
  const open = $$("#question .options:not(.numbers) .option").filter((each) => !each.closest("[hidden], .fold:not([open])"));
  for (const option of $$(".option")) delete option.dataset.digit;
  open.slice(0, 9).forEach((option, at) => (option.dataset.digit = at + 1));
}

export function unpick() {
  picked = null;
  refresh();
}

on("click", ".space, .edge", (thing) => {
  const shown = onOffer();
  const leading = shown.filter((option) => words(option.dataset.places).includes(thing.dataset.place));
  // Of the pieces that share a space, the one that is drawn there is meant.
  const own = leading.filter((option) => words(option.dataset.about).some((m) => words(picked?.dataset.mark).includes(m)));
  const meant = own.length ? own : leading;
  if (thing.matches(".move") && meant.length === 1) return meant[0].click();
  picked = thing === picked ? null : thing;
  refresh();
});

// Arrow keys walk the board.
on("keydown", ".space", (space, event) => {
  const columns = Number(space.parentElement.style.getPropertyValue("--columns"));
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step) return;
  const spaces = $$(".space", space.parentElement);
  spaces[spaces.indexOf(space) + step]?.focus();
  event.preventDefault();
});

on("input", "#filter", refresh);
on("click", "[data-unpick]", unpick);
document.addEventListener("toggle", numberTheOptions, true);
