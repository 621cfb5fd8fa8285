// The library's buttons, unfinished drafts, and packs that are dropped on the page.
import { $, choose, element, memory, on, post, root, toast } from "./common.js";
import { onChoose, onDrop, upload } from "./dropping.js";
import { takeDrafts } from "./storage.js";

/** @param {string} title Resolves to the new name, or to "". */
function askForName(title) {
  const input = element("input", { value: title, ariaLabel: "New name", required: true });
  const cancel = element("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = element("div", { className: "buttons" }, element("button", { className: "primary", value: "yes" }, "Rename"), cancel);
  const form = element("form", { method: "dialog" }, element("h2", {}, "Rename"), input, buttons);
  const dialog = element("dialog", { className: "panel consent", ariaLabel: "Rename" }, form);
  document.body.append(dialog);
  dialog.showModal();
  input.select();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue && input.value);
  }));
}

on("click", "[data-library]", async ({ dataset: { library: action, title, ...which } }) => {
  const fields = new URLSearchParams(which);
  if (action === "rename") fields.set("to", await askForName(title));
  if (fields.get("to") === "") return;
  try {
    let reply = await (await post(`${root}/library/${action}`, fields)).json();
    if (reply.confirm && (await choose(`Delete ${title}?`, [reply.confirm], ["Keep it", "Delete it"])) === "Delete it") {
      fields.set("anyway", "yes");
      reply = await (await post(`${root}/library/${action}`, fields)).json();
    }
    if (reply.go) location.assign(reply.go);
  } catch (/** @type {any} */ error) {
    toast(error.message);
  }
});

/** @param {File[]} files */
async function receive(files) {
  let reply;
  for (const file of files) {
    const given = await upload(`${root}/library/receive`, file);
    if (given?.drafts) takeDrafts(given.drafts);
    if (given?.said) await choose(file.name, [given.said], ["Go on"]);
    reply = given ?? reply;
  }
  if (reply) location.assign(reply.go);
}
onDrop(receive);
onChoose("#receive", receive);
on("change", "#game", (select) => select.form.submit());

/** Each with the address that opens it. The first release stored the text alone, under "workshop" and a name. */
function drafts() {
  return memory.keys().flatMap((key) => {
    const [stored, query, name] = [memory.get(key) ?? "", key.match(/^draft \/workshop\?(.*)/)?.[1], key.match(/^workshop (.*)/)?.[1]];
    if (query !== undefined) return [{ query, text: new URLSearchParams(stored).get("text") ?? "" }];
    if (name === undefined) return [];
    const isExtension = !name || stored.split("\n").some((line) => line.trim() === `extends ${name}`);
    return [{ query: `${isExtension ? "extends" : "open"}=${encodeURIComponent(name)}`, text: stored }];
  });
}

for (const { query, text } of $("#drafts") ? drafts() : []) {
  const title = text.match(/^[a-z][a-z_ ]* "?([^a-z\s"].*?)"?:/m)?.[1] ?? "A draft";
  const link = element("a", { className: "button", href: `${root}/studio?${query}`, ariaLabel: `Go on with ${title}` }, "Go on");
  $("#drafts ul").append(element("li", {}, element("b", {}, title), link));
  $("#drafts").hidden = false;
}
