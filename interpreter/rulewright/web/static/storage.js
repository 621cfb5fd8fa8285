// The backup, and what a site says of how safe its visitor's work is.
import { $, memory, on, post, request, root, saveAs, toast } from "./common.js";

on("click", "#back-up", async (button) => {
  const drafts = Object.fromEntries(memory.keys().map((key) => [key, memory.get(key)]));
  button.disabled = true;
  try {
    const options = { method: "POST", body: JSON.stringify(drafts), headers: { "content-type": "application/octet-stream" } };
    await saveAs(await request(`${root}/library/backup`, options));
  } catch (/** @type {any} */ error) {
    toast(error.message);
  }
  button.disabled = false;
});

/** @param {Record<string, string>} drafts Those of a backup. One that this browser has is left as it is. */
export function takeDrafts(drafts) {
  for (const [key, draft] of Object.entries(drafts)) if (memory.get(key) === null) memory.set(key, draft);
}

/** @param {Promise<Response>} asked Resolves to whether anything is still to be fetched. */
async function showReadiness(asked) {
  const { usual, printing } = await (await asked).json();
  $("#readiness").textContent = usual ? "It is not ready to work offline yet." : printing ? "It works offline, but for the first PDF." : "It works offline, PDFs too.";
  Object.assign($("#get-the-rest"), { hidden: !(usual + printing), textContent: `Fetch the rest now (${Math.ceil((usual + printing) / 1e6)} MB)` });
  return usual + printing > 0;
}

on("click", "#get-the-rest", async (button) => {
  button.textContent = "Fetching…";
  if (await showReadiness(post(`${root}/site/readiness`, ""))) toast("It could not all be fetched. Check the connection, and try again.");
});

async function showSafety() {
  const lasts = await navigator.storage?.persisted?.();
  $("#persistence").textContent = lasts ? "The browser has agreed not to clear it by itself." : "The browser may also clear it by itself, when space is short or after long disuse, so keep a backup.";
  showReadiness(request(`${root}/site/readiness`));
}
if ($("#persistence")) showSafety();
