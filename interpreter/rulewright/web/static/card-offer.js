// The offer to look names up at Scryfall. Only a click on its button sends any; "looked-up" then has the page judged again.
import { $, morph, on, parsed, post, root, toast } from "./common.js";

const TYPING_MS = 300;
const LIST = "#question:has(#list-offer) textarea";
let isBusy = false;
let timer = 0;

on("click", "[data-look-up]", async (button) => {
  if (isBusy) return;
  const label = button.textContent;
  isBusy = true;
  Object.assign(button, { ariaDisabled: "true", textContent: "Asking Scryfall…" });
  try {
    const { said } = await (await post(`${root}/card-data/look-up`, new URLSearchParams({ lines: button.dataset.lookUp }))).json();
    toast(said, false);
    document.dispatchEvent(new Event("looked-up"));
  } catch (/** @type {any} */ error) {
    toast(error.message);
    Object.assign(button, { ariaDisabled: null, textContent: label });
  }
  isBusy = false;
});

// The table is not sent a list until it is the answer, so its offer is asked for apart.
async function offerForList() {
  const box = $(LIST);
  if (!box) return;
  const text = box.value;
  const game = decodeURIComponent($("#main").dataset.home.split("/").at(-1));
  try {
    const html = await (await post(`${root}/card-data/offer`, new URLSearchParams({ game, text }))).text();
    if (box.isConnected && box.value === text) morph($("#list-offer"), parsed(html));
  } catch (/** @type {any} */ error) {
    toast(error.message);
  }
}
on("input", LIST, () => {
  clearTimeout(timer);
  timer = setTimeout(offerForList, TYPING_MS);
});
document.addEventListener("looked-up", offerForList);
