"""An .xlsx workbook's sheets as tab-separated text, with a line for each row."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from rulewright.support import limits
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.typed_dates import date_text

# Colours, locales and literal text, which say nothing of how a value is shown.
_FORMAT_ASIDES = re.compile(r'\[[^\]]*\]|"[^"]*"|\\.|;.*')


def sheet_text(data: bytes, name: str, sheet: str | None) -> str:
    """The sheet with this title, or else the only one that shows anything."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions, which are not read.
            _check_size(data, name)
            return _Workbook(data, name).text(sheet)
    except RulewrightError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip, XML and type checks raise.
        raise RulewrightError(f"{name} is damaged, or is not a workbook; save it again as .xlsx or CSV") from error


def _check_size(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    # Python unpacks the other methods without a bound on memory.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise zipfile.BadZipFile
    if sum(part.file_size for part in parts) > limits.WORKBOOK_BYTES:
        raise _too_large(name, f"unpacks to more than {limits.WORKBOOK_BYTES:,} bytes")


def _too_large(name: str, how: str) -> RulewrightError:
    return RulewrightError(f"{name} {how}; copy the cells that you need into a new workbook")


class _Workbook:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        self._cells_left = limits.WORKBOOK_CELLS

    def text(self, title: str | None) -> str:
        with self._open(results=True) as book:
            if title is not None:
                return self._text(self._called(title, book.worksheets))
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if len(shown) > 1:
                shown = [sheet for sheet in shown if self._is_used(sheet)]
            if len(shown) > 1:
                titles = listed(sheet.title for sheet in shown)
                raise RulewrightError(
                    f"{self._name} has the sheets {titles}; say which to read, as in {self._name}#{shown[0].title}"
                )
            return self._text(shown[0]) if shown else ""

    def _open(self, *, results: bool) -> closing[Any]:
        return closing(
            openpyxl.load_workbook(io.BytesIO(self._data), read_only=True, data_only=results, keep_links=False)
        )

    def _called(self, title: str, sheets: list[Any]) -> Any:
        for sheet in sorted(sheets, key=lambda sheet: sheet.title != title):
            if fold(sheet.title) == fold(title):
                return sheet
        titles = listed((sheet.title for sheet in sheets), "or")
        raise RulewrightError(f"{self._name} has no sheet called {title}; write {titles} after the #")

    def _rows(self, sheet: Any) -> Iterator[tuple[Any, ...]]:
        sheet.reset_dimensions()  # Some programs record a size that leaves cells out.
        for row in sheet.iter_rows():
            self._cells_left -= len(row) or 1
            if self._cells_left < 0:
                raise _too_large(self._name, f"has more than {limits.WORKBOOK_CELLS:,} cells")
            yield row

    def _is_used(self, sheet: Any) -> bool:
        return any(cell.value is not None for row in self._rows(sheet) for cell in row)

    def _text(self, sheet: Any) -> str:
        text, blanks, cells_left = io.StringIO(), set(), self._cells_left
        for row in self._rows(sheet):
            for cell in row:
                # A formula whose result is empty text has the type "str".
                if cell is not EMPTY_CELL and cell.value is None and cell.data_type != "str":
                    blanks.add((cell.row, cell.column))
                text.write(f"{_quoted(_shown(cell))}\t")
                if text.tell() > limits.FILE_BYTES:
                    raise _too_large(self._name, f"holds more than {limits.FILE_BYTES:,} characters")
            text.write("\n")
        if blanks:
            self._cells_left = cells_left
            self._require_results(sheet.title, blanks)
        return "\n".join(line.rstrip("\t") for line in text.getvalue().rstrip().split("\n")) + "\n"

    def _require_results(self, title: str, blanks: set[tuple[int, int]]) -> None:
        """A program that does not calculate saves a formula with no result, which would read as an empty cell."""
        with self._open(results=False) as book:
            for cell in (cell for row in self._rows(book[title]) for cell in row):
                if cell.data_type == "f" and (cell.row, cell.column) in blanks:
                    raise RulewrightError(
                        f"{self._name} has a formula in {cell.coordinate} with no saved result; "
                        "open it in a spreadsheet program, and save it again"
                    )


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float | datetime.date):
        form = _FORMAT_ASIDES.sub("", cell.number_format).lower()
        return date_text(value, form) if isinstance(value, datetime.date) else _figure(value, form)
    return " ".join(str(value).split())


def _figure(value: float, form: str) -> str:
    # A spreadsheet shows 15 digits, which hides the error in 0.1 + 0.2.
    number = Decimal(f"{value:.15g}")
    if "%" in form:
        return f"{(number * 100).normalize():f}%"
    text = f"{number:f}"
    if re.fullmatch(r"0{2,9}", form):  # Percentile dice run from 01 to 00.
        return text.zfill(len(form))
    # As text, 1.234 could mean 1234.
    return f"{text}0" if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) else text


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""')) if re.search('[",;|]', text) else text
