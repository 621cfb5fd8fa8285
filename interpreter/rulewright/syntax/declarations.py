"""Nodes for what a file declares, and for the members of those declarations."""

from __future__ import annotations

from typing import NamedTuple

import attrs

from rulewright.support.problems import Place, Problem
from rulewright.syntax.expressions import (
    Binder,
    Expression,
    Name,
    Node,
    Phrase,
    Text,
    TypeName,
    Word,
    node,
)
from rulewright.syntax.steps import Prose, Step, Unreadable


@node
class Written(Node):
    """Text that is read later, by the type that it is meant to have."""

    text: str

    def part(self, start: int, end: int) -> Written:
        """A stretch of the text without the blanks round it, with its own place."""
        stretch = self.text[start:end]
        start += len(stretch) - len(stretch.lstrip())
        stretch = stretch.strip()
        file, line, column, _ = self.place
        return Written(Place(file, line, column + start, len(stretch)), stretch)


@node
class Field(Node):
    """A list that is pasted under an entry has an empty label."""

    label: str
    lines: list[Written]


@node
class Stray(Unreadable):
    """An unreadable line at the margin or in an entry. The checker, which knows the kinds, may have a better hint."""

    text: str
    problem: Problem


@node
class Parameter(Node):
    name: str
    type: TypeName | None


@node
class Slot(Node):
    """A stored field of a kind."""

    name: str
    type: TypeName | None
    default: Expression | None
    holds: bool
    optional: bool
    notes: list[Word]
    prose: list[Prose] = attrs.Factory(list)


@node
class ShortLabel(Node):
    """A label under which a kind's entries can give several fields, parted by slashes."""

    label: str
    parts: list[Word]


@node
class Formula(Node):
    """`manner` is "let", "setting", "budget", "holds", "change", or "" for a bare `name = value`."""

    name: str
    parameters: list[Parameter]
    gives: TypeName | None
    value: Expression | None
    notes: list[Word]
    manner: str = ""
    steps: list[Step] = attrs.Factory(list)
    prose: list[Prose] = attrs.Factory(list)


@node
class Rule(Node):
    name: str
    message: Text
    binders: list[Binder]
    advice: bool = False
    steps: list[Step] = attrs.Factory(list)
    condition: Expression | None = None


@node
class Show(Node):
    label: Text | None
    value: Expression
    binders: list[Binder]
    condition: Expression | None
    group: Text | None


@node
class Limit(Node):
    times: int
    period: Word


@node
class Trigger(Node):
    phrase: Phrase
    limit: Limit | None
    replaces: bool = False
    steps: list[Step] = attrs.Factory(list)


@node
class Action(Node):
    name: str
    choices: list[Binder]
    any_of: bool
    actor: Expression | None
    during: list[Name]
    limit: Limit | None
    label: Text | None = None
    menu: Text | None = None
    steps: list[Step] = attrs.Factory(list)


@node
class Verb(Node):
    phrase: Phrase
    steps: list[Step]
    # Whether `change` stands before it, inside a kind.
    changes: bool = False


@node
class Event(Node):
    phrase: Phrase
    steps: list[Step]


class Backstage(Node):
    """What follows is machinery, and stays out of the book."""


@node
class Heading(Node):
    level: int
    title: str


@node
class Extends(Node):
    name: str


@node
class Period(Node):
    name: str


@node
class Kind(Node):
    name: str
    parent: Word | None
    notes: list[Word]
    members: list[Node] = attrs.Factory(list)


@node
class Has(Node):
    """`each player has` or `the game has`: more fields for a kind."""

    kind: str
    members: list[Node]


@node
class Entry(Node):
    word: Word
    name: str
    parameters: list[Parameter]
    members: list[Node]


# The kind of an entry that is written `rule Name:`.
HOUSE_RULE = "house_rule"

# The lines of a pattern that are about its words, and are no fields of its readings.
PATTERN_NOTES = ("needs", "brings", "means", "properly", "uncapitalised")


@node
class Pattern(Node):
    kind: Word
    templates: list[Written]
    members: list[Node]


@node
class Row(Node):
    cells: list[Written]
    # The cells that quote values, where they could be parsed with the file.
    quoting: dict[str, Text] = attrs.Factory(dict)


@node
class Table(Node):
    name: str
    rows: list[Row]
    members: list[Node]


@node
class Key(Node):
    """`manner` is "where", "highest" or "lowest"."""

    manner: str
    value: Expression


@node
class Tier(Node):
    keys: list[Key]
    reason: Text | None


@node
class Priority(Node):
    name: str
    parameters: list[Parameter]
    among: Expression
    tiers: list[Tier] = attrs.Factory(list)
    prose: list[Prose] = attrs.Factory(list)


@node
class Pick(Node):
    """A line of a strategy. With no action, it picks among the held actions."""

    action: Name | None
    keys: list[Key]


@node
class Strategy(Node):
    name: str
    picks: list[Pick]
    prose: list[Prose]


@node
class Offer(Node):
    """`offer held actions`, to anyone or to the given players."""

    actors: Expression | None


@node
class Phase(Node):
    name: str
    steps: list[Step]
    members: list[Node]


@node
class Layer(Node):
    """`moment` is "before" or "after"."""

    moment: str
    target: Name
    steps: list[Step]


@node
class Forbid(Node):
    action: Name
    unless: Expression | None
    refusal: Text | None


@node
class Example(Node):
    title: str
    steps: list[Step]


@node
class Change(Node):
    declaration: Node


@node
class Remove(Node):
    word: Word
    name: Name


# Lines that are parsed when first used: their file, the first one's number, their text, and whether they are steps.
Part = tuple[str, int, str, bool]


class Outline(NamedTuple):
    """What is known of a pattern or an example whose block has not been parsed."""

    # Its lines about its words, by label.
    notes: dict[str, list[str]]
    has_members: bool


@attrs.define(slots=False, eq=False)
class File:
    name: str
    declarations: list[Node]
    problems: list[Problem]
    # Names that unreadable lines meant to declare: their uses are not reported as unknown.
    unreadable: set[str]
    # Names that some step modifies for a period, and that some step assigns, known without checking any code.
    modified: set[str]
    assigned: set[str]
    # What each `offer` line says, by the number of the line that it marks.
    offers: dict[int, str]
    outlines: dict[Node, Outline] = attrs.Factory(dict)
    parts: list[Part] = attrs.Factory(list)
