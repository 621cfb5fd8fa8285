"""A list is the same list, with the same warnings, wherever it is read."""

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.saves.session import Session
from support import run, write

WARNING = "The 24 cards after the blank line were read as the sideboard"
RULES = """
    kind card:
      one of: Bear, Forest
    kind pile:
      cards: deck of card
    pile Mine:
      cards: {}
    the game has:
      size: number = 0
    start at Playing
    phase Playing:
      let lines = {}
      set size to sum((lines where section is "main").count)
      say "{{size}} cards, tagged {{lines[1].tags}}."
      action Stop:
        end the game
    """


@pytest.fixture(autouse=True)
def folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "list.txt", "36 Bear\n\n24 Forest\n")
    write(tmp_path / "named.rules", RULES.format("list.txt", "Mine.cards"))
    write(tmp_path / "asked.rules", RULES.format("1 Bear", 'ask_deck("Which?", card)'))


@pytest.mark.parametrize(
    "command", [("check",), ("play", "--auto", "--save", "a.save"), ("simulate", "--games", 1, "--workers", 1)]
)
def test_a_list_that_the_rules_name(command):
    result = run(command[0], "named.rules", *command[1:])
    assert (result.exit_code, result.output.count(WARNING)) == (0, 1)
    assert "list.txt:3" in result.output


def test_a_list_that_is_given_in_play():
    said = run("play", "asked.rules", "--save", "a.save", typed="list.txt\n").output
    assert f"line 3 of the decklist: {WARNING}" in said
    assert "36 cards, tagged" in said


def test_a_given_list_keeps_its_sections_and_tags_in_the_save(tmp_path):
    write(tmp_path / "list.txt", "4 Bear [Boss]\nSideboard\n2 Forest\n")
    assert "4 cards, tagged Boss." in run("play", "asked.rules", "--save", "a.save", typed="list.txt\n").output
    with Session.reading(tmp_path / "a.save", IndexCatalogue()) as session:
        assert session.machine.state.size == 4
