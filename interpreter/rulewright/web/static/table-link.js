// Keeps the page in step with the table, and sends what is tapped.
import { $, memory, morph, parsed, post, request, toast } from "./common.js";
import * as picking from "./picking.js";

/** @typedef {{ stamp: string, turn: number | null, html?: string }} State */

const main = $("#main");
export const home = main.dataset.home;
// A tap on the question that comes this soon after it changed was meant for the one before.
const SETTLING_MS = 300;
const RETRY_MS = 1000;

export let seat = new URLSearchParams(location.search).get("seat") ?? memory.get(`seat ${home}`) ?? "";
/** @type {State} */
let shown = { stamp: "", turn: null };
let waiting = new AbortController();
// One answer to a question at a time. The next question may be shown before the reply to this one has come.
const answering = new WeakSet();

/** @param {State} state */
function show(state) {
  const [[opening, count], [lastOpening, lastCount]] = [state, shown].map(({ stamp }) => stamp.split("-"));
  if (state.stamp === shown.stamp || (opening === lastOpening && Number(count) < Number(lastCount))) return;
  const isFirst = shown.turn === null;
  const question = $("#question");
  const wasAnswering = !document.activeElement?.closest(".tools, .stepper, dialog[open]");
  const newest = $(".told:last-of-type")?.dataset.key;
  const fresh = parsed(state.html ?? "");
  const next = $("#question", fresh);
  const isSame = question?.dataset.turn === next.dataset.turn;
  // Another player's move redraws a menu, which should neither flash nor drop a tap.
  const isSameMenu = Boolean(seat) && !answering.has(question) && next.dataset.kind === "menu" && $("#prompt", fresh).textContent === $("#prompt")?.textContent;
  if (isSame && shown.stamp && next.dataset.kind !== "menu") next.dataset.untouched = "";
  if (question && isSameMenu) next.dataset.key = question.dataset.key;
  morph(main, fresh);
  main.ariaBusy = null;
  shown = state;
  if (isSame) picking.refresh();
  else picking.unpick();
  if (newest !== $(".told:last-of-type")?.dataset.key || $(".account .notice")) $(".account").scrollTop = 0;
  if (question !== $("#question")) asked(isFirst, wasAnswering);
  // What had the focus may have left the table.
  else if (!isFirst && document.activeElement === document.body) focusTheQuestion();
  document.dispatchEvent(new Event("shown"));
}

/**
 * @param {boolean} isFirst
 * @param {boolean} takesFocus
 */
function asked(isFirst, takesFocus) {
  const question = $("#question");
  const news = [...document.querySelectorAll(".told.latest .said, .account .notice")].map((line) => line.textContent);
  $("#announcer").textContent = [...news, $("#prompt").textContent].join(" ");
  if (!isFirst) {
    question.ariaDisabled = "true";
    setTimeout(() => (question.ariaDisabled = null), SETTLING_MS);
  }
  if (takesFocus) focusTheQuestion();
}

function focusTheQuestion() {
  const first = $(".typed input, textarea, .option.primary", $("#question")) ?? $("#prompt");
  first.focus({ preventScroll: true });
  first.scrollIntoView({ block: "nearest" });
  first.select?.();
}

export async function follow() {
  for (;;) {
    waiting = new AbortController();
    const { signal } = waiting;
    const pause = (/** @type {number} */ ms) => new Promise((resolve) => {
      setTimeout(resolve, ms);
      signal.addEventListener("abort", resolve);
    });
    // A browser has few connections to share between its tabs, so a hidden one gives its own up.
    if (document.hidden && shown.stamp) {
      await pause(60000);
      continue;
    }
    try {
      const response = await request(`${home}/view?${new URLSearchParams({ seat, seen: shown.stamp })}`, { signal });
      const state = response.status === 200 && (await response.json());
      if (state && !signal.aborted) show(state);
      $("#offline").hidden = true;
      if (!state) await pause(100);
    } catch (/** @type {any} */ error) {
      if (signal.aborted) continue;
      // The page for a damaged save offers its last good copy.
      if (error.recoverable) return location.reload();
      Object.assign($("#offline"), { hidden: false, textContent: `${error.message} Trying again…` });
      await pause(RETRY_MS);
    }
  }
}
for (const type of ["visibilitychange", "online", "pageshow"]) addEventListener(type, () => waiting.abort());

/**
 * Says whether the table took it.
 * @param {string} action
 * @param {URLSearchParams | Record<string, string>} given
 */
export async function act(action, given = {}) {
  const asSeat = seat;
  const fields = new URLSearchParams(given);
  fields.set("seat", seat);
  fields.set("turn", String(shown.turn));
  fields.set("passes", "yes");
  try {
    const state = await (await post(`${home}/${action}`, fields)).json();
    toast("");
    if (asSeat === seat) show(state);
    return true;
  } catch (/** @type {any} */ error) {
    toast(error.message, error.status !== 409);
    return false;
  }
}

/**
 * @param {string} action
 * @param {URLSearchParams} [fields]
 */
export async function answer(action, fields) {
  const question = $("#question");
  if (!question || question.ariaDisabled || answering.has(question)) return;
  answering.add(question);
  await act(action, fields);
  answering.delete(question);
}

/** @param {string} chosen */
export function sit(chosen) {
  seat = chosen;
  memory.set(`seat ${home}`, seat);
  history.replaceState(null, "", seat ? `${home}?seat=${seat}` : home);
  shown = { stamp: "", turn: null };
  $("#question").remove();
  waiting.abort();
}
