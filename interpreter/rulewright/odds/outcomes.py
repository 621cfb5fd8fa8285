"""The odds of whatever is typed: dice, a table, or an expression that rolls."""

from __future__ import annotations

import operator
from fractions import Fraction
from functools import cached_property
from typing import Any

import attrs

from rulewright.checker import snippets
from rulewright.checker.literals import dice_in
from rulewright.compiler.program import Program
from rulewright.model import code as c
from rulewright.model.code import Code, Effect
from rulewright.model.dice import Dice
from rulewright.model.tables import TO_ROLL_IT, Line, Table, Template
from rulewright.model.types import DICE, NUMBER, TRUTH, Many, RowType, TableType
from rulewright.model.values import Row, RuleFailure, Thing, as_json, as_text
from rulewright.odds.branching import every_way
from rulewright.odds.distributions import Effort, Spread, certain
from rulewright.odds.formulas import Follower
from rulewright.odds.tables import Entangled, Roller, unasked
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import new_machine
from rulewright.runtime.machine import Machine
from rulewright.support.english import fold, listed, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Place, did_you_mean

_STEPS = 8_000_000
# Whole rows are listed for people to read, so fewer of them are worth finding.
_STEPS_FOR_ROWS = 400_000
_TYPED = Place(snippets.TYPED, 1)
_ROLLS = Effect.CHANCE | Effect.PAUSES


@attrs.frozen(slots=False)
class Odds:
    """With chance left over, each outcome is at least as likely as it says, and others may be missing."""

    spread: Spread
    note: str = ""

    @cached_property
    def left_over(self) -> Fraction:
        return 1 - self.spread.mass

    @cached_property
    def is_numeric(self) -> bool:
        return all(type(value) in (int, Fraction) for value in self.spread.ways)

    @cached_property
    def outcomes(self) -> list[tuple[Any, Fraction]]:
        """Numbers from the lowest, and anything else from the likeliest."""
        ways, out_of = self.spread
        order = sorted(ways) if self.is_numeric else sorted(ways, key=lambda value: -ways[value])
        return [(value, Fraction(ways[value], out_of)) for value in order]

    @cached_property
    def mean(self) -> Fraction | None:
        ways = self.spread.ways
        if not self.is_numeric:
            return None
        return Fraction(sum(value * count for value, count in ways.items()), sum(ways.values()))

    def as_json(self) -> dict[str, Any]:
        return {
            "exact": not self.left_over,
            "outcomes": [{"value": as_json(value), "p": str(chance)} for value, chance in self.outcomes],
            "mean": float(self.mean) if self.left_over and self.mean is not None else as_json(self.mean),
            "left_over": str(self.left_over),
            **({"note": self.note} if self.note else {}),
        }


def odds_of(program: Program, what: str, column: str | None = None) -> Odds:
    """They are worked out in a game that is set up for the fewest players, and has not begun."""
    code, table = _subject(program, what)
    if table is None:
        if column is not None:
            raise RulewrightError(f"{what} is not a roll on a table, so it has no columns. Leave out --column.")
        odds = Odds(_spread(program, code, None, _STEPS).mapped(_by_name))
    elif column is not None:
        odds = Odds(_spread(program, code, _Rows(table, _column(table, column)), _STEPS))
    else:
        odds = Odds(_spread(program, code, _Rows(table), _STEPS_FOR_ROWS))
        if odds.left_over:
            written = _spread(program, code, _Rows(table, as_written=True), _STEPS_FOR_ROWS)
            if written.mass == 1:
                odds = Odds(written, "The dice in its rows are left unrolled. Give --column for one column's odds.")
    if not odds.spread.ways:
        raise RulewrightError(f"{what} can go too many ways to follow. Try a part of it, or `rulewright simulate`.")
    return odds


def _subject(program: Program, what: str) -> tuple[Code, Table | None]:
    """The code to follow, with its table if it gives rolled rows."""
    program.rules.texts[snippets.TYPED] = what
    code: Code
    if table := program.rules.tables.get(fold(what)):
        code = c.Const(table)
    elif (dice := dice_in(what)) is not None:
        return c.native("roll_dice", c.MACHINE, c.Const(dice), c.NONE, effect=_ROLLS), None
    else:
        body = snippets.expression(program.context, what).body
        (returned,) = body.statements
        assert isinstance(returned, c.Return)
        code = returned.value
        match body.result:
            case TableType(table):
                pass
            case Many(RowType(table, True)):
                return code, table
            case result if result == DICE:
                return c.native("roll_dice", c.MACHINE, code, c.NONE, effect=_ROLLS), None
            case _:
                return code, None
    if table.shape.dice is None:
        raise RulewrightError(f'{table} is looked up, not rolled, as in "{table}[roll d6]". {TO_ROLL_IT}')
    return c.native("roll_table", c.MACHINE, code, c.NONE, c.NONE, effect=_ROLLS), table


def _column(table: Table, typed: str) -> str:
    names = {fold(spaced(name)): name for name in table.rolled_columns}
    if name := names.get(fold(spaced(typed))):
        return name
    hint = did_you_mean(typed, names, f"it has {listed(names)}.")
    raise RulewrightError(f'{table} has no column called "{typed}"; {hint}')


def _by_name(value: Any) -> Any:
    """Things that read alike are one outcome."""
    if type(value) is tuple:
        return tuple(map(_by_name, value))
    return as_text(value) if isinstance(value, Thing) else value


class _Rows:
    """A roll's rows as one outcome. Numbers add up, any yes is yes, and the rest is listed in one order."""

    def __init__(self, table: Table, column: str | None = None, as_written: bool = False) -> None:
        columns = table.rolled_columns
        self.column = next(iter(columns)) if len(columns) == 1 and not as_written else column
        self.as_written = as_written
        of = columns[self.column] if self.column else None
        self.is_listed = of not in (NUMBER, TRUTH)
        self.empty: Any = () if self.is_listed else table.empty_cells[self.column or ""]
        self.join = self._merged if self.is_listed else operator.add if of == NUMBER else operator.or_

    @staticmethod
    def _merged(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(one + other))

    def _of_cell(self, cell: Any) -> Any:
        if cell is None or cell == "":
            return self.empty
        return (as_text(cell),) if self.is_listed else cell

    def of_row(self, row: Row) -> Any:
        return self._of_cell(row.cells.get(self.column) if self.column else row)

    def of_line(self, roller: Roller, table: Table, line: Line, who: Thing | None) -> Spread:
        if self.as_written:
            cells = {name: self._written(roller.g, name, cell) for name, cell in line.cells.items()}
            return certain(self.of_row(Row(table, cells)))
        if self.column:
            return roller.cell(line.cells.get(self.column), who).mapped(self._of_cell)
        return roller.row(table, line, who).mapped(self.of_row)

    def _written(self, g: Machine, name: str, cell: Any) -> Any:
        if isinstance(cell, Template):
            return "".join(map(as_text, g.code[cell.parts](g)))
        if isinstance(cell, Dice):
            return f"{cell} {spaced(name)}" if cell.terms else cell.bonus
        return cell

    def of_roll(self, rows: tuple[Row, ...]) -> Any:
        total = self.empty
        for row in rows:
            total = self.join(total, self.of_row(row))
        return total

    def finished(self, total: Any) -> Any:
        return (" + ".join(total) or "nothing") if self.is_listed else total


def _spread(program: Program, code: Code, rows: _Rows | None, steps: int) -> Spread:
    def fresh() -> Machine:
        g = new_machine(program, program.rules.players[0], Chance(0))
        g.logging = False
        return g

    def run(chance: Chance) -> Any:
        g = fresh()
        g.chance = chance
        value = unasked(g, program.code[whole](g))
        return rows.of_roll(value) if rows else _by_name(value)

    whole = c.Routine(snippets.TYPED, _TYPED, lambda: c.Body((), [c.Return(_TYPED, code)]))
    roller = Roller(fresh(), Effort(steps))
    follower, found = Follower(roller, _TYPED), None
    try:
        try:
            if Effect.CHANGES not in program.rules.effects.of(code):
                found = _followed(follower, code, rows)
        except (Entangled, RecursionError):
            follower.place = _TYPED
        if found is None or not found.ways:
            found = every_way(run, Effort(steps), not roller.is_adjusted)
    except Exception as error:
        if isinstance(error, RuleFailure):
            vars(error).setdefault("places", [follower.place])
        raise program.failure(error) from None
    return found.mapped(rows.finished) if rows else found


def _followed(follower: Follower, code: Code, rows: _Rows | None) -> Spread:
    if rows is None:
        return follower.of(code, {})
    return follower.each_item(
        code,
        {},
        lambda row: certain(rows.of_row(row)),
        rows.join,
        rows.empty,
        lambda table, line, who: rows.of_line(follower.roller, table, line, who),
    )
