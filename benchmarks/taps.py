"""Counts the taps that a round takes in a real browser, beside the first release: .venv/bin/python benchmarks/taps.py

Every click is a tap, opening a fold among them, and so is a typed name or number with its Enter. Setting up is not
counted. Each version takes its shortest way, and any question that the round does not script gets its quickest answer.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright
from release import RELEASE, then_and_now

REFERENCE = str(Path(__file__).with_name("games") / "reference-round.rules")
PARTY = ("Brannoch", "Fennel", "Lucan")
SEATS = ("Player 1", "Player 2", "Player 3")
ENEMY_ONLY, ENTERED = "The enemy only", "On paper"


class Screen:
    def __init__(self, page: Page, is_release: bool) -> None:
        self.page, self.is_release, self.taps = page, is_release, 0
        self.question = page.locator("#question")
        self.question.wait_for(timeout=120_000)

    @property
    def prompt(self) -> str:
        return self.page.locator("#prompt").inner_text()

    def click(self, target: Locator) -> None:
        self.taps += 1
        target.click()

    def answer(self, do: Callable[[], object]) -> None:
        turn = self.page.locator("#question:not([aria-disabled])").get_attribute("data-turn")
        do()
        expect(self.question).not_to_have_attribute("data-turn", turn or "", timeout=20_000)

    def option(self, words: str, who: str = "") -> Locator:
        within = self.question
        if who and self.is_release and within.locator(".actor h3").count():
            within = within.locator(".actor", has=self.page.locator("h3", has_text=who))
        labelled = within.locator(f'.option[aria-label^="{who}: {words}"]')
        return labelled if labelled.count() else within.locator(".option", has_text=re.compile(words))

    def tap(self, words: str, who: str = "") -> None:
        self.take(self.option(words, who).first)

    def take(self, option: Locator) -> None:
        if not option.is_visible():
            self.click(option.locator("xpath=ancestor::details[1]/summary"))
        self.answer(lambda: self.click(option))

    def type(self, text: str) -> None:
        box = self.question.locator("input[name=answer]")
        box.fill(text)
        self.taps += 1
        self.answer(lambda: box.press("Enter"))

    def done(self, words: str = "Done") -> None:
        self.answer(lambda: self.click(self.question.get_by_role("button", name=words, exact=True)))

    def touch(self, card: str, deed: str) -> None:
        self.click(self.page.locator(".scene .card", has_text=card).first)
        deeds = self.page.locator("dialog")
        self.click(deeds.get_by_role("button", name=deed))
        expect(self.page.locator(".account")).to_contain_text(deed)

    def go_on(self, until: str, **replies: str) -> None:
        """Give the quickest answer, or the reply for a word in the prompt, until a prompt has those words."""
        while not re.search(until, self.prompt):
            reply = next((words for word, words in replies.items() if word in self.prompt), "")
            usual = self.question.locator(".option.primary")
            if reply and self.option(reply).count():
                self.tap(reply)
            elif self.question.locator("input[name=answer]").count():
                self.done()
            else:
                self.take(usual.first if usual.count() else self.question.locator(".option").first)

    def enter(self, who: str, card: str) -> None:
        """Tell the program of a creature that has been cast."""
        self.tap("Creatures or other" if self.is_release else "Cast by name", who)
        self.type(card)
        if self.is_release:
            self.done("Nothing more")

    def tick(self, words: str) -> None:
        self.click(self.option(words).first)
        self.done()

    def life(self, who: str) -> int:
        figure = self.page.get_by_role("group", name=f"{who}’s life", exact=True).first
        return int(figure.locator(".value").inner_text())

    def set_up(self, seating: str, until: str = "first main phase") -> None:
        self.go_on(until, held=ENTERED if self.is_release else seating)
        self.taps = 0


def reference_round(screen: Screen, seating: str) -> None:
    """Three creatures are cast, one of the enemy's is destroyed, and two players attack. Then come a scheme, two
    spells of which one is countered, and attacks on two players. Nobody blocks."""
    screen.set_up(seating)
    for who in PARTY if screen.is_release or seating == ENTERED else ():
        screen.enter(who, "1/1" if who == "Lucan" else "2/2")
    if screen.is_release:
        screen.tap("I cast", "Lucan")
        screen.tap("Destroy a permanent")
        screen.tap("Doomed Ox")
    else:
        screen.touch("Doomed Ox", "Lucan: Destroy It")
    for who in PARTY[:2] if seating == ENEMY_ONLY else ():
        screen.tap("Attack with", who)
        screen.type("3/3")
    screen.tap("We all go to combat")
    while "attack?" in screen.prompt:
        screen.done() if "Lucan" in screen.prompt else screen.tick("3/3")
    screen.go_on("second main")
    screen.tap("We all end the turn")
    if screen.is_release:
        screen.go_on("Gate Troll", cancel="No")
        for words in ("Yes", "I cast", "Counter a spell", "Nothing more"):
            screen.tap(words)
    else:
        screen.take(screen.page.get_by_role("button", name="Answer: Gate Troll"))
        screen.tap("Counter Gate Troll", "Fennel")
    screen.go_on("first main", Rat="Lucan", Crow="Brannoch", cancel="No")
    # From 12, 14 and 16: the scheme takes 3 from each and gives the enemy 9, and Sour Wind takes 1. The Crow deals 1 to
    # Brannoch, and the Rat 2 to Lucan. Brannoch's race gives his 3/3 one more power, and Fennel's trait gives hers one.
    # Lucan is Lichborn, and pays 1 in his upkeep.
    lives = [screen.life(who) for who in (*PARTY, "Reference Host")]
    assert lives == [7, 10, 9, 40 - 4 - 4 + 9], lives


def quiet_round(screen: Screen, seating: str) -> None:
    """Nobody does anything, and the enemy schemes and attacks with one creature."""
    screen.set_up(seating)
    screen.tap("We all end the turn without")
    screen.go_on("first main", Rat="Brannoch", cancel="No")
    assert [screen.life(who) for who in PARTY] == [7, 11, 12]


def planescrawler_round(screen: Screen, seating: str) -> None:
    """The second round: each of three casts a creature and two attack the dungeon, which then takes its turn."""
    screen.set_up(seating)
    for who in SEATS[:2] if screen.is_release else ():
        screen.enter(who, "2/2")
    for who in SEATS:
        screen.tap("End the turn without", who)
    screen.go_on("first main")
    screen.taps = 0
    for who in SEATS if screen.is_release else ():
        screen.enter(who, "1/1")
    for who in () if screen.is_release else SEATS[:2]:
        screen.tap("Attack with", who)
        screen.type("2/2")
    for who in SEATS if screen.is_release else [""]:
        screen.tap("Go to combat" if who else "We all go to combat", who)
    while "attack?" in screen.prompt:
        if "creatures" not in screen.prompt:
            screen.tap("The Dungeon")
        else:
            screen.done() if "Player 3" in screen.prompt else screen.tick("2/2")
    screen.go_on("second main")
    for who in SEATS if screen.is_release else [""]:
        screen.tap("End the turn" if who else "We all end the turn", who)
    screen.go_on("first main")


def tower_defense_round(screen: Screen, seating: str) -> None:
    """Each of three rolls for a creature, and the wave attacks. The spells cost 0, so that no roll fails."""
    screen.set_up(seating)
    for who in SEATS:
        screen.go_on(f"{who}: first main")
        screen.tap("Roll the red")
        screen.tap("Cost 0")
        if screen.is_release:
            screen.tap("Creatures or other")
            screen.type("0/2")
            screen.done("Nothing more")
            screen.tap("Nothing more")
        screen.tap("End the turn without")
    screen.go_on("Player 1: first main")


def arena_round(screen: Screen, seating: str) -> None:
    """Each of two casts a creature, and walks one space with it."""
    screen.set_up(ENTERED)
    for _ in range(2):
        who = screen.prompt.partition(":")[0]
        screen.enter(who, "2/2")
        if screen.is_release:
            screen.tap("End the turn without")
            screen.tap("Yes")
            screen.tap(who)
        screen.take(screen.page.locator(".space.move").first)
        if not screen.is_release:
            screen.tap("End the turn without")
        screen.go_on("first main")


def rhodes_round(screen: Screen, seating: str) -> None:
    """In the arena, each of three attacks and takes 1 damage, and one casts a spell."""
    while not screen.option("Enter the arena").count():
        screen.page.locator(".menu summary").click()
        screen.take(screen.page.get_by_role("button", name="Answer this one for me"))
    screen.tap("Enter the arena")
    screen.go_on("happens")
    screen.taps = 0
    for who in SEATS if screen.is_release else [""]:
        screen.tap("Might" if who else "Might for everyone", who)
    screen.tap("Cast ", SEATS[0])
    screen.go_on("happens")
    for who in SEATS:
        if screen.option("Might", who).count():
            screen.tap("Take damage" if screen.is_release else "Take 1 damage", who)
            screen.go_on("happens")
    screen.tap("Next round" if screen.option("Next round").count() else "End the fight")


Round = Callable[[Screen, str], None]
PLANESWALKER = [REFERENCE, "--players", "3", "--set", "opponent=Reference Host", "--set", f"party={', '.join(PARTY)}"]
# Each with its command, its seating, and the most taps that it may take, or else half of the release's.
ROUNDS: dict[str, tuple[Round, list[str], str, int | None]] = {
    "Planeswalker, the enemy only": (reference_round, PLANESWALKER, ENEMY_ONLY, 12),
    "Planeswalker, boards entered": (reference_round, [*PLANESWALKER, "--set", "boards=yes"], ENTERED, 20),
    "Planeswalker, a quiet round": (quiet_round, [*PLANESWALKER, "--set", "quiet=yes"], ENEMY_ONLY, 2),
    "Planescrawler": (planescrawler_round, ["planescrawler", "--players", "3"], ENEMY_ONLY, None),
    "Tower Defense": (tower_defense_round, ["tower-defense", "--players", "3"], ENEMY_ONLY, None),
    "Arena": (arena_round, ["arena", "--players", "2"], ENTERED, None),
    "Rhodes to Glory": (rhodes_round, ["rhodes-to-glory", "--players", "3"], ENTERED, None),
}


@contextmanager
def served(browser: Browser, version: Path, arguments: list[str]) -> Iterator[Page]:
    command = [sys.executable, "-m", "rulewright", "serve", *arguments, "--seed", "1", "--port", "0", "--no-open"]
    environment = {**os.environ, "RULEWRIGHT_HOME": str(version / "home")}
    with subprocess.Popen(command, cwd=version, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://127\S+", line)))
            with browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce") as context:
                page = context.new_page()
                page.goto(address)
                yield page
        finally:
            server.terminate()


def taps_in(browser: Browser, version: Path, title: str, is_release: bool) -> int:
    play, arguments, seating, _ = ROUNDS[title]
    with served(browser, version, arguments) as page:
        screen = Screen(page, is_release)
        try:
            play(screen, ENTERED if is_release else seating)
        except Exception:
            print(f"{title} stopped at: {screen.question.inner_text()[:600]}", file=sys.stderr)
            raise
        return screen.taps


def main(word: str = "") -> None:
    missed = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        then, now = then_and_now(RELEASE, Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for title in (title for title in ROUNDS if word in title):
            # The release has no way to leave boards out.
            before = taps_in(browser, then, title, True) if "enemy only" not in title else 0
            taps, most = taps_in(browser, now, title, False), ROUNDS[title][3] or before / 2
            print(f"{title}: {taps} taps" + (f", against {before}" if before else "") + f"; at most {most}", flush=True)
            missed += [title] * (taps > most)
    if missed:
        raise SystemExit(f"Missed: {', '.join(missed)}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
