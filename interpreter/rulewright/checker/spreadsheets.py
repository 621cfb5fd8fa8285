"""A table's rows from a CSV or TSV file beside the rules, as spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re

from rulewright.model.ruleset import Ruleset
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Mistake, Place, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import altered
from rulewright.syntax.steps import Unreadable

# 1.200 is left out, since in half the world it means 1200.
_FIGURE = re.compile(r"(?![1-9]\d{0,2}\.\d{3}$)[+-]?\d+(\.\d+)?|\d{1,3}(,\d{3})+|\d*d\d+.*|-")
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
        rows = _rows(*attached(rules, source.lines[0]))
        _check_numbers(rules, rows)
        return altered(table, rows=rows, members=others)
    except Mistake as error:
        rules.report(error)
        return altered(table, members=[*others, Unreadable(source.place)])


def _rows(file: str, text: str) -> list[d.Row]:
    declared = re.match(r"sep=(.)\n", text)
    body = text[declared.end() - 1 :] if declared else text
    readings = [_read(file, body, separator) for separator in (declared[1] if declared else "\t;,|")]
    # The separator is the one that parts the most rows; on a tie, the one least likely to be in a cell.
    rows = max(readings, key=lambda rows: sum(_filled(row) > 1 for row in rows))
    # A title may stand above the heading row.
    starts = [at for at, row in enumerate(rows) if _filled(row) > 1]
    dice = [at for at in starts if _DICE.fullmatch(next(cell.text for cell in rows[at].cells if cell.text))]
    rows = rows[min(dice[:1] or starts[:1] or [0]) :]
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell.text})
    return [d.Row(row.place, [row.cells[at] for at in used if at < len(row.cells)]) for row in rows]


def _check_numbers(rules: Ruleset, rows: list[d.Row]) -> None:
    """A spreadsheet's own ways of writing numbers would otherwise turn a column into text, or misread it."""
    for at, heading in enumerate(rows[0].cells[1:] if rows else (), 1):
        cells = [row.cells[at] for row in rows[1:] if at < len(row.cells) and row.cells[at].text]
        odd = [cell for cell in cells if not _FIGURE.fullmatch(cell.text) and not cell.text.lower().startswith("roll")]
        for cell in odd if len(odd) * 2 < len(cells) and ":" not in heading.text else ():
            hint = f"write it as 1200 or 2.5, or head the column {heading.text}: text"
            message = f'"{cell.text}" is not plainly a number, and the rest of {heading.text} are'
            rules.report(mistake("bad-value", cell.place, message, hint))


def _filled(row: d.Row) -> int:
    return sum(bool(cell.text) for cell in row.cells)


def _read(file: str, text: str, separator: str) -> list[d.Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            place, line = Place(file, line), reader.line_num + 1
            # A leading apostrophe, or ="...", is how a spreadsheet is kept from making 1-2 a date.
            texts = [
                re.sub(r'^\'(?=[\d+=@-])|^="(.*)"$', lambda found: found[1] or "", " ".join(cell.split()))
                for cell in cells
            ]
            if any(texts):
                rows.append(d.Row(place, [d.Written(place, cell) for cell in texts]))
    except csv.Error as error:
        raise mistake(
            "table-shape", Place(file, line), f"this row cannot be read: {error}", "check its quotes"
        ) from None
    return rows
