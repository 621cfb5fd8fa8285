"""The product, used from a plain host's sub-path."""

import json
import re
from itertools import pairwise

import openpyxl
import pytest
from playwright.sync_api import expect

from rulewright.web.studio.links import packed
from scryfall_mock import CARDS, ScryfallMock
from static_site.visiting import MARKUP, MINUTES, keep, make_a_race, start_a_fight, text_of_pdf
from support import run
from web.hands import button
from web.pictures import FONT, PICTURE

pytestmark = pytest.mark.slow


def make_and_print_a_race(tab, name):
    make_a_race(tab, name)
    text = text_of_pdf(tab.downloaded(tab.menu("Print"), button(tab, "The book, A4")).path())
    assert name.lower() in text.lower() and "get +3/+3 and have trample." in text and MARKUP in text
    keep(tab)


def fight_and_close_the_tab_in_mid_answer(visitor, tab):
    table = start_a_fight(tab)
    for _ in range(3):
        tab.stand_in()
    for wait in (0, 60, 300):
        expect(tab.locator("#question")).not_to_have_attribute("aria-disabled", "true")
        tab.menu("More").click()
        button(tab, "Answer this one for me").click()
        tab.page.wait_for_timeout(wait)
        shown = tab.turn
        tab.page.close()
        tab = visitor.open(table)
        assert tab.turn >= shown
    tab.stand_in()
    return tab


def test_a_race_is_printed_and_a_fight_goes_on_and_then_both_offline(profile, tmp_path):
    visitor = profile()
    make_and_print_a_race(tab := visitor.open(), "Titan")
    tab = fight_and_close_the_tab_in_mid_answer(visitor, tab)
    tab.wait_until_it_works_offline()
    expect(tab.locator("#readiness")).to_have_text("It works offline, PDFs too.")
    tab.page.close()

    visitor.go_offline()
    tab = visitor.open()
    expect(tab.get_by_role("link", name="Edit Titan")).to_be_visible()
    make_and_print_a_race(tab, "Colossus")
    tab = fight_and_close_the_tab_in_mid_answer(visitor, tab)

    prompt, save = tab.locator("#prompt").inner_text(), tmp_path / "from-the-site.save"
    tab.downloaded(tab.menu("More"), tab.get_by_role("link", name="Download the save")).save_as(save)
    assert prompt in run("play", save, typed="").stdout
    assert run("play", save, "--auto", "--steps", 5).exit_code == 0


def test_one_visit_is_enough_to_work_offline_but_for_a_pdf(profile):
    visitor = profile()
    (tab := visitor.open()).wait_until_it_works_offline()
    tab.page.close()
    visitor.go_offline()
    make_a_race(tab := visitor.open(), "Titan")
    tab.menu("Print").click()
    button(tab, "The book, A4").click()
    expect(tab.locator("#toast")).to_contain_text("The first PDF needs a connection")
    tab.go("/manual/homebrewers/studio")
    expect(tab.get_by_role("heading", level=1)).to_contain_text("studio")


def test_a_link_shows_a_pack_to_a_new_profile_before_it_is_kept(profile):
    make_a_race(author := profile().open(), "Titan")
    button(author, "Share").click()
    link = author.get_by_label("The link").input_value()
    assert len(link) < 1000

    friend = profile().open(link)
    expect(friend.locator("main")).to_contain_text("for Planeswalker. It has Titan (race), Thick Pelt (ability).")
    expect(friend.frame_locator("iframe").locator("main")).to_contain_text(f"Tall as masts. {MARKUP}")
    friend.get_by_role("link", name="No, thanks").click()
    expect(friend.get_by_role("heading", name="What shall we play?")).to_be_visible()
    expect(friend.get_by_role("link", name="Edit Titan")).to_have_count(0)
    friend.page.go_back()
    button(friend, "Keep a copy").click()
    expect(friend.get_by_role("group", name="Race: Titan")).to_be_visible()
    friend.page.reload()
    expect(friend.locator("#file")).to_contain_text("Kept.")


def test_a_designers_site_opens_on_their_packs_and_a_character_is_built_with_one(profile):
    tab = profile().open()
    expect(tab.locator(".tile h2").first).to_have_text("Harbour Lights")
    tab.locator(".tile").first.click()
    tab.get_by_role("link", name="Build a character").click()
    tab.get_by_label("Name", exact=True).fill("Ronan")
    tab.get_by_label("Race", exact=True).select_option("Lamplighter")
    assert "Bright Wick" in text_of_pdf(tab.downloaded(button(tab, "PDF sheet")).path())
    button(tab, "Keep and play").click()
    expect(tab.get_by_role("checkbox", name="Ronan")).to_be_checked()
    button(tab, "Start the game").click()
    expect(tab.locator("#question")).to_contain_text("Ronan, level 1 Lamplighter")
    tab.menu("More").click()
    tab.get_by_role("link", name="Invite").click()
    expect(tab.locator("main")).to_contain_text("Phones as seats need the installed program")


def test_a_rulebook_is_read_before_python_has_loaded(profile, host):
    visitor = profile()
    # While this is held, no tab starts Python.
    holder = visitor.open(f"{host.address}licences.html").page
    holder.evaluate("""() => {
        const name = `rulewright ${new URL(".", location).pathname}`, calls = new BroadcastChannel(`${name} leader`);
        calls.onmessage = () => calls.postMessage("here");
        navigator.locks.request(name, () => new Promise(() => {}));
    }""")
    tab = visitor.open()
    expect(link := tab.page.get_by_role("link", name="Planeswalker")).to_have_attribute("href", re.compile("^#"))
    link.click()
    expect(tab.frame_locator("#book").locator("main")).to_contain_text("Archenemy")
    tab.get_by_label("Search the rules").fill("mulligan")
    expect(tab.locator("#found button").first).to_be_visible()
    assert tab.page.workers == []


def test_a_rulebook_needs_no_script(profile):
    page = profile(java_script_enabled=False).open().page
    page.get_by_role("link", name="Harbour Lights").click()
    expect(page.locator("main")).to_contain_text("Lamplighter")


def test_odds_and_balance(profile):
    tab = profile().open("/rules/planeswalker")
    tab.get_by_role("link", name="Odds").click()
    tab.get_by_label("Dice, a table or a sum").fill("2d6")
    button(tab, "Work it out").click()
    expect(tab.get_by_role("row", name=re.compile("^7 "))).to_contain_text(re.compile("1/6.*16.67%.*58.33%"))
    make_a_race(tab, "Titan")
    button(tab, "Is it fair?").click()
    expect(tab.get_by_role("progressbar")).to_be_visible()
    expect(tab.locator("#panel")).to_contain_text("Titan is strong", timeout=MINUTES)


def test_cards_come_by_name_only_once_that_is_agreed_or_from_a_file(profile, built):
    with ScryfallMock(port=built[1]) as scryfall:
        tab = profile(scryfall.address).open("/rules/planeswalker/build/character")
        tab.get_by_label("Race", exact=True).select_option("Elf")
        tab.get_by_label("Deck", exact=True).fill("2 Moss Piper\n58 Forest")
        expect(offer := button(tab, "Send 1 name to Scryfall")).to_be_visible()
        assert scryfall.requests == []
        offer.click()
        expect(tab.locator("main")).to_contain_text("Moss Piper costs 1")
    asked = [each for each in scryfall.requests if each.method != "OPTIONS"]
    assert all("Chrome" in each.headers["user-agent"] and "json" in each.headers["accept"] for each in asked)
    assert asked[1:] and all(later.time - first.time >= 0.5 for first, later in pairwise(asked))

    tab.page.reload()
    expect(tab.locator("main")).to_contain_text("Moss Piper costs 1")
    tab.go("/start")
    content = json.dumps(CARDS).encode()
    tab.get_by_label("Import a file").set_input_files({"name": "few.json", "mimeType": "", "buffer": content})
    expect(tab.locator("#card-data")).to_contain_text("The card data now holds 6 cards.")


def test_a_link_whose_rules_take_an_age_can_be_stopped(profile):
    slow = "let f(n: number) gives number = 1 if n < 1 else f(n - 1) + f(n - 1)\n\n"
    slow += "".join(f'example "Number {n}":\n  > A long one.\n  expect f(90) is 1\n\n' for n in range(2000))
    tab = profile().open(f"/shared?pack={packed(slow)}")
    button(tab.page, "Stop").click(timeout=MINUTES)
    expect(tab.get_by_role("heading", name="What shall we play?")).to_be_visible(timeout=MINUTES)


def test_a_link_that_is_copied_from_a_page_opens_for_somebody_else(profile):
    tab = profile().open("/rules/arena/book")
    mark = tab.frame_locator("#book").get_by_label("Copy a link to Homes and Walls").first
    copied = mark.evaluate("link => link.dispatchEvent(new MouseEvent('contextmenu', { bubbles: true })) && link.href")
    heading = profile().open(copied).frame_locator("#book").locator(".arrived")
    expect(heading).to_contain_text("Homes and Walls")


def test_a_picture_a_workbook_and_a_font_are_printed(profile, tmp_path):
    make_a_race(tab := profile().open(), "Titan")
    tab.get_by_role("group", name="Race: Titan").get_by_label("Description").fill("Tall の masts.")
    tab.downloaded(tab.menu("Print"), button(tab, "The book, A4"))
    expect(tab.locator("#toast")).to_contain_text("The PDF cannot show の.")
    workbook = openpyxl.Workbook()
    for row in (("d2", "result"), (1, "Ébène"), (2, "Yew")):
        workbook.active.append(row)
    workbook.save(tmp_path / "Finds.xlsx")
    (tmp_path / "lamp.png").write_bytes(PICTURE)
    (tmp_path / "kana.ttf").write_bytes(FONT)
    tab.get_by_label("Add a file").set_input_files([tmp_path / name for name in ("lamp.png", "kana.ttf", "Finds.xlsx")])
    expect(tab.frame_locator("#preview").locator("main")).to_contain_text("Ébène")
    pdf = tab.downloaded(tab.menu("Print"), button(tab, "The book, A4")).path()
    assert "Tall の masts." in text_of_pdf(pdf) and "Ébène" in text_of_pdf(pdf)
    assert b"TriangleKana" in pdf.read_bytes() and b"/Image" in pdf.read_bytes()


def test_a_forced_reload_finds_the_same_page(profile):
    visitor = profile()
    expect((tab := visitor.open("/rules/arena")).get_by_role("heading", level=1)).to_have_text("Arena")
    with tab.page.expect_event("load"):
        visitor.context.new_cdp_session(tab.page).send("Page.reload", {"ignoreCache": True})
    expect(tab.get_by_role("heading", level=1)).to_have_text("Arena")
