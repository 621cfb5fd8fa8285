"""Creatures as people type them."""

import pytest

import rulewright
from rulewright.runtime.questions import value_as_typed
from support import write

RULES = """
    extends magic

    card Salt and Pepper, Rival Cooks:
      type: Creature
      power: 2
      toughness: 3

    start at Asking

    let told(lines: list of card) = join(("{c.copies_meant} of {c.card_meant.caption}" for each c in lines), "; ")

    phase Asking:
      action Several:
        let lines = ask_names("Which?", card, decline: "none")
        say told(lines)
      action One:
        let line = ask_name("Which?", card)
        say told([line])
"""


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    return rulewright.load(write(tmp_path_factory.mktemp("typed") / "typed.rules", RULES))


def told(rules, action, text):
    game = rules.start()
    game.answer(action)
    value_as_typed(game._machine, game._machine.pending, text)
    game.answer(text)
    return game.log[-1]


@pytest.mark.parametrize("text", ["2x 1/1", "2 1/1", "2× 1/1", "1/1 x2", "two 1/1s", "Two 1/1."])
def test_a_count_is_written_in_any_usual_way(rules, text):
    assert told(rules, "Several", text) == "2 of 1/1"


@pytest.mark.parametrize("joint", [", ", " and ", ", and ", " & ", "; ", "\n"])
def test_a_joint_parts_creatures_but_not_a_name_or_keywords(rules, joint):
    text = joint.join(["a 3/3 (flying and trample)", "Salt and Pepper, Rival Cooks", "1/1"])
    assert told(rules, "Several", text) == "1 of 3/3 (flying, trample); 1 of Salt and Pepper, Rival Cooks 2/3; 1 of 1/1"


def test_none_is_no_name(rules):
    assert told(rules, "Several", "None") == ""


def test_a_number_that_could_be_a_count_or_a_cost_is_asked_about(rules):
    with pytest.raises(rulewright.AnswerError, match=r"Type 2x 1/1, or \{2\} 1/1"):
        told(rules, "One", "2 1/1")


def test_a_description_is_refused_at_the_word_that_is_not_known(tmp_path, real_cards):
    with pytest.raises(rulewright.AnswerError, match='"3/3" is understood, but not "flyng"'):
        told(rulewright.load(write(tmp_path / "typed.rules", RULES)), "Several", "2/2, 3/3 flyng")
