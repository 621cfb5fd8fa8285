"""Tables that are rolled or looked up."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from rulewright.model.dice import Dice, Number, Term
from rulewright.model.types import DICE, NUMBER, TEXT, TRUTH, Many, Type, fits
from rulewright.model.values import Row, Tally
from rulewright.support.problems import Place
from rulewright.syntax import declarations

TO_ROLL_IT = "To roll it, make its dice the heading of its first column."
# d66 and d666, as most tables mean them: a d6 for each digit.
BY_DIGITS = {
    Dice((Term(1, 66),)): Dice((Term(1, 6, 10), Term(1, 6))),
    Dice((Term(1, 666),)): Dice((Term(1, 6, 100), Term(1, 6, 10), Term(1, 6))),
}


class KeyRange(NamedTuple):
    """The numbers that a row covers. An open end is None."""

    low: Number | None
    high: Number | None

    def covers(self, value: Number) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)


class Template:
    """A text cell that quotes values. Dice and tables among them are rolled with the row."""

    def __init__(self, parts: Any) -> None:
        # A routine that gives the parts, literal and quoted.
        self.parts = parts


@attrs.define(eq=False)
class Line:
    place: Place
    # A KeyRange, or the value that a look-up by name matches.
    key: Any
    cells: dict[str, Any]
    redirects: tuple[Table, ...] = ()


@attrs.define(eq=False)
class Shape:
    """`dice` is None for a look-up table. `redirects` limits every redirect, `rerolls` those onto itself."""

    dice: Dice | None = None
    key_name: str = ""
    key_type: Type = NUMBER
    columns: dict[str, Type] = attrs.Factory(dict)
    headings: list[str] = attrs.Factory(list)
    lines: list[Line] = attrs.Factory(list)
    redirects: int | None = None
    rerolls: int | None = None
    repeats: bool = True
    overlaps: bool = False
    broken: bool = False


@attrs.define(eq=False, slots=False, repr=False)
class Table:
    name: str
    node: declarations.Table
    read: Callable[[Table], Shape]
    # The rows that numbers have been found to give, where those quote nothing.
    looked_up: dict[Any, Row] = attrs.Factory(dict)

    def __str__(self) -> str:
        return self.name

    @cached_property
    def shape(self) -> Shape:
        return self.read(self)

    @cached_property
    def _by_low_end(self) -> tuple[list[Line], list[Any]]:
        lines = sorted(self.shape.lines, key=lambda line: -math.inf if line.key.low is None else line.key.low)
        return lines, [line.key.low for line in lines[1:]]

    def lines_at(self, number: Number) -> list[Line]:
        lines = self.shape.lines
        if not (self.shape.overlaps or self.shape.broken):
            ordered, starts = self._by_low_end
            lines = [ordered[bisect_right(starts, number)]]
        return [line for line in lines if line.key.covers(number)]

    @cached_property
    def reachable(self) -> list[Table]:
        found, seen = [self], {self}
        for table in found:
            for line in table.shape.lines:
                found += [target for target in dict.fromkeys(line.redirects) if target not in seen]
                seen.update(line.redirects)
        return found

    @cached_property
    def rolled_columns(self) -> dict[str, Type]:
        """The columns of every table that a roll can end on. Dice in them have been rolled."""
        columns: dict[str, Type] = {}
        for table in self.reachable:
            for name, column in table.shape.columns.items():
                columns.setdefault(name, NUMBER if column == DICE else column)
        return columns

    @property
    def empty_cells(self) -> dict[str, Any]:
        return {name: empty_value(column) for name, column in self.rolled_columns.items()}

    def resembles(self, other: Table) -> bool:
        """Whether its rows can stand in for the other's: they share columns, and agree on them."""
        mine, theirs = self.rolled_columns, other.rolled_columns
        shared = mine.keys() & theirs.keys()
        same_use = (self.shape.dice is None) == (other.shape.dice is None)
        return same_use and bool(shared) and all(fits(mine[n], theirs[n]) or other._leaves_blank(n) for n in shared)

    def _leaves_blank(self, column: str) -> bool:
        return all(line.cells.get(column, "") == "" for table in self.reachable for line in table.shape.lines)


def empty_value(of: Type) -> Any:
    """What an empty cell or an unwritten field holds."""
    if isinstance(of, Many):
        return Tally() if of.form == "tally" else ()
    values: dict[Type, Any] = {NUMBER: 0, TRUTH: False, TEXT: "", DICE: Dice()}
    return values.get(of)
