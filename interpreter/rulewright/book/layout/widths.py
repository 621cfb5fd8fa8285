"""Estimates of how wide text will print, and the columns of tables, charts and name lists that follow."""

import math
import re
import unicodedata
from functools import lru_cache

from attrs import frozen

from rulewright.book.document import Align, Chart, NameList, Table, Text, plain

_CELL_PADDING = 0.9
_NAME_GAP = 0.7
_TIGHTEST = 0.8
_LONGEST_WORD = 12.0
_CHART_STEP = 5
_FIGURE = re.compile(r"[-–—−+×/%.,\d\s]*|\d*d\d+([-+−]\d+)?")
_LETTER_WIDTHS = {
    letter: width
    for letters, width in (
        (" .,:;'’‘!|ijl{}", 0.27),
        ("ftrsIJ()[]-/", 0.36),
        ("acez0123456789", 0.47),
        ("mwMW—%&@", 0.88),
    )
    for letter in letters
}


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """In ems, erring on the wide side."""
    return sum(_LETTER_WIDTHS.get(letter) or _other_width(letter) for letter in text)


def _other_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.7 if letter.isupper() else 0.54


def wrapped(text: str, ems: float) -> list[str]:
    """Lines no wider than `ems`, except where one word is."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}") <= ems:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@frozen
class TableColumns:
    """For each column, the ems that its longest word needs and that its longest cell would like."""

    least: tuple[float, ...]
    most: tuple[float, ...]
    align: tuple[Align, ...]

    def cramped_in(self, ems: float) -> bool:
        # Prose may wrap, but not into a ribbon of a word or two a line.
        wanted = (max(least, min(most, 8.0), most / 5) for least, most in zip(self.least, self.most, strict=True))
        return sum(wanted) > ems

    def type_scale(self, ems: float) -> float:
        """Below 1 when the type must shrink for the longest words to fit."""
        return min(1.0, ems / sum(self.least))

    def shares(self, ems: float) -> list[float]:
        spare = ems - sum(self.least)
        if spare <= 0:
            return list(self.least)
        if sum(self.most) <= ems:
            return list(self.most)
        # Short columns are satisfied first, so that names do not wrap to spare a column of prose.
        widths = list(self.least)
        wants = {column: self.most[column] - least for column, least in enumerate(self.least)}
        for column in sorted(wants, key=wants.__getitem__):
            weight = sum(want**0.5 for want in wants.values())
            want = wants.pop(column)
            given = min(want, spare * want**0.5 / weight) if want else 0
            widths[column] += given
            spare -= given
        return widths


def padded(row: tuple[Text, ...], table: Table) -> tuple[Text, ...]:
    return row + ((),) * (table.column_count - len(row))


@lru_cache(maxsize=256)
def table_columns(table: Table) -> TableColumns:
    least, most, align = [], [], []
    for column in range(table.column_count):
        title = plain(table.header[column]) if column < len(table.header) else ""
        rows = [row for at, row in enumerate(table.rows) if column < len(row) and table.span_at(at, column) == 1]
        cells = [plain(row[column]) for row in rows]
        words = [text_width(word) for cell in cells for word in cell.split(" ")]
        words += [1.12 * text_width(word) for word in title.split()]
        least.append(min(max([1.0, *words]), _LONGEST_WORD) + _CELL_PADDING)
        lines = [1.12 * text_width(title), *map(text_width, cells)]
        most.append(max(least[-1], max(lines) + _CELL_PADDING))
        chosen = table.align[column] if column < len(table.align) else None
        figures = any(cells) and all(_FIGURE.fullmatch(cell) for cell in cells)
        align.append(chosen or (Align.CENTER if figures else Align.LEFT))
    return TableColumns(tuple(least), tuple(most), tuple(align))


def figure_widths(chart: Chart) -> list[int]:
    """In ems, rounded up in coarse steps, so that the columns of one chart line up with the next one's."""
    columns = zip(chart.header, *(row.figures for row in chart.rows), strict=True)
    return [_CHART_STEP * math.ceil((max(map(text_width, each)) + _CELL_PADDING) / _CHART_STEP) for each in columns]


@lru_cache(maxsize=256)
def name_columns(names: NameList, ems: float) -> int:
    """The longest tenth of the names may be squeezed a little, rather than cost the rest a column."""
    widths = sorted(map(text_width, names.names)) or [0.0]
    wanted = max(widths[len(widths) * 9 // 10], _TIGHTEST * widths[-1])
    return max(1, min(6, int(ems / (wanted + _NAME_GAP))))


def is_wider_than(name: str, ems: float) -> bool:
    return text_width(name) + _NAME_GAP > ems
