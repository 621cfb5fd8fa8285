"""Rolling dice and tables, and looking tables up."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from rulewright.model.dice import Dice, Number, possible_totals
from rulewright.model.tables import KeyRange, Line, Table, Template
from rulewright.model.values import Row, RuleFailure, Thing, as_text
from rulewright.runtime import numbers
from rulewright.runtime.asking import Pending, pose
from rulewright.runtime.events import announce, is_heard
from rulewright.runtime.machine import PAUSED, Machine
from rulewright.runtime.things import new
from rulewright.support import limits

_THROWING, _ADJUSTING = 1, 2
_ROWS_KEPT = 1000
_STEPS_PER_THROW = 10


def roll_dice(
    g: Machine,
    dice: Dice,
    roller: Thing | None,
    table: Table | None = None,
    allowed: Container[int] | None = None,
    thrown: tuple[int, ...] = (),
    throw: Thing | None = None,
    pc: int = 0,
    reply: Any = None,
) -> Any:
    """Each group of like dice is one throw, asked for as a total where people roll."""
    if g.draw and len(dice.terms) == 1 and not g.program.throw_event:
        number, sides, factor, manner = dice.terms[0]
        if number == 1 and not manner:
            return (int(g.draw() * sides) + 1) * factor + dice.bonus
    if pc == _THROWING:
        thrown += (reply,)
    while len(thrown) < len(dice.terms):
        term = dice.terms[len(thrown)]
        total = g.chance.throw(term, allowed)
        if total is None:
            what = f"Roll {term.in_words}" + (f" on {table.name}" if table else "")
            asked = (term.number, term.sides, 1, term.manner) if term.manner else (term.number, term.sides)
            total = pose(g, Pending("dice", what, who=roller, at_least=term.lowest, at_most=term.highest, dice=asked))
            if total is PAUSED:
                g.frames.append(
                    (roll_dice, _THROWING, {"dice": dice, "roller": roller, "table": table, "thrown": thrown})
                )
                return PAUSED
        if not term.lowest <= total <= term.highest:
            raise RuleFailure(f"{term.notation} cannot come up {total}")
        thrown += (total,)
    value = dice.bonus + sum([total * term.factor for total, term in zip(thrown, dice.terms, strict=True)])
    event = g.program.throw_event
    if pc != _ADJUSTING and event and dice.terms and is_heard(g, event):
        throw = new_throw(g, dice, roller, table, value)
        if announce(g, event, (throw,)) is PAUSED:
            kept = {"dice": dice, "roller": roller, "table": table, "thrown": thrown, "throw": throw}
            g.frames.append((roll_dice, _ADJUSTING, kept))
            return PAUSED
    result = value if throw is None else counts_as(throw, dice)
    if g.logging and dice.terms and table is None:
        g.note(
            "roll",
            f"{_rolls(roller)} {dice}: {as_text(result)}" + (f" (it came up {value})" if result != value else ""),
        )
    return result


def new_throw(g: Machine, dice: Dice, roller: Thing | None, table: Table | None, value: Number) -> Thing:
    fields = {"value": value, "lowest": dice.lowest, "highest": dice.highest, "table": table, "roller": roller}
    return new(g, g.rules.kinds["throw"], fields.items())


def counts_as(throw: Thing, dice: Dice) -> Number:
    return numbers.clamp(throw.value, dice.lowest, dice.highest)


def roll_die(g: Machine, sides: Number, roller: Thing | None) -> Any:
    """One die whose sides are worked out."""
    if g.draw and type(sides) is int and 0 < sides <= limits.SIDES and not g.program.throw_event:
        return int(g.draw() * sides) + 1
    return roll_dice(g, numbers.dice(1, Dice.of(sides)), roller)


def _rolls(roller: Thing | None) -> str:
    return f"{roller.name} rolls" if roller else "Rolled"


def covering(table: Table, value: Any) -> list[Line]:
    if isinstance(table.shape.lines[0].key, KeyRange):
        return table.lines_at(value)
    return [line for line in table.shape.lines if line.key in (value, getattr(value, "origin_", value))]


def _text_of(g: Machine, cell: Any) -> Any:
    return "".join(map(as_text, g.code[cell.parts](g))) if isinstance(cell, Template) else cell


def written_cells(g: Machine, line: Line) -> dict[str, Any]:
    """With no dice rolled."""
    return {name: _text_of(g, cell) for name, cell in line.cells.items()}


def _row(g: Machine, table: Table, line: Line, key: Any) -> Row:
    return Row(table, {table.shape.key_name: key, **written_cells(g, line)})


def look_up(g: Machine, table: Table, key: Any) -> Row:
    if row := table.looked_up.get(key):
        return row
    lines = covering(table, key)
    if not lines:
        raise RuleFailure(f"{table.name} has no row for {as_text(key)}")
    row = _row(g, table, lines[0], key)
    is_fixed = not any(isinstance(cell, Template) for cell in lines[0].cells.values())
    if is_fixed and type(key) is int and len(table.looked_up) < _ROWS_KEPT:
        table.looked_up[key] = row
    return row


def rows(g: Machine, table: Table) -> tuple[Row, ...]:
    def key(line: Line) -> Any:
        return next(end for end in line.key if end is not None) if isinstance(line.key, KeyRange) else line.key

    return tuple(_row(g, table, line, key(line)) for line in table.shape.lines)


def outcomes(g: Machine, table: Table) -> tuple[Row, ...]:
    """The rows on which a roll can end."""
    return tuple(
        Row(each, written_cells(g, line)) for each in table.reachable for line in each.shape.lines if line.cells
    )


def text_cells(row: Row | None) -> tuple[str, ...]:
    cells = row.cells.items() if row else ()
    return tuple(as_text(each) for _, each in cells if isinstance(each, str | Thing) and each not in ("", "-"))


def in_words(rows: tuple[Row, ...]) -> tuple[str, ...]:
    """Each row as a line of wording. Its text cells are sentences, and its figures come last, with their signs."""

    def line(row: Row) -> str:
        figures = [(name, each) for name, each in row.cells.items() if each and not isinstance(each, str | Thing)]
        told = [
            f"+{each} {name}"
            if isinstance(each, Dice)
            else "+" * (each is not True and each > 0) + as_text(Row(row.table, {name: each}))
            for name, each in figures
        ]
        parts = list(filter(None, [*text_cells(row), ", ".join(told)])) or ["Nothing"]
        return " ".join([*(each if each[-1] in ".!?:" else f"{each}." for each in parts[:-1]), parts[-1]])

    return tuple(map(line, rows))


def cell(row: Row | None, name: str, otherwise: Any) -> Any:
    if row is None:
        raise RuleFailure(f"there is no row here to read {name} from")
    return row.cells.get(name, otherwise)


def is_spent(start: Table, table: Table, line: Line, taken: tuple[tuple[Table, Line], ...], different: bool) -> bool:
    """Whether this row must be rolled again, given the rows that the roll has come to so far."""
    if not line.redirects:
        return (different or not start.shape.repeats) and any(line.cells == other.cells for _, other in taken)
    if different and table in line.redirects:
        return True
    if start.shape.redirects is not None and sum(bool(other.redirects) for _, other in taken) >= start.shape.redirects:
        return True
    rerolls = sum(source is table and table in other.redirects for source, other in taken)
    return table in line.redirects and table.shape.rerolls is not None and rerolls >= table.shape.rerolls


def roll_table(
    g: Machine,
    start: Table,
    roller: Thing | None,
    different: Number | None,
    queue: tuple[Any, ...] = (),
    taken: tuple[tuple[Table, Line], ...] = (),
    found: tuple[Row, ...] = (),
    pc: int = 0,
    reply: Any = None,
) -> Any:
    """The queue holds tables still to roll and rows still to fill in. A redirect goes to its front."""
    if pc == 0:
        queue = (start,) * (1 if different is None else numbers.whole(different))
    while queue:
        head = queue[0]
        if pc == 0:
            g.spend(_STEPS_PER_THROW)
            reply = _roll_head(g, start, head, roller, taken, different is not None)
            if reply is PAUSED:
                kept = {
                    "start": start,
                    "roller": roller,
                    "different": different,
                    "queue": queue,
                    "taken": taken,
                }
                g.frames.append((roll_table, 1, {**kept, "found": found}))
                return PAUSED
        pc = 0
        if isinstance(head, Row):
            found, queue = (*found, reply), queue[1:]
            continue
        lines = covering(head, reply)
        fresh = [line for line in lines if not is_spent(start, head, line, taken, different is not None)]
        g.note(
            "roll",
            f"{_rolls(roller)} {as_text(reply)} on {head.name}" + ("" if fresh else ", and must roll again"),
        )
        if fresh:
            following = [
                part
                for line in fresh
                for part in (
                    *([Row(head, line.cells)] if line.cells or not line.redirects else []),
                    *line.redirects,
                )
            ]
            queue, taken = (*following, *queue[1:]), (*taken, *((head, line) for line in fresh))
            if len(taken) > limits.ROLLS_PER_TABLE_ROLL:
                raise RuleFailure(f"a roll on {start.name} does not end; give the table a line such as rerolls: 3")
    return found


def _roll_head(g: Machine, start: Table, head: Table | Row, roller: Thing | None, taken: Any, different: bool) -> Any:
    if isinstance(head, Row):
        return _fill_row(g, head, roller)
    dice = head.shape.dice
    if dice is None:
        raise RuleFailure(f"{head.name} is looked up, and cannot be rolled")
    usable = [line for line in head.shape.lines if not is_spent(start, head, line, taken, different)]
    if not usable:
        raise RuleFailure(f"{head.name} has run out: every row has come up, and none may repeat")
    allowed = None
    if len(usable) < len(head.shape.lines) and len(dice.terms) == 1 and (dice.bonus, *dice.terms[0][2:]) == (0, 1, ""):
        allowed = {int(total) for total in possible_totals(dice) if any(line.key.covers(total) for line in usable)}
    return roll_dice(g, dice, roller, head, allowed)


def _fill_row(
    g: Machine, row: Row, roller: Thing | None, done: tuple[Any, ...] = (), pc: int = 0, reply: Any = None
) -> Any:
    """Roll the dice in a row's cells, and the dice and tables that its text quotes."""
    cells = {name: g.code[each.parts](g) if isinstance(each, Template) else (each,) for name, each in row.cells.items()}
    parts = [(part, isinstance(row.cells[name], Template)) for name, each in cells.items() for part in each]
    done += (reply,) if pc else ()
    for part, is_quoted in parts[len(done) :]:
        if isinstance(part, Dice):
            part = roll_dice(g, part, roller)
        elif isinstance(part, Table) and is_quoted:
            part = roll_table(g, part, roller, None)
        if part is PAUSED:
            g.frames.append((_fill_row, 1, {"row": row, "roller": roller, "done": done}))
            return PAUSED
        done += (part,)
    values = iter(done)
    filled = {name: [next(values) for _ in each] for name, each in cells.items()}
    is_text = {name for name, each in row.cells.items() if isinstance(each, Template)}
    return Row(
        row.table,
        {name: "".join(map(as_text, each)) if name in is_text else each[0] for name, each in filled.items()},
    )
