"""The builder calls nothing legal that `check` would refuse, and says what is wrong at its field."""

import json

import pytest
from playwright.sync_api import expect

from support import run
from web.hands import button
from web.test_making import BUILDER, TAMSIN, pdf_text, words

pytestmark = pytest.mark.slow

CHARACTER = "/rules/planeswalker/build/character"
ILSE = {"name": "Ilse", "value:race": "Human"}
DECK = "4 Elite Vanguard\n56 Plains"


@pytest.fixture
def card_data(site, tmp_path):
    card = {"object": "card", "name": "Elite Vanguard", "layout": "normal", "type_line": "Creature — Human Soldier"}
    printing = {"set": "wwk", "set_name": "Worldwake", "collector_number": "1", "rarity": "uncommon"}
    (tmp_path / "cards.json").write_text(json.dumps([card | printing]))
    assert "now holds 1 card" in run("cards", "import", tmp_path / "cards.json").output


@pytest.mark.parametrize(
    ("address", "form", "suggestion"),
    [
        (CHARACTER, {**ILSE, "add:collection": "Elite Vangard"}, "Elite Vanguard"),
        (CHARACTER, {**ILSE, "add:sets": "Worldwke"}, "Worldwake"),
        ("/rules/rhodes-to-glory/build/character", {"name": "Ilse", "value:card": "Elite Vangard"}, "Elite Vanguard"),
    ],
)
def test_a_misspelt_name_gets_a_suggestion_and_is_not_kept(site, card_data, address, form, suggestion):
    page = words(site.client.post(address, data=form))
    assert f"did you mean {suggestion}?" in page and "Legal" not in page
    assert f"did you mean {suggestion}?" in site.client.post(f"{address}/keep", data=form).json()["error"]


def test_an_unlisted_type_is_doubted_but_may_be_kept(site):
    form = {**ILSE, "add:traits:Tribal": "Elff"}
    page = words(site.client.post(CHARACTER, data=form))
    assert "did you mean Elf?" in page and "Check the names" in page and "Legal" not in page
    assert site.client.post(f"{CHARACTER}/keep", data=form).json()["kept"] == "ilse"


def test_a_misspelt_name_stays_until_it_is_taken_off(card_data, device):
    page = device(CHARACTER)
    page.get_by_label("Race", exact=True).select_option("Human")
    page.get_by_label("Sets", exact=True).fill("Worldwke")
    button(page, "Add: Sets").click()
    expect(page.locator(".offer.taken b")).to_have_text("Worldwke")
    page.get_by_label("Name", exact=True).fill("Ilse")
    expect(page.locator(".standing")).to_have_text("1 problem")
    button(page, "Worldwke: one less").click()
    expect(page.locator(".standing")).to_have_text("Legal")


def test_a_level_on_which_the_rules_fail_has_its_message_and_leaves_the_form_whole(card_data, device):
    page = device(CHARACTER)
    page.get_by_label("Name", exact=True).fill("Ilse")
    page.get_by_label("Race", exact=True).select_option("Human")
    page.get_by_label("Deck", exact=True).fill(DECK)
    page.get_by_text("Everything else on the sheet").click()
    level = page.get_by_role("textbox", name="Level", exact=True)
    level.fill("1.5")
    message = page.locator(".minor", has=level).locator(".findings")
    expect(message).to_contain_text("Ilse is level 1.5, and the levels run from 1 to 10")
    # The rules failed, so there is no sheet.
    expect(page.locator(".sheet")).to_have_count(0)
    page.reload()
    expect(message).to_be_visible()
    expect(page.get_by_label("Deck", exact=True)).to_have_value(DECK)


def test_a_failure_with_no_rule_behind_it_names_its_field(site, card_data):
    page = words(site.client.post(CHARACTER, data={**ILSE, "value:starting_level": "1.5", "value:deck": DECK}))
    assert "The rules cannot work with this starting level" in page


@pytest.mark.parametrize("count", ["1.5", "-1"])
def test_a_count_that_is_not_whole_is_not_taken_for_none(site, count):
    reply = site.client.post(BUILDER, data={**TAMSIN, "count:knacks:Joinery": count})
    assert f"Joinery needs a whole number, 0 or more, and not {count}." in words(reply)
    assert f'value="{count}" aria-label="Joinery"' in reply.text


@pytest.mark.parametrize(
    ("fault", "reason"),
    [({"count:knacks:Whittling": 2}, "spends 7 points"), ({"add:knacks": "Whitling"}, "Whitling")],
)
def test_an_illegal_sheet_is_marked(site, fault, reason):
    def results(form):
        sheet, file = (site.client.post(f"{BUILDER}/sheet.{end}", data=form) for end in ("pdf", "rules"))
        return pdf_text(sheet), file.text

    assert all("Not legal" in each and reason in each for each in results(TAMSIN | fault))
    assert not any("Not legal" in each for each in results(TAMSIN))


def test_a_sheet_with_no_deck_gets_a_note(site):
    note = "Note: There is no deck yet"
    assert note in words(site.client.post(BUILDER, data=TAMSIN))
    assert note not in words(site.client.post(BUILDER, data={**TAMSIN, "value:deck": "2 Mallet"}))
