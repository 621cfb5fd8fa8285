"""The slips of someone who does not program. Each is forgiven, or gets one message that says what to type."""

import pytest

from support import run_json, write

PACK = """\
extends planeswalker

race Selkie:
  > Seal folk of the grey shores.
  options: Blue Magic +2, Enchanting +2, and Beast Mastery +2
  ability: Slip the Skin

ability Slip the Skin:
  text: Creatures you control get +0/+1.

trait Sea Legs:
  cost: 2 points
  requires: Blue Magic 4
  modify life by +1
  when an attacker deals combat damage to you, once per turn:
    deal 1 damage to attacker

trait Salt and Sea:
  cost: 1

change starting_points to 56

example "Sure of foot":
  expect Sea Legs.cost is 2
"""


def problems(tmp_path, right, wrong):
    assert right in PACK
    return run_json("check", write(tmp_path / "selkies.rules", PACK.replace(right, wrong, 1)))["problems"]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("race Selkie", "Race Selkie"),
        ("options:", "Options:"),
        ("ability: Slip the Skin", "ability: slip the skin."),
        ('"Sure of foot"', "“Sure of foot”"),
        ("  cost: 2", "\tcost: two"),
        ("when an attacker", "Whenever an attacker"),
        ("starting_points to", "starting points ="),
        ("Blue Magic 4", "4 ranks in Blue Magic"),
    ],
)
def test_forgiven(tmp_path, right, wrong):
    assert problems(tmp_path, right, wrong) == []


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("race Selkie:", "race Selkie", "add : at its end"),
        (", once per turn:", ", once per turn", "add : at its end"),
        ("cost: 2", "cost 2", "write cost: 2 points"),
        ("race Selkie:", "race: Selkie", "write race Selkie:"),
        ("race Selkie", "rase Selkie", "did you mean race?"),
        ("race Selkie", "Selkie", "before its name"),
        ("expect Sea Legs", "expect sea legs", "with capitals, Sea Legs"),
        ("  cost: 2", "cost: 2", "indent it by two spaces"),
        ("  requires:", "     requires:", "line it up with line 12"),
        ("    deal 1", "  deal 1", "indent the lines that belong to it"),
        ("trait Sea Legs", "  trait Sea Legs", "move it to the left margin"),
        ("expect Sea Legs", "expect Salt and Sea", 'in quotes: "Salt and Sea"'),
        ("deal 1", "dael 1", "did you mean: deal (amount: number) damage to"),
        ("deal 1 damage", "deal damage", "did you mean: deal (amount: number) damage to"),
        ("an attacker deals", "attacker deals", "write an attacker"),
        ("deals combat", "does combat", "deals combat damage to"),
        ("  > Seal", "  Seal", "start it with >"),
        ("text: Creatures", "Creatures", "with text:"),
        ("options:", "option:", "did you mean options?"),
        ("Blue Magic +2, E", "Blue +2, E", "did you mean Blue Magic?"),
        ("+2, Enchanting +2,", "+2 Enchanting +2", "is a comma missing?"),
        ("2 points", "2 pts", "like this: 2 points"),
        ("modify life by +1", "life +1", "write modify life by +1"),
        ("modify life by +1", "modify life +1", "modify life by +1"),
        ("extends planeswalker\n", "", "the line extends planeswalker"),
        ("  ability: Slip the Skin\n", "", "add the line ability:"),
        ("once per turn", "once per week", "turn"),
        ("is 2", "= 2", "write is"),
        ("  requires:", "  # needs water\n  requires:", "start a comment with //"),
    ],
)
def test_one_message_says_what_to_type(tmp_path, right, wrong, advice):
    (problem,) = problems(tmp_path, right, wrong)
    assert advice in problem["message"]
