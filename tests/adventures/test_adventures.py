"""Adventures as game masters write them."""

from pathlib import Path

import pytest

from rulewright.authoring.worded_lines import verdicts_on
from rulewright.compiler.loading import Chosen
from support import run, run_json, write

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
MILL = HERE / "mill.rules"


@pytest.fixture(scope="module")
def mill():
    return Chosen(str(MILL), (), {}).load()


@pytest.mark.parametrize("name", ["mill", "cistern"])
def test_examples_pass(name):
    result = run("test", HERE / f"{name}.rules")
    assert result.exit_code == 0 and " 0 failed" in result.output, result.output


def reading(program, row):
    wording = program.entries.wording(program.rules.kinds["incident"], [row], "")
    (verdict,) = verdicts_on(program, wording)
    return verdict.reading.removesuffix(".")


READ = {
    "Mill Rats attack": "Fight Mill Rats",
    "Ambush! Fight the Mill Rats with its general": "Fight the Mill Rats with its general",
    "An old chest containing 3d6 gold": "Each player gets 3d6 gold",
    "You slip on the wax. You find 3 gold.": "Each player gets 3 gold",
    "25 gp": "Each player gets 25 gold",
    "Quicksand — lose d4 gold": "Each player loses d4 gold",
    "Bad water. Everyone loses 3 life.": "Each player starts the next fight with 3 less life",
    "Start the next fight with one fewer card and 2 less life": (
        "Each player starts the next fight with one fewer card, 2 less life"
    ),
    "If Alarm is set, go to The Mill": "If Alarm is set, go to The Mill",
    "A quiet stretch. Nothing happens.": "Nothing happens",
    "The party finds the Miller's Cap": "The party finds the Miller's Cap",
}
UNREAD = [
    "If nobody has a torch: fight Mill Rats",
    "At night: fight Mill Rats",
    "Unless the party pays 10 gold, fight Mill Rats",
    "Pay the toll or else: fight Mill Rats",
    "A thief runs off with 2d6 gold",
    "A goblin escapes, with 20 gold",
    "The lowest roller falls in. Each player gets 5 gold for a rescue",
    "Lose 3 cards. Go to The Mill",
    "Fight Mill Rats. They flee at half life",
    "In the next fight, creatures you control get +1/+1",
    "In the next fight, players can't gain life",
    "You may go to The Mill",
    "One player gets 10 gold",
    "Toll bridge: 2 gold",
    "A beggar. d4 gold",
    "Bandits with 2d6 gold",
    "A locked chest holding 4 gold",
    "A chest (DC 15) holding 4 gold",
    "Fifty-fifty: fight Mill Rats",
    "A sleeping dragon. Sneak past. Fight Mill Rats",
]


def test_rows_are_said_back_as_what_will_happen(mill):
    assert {row: reading(mill, row) for row in READ} == READ


def test_a_row_that_may_hide_a_rule_is_left_to_the_game_master(mill):
    assert {row: said for row in UNREAD if (said := reading(mill, row))} == {}


@pytest.mark.parametrize(
    ("written", "percent"),
    [
        ("d20 + Artifice, 14 or more", 35),
        ("Artifice 14", 35),
        ("DC 15 Red Magic", 30),
        ("2d6 + level, 8+", 42),
        ("d20, 5 or less", 25),
        ("1d20 + Spark vs 11", 50),
    ],
)
def test_a_check_is_read_as_people_write_it(mill, written, percent):
    kind = mill.rules.kinds["check"]
    check = mill.entries.read(kind, written)
    assert mill.evaluate(check.kind_.methods["percent"], check, 0) == percent


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("d20 + Spark, 12 or more", "Dexterity, hard", "write it like this: d20 + 2, 14 or more"),
        ("  lost: The Mill\n", "", "does not say where a failed check leads"),
        ("  gold: 10\n", "  against: Mill Rats\n", "has both a check and a fight"),
        ("unless: Alarm", "unless: Alarms Rung", 'no flag is called "Alarms Rung"'),
        ("Set Alarm. ", "", "tests Alarm, which nothing sets"),
        ("stock: Rat Poison, Miller's Cap", "stock: Rat Poison, Millers Cap", "did you mean Miller's Cap?"),
        ("roll: Towpath Troubles", "roll: Card Prices", "Card Prices has no dice"),
    ],
)
def test_check_says_what_to_mend(tmp_path, old, new, message):
    text = MILL.read_text("utf-8").partition("\nbackstage")[0]
    report = run_json("check", write(tmp_path / "mill.rules", text.replace(old, new)))
    assert message in " | ".join(problem["message"] for problem in report["problems"])


def test_check_says_each_row_back():
    rows = [line for line in run_json("check", MILL)["wording"] if line["entry"] == "Towpath Troubles"]
    assert [line["automated"] for line in rows] == [True, True, True, False, True, True, True, True]
    assert rows[2]["reading"] == "Each player gets 2d6 x 5 gold."


def test_schemes_are_named_without_being_written(tmp_path, real_cards):
    rules = write(
        tmp_path / "named.rules",
        """
        extends planeswalker

        archenemy Plotters:
          schemes: Know Evil, Every Hope Shall Vanish

        scheme_deck Borrowed:
          cards: 3 Know Evil

        example "Both ways":
          give players[1] the schemes of Borrowed
          expect players[1].scheme_pile.name is repeated("Know Evil", 3)
          expect "can't cast" in "{first(players[1].scheme_pile).text}"
          expect Plotters.named_schemes.name is ["Know Evil", "Every Hope Shall Vanish"] and Plotters.schemes is nothing
        """,
    )
    assert "1 passed, 0 failed" in run("test", rules).output


def test_a_pack_that_made_its_own_furniture_keeps_it(tmp_path):
    rules = write(
        tmp_path / "own.rules",
        """
        extends planeswalker

        kind npc:
          age: number

        npc Wren:
          age: 90

        each encounter has:
          notes: text
          needs: number = 0

        the game has:
          flags = 3

        adventure Short:
          start: Only

        encounter Only:
          notes: Mine.
          needs: 2
          next: The End

        example "They are the pack's":
          expect Wren.age is 90 and Only.notes is "Mine." and Only.needs is 2 and flags is 3
        """,
    )
    assert "1 passed, 0 failed" in run("test", rules).output
    assert "come to the end of Short" in run("play", rules, "--auto", "--seed", 1).output


def test_the_terminal_keeps_notes_until_they_are_asked_for(tmp_path):
    def play(*typed):
        save = tmp_path / "mill.save"
        arguments = [save] if save.exists() else [MILL, "--seed", 1, "--save", save]
        return run("play", *arguments, typed="".join(f"{line}\n" for line in typed)).output

    said = play("", "/state", "/values", "/log all")
    assert "Tam holds out his hand" in said and not any(word in said for word in ("loft.", "sold the", "Paid in"))
    said = play("/notes")
    assert all(words in said for words in ("He lies about the loft.", "He sold the miller", "grinding gunpowder"))
    assert "The Receipt: One miller, used." in play("/show receipt")
    assert "Which handout? Name The Receipt." in play("/show map")
    assert "gunpowder" not in play("/notes tam")
