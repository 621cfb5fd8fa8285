// What every page uses. The server draws all the HTML, and escapes it; scripts here only ever add text.

// The path that stands before every address. Only a site has one.
export const root = new URL("..", import.meta.url).pathname.slice(0, -1);

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A site's host has only its front page, which frames this one and holds its address after the #.
const siteHome = window !== top && `${location.origin}${root}/`;
export const shareable = (address) => (siteHome && address.startsWith(siteHome) ? address.replace(siteHome, (home) => `${home}#/`) : address);

// So that "Copy link address" gives one that opens for somebody else.
export function makeLinksShareable(page) {
  if (!siteHome) return;
  page.addEventListener("contextmenu", (event) => {
    const link = event.target.closest?.("a[href]");
    if (!link || link.href.startsWith(`${siteHome}#`)) return;
    const written = link.getAttribute("href");
    link.href = shareable(link.href);
    setTimeout(() => link.setAttribute("href", written));
  });
}
makeLinksShareable(document);

let toastTimer;
export function toast(text, isError = true) {
  const box = $("#toast");
  clearTimeout(toastTimer);
  box.hidePopover?.();
  box.textContent = text;
  box.classList.toggle("error", isError);
  if (!text) return;
  box.showPopover?.();
  toastTimer = setTimeout(() => toast(""), 4000 + 60 * text.length);
}
on("click", "#toast", () => toast(""));

// A private window may refuse to store anything, and then a draft lasts only as long as its page.
// Sites on one host share its storage, so each puts its root before its keys.
const own = root && `${root} `;
export const memory = {
  get(key) {
    try { return localStorage.getItem(own + key); } catch { return null; }
  },
  set(key, value) {
    try { value === null ? localStorage.removeItem(own + key) : localStorage.setItem(own + key, value); } catch {}
  },
  keys() {
    try { return Object.keys(localStorage).filter((key) => key.startsWith(own)).map((key) => key.slice(own.length)); } catch { return []; }
  },
};

export const fieldsOf = (form, submitter) => {
  const fields = new URLSearchParams(new FormData(form));
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  return fields;
};

export async function request(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch (error) {
    throw error.name === "AbortError" ? error : new Error("The table cannot be reached. Is it still running?");
  }
  if (response.ok) return response;
  const isJson = response.headers.get("content-type")?.includes("json");
  const { error, ...details } = isJson ? await response.json() : { error: await response.text() };
  throw Object.assign(new Error(error), { status: response.status, ...details });
}

export const post = (address, body) => request(address, { method: "POST", body });

export function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

// Makes `old` like `fresh` in place, so that focus, scrolling and half-typed text survive.
export function morph(old, fresh) {
  const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? node.id ?? ""}`;
  const spare = new Map();
  for (const node of old.childNodes) spare.set(keyOf(node), [...(spare.get(keyOf(node)) ?? []), node]);
  const pairs = [...fresh.childNodes].map((node) => [spare.get(keyOf(node))?.shift(), node]);
  for (const node of [...spare.values()].flat()) node.remove();
  pairs.forEach(([kept, node], at) => {
    if (old.childNodes[at] !== (kept ?? node)) old.insertBefore(kept ?? node, old.childNodes[at] ?? null);
    if (kept) update(kept, node);
  });
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if ("untouched" in fresh.dataset) return;
  const { value, checked } = fresh;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const wanted = fresh.getAttribute(name);
    if (name === "open" || wanted === old.getAttribute(name)) continue;
    wanted === null ? old.removeAttribute(name) : old.setAttribute(name, wanted);
  }
  morph(old, fresh);
  if (old.matches("input, select, textarea") && old !== document.activeElement && !("quiet" in old.dataset)) {
    Object.assign(old, { value, checked });
  }
}

on("click", "[data-step]", (button) => {
  if (button.ariaDisabled === "true") return;
  const input = $("input", button.parentElement);
  const [low, high] = [input.min || -Infinity, input.max || Infinity].map(Number);
  input.value = Math.min(high, Math.max(low, Number(input.value) + Number(button.dataset.step)));
  input.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("click", (event) => {
  for (const menu of $$(".menu[open]")) if (!$("summary", menu).contains(event.target)) menu.open = false;
});

// Resolves to the label of the button that was pressed, or to "" after Escape.
export function choose(title, lines, labels) {
  const buttons = labels.map((value, at) => element("button", { value, className: at ? "" : "primary" }, value));
  const dialog = element("dialog", { className: "panel consent", ariaLabel: title },
    element("h2", {}, title),
    ...lines.map((line) => element("p", {}, line)),
    element("form", { method: "dialog", className: "buttons" }, ...buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue);
  }));
}

// The server asks before Keep replaces a file that is newer, or better, than what is sent.
async function postWithConsent(address, fields) {
  try {
    return await post(address, fields);
  } catch (error) {
    if (!error.replace) throw error;
    const lines = [error.message, "If you replace it, you can bring it back from Earlier versions, in your library."];
    const choice = await choose("Replace what is kept?", lines, ["Keep both", "Replace it", "Cancel"]);
    if (choice === "Keep both") fields.set("kept", "");
    else if (choice === "Replace it") fields.set("replace", error.replace);
    else throw new Error("Nothing was kept. What you typed is still here.");
    return postWithConsent(address, fields);
  }
}

// Resolves to whether the reply was a file.
export async function saveAs(response) {
  const file = response.headers.get("content-disposition")?.split("''")[1];
  if (!file) return false;
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: decodeURIComponent(file) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  if (response.headers.has("warned")) toast(decodeURIComponent(response.headers.get("warned")));
  return true;
}

// A button with `data-post` sends its form, and the reply is a page to go to, a message or a file.
export async function send(form, address) {
  if (form.ariaBusy === "true") return {};
  form.ariaBusy = "true";
  try {
    const response = await postWithConsent(address, fieldsOf(form));
    const reply = (await saveAs(response)) ? {} : await response.json();
    for (const name of reply.kept ? ["kept", "version"] : []) form.elements[name].value = reply[name];
    if (reply.said) toast(reply.said, false);
    if (reply.go) location.assign(reply.go);
    // While the next page loads, a second tap must not start a second game.
    setTimeout(() => (form.ariaBusy = null), reply.go ? 3000 : 0);
    return reply;
  } catch (error) {
    form.ariaBusy = null;
    toast(error.message);
    return {};
  }
}
