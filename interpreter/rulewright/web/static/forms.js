// The start page, and forms that the server redraws as they are filled in.
import "./card-data.js";
import "./card-offer.js";
import { $, $$, choose, element, fieldsOf, memory, morph, on, parsed, post, root, send, toast } from "./common.js";
import "./names.js";

const form = $("#live");
const draftKey = `draft ${location.pathname.slice(root.length)}${location.search}`;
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
    // An addition that was refused cannot be seen, so nobody could take it out again.
    for (const addition of error.status ? $$("[name^='add:']", form) : []) {
      addition.remove();
      remember();
    }
    return error;
  }
}

function edited(input, event) {
  if ("quiet" in input.dataset) return;
  edits += 1;
  remember();
  clearTimeout(timer);
  timer = setTimeout(redraw, event.inputType ? 300 : 0);
}
on("input", "#live [name]", edited);
on("named", "#live [name]", (input, event) => ("quiet" in input.dataset ? add(input) : edited(input, event)));
document.addEventListener("looked-up", () => redraw());

// The addition stays in the form until a redrawing has it, since a later edit may overtake this one.
function add(input) {
  form.append(element("input", { type: "hidden", name: input.name.replace("new:", "add:"), value: input.value }));
  input.value = "";
  remember();
  clearTimeout(timer);
  redraw();
}
on("click", "[data-add]", (button) => add($("[name]", button.parentElement)));

on("keydown", "#live input", (input, event) => {
  if (event.key !== "Enter" || form.dataset.default) return;
  event.preventDefault();
  if ("quiet" in input.dataset) add(input);
});

on("submit", "#live", async (_, event) => {
  event.preventDefault();
  const { kept } = await send(form, event.submitter?.dataset.post ?? form.dataset.default);
  // A redrawing that is on its way does not know of the file, and would make the form forget it.
  if (kept) edits += 1;
  remember();
  // The file now has it all, and a copy kept under a new name is no draft of the one that was opened.
  if (kept && "opened" in form.dataset) {
    clearTimeout(timer);
    memory.set(draftKey, null);
  }
});

// The link may be followed before a redrawing has added the latest tick to it.
on("click", "a[data-with]", (link) => {
  if ($("[name=with]")) link.search = new URLSearchParams(fieldsOf(form).getAll("with").map((pack) => ["with", pack]));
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

// A draft of a file that has changed since is shown only if it is asked for.
async function wantedDraft() {
  const draft = memory.get(draftKey);
  if (!draft || !("opened" in form.dataset)) return draft;
  if (new URLSearchParams(draft).get("version") === form.elements.version.value) return draft;
  const [file, mine] = ["Drop my draft", "Go on with my draft"];
  const lines = ["This device has changes that you did not keep, and the sheet has been changed since you made them."];
  const choice = await choose("The kept sheet is newer than your draft", lines, [file, mine]);
  if (choice === file) memory.set(draftKey, null);
  return choice === mine ? draft : null;
}

async function catchUp() {
  const draft = await wantedDraft();
  if (draft) {
    // An edit to the form while it is still blank would be remembered in place of the draft.
    form.inert = true;
    const error = await redraw(new URLSearchParams(draft));
    if (error && !error.status) return setTimeout(catchUp, 2000);
    for (const folded of $$("[data-reveal]")) folded.open = true;
    form.inert = false;
    return;
  }
  // Some browsers show the form before this script has come.
  const asDrawn = form.cloneNode(true);
  asDrawn.reset();
  if (String(fieldsOf(asDrawn)) !== String(fieldsOf(form))) redraw();
}
if (form) catchUp();
