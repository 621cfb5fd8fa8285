"""A table as it is printed, with the chance of each row."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from fractions import Fraction
from itertools import accumulate
from typing import Any

from rulewright.book import document
from rulewright.book.compose.composer import Composer, escaped, titled
from rulewright.book.compose.inflection import how_often
from rulewright.book.prose import parse_text
from rulewright.model.tables import BY_DIGITS, KeyRange, Line, Shape, Table, Template
from rulewright.model.values import Thing, as_text
from rulewright.runtime.numbers import weights
from rulewright.support.english import capitalised


def key_text(shape: Shape, span: KeyRange) -> str:
    low, high = span
    if shape.dice:
        low = shape.dice.lowest if low is None else low
    if low is None or high is None:
        return f"{high} or less" if low is None else f"{low}+"
    return f"{low}" if low == high else f"{low}–{high}" if low >= 0 else f"{low} to {high}"


def chances(shape: Shape) -> list[str]:
    """Percentages where those are exact, and otherwise fractions of the ways that the dice can fall."""
    assert shape.dice is not None
    ways = weights(shape.dice)
    values = sorted(ways)
    below = [0, *accumulate(ways[value] for value in values)]
    total = shape.dice.out_of
    counts = [
        (total if high is None else below[bisect_right(values, high)])
        - (0 if low is None else below[bisect_left(values, low)])
        for low, high in (line.key for line in shape.lines)
    ]
    if all(count * 1000 % total == 0 for count in counts):
        return [f"{as_text(Fraction(count * 100, total))}%" for count in counts]
    if any(term.manner == "!" for term in shape.dice.terms):
        return [str(Fraction(count, total)) for count in counts]
    return [f"{count}/{total}" for count in counts]


def cell_text(composer: Composer, value: Any) -> str:
    if isinstance(value, Template):
        parts = composer.program.evaluate(value.parts)
        return "".join(
            f"(roll on {composer.link(part, page=True)})" if isinstance(part, Table) else composer.value(part)
            for part in parts
        )
    if isinstance(value, str | Thing) and (named := composer.named(as_text(value), value)):
        return composer.link(named, page=isinstance(named, Table))
    return composer.value(value, page=isinstance(value, Table))


def redirect_text(composer: Composer, table: Table, line: Line) -> str:
    parts = []
    for target, times in Counter(line.redirects).items():
        often = how_often(times) if times > 1 else ""
        if target is table:
            parts.append(f"{often} more on this table" if often else "again here" if line.redirects[1:] else "again")
        else:
            parts.append(f"{often} on {composer.link(target, page=True)}".strip())
    return f"Roll {', and '.join(parts)}"


def _row(composer: Composer, table: Table, line: Line, written: list[str]) -> list[str]:
    shape = table.shape
    cells = [key_text(shape, line.key) if isinstance(line.key, KeyRange) else composer.value(line.key)]
    redirect = redirect_text(composer, table, line) if line.redirects else ""
    for name, text in zip(shape.columns, [*written[1:], *[""] * len(shape.columns)], strict=False):
        value = line.cells.get(name)
        if line.redirects and not value and re.match(r"(re)?roll|go to", text, re.IGNORECASE):
            cells.append(redirect)
            redirect = ""
        elif value is None or text in ("", "-", "–", "—"):
            cells.append("")
        else:
            words = cell_text(composer, value)
            if isinstance(value, int | Fraction) and not isinstance(value, bool):
                words = "+" * text.startswith("+") + words.replace("-", "−")
            cells.append(capitalised(words) if isinstance(value, bool) else words)
    return cells


def _note(shape: Shape) -> str:
    notes = ["Roll one d6 for each digit."] if shape.dice in BY_DIGITS.values() else []
    for most, where in ((shape.redirects, "to another roll"), (shape.rerolls, "back to this table")):
        if most == 1:
            notes.append(f"Reroll a second result that sends you {where}.")
        elif most:
            notes.append(f"Follow a result that sends you {where} only {how_often(most)}, and reroll any more.")
        elif most == 0:
            notes.append(f"Reroll any result that would send you {where}.")
    if not shape.repeats:
        notes.append("Reroll any repeat.")
    if shape.overlaps:
        notes.append("Every row that has the number applies.")
    return " ".join(notes)


def table_blocks(composer: Composer, table: Table) -> list[document.Block]:
    shape = table.shape
    header = [
        shape.headings[0] if shape.dice else titled(shape.headings[0]),
        *map(titled, shape.headings[1:]),
    ]
    rows = [
        _row(composer, table, line, [cell.text for cell in row.cells])
        for line, row in zip(shape.lines, table.node.rows[1:], strict=True)
    ]
    used = [at for at in range(len(header)) if any(row[at] for row in rows)]
    header, rows = [escaped(header[at]) for at in used], [[row[at] for at in used] for row in rows]
    # A redirect that stands alone runs across its row, and does not widen a column of figures.
    spans = tuple(
        (at, 1, len(header) - 1)
        for at, row in enumerate(rows)
        if shape.lines[at].redirects and row[2:] and not any(row[2:])
    )
    odds = chances(shape) if shape.dice else []
    note = _note(shape)
    if len(set(odds)) > 1:
        header, rows = [*header, "Chance"], [[*row, chance] for row, chance in zip(rows, odds, strict=True)]
    elif odds:
        note = f"Each row has a chance of {odds[0]}. {note}".strip()
    printed = document.Table(
        map(parse_text, header),
        [map(parse_text, row) for row in rows],
        table.name,
        parse_text(note),
        anchor=composer.anchor(table),
        terms=table.name,
        spans=spans,
    )
    return [*composer.prose(table.node.members), printed]
