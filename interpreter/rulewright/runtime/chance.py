"""Where dice, shuffles and random picks come from."""

from __future__ import annotations

import copy
import itertools
import random
from collections import deque
from collections.abc import Container, Iterable

from rulewright.model.dice import Term

_MASK = 2**64 - 1


class Chance:
    """Seeded chance. It draws only on `random()`, the one sequence that Python keeps the same for good."""

    def __init__(self, seed: int, asks_for_dice: bool = False) -> None:
        self.seed = seed
        self.asks_for_dice = asks_for_dice
        self.generator = random.Random(seed)
        self.draw = self.generator.random

    def throw(self, term: Term, allowed: Container[int] | None = None) -> int | None:
        """The total, or None where people roll. A total that is not `allowed` will be thrown again."""
        if self.asks_for_dice:
            return None
        draw, (number, sides, _, manner) = self.draw, term
        if manner:
            return term.total(lambda: int(draw() * sides) + 1)
        return number + sum([int(draw() * sides) for _ in range(number)])

    def pick(self, among: int) -> int:
        return int(self.draw() * among)

    def order(self, size: int) -> list[int]:
        draw = self.draw
        keys = [draw() for _ in range(size)]
        return sorted(range(size), key=keys.__getitem__)

    def clone(self) -> Chance:
        twin = copy.copy(self)
        twin.generator = copy.copy(self.generator)
        twin.draw = twin.generator.random
        return twin


def whim(seed: int, answers: int, draws: int = 0) -> float:
    """A stand-in player's own randomness (SplitMix64). It depends only on the seed and how far the game is."""
    mixed = (seed * 1_000_003 + answers + (draws + 1) * 0x9E3779B97F4A7C15) & _MASK
    mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _MASK
    return (mixed >> 11) / 2**53


class Whim(Chance):
    def __init__(self, seed: int, answers: int) -> None:
        self.seed, self.asks_for_dice = seed, False
        draws = itertools.count()
        self.draw = lambda: whim(seed, answers, next(draws))


class Given(Chance):
    """Dice that were given in advance. When they run out, the roll is asked for."""

    def __init__(self, dice: Iterable[int] = (), seed: int | None = None) -> None:
        super().__init__(seed or 0, asks_for_dice=seed is None)
        self.dice = deque(dice)
        self.thrown: list[int] = []

    def throw(self, term: Term, allowed: Container[int] | None = None) -> int | None:
        total = self.dice.popleft() if self.dice else super().throw(term)
        self.thrown += [] if total is None else [total]
        return total
