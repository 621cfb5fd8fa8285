"""Dice that are kept or that explode, held to icepool."""

from fractions import Fraction

import icepool
import pytest

import rulewright
from support import run, run_json, write

D6 = icepool.d6


def odds(what):
    report = run_json("odds", "magic", what)
    return report, {each["value"]: Fraction(each["p"]) for each in report["outcomes"]}


@pytest.mark.parametrize(
    ("what", "oracle"),
    [
        ("4d6kh3", D6.highest(4, 3)),
        ("4d6dl1", D6.highest(4, 3)),
        ("4d6k3 + 2", D6.highest(4, 3) + 2),
        ("2d20kl", icepool.d20.lowest(2)),
        ("roll 5d4dh2 + roll 2d6kh", icepool.d4.lowest(5, 3) + D6.highest(2)),
    ],
)
def test_kept_dice_have_exact_odds(what, oracle):
    report, found = odds(what)
    assert report["exact"] and found == {total: oracle.probability(total) for total in oracle.outcomes()}


def test_exploding_dice_have_true_odds_and_say_what_is_left_over():
    report, found = odds("2d6!")
    oracle = 2 @ D6.explode(depth=30)
    assert not report["exact"] and Fraction(report["left_over"]) < 1e-9
    assert all(chance == oracle.probability(total) for total, chance in found.items()) and max(found) > 60


@pytest.mark.parametrize(("dice", "mean"), [("4d6kh3", 15869 / 1296), ("d6!", 4.2)])
def test_they_roll_as_their_odds_say(dice, mean, tmp_path):
    text = f'start at Go\nphase Go:\n  repeat 100 times:\n    let n = roll {dice}\n    measure "Total" as n\n'
    text += "  end the game\n"
    report = run_json("simulate", write(tmp_path / "d.rules", text), "--games", 100, "--seed", 1, "--workers", 1)
    assert next(each["value"] for each in report["figures"] if each["topic"] == "Total") == pytest.approx(
        mean, abs=0.12
    )


ABILITY = """
the game has:
  method: dice = 4d6kh3 * 2
  score = 0
start at Go
phase Go:
  set score to roll method
  action Quit:
    end the game
"""


def test_people_give_one_total(tmp_path):
    question = rulewright.load(write(tmp_path / "d.rules", ABILITY)).start().question
    assert question.prompt == "Roll 4d6 (keep the highest 3)"
    assert [option.key for option in question.options] == [str(total) for total in range(3, 19)]


def test_a_save_keeps_them(tmp_path):
    rules, save = write(tmp_path / "d.rules", ABILITY), tmp_path / "d.save"
    run("play", rules, "--seed", 1, "--save", save, typed="/quit\n")
    write(rules, ABILITY + "// A newer edition, so that the game is opened from a checkpoint.\n")
    run("play", rules, "--save", save, "--upgrade", typed="/quit\n")
    assert "4d6kh3 × 2" in run("play", save, typed="/eval method\n/quit\n").stdout


@pytest.mark.parametrize(("dice", "hint"), [("2d6kh3", "keep from 1 to 2"), ("d1!", "for ever")])
def test_dice_that_cannot_be_rolled_say_why(dice, hint):
    assert hint in run("odds", "magic", dice).stderr
