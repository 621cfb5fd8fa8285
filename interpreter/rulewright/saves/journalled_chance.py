"""Dice and shuffles that are kept by their results, so that no replay depends on the generator."""

from __future__ import annotations

from collections import deque
from collections.abc import Container
from typing import Any

from rulewright.model.dice import Term
from rulewright.runtime.chance import Chance
from rulewright.saves.errors import Malformed


class JournalledChance(Chance):
    """A result is kept with what it was for, as ["2d6", 7], ["pick of 5", 0] or ["order of 3", [2, 0, 1]]."""

    def __init__(self, seed: int, asks_for_dice: bool) -> None:
        super().__init__(seed, asks_for_dice)
        self.results: list[Any] = []
        self._replaying: deque[Any] | None = None
        self._again: list[Any] = []

    def clone(self) -> Chance:
        twin = Chance(self.seed)
        twin.generator.setstate(self.generator.getstate())
        return twin

    def replay(self, results: list[Any]) -> None:
        self._replaying = deque(results)

    def use_again(self, results: list[Any]) -> None:
        """Each stands in for the next fresh result with the same purpose."""
        self._again = list(results)

    def end_replay(self) -> None:
        unused, self._replaying = self._replaying, None
        self.results = []
        if unused:
            raise Malformed(f"the rules do not call for the {unused[0][0]} that was kept")

    def _kept(self, purpose: str, fresh: Any) -> Any:
        if self._replaying is None:
            if earlier := next((each for each in self._again if each[0] == purpose), None):
                self._again.remove(earlier)
                fresh = earlier[1]
            self.results.append([purpose, fresh])
            return fresh
        if not self._replaying or self._replaying[0][0] != purpose:
            raise Malformed(f"the rules call for a {purpose} that was not kept")
        return self._replaying.popleft()[1]

    def throw(self, term: Term, allowed: Container[int] | None = None) -> int | None:
        """None stands for a roll that people made, whose total is the next answer."""
        total: int | None = self._kept(f"{term.number}d{term.sides}{term.manner}", super().throw(term))
        if total is not None and type(total) is not int:
            raise Malformed("a roll should be a whole number")
        return total

    def pick(self, among: int) -> int:
        at = self._kept(f"pick of {among}", super().pick(among))
        if type(at) is not int or not 0 <= at < max(among, 1):
            raise Malformed(f"a pick should be one of {among}")
        return at

    def order(self, size: int) -> list[int]:
        order = self._kept(f"order of {size}", super().order(size))
        if self._replaying is not None and sorted(order) != list(range(size)):
            raise Malformed(f"a shuffle should put {size} things in order")
        return list(order)
