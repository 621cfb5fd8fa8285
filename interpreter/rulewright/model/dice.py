"""Dice as values: what a roll would be, before it is made."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from rulewright.support import limits

Number = int | Fraction
# An exploding die is followed until going on is less likely than one in so many.
_REMOTE = 10**12


class Term(NamedTuple):
    number: int
    sides: int
    factor: Number = 1
    # "!" rolls a top face again and adds it. "kh3" keeps the highest three, and "kl1" the lowest one.
    manner: str = ""

    @property
    def lowest(self) -> int:
        """Before the factor, as are `highest`, `ways` and `out_of`."""
        return int(self.manner[2:] or self.number)

    @property
    def highest(self) -> int:
        return self.lowest * self.sides * (limits.EXPLOSIONS + 1 if self.manner == "!" else 1)

    @property
    def ways(self) -> dict[int, int]:
        """For each total, how many ways it can come up. Exploding dice fall just short of `out_of`."""
        if not self.manner:
            return _ways_to_sum(self.number, self.sides)
        return _ways_to_explode(self.number, self.sides) if self.manner == "!" else _ways_to_keep(self)

    @property
    def out_of(self) -> int:
        return int(self.sides ** (self.number * (_depth(self.sides) if self.manner == "!" else 1)))

    @property
    def effort(self) -> int:
        """Roughly, the steps that `ways` takes."""
        if self.manner == "!":
            return (self.number * self.sides * _depth(self.sides)) ** 2 // 2
        return (self.number * self.sides) ** 2 * self.lowest if self.manner else self.number**2 * self.sides // 2

    def total(self, face: Callable[[], int]) -> int:
        if self.manner != "!":
            return sum(sorted([face() for _ in range(self.number)], reverse="h" in self.manner)[: self.lowest])
        total = 0
        for _ in range(self.number):
            for _ in range(limits.EXPLOSIONS + 1):
                total += (shown := face())
                if shown < self.sides:
                    break
        return total

    @property
    def notation(self) -> str:
        return f"{self.number if self.number > 1 else ''}d{self.sides}{self.manner}"

    @property
    def in_words(self) -> str:
        plain = self._replace(manner="").notation
        if self.manner == "!":
            return f"{plain} (roll each {self.sides} again, and add it)"
        end = "highest" if "h" in self.manner else "lowest"
        return f"{plain} (keep the {end}{f' {self.lowest}' if self.lowest > 1 else ''})" if self.manner else plain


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
        return self.bonus + sum(min(term.lowest * term.factor, term.highest * term.factor) for term in self.terms)

    @property
    def highest(self) -> Number:
        return self.bonus + sum(max(term.lowest * term.factor, term.highest * term.factor) for term in self.terms)

    @property
    def out_of(self) -> int:
        return math.prod(term.out_of for term in self.terms)

    def __str__(self) -> str:
        parts = [
            f"{'-' if term.factor < 0 else '+'} {term.notation}"
            + (f" × {abs(term.factor)}" if abs(term.factor) != 1 else "")
            for term in self.terms
        ]
        if self.bonus or not parts:
            parts.append(f"{'-' if self.bonus < 0 else '+'} {abs(self.bonus)}")
        return " ".join(parts).removeprefix("+ ")


@lru_cache(maxsize=256)
def _ways_to_sum(number: int, sides: int) -> dict[int, int]:
    ways = [1]
    for _ in range(number):
        # Each total is the sum of a sliding window over the totals for one die fewer.
        window, wider = 0, []
        for total in range(len(ways) + sides - 1):
            window += (ways[total] if total < len(ways) else 0) - (ways[total - sides] if total >= sides else 0)
            wider.append(window)
        ways = wider
    return dict(enumerate(ways, number))


def _depth(sides: int) -> int:
    return math.ceil(math.log(_REMOTE, sides))


@lru_cache(maxsize=32)
def _ways_to_explode(number: int, sides: int) -> dict[int, int]:
    depth = _depth(sides)
    one = {tops * sides + last: sides ** (depth - tops - 1) for tops in range(depth) for last in range(1, sides)}
    ways = Counter({0: 1})
    for _ in range(number):
        ways, fewer = Counter(), ways
        for total, count in fewer.items():
            for more, times in one.items():
                ways[total + more] += count * times
    # Only below this is every way to reach a total among those that were followed.
    return {total: ways[total] for total in sorted(ways) if total < depth * sides + number}


@lru_cache(maxsize=32)
def _ways_to_keep(term: Term) -> dict[int, int]:
    """Deals the dice out to each face in turn, from the end that is kept."""
    dealt = Counter({(0, 0): 1})
    for face in range(term.sides, 0, -1) if "h" in term.manner else range(1, term.sides + 1):
        dealt, before = Counter(), dealt
        for (dice, total), count in before.items():
            for showing in range(term.number - dice + 1):
                counted = max(0, min(showing, term.lowest - dice))
                dealt[dice + showing, total + counted * face] += count * math.comb(term.number - dice, showing)
    return {total: count for (dice, total), count in sorted(dealt.items()) if dice == term.number}


def possible_totals(dice: Dice) -> list[Number]:
    """In order, for dice as a heading writes them: their factors are whole."""
    # Bit n says whether the total n above the lowest can come up.
    reached = 1
    for term in dice.terms:
        step = abs(int(term.factor))
        if term.manner == "!" and term.number == 1:
            # The top face is rolled again, so no total is a multiple of it.
            totals = [total for total in range(1, term.highest) if total % term.sides] + [term.highest]
            shifts = [total - 1 if term.factor > 0 else term.highest - total for total in totals]
            reached = reduce(operator.or_, (reached << shift * step for shift in shifts))
            continue
        for _ in range(term.highest - term.lowest if step else 0):
            reached |= reached << step
    lowest = dice.lowest
    return [lowest + above for above, bit in enumerate(reversed(f"{reached:b}")) if bit == "1"]
