"""`diff` says what changed as a player would."""

import textwrap

import pypdf
import pytest

from support import each_bundled, run, run_json, write

BASE = """
    ruleset Ferries:
      players: 2 to 4
    setting starting_coins = 50
    let toll(distance) = 2 * distance
    kind port:
      one of: Wick, Ayr, Oban, Leith, Perth, Troon
    kind skill:
      cost: number of points
      limit: number = 1
      ports: list of port
    skill Cunning:
      > Sly.
      cost: 5 points
      ports: Wick, Ayr, Oban, Leith, Perth
      modify starting_coins by +1
    skill Rowing:
      cost: 1
    table Weather:
      | d6  | result |
      | 1-5 | Rain   |
      | 6   | Fog    |
    the game has:
      pot = 0
    start at Turn
    phase Turn:
      action Sail:
        add 1 to pot
        end the game
"""


@pytest.fixture
def base(tmp_path):
    return write(tmp_path / "base.rules", BASE)


def sentences(old, new):
    return [change["sentence"] for change in run_json("diff", old, new)["changes"]]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("cost: 5 points", "cost: 4 points", ["Cunning costs 4, was 5."]),
        ("cost: 5 points", "cost:   five  // as before", []),
        ("cost: 1", "cost: 1\n      limit: 3", ["The limit of Rowing is 3, was 1."]),
        ("= 50", "= 56", ["Starting coins is 56, was 50."]),
        ("2 * distance", "3 * distance", ["Toll is 3 * distance, was 2 * distance."]),
        ("ports: Wick", "ports: Troon", ["The ports list of Cunning gains Troon, and loses Wick."]),
        ("| Fog ", "| Hail", ["On Weather, 6 gives Hail, was Fog."]),
        ("2 to 4", "2 to 6", ["The number of players is 2 to 6, was 2 to 4."]),
        ("Sly.", "Very sly.", ["The description of Cunning has changed."]),
        ("pot = 0", "pot = 2", ["The pot of the game is 2, was 0."]),
        ("skill Rowing:", "skill Sculling:\n      formerly: Rowing", ["Rowing is now called Sculling."]),
        ("skill Rowing:", "skill Baling:", ["The skill Baling is new.", "The skill Rowing is gone."]),
        (
            "by +1",
            "by +2",
            ['Cunning now has "modify starting coins by +2", was "modify starting coins by +1".'],
        ),
        ("add 1", "add 2", ['The action Sail of the phase Turn now has "add 2 to pot", was "add 1 to pot".']),
    ],
)
def test_each_edit_is_told(base, tmp_path, old, new, expected):
    assert sentences(base, write(tmp_path / "new.rules", BASE.replace(old, new))) == expected


PACK = """
    change starting_coins to 56
    change skill Cunning:
      cost: 4 points
    remove skill Rowing
    skill Haggling:
      > Keep more of your {starting_coins} coins.
      cost: 2 points
"""


@pytest.mark.parametrize("head", ["extends base\n", ""])
def test_a_pack_is_compared_with_its_base_whether_or_not_it_names_it(base, tmp_path, head):
    assert sentences(base, write(tmp_path / "pack.rules", head + textwrap.dedent(PACK))) == [
        "Starting coins is 56, was 50.",
        "Cunning costs 4, was 5.",
        "The skill Haggling is new.",
        "The skill Rowing is gone.",
    ]


def test_it_prints_as_one_page_of_house_rules(base, tmp_path):
    assert run("diff", base, write(tmp_path / "pack.rules", PACK), "-o", tmp_path / "a.pdf").exit_code == 0
    (page,) = pypdf.PdfReader(tmp_path / "a.pdf").pages
    text = " ".join(page.extract_text().split())
    assert "Cunning costs 4, was 5." in text
    assert "Keep more of your 56 coins." in text


def test_equal_rules_and_broken_rules(base, tmp_path):
    assert run("diff", base, base).stdout == "The rules are the same.\n"
    result = run("diff", base, write(tmp_path / "new.rules", BASE.replace("cost: 1", "cots: 1")))
    assert result.exit_code == 1
    assert "did you mean cost?" in result.stderr


@pytest.mark.parametrize("ruleset", each_bundled("rhodes-to-glory"))
def test_a_pack_that_adds_nothing_changes_nothing(ruleset, tmp_path):
    assert sentences(ruleset, write(tmp_path / "pack.rules", f"extends {ruleset}\n")) == []
