"""Odds against icepool, and against sums that can be done on paper."""

from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d

from rulewright.odds.outcomes import odds_of
from rulewright.support.errors import RulewrightError
from support import program_of, run, run_json, write

RULES = """
table Weather:
  | 2d6 | result |
  | 2   | Storm  |
  | 3-5 | Rain   |
  | 6+  | Fair   |

table Pockets:
  | d6  | result     | coins |
  | 1-4 | Lint       | 0     |
  | 5   | A purse    | 2d4   |
  | 6   | roll twice |       |

table Stubborn:
  | d4  | result              |
  | 1   | A map with {d2} Xs  |
  | 2-3 | A key               |
  | 4   | roll again          |

table Gifts:
  repeats: no
  | d4 + 1 | result     |
  | 2-3    | Ring       |
  | 4      | Cloak      |
  | 5      | Boots      |

table Omens:
  overlaps: yes
  | d4  | luck |
  | 1-3 | 1    |
  | 3-4 | d2   |

table Fare:
  | travellers | coins |
  | 1          | 3     |
  | 2+         | 5     |

kind gem:
  worth: number

the game has:
  pot = 0

let no_ones:
  let face = roll d6
  repeat while face is 1:
    set face to roll d6
  result is face

let exploding gives number:
  let face = roll d6
  result is face + exploding if face is 6 else face

let hits(pool: number):
  let found = 0
  for each die in numbers(1, pool):
    if roll d10 >= 8:
      add 1 to found
  result is found

let stuck:
  let face = roll d6
  repeat while face < 7:
    set face to roll d6
  result is face

let polished:
  let stone = new gem(worth: roll d4)
  add (roll d4) to stone.worth
  result is stone.worth
"""


@pytest.fixture(scope="module")
def program():
    return program_of(RULES)


def exact(program, what, column=None):
    odds = odds_of(program, what, column)
    assert odds.left_over == 0
    return dict(odds.outcomes)


def chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


sizes = st.tuples(st.integers(1, 4), st.sampled_from([2, 3, 4, 6, 10]))
rolls = sizes.map(lambda size: (f"(roll {size[0]}d{size[1]})", size[0] @ d(size[1])))
constants = st.integers(0, 9).map(lambda n: (str(n), icepool.Die([n])))
FORMS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "max({}, {})": max,
    "min({}, {})": min,
    "round_down({} / (abs({}) + 1))": lambda a, b: a // (abs(b) + 1),
    "({} if {} > 3 else 0)": lambda a, b: a if b > 3 else 0,
}


def _combined(form, one, other):
    return form.format(one[0], other[0]), icepool.map(FORMS[form], one[1], other[1], star=False)


expressions = st.recursive(
    rolls | constants,
    lambda inner: st.builds(_combined, st.sampled_from([*FORMS]), inner, inner),
    max_leaves=4,
)


@settings(deadline=None, max_examples=80)
@given(expressions)
def test_expressions_agree_with_icepool(program, case):
    assert exact(program, case[0]) == chances(case[1])


@settings(deadline=None, max_examples=40)
@given(st.lists(st.tuples(sizes, st.sampled_from("+-"), st.integers(1, 40)), min_size=1, max_size=3))
def test_dice_agree_with_icepool(program, terms):
    text = "7 " + " ".join(f"{sign} {n}d{sides} * {times}" for (n, sides), sign, times in terms)
    die = sum(((n @ d(sides)) * int(f"{sign}{times}") for (n, sides), sign, times in terms), icepool.Die([7]))
    assert exact(program, text) == chances(die)
    assert odds_of(program, text).mean == die.mean()


rows = st.lists(st.tuples(st.integers(1, 3), sizes), min_size=1, max_size=3)


def _table(name, lines, limit=""):
    text, top = [], 0
    for width, result, coins in lines:
        text.append(f"  | {top + 1}-{top + width} | {result} | {coins} |\n")
        top += width
    return f"table {name}:\n{limit}  | d{top} | result | coins |\n{''.join(text)}"


@settings(deadline=None, max_examples=30)
@given(rows, rows, st.integers(0, 3), st.sampled_from(["rerolls", "redirects"]))
def test_nested_tables_with_a_limit_agree_with_icepool(outer, inner, limit, word):
    def plain(lines):
        return [(width, "Coins", f"{n}d{sides}") for width, (n, sides) in lines]

    def dice(lines):
        return [n @ d(sides) for width, (n, sides) in lines for _ in range(width)]

    text = _table("Outer", [*plain(outer), (2, "roll on Inner", ""), (1, "roll twice", "")], f"  {word}: {limit}\n")
    program = program_of(text + _table("Inner", [*plain(inner), (1, "Nothing", "0")]))

    def roll(left):
        """Pairs of the coins, and how much of the limit is then left."""
        faces = [die.map(lambda coins: (coins, left)) for die in dice(outer)]
        spent = word == "redirects"
        if left or not spent:
            faces += 2 * [icepool.Die([*dice(inner), 0]).map(lambda coins: (coins, left - spent))]
        if left:
            later = {n: roll(n) for n in range(left)}
            faces.append(later[left - 1].map(lambda a, n: later[n].map(lambda b, m: (a + b, m), star=True), star=True))
        return icepool.Die(faces)

    assert exact(program, "Outer", "coins") == chances(roll(limit).marginals[0])


@pytest.mark.parametrize(
    ("what", "die"),
    [
        ("100d6", 100 @ d(6)),
        ("3d20 x 40", (3 @ d(20)) * 40),
        ("dice(roll d4, d6)", d(4) @ d(6)),
        ("roll (9d6 * 10) + roll (4d20 * 15 - 100)", (9 @ d(6)) * 10 + (4 @ d(20)) * 15 - 100),
        ("no_ones", d(6).reroll([1], depth="inf")),
        ("hits(30)", 30 @ (d(10) >= 8).if_else(1, 0)),
        ("sum(roll d6 for each die in numbers(1, 25))", 25 @ d(6)),
        ("sum(skip(sorted(roll d6 for each die in numbers(1, 4), by: it), 1))", d(6).highest(4, 3)),
        ("max(roll d20, roll d20) >= 15", d(20).highest(2) >= 15),
        ("random([1, 1, 5]) + first(shuffled([1, 2, 3]))", icepool.Die([1, 1, 5]) + d(3)),
        ("Fare[roll d4].coins", icepool.Die([3, 5, 5, 5])),
        ("polished", 2 @ d(4)),
        ("Omens", icepool.Die([1, 1, 1 + d(2), d(2)])),
    ],
)
def test_formulas_agree_with_icepool(program, what, die):
    assert exact(program, what) == chances(die)


def test_a_formula_with_no_end_gives_what_is_left_over(program):
    odds = odds_of(program, "exploding")
    found, expected = dict(odds.outcomes), chances(d(6).explode(depth=10))
    assert all(found[value] == expected[value] for value in expected if value < 60)
    assert 0 < odds.left_over < 1e-9
    assert sum(found.values()) + odds.left_over == 1


def test_a_table_with_no_end_is_not_exact(program):
    odds = odds_of(program, "Pockets", "coins")
    # The mean m is 5/6 + 2m/6.
    assert odds.mean == pytest.approx(1.25)
    assert 0 < odds.left_over < 1e-8
    assert dict(odds_of(program, "Pockets").outcomes)["Lint + Lint"] == Fraction(1, 6) * Fraction(2, 3) ** 2


def test_a_row_that_only_rolls_again_is_still_exact(program):
    sixth = Fraction(1, 6)
    assert exact(program, "Stubborn") == {
        "A key": 4 * sixth,
        "A map with 1 Xs": sixth,
        "A map with 2 Xs": sixth,
    }


def test_draws_without_repeats(program):
    assert exact(program, "roll_different(Gifts, 2)") == {
        "Cloak + Ring": Fraction(5, 12),
        "Boots + Ring": Fraction(5, 12),
        "Boots + Cloak": Fraction(1, 6),
    }


def test_a_trigger_adjusts_a_roll_and_a_limit_on_it_is_kept():
    table = "table Luck:\n  | d4 | luck |\n  | 1-2 | 0 |\n  | 3 | 1 |\n  | 4 | roll again |\n"
    always = program_of(table + "when a throw is rolled:\n  add 1 to throw.value\n")
    assert exact(always, "Luck") == {0: Fraction(1, 2), 1: Fraction(1, 2)}
    once = program_of("when a throw is rolled, once per game:\n  add 1 to throw.value\n")
    assert exact(once, "roll d4 + roll d4") == chances(icepool.Die([2, 3, 4, 4]) + d(4))


HANDFUL = d(4) + d(6) + d(8) + d(10) + d(12) + d(20)


@pytest.mark.parametrize(
    ("trigger", "expected"),
    [
        ("when a throw is rolled:\n  only if throw.table is not nothing\n  add 1 to throw.value\n", HANDFUL),
        ("when a throw is rolled:\n  add 3 to throw.value\n", (HANDFUL + 3).clip(6, 60)),
        ("when a throw is rolled:\n  set throw.value to 7\n", icepool.Die([7])),
        (
            "when a throw is rolled:\n  only if throw.highest is 60 and roll d2 is 1\n  set throw.value to 7\n",
            icepool.Die([7, HANDFUL]),
        ),
        ("instead of a throw is rolled:\n  subtract 2 from throw.value\n", (HANDFUL - 2).clip(6, 60)),
    ],
)
def test_many_kinds_of_dice_are_exact_under_a_trigger(trigger, expected):
    assert exact(program_of(trigger), "d4 + d6 + d8 + d10 + d12 + d20") == chances(expected)


@pytest.mark.parametrize(
    ("what", "column", "message"),
    [
        ("Wether", None, "did you mean Weather"),
        ("Pockets", "coin", "did you mean coins"),
        ("2d6", "coins", "has no columns"),
        ("Fare", None, "looked up, not rolled"),
        ("6 / (roll d6 - 1)", None, "cannot be divided by 0"),
        ('ask_yes("Well?")', None, "has no odds"),
        ("stuck", None, "round and round"),
        ("roll_different(Gifts, 4)", None, "has run out"),
        ("1000d1000000", None, "too many results"),
    ],
)
def test_bad_input_is_explained(program, what, column, message):
    with pytest.raises(RulewrightError, match=message):
        odds_of(program, what, column)


def test_the_command(tmp_path):
    rules = write(tmp_path / "odds.rules", RULES)
    found = run_json("odds", rules, "2d6")
    assert (found["exact"], found["mean"], found["outcomes"][0]) == (True, 7, {"value": 2, "p": "1/36"})
    assert run_json("odds", rules, "Weather")["outcomes"][-1] == {"value": "Storm", "p": "1/36"}
    assert run_json("odds", rules, "Pockets", "--column", "coins")["exact"] is False
    assert "Not exact" in run("odds", rules, "Pockets").stdout
    rain = next(line for line in run("odds", rules, "Weather").stdout.splitlines() if "Rain" in line)
    assert rain.split()[:3] == ["Rain", "1/4", "25.00%"]
    assert "█" in rain
