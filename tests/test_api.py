"""The public Python API."""

from fractions import Fraction

import pytest

import rulewright
from support import write

RACE = """
    ruleset Race:
      players: 2 to 3
    setting goal = 12
    each player has:
      place = 0
    start at Track
    phase Track:
      action Wait by any player:
        do nothing
      action Run by any player:
        add roll 2d6 by actor to actor.place
        if actor.place >= goal:
          end the game won by actor
    """


@pytest.fixture
def rules(tmp_path):
    return rulewright.load(write(tmp_path / "race.rules", RACE))


def test_the_public_names():
    assert rulewright.__all__ == [
        "AnswerError",
        "Game",
        "Option",
        "Question",
        "Rules",
        "RulewrightError",
        "load",
    ]
    assert all(callable(getattr(rulewright, name)) for name in rulewright.__all__)


def test_a_game_plays_to_its_end(rules):
    game = rules.start(players=2, seed=1)
    while game.question:
        game.answer(game.question.options[-1])
    assert game.winners == (2,)
    assert game.state["players"][1]["place"] >= 12
    with pytest.raises(rulewright.AnswerError, match="over"):
        game.answer("Run @2")


def test_a_simultaneous_turn_is_the_union_of_the_seats_options(rules):
    question = rules.start(players=2, seed=1).question
    assert [(option.key, option.seat) for option in question.options] == [
        ("Wait @1", 1),
        ("Wait @2", 2),
        ("Run @1", 1),
        ("Run @2", 2),
    ]
    assert question.seat is None


def test_with_no_seed_dice_are_asked_with_their_weights(rules):
    game = rules.start()
    game.answer("Run @1")
    question = game.question
    assert (question.kind, question.seat, question.minimum, question.maximum) == ("dice", 1, 2, 12)
    assert [option.weight * 36 for option in question.options] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]
    with pytest.raises(rulewright.AnswerError, match="from 2 to 12"):
        game.answer(13)
    game.answer(12)
    assert game.winners == (1,)


def test_a_clone_is_independent_even_inside_an_action(rules):
    game = rules.start()
    game.answer("Run @1")
    twin = game.clone()
    game.answer(3)
    twin.answer(8)
    assert [each.state["players"][0]["place"] for each in (game, twin)] == [3, 8]


def test_a_clone_has_the_same_dice(rules):
    game = rules.start(seed=5)
    twin = game.clone()
    for each in (game, twin):
        while each.question:
            each.answer("Run @1")
    assert game.log == twin.log


def test_every_kind_of_question(tmp_path):
    text = """
        the game has:
          said = ""
        start at Quiz
        phase Quiz:
          let sure = ask_yes("Sure?")
          let few = ask_several("Which?", [1 / 2, 2, 2], at_least: 2)
          let age = ask_number("Age?", at_least: 1)
          set said to "{sure}; {few}; {age}; {ask_text("Name?")}"
          end the game
        """
    game = rulewright.load(write(tmp_path / "quiz.rules", text)).start(seed=1)
    for kind, wrong, right in (
        ("one", "maybe", "no"),
        ("several", ["2"], ["2 #2", "0.5"]),
        ("number", Fraction(3, 2), 7),
        ("text", " ", "Ada"),
    ):
        assert game.question.kind == kind
        with pytest.raises(rulewright.AnswerError):
            game.answer(wrong)
        game.answer(right)
    assert game.state["said"] == "no; 2 and 0.5; 7; Ada"


def test_settings_and_errors(tmp_path, rules):
    game = rulewright.load(tmp_path / "race.rules", settings={"goal": 2}).start(seed=1)
    game.answer("Run @1")
    assert game.question is None
    with pytest.raises(rulewright.RulewrightError, match="takes 2 to 3 players"):
        rules.start(players=4)
    with pytest.raises(rulewright.RulewrightError, match=r"bad\.rules:1:9"):
        rulewright.load(write(tmp_path / "bad.rules", "let x = y"))


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("phase A:\n  go to B\nphase B:\n  if no:\n    end the game\n  go to A\n", "runaway"),
        (
            "event ping\nwhen ping:\n  announce ping\nphase A:\n  announce ping\n  end the game\n",
            r":4:12: error\[runaway",
        ),
        ("phase A:\n  action Go:\n    only if no\n    end the game\n", "stuck in A"),
        (
            "phase A:\n  say first(players where no).name\n  end the game\n",
            r":3:3: error\[failed\]: there is nothing here",
        ),
    ],
)
def test_a_game_that_cannot_go_on_says_where(tmp_path, text, where):
    rules = rulewright.load(write(tmp_path / "loop.rules", f"start at A\n{text}"))
    with pytest.raises(rulewright.RulewrightError, match=where):
        rules.start(seed=1)
