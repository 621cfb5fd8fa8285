// The start page, and forms that the server redraws as they are filled in.
import { $, fieldsOf, memory, morph, on, parsed, post, request, send, toast } from "./common.js";
import "./names.js";

const form = $("#live");
const draftKey = `draft ${location.pathname}${location.search}`;
let [edits, timer] = [0];

function remember(fields = fieldsOf(form)) {
  if ("remember" in form.dataset) memory.set(draftKey, fields);
}

async function redraw(fields = fieldsOf(form)) {
  const mine = ++edits;
  try {
    const html = await (await post(form.dataset.live, fields)).text();
    if (mine !== edits) return;
    morph(form, $("#live", parsed(html)));
    remember();
  } catch (error) {
    toast(error.message);
  }
  if (mine === edits) delete form.dataset.stale;
}

function edited(input, event) {
  if ("quiet" in input.dataset) return;
  edits += 1;
  form.dataset.stale = "";
  remember();
  clearTimeout(timer);
  timer = setTimeout(redraw, event.inputType ? 300 : 0);
}
on("input", "#live [name]", edited);
on("named", "#live [name]", (input, event) => ("quiet" in input.dataset ? add(input) : edited(input, event)));

function add(input) {
  const fields = fieldsOf(form);
  fields.set("add", input.name.replace("new:", ""));
  input.value = "";
  form.dataset.stale = "";
  clearTimeout(timer);
  redraw(fields);
}
on("click", "[data-add]", (button) => add($("[name]", button.parentElement)));

on("keydown", "#live input", (input, event) => {
  if (event.key !== "Enter" || form.dataset.default) return;
  event.preventDefault();
  if ("quiet" in input.dataset) add(input);
});

on("submit", "#live", async (_, event) => {
  event.preventDefault();
  await send(form, event.submitter?.dataset.post ?? form.dataset.default);
  remember();
});

on("click", "[data-recover]", async (button) => {
  button.disabled = true;
  try {
    location.assign((await (await post(button.dataset.recover)).json()).go);
  } catch (error) {
    toast(error.message);
    button.disabled = false;
  }
});

on("click", "[data-forget]", () => {
  if (!confirm("Clear this form? Whatever you have kept stays kept.")) return;
  memory.set(draftKey, null);
  location.reload();
});

if (form && memory.get(draftKey)) redraw(new URLSearchParams(memory.get(draftKey)));

async function watchCardData(method) {
  try {
    const html = await (await request("/card-data", { method })).text();
    const fresh = $("#card-data", parsed(html));
    if (fresh.hasAttribute("data-busy")) setTimeout(watchCardData, 500, "GET");
    morph($("#card-data"), fresh);
  } catch (error) {
    toast(error.message);
  }
}
on("click", "#get-cards", () => watchCardData("POST"));
if ($("#card-data[data-busy]")) watchCardData("GET");
