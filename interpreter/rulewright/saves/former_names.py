"""Finds what a checkpoint names, in rules that may have renamed it or may no longer have it."""

from __future__ import annotations

import re

from rulewright.compiler.program import Program
from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Phase, Ruleset
from rulewright.model.tables import Table
from rulewright.model.types import Things
from rulewright.model.values import Entry
from rulewright.saves.errors import SaveError
from rulewright.support.english import fold, spaced
from rulewright.support.problems import NOWHERE

_PHASE_IN_A_LABEL = re.compile(r"(^phase |^run |: before |: after )(.+?)(?=: | #\d+$| \(leaving\)|$)")
_KIND_IN_A_LABEL = re.compile(r"^\w+(?=: )|\b\w+(?=\))")


class CannotResume(SaveError):
    pass


class Names:
    def __init__(self, program: Program, parents: dict[str, str], earlier: Ruleset | None) -> None:
        self.earlier = earlier
        self.context, self.rules, self.parents = program.context, program.rules, parents
        self.notes: dict[str, None] = {}

    def note(self, text: str) -> None:
        self.notes[text] = None

    def kind(self, name: str) -> Kind:
        """One that has gone is made again under the parent that it had, so that its things fit their places."""
        if name.startswith("listing of "):
            return self.context.listing_of(Things(frozenset([self.kind(name.removeprefix("listing of "))])))
        if name not in self.rules.kinds:
            self.note(f"The rules have no kind called {spaced(name)}; what was one is kept as it is.")
            self.rules.kinds[name] = Kind(name, NOWHERE, self.kind(self.parents.get(name, "thing")))
        return self.rules.kinds[name]

    def entry(self, kind_name: str, name: str) -> Entry:
        kind, entries = self.kind(kind_name), self.context.entries
        # It may have become another kind of the same family.
        relatives = (each.names[fold(name)] for each in kind.lineage if fold(name) in each.names)
        found = entries.find(kind, name) or next(relatives, None)
        takes_any_name = kind.source or kind.has_note("open")
        if found is None and (not takes_any_name or self._was_declared(kind_name, name)):
            self.note(f"The rules have no {spaced(kind_name)} called {name}; it is kept, and does nothing.")
        elif found and fold(found.name) != fold(name):
            self.note(f"{name} is now called {found.name}.")
        return found or entries.unlisted(kind, name)

    def _was_declared(self, kind_name: str, name: str) -> bool:
        kind = self.earlier.kinds.get(kind_name) if self.earlier else None
        return kind is not None and fold(name) in kind.names

    def table(self, name: str) -> Table:
        if fold(name) not in self.rules.tables:
            raise gone("is using the table", name)
        return self.rules.tables[fold(name)]

    def phase(self, name: str) -> Phase:
        if fold(name) not in self.rules.phases:
            raise gone("is in the phase", name)
        return self.rules.phases[fold(name)]

    def label(self, label: str) -> str:
        """A routine's or a step's name, with the former names of phases, kinds and entries brought up to date."""
        if self.rules.routine_called(label):
            return label
        phases, kinds = self.rules.phases, self.rules.kinds
        label = _PHASE_IN_A_LABEL.sub(lambda at: at[1] + _now(phases.get(fold(at[2])), at[2]), label)
        label = _KIND_IN_A_LABEL.sub(lambda at: _now(kinds.get(at[0]), at[0]), label)
        # What an entry lends goes by its kind and its name, as in "charm Luck: Wish".
        owner, _, rest = label.partition(": ")
        word, _, name = owner.partition(" ")
        entry = kinds[word].names.get(fold(name)) if word in kinds else None
        return f"{entry.kind_.name}: {rest}" if entry else label


def _now(found: Phase | Kind | None, name: str) -> str:
    return found.name if found else name


def gone(doing: str, name: str) -> CannotResume:
    advice = f"If it was renamed, add the line formerly: {name} to it."
    return CannotResume(f"The game {doing} {name}, which these rules do not have. {advice}")
