"""A rules file as blocks that can be changed one value at a time. Every other line, comments too, stays as it is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rulewright.support.english import fold, plain
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import Node
from rulewright.syntax.layout import LABEL, Line, as_word, split_lines
from rulewright.syntax.mending import mended
from rulewright.syntax.parser import parse_file

FILE = "homebrew.rules"
# Under a field, such a line would be taken for something else.
_NO_VALUE = re.compile(r">|//|[a-z_]+:")
_SETTING = re.compile(r"(.*?(?: =| to) +)(.*)")


class Block(NamedTuple):
    """A declaration, with its lines at the margin: more than one only for prose."""

    node: Node
    lines: list[Line]

    @property
    def inner(self) -> Node:
        return self.node.declaration if isinstance(self.node, d.Change) else self.node

    @property
    def is_header(self) -> bool:
        return isinstance(self.node, d.Entry) and self.node.word.text == "ruleset"

    @property
    def first(self) -> int:
        return self.lines[0].number

    @property
    def last(self) -> int:
        return max(each.number for line in self.lines for each in (line, *line.descendants()))

    @property
    def prose_lines(self) -> list[Line]:
        lines = self.lines if isinstance(self.node, s.Prose) else self.lines[0].children
        return [line for line in lines if line.is_prose]

    @property
    def prose(self) -> str:
        text, last = "", 0
        for line in self.prose_lines:
            text += ("" if not last else "\n" if line.number == last + 1 else "\n\n") + line.raw[1:].removeprefix(" ")
            last = line.number
        return text

    def fields(self, label: str | None = None) -> list[d.Field]:
        members = getattr(self.inner, "members", ())
        return [each for each in members if isinstance(each, d.Field) and label in (None, each.label)]

    def values(self, label: str) -> list[str]:
        return [line.text for field in self.fields(label) for line in field.lines]

    @property
    def value(self) -> str:
        """Of a setting, or of a change to one."""
        found = _SETTING.fullmatch(self.lines[0].text)
        return found[2] if found else ""


class Manuscript:
    def __init__(self, text: str) -> None:
        self.text, self.lines, self.file = text, text.split("\n"), parse_file(FILE, text)
        nodes = {node.place.line: node for node in self.file.declarations}
        self.blocks: list[Block] = []
        for line in mended(split_lines(FILE, text, lambda problem: None), lambda problem: None):
            if line.number in nodes:
                self.blocks.append(Block(nodes[line.number], [line]))
            elif self.blocks:
                self.blocks[-1].lines.append(line)

    @property
    def title(self) -> str:
        """Its header's, or else the name of its first entry."""
        entries = [node for node in self.file.declarations if isinstance(node, d.Entry)]
        return next((node.name for node in sorted(entries, key=lambda node: node.word.text != "ruleset")), "")

    def named(self, name: str) -> Block | None:
        """An entry or a table."""
        for block in self.blocks:
            node = block.node
            if isinstance(node, d.Entry | d.Table) and not block.is_header and fold(node.name) == fold(name):
                return block
        return None

    def spliced(self, number: int, start: int, end: int, text: str) -> str:
        line = self.lines[number - 1]
        return self._replaced([number], [line[:start] + text + line[end:]], number)

    def _replaced(self, numbers: Sequence[int], fresh: Sequence[str], after: int) -> str:
        """The fresh lines take the old ones' places in turn. With no old ones, they follow a line."""
        places: dict[int, Sequence[str]] = {number: fresh[at : at + 1] for at, number in enumerate(numbers)}
        last = numbers[-1] if numbers else after
        places[last] = [*places.get(last, self.lines[last - 1 : last]), *fresh[len(numbers) :]]
        return "\n".join(each for number, line in enumerate(self.lines, 1) for each in places.get(number, [line]))

    def _indent(self, block: Block) -> str:
        members = [line for line in block.lines[0].children if line.column > 1]
        return self.lines[members[0].number - 1][: members[0].column - 1] if members else "  "

    def with_field(self, block: Block, label: str, values: list[str], repeats: bool = False, also: str = "?") -> str:
        """With no values, the field goes. `repeats` gives each its own label. `also` is another label that it has."""
        fields, indent = [*block.fields(label), *block.fields(also)], self._indent(block)
        written = [line for field in fields for line in field.lines]
        numbers = sorted({each.place.line for each in (*fields, *written)})
        own = LABEL.match(self.lines[numbers[0] - 1].strip()) if numbers else None
        lead = f"{indent}{own[1] if own and as_word(own[1]) == label else label.replace('_', ' ')}:"
        ends = {field.place.line: self.lines[field.place.line - 1].find(":") + 1 for field in fields}
        ends |= {line.place.line: line.place.column - 1 + len(line.text) for line in written}
        comments = {number: rest for number in numbers if (rest := self.lines[number - 1][ends[number] :].strip())}
        was_deeper = len(numbers) > len(fields)
        if values[1:] and (was_deeper or not repeats):
            fresh = [(lead, ""), *((f"{indent}  {value}", value) for value in _fit_to_stand_deeper(values))]
        else:
            fresh = [(f"{lead} {value}", value) for value in values]
        # A comment goes with its words if they are still there, and otherwise stays in its place.
        by_value = {line.text: line.place.line for line in written if line.text in values}
        homes = [by_value.pop(value, 0) for _, value in fresh]
        spare = [number for number in numbers if number not in homes]
        homes = [home or (spare.pop(0) if spare else 0) for home in homes]
        lines = [f"{line}  {comments.pop(home, '')}".rstrip() for (line, _), home in zip(fresh, homes, strict=True)]
        return self._replaced(numbers, [*lines, *(indent + each for each in comments.values())], block.last)

    def with_prose(self, block: Block, prose: str) -> str:
        is_own = isinstance(block.node, s.Prose)
        indent, numbers = "" if is_own else self._indent(block), [line.number for line in block.prose_lines]
        gaps = [n for n in range(numbers[0], numbers[-1]) if not self.lines[n - 1].strip()] if numbers else []
        fresh = [f"{indent}> {line}".rstrip() for line in prose.strip("\n").split("\n")]
        return self._replaced(sorted(numbers + gaps), fresh if prose.strip() or is_own else [], block.first)

    def with_head(self, block: Block, head: str) -> str:
        line = block.lines[0]
        return self.spliced(line.number, line.column - 1, line.column - 1 + len(line.text), head)

    def with_name(self, block: Block, name: str) -> str:
        old, head = getattr(block.inner, "name", ""), block.lines[0].text
        start = re.search(rf'(?<= )"?{re.escape(plain(old))}"?(?= *(\(.*\))? *:?$)', plain(head))
        return self.with_head(block, head[: start.start()] + name + head[start.end() :]) if start else self.text

    def with_value(self, block: Block, value: str) -> str:
        found = _SETTING.fullmatch(block.lines[0].text)
        return self.with_head(block, found[1] + value) if found and value else self.text

    def with_rows(self, block: Block, rows: list[list[str]]) -> str:
        cells = [[re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in row] for row in rows]
        widths = [max(len(row[at]) for row in cells if at < len(row)) for at in range(max(map(len, cells), default=0))]
        lines = [f"{self._indent(block)}| {' | '.join(map(str.ljust, row, widths))} |" for row in cells]
        others = {each.place.line for field in block.fields() for each in (field, *field.lines)}
        old = [line.number for line in block.lines[0].descendants() if not line.is_prose and line.number not in others]
        return self._replaced(old, lines, block.last)

    def without(self, block: Block) -> str:
        end = block.last + (block.last < len(self.lines) and not self.lines[block.last].strip())
        return "\n".join([*self.lines[: block.first - 1], *self.lines[end:]]).rstrip("\n") + "\n"

    def followed_by(self, text: str, block: Block | None = None) -> str:
        """After a block, or else after all that is printed."""
        hidden = next((each.first for each in self.blocks if isinstance(each.node, d.Backstage)), len(self.lines) + 1)
        shown = [each.last for each in self.blocks if each.first < hidden]
        at = block.last if block else shown[-1] if shown and hidden <= len(self.lines) else len(self.lines)
        before, after = ("\n".join(part).strip("\n") for part in (self.lines[:at], self.lines[at:]))
        return "\n\n".join(filter(None, [before, text.strip("\n"), after])) + "\n"


def _fit_to_stand_deeper(values: list[str]) -> list[str]:
    fit: list[str] = []
    for value in values:
        if fit and _NO_VALUE.match(value) and not value.startswith("//"):
            fit[-1] += f" {value}"
        else:
            fit.append(value)
    return fit


manuscript_of = lru_cache(maxsize=8)(Manuscript)
