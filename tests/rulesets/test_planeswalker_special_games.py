"""Planeswalker's games among the players, refereed from the first turn to the rewards."""

import functools
import re

import pytest

import rulewright
from rulewright.simulation.bots import play_out, strategy_named
from support import program_of, run, run_json

pytestmark = pytest.mark.slow

# The game that the head count calls for, and then a fight against an archenemy.
EVENING = """
    extends planeswalker

    start at Practice

    phase Practice:
      for each p in players:
        welcome p
      set party_leader to first(players)
      set style_tonight to Automated
      set paper_pile to 100
      embark on Special Game
      say "Experience: {heroes.experience}."
      fight against Zombieland
      end the game won by special_winners
"""


@functools.cache
def evening():
    return program_of(EVENING)


def played(players, seed):
    game = play_out(evening(), players, seed, strategy_named(evening().rules, "Seasoned"), 50_000, logging=True)
    return game, "\n".join(text for _, text in game.log)


@pytest.mark.parametrize(
    ("players", "name", "winners"),
    [
        (2, "Duel", {1}),
        (3, "Free-for-All", {1}),
        (4, "Two-Headed Giant", {2}),
        (5, "Star", {1, 2}),
        (6, "Emperor", {3}),
    ],
)
def test_stand_ins_play_each_format_and_then_fight_as_one_party(players, name, winners):
    game, log = played(players, seed=players)
    contest, fight = log.split("Experience: ")
    assert f"The party plays {name}." in contest and " attacks " in contest
    assert game.over and len(game.winners) in winners
    assert re.findall(r"\d+", fight.splitlines()[0]) == ["1"] * players
    assert re.search(r"^Turn 2: (.*)\.$", fight, re.M)[1].replace(" and ", ", ").count(", ") == players - 1


def test_a_result_is_entered_by_the_first_options_and_the_referee_comes_last():
    game = rulewright.load("planeswalker", settings={"contest": "Duel"}).start(players=2, seed=1)
    game.answer(game.question.options[0])
    game.answer(game.question.options[0])
    labels = [option.label for option in game.question.options]
    assert labels[:3] == ["Brannoch won", "Fennel won", "It was a draw"]
    assert labels[-1] == "Have the program referee it"


@pytest.mark.soak
def test_a_refereed_game_is_resumed_from_a_save(tmp_path):
    def play(save, steps):
        options = ("--set", "contest=Emperor", "--players", 6, "--seed", 2, "--auto", "--steps", steps)
        return run_json("play", "planeswalker", "--save", tmp_path / save, *options)["state"]

    play("parts.save", 40)
    whole = play("whole.save", 80)
    assert play("parts.save", 40) == whole
    assert whole["turn_number"] > 6


def test_a_format_is_refused_to_the_wrong_number_of_players(tmp_path):
    options = ("--set", "contest=Emperor", "--players", 4, "--auto", "--save", tmp_path / "a.save")
    assert "Emperor is not a game for 4 players." in run("play", "planeswalker", *options).stdout
