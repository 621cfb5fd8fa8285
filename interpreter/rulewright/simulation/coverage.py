"""Which entries a game brought into play, and which of those it played without some of their text."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rulewright.cards.decklists.decklist import LEFT_OUT, SIDEBOARD
from rulewright.model.homebrew import fields_for, own_entries
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.values import Entry, Tally, Thing, Wording
from rulewright.packs import given_decks
from rulewright.runtime.machine import Machine
from rulewright.support.english import spaced
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s


class Named(NamedTuple):
    """An entry, as another process would know it too."""

    kind: str
    name: str

    @classmethod
    def of(cls, entry: Thing) -> Named:
        return cls(spaced(entry.kind_.public.name), entry.name)

    def __str__(self) -> str:
        return f"the {self.kind} {self.name}"


_NONE: tuple[set[Named], set[Named]] = set(), set()


def under_test(rules: Ruleset, packs: list[Pack]) -> list[Named]:
    """What these packs bring that a game could show. A whole variant is judged by its decks, and not by this."""
    variants = [rules.pack_of(node.place) for file in rules.files for node in file.declarations if _starts(node)]
    supplements = [pack for pack in packs if pack not in variants]
    return [Named.of(entry) for entry in own_entries(rules, supplements) if fields_for(rules, entry.kind_)]


def _starts(node: object) -> bool:
    return isinstance(node.declaration if isinstance(node, d.Change) else node, s.StartAt)


def _entries_in(value: object) -> list[Entry]:
    items = value.items if isinstance(value, Tally) else value if isinstance(value, tuple) else (value,)
    return [each for each in items if isinstance(each, Entry)]


class Coverage:
    """It remembers each entry's answer, since every game of a run meets much the same ones."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self._found: dict[Thing, tuple[set[Named], set[Named]]] = {}

    @cached_property
    def _own(self) -> set[Entry]:
        return set(own_entries(self.rules, self.rules.packs))

    @cached_property
    def _nodes(self) -> dict[Thing, d.Entry]:
        return {entry: node for node, entry in self.rules.defined_by.items() if isinstance(node, d.Entry)}

    @cached_property
    def _partial_in_decks(self) -> set[Named]:
        """Those of the `--deck` lists, whether or not a game gets to them."""
        decks = self.rules.kinds[given_decks.KIND].entries if given_decks.lists_in(self.rules.packs) else []
        cards = {line.card for deck in decks for line in deck.cards if line.section not in (SIDEBOARD, LEFT_OUT)}
        return {Named.of(card) for card in cards if not getattr(card, "known", True) or self._is_partial(card)}

    def of(self, g: Machine) -> tuple[set[Named], set[Named]]:
        """The users' own entries that came into play, and all those that did with text that is not modelled."""
        if not (g.met or self._own):
            return _NONE
        played: set[Named] = set()
        partial = set(self._partial_in_decks)
        starting = [entry for value in vars(g.state).values() for entry in _entries_in(value)] if self._own else []
        for entry in (*g.met, *starting):
            if entry not in self._found:
                held = list(self._with_held(entry, set()))
                own = {Named.of(each) for each in self._with_named(held) if each in self._own}
                self._found[entry] = own, {Named.of(each) for each in held if self._is_partial(each)}
            played |= self._found[entry][0]
            partial |= self._found[entry][1]
        return played, partial

    def lacks_some_of(self, entry: Thing) -> bool:
        return any(map(self._is_partial, self._with_held(entry, set())))

    def _with_held(self, entry: Thing, seen: set[Thing]) -> Iterator[Thing]:
        if entry not in seen and not entry.kind_.is_pattern:
            seen.add(entry)
            yield entry.origin_
            for field in entry.kind_.holding:
                for each in () if field.formula else _entries_in(getattr(entry, field.name)):
                    yield from self._with_held(each, seen)

    def _with_named(self, entries: list[Thing]) -> Iterator[Thing]:
        """A deck, say, is played by being named in its owner's fields."""
        for entry in entries:
            yield entry
            if isinstance(entry, Entry) and entry in self._own:
                yield from (each for name in self.rules.written[entry] for each in _entries_in(getattr(entry, name)))

    def _is_partial(self, entry: Thing) -> bool:
        worded = (name for name, field in entry.kind_.stored.items() if field.is_wording)
        if any(isinstance(text := getattr(entry, name), Wording) and text.unread for name in worded):
            return True
        # A reminder under a condition is usually for those who hold their cards on paper.
        members = self._nodes[entry].members if entry in self._nodes else []
        return any(
            _always_reminds(member.steps) for member in members if isinstance(member, d.Trigger | d.Verb | d.Action)
        )


def _always_reminds(steps: list[s.Step]) -> bool:
    for step in steps:
        if isinstance(step, s.OnlyIf):
            return False
        if isinstance(step, s.Say) and step.manner == "remind":
            return True
    return False
