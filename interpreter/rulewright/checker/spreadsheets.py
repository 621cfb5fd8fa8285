"""A table's rows from a CSV or TSV file beside the rules, as spreadsheets save them."""

from __future__ import annotations

import contextlib
import csv
import io
import re

from rulewright.model.ruleset import Ruleset
from rulewright.support import limits
from rulewright.support.cells import SEPARATORS, plain_cell
from rulewright.support.english import plain
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Mistake, Place, mistake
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
    shown = re.sub(r"[^/\\]*$", lambda _: given, name.place.file, count=1)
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
        rows, separator = _rows(*attached(rules, source.lines[0]))
        _check_numbers(rules, rows, separator)
        return altered(table, rows=rows, members=others)
    except Mistake as error:
        rules.report(error)
        return altered(table, members=[*others, Unreadable(source.place)])


def _rows(file: str, text: str) -> tuple[list[d.Row], str]:
    """The heading and the rows below it, and the separator that parts their cells."""
    declared = re.match(r'"?sep=(.)"?\n', text)
    body = text[declared.end() - 1 :] if declared else text
    readings = {each: _read(file, body, each) for each in (declared[1] if declared else SEPARATORS)}
    separator = max(readings, key=lambda each: sum(_filled(cells) > 1 for _, cells in readings[each]))
    _check_quotes(file, body, separator)
    rows = readings[separator][_heading_at([cells for _, cells in readings[separator]]) :]
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
    if len(used) > limits.TABLE_COLUMNS:
        raise too_many_columns(rows[0][0])
    table = [d.Row(place, [d.Written(place, cells[at]) for at in used if at < len(cells)]) for place, cells in rows]
    return table, separator


def too_many_columns(heading: Place) -> Mistake:
    message = f"this table has more than {limits.TABLE_COLUMNS} columns"
    return mistake("too-large", heading, message, "split it into several tables")


def _heading_at(rows: list[list[str]]) -> int:
    """A title may stand above the heading, which is dice over a number, or else the first row of several cells."""
    starts = [at for at, cells in enumerate(rows) if _filled(cells) > 1]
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


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _read(file: str, text: str, separator: str) -> list[tuple[Place, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    # What stops the reader is for _check_quotes to report, if this turns out to be the separator.
    with contextlib.suppress(csv.Error):
        for cells in reader:
            if any(texts := [plain_cell(cell) for cell in cells]):
                rows.append((Place(file, line), texts))
            line = reader.line_num + 1
    return rows


def _check_quotes(file: str, text: str, separator: str) -> None:
    """A quotation mark that is never closed would swallow the rows below it."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Text after a closing quote, as in "Old" rope, harms nothing while it stays on its line.
            if reader.line_num > line or "expected after" not in str(error):
                message = "a cell in this row has a quotation mark that is not closed, or is too long"
                raise mistake("table-shape", Place(file, line), message, "check its quotes") from None
