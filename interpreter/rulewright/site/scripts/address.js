// A host has only the one page, so the address of the page in its frame stands after the #.

export const home = new URL("..", import.meta.url);
const FRONT_PAGE = "start";
// Pages change their own addresses, and no event says so in every browser.
const LOOK_MS = 200;

/** Where the frame should be. A link can lead nowhere outside the site. */
function wanted() {
  const address = new URL(`./${location.hash.slice(2)}`, home);
  const isAPage = location.hash.startsWith("#/") && address.href.startsWith(home.href) && address.pathname !== home.pathname;
  return isAPage ? address : new URL(FRONT_PAGE, home);
}

/** @param {() => void} loaded Called each time that the frame has a page. */
export function openFrame(loaded) {
  const frame = Object.assign(document.createElement("iframe"), { title: "Rulewright", src: wanted(), allow: "clipboard-write" });
  let shown = "";
  function follow() {
    const page = frame.contentDocument;
    if (!page?.URL.startsWith(home.href) || page.URL === shown) return;
    shown = page.URL;
    history.replaceState(null, "", `#/${shown.slice(home.href.length)}`);
  }
  frame.addEventListener("load", () => {
    follow();
    document.title = frame.contentDocument?.title || document.title;
    loaded();
    frame.contentWindow?.focus();
  });
  setInterval(follow, LOOK_MS);
  addEventListener("hashchange", () => wanted().href === frame.contentDocument?.URL || frame.contentWindow?.location.replace(wanted()));
  document.body.append(frame);
}
