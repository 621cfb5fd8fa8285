"""A ruleset's patterns, indexed by how they can begin. Only those whose words some text has had are compiled."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import attrs

from rulewright.model.kinds import Kind, Pattern
from rulewright.model.ruleset import Ruleset
from rulewright.model.types import Things
from rulewright.model.values import Entry
from rulewright.packs.namespace import Namespace
from rulewright.support.english import plural
from rulewright.wording.templates import (
    SAME_PERSON,
    SLOT,
    THIRD_PERSON,
    WITHOUT,
    Slot,
    State,
    Word,
    compiled,
    key_words,
    tokens_of,
)

_EVERYTHING = -1
_CASUAL = 12


@attrs.define(eq=False, slots=False)
class Form:
    """One template of a pattern."""

    pattern: Pattern
    text: str
    # Of equally good readings, the one with the lowest order is taken.
    order: tuple[int, ...]
    # How late its pack comes, and whether that pack has gained it since later ones could know.
    rank: int = 0
    is_new: bool = False
    # Whether its pack may have been written against an earlier release of its base.
    is_foreign: bool = False
    # It is kept only for packs that were written against an earlier release.
    is_retired: bool = False
    words: frozenset[str] = frozenset()
    # Sets of marks, as bits.
    needs: int = 0
    brings: int = 0
    # The goals that a reading of it meets, as bits, when it is not in the third person.
    goals: int = 0
    cost: int = 1

    @cached_property
    def root(self) -> Kind:
        return self.pattern.parent.lineage[-2]


@attrs.frozen
class Name:
    kind: Kind
    tokens: tuple[str, ...]
    entry: Entry
    spelling: str
    is_plural: bool


class Grammar:
    """A *goal* is a kind to be read, plainly or in the third person. Each has a bit, so a set of them is a number."""

    def __init__(self, rules: Ruleset, namespace: Namespace) -> None:
        self.rules, self.namespace = rules, namespace
        self.by_word: dict[str, list[tuple[Form, Word, State]]] = {}
        self.by_goal: dict[int, list[tuple[Form, Slot, State, bool]]] = {}
        # The forms that open with a number, with free text or with a name that nobody has listed.
        self.by_value: list[tuple[Form, Slot, State]] = []
        self.names: dict[str, list[Name]] = {}
        self.marks: dict[str, int] = {}
        self._goals: dict[Kind, int] = {}
        self._kinds: dict[int, Kind] = {}
        self._indexed: set[Kind] = set()
        self._named: set[Kind] = set()
        self._waiting: dict[str, list[Form]] = {}
        self._uncompiled: set[Form] = set()
        self._seen: set[str] = set()
        self._has_seen_all = False
        self._barred: dict[frozenset[str], frozenset[str]] = {}
        # For each goal, the goals with which a reading of it can open: directly, and at any depth.
        self._corners: dict[int, int] = {}
        self._openings: dict[int, int] = {}

    def goal(self, kind: Kind, is_third_person: bool = False) -> int:
        if kind not in self._goals:
            self._goals[kind] = bit = 1 << 2 * len(self._goals)
            self._kinds[bit] = self._kinds[bit << 1] = kind
        return self._goals[kind] << is_third_person

    def kinds_in(self, goals: int) -> Iterator[Kind]:
        return (self._kinds[bit] for bit in _bits(goals))

    def notice(self, words: Iterable[str]) -> None:
        fresh = set(words) - self._seen
        self._seen |= fresh
        for word in sorted(fresh & self._waiting.keys()):
            for form in self._waiting.pop(word):
                if form in self._uncompiled:
                    self._compile_when_needed(form)

    def notice_everything(self) -> None:
        self._has_seen_all = True
        self.notice(list(self._waiting))

    def vocabulary(self) -> set[str]:
        """Every word of the patterns and the names that have been indexed."""
        patterns = (pattern for kind in self._indexed for pattern in kind.patterns)
        words = {word for each in patterns for one in each.templates for word in tokens_of(SLOT.sub("", one.text))}
        return words | {word for names in self.names.values() for name in names for word in name.tokens}

    def barred_by(self, slot: Slot) -> frozenset[str]:
        """The words of the patterns of each kind that the slot is `without`."""
        if slot.notes not in self._barred:
            kinds = [self.rules.kinds.get(found[1]) for found in map(WITHOUT.fullmatch, slot.notes) if found]
            templates = [one.text for kind in kinds if kind for each in kind.patterns for one in each.templates]
            self._barred[slot.notes] = frozenset(
                word for text in templates for word in tokens_of(text) if word.isalpha()
            )
        return self._barred[slot.notes]

    def openings(self, goals: int) -> int:
        """Those goals, and all with which they can open."""
        if goals not in self._openings:
            found, pending = goals, list(_bits(goals))
            while pending:
                self._index(self._kinds[bit := pending.pop()])
                pending += _bits(self._corners.get(bit, 0) & ~found)
                found |= self._corners.get(bit, 0)
            self._openings[goals] = found
        return self._openings[goals]

    def _index(self, kind: Kind) -> None:
        if kind in self._named:
            return
        self._named.add(kind)
        named = [(name, entry) for name, entry in kind.names.items() if not entry.kind_.choices]
        for is_plural in (False, True):
            for name, entry in named:
                if tokens := tokens_of(plural(name) if is_plural else name):
                    self.names.setdefault(tokens[0], []).append(Name(kind, tokens, entry, name, is_plural))
        for each in kind.family():
            self._index_patterns(each)

    def prepare_as(self, other: Grammar) -> None:
        """Compile the patterns that a grammar of the same bases has needed. Names are left until all are declared."""
        self.notice(other._seen)
        needed = {(kind.name, kind.place) for kind in other._indexed}
        for kind in self.rules.kinds.values():
            if (kind.name, kind.place) in needed:
                self._index_patterns(kind)

    def _index_patterns(self, kind: Kind) -> None:
        if not kind.patterns or kind in self._indexed:
            return
        self._indexed.add(kind)
        descent = [each.parent.children.index(each) for each in reversed(kind.lineage) if each.parent]
        for at, pattern in enumerate(kind.patterns):
            for number, template in enumerate(pattern.templates):
                form = Form(pattern, template.text, (*descent, -1, at, number))
                self._uncompiled.add(form)
                self._compile_when_needed(form)

    def _compile_when_needed(self, form: Form) -> None:
        choices = () if self._has_seen_all else key_words(form.text)
        if lacking := next((words for words in choices if self._seen.isdisjoint(words)), None):
            for word in lacking:
                self._waiting.setdefault(word, []).append(form)
        else:
            self._uncompiled.remove(form)
            self._compile(form)

    def _compile(self, form: Form) -> None:
        pattern = form.pattern
        self._place(form)
        first, form.words = compiled(form.text, form, pattern.slot_type)
        form.goals = sum(self.goal(kind) for kind in pattern.parent.lineage)
        for token, edges in first.words.items():
            self.by_word.setdefault(token, []).extend((form, word, state) for word, state in edges)
        for slot, state in first.slots:
            if not isinstance(slot.type, Things) or any(note.startswith("or any") for note in slot.notes):
                self.by_value.append((form, slot, state))
            for kind in slot.type.kinds if isinstance(slot.type, Things) else ():
                self._opens_with(form, slot, state, self.goal(kind, THIRD_PERSON in slot.notes), False)
                if SAME_PERSON in slot.notes:
                    self._opens_with(form, slot, state, self.goal(kind, True), True)

    def _opens_with(self, form: Form, slot: Slot, state: State, goal: int, is_third_person: bool) -> None:
        self.by_goal.setdefault(goal, []).append((form, slot, state, is_third_person))
        for bit in _bits(form.goals << is_third_person):
            if not self._corners.get(bit, 0) & goal:
                self._corners[bit] = self._corners.get(bit, 0) | goal
                self._openings.clear()

    def _place(self, form: Form) -> None:
        pattern, namespace = form.pattern, self.namespace
        pack = self.rules.pack_of(pattern.place)
        rank = self.rules.packs.index(pack)
        # Rules with no offers, as in the first saves, go on reading as they did.
        form.rank, form.order = rank if namespace.marking else 0, (-rank, *form.order)
        form.is_foreign = not pack.bundled
        form.is_new = not namespace.keeps_pattern(pattern.place, form.text)
        form.is_retired = not pattern.is_changed and not namespace.is_listed(pattern.place)
        form.needs, form.brings = (self._marks(pattern.notes.get(label, ())) for label in ("needs", "brings"))
        form.is_new |= form.is_foreign and bool(form.needs)
        if "properly" in pattern.notes:
            # It is for words that nothing else reads, and its marks are judged when the proper words are read.
            form.cost, form.brings = _CASUAL, _EVERYTHING
        elif pack not in namespace.marking and not pattern.notes.keys() & {"needs", "brings"}:
            # Its author may never have heard of marks, so it is taken to bring whatever is needed.
            form.brings = _EVERYTHING

    def _marks(self, lines: Iterable[str]) -> int:
        names = [name for line in lines for name in re.split(r"\s*,\s*(?:and )?| and ", line)]
        return sum({self.marks.setdefault(name, 1 << len(self.marks)) for name in names})


def _bits(number: int) -> Iterator[int]:
    while number:
        yield (bit := number & -number)
        number ^= bit
