"""Brings a rolled table, as books and note-taking programs lay it out, to one plain row for each range."""

import re

from rulewright.support.english import fold, plain
from rulewright.syntax import declarations as d
from rulewright.syntax.dice import NOTATION
from rulewright.syntax.expressions import altered

_ROLL = r"(?:roll|dice|die|result)"
_DICE_HEADING = re.compile(rf"(?:{_ROLL}[ :]*)*\(?({NOTATION}(?:[\s\d+*x-]|{NOTATION})*?)\)?(?: {_ROLL})*", re.I)
_MARKS = "*_` "
_RANGE = re.compile(r"(\d{1,9})(?: ?(?:-+|to) ?(\d{1,9}))?")


def laid_plainly(table: d.Table) -> d.Table:
    if len(table.rows) < 2 or not table.rows[0].cells:
        return table
    heading, *rows = table.rows
    dice = _dice_heading(heading.cells[0])
    numbered = sum(bool(row.cells and re.match(r"[*_` ]*-?\d", plain(row.cells[0].text))) for row in rows)
    if dice is None or numbered * 2 <= len(rows):
        return table
    width = _repeated_width(heading)
    if width < len(heading.cells):
        starts = range(0, len(heading.cells), width)
        parts = [row.cells[at : at + width if at != starts[-1] else None] for at in starts for row in rows]
        quoting = {text: parsed for row in rows for text, parsed in row.quoting.items()}
        rows = [d.Row(cells[0].place, cells, quoting) for cells in parts if any(cell.text for cell in cells)]
    heading = altered(heading, cells=[dice, *map(_unmarked, heading.cells[1:width])])
    return altered(table, rows=[heading, *(each for row in rows for each in _by_range(row))])


def _unmarked(cell: d.Written) -> d.Written:
    start = len(cell.text) - len(cell.text.lstrip(_MARKS))
    return cell.part(start, len(cell.text.rstrip(_MARKS))) if start else cell


def _dice_heading(cell: d.Written) -> d.Written | None:
    cell = _unmarked(cell)
    found = _DICE_HEADING.fullmatch(plain(cell.text)) if len(cell.text) < 80 else None
    return cell.part(*found.span(1)) if found else None


def _repeated_width(heading: d.Row) -> int:
    """How many columns each part has, where a long table is set in parts side by side."""
    names = [fold(cell.text) for cell in heading.cells]
    width = names.index(names[0], 2) if names[0] in names[2:] else len(names)
    return width if names == names[:width] * (len(names) // width) else len(names)


def _by_range(row: d.Row) -> list[d.Row]:
    """A key such as "11, 12" is one range, and "1, 3" is two rows alike."""
    key = _unmarked(row.cells[0])
    listed = re.split(r" ?(?:,|&| and | or ) ?", re.sub(r"(?<=\d),(?=000\b)", "", plain(key.text)))
    found = [each for each in map(_RANGE.fullmatch, listed) if each]
    if len(found) < len(listed) or listed == [plain(key.text)]:
        return [row if key is row.cells[0] else altered(row, cells=[key, *row.cells[1:]])]
    ranges: list[list[str]] = []
    for each in found:
        if ranges and int(ranges[-1][1]) + 1 == int(each[1]):
            ranges[-1][1] = each[2] or each[1]
        else:
            ranges.append([each[1], each[2] or each[1]])
    keys = [d.Written(key.place, low if low == high else f"{low}-{high}") for low, high in ranges]
    return [altered(row, cells=[each, *row.cells[1:]]) for each in keys]
