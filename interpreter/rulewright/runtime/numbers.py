"""The built-in functions on numbers and dice. Arithmetic is exact."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from rulewright.model.dice import Dice, Number, Term
from rulewright.model.values import RuleFailure, as_text, bits_in, exact, not_too_long
from rulewright.support import limits

_PLAINLY_SHORT = 2**29


def whole(number: Number) -> int:
    if number.denominator != 1:
        raise RuleFailure(f"{as_text(number)} is not a whole number; write round_down or round_up round it")
    return number.numerator


def multiply(one: Any, other: Any) -> Any:
    product = one * other
    if isinstance(product, Dice):
        for number in (product.bonus, *(term.factor for term in product.terms)):
            not_too_long(number)
        return product
    return product if type(product) is int and -_PLAINLY_SHORT < product < _PLAINLY_SHORT else not_too_long(product)


def add_dice(one: Any, other: Any) -> Dice:
    total: Dice = one + other
    if len(total.terms) > limits.DICE:
        raise RuleFailure(f"this would be a roll of more than {limits.DICE:,} dice")
    return total


def divide(top: Number, bottom: Number) -> Number:
    if bottom == 0:
        raise RuleFailure(f"{as_text(top)} cannot be divided by 0")
    return not_too_long(exact(Fraction(top, bottom)))


def remainder(top: Number, bottom: Number) -> Number:
    return top - bottom * math.floor(divide(top, bottom))


def raised(base: Number, power: Number) -> Number:
    times = abs(whole(power))
    result: Number = not_too_long(base, (bits_in(base) - 1) * times) ** times
    return result if power >= 0 else divide(1, result)


def round_half_up(number: Number) -> int:
    return math.floor(number + Fraction(1, 2))


def clamp(number: Number, low: Number, high: Number) -> Number:
    return max(low, min(number, high))


def signed(number: Number) -> str:
    return f"{'+' if number >= 0 else ''}{as_text(number)}"


def dice(count: Number, die: Dice) -> Dice:
    """So many of a die, which is given as dice (d6) or as its number of sides."""
    number, faces = whole(count), die.terms[0].sides if die.terms else whole(die.bonus)
    if not (0 <= number <= limits.DICE and 1 <= faces <= limits.SIDES):
        raise RuleFailure(f"{number}d{faces} cannot be rolled; the most is {limits.DICE:,}d{limits.SIDES:,}")
    manner = die.terms[0].manner if die.terms else ""
    if manner not in ("", "!"):
        raise RuleFailure(f"{die} is not one die, so there cannot be {number} of it; write a die such as d{faces}")
    return Dice((Term(number, faces, 1, manner),) if number else ())


def weights(rolled: Dice) -> dict[Number, int]:
    """For each result, how many ways it can come up."""
    ways: dict[Number, int] = {rolled.bonus: 1}
    for term in rolled.terms:
        if max(len(ways) * term.number * term.sides, term.effort if term.manner else 0) > 20 * limits.LIST_LENGTH:
            raise RuleFailure(f"{rolled} has too many results to count")
        wider: dict[Number, int] = {}
        for value, weight in term.ways.items():
            for so_far, count in ways.items():
                wider[so_far + value * term.factor] = wider.get(so_far + value * term.factor, 0) + count * weight
        ways = wider
    return ways


def chance_above(rolled: Dice, mark: Number) -> Number:
    # Counted from below, where the odds of exploding dice are exact.
    at_most = sum(count for value, count in weights(rolled).items() if value <= mark)
    return divide(rolled.out_of - at_most, rolled.out_of)
