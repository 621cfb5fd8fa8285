"""Exact probability distributions, kept as whole numbers of ways so that combining them is quick."""

from __future__ import annotations

import heapq
import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

# A process that may never end is followed until less than this is left of it.
NEGLIGIBLE = Fraction(1, 10**9)
# Python will not print a longer whole number.
_MOST_BITS = 14_000
_ROUNDED_BITS = 200
_LEAST_ALLOWANCE = 2_500


class Spread(NamedTuple):
    """The ways to get each value. Where they add up to less than `out_of`, the rest was not followed."""

    ways: dict[Any, int]
    out_of: int = 1

    @property
    def mass(self) -> Fraction:
        return Fraction(sum(self.ways.values()), self.out_of)

    def mapped(self, change: Callable[[Any], Any]) -> Spread:
        ways: dict[Any, int] = {}
        for value, count in self.ways.items():
            changed = change(value)
            ways[changed] = ways.get(changed, 0) + count
        return Spread(ways, self.out_of)

    def then(self, following: Callable[[Any], Spread]) -> Spread:
        return mixed([(count, following(value)) for value, count in self.ways.items()], self.out_of)

    def where(self, keep: Callable[[Any], Any]) -> Spread:
        return Spread({value: count for value, count in self.ways.items() if keep(value)}, self.out_of)

    def likeliest(self, most: int) -> Spread:
        if len(self.ways) <= most:
            return self
        return Spread(dict(heapq.nlargest(most, self.ways.items(), key=operator.itemgetter(1))), self.out_of)


IMPOSSIBLE = Spread({})


def certain(value: Any) -> Spread:
    return Spread({value: 1})


def mixed(parts: list[tuple[int, Spread]], out_of: int = 1) -> Spread:
    """Each spread comes up in so many ways."""
    common = math.lcm(*{part.out_of for _, part in parts})
    ways: dict[Any, int] = {}
    for weight, part in parts:
        scale = weight * (common // part.out_of)
        for value, count in part.ways.items():
            ways[value] = ways.get(value, 0) + count * scale
    return _bounded(ways, common * out_of)


def together(parts: Iterable[Spread]) -> Spread:
    """Cases that exclude one another, each already weighed by its chance."""
    weighed = [(1, part) for part in parts if part.ways]
    return weighed[0][1] if len(weighed) == 1 else mixed(weighed)


def _bounded(ways: dict[Any, int], out_of: int) -> Spread:
    """Fractions that have grown too long are rounded down, which counts as chance left over."""
    if out_of.bit_length() > _MOST_BITS:
        rounded = {value: (count << _ROUNDED_BITS) // out_of for value, count in ways.items()}
        return Spread({value: count for value, count in rounded.items() if count}, 1 << _ROUNDED_BITS)
    return Spread(ways, out_of)


def _sums(one: dict[Any, int], other: dict[Any, int]) -> dict[Any, int] | None:
    """The ways to get each sum, if the values are whole numbers close enough together for a quick way.

    With each side's counts laid side by side in one long number, the product holds the counts of the sums.
    """
    if min(len(one), len(other)) < 8 or {*map(type, one), *map(type, other)} != {int}:
        return None
    lows = min(one), min(other)
    gap = math.gcd(*[value - lows[0] for value in one], *[value - lows[1] for value in other])
    values = range(sum(lows), max(one) + max(other) + 1, gap)
    width = (sum(one.values()) * sum(other.values())).bit_length() // 8 + 1
    if (values.stop - values.start) // gap * width > 4 * len(one) * len(other):
        return None
    product = 1
    for ways, low in zip((one, other), lows, strict=True):
        counts = [ways.get(value, 0).to_bytes(width, "little") for value in range(low, max(ways) + 1, gap)]
        product *= int.from_bytes(b"".join(counts), "little")
    packed = product.to_bytes(len(values) * width, "little")
    found = [int.from_bytes(packed[at : at + width], "little") for at in range(0, len(packed), width)]
    return {value: count for value, count in zip(values, found, strict=True) if count}


class Effort:
    """How much work is left. As it runs low, the least likely cases are given up."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    @property
    def allowance(self) -> int:
        return max(self.left // 2, _LEAST_ALLOWANCE)

    def joined(self, one: Spread, other: Spread, join: Callable[[Any, Any], Any]) -> Spread:
        """Two spreads that do not depend on each other."""
        if len(one.ways) * len(other.ways) > (most := self.allowance):
            one = one.likeliest(max(math.isqrt(most), most // len(other.ways)))
            other = other.likeliest(most // len(one.ways))
        if join is operator.add and (sums := _sums(one.ways, other.ways)):
            self.left -= len(one.ways) * len(other.ways) // 4
            return _bounded(sums, one.out_of * other.out_of)
        pairs = list(other.ways.items())
        ways: dict[Any, int] = {}
        known = ways.get
        for left, count in one.ways.items():
            for right, times in pairs:
                value = join(left, right)
                ways[value] = known(value, 0) + count * times
        # Values that do not merge cost memory as well as time.
        self.left -= len(one.ways) * len(pairs) + 10 * len(ways)
        return _bounded(ways, one.out_of * other.out_of)

    def tuples(self, parts: Iterable[Spread]) -> Spread:
        result = certain(())
        for part in parts:
            result = self.joined(result, part, lambda others, value: (*others, value))
        return result
