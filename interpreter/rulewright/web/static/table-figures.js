// Plus and minus. A run of taps is shown at once, and reaches the rules as one change.
import { $, $$, on } from "./common.js";
import { act } from "./table-link.js";

const PAUSE_MS = 600;
/** @type {Map<string, number>} What has been tapped and not yet sent, by the figure's path. */
const unsent = new Map();
/** @type {Map<string, number>} What has been sent and not yet answered. */
const sent = new Map();
let timer = 0;

function draw() {
  for (const button of $$("[data-nudge='1']")) {
    const value = $(".value", button.parentElement);
    const change = unsent.get(button.dataset.path) ?? 0;
    const before = sent.get(button.dataset.path) ?? Number(value.dataset.value);
    const isAhead = change !== 0 || sent.has(button.dataset.path);
    value.textContent = isAhead ? String(before + change) : value.dataset.value;
    value.classList.toggle("ahead", isAhead);
  }
}

async function send() {
  for (const [path, change] of [...unsent].filter(([path]) => !sent.has(path))) {
    const [, owner, field] = path.match(/(.*)\.(.*)/) ?? [];
    const figure = $$("[data-nudge]").find((button) => button.dataset.path === path)?.parentElement;
    unsent.delete(path);
    if (figure) sent.set(path, Number($(".value", figure).dataset.value) + change);
    if (change) await act("correct", { owner, field, change: "nudge", value: String(change) });
    sent.delete(path);
    draw();
  }
  if (unsent.size) wait();
}

function wait() {
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS);
}

on("click", "[data-nudge]", ({ dataset }) => {
  unsent.set(dataset.path, (unsent.get(dataset.path) ?? 0) + Number(dataset.nudge));
  draw();
  wait();
});
document.addEventListener("shown", draw);
// Whatever is done next comes after the change.
for (const type of ["pointerdown", "keydown", "visibilitychange"]) {
  document.addEventListener(type, ({ target }) => {
    if (unsent.size && !(target instanceof Element && target.closest("[data-nudge]"))) send();
  });
}
