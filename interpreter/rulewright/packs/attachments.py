"""A table's rows from a CSV file or a workbook beside the rules, as spreadsheets save them."""

from __future__ import annotations

import re

from rulewright.model.ruleset import Ruleset
from rulewright.packs.given_decks import path_of_list
from rulewright.support import limits
from rulewright.support.english import plain
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Mistake, Place, Problem, mistake
from rulewright.support.spreadsheets import filled, names_workbook, plain_cell, read_rows, separator_of
from rulewright.support.typed_dates import is_part_of_a_date, range_behind
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import altered
from rulewright.syntax.steps import Unreadable

# 1.200 is left out, since in half the world it means 1200.
_FIGURE = re.compile(r"(?![1-9]\d{0,2}\.\d{3}$)[+-]?\d+(\.\d+)?|\d{1,3}(,\d{3})+|\d*d\d+.*|-")
# 2,5 and 1 200 and 1.2E+03 and the like.
_ANY_FIGURE = re.compile(r"[+-]?\d+([.,' ]\d+)*(E[+-]\d+)?", re.IGNORECASE)
_DICE = re.compile(r"\d*d(\d+|%)\b.*", re.IGNORECASE)


def attached(rules: Ruleset, name: d.Written) -> tuple[str, str]:
    """A file beside the rules: what to call it in a message, and its text."""
    given = name.text.strip('"“”')
    try:
        text = rules.pack_of(name.place).attachment(given)
    except RulewrightError as error:
        message, _, hint = str(error).partition("; ")
        raise mistake("missing-file", name.place, message, hint) from None
    shown = path_of_list(name.place.file) or re.sub(r"[^/\\]*$", lambda _: given, name.place.file, count=1)
    rules.texts[shown] = text
    rules.file_packs[shown] = rules.pack_of(name.place)
    return shown, text


def with_rows_from_file(rules: Ruleset, table: d.Table) -> d.Table:
    sources = [each for each in table.members if isinstance(each, d.Field) and each.label == "rows"]
    if not sources:
        return table
    others = [each for each in table.members if each not in sources]
    source = sources[-1]
    try:
        if table.rows or len(sources) > 1 or len(source.lines) != 1:
            message = "a table has its rows under it, or in one file"
            raise mistake("table-shape", source.place, message, "write rows: and one file's name, or leave it out")
        file, text = attached(rules, source.lines[0])
        separator = separator_of(text)
        rows = _rows(file, text, separator)
        if rows and names_workbook(file):
            rows[1:] = [_without_dates(rules, rows[0], row) for row in rows[1:]]
        _check_numbers(rules, rows, separator)
        return altered(table, rows=rows, members=others)
    except Mistake as error:
        rules.report(error)
        return altered(table, members=[*others, Unreadable(source.place)])


def _rows(file: str, text: str, separator: str) -> list[d.Row]:
    """The heading and the rows below it."""
    rows = []
    for row in read_rows(text, separator):
        if row.is_broken:
            message = "a cell in this row has a quotation mark that is not closed, or is too long"
            raise mistake("table-shape", Place(file, row.line), message, "check its quotes")
        if filled(row.cells):
            rows.append((Place(file, row.line), [plain_cell(cell) for cell in row.cells]))
    rows = rows[_heading_at([cells for _, cells in rows]) :]
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
    if len(used) > limits.TABLE_COLUMNS:
        raise too_many_columns(rows[0][0])
    return [d.Row(place, [d.Written(place, cells[at]) for at in used if at < len(cells)]) for place, cells in rows]


def too_many_columns(heading: Place) -> Mistake:
    message = f"this table has more than {limits.TABLE_COLUMNS} columns"
    return mistake("too-large", heading, message, "split it into several tables")


def _heading_at(rows: list[list[str]]) -> int:
    """A title may stand above the heading, which is dice over a number, or else the first row of several cells."""
    starts = [at for at, cells in enumerate(rows) if filled(cells) > 1]
    keys = [next(filter(None, cells)) for cells in rows]
    for at in starts:
        below = keys[at + 1] if at + 1 < len(keys) else ""
        if _DICE.fullmatch(keys[at]) and re.match(r"-?\d", below) and not _DICE.fullmatch(below):
            return at
    return starts[0] if starts else 0


def _check_numbers(rules: Ruleset, rows: list[d.Row], separator: str) -> None:
    """A spreadsheet's own ways of writing numbers would otherwise turn a column into text, or misread it."""

    def is_plain(text: str) -> bool:
        # Where semicolons part the cells, a comma is a decimal point.
        return bool(_FIGURE.fullmatch(plain(text))) and not (separator == ";" and re.fullmatch(r"\d+,\d+", text))

    for at, heading in enumerate(rows[0].cells[1:] if rows else (), 1):
        cells = [row.cells[at] for row in rows[1:] if at < len(row.cells) and row.cells[at].text]
        odd = [cell for cell in cells if not is_plain(cell.text) and not cell.text.lower().startswith("roll")]
        is_numbers = sum(not _ANY_FIGURE.fullmatch(cell.text) for cell in odd) * 2 < len(cells)
        for cell in odd if is_numbers and ":" not in heading.text else ():
            hint = f"write it as 1200 or 2.5, or head the column {heading.text}: text"
            message = f'"{cell.text}" is not plainly a number, and {heading.text} is a column of numbers'
            rules.report(mistake("bad-value", cell.place, message, hint))


def _without_dates(rules: Ruleset, heading: d.Row, row: d.Row) -> d.Row:
    """Under dice a date can only have been a range. Elsewhere it may have been 1-2, 1/2 or 2/1."""
    cells = list(row.cells)
    if cells and (span := range_behind(cells[0].text)) and re.search(r"\b\d*[dD](\d|%)", heading.cells[0].text):
        cells[0] = d.Written(row.place, span)
    for cell in cells:
        if is_part_of_a_date(cell.text):
            message = f'"{cell.text}" is a date, which a spreadsheet makes of a range or a fraction'
            hint = "format that column as text, and type it again"
            rules.report(Problem("bad-value", cell.place, message, hint, "warning"))
    return d.Row(row.place, cells)
