"""Reads a text line by line. A line is read whole or not at all."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Entry, Wording
from rulewright.wording.matcher import LOOSE, Phrase
from rulewright.wording.patterns import Match, Patterns
from rulewright.wording.rewording import Rewordings
from rulewright.wording.saying import as_sentence, filled, slot_said

_NOTHING = "nothing"
_HEADING = re.compile(r"[A-Z]{3,}[^a-z]*")
_CAPITALS = re.compile(r"(?<![\w{/])\d*[A-Z]{2,}\b(?![}/])")
_SLOT_ALONE = re.compile(r"\((\w+)\)")


class Sense(NamedTuple):
    """What a line was read as: its match, and those of all that it `means`."""

    match: Match
    meant: tuple[Sense, ...]

    @property
    def is_without_effect(self) -> bool:
        form = self.match.phrase.form
        return form is not None and form.pattern.notes.get("means") == [_NOTHING]


class Line(NamedTuple):
    """Lines that only make sense together are one."""

    written: tuple[str, ...]
    sense: Sense | None

    def said_back(self, own_name: str) -> str:
        assert self.sense
        text = as_sentence(self.sense.match.phrase)
        ends_a_sentence = without_reminders(self.written[-1]).endswith(".") or (
            len(text.split()) > 3 and text[-1] != "}"
        )
        text += "." if ends_a_sentence and not text.endswith((".", '."')) else ""
        return text.replace("~", short_names(own_name)[0] if own_name else "~")


def without_reminders(line: str) -> str:
    """What stands in round brackets is for people."""
    return re.sub(r"\s*\([^()]*\)", "", line).strip()


def short_names(own_name: str) -> list[str]:
    face = own_name.partition(" // ")[0]
    return list(dict.fromkeys(name for name in (face, own_name, face.partition(",")[0]) if name))


def with_tilde(line: str, names: list[str]) -> str:
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    is_named = choices and any(name in line for name in names)
    return without_reminders(re.sub(rf"(?<!\w)(?:{choices})(?!\w)", "~", line) if is_named else line)


class LineReader:
    def __init__(self, rules: Ruleset, patterns: Patterns) -> None:
        self.rules, self.patterns = rules, patterns
        self._senses: dict[tuple[Kind, str], Sense | None] = {}

    @cached_property
    def rewordings(self) -> Rewordings:
        return Rewordings(self.rules.rewordings)

    @cached_property
    def _is_lenient(self) -> bool:
        """Rules with no offers, as in the first saves, go on reading as they did."""
        return bool(self.patterns.grammar.namespace.marking)

    def wording(self, kind: Kind, written: Iterable[str], own_name: str) -> Wording:
        written = with_bullets_joined(written)
        lines = self.lines(kind, written, own_name)
        wording = Wording(entry for line in lines if line.sense for entry in self._entries(line.sense))
        wording.kind, wording.own_name, wording.lines = kind, own_name, tuple(written)
        wording.unread = tuple(text for line in lines if not line.sense for text in line.written)
        return wording

    def lines(self, kind: Kind, written: Iterable[str], own_name: str) -> list[Line]:
        lines: list[Line] = []
        under_a_heading = False
        for text in filter(without_reminders, with_bullets_joined(written)):
            sense = self.sense_of(kind, text, own_name)
            # What stands under a heading that nobody understands may not always apply.
            under_a_heading |= not sense and bool(_HEADING.fullmatch(with_tilde(text, short_names(own_name))))
            if under_a_heading:
                lines.append(Line((text,), None))
            elif (
                lines
                and (not sense or sense.match.is_last_resort)
                and (both := self._joined(kind, lines[-1], text, own_name))
            ):
                lines[-1] = both
            else:
                lines.append(Line((text,), sense))
        return lines

    def _joined(self, kind: Kind, above: Line, text: str, own_name: str) -> Line | None:
        """A line may carry on from the one above, as "instead" does, or be the rest of its sentence."""
        written = (*above.written, text)
        may_join = self._is_lenient and (
            above.sense is None or without_reminders(above.written[-1]).endswith((".", '"'))
        )
        sense = self.sense_of(kind, " ".join(written), own_name) if may_join else None
        return Line(written, sense) if sense and sense.match.phrase.cost < 10 * LOOSE else None

    def sense_of(self, kind: Kind, line: str, own_name: str) -> Sense | None:
        if "(" in line and kind.has_note("with no reminder text"):
            return None
        sense = next(filter(None, (self._sense(kind, text) for text in self.spellings(line, own_name))), None)
        # In quotation marks `~` is whatever gains the ability, which an entry's own name is not.
        is_misnamed = own_name and any(own_name in quoted for quoted in line.split('"')[1::2])
        return None if sense and sense.match.is_last_resort and is_misnamed else sense

    def spellings(self, line: str, own_name: str) -> Iterator[str]:
        """The line with `~` for its entry's own name, and then the other ways in which it might be meant."""
        if not self._is_lenient:
            yield with_tilde(line, [name for name in (own_name, own_name.partition(",")[0]) if name])
            return
        names = short_names(own_name)
        usual = with_tilde(line, names)
        yield usual
        # The name may be an everyday word, or be cut down to a first name.
        first_name = re.split(r" (?:the|of) | ", own_name)[0]
        others = [without_reminders(line), with_tilde(line, [*names, first_name]) if first_name else usual]
        others.append(
            _CAPITALS.sub(lambda found: " ".join(re.findall(r"\d+|.", found[0])), self.rewordings.applied(usual))
        )
        yield from (text for text in dict.fromkeys(others) if text not in (usual, self.rewordings.applied(usual)))

    def _sense(self, kind: Kind, text: str) -> Sense | None:
        if (kind, text) not in self._senses:
            # A pattern that means itself is not read.
            self._senses[kind, text] = None
            match = self._match(kind, text.removesuffix(".")) or (text.endswith(".") and self._match(kind, text))
            self._senses[kind, text] = self._with_meanings(kind, match) if match else None
        return self._senses[kind, text]

    def _match(self, kind: Kind, text: str) -> Match | None:
        proper = self.rewordings.applied(text)
        match = self.patterns.match(kind, proper, is_line=True)
        if proper == text:
            return match
        # A later pack's pattern may be in the older words.
        if match is None or self._has_later_patterns:
            written = self.patterns.match(kind, text, is_line=True)
            if written and (match is None or max(form.rank for form in written.forms) > self._rank_of_rewordings):
                return written
        return match

    @cached_property
    def _rank_of_rewordings(self) -> int:
        return self.rules.packs.index(self.rules.pack_of(self.rules.rewordings[0].templates[0].place))

    @cached_property
    def _has_later_patterns(self) -> bool:
        return self._rank_of_rewordings < len(self.rules.packs) - 1

    def _with_meanings(self, kind: Kind, match: Match) -> Sense | None:
        """A part that means something else is read only if that is."""
        senses = [[self._sense(kind, text) for text in _meanings(phrase)] for phrase in match.phrase.within()]
        if not all(sense for found in senses for sense in found):
            return None
        return Sense(match, tuple(filter(None, senses[0])) if senses else ())

    def _entries(self, sense: Sense) -> Iterator[Entry]:
        form = sense.match.phrase.form
        if not (form and "means" in form.pattern.notes and not form.pattern.has_members):
            yield self.patterns.built(sense.match)
        for each in sense.meant:
            yield from self._entries(each)


def with_bullets_joined(written: Iterable[str]) -> list[str]:
    return list(filter(str.strip, re.sub(r"\n\s*(?=•)", " ", "\n".join(written)).split("\n")))


def _meanings(phrase: Phrase) -> Iterator[str]:
    for template in phrase.form.pattern.notes.get("means", ()) if phrase.form else ():
        if alone := _SLOT_ALONE.fullmatch(template):
            yield from slot_said(phrase, alone[1])
        elif template != _NOTHING:
            yield filled(template, phrase)
