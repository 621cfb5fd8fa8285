// Files that are dropped on a page or chosen in it, and sending one.
import { $$, on, request, toast } from "./common.js";

/** @param {(files: File[], target: Element) => unknown} take */
export function onDrop(take) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  // Before an editor can take the file for text.
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!hasFiles(event) || !(event.target instanceof Element)) return;
    event.preventDefault();
    event.stopPropagation();
    take([...(event.dataTransfer?.files ?? [])], event.target);
  }, true);
}

/**
 * @param {string} selector
 * @param {(files: File[], input: HTMLInputElement) => unknown} take
 */
export function onChoose(selector, take) {
  /** @param {HTMLInputElement} input */
  function empty(input) {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (files.length) take(files, input);
  }
  on("change", selector, empty);
  // A page can be used before its script has come.
  $$(selector).forEach(empty);
}

/**
 * Resolves to the reply, or to nothing once the trouble has been shown.
 * @param {string} address
 * @param {File} file
 * @param {Record<string, string>} fields
 */
export async function upload(address, file, fields = {}) {
  const options = { method: "POST", body: file, headers: { "content-type": "application/octet-stream" } };
  try {
    return await (await request(`${address}?${new URLSearchParams({ name: file.name, ...fields })}`, options)).json();
  } catch (/** @type {any} */ error) {
    toast(error.message);
  }
}
