"""Saving, resuming, undo and correction, through `play`."""

import sqlite3
from itertools import pairwise

import pytest

from rulewright.compiler.loading import Chosen
from rulewright.runtime.game import state_as_json
from rulewright.saves.spacing import spare_checkpoints
from rulewright.simulation.bots import play_out, strategy_named
from support import run, run_json, write
from trek import RULES, auto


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


@pytest.mark.parametrize(
    ("shown", "typed"), [("risky", ""), ("zero", "/eval risky\n"), ("zero", "/do say risky\n")], ids=range(3)
)
def test_a_failure_between_answers_names_its_line(tmp_path, save, shown, typed):
    text = f"""
        the game has:
          zero = 0
        let risky = 1 / zero
        start at Go
        phase Go:
          show "Value": {shown}
          action Stop:
            end the game
        """
    result = run("play", write(tmp_path / "t.rules", text), "--save", save, typed=typed)
    assert "t.rules:3:" in result.stdout and "cannot be divided by 0" in result.stdout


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


def test_play_always_saves(rules):
    path = run_json("play", rules, "--auto", "--steps", 2)["save"]
    assert run_json("play", path, "--steps", 0)["answers"] == 2


def test_quick_play_is_the_same_game_as_auto(rules, save):
    write(
        rules,
        RULES + "strategy Steady:\n      1. Walk if actor.miles < 40, lowest actor.miles\n      2. Camp\n",
    )
    program = Chosen(str(rules), (), {}).load()
    quick = play_out(program, 2, 7, strategy_named(program.rules, None))
    played = auto(rules, save, "--players", 2)
    assert (quick.answers, state_as_json(quick)) == (played["answers"], played["state"])


def test_a_changed_decklist_counts_as_changed_rules(tmp_path, save):
    text = """
        kind card:
          one of: Rat, Bat
        kind pile:
          cards: deck of card
        pile Mine:
          cards: mine.txt
        start at A
        phase A:
          action Go:
            say "{count(Mine.cards)} lines"
          action Stop:
            end the game
        """
    rules, deck = write(tmp_path / "t.rules", text), write(tmp_path / "mine.txt", "2 Rat\n")
    run("play", rules, "--save", save, typed="")
    write(deck, "2 Rat\n1 Bat\n")
    result = run("play", rules, "--save", save, typed="go\n")
    assert "1 lines" in result.stdout and "--upgrade" in result.stderr
    assert "2 lines" in run("play", rules, "--save", save, "--upgrade", typed="go\n").stdout


@pytest.mark.parametrize("more", [("--with", "arena"), ("--set", "goal=1"), ("--save", "other.save")])
def test_an_option_that_a_save_would_ignore_is_refused(rules, save, more):
    auto(rules, save, "--steps", 1)
    assert run("play", save, *more).exit_code == 2


def test_old_checkpoints_are_thinned_and_an_undo_stays_near_one():
    numbers = []
    for number in range(25, 25_001, 25):
        numbers.append(number)
        numbers = sorted(set(numbers) - set(spare_checkpoints(numbers)))
    assert len(numbers) < 25
    assert all(later - earlier <= max(25, numbers[-1] - later) for earlier, later in pairwise(numbers))
