// Keeps the page in step with the table, and sends what is tapped.
import { $, $$, fieldsOf, memory, morph, on, parsed, post, request, toast } from "./common.js";
import "./names.js";
import * as picking from "./picking.js";

const main = $("#main");
const dialog = $("#dialog");
const home = main.dataset.home;
// A tap that comes this soon after the question changed was meant for the one before.
const SETTLING_MS = 300;
const RETRY_MS = 1000;

let seat = new URLSearchParams(location.search).get("seat") ?? memory.get(`seat ${home}`) ?? "";
let shown = { stamp: "", turn: null };
let waiting = new AbortController();
let opened = null;

function show(state) {
  const [[opening, revision], [lastOpening, lastRevision]] = [state, shown].map(({ stamp }) => stamp.split("-"));
  if (state.stamp === shown.stamp || (opening === lastOpening && Number(revision) < Number(lastRevision))) return;
  const [isNew, isFirst] = [state.turn !== shown.turn, shown.turn === null];
  const wasAnswering = document.activeElement === document.body || $("#question")?.contains(document.activeElement);
  const fresh = parsed(state.html);
  const question = $("#question");
  // The same question keeps whatever has been ticked or typed into it.
  if (!isNew && shown.stamp) $("#question", fresh).dataset.untouched = "";
  morph(main, fresh);
  main.ariaBusy = null;
  shown = state;
  isNew ? picking.unpick() : picking.refresh();
  if (question !== $("#question")) asked(isFirst, wasAnswering);
  if (dialog.open && opened?.isLive) fillDialog();
}

function asked(isFirst, takesFocus) {
  const question = $("#question");
  $("#announcer").textContent = `${$(".latest")?.textContent ?? ""} ${$("#prompt").textContent}`;
  if (!isFirst) {
    question.ariaDisabled = "true";
    setTimeout(() => (question.ariaDisabled = null), SETTLING_MS);
  }
  if (!takesFocus || dialog.open) return;
  const first = $(".typed input, textarea, .option.primary", question) ?? $("#prompt");
  first.focus({ preventScroll: true });
  first.select?.();
  if (!$(".board") && $("#prompt").getBoundingClientRect().top < 0) $(".asking").scrollIntoView();
}

async function follow() {
  for (;;) {
    waiting = new AbortController();
    const { signal } = waiting;
    const pause = (ms) => new Promise((resolve) => {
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
    } catch (error) {
      if (signal.aborted) continue;
      // The page for a damaged save offers its last good copy.
      if (error.recoverable) return location.reload();
      Object.assign($("#offline"), { hidden: false, textContent: `${error.message} Trying again…` });
      await pause(RETRY_MS);
    }
  }
}
for (const type of ["visibilitychange", "online", "pageshow"]) addEventListener(type, () => waiting.abort());

async function act(action, fields = new URLSearchParams()) {
  const asSeat = seat;
  fields.set("seat", seat);
  fields.set("turn", shown.turn);
  try {
    const state = await (await post(`${home}/${action}`, fields)).json();
    toast("");
    if (asSeat === seat) show(state);
    return true;
  } catch (error) {
    toast(error.message, error.status !== 409);
    return false;
  }
}

// One answer to a question at a time. The next question may be shown before the reply to this one has come.
const answering = new WeakSet();
async function answer(action, fields) {
  const question = $("#question");
  if (!question || question.ariaDisabled || answering.has(question)) return;
  answering.add(question);
  await act(action, fields);
  answering.delete(question);
}

on("submit", "#question", (form, event) => {
  event.preventDefault();
  if (document.activeElement.id !== "filter") return answer("answer", fieldsOf(form, event.submitter));
  $(".option:not([hidden])")?.focus();
});
on("named", "#question input", (input) => input.form.requestSubmit());
on("click", "[data-act=undo], [data-act=stand-in]", (button) => answer(button.dataset.act));
on("click", "[data-dice]", (button) => act("dice", new URLSearchParams({ dice: button.dataset.dice })));
on("click", "[data-hand-out]", (button) => act("hand-out", new URLSearchParams({ name: button.dataset.handOut })));
on("click", "[data-tick-all]", () => {
  const boxes = $$(".option:not([hidden]) input");
  const checked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = checked;
});

on("click", "[data-nudge]", ({ dataset }) => {
  const [, owner, field] = dataset.path.match(/(.*)\.(.*)/);
  act("correct", new URLSearchParams({ owner, field, change: "nudge", value: dataset.nudge }));
});

function sit(chosen) {
  seat = chosen;
  memory.set(`seat ${home}`, seat);
  history.replaceState(null, "", seat ? `${home}?seat=${seat}` : home);
  shown = { stamp: "", turn: null };
  $("#question").remove();
  waiting.abort();
}
on("change", "#seat", (select) => sit(select.value));
on("click", "[data-seat]", (button) => sit(button.dataset.seat));

async function fillDialog() {
  const query = new URLSearchParams({ seat, owner: opened.owner ?? "" });
  try {
    morph($("#dialog-body"), parsed(await (await request(`${home}/${opened.page}?${query}`)).text()));
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  }
}

async function open(page, title, owner) {
  opened = { page, owner, isLive: page !== "log" };
  $("#dialog-title").textContent = title;
  $("#dialog-body").replaceChildren();
  if (await fillDialog()) dialog.showModal();
}
on("click", "[data-open]", ({ dataset }) => open(dataset.open, dataset.title));
on("click", "[data-correct-picked]", () => open("correcting", "Correct by hand", picking.pickedPath()));
on("click", "[data-close]", () => dialog.close());
on("change", "#owner", (select) => {
  opened.owner = select.value;
  fillDialog();
});
let sending = false;
on("submit", "#dialog form", async (form, event) => {
  event.preventDefault();
  if (sending) return;
  sending = true;
  if (await act(form.dataset.action ?? "correct", fieldsOf(form, event.submitter))) toast("Corrected.", false);
  sending = false;
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || dialog.open) return;
  if (event.key === "Escape") return picking.unpick();
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  const keys = { u: "[data-act=undo]", c: "[data-open=correcting]", "/": "#filter" };
  const target = /^[1-9]$/.test(event.key) ? $(`[data-digit="${event.key}"]`) : keys[event.key] && $(keys[event.key]);
  if (!target) return;
  event.preventDefault();
  target.id === "filter" ? target.focus() : target.click();
});

follow();
