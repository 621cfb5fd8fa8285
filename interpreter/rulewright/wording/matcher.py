"""Finds the best reading of some words: a chart parser that works from left to right and from the bottom up."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple

from rulewright.model.kinds import Kind
from rulewright.model.types import NUMBER, TEXT, Things
from rulewright.support import limits
from rulewright.support.english import NUMBER_WORDS, plain, uninflected
from rulewright.wording.grammar import Form, Grammar
from rulewright.wording.templates import (
    ANY_NAME,
    ANY_WORD,
    NAMELESS,
    NO_FIGURES,
    PLURAL,
    QUOTING,
    SAME_PERSON,
    THIRD_PERSON,
    TOKEN,
    WORD_FIRST,
    Slot,
    State,
    Word,
    tokens_of,
)

# Each pattern and name costs 1. A word that is taken on trust costs this, or ten times it as free text.
LOOSE = 100
_NAME = re.compile(r"[^\W\d_][\w'’-]*")
_FIGURE = re.compile(rf"[dD]?\d|(?i:{'|'.join(NUMBER_WORDS)})\b")
_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# The steps taken through a template, last first: the steps before, the word or slot, its value, and where it ended.
Trail = tuple[Any, Word | Slot, Any, int] | None
# A template's state, where it began, whether it is in the third person, and the marks that it still needs.
_Key = tuple[State, int, bool, int]
# The cost so far, the marks that have been brought, and the trail.
_Item = tuple[int, int, Trail]


class Unlisted(NamedTuple):
    """A name that an open kind has not heard of. A slot may have `asked` for one."""

    kind: Kind
    name: str
    asked: bool


class Figure(NamedTuple):
    value: int
    is_in_words: bool


class Phrase(NamedTuple):
    """Some words, read by a form, or else as the name that is its `trail`."""

    form: Form | None
    trail: Any
    start: int
    end: int
    cost: int
    needs: int = 0
    brings: int = 0
    is_third_person: bool = False

    def steps(self) -> list[tuple[Word | Slot, Any, int]]:
        steps, trail = [], self.trail if self.form else None
        while trail:
            steps.append(trail[1:])
            trail = trail[0]
        return steps[::-1]

    def within(self) -> Iterator[Phrase]:
        """It and every phrase in it that a form has read."""
        pending = [self]
        while pending:
            if (phrase := pending.pop()).form:
                yield phrase
                pending += [value for _, value, _ in reversed(phrase.steps()) if isinstance(value, Phrase)]

    def forms(self) -> list[Form]:
        return [phrase.form for phrase in self.within() if phrase.form]


class _TooManyWays(Exception):
    """The patterns split a line in more ways than can be tried, so it is left unread."""


class Matcher:
    def __init__(
        self,
        grammar: Grammar,
        text: str,
        admits: Callable[[Form], bool],
        takes_unlisted: bool = False,
        is_line: bool = False,
        is_thorough: bool = False,
    ) -> None:
        """`is_thorough` tries even the forms that lack a word, to find how far the text makes sense."""
        self.grammar, self.text, self.admits = grammar, text, admits
        self.takes_unlisted, self.is_line, self.is_thorough = takes_unlisted, is_line, is_thorough
        self.spans = [found.span() for found in TOKEN.finditer(plain(text))]
        self.tokens = tokens_of(text)
        self.present = frozenset(word for token in self.tokens for word in (token, *uninflected(token)))
        # The rank of the latest user's pack whose patterns have read any part of the text.
        self.latest = 0
        # How many words some form has followed without taking any as free text, if it `is_thorough`.
        self.reach = 0
        self._items: list[dict[_Key, _Item]] = [{} for _ in range(len(self.tokens) + 1)]
        self._due: list[list[Any]] = [[] for _ in self._items]
        self._waiting: list[dict[int, list[tuple[_Key, _Item, Slot, State]]]] = []
        self._expected: list[int] = []
        self._is_usable: dict[Form, bool] = {}
        self._serial, self._tries = count(), 0

    def whole(self, kind: Kind, is_third_person: bool = False) -> list[Phrase]:
        """The best reading of all the words for each set of marks that it still needs, best first."""
        if not 0 < len(self.tokens) <= limits.WORDING_WORDS:
            return []
        grammar, goal = self.grammar, self.grammar.goal(kind, is_third_person)
        grammar.notice_everything() if self.is_thorough else grammar.notice(self.present)
        try:
            self._advance(0, goal)
            for at in range(1, len(self.tokens)):
                self._complete(at)
                self._advance(at, 0)
            found = self._complete(len(self.tokens))
        except _TooManyWays:
            return []
        return [phrase for (met, start, _), phrase in found.items() if met == goal and start == 0]

    def between(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]

    def words_expected(self, at: int) -> set[str]:
        """The words with which some form that is under way could go on."""
        return {word for state, *_ in self._items[at] for word in state.words}

    def _usable(self, form: Form) -> bool:
        if form not in self._is_usable:
            has_words = self.is_thorough or form.words <= self.present
            self._is_usable[form] = has_words and self.admits(form) and not self._takes_a_name(form)
        return self._is_usable[form]

    def _takes_a_name(self, form: Form) -> bool:
        """An ally is a player, and an Ally is a creature."""
        words = [word for line in form.pattern.notes.get("uncapitalised", ()) for word in re.findall(r"\w+", line)]
        return any(re.search(rf"\w {word.capitalize()}\b", self.text) for word in words)

    def _add(self, at: int, key: _Key, item: _Item) -> None:
        self._tries += 1
        if self._tries > limits.WORDING_TRIES:
            raise _TooManyWays
        items = self._items[at]
        rival = items.get(key)
        # Of two ways to share out the same words, the one whose first slots take the fewest stands.
        if rival and (rival[0] < item[0] or (rival[0] == item[0] and _ends(rival[2]) <= _ends(item[2]))):
            return
        items[key] = item
        state, start, is_third_person, needs = key
        if self.is_thorough and at > self.reach and item[0] < 10 * LOOSE and _is_known(item[2]):
            self.reach = at
        if state.is_final:
            form, cost = state.form, item[0] + state.form.cost
            needs, brings = needs & ~form.brings | form.needs & ~item[1], item[1] | form.brings
            phrase = Phrase(form, item[2], start, at, cost, needs, brings, is_third_person)
            # Of equally cheap readings, one that opens with a word of its own takes in the most: "if ..., A and B".
            ends = _ends(item[2])
            standing = -start, cost // LOOSE, -form.rank, cost, _opens_with_slot(item[2]), form.order, ends
            heappush(self._due[at], ((*standing, next(self._serial)), form.goals << is_third_person, phrase))

    def _complete(self, at: int) -> dict[tuple[int, int, int], Phrase]:
        """Settles the readings that end here, shortest and best first, and moves on whatever waited for them."""
        due, found = self._due[at], dict[tuple[int, int, int], Phrase]()
        while due:
            _, goals, phrase = heappop(due)
            start = phrase.start
            goals &= self._expected[start]
            if goals and phrase.form and phrase.form.is_foreign:
                self.latest = max(self.latest, phrase.form.rank)
            while goals:
                goal = goals & -goals
                goals ^= goal
                rival = found.get(key := (goal, start, phrase.needs))
                if rival is None or (phrase.form and rival.form and _outranks(phrase, rival)):
                    found[key] = phrase
                    self._use(goal, phrase)
        return found

    def _use(self, goal: int, phrase: Phrase) -> None:
        start, at = phrase.start, phrase.end
        for (_, origin, is_third_person, needs), (cost, brought, trail), slot, state in self._waiting[start].get(
            goal, ()
        ):
            if not slot.notes or self._suits(slot, phrase):
                key = state, origin, is_third_person, needs | phrase.needs & ~brought
                # What is named within quotation marks is not there for later words to refer to.
                is_quoted = trail is not None and type(trail[1]) is Word and trail[1].token == '"'
                brings = brought if is_quoted else brought | phrase.brings
                self._add(at, key, (cost + phrase.cost, brings, (trail, slot, phrase, at)))
        expected = self._expected[start]
        for form, slot, state, is_third_person in self.grammar.by_goal.get(goal, ()):
            is_wanted = form.goals << is_third_person & expected and self._can_go_on(state, at) and self._usable(form)
            if is_wanted and self._suits(slot, phrase):
                item = phrase.cost, phrase.brings, (None, slot, phrase, at)
                self._add(at, (state, start, is_third_person, phrase.needs), item)

    def _suits(self, slot: Slot, phrase: Phrase) -> bool:
        if NAMELESS in slot.notes and "~" in self.tokens[phrase.start : phrase.end]:
            return False
        if slot.notes and not self.grammar.barred_by(slot).isdisjoint(self.tokens[phrase.start : phrase.end]):
            return False
        if WORD_FIRST in slot.notes and _FIGURE.match(self.text, self.spans[phrase.start][0]):
            return False
        if QUOTING in slot.notes and self.tokens[phrase.end - 2 : phrase.end] != (".", '"'):
            return False
        return PLURAL not in slot.notes or _is_plural(phrase)

    def _can_go_on(self, state: State, at: int) -> bool:
        return state.is_final or (at < len(self.tokens) and bool(state.slots or self.tokens[at] in state.words))

    def _advance(self, at: int, goals: int) -> None:
        """Takes the next word, for the templates that are under way and for those that could begin here."""
        grammar, token = self.grammar, self.tokens[at]
        waiting: dict[int, list[tuple[_Key, _Item, Slot, State]]] = {}
        self._waiting.append(waiting)
        for key, item in self._items[at].items():
            for word, state in key[0].words.get(token, ()):
                self._add(at + 1, (state, *key[1:]), (item[0], item[1], (item[2], word, None, at + 1)))
            for slot, state in key[0].slots:
                if isinstance(slot.type, Things):
                    is_third_person = THIRD_PERSON in slot.notes or (key[2] and SAME_PERSON in slot.notes)
                    for kind in slot.type.kinds:
                        goals |= (goal := grammar.goal(kind, is_third_person))
                        waiting.setdefault(goal, []).append((key, item, slot, state))
                self._take_value(at, key, item, slot, state)
        self._expected.append(expected := grammar.openings(goals))
        if expected:
            self._begin(at, expected)

    def _begin(self, at: int, expected: int) -> None:
        grammar, token = self.grammar, self.tokens[at]
        for spelling, is_third_person in ((token, False), *((each, True) for each in uninflected(token))):
            for form, word, state in grammar.by_word.get(spelling, ()):
                if form.goals << is_third_person & expected and self._can_go_on(state, at + 1) and self._usable(form):
                    self._add(at + 1, (state, at, is_third_person, 0), (0, 0, (None, word, None, at + 1)))
        for form, slot, state in grammar.by_value:
            if form.goals & expected and self._usable(form):
                self._take_value(at, (state, at, False, 0), (0, 0, None), slot, state)
        for name in grammar.names.get(token, ()):
            if (goal := grammar.goal(name.kind)) & expected and self.tokens[at : at + len(name.tokens)] == name.tokens:
                self._name(goal, Phrase(None, name, at, at + len(name.tokens), 1))
        if self.takes_unlisted and (found := _NAME.match(self.text, self.spans[at][0])):
            for kind in grammar.kinds_in(expected):
                if kind.has_note("open"):
                    end = at + len(tokens_of(found[0]))
                    self._name(grammar.goal(kind), Phrase(None, Unlisted(kind, found[0], False), at, end, LOOSE))

    def _name(self, goal: int, phrase: Phrase) -> None:
        # A name comes before the pattern of any pack.
        standing = -phrase.start, phrase.cost // LOOSE, -inf, phrase.cost, -1, (), ()
        heappush(self._due[phrase.end], ((*standing, next(self._serial)), goal, phrase))

    def _take_value(self, at: int, key: _Key, item: _Item, slot: Slot, state: State) -> None:
        token, end, cost = self.tokens[at], at + 1, 0
        value: Any = None
        if slot.type is NUMBER:
            if token in NUMBER_WORDS or (token.isdecimal() and len(token) < 100):
                value = Figure(NUMBER_WORDS[token], True) if token in NUMBER_WORDS else Figure(int(token), False)
        elif slot.type is TEXT:
            if slot.notes and (
                token in self.grammar.barred_by(slot) or (NO_FIGURES in slot.notes and token.isdecimal())
            ):
                return
            value, cost = self.between(at, end), 10 * LOOSE
        elif slot.notes and isinstance(slot.type, Things) and (name := self._new_name(at, slot)):
            end, cost = at + len(tokens_of(name)), LOOSE
            value = Phrase(None, Unlisted(next(iter(slot.type.kinds)), name, True), at, end, cost)
        if value is not None:
            self._add(end, (state, *key[1:]), (item[0] + cost, item[1], (item[2], slot, value, end)))

    def _new_name(self, at: int, slot: Slot) -> str:
        found = _PLAIN_NAME.match(self.text, self.spans[at][0]) if {ANY_NAME, ANY_WORD} & slot.notes else None
        if not found or found[0].lower().startswith("non"):
            return ""
        # Any word has a capital at the start of a sentence.
        opens = self.tokens[at - 1] in '.:"•-' if at else self.is_line
        return found[0] if ANY_WORD in slot.notes or (found[0][0].isupper() and not opens) else ""


def _is_known(trail: Trail) -> bool:
    """Whether the last word is one that the grammar knows, and not one that is taken on trust."""
    value = trail[2] if trail else None
    return not isinstance(value, Phrase) or (value.form is None and not isinstance(value.trail, Unlisted))


def _ends(trail: Trail) -> list[int]:
    ends: list[int] = []
    while trail:
        # Free text is taken a word at a time, and counts from its last.
        if type(trail[1]) is Slot and not (ends and trail[1].type is TEXT and ends[-1] == trail[3] + 1):
            ends.append(trail[3])
        trail = trail[0]
    return ends[::-1]


def _opens_with_slot(trail: Trail) -> bool:
    while trail and trail[0]:
        trail = trail[0]
    return trail is not None and type(trail[1]) is Slot


def _outranks(phrase: Phrase, rival: Phrase) -> bool:
    """Of two readings of the same words that take as much on trust, a later pack's pattern wins."""
    assert phrase.form and rival.form
    return phrase.cost // LOOSE == rival.cost // LOOSE and phrase.form.rank > rival.form.rank


def _is_plural(phrase: Phrase) -> bool:
    """It goes by its own words, or else by its last part of its own sort, or else by its first part."""
    if phrase.form is None:
        return bool(getattr(phrase.trail, "is_plural", False))
    # A pack's own noun cannot be told from its plural.
    if (phrase.form.brings < 0 and phrase.form.cost == 1) or PLURAL in phrase.form.pattern.notes.get("brings", ()):
        return True
    steps = phrase.steps()
    if numbers := [edge.is_plural for edge, _, _ in steps if type(edge) is Word and edge.is_plural is not None]:
        return any(numbers)
    parts = [value for _, value, _ in steps if isinstance(value, Phrase)]
    alike = [part for part in parts if part.form and part.form.root is phrase.form.root]
    return bool(parts) and _is_plural(alike[-1] if alike else parts[0])
