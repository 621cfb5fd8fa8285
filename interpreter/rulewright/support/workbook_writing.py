"""Writes sheets that were kept as text back into a workbook."""

import io
import re
from collections.abc import Mapping
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from rulewright.support.english import fold
from rulewright.support.spreadsheets import read_rows


def workbook_of(sheets: Mapping[str | None, str]) -> bytes:
    """A workbook from which `workbooks.sheet_text` gives each of these texts. None is the sheet that needs no title."""
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    titled = {text for title, text in sheets.items() if title}
    written: dict[str, Any] = {}
    for title, text in sorted(sheets.items(), key=lambda each: each[0] is None):
        if fold(title or "") in written or (title is None and text in titled):
            continue
        sheet = written[fold(title or "")] = book.create_sheet(title and re.sub(r"[\x00-\x1f*?:\[\]]", " ", title))
        sheet.sheet_state = "visible" if sheets.get(None, text) == text else "hidden"
        for row in read_rows(ILLEGAL_CHARACTERS_RE.sub("", text), "\t"):
            for column, value in enumerate(row.cells, 1):
                if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", value):
                    sheet.cell(row.line, column, int(value))
                elif value:
                    sheet.cell(row.line, column, value).data_type = "s"  # Or =1+1 would be a formula.
    book.active = next(sheet for sheet in book if sheet.sheet_state == "visible")
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()
