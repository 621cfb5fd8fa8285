"""`--deck` on base Magic: a list's commander, schemes and planes bring their rules with them."""

import re

import pytest

from support import run, run_json, write

pytestmark = pytest.mark.slow

CARDS = """
card Old Warden:
  cost: {G}
  type: Legendary Creature — Elf
  power: 3
  toughness: 3

card Small Tax:
  type: Scheme
  text: When you set this scheme in motion, each opponent loses 2 life.

card Quiet Field:
  type: Plane — Meadow
  text: Whenever chaos ensues, you gain 3 life.

card Loud Field:
  type: Plane — Meadow
  text: Whenever chaos ensues, you gain 3 life.
"""
PLAIN = "20 Thicket Boarling\n20 Forest\n"
LISTS = {
    "plain": PLAIN,
    "commander": f"Commander\n1 Old Warden\n\nDeck\n1 Flung Ember\n{PLAIN}",
    "schemes": f"{PLAIN}\nScheme Deck\n2 Small Tax\n",
    "planes": f"{PLAIN}\nPlanar Deck\n1 Quiet Field\n1 Loud Field\n",
}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")
    write(tmp_path / "cards.rules", CARDS)
    for name, text in LISTS.items():
        write(tmp_path / f"{name}.txt", text)


def given(*names):
    return ["magic", "--with", "cards.rules", "--seed", 1, *(w for name in names for w in ("--deck", f"{name}.txt"))]


def on_paper(names, *typed, options=()):
    return run("play", *given(*names), *options, typed="".join(f"{line}\n" for line in ["On paper", *typed])).output


def lives(log):
    return {int(seat): int(life) for seat, life in re.findall(r"Player (\d): (\d+) life", log)}


def test_plain_lists_bring_no_other_rules():
    log = on_paper(["plain", "plain"])
    assert lives(log) == {1: 20, 2: 20}
    assert not re.search("commander|in motion|planar", log)


def test_one_commander_makes_it_a_commander_game_for_everyone():
    log = on_paper(["commander"], "Old Warden", "")
    assert "Player 2, who is your commander?" in log and "Player 1, who" not in log
    assert "Player 1 has cards outside the colours of Old Warden: Flung Ember." in log
    assert lives(log) == {1: 40, 2: 40}


def test_the_seat_with_schemes_goes_first_against_the_rest():
    log = on_paper(["plain", "schemes", "plain"], "End the turn")
    assert re.findall(r"Turn \d: (.*)\.", log) == ["Player 2", "Player 3 and Player 1"]
    assert lives(log) == {1: 18, 2: 40, 3: 18}


def test_planes_bring_the_planar_die():
    roll = "Roll the planar die"
    log = on_paper(["planes", "plain"], roll, "6", roll, "1", options=["--own-dice"])
    assert sorted(lives(log).values()) == [20, 23]
    assert sorted(re.findall(r"Play moves to (.*)\.", log)) == ["Loud Field", "Quiet Field"]
    assert re.findall(r"planar die for (\d) mana", log) == ["0", "1", "2"]


def test_the_program_takes_its_free_roll_each_turn_and_pays_for_more_with_spare_mana():
    log = run("play", *given("planes", "plain"), "--auto", "--steps", 12).output
    turns = re.split(r"(?m)^Turn \d+: ", log)[1:-1]
    rolls = [turn.count("rolls the planar die") for turn in turns]
    assert len(turns) >= 2 and min(rolls) == 1 and max(rolls) > 1


def test_a_simulation_with_schemes_is_judged_by_side():
    report = run_json("simulate", *given("schemes", "plain", "plain"), "--games", 2, "--workers", 1)
    assert "The archenemy won" in report["verdict"] and "The heroes won" in report["verdict"]
    assert report["not_modelled"] == []
