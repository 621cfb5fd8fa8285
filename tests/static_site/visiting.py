"""What a visitor does to a site."""

import re
from pathlib import Path

import pypdf
from playwright.sync_api import expect

from web.hands import answer, button

HERE = Path(__file__).parent
PACKS = (HERE / "harbour", HERE.parent / "web" / "ambush.rules")
MINUTES = 300_000
MARKUP = "<img src=x onerror=alert(1)>"


class Tab:
    """It finds things in the page that the shell frames."""

    def __init__(self, page, address):
        self.page, self.address = page, address
        self._frame = page.frame_locator("body > iframe")

    def __getattr__(self, name):
        return getattr(self._frame, name)

    def go(self, address):
        self.page.goto(f"{self.address}#{address}")

    @property
    def place(self):
        """Its address in the site, as a bookmark would have it."""
        return self.page.url.partition("#")[2]

    def wait_for_place(self, pattern):
        self.page.wait_for_url(re.compile(f"#{pattern}"))
        return self.place

    def downloaded(self, *presses):
        with self.page.expect_download(timeout=MINUTES) as download:
            for press in presses:
                press.click()
        return download.value

    def menu(self, name):
        return self.locator("summary", has_text=name).first

    @property
    def turn(self):
        return int(self.locator("#question").get_attribute("data-turn"))

    def stand_in(self):
        self.menu("More").click()
        answer(self, button(self, "Answer this one for me").click)

    def wait_until_it_works_offline(self):
        self.go("/start")
        expect(self.locator("#readiness")).not_to_be_empty()
        self.page.wait_for_function("async () => !(await (await fetch('site/readiness')).json()).usual")


def text_of_pdf(path):
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    return " ".join(text.replace("\N{WORD JOINER}", "").split())


def make_a_race(tab, name):
    tab.go("/studio")
    tab.get_by_role("link", name=re.compile("^A race")).click()
    box = tab.get_by_role("group", name="Race: Selkie", exact=True).get_by_label("Name", exact=True)
    box.fill(name)
    box.press("Enter")
    tab.get_by_role("group", name=f"Race: {name}").get_by_label("Description").fill(f"Tall as masts. {MARKUP}")
    ability = tab.get_by_role("group", name="Ability: Thick Pelt", exact=True)
    ability.get_by_label("Text").fill("Creatures you control get +3/+3 and have trample.")
    expect(tab.frame_locator("#preview").locator("main")).to_contain_text("+3/+3")


def keep(tab):
    button(tab, "Keep").click()
    tab.wait_for_place(r"/studio\?open=")


def start_a_fight(tab, seed=1):
    """Gives the address of its table."""
    tab.go("/rules/ambush")
    tab.menu("Settings").click()
    for label, value in {"opponent": "Roadside Band", "party": "Brannoch"}.items():
        setting = tab.locator(f"[name='set:{label}']")
        is_a_list = setting.evaluate("each => each.matches('select')")
        setting.select_option(value) if is_a_list else setting.fill(value)
    tab.locator("[name=seed]").fill(str(seed))
    button(tab, "Start the game").click()
    expect(tab.locator("#question")).to_be_visible()
    return tab.wait_for_place("/table/")
