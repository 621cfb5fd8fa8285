// Installs the service worker, and changes over to a new build.
import { home } from "./address.js";

const { serviceWorker } = navigator;
// A browser stops a service worker that has had no event for half a minute, even one that is waiting for a PDF.
const AWAKE_MS = 10000;
const TAKING_OVER_MS = 1500;
const changes = new BroadcastChannel(`rulewright ${home.pathname} changes`);

/**
 * Resolves once the service worker answers this page's requests.
 * @param {(accept: () => void) => void} offer Called when a new build is ready.
 */
export async function controlled(offer) {
  const registration = await serviceWorker.register(new URL("service-worker.js", home), { updateViaCache: "none" });
  // The one in control may be that of another site, whose folder holds this one's.
  const isOurs = () => serviceWorker.controller?.scriptURL.startsWith(home.href);
  // A forced reload goes round the service worker, and in Firefox so does the frame. A plain one mends that.
  if (registration.active?.state === "activated" && !isOurs()) {
    if (history.state === "reloaded") throw new Error("Its service worker is being bypassed.");
    history.replaceState("reloaded", "");
    location.reload();
  }
  const isFirstVisit = !isOurs();
  while (!isOurs()) await new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve, { once: true }));
  serviceWorker.addEventListener("controllerchange", () => location.reload());
  // A page that is still loading as the builds change over would belong to neither.
  changes.onmessage = ({ data }) => data === "new build" && document.querySelector("iframe")?.remove();

  // For a moment, Firefox still has a first service worker as waiting.
  const isReady = () => !isFirstVisit && registration.waiting;
  const offerIfReady = () => isReady() && offer(() => registration.waiting?.postMessage("take over"));
  const watch = () => registration.installing?.addEventListener("statechange", offerIfReady);
  registration.addEventListener("updatefound", watch);
  watch();
  if (isReady()) {
    registration.waiting?.postMessage("take over if alone");
    await new Promise((resolve) => setTimeout(resolve, TAKING_OVER_MS));
  }
  offerIfReady();
  // With no connection, this build goes on.
  registration.update().catch(() => null);
  setInterval(() => serviceWorker.controller?.postMessage("stay awake"), AWAKE_MS);
}

/** Has it fetch what this visit has not needed yet. */
export const fetchTheRest = () => serviceWorker.controller?.postMessage("fetch the rest");
