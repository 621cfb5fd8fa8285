// The studio's page: the two views of the text, the preview, and the buttons.
import { $, $$, morph, on, parsed, post, root, send, toast } from "./common.js";
import { onChoose, onDrop, upload } from "./dropping.js";
import * as draft from "./studio-draft.js";
import { blockOf, redraw, reveal } from "./studio-form.js";
import * as map from "./studio-map.js";
import "./studio-suggesting.js";
import { plainView } from "./studio-text.js";

const { form, shown } = draft;
const [preview, panel] = [$("#preview"), $("#panel")];
const JUDGING_MS = 500;

draft.restore();
const textView = "hasEditor" in $("#main").dataset ? import("./studio-editor.js").then((editor) => editor.editorView()) : Promise.resolve(plainView());

/** @param {string} page */
function showPage(page) {
  const drawn = preview.contentDocument;
  if (!$("main", drawn)) return void (preview.srcdoc = page);
  const fresh = new DOMParser().parseFromString(page, "text/html");
  morph(drawn.documentElement, fresh.documentElement);
  drawn.body.className = fresh.body.className;
}

// A page with no address of its own would take its links for links into the studio.
preview.addEventListener("load", () => preview.contentDocument.addEventListener("click", (/** @type {any} */ event) => {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!target) return;
  event.preventDefault();
  preview.contentDocument.getElementById(target.slice(1))?.scrollIntoView();
}));

document.addEventListener("checked", (/** @type {any} */ { detail }) => {
  morph($("#problems"), parsed(detail.html));
  $("#title").textContent = detail.title || "Studio";
  // A link holds the text as it was.
  if ($("[data-copy]", panel)) panel.hidden = true;
  preview.classList.toggle("outdated", !detail.page);
  if (detail.page) showPage(detail.page);
  if (!detail.isLatest) return;
  form.elements.preview.value = detail.preview;
  $("[value=map]").parentElement.hidden = !detail.map;
  [$("#map").hidden, preview.hidden] = [detail.preview !== "map", detail.preview === "map"];
  morph($("#map"), parsed(detail.map ?? ""));
  if (detail.form) redraw(detail.form);
  map.refresh();
  textView.then((view) => view.show(detail));
});
document.addEventListener("rewritten", () => textView.then((view) => view.setText(draft.text())));

/** @param {string} view */
async function switchTo(view) {
  await draft.settled();
  form.elements.view.value = shown.view = $("#main").dataset.view = view;
  [$("#form").hidden, $("#text").hidden] = [view !== "form", view !== "text"];
  if (view === "text") draft.beginTyping();
  // The form is out of date until it has been drawn from what was typed.
  $("#form").inert = true;
  await draft.check();
  $("#form").inert = false;
}
on("change", "[name=view]", (input) => switchTo(input.value));
on("change", "[name=preview]", (input) => {
  shown.preview = input.value;
  draft.check();
});

on("click", "[data-line]", async ({ dataset }) => {
  const line = Number(dataset.line);
  if (shown.view === "form" && !("asText" in dataset)) {
    const section = $$(".section").findLast((each) => Number(each.dataset.lineFrom) <= line);
    if (section) return reveal(section);
  }
  if (shown.view === "form") await switchTo("text");
  (await textView).goTo(line);
});
on("click", "#undo", draft.undo);
on("click", "#afresh", () => confirm("Throw away what you have changed here? Whatever you have kept stays kept.") && draft.forget());

/**
 * @param {File[]} files
 * @param {Element} target
 */
async function attach(files, target) {
  const control = /** @type {HTMLElement | null} */ (target.closest(".deck, .picture"));
  const fields = { block: String(blockOf(target)), label: control?.dataset.label ?? "" };
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  for (const file of files) {
    const reply = await upload(`${root}/studio/attach`, file, fields);
    if (reply?.said) toast(reply.said, false);
    await (reply?.edit ? draft.edit(reply.edit) : draft.check());
  }
}
onDrop(attach);
onChoose("[data-attach]", attach);
on("paste", "#main", (_, { clipboardData, target }) => clipboardData.types.includes("text/plain") || attach([...clipboardData.files], target));

/** @param {string} html */
function showPanel(html) {
  morph($("div", panel), parsed(html));
  panel.hidden = false;
}

let judging = "";
/** @param {string} name Follows a verdict to its end, and shows it whenever the panel is not in other use. */
async function followJudging(name) {
  for (judging = name; judging === name; await new Promise((resolve) => setTimeout(resolve, JUDGING_MS))) {
    try {
      const reply = await (await post(`${root}/studio/verdict/${name}`, new URLSearchParams())).json();
      const isOver = !$("[data-judging]", parsed(reply.panel));
      if (judging === name && (isOver || (!panel.hidden && $("[data-judging]", panel)))) showPanel(reply.panel);
      if (isOver) return;
    } catch (/** @type {any} */ error) {
      return toast(error.message);
    }
  }
}
on("click", "[data-stop]", () => post(`${root}/studio/verdict/${judging}`, new URLSearchParams({ stop: "yes" })));
on("click", "[data-copy]", (button) => {
  const input = $("input", button.parentElement);
  input.select();
  navigator.clipboard.writeText(input.value).then(() => toast("The link is copied.", false), () => toast("Copy it from the box.", false));
});
on("click", "[data-close]", () => (panel.hidden = true));

form.addEventListener("submit", async (/** @type {any} */ event) => {
  event.preventDefault();
  await draft.settled();
  const text = draft.text();
  const reply = await send(form, event.submitter.dataset.post);
  if (reply.kept) draft.noteKept(text);
  if (!reply.panel) return;
  showPanel(reply.panel);
  panel.scrollIntoView({ block: "nearest" });
  if ($("[data-judging]", panel)) followJudging($("[data-judging]", panel).dataset.judging);
});

switchTo("form");
