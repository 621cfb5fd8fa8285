"""A ruleset with its bases and packs merged: everything that the later layers read."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import attrs

from rulewright.model.code import Routine
from rulewright.model.effects import Effects
from rulewright.model.kinds import Action, Field, Kind, Modifier
from rulewright.model.tables import Table
from rulewright.model.types import Type
from rulewright.model.values import Entry, Thing
from rulewright.support.problems import Mistake, Place, Problem
from rulewright.syntax import declarations
from rulewright.syntax.expressions import Node, Text
from rulewright.syntax.steps import Prose


@attrs.frozen
class Rewording:
    """Older or looser words, and the proper ones that wording is read with in their place."""

    templates: list[declarations.Written]
    proper: str


class Catalogue(Protocol):
    """Card data from outside the rules. Questions and replies are plain data, so a save can keep them."""

    def ask(self, question: str, argument: str) -> Any: ...


@attrs.define(eq=False)
class Pack:
    """One file, or one folder of them."""

    name: str
    texts: dict[str, str]
    bundled: bool
    # Reads a file that stands beside the rules, such as a decklist.
    attachment: Callable[[str], str]
    # Reads a picture or a font. A save keeps neither.
    asset: Callable[[str], bytes]
    files: list[declarations.File] = attrs.Factory(list)
    bases: list[Pack] = attrs.Factory(list)
    # The `ruleset` block: title, version, author and so on.
    header: dict[str, str] = attrs.Factory(dict)

    def builds_on(self, other: Pack) -> bool:
        seen, waiting = {self}, [self]
        while waiting and other not in seen:
            fresh = set(waiting.pop().bases) - seen
            seen |= fresh
            waiting += fresh
        return other in seen

    @property
    def title(self) -> str:
        return self.header.get("title") or self._namesake() or self.name.replace("-", " ").replace("_", " ").title()

    def _namesake(self) -> str:
        """The entry after which its file is named, whose name has the marks that a file's name lacks."""
        entries = (
            node for file in self.files[:1] for node in file.declarations if isinstance(node, declarations.Entry)
        )
        name = next((node.name for node in entries), "")
        return name if name[:1].isupper() and re.findall(r"\w+", name.lower()) == self.name.split("-") else ""


@attrs.define(eq=False, slots=False)
class Phrase:
    """A verb or an event. Its shape is its words, with None for each slot."""

    text: str
    place: Place
    shape: tuple[str | None, ...]
    slot_names: tuple[str, ...]
    find_types: Callable[[], tuple[Type, ...]]
    routine: Routine | None = None
    # For a cost: whether the verb's opening conditions hold.
    payable: Routine | None = None
    # The slot that holds `this`, where entries can each do the verb their own way.
    receiver: int | None = None
    aside: str = ""
    # What an event's replacements are listed under, as its triggers are under the event itself.
    replacement: object = attrs.field(factory=object, init=False)

    @cached_property
    def slot_types(self) -> tuple[Type, ...]:
        return self.find_types()

    @property
    def key(self) -> str:
        return " ".join(word or "_" for word in self.shape) + self.aside


@attrs.define(eq=False)
class Phase:
    """`enter` runs its steps and gives the phase to go to, FINISHED, or nothing to wait for actions."""

    name: str
    node: declarations.Phase
    enter: Routine = attrs.field(init=False)
    leave: Routine | None = None
    prompt: Routine | None = None
    actions: list[Action] = attrs.Factory(list)
    shows: list[Routine] = attrs.Factory(list)
    # Gives the players whose held actions it offers, or nothing for everyone's.
    offers_held: Routine | None = None
    waits: bool = False


FINISHED = "finished"


@attrs.define(eq=False)
class Priority:
    node: declarations.Priority
    # Its parameters and routine, as a formula has them.
    field: Field


@attrs.define(eq=False)
class Example:
    node: declarations.Example
    routine: Routine


@attrs.define(eq=False, slots=False)
class Ruleset:
    # Bases first. The ruleset that was asked for is `main`; those given beside it are `extras`.
    packs: list[Pack]
    main: Pack
    extras: list[Pack]
    catalogue: Catalogue
    # Settings changed from outside the rules, as they were typed.
    settings: dict[str, str]

    # Every declaration in order, with later packs' changes merged in and removed ones left out.
    contents: list[Node] = attrs.Factory(list)
    # What each declaration defines: an entry, a kind, a table and so on.
    defined_by: dict[Node, Any] = attrs.Factory(dict)
    # The fields written for each entry, by name.
    written: dict[Entry, dict[str, declarations.Field]] = attrs.Factory(dict)
    places: dict[Entry, Place] = attrs.Factory(dict)
    prose: dict[Thing, list[Prose]] = attrs.Factory(dict)
    # For each piece of prose, a routine that takes `this` and gives its parts.
    quotes: dict[Text, Routine] = attrs.Factory(dict)

    kinds: dict[str, Kind] = attrs.Factory(dict)
    values: dict[str, Field] = attrs.Factory(dict)
    tables: dict[str, Table] = attrs.Factory(dict)
    priorities: dict[str, Priority] = attrs.Factory(dict)
    verbs: list[Phrase] = attrs.Factory(list)
    events: list[Phrase] = attrs.Factory(list)
    phases: dict[str, Phase] = attrs.Factory(dict)
    actions: list[Action] = attrs.Factory(list)
    strategies: dict[Entry, Routine] = attrs.Factory(dict)
    examples: list[Example] = attrs.Factory(list)
    periods: set[str] = attrs.Factory(lambda: {"game"})
    modifiers: dict[str, list[Modifier]] = attrs.Factory(dict)
    routines: dict[str, Routine] = attrs.Factory(dict)
    rewordings: list[Rewording] = attrs.Factory(list)
    start: Phase | None = None
    players: tuple[int, int] = (1, 1)
    finished_before_upgrading: set[Phase] = attrs.Factory(set)

    problems: dict[Problem, None] = attrs.Factory(dict)
    effects: Effects = attrs.Factory(Effects)
    # Runs a routine outside any game. The compiler's layer supplies it.
    evaluate: Callable[..., Any] = attrs.field(init=False)

    @cached_property
    def texts(self) -> dict[str, str]:
        return {name: text for pack in self.packs for name, text in pack.texts.items()}

    @cached_property
    def file_packs(self) -> dict[str, Pack]:
        return {name: pack for pack in self.packs for name in pack.texts}

    @property
    def check_events(self) -> list[Phrase]:
        """The built-in events that follow a block of steps."""
        return self.events[2:5]

    @cached_property
    def card_kind(self) -> Kind | None:
        """The kind whose entries can come from card data."""
        return next((kind for kind in self.kinds.values() if kind.source == "card"), None)

    def pack_of(self, place: Place) -> Pack:
        return self.file_packs.get(place.file, self.main)

    @cached_property
    def files(self) -> list[declarations.File]:
        return [file for pack in self.packs for file in pack.files]

    @cached_property
    def outlines(self) -> dict[Node, declarations.Outline]:
        return {node: outline for file in self.files for node, outline in file.outlines.items()}

    def routine_called(self, name: str) -> Routine | None:
        """A pattern's routines are named after it, and are not there until it is first used."""
        if name not in self.routines and (kind := self.kinds.get(name.partition(' "')[0])):
            for pattern in kind.patterns:
                _ = name.startswith(f'{kind.name} "{pattern.templates[0].text}"') and pattern.kind
        return self.routines.get(name)

    @cached_property
    def modified_for_a_period(self) -> set[str]:
        return {name for file in self.files for name in file.modified}

    @cached_property
    def assigned(self) -> set[str]:
        return {name for file in self.files for name in file.assigned}

    @cached_property
    def automates_players(self) -> bool:
        """Whether any player could be given a strategy of their own."""
        texts = [text for pack in self.packs[1:] for text in pack.texts.values()]
        return any(
            re.search(r"\S.*\bstrategy\b|\bstrategy\s*[:=]|^[ \t]+strategy", text, re.M | re.I) for text in texts
        )

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]

    def report(self, problem: Problem | Mistake) -> None:
        found = problem.problem if isinstance(problem, Mistake) else problem
        if found:
            self.problems[found] = None
