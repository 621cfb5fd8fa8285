"""How soon the studio shows an edit, beside the first release's workshop: python benchmarks/studio.py

The time runs from an edit in a box until the preview has its words, or the map is redrawn. The problems come in the
same reply.
"""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from release import RELEASE, then_and_now
from taps import served

EDITS = 20
PAUSE_MS, KEYSTROKE_MS, READING_MS, TABLE_COMPILES_MS = 700, 150, 6000, 12_000
RACE = (Path(__file__).parents[1] / "rulesets/planeswalker/starters/race.txt").read_text("utf-8")
WORDING = "Creatures you control get +0/+{}."
TIMED = """async (box, [texts, words, gap]) => {
    let start;
    for (const text of texts) {
        if (start) await new Promise(resolve => setTimeout(resolve, gap));
        start = performance.now();
        box.value = text;
        box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const preview = document.querySelector("#preview");
    const isShown = () => preview.hidden ? !document.querySelector("#form").ariaBusy
        : preview.contentDocument.body?.textContent.includes(words);
    while (!isShown()) await new Promise(resolve => setTimeout(resolve, 2));
    return performance.now() - start;
}"""
# Each with its starter, its box, and what is typed there. The last two cannot use prepared bases.
CASES = {
    "A race's wording": ("A race", "[data-worded]", WORDING),
    "A card's wording": ("A card", "[data-worded]", "When this creature dies, you gain {} life."),
    "An adventure, beside its map": ("An adventure", "[data-edit=prose] textarea", "The tide turns {} times."),
    "An adventure, beside its page": ("An adventure", "[data-edit=prose] textarea", "The bell rings {} times."),
    "An enemy deck's prose": ("An enemy deck", "[data-edit=prose] textarea", "They hang {} lights."),
    "A variant's prose": ("A whole variant", "[data-edit=prose] textarea", "It takes {} minutes."),
    "A house rule that changes a number": ("A house rule", "[data-edit=prose] textarea", "It lasts {} rounds."),
}


def timings(page: Page, selector: str, typed: str, around: str = "{}", keystrokes: int = 1) -> list[float]:
    taken = []
    page.wait_for_timeout(READING_MS)
    for number in range(10, 10 + EDITS * keystrokes, keystrokes):
        page.wait_for_timeout(PAUSE_MS)
        words = [typed.format(number + at) for at in range(keystrokes)]
        texts = [around.replace("{}", each) for each in words]
        taken.append(page.locator(selector).first.evaluate(TIMED, [texts, words[-1], KEYSTROKE_MS]))
    return taken


def report(title: str, taken: list[float], before: float) -> None:
    median = statistics.median(taken)
    print(f"{title}: median {median:.0f} ms, longest {max(taken):.0f} ms; {median / before:.2f} of the release's race")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        then, now = then_and_now(RELEASE, Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with served(browser, then, ["arena"]) as page:
            page.goto(page.url.partition("/table")[0] + "/workshop")
            pack = "extends planeswalker\n\n" + RACE.replace(WORDING.format(1), "{}")
            before = statistics.median(timings(page, "textarea", WORDING, pack))
            print(f"The release's workshop, a race's wording: median {before:.0f} ms")
        with served(browser, now, ["arena"]) as page:
            site = page.url.partition("/table")[0]
            page.wait_for_timeout(TABLE_COMPILES_MS)
            for title, (starter, selector, typed) in CASES.items():
                page.goto(f"{site}/studio?new={starter}&for=planeswalker")
                page.locator(selector).first.wait_for(state="attached")
                if "number" in title:
                    page.get_by_label("Change a number or a setting").select_option("starting_points")
                if "its page" in title:
                    page.get_by_role("radio", name="Page").check()
                report(title, timings(page, selector, typed), before)
                if starter == "A race":
                    report(
                        "The same, after five quick keys", timings(page, selector, typed[:-1] + "0.", "{}", 5), before
                    )


if __name__ == "__main__":
    main()
