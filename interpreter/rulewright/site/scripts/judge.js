// A worker that judges one pack, so that the table and the studio do not wait for its games.
import { WORK } from "./python.js";
import { startInBrowser } from "./remembering.js";

self.onmessage = async ({ data: { files, players, cards }, ports: [port] }) => {
  try {
    const { pyodide, worker } = await startInBrowser();
    if (cards) pyodide.FS.writeFile(`${WORK}/cards.sqlite`, cards, { canOwn: true });
    pyodide.setStdout({ batched: (/** @type {string} */ line) => port.postMessage(line) });
    worker.judge(files, players);
  } finally {
    port.postMessage("");
  }
};
