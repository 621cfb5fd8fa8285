"""Lays a file out in the one standard way. The parser confirms that each change keeps the meaning."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from rulewright.support.english import plain
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import RulesError
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import walk
from rulewright.syntax.layout import LABEL, Line, split_lines, without_quoted
from rulewright.syntax.mending import mended
from rulewright.syntax.parser import parse_file

_STEP = 2
_CELL = re.compile(r"\|((?:\\.|[^|\\])*)")
_ROW_END = re.compile(r"\|\s*(//[^|]*)?$")
_RULED = re.compile(r":?-+:?")
# Each stretch of code that matches is replaced whole.
_SPACING = (
    (re.compile(r"(?<=[\w)\]\"]) *=(?!=) *(?=\S)"), " = "),
    (re.compile(r"(?<=\S) *,(?!\d) *(?=\S)"), ", "),
    (re.compile(r"(?<=[(\[]) +|(?<=\S) +(?=[)\]]|[:,]$)"), ""),
    (re.compile(r" {2,}"), " "),
)


def formatted(name: str, text: str) -> str:
    """Raises `RulesError` for a file with syntax errors, whose meaning cannot be known."""
    file = parse_file(name, text)
    if file.problems:
        raise RulesError(file.problems, {name: text})
    result = _Layout(file, text).text()
    if _meaning(result) != repr(file.declarations):
        raise RulewrightError(f"{name} is left as it is, because laying it out would change its meaning.")
    return result


def _meaning(text: str) -> str | None:
    file = parse_file("", text)
    return None if file.problems else repr(file.declarations)


class _Layout:
    def __init__(self, file: d.File, text: str) -> None:
        self.source = [line.replace("\u200b", "").replace("\ufeff", "") for line in text.split("\n")]
        self.tops = mended(split_lines(file.name, text, lambda problem: None), lambda problem: None)
        nodes = list(walk(file.declarations))
        # By line number.
        self.fields = {node.place.line for node in nodes if isinstance(node, d.Field)}
        self.rows = {node.place.line: node for node in nodes if isinstance(node, d.Row)}
        self.indents: dict[int, int] = {}
        self.contents: dict[int, str] = {}
        self.parents: dict[int, int] = {}
        for top in self.tops:
            self._indent(top, 0)
            self._tidy(top)

    def _indent(self, line: Line, indent: int) -> None:
        self.indents[line.number] = indent
        self.contents[line.number] = line.raw
        hanging = _hanging(line)
        for position, child in enumerate(line.children):
            self.parents[child.number] = line.number
            # Pasted rows can be uneven, and are all the table's own.
            steps = 0 if line.number in self.rows and not LABEL.match(line.raw) else 1 + (position < hanging)
            self._indent(child, indent + _STEP * steps)

    def _tidy(self, top: Line) -> None:
        """Blanks can be part of a name, so a change is kept only if the block still reads the same."""
        numbers = [line.number for line in (top, *top.descendants())]
        tidied = dict(self._tidied(top)) | self._table(top)
        wanted = {number: text for number, text in tidied.items() if text != self.contents[number]}
        if not wanted:
            return

        def meaning(changes: dict[int, str]) -> str | None:
            lines = (" " * self.indents[n] + changes.get(n, self.contents[n]) for n in numbers)
            return _meaning("\n".join(lines))

        before = meaning({})
        if meaning(wanted) != before:
            rows = {number: text for number, text in wanted.items() if text.startswith("|")}
            trials = [rows, *({number: text} for number, text in wanted.items() if number not in rows)]
            wanted = {n: text for trial in trials if meaning(trial) == before for n, text in trial.items()}
        self.contents.update(wanted)

    def _tidied(self, line: Line) -> Iterator[tuple[int, str]]:
        if line.is_listed:
            return
        if line.number in self.fields:
            if label := LABEL.match(plain(line.raw)):
                yield line.number, f"{line.raw[: label.end(1)]}: {line.raw[label.end() :].strip()}".strip()
            return
        if line.is_prose:
            yield line.number, re.sub(r"^>(?=\S)", "> ", line.raw)
        elif heading := line.heading():
            yield line.number, f"{'#' * heading[0]} {heading[1]}".strip()
        elif line.number not in self.rows and not line.raw.startswith('offer "') and not line.raw.startswith("|"):
            yield line.number, _spaced(line)
        for child in line.children:
            yield from self._tidied(child)

    def _table(self, top: Line) -> dict[int, str]:
        """Its rows in line, with bars put into those that were pasted without."""
        rows = {}
        for line in top.descendants():
            if line.raw.startswith("|"):
                rows[line.number] = line.raw
            elif row := self.rows.get(line.number):
                rows[line.number] = f"| {' | '.join(cell.text for cell in row.cells)} |"
        is_table = any(number in self.rows for number in rows)
        return dict(zip(rows, _aligned(list(rows.values())), strict=True)) if is_table else {}

    def text(self) -> str:
        # Blank lines are None, so that a run of them can become one.
        lines: list[str | None] = []
        last = 0
        needs_gap = False
        gaps_after = {_last_number(top) for top in self.tops if _stands_apart(top)}
        following = iter([*sorted(self.indents), 0])
        upcoming = next(following)
        for number, whole in enumerate(self.source, 1):
            if number == upcoming:
                indent, content = self.indents[number], self.contents[number]
                is_heading = not indent and content.startswith("#")
                after_comment = number > 1 and last != number - 1
                needs_gap |= is_heading and not after_comment
                last, upcoming = number, next(following)
            elif whole.strip():
                indent, content = self._comment_indent(number, last, upcoming), whole.strip()
            else:
                lines.append(None)
                continue
            if needs_gap and not indent:
                lines.append(None)
                needs_gap = False
            lines.append(" " * indent + content)
            needs_gap |= number in gaps_after
        passages = (group for blank, group in groupby(lines, lambda line: line is None) if not blank)
        text = "\n\n".join("\n".join(filter(None, passage)) for passage in passages)
        return text + "\n" if text else ""

    def _depth(self, number: int) -> int:
        whole = self.source[number - 1] if number else ""
        return len(whole[: len(whole) - len(whole.lstrip())].expandtabs(4))

    def _comment_indent(self, number: int, before: int, after: int) -> int:
        """A comment goes with the next line, unless it stands deeper, at the end of a block."""
        depth, indent = self._depth(number), self.indents.get(after, 0)
        if depth <= self._depth(after) or not before:
            return indent
        if depth > self._depth(before) and self.contents[before].endswith(":"):
            return max(indent, self.indents[before] + _STEP)
        while before in self.parents and self._depth(before) > depth:
            before = self.parents[before]
        return max(indent, self.indents[before])


def _last_number(line: Line) -> int:
    return _last_number(line.children[-1]) if line.children else line.number


def _stands_apart(top: Line) -> bool:
    return top.raw.startswith("#") or (bool(top.children) and top.text.endswith(":"))


def _hanging(line: Line) -> int:
    """How many lines carry on a long header. They stand deeper than its block, to be told from it."""
    if line.text.endswith(":") or line.raw[0].isdigit():
        return 0
    for count, child in enumerate(line.children[:-1], 1):
        if child.children or child.is_prose:
            break
        if child.text.endswith(":"):
            return count
    return 0


def _spaced(line: Line) -> str:
    code = line.text
    comment = line.raw[len(code) :]
    for pattern, replacement in _SPACING:
        for found in reversed(list(pattern.finditer(without_quoted(plain(code))))):
            code = code[: found.start()] + replacement + code[found.end() :]
    return code + comment


def _width(text: str) -> int:
    """Columns on a screen, where some scripts take two and an accent takes none."""
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def _aligned(rows: list[str]) -> Iterator[str]:
    table = [[cell.strip() for cell in _CELL.findall(_ROW_END.sub("", row))] for row in rows]
    ruled = [bool(cells) and all(map(_RULED.fullmatch, cells)) for cells in table]
    widths: dict[int, int] = {}
    for cells, is_rule in zip(table, ruled, strict=True):
        for column, cell in enumerate(cells):
            widths[column] = max(widths.get(column, 1), 1 if is_rule else _width(cell))
    for row, cells, is_rule in zip(rows, table, ruled, strict=True):
        padded = [
            f"{cell[0]}{'-' * widths[column]}{cell[-1]}"
            if is_rule
            else f" {cell}{' ' * (widths[column] - _width(cell))} "
            for column, cell in enumerate(cells)
        ]
        end = _ROW_END.search(row)
        comment = f" {end[1]}" if end and end[1] else ""
        yield f"|{'|'.join(padded)}|{comment}" if cells else row
