"""Saving, resuming, undo, correction and upgrading, through `play`."""

import sqlite3

import pytest

from rulewright.analysis.stand_ins import play_out, strategy_named
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.commands.common import Chosen
from rulewright.runtime.game import state_as_json
from rulewright.saves.errors import SaveError
from rulewright.saves.session import Session
from support import run, run_json, write

RULES = """
    ruleset Trek:
      players: 1 to 2
    kind trait:
      bonus: number = 0
    trait Brave:
      modify stride by 1
    kind stone
    each player has:
      traits: holds list of trait = [Brave]
      miles = 0
      bag: zone of stone
      let stride = 1
    start at Journey
    phase Journey:
      for each leg in numbers(1, 20):
        run Road
        say "Leg {leg} is done"
      end the game
    phase Road:
      action Walk by any player:
        let pace = ask_number("How fast?", at_least: 1, at_most: 3, default: 1)
        add pace * actor.stride + roll d6 to actor.miles
        move (new stone(name: "{actor.miles}")) to actor.bag
        shuffle actor.bag
      action Camp:
        finish
    """


@pytest.fixture
def rules(tmp_path):
    return write(tmp_path / "trek.rules", RULES)


@pytest.fixture
def save(tmp_path):
    return tmp_path / "trek.save"


def auto(rules, save, *more):
    return run_json("play", rules, "--save", save, "--auto", "--seed", 7, *more)


def without_path(result):
    return {key: value for key, value in result.items() if key != "save"}


def test_stopping_and_resuming_changes_nothing(rules, save, tmp_path):
    whole = auto(rules, tmp_path / "whole.save", "--players", 2)
    assert whole["over"]
    assert auto(rules, save, "--players", 2, "--steps", 13)["answers"] == 13
    while not (last := auto(rules, save, "--steps", 13))["over"]:
        pass
    assert without_path(last) == without_path(whole)
    assert sqlite3.connect(save).execute("select count(*) from checkpoints").fetchone()[0] > 1


def test_a_save_needs_nothing_but_itself(rules, save):
    before = auto(rules, save, "--steps", 31)
    rules.unlink()
    assert run_json("play", save, "--steps", 0)["state"] == before["state"]


def test_undo_to_any_depth(rules, save, tmp_path):
    early = auto(rules, tmp_path / "early.save", "--steps", 3)
    auto(rules, save, "--steps", 33)
    run("play", save, typed="/undo 30\n")
    assert without_path(auto(rules, save, "--steps", 0)) == without_path(early)
    assert "nothing to take back" in run("play", save, typed="/undo 99\nundo\n").stdout


def test_a_correction_is_kept_even_in_the_middle_of_an_action(rules, save):
    run("play", rules, "--save", save, "--own-dice", typed="walk\n/set players[1].miles to 100\n2\n6\n")
    assert run_json("play", save, "--steps", 0)["state"]["players"][0]["miles"] == 100 + 2 * 2 + 6
    assert "Corrected by hand: set players[1].miles to 100" in run("play", save, typed="/log all\n").stdout


def test_an_answer_that_fails_is_taken_back(tmp_path, save):
    text = """
        the game has:
          n = 0
        start at A
        phase A:
          action Go:
            add 1 to n
            set n to 1 / (2 - n)
          action End:
            end the game
        """
    result = run("play", write(tmp_path / "t.rules", text), "--save", save, typed="go\ngo\nend\n")
    assert "cannot be divided by 0" in result.stdout
    assert run_json("play", save)["state"]["n"] == 1


def test_edited_rules_are_not_used_without_upgrade(rules, save):
    auto(rules, save, "--steps", 5)
    write(rules, "let broken = (")
    result = run("play", rules, "--save", save, "--auto")
    assert "--upgrade" in result.stderr
    assert "The game is over" in result.stdout


def upgraded(rules, save, *edits, typed=""):
    text = RULES
    for old, new in edits:
        text = text.replace(old, new)
    return run("play", write(rules, text), "--save", save, "--upgrade", "--own-dice", typed=typed)


def test_an_upgrade_finishes_the_action_under_the_old_rules(rules, save):
    run("play", rules, "--save", save, typed="camp\nwalk\n")
    result = upgraded(rules, save, ("stride by 1", "stride by 9"), typed="1\n1\nwalk\n1\n1\ncamp\n")
    assert 'Brave now has "modify stride by 9", was "modify stride by 1".' in result.stderr
    assert "Leg 2 is done" in result.stdout
    assert run_json("play", save, "--steps", 0)["state"]["players"][0]["miles"] == (2 + 1) + (10 + 1)


def test_an_upgrade_follows_renames(rules, save):
    before = auto(rules, save, "--steps", 2)["state"]
    run("play", save, "--own-dice", typed="/undo 9\nwalk\n1\n4\n")
    edits = [("Brave", "Bold"), ("trait Bold:", "trait Bold:\n      formerly: Brave"), ("miles", "leagues")]
    edits += [
        ("leagues = 0", "leagues = 0, formerly miles"),
        ("Road", "Trail"),
        ("phase Trail:", "phase Trail:\n      formerly: Road"),
    ]
    assert "Brave is now called Bold." in upgraded(rules, save, *edits).stderr
    state = run_json("play", save, "--steps", 0)["state"]
    assert (state["players"][0]["traits"], state["players"][0]["leagues"]) == (["Bold"], 6)
    assert (before["phases"], state["phases"]) == (["Journey", "Road"], ["Journey", "Trail"])


def test_an_upgrade_keeps_what_the_rules_no_longer_know(rules, save):
    run("play", rules, "--save", save, "--own-dice", typed="walk\n1\n4\n")
    notes = upgraded(rules, save, ("Brave", "Bold"), ("miles", "leagues")).stderr
    assert "no trait called Brave; it is kept" in notes
    assert "no longer has miles; the old value is kept" in notes
    upgraded(rules, save)
    player = run_json("play", save, "--steps", 0)["state"]["players"][0]
    assert (player["traits"], player["miles"]) == (["Brave"], 6)


def test_an_upgrade_is_refused_if_the_phase_is_gone(rules, save):
    run("play", rules, "--save", save, typed="")
    before = save.read_bytes()
    result = upgraded(rules, save, ("Road", "Trail"))
    assert result.exit_code == 1
    assert "in the phase Road" in result.stderr or "run Road" in result.stderr
    assert save.read_bytes() == before


def test_play_always_saves(rules):
    path = run_json("play", rules, "--auto", "--steps", 2)["save"]
    assert run_json("play", path, "--steps", 0)["answers"] == 2


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(lambda data: data[: len(data) // 2], "damaged"), (lambda data: b"my notes", "not a Rulewright save")],
)
def test_a_spoilt_file_is_left_alone(rules, save, spoil, message):
    auto(rules, save, "--steps", 30)
    spoilt = spoil(save.read_bytes())
    save.write_bytes(spoilt)
    assert message in run("play", rules, "--save", save).stderr
    assert save.read_bytes() == spoilt


def test_a_newer_format_is_refused_by_name(rules, save):
    auto(rules, save, "--steps", 1)
    sqlite3.connect(save).execute("pragma user_version = 99").connection.close()
    assert "save format 99" in run("play", save).stderr


def test_two_programs_cannot_both_play_one_save(rules, save):
    auto(rules, save, "--steps", 0)
    one, other = (Session.open(save, IndexCatalogue()) for _ in range(2))
    one.answer("Camp")
    with pytest.raises(SaveError, match="Another program"):
        other.answer("Walk @1")


def test_quick_play_is_the_same_game_as_auto(rules, save):
    write(
        rules,
        RULES + "strategy Steady:\n      1. Walk if actor.miles < 40, lowest actor.miles\n      2. Camp\n",
    )
    program = Chosen(str(rules), (), {}).load()
    quick = play_out(program, 2, 7, strategy_named(program.rules, None))
    played = auto(rules, save, "--players", 2)
    assert (quick.answers, state_as_json(quick)) == (played["answers"], played["state"])
