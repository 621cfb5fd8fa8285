"""The game master's device."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from web.hands import button

SECRETS = ("He lies about the loft", "He sold the miller", "grinding gunpowder", "Two hours", "Paid in full")


@pytest.fixture
def game(site):
    site.lobby.workspace.add_rules(str(Path(__file__).parents[1] / "adventures" / "mill.rules"))
    game = site.game("mill", players=2)
    game.play_on(2)
    return game


def test_only_the_game_master_sees_the_notes(game):
    assert all(words in game.text(0) for words in SECRETS)
    elsewhere = [game.text(), game.text(1), game.text(page="log"), game.text(page="book/book.html")]
    assert [words for words in SECRETS for text in elsewhere if words in text] == []
    assert "Tam holds out his hand" in elsewhere[0] and "Destroy target Rat" in elsewhere[-1]
    assert "The stones are slick" not in elsewhere[-1]
    assert game.post("hand-out", 1, name="The Receipt").status_code == 404


def test_a_handout_reaches_every_device(game, device):
    master, phone = device(f"{game.home}?seat=0"), device(f"{game.home}?seat=2", phone=True)
    expect(phone.locator("#prompt")).to_be_visible()
    turn = game.view()["turn"]
    master.locator("summary", has_text="The Receipt").click()
    button(master, "Show it to everyone").click()
    expect(phone.get_by_label("Handouts")).to_contain_text("One miller, used. Paid in full.")
    expect(phone.locator("main")).not_to_contain_text("Tam's hat")
    assert game.view()["turn"] == turn
