// The one page that the host serves. It holds the workers, which outlive the pages in its frame.
import { home, openFrame } from "./address.js";
import { takeTurns } from "./leading.js";
import { controlled, fetchTheRest } from "./updating.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const news = new BroadcastChannel(`rulewright ${home.pathname} news`);
const changesChannel = () => new BroadcastChannel(`rulewright ${home.pathname} changes`);
const [SLOW_MS, TOO_SLOW_MS] = [700, 15000];

/** @param {string} message */
function showTrouble(message) {
  Object.assign(byId("trouble"), { textContent: message, hidden: false });
  byId("starting").hidden = true;
}

/** @type {number[]} */
let busyTimers = [];
news.addEventListener("message", ({ data: { busy, trouble, isStarting } }) => {
  if (trouble) return showTrouble(trouble);
  byId("doing").textContent = busy;
  if (busy && busyTimers.length) return;
  busyTimers.forEach(clearTimeout);
  byId("busy").hidden = byId("stop").hidden = true;
  const showAfter = (/** @type {string} */ id, /** @type {number} */ ms) => setTimeout(() => (byId(id).hidden = false), ms);
  busyTimers = busy ? [showAfter("busy", SLOW_MS), ...(isStarting ? [] : [showAfter("stop", TOO_SLOW_MS)])] : [];
});
byId("stop").addEventListener("click", () => changesChannel().postMessage("stop"));
byId("trouble").addEventListener("click", () => (byId("trouble").hidden = true));

/** @param {string} name */
const workerCalled = (name) => new Worker(new URL(`${name}.js`, import.meta.url), { type: "module" });

function lead() {
  /** @type {Worker} */
  let python;
  /** @type {Worker | undefined} */
  let judge;
  let hasAskedToPersist = false;
  function stop() {
    python.terminate();
    judge?.terminate();
  }
  function start() {
    python = workerCalled("answerer");
    python.onerror = () => showTrouble("Part of this site could not be fetched. Check the connection, and reload the page.");
    python.onmessage = ({ data, ports }) => {
      if (data === "ready") {
        fetchTheRest();
      } else if (data === "remember") {
        workerCalled("rememberer");
      } else if (data === "stored") {
        // Some browsers ask their user, who should by then have something to keep.
        if (!hasAskedToPersist) navigator.storage?.persist?.();
        hasAskedToPersist = true;
      } else if (data === "restart") {
        restart();
      } else {
        judge?.terminate();
        judge = data.job && workerCalled("judge");
        judge?.postMessage(data.job, [...ports]);
      }
    };
  }
  function restart() {
    stop();
    start();
  }
  // Only ending the worker interrupts Python. What it had not stored is as if it had not been asked for.
  const changes = changesChannel();
  changes.onmessage = ({ data }) => data === "stop" && restart();
  start();
  return () => {
    changes.close();
    stop();
  };
}

/** @param {() => void} accept */
function offerUpdate(accept) {
  byId("update").hidden = false;
  byId("update").onclick = accept;
}

async function start() {
  if (!navigator.serviceWorker || !navigator.locks) {
    const why = isSecureContext && location.protocol !== "file:" ? "This browser, or its private window, cannot run it." : "It runs only from an https:// address, or from localhost.";
    return showTrouble(`${why} The rulebooks can still be read.`);
  }
  await controlled(offerUpdate);
  const books = [...document.querySelectorAll("a")].filter((link) => link.dataset.address);
  for (const link of books) link.href = `#${link.dataset.address}`;
  const isABook = books.some((link) => link.hash === location.hash.replace(/(.)#.*/, "$1"));
  const loaded = new Promise((resolve) => openFrame(() => resolve((byId("front").hidden = true))));
  // A rulebook needs no Python, and is shown sooner while that is not loading.
  byId("front").hidden = isABook;
  if (isABook) await loaded;
  takeTurns(lead);
}
start().catch((error) => showTrouble(`The site cannot start in this browser. It needs to be allowed to store data. ${error.message}`));
