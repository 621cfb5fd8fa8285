"""Reads wording through the patterns that a ruleset declares. A line is read whole or not at all."""

from __future__ import annotations

import re
from bisect import insort
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Ruleset
from rulewright.model.types import NUMBER, TEXT, Many, Things, Type
from rulewright.model.values import Entry
from rulewright.packs.namespace import Namespace, pattern_label
from rulewright.support import limits
from rulewright.support.english import NUMBER_WORDS, fold, plain, plural
from rulewright.support.problems import mistake
from rulewright.syntax.declarations import Written

# "non" is split off, so that one pattern can read "nonland" and "non-Elf" alike.
_TOKEN = re.compile(r"(?i:\bnon(?=[^\W\d_]{3}))|(?:[^\W\d_][\u0300-\u036f]*)+|\d+|\S")
SLOT = re.compile(r"(?<!\\)\((\w+)\s*:\s*([^()]+)\)")
_GROUP = re.compile(r"(?<!\\)([\[<])((?:\\.|[^\[\]<>\\])*)[\]>]")
_CHOICE_OF_WORDS = re.compile(r"[\w']+(?:\|[\w']+)+")
# An editor checks the same base again after every edit.
_REMEMBERED = 20_000
_SEPARATORS = ((",", "and"), (",",), (";",), ("and",), ())


@lru_cache(maxsize=_REMEMBERED)
def tokens_of(text: str) -> tuple[str, ...]:
    return tuple(fold(token) for token in _TOKEN.findall(plain(text)))


class _Slot(NamedTuple):
    name: str
    type: Type


class _Form(NamedTuple):
    """One way to word a pattern, with its optional parts and alternatives settled."""

    kind: Kind
    items: tuple[str | _Slot, ...]
    words: frozenset[str]
    order: int
    # How late its pack comes, and whether that pack has gained it since later ones could know.
    rank: int
    is_new: bool


class _Reading(NamedTuple):
    form: _Form
    start: int
    end: int
    slots: tuple[tuple[str, Any], ...]


class _Unlisted(NamedTuple):
    """A name that an open kind has not heard of."""

    kind: Kind
    name: str


# For each place where a reading can end: its cost, and what was read. The cheapest is the most exact.
_Ends = dict[int, tuple[int, Any]]
# Each pattern and name costs 1. A word that is taken on trust costs this, or ten times it as free text.
_LOOSE = 100


def spellings(template: Written) -> list[str]:
    """Every plain wording of a template: `[optional]`, `<one way|another>`, `this|that`."""
    if (found := _spellings(template.text)) is None:
        message = f"this pattern can be worded in more than {limits.PATTERN_FORMS} ways"
        raise mistake("too-large", template.place, message, "split it into smaller patterns")
    return found


@lru_cache(maxsize=_REMEMBERED)
def _spellings(template: str) -> list[str] | None:
    done: dict[str, None] = {}
    pending, count = [plain(template)], 0
    while pending:
        text = pending.pop()
        if found := _GROUP.search(text):
            ways = found[2].split("|") + ([""] if found[1] == "[" else [])
        elif found := _CHOICE_OF_WORDS.search(text):
            ways = found[0].split("|")
        else:
            done[text] = None
            count += 1
            continue
        pending += [text[: found.start()] + way + text[found.end() :] for way in reversed(ways)]
        if count + len(pending) > limits.PATTERN_FORMS:
            return None
    return list(done)


class Patterns:
    def __init__(self, rules: Ruleset, make_reading: Callable[..., Entry], namespace: Namespace) -> None:
        self.rules, self.make_reading, self.namespace = rules, make_reading, namespace
        self._forms: dict[Kind, dict[str, list[_Form]]] = {}
        self._waiting: dict[Kind, list[tuple[frozenset[str], int, Kind, Written]]] = {}
        self._names: dict[Kind, dict[str, list[tuple[tuple[str, ...], Entry]]]] = {}
        self._read: dict[tuple[Kind, str], Entry | None] = {}
        self.open_readings: dict[tuple[Kind, str], Entry] = {}

    def read(self, kind: Kind, text: str, unlisted: Any = None) -> Entry | None:
        """The reading of the whole text. `unlisted` turns an open kind's unknown name into an entry."""
        if unlisted is None and (kind, text) in self._read:
            return self._read[kind, text]
        matcher = _Matcher(self, text, unlisted)
        found = matcher.whole(kind)
        used = list(_forms_in(found))
        new = [form for form in used if form.is_new]
        if new and max(form.rank for form in used) < matcher.latest:
            # A pack could read some of this before its base gained these patterns, and it goes on doing so.
            others = (
                _Matcher(self, text, unlisted, without).whole(kind) for without in (new, *([each] for each in new))
            )
            found = next(
                (each for each in others if any(form.rank == matcher.latest for form in _forms_in(each))), found
            )
        reading: Entry | None = matcher.build(found) if found else None
        if unlisted is None:
            self._read[kind, text] = reading
        return reading

    def with_unlisted(self, kind: Kind, text: str) -> Entry | None:
        """The reading that holds an unlisted name, if one has been made. The same text may read otherwise without."""
        return self.open_readings.get((kind, text))

    def forms(self, kind: Kind, present: frozenset[str]) -> dict[str, list[_Form]]:
        """A kind's forms by their first word, or under "" when they start with a slot.

        A pattern is spelt out only once some text has had its plain words, so a short pack pays for few.
        """
        if kind not in self._forms:
            patterns = [pattern for each in kind.family() for pattern in each.patterns]
            # Between equally exact readings, a later pack's wins, and then the first written.
            patterns.sort(key=lambda pattern: -self._rank(pattern.kind))
            templates = [(pattern.kind, template) for pattern in patterns for template in pattern.templates]
            self._forms[kind] = {}
            self._waiting[kind] = [(_plain_words(each[1].text), at, *each) for at, each in enumerate(templates)]
        by_first, waiting = self._forms[kind], self._waiting[kind]
        if due := [each for each in waiting if each[0] <= present]:
            self._waiting[kind] = [each for each in waiting if not each[0] <= present]
            for _, at, own, template in due:
                for form in self._spelt_out(own, template, at):
                    first = form.items[0] if isinstance(form.items[0], str) else ""
                    insort(by_first.setdefault(first, []), form, key=attrgetter("order"))
        return by_first

    def _rank(self, kind: Kind) -> int:
        return self.rules.packs.index(self.rules.pack_of(kind.place))

    def _spelt_out(self, kind: Kind, template: Written, order: int) -> Iterator[_Form]:
        # Rules with no offers, as in the first saves, go on reading as they did.
        rank = self._rank(kind) if self.namespace.marking else 0
        is_new = self.namespace.yields(kind.place, pattern_label(kind.public.name, template.text))
        for text in spellings(template):
            if items := tuple(_items(kind, text)):
                yield _Form(
                    kind, items, frozenset(item for item in items if isinstance(item, str)), order, rank, is_new
                )

    def names(self, kind: Kind) -> dict[str, list[tuple[tuple[str, ...], Entry]]]:
        if kind not in self._names:
            by_first = self._names[kind] = {}
            named = [(name, entry) for name, entry in kind.names.items() if not entry.kind_.choices]
            for name, entry in [*named, *((plural(name), entry) for name, entry in named)]:
                if tokens := tokens_of(name):
                    by_first.setdefault(tokens[0], []).append((tokens, entry))
        return self._names[kind]


def _plain_words(template: str) -> frozenset[str]:
    """Some of the words that every wording of it has: those that stand clear of any bracket or bar."""
    marks = [found.start() for found in re.finditer(r"[][<>()|\\]", template)]
    if not marks:
        return frozenset(tokens_of(template))
    before, after = template[: marks[0]].rpartition(" ")[0], template[marks[-1] :].partition(" ")[2]
    return frozenset(tokens_of(f"{before} {after}"))


def _items(kind: Kind, text: str) -> Iterator[str | _Slot]:
    for words, slot in _runs_of_words(text):
        yield from words
        if slot:
            yield _Slot(kind.slots[slot].name, kind.slots[slot].type)


@lru_cache(maxsize=_REMEMBERED)
def _runs_of_words(text: str) -> list[tuple[tuple[str, ...], str]]:
    """The words up to each slot, with the slot's name, and then those after the last."""
    pieces = [*SLOT.split(text), ""]
    words = [tokens_of(re.sub(r"\\(.)", r"\1", piece)) for piece in pieces[::3]]
    return list(zip(words, pieces[1::3], strict=True))


def _forms_in(found: Any) -> Iterator[_Form]:
    if isinstance(found, _Reading):
        yield found.form
        found = [value for _, value in found.slots]
    for each in found if isinstance(found, list) else ():
        yield from _forms_in(each)


def _standing(cost: int, found: Any) -> tuple[int, int, int]:
    """Of two readings of the same words that take as much on trust, a later pack's pattern wins."""
    return cost // _LOOSE, -found.form.rank if isinstance(found, _Reading) else 0, cost


class _TooManyWays(Exception):
    """The patterns split a line in more ways than can be tried, so it is left unread."""


class _Matcher:
    """Top-down with a memo. A pattern that starts with its own kind is grown until nothing new is read."""

    def __init__(self, patterns: Patterns, text: str, unlisted: Any, without: Sequence[_Form] = ()) -> None:
        self.without = without
        # The rank of the latest pack whose patterns have read any part of the text.
        self.latest = 0
        self.patterns = patterns
        self.text = text
        self.unlisted = unlisted
        self.spans = [found.span() for found in _TOKEN.finditer(plain(text))]
        self.tokens = tokens_of(text)
        self.present = frozenset(self.tokens)
        self.results: dict[tuple[Kind, int], _Ends] = {}
        self.visited: dict[int, set[Kind]] = {}
        self.active: list[tuple[Kind, int]] = []
        self.looped: set[int] = set()
        self.gains = 0
        self.tries = 0
        self.unlisted_names = 0
        self.forms: dict[Kind, dict[str, list[_Form]]] = {}
        self.slot_first: dict[Kind, list[_Form]] = {}

    def whole(self, kind: Kind) -> Any:
        if len(self.tokens) <= limits.WORDING_WORDS:
            with suppress(_TooManyWays):
                return self.things(kind, 0).get(len(self.tokens), (0, None))[1]
        return None

    def things(self, kind: Kind, start: int) -> _Ends:
        ends = self.results.setdefault((kind, start), {})
        if start >= len(self.tokens):
            return ends
        visited = self.visited.setdefault(start, set())
        if kind in visited:
            if (kind, start) in self.active:
                self.looped.add(start)
            return ends
        outermost = not self.active or self.active[-1][1] != start
        settled = set(visited)
        self.active.append((kind, start))
        while True:
            gains = self.gains
            visited.add(kind)
            self._grow(kind, start, ends)
            if not (outermost and start in self.looped and self.gains > gains):
                break
            visited &= settled
        self.active.pop()
        return ends

    def _grow(self, kind: Kind, start: int, ends: _Ends) -> None:
        first = self.tokens[start]
        for tokens, entry in self.patterns.names(kind).get(first, ()):
            if self.tokens[start : start + len(tokens)] == tokens:
                self._offer(ends, start + len(tokens), 1, entry)
        if self.unlisted and kind.has_note("open"):
            found = re.match(r"[^\W\d_][\w'’-]*", self.text[self.spans[start][0] :])
            if found:
                self._offer(ends, start + len(tokens_of(found[0])), _LOOSE, _Unlisted(kind, found[0]))
        if kind not in self.forms:
            self.forms[kind] = forms = self.patterns.forms(kind, self.present)
            self.slot_first[kind] = [form for form in forms.get("", ()) if form.words <= self.present]
        for form in (*self.forms[kind].get(first, ()), *self.slot_first[kind]):
            if form.words <= self.present and form not in self.without:
                for end, (cost, slots) in self._form(form, start).items():
                    self.latest = max(self.latest, form.rank)
                    self._offer(ends, end, cost + 1, _Reading(form, start, end, slots))

    def _offer(self, ends: _Ends, end: int, cost: int, value: Any) -> None:
        if end not in ends or _standing(cost, value) < _standing(*ends[end]):
            ends[end] = cost, value
            self.gains += 1

    def _form(self, form: _Form, start: int) -> _Ends:
        states: _Ends = {start: (0, ())}
        for item in form.items:
            if isinstance(item, str):
                states = {at + 1: state for at, state in states.items() if self.tokens[at : at + 1] == (item,)}
            else:
                following: _Ends = {}
                for at, (cost, slots) in states.items():
                    for end, (extra, value) in list(self._value(item.type, at).items()):
                        total = cost + extra
                        if end not in following or total < following[end][0]:
                            following[end] = total, (*slots, (item.name, value))
                states = following
            if not states:
                break
        return states

    def _value(self, wanted: Type, start: int) -> _Ends:
        ends = self._ends_of(wanted, start)
        self.tries += len(ends) + 1
        if self.tries > limits.WORDING_TRIES:
            raise _TooManyWays
        return ends

    def _ends_of(self, wanted: Type, start: int) -> _Ends:
        if start >= len(self.tokens):
            return {}
        if isinstance(wanted, Things):
            kinds = sorted(wanted.kinds, key=lambda kind: kind.name, reverse=True)
            if len(kinds) == 1:
                return self.things(kinds[0], start)
            return {end: found for kind in kinds for end, found in self.things(kind, start).items()}
        if isinstance(wanted, Many):
            return self._list(wanted.element, start)
        token = self.tokens[start]
        if wanted == NUMBER:
            value = int(token) if token.isdecimal() and len(token) < 100 else NUMBER_WORDS.get(token)
            return {} if value is None else {start + 1: (0, value)}
        ends = range(start + 1, len(self.tokens) + 1) if wanted == TEXT else ()
        return {end: (10 * _LOOSE * (end - start), self._between(start, end)) for end in ends}

    def _list(self, element: Type, start: int) -> _Ends:
        ends: _Ends = {end: (cost, [value]) for end, (cost, value) in self._value(element, start).items()}
        for at in range(start + 1, len(self.tokens)):
            for separator in _SEPARATORS if at in ends else ():
                if self.tokens[at : at + len(separator)] == separator:
                    for end, (cost, value) in self._value(element, at + len(separator)).items():
                        total = ends[at][0] + cost
                        if end not in ends or total < ends[end][0]:
                            ends[end] = total, [*ends[at][1], value]
        return ends

    def _between(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]

    def build(self, found: Any) -> Any:
        if isinstance(found, list):
            return tuple(map(self.build, found))
        if isinstance(found, _Unlisted):
            self.unlisted_names += 1
            return self.unlisted(found.kind, found.name)
        if isinstance(found, _Reading):
            before, text = self.unlisted_names, self._between(found.start, found.end)
            slots = {name: self.build(value) for name, value in found.slots}
            reading = self.patterns.make_reading(found.form.kind, text, slots)
            if self.unlisted_names > before:
                self.patterns.open_readings[found.form.kind.public, text] = reading
            return reading
        return found
