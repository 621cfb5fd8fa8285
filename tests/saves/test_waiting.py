"""An upgrade that waits for the end of a phase."""

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.saves.session import Session
from support import run, run_json, write

OLD = """
ruleset Bouts:
  version: 1

let blow = 1

the game has:
  dealt = 0
  swings = 0

start at Camp
phase Camp:
  action Spar:
    set swings to 0
    run Bout
    run Rest
  action Nap:
    say "Zzz"

phase Rest:
  action Rise:
    finish

phase Bout:
  action Swing:
    add blow to dealt
    add 1 to swings
    if swings is 3:
      finish
"""
LISTED = OLD.replace("version: 1", "version: 2\n  finish before upgrading: Bout")
NEW = LISTED.replace("blow = 1", "blow = 10")
WAITING, MOVED = "The upgrade is waiting", "The game has moved to the new rules."


@pytest.fixture
def rules(tmp_path):
    return write(tmp_path / "bouts.rules", OLD)


@pytest.fixture(autouse=True)
def _one_swing_into_a_bout(rules, save):
    run("play", rules, "--save", save, typed="spar\nswing\n")


def upgraded(rules, save, text, typed, *options):
    return run(
        "play", write(rules, text), "--save", save, "--upgrade", *options, typed=typed.replace(", ", "\n") + "\n"
    )


def dealt(save):
    return run_json("play", save, "--steps", 0)["state"]["dealt"]


def test_the_phase_finishes_on_the_old_rules_and_then_the_game_moves(rules, save):
    said = upgraded(rules, save, NEW, "swing, swing, rise, spar, swing").stderr
    assert said.count(WAITING) == 1 and said.index(WAITING) < said.index(MOVED) < said.lower().index("blow")
    assert "again" not in said and dealt(save) == 3 + 10


def test_those_who_stop_first_are_told_to_ask_again(rules, save):
    said = upgraded(rules, save, NEW, "swing").stderr
    assert "Give --upgrade again" in said and MOVED not in said and dealt(save) == 2


def test_a_house_rule_over_an_unchanged_base_comes_in_at_once(rules, save, tmp_path):
    house = write(tmp_path / "house.rules", "change blow to 5\nchange phase Bout:\n  action Yield:\n    finish\n")
    retold = LISTED.replace("phase Bout:", "# Bouts\n\n// Three swings.\nphase Bout:\n  > A friendly one.")
    said = upgraded(rules, save, retold, "swing", "--with", house).stderr
    assert WAITING not in said and dealt(save) == 1 + 5


def test_a_phase_that_is_not_listed_does_not_wait(rules, save):
    upgraded(rules, save, NEW.replace("upgrading: Bout", "upgrading: Rest"), "swing")
    assert dealt(save) == 1 + 10


def test_a_renamed_phase_waits_too(rules, save):
    renamed = NEW.replace(" Bout\n", " Duel\n").replace("phase Bout:", "phase Duel:\n  formerly: Bout")
    assert MOVED in upgraded(rules, save, renamed, "swing, swing").stderr and dealt(save) == 3


def test_it_waits_on_past_a_place_that_the_new_rules_lack(rules, save):
    said = upgraded(rules, save, NEW.replace("Rest", "Breather"), "swing, swing, rise, spar, swing").stderr
    assert said.index("The upgrade is still waiting") < said.index(MOVED) and dealt(save) == 3 + 10


def test_undoing_the_end_of_the_phase_makes_it_wait_again(rules, save):
    said = upgraded(rules, save, NEW, "swing, swing, /undo, /undo, swing, rise, spar, swing").stderr
    assert (said.count(WAITING), said.count(MOVED), dealt(save)) == (2, 2, 3 + 10)
    # From another sitting, back across the upgrade and into the first bout.
    run("play", save, typed="/undo 5\nswing\nrise\nspar\nswing\n")
    assert dealt(save) == 3 + 1


def test_undoing_only_the_upgrade_leaves_it_undone(rules, save):
    said = upgraded(rules, save, NEW, "swing, swing, /undo, rise, spar, swing, swing, /undo").stderr
    assert (said.count(WAITING), said.count(MOVED), dealt(save)) == (1, 1, 3 + 1)


def test_the_journal_replays_on_both_sides_of_the_upgrade(rules, save):
    upgraded(rules, save, NEW, "swing, swing, rise, spar, swing")
    with Session.reading(save, IndexCatalogue()) as session:
        totals = [session.machine.state.dealt]
        while session.undo():
            totals.append(session.machine.state.dealt)
    assert totals == [13, 3, 3, 3, 3, 2, 1, 0, 0]


def test_the_header_must_name_phases(rules):
    (problem,) = run_json("check", write(rules, NEW.replace("upgrading: Bout", "upgrading: Bouts")))["problems"]
    assert (problem["code"], problem["line"]) == ("unknown-name", 3) and "did you mean Bout?" in problem["message"]


def test_a_pack_may_remove_a_listed_phase(rules, tmp_path):
    write(rules, NEW)
    pack = "extends bouts\nremove phase Bout\nchange phase Camp:\n  action Spar:\n    run Rest\n"
    assert run_json("check", write(tmp_path / "peace.rules", pack))["problems"] == []
