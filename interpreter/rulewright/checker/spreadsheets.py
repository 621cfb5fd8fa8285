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
            raise mistake(
                "table-shape", source.place, message, "write rows: and one file's name, or leave it out"
            )
        return altered(table, rows=_rows(*attached(rules, source.lines[0])), members=others)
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
