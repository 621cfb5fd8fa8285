"""The odds of anything that the machine can run, by running it once for each way that chance can fall."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Container
from fractions import Fraction
from functools import lru_cache
from typing import Any

from rulewright.model.dice import Dice, Term
from rulewright.model.values import RuleFailure
from rulewright.odds.distributions import NEGLIGIBLE, Effort, Spread, together
from rulewright.runtime import numbers
from rulewright.runtime.chance import Chance

STEPS_PER_RUN = 40
_MOST_STEPS_TO_COUNT = 20_000_000
# A run this long that is also very unlikely is taken to be one that may never end.
_LONG_RUN = 40
_LONGEST_RUN = 1_000


def ways_of(dice: Dice) -> Spread:
    steps, results = 0, 1
    for term in dice.terms:
        totals = term.highest if term.manner else term.number * term.sides
        steps += term.effort + results * totals
        results = min(results * totals, int(dice.highest - dice.lowest) + 1)
    if steps > _MOST_STEPS_TO_COUNT or results > 1_000_000:
        raise RuleFailure(f"{dice} has too many results to count; try fewer dice, or smaller ones")
    return Spread(numbers.weights(dice), dice.out_of)


@lru_cache(maxsize=32)
def _totals(term: Term) -> Spread:
    return ways_of(Dice((term._replace(factor=1),)))


class _GivenUp(BaseException):
    """Passes through the rules' own handling of failures."""


class _Steered(Chance):
    """Follows a path, and past its end takes the likeliest turning and notes the others."""

    def __init__(self, path: tuple[int, ...], trusts_allowed: bool) -> None:
        self.seed, self.asks_for_dice = 0, False
        self.path, self.trusts_allowed = path, trusts_allowed
        self.at, self.ways, self.out_of = 0, 1, 1
        self.turnings: list[tuple[float, tuple[int, ...]]] = []

    def _choose(self, ways: dict[int, int], out_of: int = 0) -> int:
        self.out_of *= out_of or sum(ways.values())
        if self.at == len(self.path):
            if self.at > _LONGEST_RUN or (self.at > _LONG_RUN and self.ways < NEGLIGIBLE * self.out_of):
                raise _GivenUp
            taken = max(ways, key=ways.__getitem__)
            self.turnings += [
                (-self.ways * count / self.out_of, (*self.path, other))
                for other, count in ways.items()
                if other != taken
            ]
            self.path += (taken,)
        taken = self.path[self.at]
        self.at += 1
        self.ways *= ways[taken]
        return taken

    def throw(self, term: Term, allowed: Container[int] | None = None) -> int:
        totals = _totals(term)
        if allowed is not None and self.trusts_allowed:
            return self._choose(totals.where(allowed.__contains__).ways)
        return self._choose(*totals)

    def pick(self, among: int) -> int:
        return self._choose(dict.fromkeys(range(among), 1))

    def order(self, size: int) -> list[int]:
        left = list(range(size))
        return [left.pop(self.pick(len(left))) for _ in range(size)]


def every_way(run: Callable[[Chance], Any], effort: Effort, trusts_allowed: bool = True) -> Spread:
    """Likeliest first. Totals that would be rolled again are skipped, unless something could adjust them."""
    waiting: list[tuple[float, tuple[int, ...]]] = [(-1.0, ())]
    found: dict[int, dict[Any, int]] = {}
    floor = effort.left - effort.allowance
    for runs in itertools.count():
        if not waiting or effort.left < floor or (runs > 5_000 and -waiting[0][0] < Fraction(1, 10**15)):
            break
        chance = _Steered(heapq.heappop(waiting)[1], trusts_allowed)
        try:
            value = run(chance)
        except _GivenUp:
            pass
        else:
            ways = found.setdefault(chance.out_of, {})
            ways[value] = ways.get(value, 0) + chance.ways
        effort.left -= STEPS_PER_RUN + 2 * (chance.at + len(chance.turnings))
        for turning in chance.turnings:
            heapq.heappush(waiting, turning)
    return together(Spread(ways, out_of) for out_of, ways in found.items())
