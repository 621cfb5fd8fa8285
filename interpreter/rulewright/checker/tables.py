"""Reads a table's headings and cells."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from rulewright.checker.context import Context
from rulewright.checker.expressions import text_parts
from rulewright.checker.literals import dice_in, read_value
from rulewright.checker.scope import Scope
from rulewright.checker.table_coverage import check_keys, check_totals
from rulewright.model import code as c
from rulewright.model.dice import Dice, possible_totals
from rulewright.model.tables import BY_DIGITS, KeyRange, Line, Shape, Table, Template, empty_value
from rulewright.model.types import BROKEN, DICE, NUMBER, TEXT, TRUTH, Type
from rulewright.model.values import number_in
from rulewright.packs.attachments import too_many_columns
from rulewright.support import limits
from rulewright.support.english import NUMBER_WORDS, counted, fold, listed, plain
from rulewright.support.problems import Mistake, Place, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax.declarations import Written
from rulewright.syntax.dice import NOTATION, read_dice
from rulewright.syntax.span import Span
from rulewright.syntax.steps import Prose, Unreadable

_RANGE = re.compile(r"(-?\d+)\s*(?:-+|to|\.\.)\s*(-?\d+)|(-?\d+)\s*(\+|or more|or less)|(-?\d+)")
_TIMES = r"(?:again|once|twice|(?:\w+) times)(?: more)?"
_REDIRECT = re.compile(rf"(?:roll|go to)(?: ({_TIMES}))?(?: (and )?on (.+))?|reroll", re.IGNORECASE)
_SETTINGS: dict[str, Type] = {"redirects": NUMBER, "rerolls": NUMBER, "repeats": TRUTH, "overlaps": TRUTH}


def read_table(context: Context, table: Table) -> Shape:
    node, shape = table.node, Shape()
    errors = len(context.rules.errors)
    for field in node.members:
        if isinstance(field, d.Field):
            context.attempt(partial(_setting, context, shape, field), None)
    if any(isinstance(member, Unreadable) for member in node.members) and not node.rows:
        shape.broken = True
        return shape
    if len(node.rows) < 2:
        hint = "write a heading row such as | d6 | result |, and rows under it"
        context.rules.report(mistake("table-shape", node.place, "this table has no rows", hint))
        shape.broken = True
        return shape
    heading, *rows = node.rows
    width = len(heading.cells)
    if width > limits.TABLE_COLUMNS:
        context.rules.report(too_many_columns(heading.place))
        shape.broken = True
        return shape
    for row in rows:
        if any(cell.text for cell in row.cells[width:]):
            message = f"this row has {counted(len(row.cells), 'cell')}, and the heading has {width}"
            context.rules.report(
                mistake("table-shape", row.cells[width].place, message, "write \\| for a bar in a cell")
            )
    grid = [[*row.cells, *[Written(row.place, "")] * width][:width] for row in rows]
    names = [_column(context, cell) for cell in heading.cells]
    shape.headings = [cell.text.partition(":")[0].strip() for cell in heading.cells]
    shape.dice = context.attempt(lambda: _dice_of(heading.cells[0]), None)
    shape.key_name = "roll" if shape.dice else names[0][0]
    numeric_keys = shape.dice or sum(bool(_RANGE.fullmatch(plain(cells[0].text))) for cells in grid) * 2 > len(grid)
    shape.key_type = names[0][1] or (NUMBER if numeric_keys else TEXT)
    for at, (name, declared) in enumerate(names[1:], 1):
        if name in shape.columns or not name:
            message = f"two columns are called {name}" if name else "this column has no heading"
            context.rules.report(mistake("table-shape", heading.cells[at].place, message, "give each its own"))
        texts = [cells[at].text for cells in grid if cells[at].text and not (shape.dice and _redirect(cells[at]))]
        shape.columns[name or str(at)] = declared or _column_type(texts)
    shape.lines = [_line(context, table, shape, row, cells) for row, cells in zip(rows, grid, strict=True)]
    shape.broken = len(context.rules.errors) > errors or any(not isinstance(m, d.Field | Prose) for m in node.members)
    if not shape.broken:
        check_keys(context, shape)
        if shape.dice and shape.key_type == NUMBER:
            shape.dice = _as_meant(context, shape, shape.dice, heading.cells[0].place)
            _check_dice(context, shape, shape.dice, heading.cells[0].place)
    return shape


def _dice_of(heading: Written) -> Dice | None:
    text = heading.text.lower()
    if re.fullmatch(NOTATION, text):
        try:
            read_dice(text)
        except ValueError as error:
            raise mistake("too-large", heading.place, "these dice cannot be rolled", str(error)) from None
    return dice_in(text) if "d" in text else None


def _as_meant(context: Context, shape: Shape, dice: Dice, heading: Place) -> Dice:
    """d66 is two d6 read as digits, unless the rows cover every number from 1 to 66."""
    if dice not in BY_DIGITS:
        return dice
    if all(any(line.key.covers(total) for line in shape.lines) for total in possible_totals(dice)):
        message = f"this is rolled as one die with {dice.highest} sides, since its rows cover every number"
        hint = f"for a d6 for each digit, start the rows at {BY_DIGITS[dice].lowest}"
        context.warn("ambiguous", heading, message, hint)
        return dice
    ends = {end for line in shape.lines for end in line.key if end is not None}
    return BY_DIGITS[dice] if ends <= set(possible_totals(BY_DIGITS[dice])) else dice


def _check_dice(context: Context, shape: Shape, dice: Dice, heading: Place) -> None:
    if dice.highest - dice.lowest > limits.TABLE_RESULTS:
        message = f"these dice have more than {limits.TABLE_RESULTS:,} results, which is too many for a table"
        context.rules.report(mistake("too-large", heading, message, "use smaller dice"))
    else:
        check_totals(context, shape, possible_totals(dice), heading)


def _setting(context: Context, shape: Shape, field: d.Field) -> None:
    if field.label in ("formerly", "also"):
        return
    if field.label not in _SETTINGS or len(field.lines) != 1:
        hint = did_you_mean(field.label, _SETTINGS, f"a table can have {listed(_SETTINGS, 'or')}")
        raise mistake("unknown-field", field.place, f'a table has no "{field.label}"', hint)
    setattr(shape, field.label, read_value(context, field.lines[0], _SETTINGS[field.label]))


def _column(context: Context, cell: Written) -> tuple[str, Type | None]:
    name, colon, _ = cell.text.partition(":")
    word = re.sub(r"\W+", "_", name.strip().lower()).strip("_")
    if not colon:
        return word, None
    written = Span.of(cell.part(len(name) + 1, len(cell.text)))
    return word, context.attempt(lambda: context.type_named(written.as_type()), BROKEN)


def _column_type(texts: list[str]) -> Type:
    texts = [text for text in texts if plain(text) != "-"]
    if texts and all(re.search(r"\d", text) and number_in(text) is not None for text in texts):
        return NUMBER
    return DICE if texts and all(dice_in(text) for text in texts) else TEXT


def _redirect(cell: Written) -> re.Match[str] | None:
    found = _REDIRECT.fullmatch(plain(cell.text).removesuffix("."))
    return found if found and found[0].lower() not in ("roll", "go to") else None


def _line(context: Context, table: Table, shape: Shape, row: d.Row, cells: list[Written]) -> Line:
    line = Line(row.place, context.attempt(lambda: _key(context, shape, cells[0]), None), {})
    for cell, (name, of) in zip(cells[1:], shape.columns.items(), strict=False):
        try:
            if shape.dice and (found := _redirect(cell)):
                line.redirects += _targets(context, table, cell, found)
            elif cell.text and (of == TEXT or plain(cell.text) != "-"):
                line.cells[name] = _cell(context, table, row, cell, of)
        except Mistake as error:
            context.rules.report(error)
    if line.cells or not line.redirects:
        line.cells = {name: line.cells.get(name, empty_value(of)) for name, of in shape.columns.items()}
    return line


def _key(context: Context, shape: Shape, cell: Written) -> Any:
    if shape.key_type != NUMBER:
        return read_value(context, cell, shape.key_type)
    found = _RANGE.fullmatch(plain(cell.text))
    if not found or len(cell.text) > 60:
        hint = "write 3, or 3-5, or 10+, or 2 or less"
        if re.search(r"\d[-/ ][A-Za-z]{3}\b|\b[A-Za-z]{3}[- ]\d|\d+[-/.]\d+[-/.]\d", cell.text):
            hint = "a spreadsheet may have made the range a date; format that column as text, and type it again"
        raise mistake("bad-value", cell.place, f'"{cell.text}" is not a number or a range', hint)

    def figure(text: str) -> int:
        # On percentile dice, 00 is the highest face.
        return 10 ** len(text) if shape.dice and len(text) > 1 and not text.strip("0") else int(text)

    if found[3]:
        return KeyRange(None, figure(found[3])) if found[4] == "or less" else KeyRange(figure(found[3]), None)
    low, high = figure(found[1] or found[5]), figure(found[2] or found[5])
    if low > high:
        raise mistake("bad-value", cell.place, "this range runs backwards", f"write {high}-{low}")
    return KeyRange(low, high)


def _targets(context: Context, table: Table, cell: Written, found: re.Match[str]) -> tuple[Table, ...]:
    word = (found[1] or "once").split()[0].lower()
    times = {"again": 1, "once": 1, "twice": 2, **NUMBER_WORDS}.get(word) or number_in(word)
    if not isinstance(times, int) or not 0 < times <= 100:
        raise mistake("bad-value", cell.place, "roll how many times?", "write roll twice, or roll 3 times")
    if not found[3]:
        return (table,) * times
    written = cell.part(*found.span(3))
    names = [found[3]] if context.table(found[3], cell.place) else re.split(r",\s*| and (?:on )?", found[3])
    targets = []
    for name in names:
        target = context.table(name, cell.place) or context.table(re.sub(r"^the | table$", "", fold(name)), cell.place)
        if target is None:
            raise context.unknown("table", name, written.place, map(str, context.rules.tables.values()))
        targets.append(target)
    return ((table,) * times + tuple(targets)) if found[2] else tuple(targets) * times


def _cell(context: Context, table: Table, row: d.Row, cell: Written, of: Type) -> Any:
    if of != TEXT:
        return read_value(context, cell, of)
    if "{" not in cell.text:
        return re.sub(r"\\(.)", r"\1", cell.text)
    stretch = Span.of(cell)
    # A table is named in braces as its own heading has it, or in lower case.
    for found in re.finditer(r"\{([a-z][\w ]*)\}", stretch.code):
        if context.table(found[1], cell.place) and not context.value(found[1], cell.place):
            stretch.text = stretch.text[: found.start(1)] + found[1].title() + stretch.text[found.end(1) :]
    parsed = row.quoting.get(cell.text)
    text = parsed if parsed and stretch.text == cell.text else stretch.as_text(markdown=False)
    if text.literal is not None:
        return text.literal

    def build() -> c.Body:
        parts = text_parts(Scope.of(context, "formula"), text)
        context.demand(parts, c.Effect.PURE, cell.place, "a cell (write {d4}, and it is rolled with its row)")
        return c.Body((), [c.Return(cell.place, parts)])

    return Template(context.routine(f"{table.name}: a cell", cell.place, build))
