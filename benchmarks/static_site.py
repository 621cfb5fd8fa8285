"""How soon a built site is ready, how much it downloads, and its pace beside `serve`: python benchmarks/static_site.py

Give the folder of a site that is built already, or else one is built.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Frame, Page, Playwright, sync_playwright
from studio import CASES, TABLE_COMPILES_MS, timings
from taps import served

VISITS, ANSWERS = 5, 60
SETTLING_MS, THINKING_MS = 2000, 500
RACE = "/studio?new=A race&for=planeswalker"
# Each with its address, what shows that it is ready, and its aims for a first visit and a second.
PLACES = {
    "The longest rulebook": ("/rules/planeswalker/book", "#book", "1 s, 1 s"),
    "The studio's first page": ("/studio", ".starters .tile", "6 s, 3 s"),
    "A race's form, with its preview": (RACE, "#preview", "6 s, 3 s"),
}
IS_READY = """selector => {
    const found = document.querySelector("body > iframe")?.contentDocument?.querySelector(selector);
    const isShown = document.querySelector("#front").hidden;
    const hasText = !found?.matches("iframe") || found.contentDocument.querySelector("main p");
    return isShown && found && hasText && performance.now();
}"""
IS_KEPT = """async () => {
    const [name] = await caches.keys();
    return name && (await (await caches.open(name)).keys()).some(each => each.url.includes("/memory-"));
}"""
ANSWERED = """async () => {
    const turn = () => document.querySelector("#question").dataset.turn;
    const [before, start] = [turn(), performance.now()];
    document.querySelector("[data-act=stand-in]").click();
    while (turn() === before) await new Promise(resolve => setTimeout(resolve, 2));
    return performance.now() - start;
}"""
START = """async home => (await (await fetch(`${home}/rules/planeswalker/play`, {
    method: "POST", body: new URLSearchParams({ seed: 1 }) })).json()).go"""


@contextmanager
def hosted(site: Path, log: Path) -> Iterator[str]:
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", site.parent]
    with log.open("ab") as file, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=file, text=True) as host:
        try:
            yield f"{re.search(r'http://[0-9.:]+', host.stdout.readline())[0]}/{site.name}/"
        finally:
            host.terminate()


@contextmanager
def browser_with(playwright: Playwright, profile: str) -> Iterator[Page]:
    # The last visit's 200 MB would otherwise be written out during this one.
    os.sync()
    with playwright.chromium.launch_persistent_context(profile, executable_path=shutil.which("chromium")) as context:
        context.pages[0].wait_for_timeout(SETTLING_MS)
        yield context.pages[0]


def seconds_until_ready(page: Page, address: str, selector: str) -> float:
    page.goto(address, wait_until="commit")
    page.locator("#front").wait_for(state="attached")
    return page.wait_for_function(IS_READY, arg=selector, timeout=60_000).json_value() / 1000


def until_it_is_all_kept(page: Page) -> None:
    while not page.evaluate(IS_KEPT):
        time.sleep(0.5)


def visits(playwright: Playwright, site: Path, home: str, log: Path) -> None:
    for title, (address, selector, aims) in PLACES.items():
        first, second = [], []
        for _ in range(VISITS):
            log.write_bytes(b"")
            with tempfile.TemporaryDirectory() as profile:
                with browser_with(playwright, profile) as page:
                    first.append(seconds_until_ready(page, f"{home}#{address}", selector))
                    until_it_is_all_kept(page)
                fetched = re.findall(r'"GET /(\S*) HTTP\S+ 200', log.read_text("utf-8"))
                with browser_with(playwright, profile) as page:
                    second.append(seconds_until_ready(page, f"{home}#{address}", selector))
        both = (f"{statistics.median(each):.2f} s (longest {max(each):.2f})" for each in (first, second))
        print(f"{title}: {' on a first visit, '.join(both)} on a second. Aims: {aims}", flush=True)
    files = [site.parent / name / "index.html" if name.endswith("/") else site.parent / name for name in fetched]
    print(f"Downloaded before the first PDF: {sum(file.stat().st_size for file in files) / 1e6:.1f} MB. Aim: 15 MB")


def pace(page: Page | Frame, home: str) -> dict[str, list[float]]:
    taken = {}
    for title in ("A race's wording", "A card's wording"):
        starter, selector, typed = CASES[title]
        page.goto(f"{home}/studio?new={starter}&for=planeswalker")
        page.locator(selector).first.wait_for(state="attached")
        taken[title] = timings(page, selector, typed)
    page.goto(re.match(r"http://[^/]+", home)[0] + page.evaluate(START, home))
    page.locator("#question").wait_for()
    taken["An answer"] = []
    for _ in range(ANSWERS):
        page.wait_for_timeout(THINKING_MS)
        taken["An answer"].append(page.evaluate(ANSWERED))
    return taken


def paces(playwright: Playwright, home: str, folder: Path) -> None:
    with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
        with served(browser, folder, ["arena"]) as page:
            page.wait_for_timeout(TABLE_COMPILES_MS)
            installed = pace(page, page.url.partition("/table")[0])
        page = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
        page.goto(home)
        until_it_is_all_kept(page)
        on_the_site = pace(page.frames[1], home.rstrip("/"))
    for title, there in on_the_site.items():
        ours, theirs = map(statistics.median, (there, installed[title]))
        longest = f"longest {max(there):.0f} and {max(installed[title]):.0f}"
        print(f"{title}: {ours:.0f} ms, and {theirs:.0f} ms installed ({longest}); {ours / theirs:.2f} times. Aim: 3")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site, log = Path(sys.argv[1]).resolve() if sys.argv[1:] else Path(scratch, "site"), Path(scratch, "log")
        if not sys.argv[1:]:
            subprocess.run([sys.executable, "-m", "rulewright", "site", "-o", site], check=True)
        with hosted(site, log) as home:
            visits(playwright, site, home, log)
            paces(playwright, home, Path(scratch))


if __name__ == "__main__":
    main()
