"""Code that has been compiled again must do what it did before. The oracle is the code that people play with."""

import itertools
import random

import pytest

from rulewright.compiler.loading import Chosen
from rulewright.compiler.optimise import direct
from rulewright.packs.sources import bundled_names
from rulewright.runtime.asking import bot_answer
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import advance, begin, new_machine, state_as_json
from rulewright.simulation.bots import play_out, strategy_named
from rulewright.support.problems import RulesError
from support import program_of, sweep


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(direct, "HOT", 2)


def as_people_play(program, players, seed, strategy, most_answers):
    g = new_machine(program, players, Chance(seed))
    begin(g)
    while g.pending and g.answers < most_answers:
        reply = bot_answer(g, g.pending, strategy)
        g.answers += 1
        advance(g, reply)
    return g


def outcome(g):
    return g.answers, g.log, g.measures, {**state_as_json(g), "phases": None}


@sweep("name", bundled_names(), quick=2)
def test_a_bundled_game_is_the_one_that_people_would_play(name, eager):
    program = Chosen(name, (), {}).load()
    players, strategy = max(program.rules.players[0], 2), strategy_named(program.rules, None)
    for seed in (1, 2):
        quick = play_out(program, players, seed, strategy, 250, logging=True)
        assert outcome(quick) == outcome(as_people_play(program, players, seed, strategy, 250))
    assert "plain" not in vars(program), "a game failed, and was played again"


# `note` has an effect, so any change in what is worked out, or in its order, shows in `noted`.
FRAME = """
the game has:
  noted: list of number
  results: list of number
  total = 0

let note(n: number) gives number:
  add n to noted
  add 1 to total
  result is n

let half(n: number) gives number:
  if n < 0:
    result is 0
  let m = n
  if n > 4:
    set m to note(m - 1)
    if m is 5:
      result is total
  result is round_down(m / 2)

let is_small(n: number) = n < 3 and note(n) > 0
let pair(a: number, b: number) = [a, note(b)] where it is not 2

start at Only
phase Only:
  for each x in numbers(0, 5):
    add tried(x) to results
  end the game

let tried(x: number) gives number:
  add [NUMBER, NUMBER, NUMBER] to noted
  let rounds = 0
  repeat while rounds < 2 and CONDITION:
    add 1 to rounds
  if CONDITION:
    result is NUMBER
  result is rounds + NUMBER
"""

FORMS = {
    "NUMBER": [
        *("3", "total", "note(x)", "roll d6", "note(NUMBER)", "half(NUMBER)", "NUMBER + NUMBER", "NUMBER - NUMBER"),
        *("NUMBER if CONDITION else NUMBER", "sum(LIST)", "count(LIST)", "max(LIST)", "first(LIST + [1])"),
    ],
    "CONDITION": [
        *("yes", "no", "is_small(x)", "is_small(NUMBER)", "NUMBER < NUMBER", "NUMBER in LIST", "not CONDITION"),
        *("CONDITION and CONDITION", "CONDITION or CONDITION", "any(LIST)"),
        *("all(CONDITION for each NAME in LIST)", "any(is_small(NAME) for each NAME in LIST)"),
    ],
    "LIST": [
        *("[1, 2]", "[x]", "top(noted, 3)", "pair(NUMBER, NUMBER)", "LIST + LIST", "LIST where it > NUMBER"),
        *("NAME + NUMBER for each NAME in LIST", "roll d4 for each NAME in LIST"),
    ],
}


def random_rules(chooser):
    names = itertools.count()

    def filled(text, depth):
        text = text.replace("NAME", f"item{next(names)}")
        for hole, forms in FORMS.items():
            while hole in text:
                form = chooser.choice(forms if depth else forms[:3])
                text = text.replace(hole, f"({filled(form, depth - 1)})", 1)
        return text

    return filled(FRAME, 3)


def test_any_formula_does_the_same_in_the_same_order(eager):
    for seed in range(80):
        program = program_of(text := random_rules(random.Random(seed)))
        quick = play_out(program, 1, seed, None, logging=True)
        assert outcome(quick) == outcome(as_people_play(program, 1, seed, None, 0)), text
        assert "plain" not in vars(program), text


def test_an_error_has_its_own_line_however_many_games_came_before(eager):
    program = program_of(
        """
        let share(n: number) = 6 / n
        start at Only
        phase Only:
          repeat 20 times:
            let some = share(1)
          let last = share(0)
          end the game
        """
    )
    for seed in range(4):
        with pytest.raises(RulesError) as raised:
            play_out(program, 1, seed, None)
        assert raised.value.problems[0].place.line == 1
