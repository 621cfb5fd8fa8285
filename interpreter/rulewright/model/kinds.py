"""Kinds, their fields, and what their things lend to whoever holds them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any

import attrs

from rulewright.model.code import Routine
from rulewright.model.types import Type
from rulewright.model.values import Entry
from rulewright.support.problems import Place
from rulewright.syntax.declarations import Written
from rulewright.syntax.expressions import Node

_SOURCES = {"from card data": "card", "from set data": "set"}


@attrs.define(eq=False, slots=False)
class Field:
    """A stored field, a kind's formula, or (with no owner) a top-level `let` or `setting`."""

    name: str
    place: Place
    owner: Kind | None
    node: Node | None
    find_type: Callable[[], Type]
    formula: Routine | None = None
    # A parameter's type is None until a call shows what it is.
    parameters: dict[str, Type | None] = attrs.Factory(dict)
    holds: bool = False
    required: bool = False
    unit: str = ""
    seen_by: str = "everyone"
    # The field on whose line its values are written, among that one's own.
    among: str = ""
    # For a table, the kind as which its rows are read.
    read_as: Kind | None = None
    # Whether writing a new name in it is enough to declare an entry.
    declares: bool = False
    former_names: tuple[str, ...] = ()

    @cached_property
    def type(self) -> Type:
        return self.find_type()

    @property
    def is_secret(self) -> bool:
        return self.seen_by == "the game master"

    @property
    def kinds(self) -> frozenset[Kind]:
        """Of the things that it holds, whether one or many."""
        return getattr(getattr(self.type, "element", self.type), "kinds", frozenset())

    @property
    def is_wording(self) -> bool:
        return getattr(self.type, "form", "") == "wording"


@attrs.define(eq=False)
class Limit:
    times: int
    period: str


@attrs.define(eq=False, slots=False)
class Modifier:
    """Its routine takes (this, bearer, holder, subject, arguments) and collects amounts."""

    find_target: Callable[[], str]
    operation: str
    group: str
    routine: Routine
    find_within: Callable[[], Field | None]
    find_stage: Callable[[], Entry | None]

    @cached_property
    def stage(self) -> Entry | None:
        return self.find_stage()

    @cached_property
    def target(self) -> str:
        return self.find_target()

    @cached_property
    def within(self) -> Field | None:
        """The field of a holder that it changes, if it names one bare. Such a modifier needs no game."""
        return self.find_within()


@attrs.define(eq=False, slots=False)
class Trigger:
    """Its routine takes (this, bearer, holder, *the event's values) and says whether it fired."""

    replaces: bool
    routine: Routine
    find_event: Callable[[], Any]

    @cached_property
    def event(self) -> Any:
        return self.find_event()

    @property
    def heard_under(self) -> Any:
        return self.event.replacement if self.replaces and self.event else self.event


@attrs.define(eq=False)
class Action:
    """`offer` takes (this, bearer, holder) and collects options.

    An option is (action, this, bearer, holder, actor, *choices); `body`, `label` and `menu` take all but the first.
    """

    name: str
    place: Place
    node: Node
    offer: Routine = attrs.field(init=False)
    body: Routine = attrs.field(init=False)
    label: Routine | None = None
    menu: Routine | None = None
    held: bool = False
    during: tuple[str, ...] = ()


@attrs.define(eq=False)
class Rule:
    """Its routine takes the thing to judge and collects breaches."""

    entry: Entry
    node: Node
    routine: Routine


@attrs.define(eq=False, slots=False)
class Pattern:
    """Its readings are of a private kind of its own, which is declared when it is first asked for."""

    parent: Kind
    place: Place
    templates: list[Written]
    # Its lines about its words, such as `needs` and `means`, by label.
    notes: dict[str, list[str]]
    has_members: bool
    # Whether a later pack has changed it.
    is_changed: bool
    declare: Callable[[], Kind]
    # From a slot's name and its type as written.
    slot_type: Callable[[str, str], Type]

    @cached_property
    def kind(self) -> Kind:
        return self.declare()


@attrs.define(eq=False, slots=False, repr=False)
class Kind:
    """A declared kind, or the private kind of one entry or pattern that has members of its own."""

    name: str
    place: Place
    parent: Kind | None = None
    private: bool = False
    is_pattern: bool = False
    # A bundled pattern's kind is declared on first use, which may be after code that could meet it is compiled.
    is_deferred: bool = False
    has_deferred_patterns: bool = False
    # Each is told of every such kind that comes to extend this one.
    watchers: list[Callable[[Kind], object]] = attrs.Factory(list)
    # "open", "with a sheet", "in stages", "in lower case", "from card data", "from set data"
    notes: frozenset[str] = frozenset()
    children: list[Kind] = attrs.Factory(list)
    own_fields: dict[str, Field] = attrs.Factory(dict)
    own_defaults: dict[str, Routine] = attrs.Factory(dict)
    own_methods: dict[str, Routine] = attrs.Factory(dict)
    own_hooks: list[Modifier | Trigger | Action] = attrs.Factory(list)
    own_rules: list[Rule] = attrs.Factory(list)
    # Each takes the thing and collects (group, label, value).
    own_shows: list[Routine] = attrs.Factory(list)
    choices: list[Field] = attrs.Factory(list)
    # For each slot of a pattern, the field that it fills.
    slots: dict[str, Field] = attrs.Factory(dict)
    patterns: list[Pattern] = attrs.Factory(list)
    # Its own entries and those of the kinds that extend it, in order, and by every folded name.
    entries: list[Entry] = attrs.Factory(list)
    names: dict[str, Entry] = attrs.Factory(dict)

    @cached_property
    def lineage(self) -> tuple[Kind, ...]:
        return (self, *self.parent.lineage) if self.parent else (self,)

    @cached_property
    def public(self) -> Kind:
        return next(kind for kind in self.lineage if not kind.private)

    def family(self) -> list[Kind]:
        return [self, *(kind for child in self.children for kind in child.family())]

    def for_each_in_family(self, use: Callable[[Kind], object]) -> None:
        """Now for those that there are, and later for the kind of each pattern that has been put off."""
        self.watchers.append(use)
        for kind in self.family():
            use(kind)

    def announce(self) -> None:
        for kind in self.lineage:
            for watcher in kind.watchers:
                watcher(self)

    def has_note(self, note: str) -> bool:
        return any(note in kind.notes for kind in self.lineage)

    @cached_property
    def source(self) -> str | None:
        """What the catalogue is asked for, if its entries can come from there."""
        return next((question for note, question in _SOURCES.items() if self.has_note(note)), None)

    def field(self, name: str) -> Field | None:
        for kind in self.lineage:
            if name in kind.own_fields:
                return kind.own_fields[name]
        return None

    def versions(self, key: str) -> list[Routine]:
        """Every routine that a thing of this kind might have for a formula or a verb, but for deferred kinds'."""
        overrides = [
            kind.own_methods[key] for kind in self.family()[1:] if key in kind.own_methods and not kind.is_deferred
        ]
        return [self.methods[key], *overrides]

    # The views below merge the lineage, and are read only once every declaration is in.

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {**self.parent.fields, **self.own_fields} if self.parent else self.own_fields

    @cached_property
    def stored(self) -> dict[str, Field]:
        fields = self.fields.items()
        # Python reads an attribute several times as fast if its name is the very string that the code has.
        return {sys.intern(name): field for name, field in fields if not field.formula and name == field.name}

    @cached_property
    def holding(self) -> list[Field]:
        return [field for name, field in self.fields.items() if field.holds and name == field.name]

    @cached_property
    def defaults(self) -> dict[str, Routine]:
        return {**self.parent.defaults, **self.own_defaults} if self.parent else self.own_defaults

    @cached_property
    def methods(self) -> dict[str, Routine]:
        return {**self.parent.methods, **self.own_methods} if self.parent else self.own_methods

    @cached_property
    def hooks(self) -> list[Modifier | Trigger | Action]:
        return [hook for kind in reversed(self.lineage) for hook in kind.own_hooks]

    @cached_property
    def rules(self) -> list[Rule]:
        return [rule for kind in reversed(self.lineage) for rule in kind.own_rules]

    @cached_property
    def shows(self) -> list[Routine]:
        return [show for kind in reversed(self.lineage) for show in kind.own_shows]
