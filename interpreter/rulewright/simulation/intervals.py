"""Means and rates with their 95% confidence intervals, from sums that add up exactly in any order."""

from __future__ import annotations

import math
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import attrs

from rulewright.model.dice import Number


class Estimate(NamedTuple):
    """One game gives no interval for a mean."""

    value: float
    low: float | None
    high: float | None
    n: int


def _normal_bound(comparisons: int = 1) -> float:
    return NormalDist().inv_cdf(1 - 0.025 / comparisons)


def _student_bound(freedom: int) -> float:
    """Student's t at 97.5%: exact for 1 and 2 degrees of freedom, and then by its expansion in 1/n."""
    if freedom < 3:
        return math.tan(0.475 * math.pi) if freedom == 1 else 0.95 * math.sqrt(2 / (1 - 0.95**2))
    z = _normal_bound()
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def rate(hits: Number, count: int, worth: float | None = None, comparisons: int = 1) -> Estimate:
    """Wilson's interval. `worth` is how many independent trials the count amounts to."""
    share, trials, z = float(hits / count), worth or count, _normal_bound(comparisons)
    middle = share + z * z / (2 * trials)
    reach = z * math.sqrt(share * (1 - share) / trials + z * z / (4 * trials * trials))
    low, high = ((middle + side) / (1 + z * z / trials) for side in (-reach, reach))
    return Estimate(share, low if hits else 0.0, high if hits < count else 1.0, count)


def _as_float(number: Number) -> float:
    return float(max(min(number, 10**300), -(10**300)))


@attrs.define
class Sums:
    """Values from one game are not independent, so the spread is taken between games."""

    games: int = 0
    count: int = 0
    total: Number = 0
    count_squares: int = 0
    total_squares: Number = 0
    products: Number = 0

    def add_game(self, total: Number, count: int = 1) -> None:
        self.games += 1
        self.count += count
        self.total += total
        self.count_squares += count * count
        self.total_squares += total * total
        self.products += total * count

    def merge(self, other: Sums) -> None:
        for field in attrs.fields_dict(Sums):
            setattr(self, field, getattr(self, field) + getattr(other, field))

    def _variance_of_mean(self) -> Fraction:
        mean = Fraction(self.total, self.count)
        misses = self.total_squares - 2 * mean * self.products + mean * mean * self.count_squares
        return misses / self.count**2

    def mean(self) -> Estimate:
        mean = _as_float(Fraction(self.total, self.count))
        if self.games < 2:
            return Estimate(mean, None, None, self.count)
        variance = _as_float(self._variance_of_mean() * self.games / (self.games - 1))
        reach = _student_bound(self.games - 1) * math.sqrt(variance)
        return Estimate(mean, mean - reach, mean + reach, self.count)

    def change_of_rate(self) -> Estimate:
        """Games that all changed alike show no spread, but a rarer kind of game may not have come up."""
        change = self.mean()
        if change.low is None or change.low != change.high:
            return change
        unseen = rate(0, self.games).high or 0
        return change._replace(
            low=change.value - unseen * (1 + change.value), high=change.value + unseen * (1 - change.value)
        )

    def rate(self) -> Estimate:
        share, variance = Fraction(self.total, self.count), self._variance_of_mean()
        worth = min(float(share * (1 - share) / variance), self.count) if variance else self.games
        return rate(self.total, self.count, worth)
