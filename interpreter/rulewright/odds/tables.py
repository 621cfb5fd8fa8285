"""The odds of a roll of dice or on a table. Rolls that have come to the same point are followed as one."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from rulewright.model.dice import Dice, Number
from rulewright.model.tables import Line, Table, Template
from rulewright.model.values import Row, RuleFailure, Thing, Zone, as_text
from rulewright.odds.branching import STEPS_PER_RUN, every_way, ways_of
from rulewright.odds.distributions import NEGLIGIBLE, Effort, Spread, certain, mixed, together
from rulewright.runtime import things
from rulewright.runtime.chance import Chance
from rulewright.runtime.events import announce, is_heard
from rulewright.runtime.machine import PAUSED, Machine
from rulewright.runtime.rolling import counts_as, covering, is_spent, new_throw
from rulewright.support import limits

# A roll that has not ended after this many throws may be one that never does.
_LONG_ROLL = 40

Taken = tuple[tuple[Table, Line], ...]
# Tables still to roll and rows still to fill in, and the rows so far that limit what can follow.
Point = tuple[tuple[Table | tuple[Table, Line], ...], Taken]


class Entangled(Exception):
    """A roll changed the game, so later rolls may depend on it."""


class Reading(NamedTuple):
    """What is wanted of a roll: the worth of each row, and how those add up."""

    of_line: Callable[[Table, Line], Spread]
    join: Callable[[Any, Any], Any]
    empty: Any


def unasked(g: Machine, value: Any) -> Any:
    if value is PAUSED:
        prompt = g.pending.prompt if g.pending else ""
        raise RuleFailure(f'this asks "{prompt}", and an answer has no odds; give the formula that value')
    return value


def _announced(g: Machine, throw: Thing) -> Thing:
    assert g.program.throw_event
    unasked(g, announce(g, g.program.throw_event, (throw,)))
    return throw


def _adjusted(g: Machine, dice: Dice, roller: Thing | None, table: Table | None, total: Number) -> Number:
    return counts_as(_announced(g, new_throw(g, dice, roller, table, total)), dice)


def _sets_total(g: Machine, dice: Dice, roller: Thing | None, table: Table | None) -> bool:
    throw = new_throw(g, dice, roller, table, 0)
    del throw.value
    return hasattr(_announced(g, throw), "value")


class Roller:
    def __init__(self, g: Machine, effort: Effort) -> None:
        self.g, self.effort = g, effort
        event = g.program.throw_event
        self.is_adjusted = event is not None and is_heard(g, event)
        self._before = things.snapshot(g) if self.is_adjusted else None
        self._thrown: dict[tuple[Any, ...], Spread] = {}

    def by_running(self, function: Callable[..., Any], *arguments: Any) -> Spread:
        def run(chance: Chance) -> Any:
            self.g.chance, self.g.fuel = chance, limits.STEPS_PER_ANSWER
            value = unasked(self.g, function(self.g, *arguments))
            self._stop_if_changed()
            return value

        return every_way(run, self.effort, not self.is_adjusted)

    def _stop_if_changed(self) -> None:
        if self._before:
            contents, effects, marks = self._before
            if (self.g.effects, self.g.marks) != (effects, marks) or any(
                (each.items if isinstance(each, Zone) else vars(each)) != content for each, content in contents
            ):
                raise Entangled

    def dice(self, dice: Dice, roller: Thing | None = None, table: Table | None = None) -> Spread:
        key = (dice, roller, table) if self.is_adjusted else (dice,)
        if key not in self._thrown:
            totals = ways_of(dice)
            if self.is_adjusted and dice.terms and self._heeds_total(dice, roller, table):
                totals = totals.likeliest(self.effort.allowance // STEPS_PER_RUN).then(
                    lambda total: self.by_running(_adjusted, dice, roller, table, total)
                )
            self._thrown[key] = totals
        return self._thrown[key]

    def _heeds_total(self, dice: Dice, roller: Thing | None, table: Table | None) -> bool:
        """Triggers that get by with no total at all, and set none, would do the same with each."""
        try:
            ways, out_of = self.by_running(_sets_total, dice, roller, table)
        except AttributeError:
            self.g.replacing = ()
            self._stop_if_changed()
            return True
        return ways != {False: out_of}

    def cell(self, cell: Any, roller: Thing | None) -> Spread:
        if not isinstance(cell, Template):
            return self.dice(cell, roller) if isinstance(cell, Dice) else certain(cell)
        text = certain("")
        for part in self.g.code[cell.parts](self.g):
            quoted = self.rows(part, roller) if isinstance(part, Table) else self.cell(part, roller)
            text = self.effort.joined(text, quoted.mapped(as_text), operator.add)
        return text

    def row(self, table: Table, line: Line, roller: Thing | None) -> Spread:
        cells = self.effort.tuples(self.cell(cell, roller) for cell in line.cells.values())
        return cells.mapped(lambda values: Row(table, dict(zip(line.cells, values, strict=True))))

    def rows(self, start: Table, roller: Thing | None = None, different: int | None = None) -> Spread:
        def alone(table: Table, line: Line) -> Spread:
            return self.row(table, line, roller).mapped(lambda row: (row,))

        return self.table(start, Reading(alone, operator.add, ()), roller, different)

    def table(
        self, start: Table, reading: Reading, roller: Thing | None = None, different: int | None = None
    ) -> Spread:
        roll = _Roll(self, start, reading, roller, different is not None)
        points: dict[Point, Spread] = {((start,) * (1 if different is None else different), ()): certain(reading.empty)}
        ended: list[Spread] = []
        floor = self.effort.left - self.effort.allowance
        for throws in range(limits.ROLLS_PER_TABLE_ROLL):
            following: dict[Point, list[Spread]] = {}
            for point, so_far in points.items():
                if not point[0]:
                    ended.append(so_far)
                elif self.effort.left >= floor or not throws:
                    for after, gained in roll.step(point).items():
                        following.setdefault(after, []).append(self.effort.joined(so_far, gained, reading.join))
            points = {point: together(parts) for point, parts in following.items()}
            if not points or (throws > _LONG_ROLL and sum(each.mass for each in points.values()) < NEGLIGIBLE):
                break
        return together(ended)


class _Roll:
    """One throw at a time, as `roll_table` takes them."""

    def __init__(self, odds: Roller, start: Table, reading: Reading, roller: Thing | None, different: bool) -> None:
        self.odds, self.start, self.reading, self.roller, self.different = (
            odds,
            start,
            reading,
            roller,
            different,
        )
        self._worths: dict[Line, Spread] = {}
        self._landings: dict[Table, Spread] = {}
        self._throws: dict[tuple[Table, Taken], dict[Point, Spread]] = {}

    def _worth(self, table: Table, line: Line) -> Spread:
        if line not in self._worths:
            self._worths[line] = self.reading.of_line(table, line)
        return self._worths[line]

    def _landing(self, table: Table) -> Spread:
        if table not in self._landings:
            if table.shape.dice is None:
                raise RuleFailure(f"{table.name} is looked up, and cannot be rolled")
            totals = self.odds.dice(table.shape.dice, self.roller, table)
            self._landings[table] = totals.mapped(lambda total: tuple(covering(table, total)))
        return self._landings[table]

    def _limits_later_throws(self, table: Table, line: Line) -> bool:
        return (
            self.different
            or not self.start.shape.repeats
            or (bool(line.redirects) and self.start.shape.redirects is not None)
            or (table in line.redirects and table.shape.rerolls is not None)
        )

    def step(self, point: Point) -> dict[Point, Spread]:
        head, rest, taken = point[0][0], point[0][1:], point[1]
        if not isinstance(head, Table):
            return {(rest, taken): self._worth(*head)}
        if (head, taken) not in self._throws:
            self._throws[head, taken] = self._throw(head, taken)
        return {(parts + rest, limiting): gained for (parts, limiting), gained in self._throws[head, taken].items()}

    def _throw(self, head: Table, taken: Taken) -> dict[Point, Spread]:
        landing = self._landing(head)
        out_of, nothing = landing.out_of, certain(self.reading.empty)
        reached: dict[Point, list[tuple[int, Spread]]] = {}
        for lines, count in landing.ways.items():
            fresh = [line for line in lines if not is_spent(self.start, head, line, taken, self.different)]
            parts: list[Table | tuple[Table, Line]] = []
            for line in fresh:
                parts += [*([(head, line)] if line.cells or not line.redirects else []), *line.redirects]
            gained = nothing
            if parts and isinstance(first := parts[0], tuple):
                gained, parts = self._worth(*first), parts[1:]
            limiting = [(head, line) for line in fresh if self._limits_later_throws(head, line)]
            after = tuple(parts), tuple(sorted([*taken, *limiting], key=lambda each: each[1].place))
            if not fresh or (after == ((head,), taken) and gained == nothing):
                # It is rolled again, so the other rows share its chance.
                out_of -= count
            else:
                reached.setdefault(after, []).append((count, gained))
        if not out_of:
            raise RuleFailure(f"{head.name} has run out: every row has come up, and none may repeat")
        self.odds.effort.left -= 10 * len(landing.ways)
        return {after: mixed(cases, out_of) for after, cases in reached.items()}
