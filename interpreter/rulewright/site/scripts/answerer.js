// The worker that runs the pages' Python. It answers the service worker, and stores what changed before it does.
import { WORK } from "./python.js";
import { build, home, isRemembered, startInBrowser } from "./remembering.js";
import { openStore } from "./store.js";
import { typstFor } from "./typst.js";

const name = `rulewright ${home.pathname}`;
const news = new BroadcastChannel(`${name} news`);
const tell = (/** @type {string} */ busy) => news.postMessage({ busy });
// A table waits on this address for something to happen, and the studio sends the other at every key.
const IS_QUIET = /^(GET \/table\/[^/]*\/view|POST \/studio$)/;
const BEFORE_REMEMBERING_MS = 4000;
const MOST_TO_WAIT_MS = 30000;

/**
 * For transport.py.
 * @param {string} method
 * @param {string} address
 * @param {string} headers
 * @param {string} body
 */
async function send(method, address, headers, body) {
  try {
    const options = { method, headers: JSON.parse(headers), body: body || null, signal: AbortSignal.timeout(MOST_TO_WAIT_MS) };
    const response = await fetch(address, { ...options, credentials: "omit" });
    const wait = response.headers.get("retry-after");
    return { error: "", status: response.status, headers: JSON.stringify(wait ? { "retry-after": wait } : {}), text: await response.text() };
  } catch (/** @type {any} */ error) {
    return { error: error.message };
  }
}

/**
 * @param {any} FS
 * @returns {(files: unknown, players: number, hear: (line?: string) => boolean) => void}
 */
const judgeFor = (FS) => (files, players, hear) => {
  const { port1, port2 } = new MessageChannel();
  const cards = FS.analyzePath(`${WORK}/cards.sqlite`).exists ? FS.readFile(`${WORK}/cards.sqlite`) : null;
  const job = (latestJob = { files, players, cards });
  port1.onmessage = ({ data }) => hear(data) || job !== latestJob || postMessage({});
  postMessage({ job }, [port2]);
};
/** @type {object | undefined} */
let latestJob;

/** @param {string} message */
const refusal = (message) => ({ status: 500, headers: { "content-type": "text/plain; charset=utf-8" }, body: message });

async function start() {
  news.postMessage({ busy: "Starting…", isStarting: true });
  const [{ pyodide, worker, settings }, store] = await Promise.all([startInBrowser(), openStore(name)]);
  const { FS } = pyodide;
  store.unpackInto(FS);
  pyodide.registerJsModule("browser", { typst: typstFor(FS, tell), judge: judgeFor(FS), send, tell });
  const python = worker.started(home.href, settings);
  const requests = new BroadcastChannel(`${name} ${await build}`);

  /** @param {string} trouble Python has gone beyond what is stored, or cannot go on, so it starts again from the store. */
  function restart(trouble) {
    setTimeout(() => postMessage("restart"));
    news.postMessage({ trouble });
    return refusal(trouble);
  }

  /** @param {Asked} asked */
  async function replyTo({ method, address, headers, body }) {
    let reply;
    try {
      const given = await python.answer(method, address, JSON.stringify(headers), body);
      const [status, replied, content] = given.toJs();
      given.destroy();
      reply = { status, headers: replied, body: content };
    } catch (/** @type {any} */ error) {
      console.error(error);
      if (error.pyodide_fatal_error || !error.type) return restart("That was too much for this browser, so it was not done. All before it is stored.");
      reply = refusal("That met a fault in Rulewright itself. Please report it.");
    }
    try {
      if (await store.save(FS)) postMessage("stored");
    } catch (/** @type {any} */ error) {
      return restart(`This browser would not store that, so it was not counted. If its space is full, download a backup from the start page, and free some. (${error.message || error.name})`);
    }
    return reply;
  }

  // The service worker asks again when it hears that this one is ready.
  const taken = new Set();
  let working = 0;
  requests.onmessage = async ({ data: asked }) => {
    if (!asked.address || taken.has(asked.id)) return;
    taken.add(asked.id);
    requests.postMessage({ id: asked.id });
    const isQuiet = IS_QUIET.test(`${asked.method} ${asked.address}`);
    if (!isQuiet && !working++) tell("Working…");
    requests.postMessage({ id: asked.id, ...(await replyTo(asked)) });
    if (!isQuiet && !--working) tell("");
  };
  tell("");
  requests.postMessage("ready");
  postMessage("ready");
  if (!(await isRemembered())) setTimeout(() => postMessage("remember"), BEFORE_REMEMBERING_MS);
}

start().catch((error) => {
  console.error(error);
  tell("");
  news.postMessage({ trouble: `The site could not start. Check the connection, and reload the page. Nothing that is stored has been touched. (${error.message})` });
});
