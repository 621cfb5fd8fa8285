// One tab runs Python for them all, as one server does for every device, so two can never write one save.
import { home } from "./address.js";

const name = `rulewright ${home.pathname}`;
const calls = new BroadcastChannel(`${name} leader`);
const CALL_MS = 1000;
const MOST_UNANSWERED = 4;

/** @param {() => () => void} lead Starts this tab's worker, and gives what stops it. */
export function takeTurns(lead) {
  /** @type {(() => void) | null} */
  let stop = null;
  let unanswered = 0;
  let waiting = new AbortController();

  /** @param {LockOptions} options */
  async function queue(options) {
    let hasLed = false;
    await navigator.locks.request(name, options, () => {
      [hasLed, stop] = [true, lead()];
      return new Promise(() => {});
    }).catch(() => null);
    if (!hasLed) return;
    stop?.();
    [stop, waiting] = [null, new AbortController()];
    queue({ signal: waiting.signal });
  }
  queue({ signal: waiting.signal });

  // A phone freezes a tab that is out of sight, lock and all. The store refuses a leader that has been replaced.
  calls.onmessage = ({ data }) => {
    if (data === "here") unanswered = 0;
    else if (stop) calls.postMessage("here");
  };
  setInterval(() => {
    if (stop || document.hidden) return void (unanswered = 0);
    calls.postMessage("anybody?");
    if (++unanswered <= MOST_UNANSWERED) return;
    unanswered = 0;
    waiting.abort();
    queue({ steal: true });
  }, CALL_MS);
}
