"""The built-in functions on numbers and dice. Arithmetic is exact."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from rulewright.model.dice import Dice, Number, Term, ways_to_roll
from rulewright.model.values import RuleFailure, as_text, exact
from rulewright.support import limits

_MOST_BITS = int(limits.NUMBER_DIGITS * math.log2(10))


def whole(number: Number) -> int:
    if number.denominator != 1:
        raise RuleFailure(f"{as_text(number)} is not a whole number; write round_down or round_up round it")
    return number.numerator


def _size(number: Number) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _too_long() -> RuleFailure:
    return RuleFailure(f"this number would have more than {limits.NUMBER_DIGITS:,} digits")


def multiply(one: Any, other: Any) -> Any:
    product = one * other
    if not isinstance(product, Dice) and _size(product) > _MOST_BITS:
        raise _too_long()
    return product


def divide(top: Number, bottom: Number) -> Number:
    if bottom == 0:
        raise RuleFailure(f"{as_text(top)} cannot be divided by 0")
    return exact(Fraction(top, bottom))


def remainder(top: Number, bottom: Number) -> Number:
    return top - bottom * math.floor(divide(top, bottom))


def raised(base: Number, power: Number) -> Number:
    if (_size(base) - 1) * abs(whole(power)) > _MOST_BITS:
        raise _too_long()
    result: Number = base ** abs(whole(power))
    return result if power >= 0 else divide(1, result)


def round_half_up(number: Number) -> int:
    return math.floor(number + Fraction(1, 2))


def clamp(number: Number, low: Number, high: Number) -> Number:
    return max(low, min(number, high))


def signed(number: Number) -> str:
    return f"{'+' if number >= 0 else ''}{as_text(number)}"


def dice(count: Number, die: Dice) -> Dice:
    """So many of a die, which is given as dice (d6) or as its number of sides."""
    number, faces = whole(count), sides(die)
    if not (0 <= number <= limits.DICE and 1 <= faces <= limits.SIDES):
        raise RuleFailure(f"{number}d{faces} cannot be rolled; the most is {limits.DICE:,}d{limits.SIDES:,}")
    return Dice((Term(number, faces),) if number else ())


def sides(die: Dice) -> int:
    return die.terms[0].sides if die.terms else whole(die.bonus)


def weights(rolled: Dice) -> dict[Number, int]:
    """For each result, how many ways it can come up."""
    ways: dict[Number, int] = {rolled.bonus: 1}
    for number, faces, factor in rolled.terms:
        if len(ways) * number * faces > 20 * limits.LIST_LENGTH:
            raise RuleFailure(f"{rolled} has too many results to count")
        wider: dict[Number, int] = {}
        for value, weight in ways_to_roll(number, faces).items():
            for so_far, count in ways.items():
                wider[so_far + value * factor] = wider.get(so_far + value * factor, 0) + count * weight
        ways = wider
    return ways


def chance_above(rolled: Dice, mark: Number) -> Number:
    ways = weights(rolled)
    return divide(sum(count for value, count in ways.items() if value > mark), sum(ways.values()))
