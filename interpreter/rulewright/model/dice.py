"""Dice as values: what a roll would be, before it is made."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

Number = int | Fraction


class Term(NamedTuple):
    number: int
    sides: int
    factor: Number = 1


class Dice:
    __slots__ = ("bonus", "terms")

    def __init__(self, terms: tuple[Term, ...] = (), bonus: Number = 0) -> None:
        self.terms = terms
        self.bonus = bonus

    @classmethod
    def of(cls, value: Dice | Number) -> Dice:
        return value if isinstance(value, Dice) else cls((), value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and (self.terms, self.bonus) == (other.terms, other.bonus)

    def __hash__(self) -> int:
        return hash((self.terms, self.bonus))

    def __add__(self, other: Dice | Number) -> Dice:
        other = Dice.of(other)
        return Dice(self.terms + other.terms, self.bonus + other.bonus)

    __radd__ = __add__

    def __mul__(self, factor: Number) -> Dice:
        terms = tuple(term._replace(factor=term.factor * factor) for term in self.terms)
        return Dice(terms, self.bonus * factor)

    __rmul__ = __mul__

    def __neg__(self) -> Dice:
        return self * -1

    def __sub__(self, other: Dice | Number) -> Dice:
        return self + -other

    def __rsub__(self, other: Number) -> Dice:
        return -self + other

    @property
    def lowest(self) -> Number:
        return self.bonus + sum(min(n * factor, n * sides * factor) for n, sides, factor in self.terms)

    @property
    def highest(self) -> Number:
        return self.bonus + sum(max(n * factor, n * sides * factor) for n, sides, factor in self.terms)

    def __str__(self) -> str:
        parts = [
            f"{'-' if factor < 0 else '+'} {number if number > 1 else ''}d{sides}"
            + (f" × {abs(factor)}" if abs(factor) != 1 else "")
            for number, sides, factor in self.terms
        ]
        if self.bonus or not parts:
            parts.append(f"{'-' if self.bonus < 0 else '+'} {abs(self.bonus)}")
        return " ".join(parts).removeprefix("+ ")


@lru_cache(maxsize=256)
def ways_to_roll(number: int, sides: int) -> dict[int, int]:
    """For each total of these dice, how many ways it can come up."""
    ways = [1]
    for _ in range(number):
        # Each total is the sum of a sliding window over the totals for one die fewer.
        window, wider = 0, []
        for total in range(len(ways) + sides - 1):
            window += (ways[total] if total < len(ways) else 0) - (ways[total - sides] if total >= sides else 0)
            wider.append(window)
        ways = wider
    return dict(enumerate(ways, number))
