"""What became of each line of wording: how it was read, or where the reading was lost."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs

from rulewright.authoring.audit import judged_packs, written_entries
from rulewright.compiler.program import Program
from rulewright.model.tables import Table
from rulewright.model.values import Entry, Row, Wording
from rulewright.runtime.rolling import in_words, written_cells
from rulewright.support.problems import Place
from rulewright.wording.lines import Line, LineReader

if TYPE_CHECKING:
    from rulewright.wording.misreading import Misreading

# Reminder text is whole sentences. Anything else in brackets may have been meant as a rule.
_ASIDE = re.compile(r"\(([^(){}A-Z][^()]*)\)")


@attrs.define(slots=False)
class Verdict:
    reader: LineReader
    wording: Wording
    line: Line

    @property
    def text(self) -> str:
        return " ".join(self.line.written)

    @property
    def is_read(self) -> bool:
        return self.line.sense is not None

    @property
    def is_without_effect(self) -> bool:
        return self.line.sense is not None and self.line.sense.is_without_effect

    @property
    def state(self) -> str:
        return "without effect" if self.is_without_effect else "automated" if self.is_read else "reminder"

    @property
    def reading(self) -> str:
        return self.line.said_back(self.wording.own_name) if self.is_read else ""

    @cached_property
    def _misreading(self) -> Misreading:
        from rulewright.wording.misreading import Misreading

        return Misreading(self.reader, self.wording.kind, self.text, self.wording.own_name)

    @property
    def lost(self) -> str:
        return "" if self.is_read else self._misreading.lost

    @cached_property
    def suggestion(self) -> str:
        return "" if self.is_read else self._misreading.suggestion()

    def as_json(self, suggests: bool = True) -> dict[str, Any]:
        parts = {"reading": self.reading, "lost": self.lost, "suggestion": suggests and self.suggestion}
        return {name: part for name, part in (parts | {"without_effect": self.is_without_effect}).items() if part}

    def notes(self) -> list[str]:
        """What to print under the line."""
        if self.is_read:
            asides = [f"not played, as it is in brackets: {each}" for each in _ASIDE.findall(self.text)]
            return [] if self.is_without_effect else [f"reads as: {self.reading}", *asides]
        if self.suggestion:
            return [f"lost at: {self.lost}", f"this would work: {self.suggestion}"]
        return [f"lost at: {self.lost}", *filter(None, [self._misreading.undeclared_name()])]


@attrs.frozen
class WordedLine:
    """One line of a rules file. Lines that are read together share a verdict."""

    place: Place
    entry: str
    text: str
    verdict: Verdict

    @property
    def automated(self) -> bool:
        return self.verdict.is_read


def verdicts_on(program: Program, wording: Wording) -> list[Verdict]:
    reader = program.entries.lines
    return [Verdict(reader, wording, line) for line in reader.lines(wording.kind, wording.lines, wording.own_name)]


def worded_lines(program: Program) -> Iterator[WordedLine]:
    """Each line of wording in the rules that were asked for."""
    rules = program.rules
    entries = written_entries(rules, [rules.main, *rules.extras])
    for entry in entries:
        for field in entry.kind_.stored.values():
            if not (field.is_wording and isinstance(wording := getattr(entry, field.name), Wording)):
                continue
            verdicts = verdicts_on(program, wording)
            if written := rules.written[entry].get(field.name):
                for line in written.lines:
                    if verdict := next((each for each in verdicts if line.text in each.line.written), None) or next(
                        (each for each in verdicts if line.text in each.text), None
                    ):
                        yield WordedLine(line.place, entry.name, line.text, verdict)
            else:
                yield from (WordedLine(rules.places[entry], entry.name, each.text, each) for each in verdicts)
    yield from _worded_rows(program, entries)


def _worded_rows(program: Program, entries: list[Entry]) -> Iterator[WordedLine]:
    """The rows of the tables that fields read as wording."""
    rules = program.rules
    tables = {
        (table, field.read_as): None
        for entry in entries
        for field in entry.kind_.stored.values()
        if field.read_as and isinstance(named := getattr(entry, field.name), Table)
        for table in named.reachable
        if rules.pack_of(table.node.place) in judged_packs(rules) and not table.shape.broken
    }
    for table, kind in tables:
        for line in (line for line in table.shape.lines if line.cells):
            (text,) = in_words((Row(table, written_cells(program.bench, line)),))
            for verdict in verdicts_on(program, program.entries.wording(kind, [text], "")):
                yield WordedLine(line.place, table.name, text, verdict)
