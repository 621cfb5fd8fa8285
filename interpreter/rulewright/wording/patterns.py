"""Reads text through the patterns that a ruleset declares, as things of their kinds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Ruleset
from rulewright.model.types import TEXT
from rulewright.model.values import Entry
from rulewright.packs.namespace import Namespace
from rulewright.wording.grammar import Form, Grammar, Name
from rulewright.wording.matcher import Figure, Matcher, Phrase, Unlisted
from rulewright.wording.saying import said
from rulewright.wording.templates import Slot

# The proper words for one casual wording may hold another.
_ROUNDS = 4
MakeUnlisted = Callable[[Kind, str], Entry]


class Match:
    """The best reading of a text."""

    def __init__(self, matcher: Matcher, phrase: Phrase) -> None:
        self.text, self.spans, self.phrase = matcher.text, matcher.spans, phrase
        self.forms = phrase.forms()

    def between(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]

    @property
    def is_last_resort(self) -> bool:
        """Whether it is read only because an earlier release read it."""
        return bool(self.phrase.needs) or any(form.is_retired for form in self.forms)

    @property
    def is_casual(self) -> bool:
        return any("properly" in form.pattern.notes for form in self.forms)


class Patterns:
    def __init__(
        self, rules: Ruleset, make_reading: Callable[..., Entry], make_unlisted: MakeUnlisted, namespace: Namespace
    ) -> None:
        self.make_reading, self.make_unlisted = make_reading, make_unlisted
        self.grammar = Grammar(rules, namespace)
        self._read: dict[tuple[Kind, str], Entry | None] = {}
        self.open_readings: dict[tuple[Kind, str], Entry] = {}
        self._unlisted_names = 0

    def read(self, kind: Kind, text: str, unlisted: MakeUnlisted | None = None) -> Entry | None:
        """The reading of the whole text. `unlisted` turns an open kind's unknown name into an entry."""
        if unlisted is None and (kind, text) in self._read:
            return self._read[kind, text]
        match = self.match(kind, text, takes_unlisted=unlisted is not None)
        reading = self.built(match, unlisted) if match else None
        if unlisted is None:
            self._read[kind, text] = reading
        return reading

    def read_in_third_person(self, kind: Kind, text: str) -> Entry | None:
        matcher = Matcher(self.grammar, text, lambda form: not form.is_retired)
        return next((self.built(Match(matcher, phrase)) for phrase in matcher.whole(kind, True)), None)

    def with_unlisted(self, kind: Kind, text: str) -> Entry | None:
        """The reading that holds an unlisted name, if one has been made. The same text may read otherwise without."""
        return self.open_readings.get((kind, text))

    def match(self, kind: Kind, text: str, takes_unlisted: bool = False, is_line: bool = False) -> Match | None:
        """In a whole line, every mark that a part needs has to be brought by another."""
        match = self._as_written(kind, text, takes_unlisted, is_line)
        for _ in range(_ROUNDS):
            if not (match and match.is_casual):
                return match
            match = self._as_written(kind, said(match.phrase), takes_unlisted, is_line)
        return None

    def _as_written(self, kind: Kind, text: str, takes_unlisted: bool, is_line: bool) -> Match | None:
        latest, passed_over = 0, False

        def attempt(admits: Callable[[Form], bool], heeds_marks: bool) -> Match | None:
            nonlocal latest
            matcher = Matcher(self.grammar, text, admits, takes_unlisted, is_line)
            found = [phrase for phrase in matcher.whole(kind) if not (heeds_marks and phrase.needs)]
            latest = max(latest, matcher.latest)
            return Match(matcher, found[0]) if found else None

        def is_current(form: Form) -> bool:
            nonlocal passed_over
            passed_over |= form.is_retired or bool(form.needs)
            return not form.is_retired

        def is_latest(match: Match | None) -> bool:
            return match is not None and any(form.rank == latest for form in match.forms)

        best = attempt(is_current, is_line)
        if best is None:
            # Whatever an earlier release could read is still read.
            return attempt(lambda form: not form.is_new, False) if passed_over else None
        if latest and not is_latest(best) and (new := [form for form in best.forms if form.is_new]):
            # A pack could read some of this before its base gained these patterns, and it goes on doing so.
            others = (attempt(lambda form: form not in left_out, False) for left_out in _sets(new))  # noqa: B023
            return next(filter(is_latest, others), best)
        return best

    def built(self, match: Match, unlisted: MakeUnlisted | None = None) -> Entry:
        entry: Entry = self._value(match.phrase, match, unlisted)
        return entry

    def _value(self, phrase: Any, match: Match, unlisted: MakeUnlisted | None) -> Any:
        if isinstance(phrase, Figure):
            return phrase.value
        if isinstance(phrase.trail, Name):
            return phrase.trail.entry
        if isinstance(name := phrase.trail, Unlisted):
            self._unlisted_names += not name.asked
            return (self.make_unlisted if name.asked or not unlisted else unlisted)(name.kind, name.name)
        kind, text = phrase.form.pattern.kind, match.between(phrase.start, phrase.end)
        before, slots, starts, start = self._unlisted_names, dict[str, Any](), dict[str, int](), phrase.start
        for edge, value, end in phrase.steps():
            if isinstance(edge, Slot):
                name = kind.slots[edge.name].name
                if edge.type is TEXT and not edge.is_list:
                    slots[name] = match.between(starts.setdefault(name, start), end)
                else:
                    item = value if edge.type is TEXT else self._value(value, match, unlisted)
                    slots[name] = (*slots.get(name, ()), item) if edge.is_list else item
            start = end
        reading = self.make_reading(kind, text, slots)
        if self._unlisted_names > before:
            self.open_readings[kind.public, text] = reading
        return reading


def _sets(forms: list[Form]) -> list[list[Form]]:
    return [forms, *([each] for each in forms)]
