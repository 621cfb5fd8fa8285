"""The rulebook's reader: its addresses, its search, and the packs that it carries."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

PACK = "ambush"
# Words of the passage that states each rule.
STATED = {
    "planeswalker": {
        "Racial Options": "it offers three, and you take 2",
        "Ranks": "What You May Cast",
        "Rank Cap": "cannot be more than your level plus",
        "Trait Limit": "Buy each one only once",
        "Prerequisites": "only if you have what it requires",
        "Item Slots": "one crown, one amulet",
        "Deck Size": "exactly 60 cards",
        "Card Pool": "Choose 3 sets",
        "Banned Cards": "leave out the banned cards",
        "Copy Limit": "the most copies",
        "Points Budget": "You cannot overspend",
    },
    "rhodes-to-glory": {
        "Character Card": "a creature or a Realmwalker",
        "Two Attributes": "must be a different one",
        "Open Skills": "only if its attribute is at least 1",
        "No Debts": "The purse",
        "Top Rank": "top rank",
        "Slot Limit": "one slot at level 1",
    },
    "planescrawler": {"Adventurer": "any creature that has level up", "First Deck": "exactly ten cards"},
}


def book_of(page):
    book = page.frame_locator("#book")
    book.locator(".link-mark").first.wait_for(timeout=120_000)
    return book


def test_the_reader_carries_ticked_packs_to_the_book_its_printing_and_back(site):
    assert f'href="/rules/planeswalker/book?with={PACK}"' in site.client.get(f"/rules/planeswalker?with={PACK}").text
    page = html.unescape(site.client.get(f"/rules/planeswalker/book?with={PACK}").text)
    addresses = re.findall(r'(?:href|src)="/rules/planeswalker([^"]*)"', page)
    printed = [f"/book/{each}.pdf?with={PACK}" for each in ("book", "reference", "cards")]
    letter = [f"{each}&paper=letter" for each in printed]
    assert set(addresses) == {*printed, *letter, f"?with={PACK}", f"/book/book.html?with={PACK}"}


def test_rules_with_no_cards_do_not_offer_to_print_them(site):
    page = site.client.get("/rules/yard/book").text
    assert "reference.pdf" in page and "cards.pdf" not in page


@pytest.mark.parametrize("name", STATED)
def test_every_rule_of_a_character_has_a_passage(device, name):
    page = device(f"/rules/{name}/book")
    arrived = book_of(page).locator(".arrived")
    clues = json.loads(page.locator("#book").get_attribute("data-clues"))
    rules = [each["name"] for each in clues if each["kind"] in ("character", "hero")]
    assert set(STATED[name]) <= set(rules)
    for rule in rules:
        page.evaluate(
            "hash => new Promise(done => { onhashchange = done; location.hash = hash; }).then(() => {})",
            f"rule-{rule.lower().replace(' ', '-')}",
        )
        expect(arrived).to_be_in_viewport()
        assert STATED[name].get(rule, "") in arrived.inner_text(), rule


def test_a_broken_rule_links_to_its_passage_with_the_packs(device):
    page = device(f"/rules/planeswalker/build/character?with={PACK}")
    page.get_by_label("Name", exact=True).fill("Ilse")
    page.get_by_label("Race", exact=True).select_option("Elf")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Racial Options").first.click()
    expect(book_of(opened.value).locator(".arrived")).to_contain_text("it offers three")
    assert f"?with={PACK}#rule-racial-options" in opened.value.url


def test_an_address_is_copied_and_survives_reload_and_back(device):
    page = device("/rules/rhodes-to-glory/book#slots")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    book = book_of(page)
    expect(book.locator("#slots")).to_be_in_viewport()
    book.locator("#slots .link-mark").click()
    expect(page.locator("#toast")).to_have_text("The link is copied.")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    book.locator("nav a[href='#levels']").click()
    expect(page).to_have_url(re.compile("#levels$"))
    page.reload()
    expect(book.locator("#levels.arrived")).to_be_in_viewport()
    page.go_back()
    expect(book.locator("#slots.arrived")).to_be_in_viewport()
    links = book.locator(".link-mark").evaluate_all("marks => marks.map(mark => mark.hash)")
    assert len(set(links)) == len(links)
    page.goto(page.url.replace("#slots", "#%zz"))
    expect(page.locator("#toast")).to_have_text("The rulebook has nothing at this address.")


def test_a_phone_finds_other_spellings_and_is_told_of_hidden_columns(device):
    page = device("/rules/planeswalker/book", phone=True)
    book = book_of(page)
    for typed, printed in (("color", "colour"), ("leveling", "level")):
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator("#found button").first).to_contain_text(re.compile(printed, re.IGNORECASE))
    signs = book.locator(".scrolls").evaluate_all(
        "all => all.map(each => [each.scrollWidth > each.clientWidth + 1, !each.previousElementSibling.hidden])"
    )
    assert {tuple(each) for each in signs} == {(True, True), (False, False)}
