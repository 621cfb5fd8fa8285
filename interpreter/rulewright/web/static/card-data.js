// The start page's panel for card data: the whole download, or a file.
import { $, morph, on, parsed, request, root, toast } from "./common.js";
import { onChoose } from "./dropping.js";

const WATCHING_MS = 500;

/** @param {string} method */
async function watch(method) {
  try {
    const html = await (await request(`${root}/card-data`, { method })).text();
    const fresh = $("#card-data", parsed(html));
    if (fresh.hasAttribute("data-busy")) setTimeout(watch, WATCHING_MS, "GET");
    morph($("#card-data"), fresh);
  } catch (/** @type {any} */ error) {
    toast(error.message);
  }
}
on("click", "#get-cards", () => watch("POST"));
if ($("#card-data[data-busy]")) watch("GET");

onChoose("#card-file", async ([file], input) => {
  const status = $("#card-data [role=status]");
  Object.assign(status, { className: "muted", textContent: `Importing ${file.name}… A large file takes some minutes.` });
  input.disabled = true;
  try {
    const options = { method: "POST", body: file, headers: { "content-type": "application/octet-stream" } };
    const { said } = await (await request(`${root}/card-data/file?${new URLSearchParams({ name: file.name })}`, options)).json();
    status.textContent = said;
  } catch (/** @type {any} */ error) {
    Object.assign(status, { className: "notice error", textContent: error.message });
  }
  input.disabled = false;
});
