"""Everything that a ruleset names, and the outline of one file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rulewright.checker.context import Context
from rulewright.model.ruleset import Ruleset
from rulewright.packs.merging import title_of
from rulewright.support.english import fold, plain, spaced
from rulewright.support.problems import Place
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import Node
from rulewright.syntax.layout import Line, split_lines

# The sorts that are written as Capitalised Words. The rest are words in lower case.
NAMED = ("entry", "table", "phase", "action")
# A name that needs no quotes in code.
PLAIN_NAME = re.compile(r"[^\W\d_a-z][\w'-]*(?:(?: of)?(?: the)? [^\W\d_a-z][\w'-]*)*")


class Symbol(NamedTuple):
    """`sort` is one of NAMED, or kind, field, value, priority, period, local, verb or event."""

    name: str
    sort: str
    place: Place
    # The checker's own object for it.
    thing: Any = None


def index(context: Context) -> dict[str, list[Symbol]]:
    found: dict[str, list[Symbol]] = {}
    for symbol in _symbols(context):
        same_name = found.setdefault(fold(symbol.name), [])
        if all(other[1:3] != symbol[1:3] for other in same_name):
            same_name.append(symbol)
    return found


def _symbols(context: Context) -> Iterator[Symbol]:
    rules = context.rules
    for kind in rules.kinds.values():
        yield Symbol(kind.name, "kind", kind.place, kind)
        for field in kind.own_fields.values():
            yield Symbol(field.name, "field", field.place, field)
        for entry in kind.entries:
            if entry in rules.places:
                yield Symbol(entry.name, "entry", rules.places[entry], entry)
    for field in rules.values.values():
        # A value that a pack has changed is still defined by its base.
        original = context.merger.replaced.get(field.node) if field.node else None
        yield Symbol(field.name, "value", original.place if original else field.place, field)
    yield from (Symbol(table.name, "table", table.node.place, table) for table in rules.tables.values())
    yield from (Symbol(phase.name, "phase", phase.node.place, phase) for phase in rules.phases.values())
    yield from (Symbol(action.name, "action", action.place, action) for action in rules.actions)
    yield from (Symbol(name, "priority", each.node.place, each) for name, each in rules.priorities.items())
    yield from (Symbol(node.name, "period", node.place) for node in rules.contents if isinstance(node, d.Period))


def name_place(rules: Ruleset, symbol: Symbol) -> Place | None:
    """Where its name stands in its declaration. What the language makes for itself has no such place."""
    file, number, column, _ = symbol.place
    lines = rules.texts.get(file, "").split("\n")
    if not 0 < number <= len(lines):
        return None
    name = re.compile(rf"(?<!\w){re.escape(plain(symbol.name))}(?!\w)")
    found = name.search(plain(lines[number - 1]), column - 1) or name.search(plain(lines[number - 1]))
    return Place(file, number, found.start() + 1, len(found[0])) if found else None


class Section(NamedTuple):
    title: str
    # What it is, in a word: "heading", "table", or the name of a kind.
    word: str
    first_line: int
    last_line: int
    children: list[Section]


def outline(file: d.File, text: str) -> list[Section]:
    tops = split_lines(file.name, text, lambda problem: None)
    lines = {line.number: line for top in tops for line in (top, *top.descendants())}
    headings = [node for node in file.declarations if isinstance(node, d.Heading)]
    whole: list[Section] = []
    open_sections = [(0, whole)]
    for node in file.declarations:
        if isinstance(node, d.Heading):
            ends = [h.place.line - 1 for h in headings if h.place.line > node.place.line and h.level <= node.level]
            end = min(ends, default=max(lines))
            while open_sections[-1][0] >= node.level:
                open_sections.pop()
            chapter = Section(node.title or "#", "heading", node.place.line, end, [])
            open_sections[-1][1].append(chapter)
            open_sections.append((node.level, chapter.children))
        elif section := _section(node, lines):
            open_sections[-1][1].append(section)
    return whole


def _section(node: Node, lines: dict[int, Line]) -> Section | None:
    line = lines.get(node.place.line)
    inner = node.declaration if isinstance(node, d.Change) else node
    title, word = title_of(inner), type(inner).__name__.lower()
    match inner:
        case d.Entry():
            word = spaced(inner.word.text)
        case d.Has():
            title, word = "the game has" if inner.kind == "game" else f"each {inner.kind} has", "kind"
        case d.Pattern():
            title = inner.templates[0].text
        case d.Layer():
            title = f"{inner.moment} {inner.target.text}"
        case d.Remove():
            title = inner.name.text
        case d.Formula() if inner.manner == "setting":
            word = "setting"
    if line is None or title == "this" or isinstance(inner, d.Extends):
        return None
    children = [section for member in getattr(inner, "members", ()) if (section := _section(member, lines))]
    last = max(each.number for each in (line, *line.descendants()))
    return Section(title or word, word, line.number, last, children)
