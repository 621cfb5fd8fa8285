"""Real cards from a file, or from Scryfall for just the names in a list."""

import gzip
import html
import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from rulewright.cards import scryfall_api
from rulewright.web.lobby import Site
from scryfall_mock import CARDS, ScryfallMock
from support import run
from web.hands import answer, button

BUILDER = "/rules/planeswalker/build/character"
ILSE = {"name": "Ilse", "value:race": "Human", "value:sets": "M11", "value:deck": "2 Reed Dancer\n58 Forest"}
DRAFT = (
    "extends magic\n\nkind box:\n  contents: deck of card\n\nbox Mine:\n  contents:\n    4 Moss Piper\n    9 Forest\n"
)
A_FILE = {"content-type": "application/octet-stream"}


@pytest.fixture
def scryfall(monkeypatch):
    monkeypatch.setattr(scryfall_api, "SECONDS_BETWEEN_REQUESTS", 0)
    with ScryfallMock() as mock:
        yield mock


@pytest.fixture
def site(serve, scryfall):
    return serve(scryfall=scryfall.address)


def offered(page):
    found = re.search(r"data-look-up='(.*?)'", page)
    return found and found[1]


def look_up(site, lines):
    return site.client.post("/card-data/look-up", data={"lines": lines}).json()


def test_the_builder_offers_the_names_and_then_judges_by_printings(site, scryfall):
    page = site.client.post(BUILDER, data=ILSE).text
    assert "Send 1 name to Scryfall" in page and ">Not judged<" in page and "rulewright cards" not in page
    assert scryfall.requests == []
    assert look_up(site, offered(page)) == {"said": "Found 1 of 1 name."}
    page = site.client.post(BUILDER, data=ILSE).text
    assert "Reed Dancer is not in M11" in page and not offered(page)
    assert "Some cards have been looked up by name" in site.client.get("/start").text


def test_a_name_stays_text_and_is_sent_as_it_was_shown(site, scryfall):
    name = "<img src=x onerror=alert(1)> 'n' \"co\""
    page = site.client.post(BUILDER, data={**ILSE, "value:deck": f"1 {name}"}).text
    assert "<img src=x" not in page and name in html.unescape(page)
    assert look_up(site, offered(page)) == {"said": "Found 0 of 1 name."}
    assert scryfall.identifiers == [{"name": name}]


@pytest.mark.parametrize("lines", ["", "{", '"Opt"', '["Opt"]', "[[1]]", "[[]]", '[["a", "b", "c", "d"]]'])
def test_what_no_page_offered_is_refused(lines, site, scryfall):
    assert "Load the page again" in look_up(site, lines)["error"] and scryfall.requests == []


def test_a_browser_uses_its_own_transport_and_is_offered_no_download(site, scryfall):
    def refuse(request):
        raise httpx.ConnectError("the network is down")

    site.lobby.site = Site("/", transport=lambda: httpx.MockTransport(refuse))
    assert "the network is down" in look_up(site, '[["Moss Piper"]]')["error"]
    panel = site.client.get("/card-data").text
    assert "card-file" in panel and "get-cards" not in panel
    assert "Import a file" in site.client.post("/card-data").json()["error"] and scryfall.requests == []


def test_a_file_may_be_larger_than_any_other_upload(site, monkeypatch, tmp_path):
    monkeypatch.setattr("rulewright.support.limits.ARCHIVE_BYTES", 100)
    reply = site.client.post("/card-data/file?name=few.json", content=json.dumps(CARDS), headers=A_FILE)
    assert reply.json() == {"said": "Imported few.json. The card data now holds 6 cards."}
    assert "Reed Dancer is not in M11" in site.client.post(BUILDER, data=ILSE).text
    assert list((tmp_path / "home").glob("upload-*")) == []


@pytest.mark.parametrize("content", [b"", b"4 Opt", gzip.compress(json.dumps(CARDS).encode(), mtime=0)[:-30]], ids=len)
def test_a_file_that_is_no_card_data_is_explained(content, site):
    error = site.client.post("/card-data/file?name=mine.txt", content=content, headers=A_FILE).json()["error"]
    assert error.startswith("mine.txt is ") and "Nothing was imported" in error and not site.lobby.cards.is_present


def test_the_start_page_imports_a_chosen_file(device):
    page = device("/start")
    content = gzip.compress(json.dumps(CARDS).encode())
    page.get_by_label("Import a file").set_input_files({"name": "few.gz", "mimeType": "", "buffer": content})
    expect(page.locator("#card-data")).to_contain_text("The card data now holds 6 cards.")
    assert "Uncommon in FEN" in run("cards", "show", "Reed Dancer").stdout


def test_the_builder_is_judged_again_after_the_click(device):
    page = device(BUILDER)
    page.get_by_label("Race", exact=True).select_option("Elf")
    page.get_by_label("Deck", exact=True).fill("2 Moss Piper\n58 Forest")
    button(page, "Send 1 name to Scryfall").click()
    expect(page.locator("main")).to_contain_text("Moss Piper costs 1")


def test_the_studio_is_checked_again_after_the_click(plain_text_box, device, scryfall):
    page = device("/studio?extends=magic")
    page.get_by_role("radio", name="Text").check()
    page.get_by_role("textbox", name="Your rules").fill(DRAFT)
    expect(page.get_by_label("The names that would be sent")).to_have_text("Moss Piper")
    assert scryfall.requests == []
    button(page, "Send 1 name to Scryfall").click()
    expect(page.locator("#problems")).to_have_text("No problems.")


def test_a_list_at_the_table_outlasts_the_look_up(site, device):
    game = site.game("magic")
    game.do("answer", answer="Modelled")
    game.do("answer", answer="nothing")
    page = device(game.home)
    box, listed = page.locator("#question textarea"), "60 moss piper"
    box.fill(listed)
    button(page, "Send 1 name to Scryfall").click()
    expect(page.locator("[data-look-up]")).to_have_count(0)
    expect(box).to_have_value(listed)
    answer(page, button(page, "Done").click)
    assert site.lobby.table(game.home.rpartition("/")[2]).session.program.rules.catalogue.replies["card", "moss piper"]
