"""The rows and cells of a CSV file or a workbook. A workbook is read as the CSV text of one of its sheets."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.support.files import decode

# The one least likely to stand inside a cell comes first.
SEPARATORS = "\t;,|"
_GUARD = re.compile(r"""^'(?=[=+\-@\d])|^="(.*)"$""")
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n')
_WORKBOOK = re.compile(r"(.*?\.xlsx)(?:\s*#\s*([^/\\]+))?", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


class Row(NamedTuple):
    line: int
    last_line: int
    cells: list[str]
    # A quotation mark is not closed, and may have swallowed the rows below; or a cell is too long.
    is_broken: bool = False
    # Text follows a closing quote, as in "Old" rope.
    has_stray_quote: bool = False


def file_and_sheet(name: str) -> tuple[str, str | None]:
    """`loot.xlsx#Gems` names one sheet of a workbook."""
    match = _WORKBOOK.fullmatch(name)
    return (match[1], match[2]) if match else (name, None)


def names_workbook(name: str) -> bool:
    return bool(_WORKBOOK.fullmatch(name))


def text_of(data: bytes, name: str) -> str:
    """The text of a table or a list, whether it was saved as text or as a workbook."""
    if data.startswith(b"PK\x03\x04") and (names_workbook(name) or b"xl/workbook.xml" in data):
        from rulewright.support.workbooks import sheet_text

        return sheet_text(data, *file_and_sheet(name))
    return decode(data, name)


def separator_of(text: str) -> str:
    """The one that the first line declares, or else the one that parts the most rows."""
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared[1]
    return max(SEPARATORS, key=lambda each: sum(filled(row.cells) > 1 for row in read_rows(text, each)))


def read_rows(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    """Every row, empty ones too, with its cells as they were saved."""
    if declared := _DECLARED_SEPARATOR.match(text):
        text = text[declared.end() - 1 :]
    lines = io.StringIO(text).readlines()
    # A quotation mark that is never closed takes in this extra line.
    reader = csv.reader([*lines, ""], delimiter=separator, skipinitialspace=True)
    while (start := reader.line_num) < len(lines):
        try:
            cells, is_broken = next(reader), reader.line_num > len(lines)
        except csv.Error:
            cells, is_broken = [], True
        own = lines[start : reader.line_num]
        stray = _stray_quote_at(own, separator)
        yield Row(first_line + start, first_line + start + len(own) - 1, cells, is_broken or stray > 1, stray > 0)


def _stray_quote_at(lines: list[str], separator: str) -> int:
    """Which of a row's lines has a quotation mark out of place, counted from 1. With none, 0."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        next(reader)
    except csv.Error:
        return reader.line_num
    return 0


def cells_in(line: str, separator: str) -> list[str]:
    return next((row.cells for row in read_rows(line, separator)), [])


def filled(cells: list[str]) -> int:
    return sum(bool(plain_cell(cell)) for cell in cells)


def plain_cell(cell: str) -> str:
    """On one line, and without the ' or ="..." that keeps a spreadsheet from making 1-2 a date."""
    return _GUARD.sub(r"\1", " ".join(cell.split()))


def is_quoted(cell: str) -> bool:
    return bool(_QUOTED.fullmatch(cell))


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if is_quoted(cell) else cell
