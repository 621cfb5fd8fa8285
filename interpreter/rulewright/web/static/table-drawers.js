// What opens over the table: a card with what can be done to it, a pile, a sheet, the log.
import { $, $$, fieldsOf, morph, on, parsed, request, toast } from "./common.js";
import { act, home, seat } from "./table-link.js";

const dialog = $("#dialog");
/** @type {{ page: string, query: Record<string, string> } | null} */
let opened = null;

async function fill() {
  if (!opened) return false;
  const wanted = opened;
  try {
    const reply = await request(`${home}/${wanted.page}?${new URLSearchParams({ seat, ...wanted.query })}`);
    const html = await reply.text();
    if (wanted !== opened) return false;
    morph($("#dialog-body"), parsed(html));
    return true;
  } catch (/** @type {any} */ error) {
    dialog.close();
    toast(error.message);
    return false;
  }
}

/**
 * @param {string} page
 * @param {string} title
 * @param {Record<string, string>} query
 */
async function open(page, title, query) {
  opened = { page, query };
  $("#dialog-title").textContent = title;
  $("#dialog-body").replaceChildren();
  dialog.dataset.page = page;
  if (!(await fill())) return;
  if (!dialog.open) dialog.showModal();
  $(".option", dialog)?.focus();
}

/**
 * The option that a tap on a card or a player gives, where the question is which of them to choose.
 * @param {string} marks
 */
function optionFor(marks) {
  if (dialog.open || !["one", "several"].includes($("#question").dataset.kind)) return undefined;
  const concerns = (/** @type {any} */ option) => marks.split(" ").includes(option.dataset.about.split(" ")[0]);
  const options = marks ? $$("#question .option").filter(concerns) : [];
  return options.find((option) => !$(":checked", option)) ?? options[0];
}

on("click", "[data-card]", ({ dataset: { mark = "", name, owner = "" } }) => {
  const option = optionFor(mark);
  if (option) option.click();
  else open("card", name, { name, owner });
});
on("click", "[data-open]", ({ dataset: { open: page, title, mark = "", owner = "", all = "" } }) => {
  const option = optionFor(mark);
  if (option) option.click();
  else open(page, title, { owner, all });
});
on("click", "[data-close], dialog [data-touch], dialog [data-go-back]", () => dialog.close());
// Only the backdrop is the dialog itself.
dialog.addEventListener("click", (/** @type {MouseEvent} */ event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const isInside = left <= event.x && event.x <= right && top <= event.y && event.y <= bottom;
  if (event.target === dialog && !isInside) dialog.close();
});
on("change", "#owner", (select) => {
  if (opened) opened = { ...opened, query: { ...opened.query, owner: select.value } };
  fill();
});
document.addEventListener("shown", () => dialog.open && opened?.page !== "log" && fill());

let isSending = false;
on("submit", "#dialog form", async (form, event) => {
  event.preventDefault();
  if (isSending) return;
  const { action = "correct", closes } = form.dataset;
  const fields = fieldsOf(form, event.submitter);
  if (action === "answer" || closes !== undefined) dialog.close();
  isSending = true;
  if ((await act(action, fields)) && action !== "answer") toast("Corrected.", false);
  isSending = false;
});
