"""The staged values of one game, each kept until something that it read changes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rulewright.runtime.dependencies import Dependencies, Whose

Loans = dict[Any, list[Any]]


class WorkedOut:
    __slots__ = ("_edition", "_merged_zones", "_modified", "_reads", "readers", "values")

    def __init__(self, merged_zones: set[str]) -> None:
        self._merged_zones = merged_zones
        # By name and then by subject: the unmodified value, and the result. None for a name that cannot be kept.
        self.values: dict[str, dict[Any, tuple[Any, Any]] | None] = {}
        # For each field: the names that read it, each with whose field it read.
        self.readers: dict[str, set[tuple[str, Any]]] = {}
        self._reads: dict[str, set[tuple[str, Any]]] = {}
        # For each name: itself, and each modified value that its modifiers read.
        self._modified: dict[str, set[str]] = {}
        self._edition = 0

    def keep(self, name: str, subject: Any, found: tuple[Any, Any], lent: Loans, dependencies: Dependencies) -> None:
        if self._edition != dependencies.edition:
            self._edition = dependencies.edition
            self.lent_afresh(set(self.values))
        if name not in self.values:
            self._track(name, lent, dependencies)
        if (values := self.values[name]) is not None:
            values[subject] = found

    def _track(self, name: str, lent: Loans, dependencies: Dependencies) -> None:
        reads: set[tuple[str, Any]] = set()
        pending: list[tuple[str, Any]] = [(name, Whose.SUBJECT)]
        seen, can_be_kept = set(), True
        while pending:
            if (next_name := pending.pop()) in seen:
                continue
            seen.add(next_name)
            inner, subject = next_name
            for hook, this, bearer, _ in lent.get(inner, ()):
                found = dependencies.of_modifier(hook.routine, this, subject)
                can_be_kept &= not found.untracked
                reads.update((field, bearer if whose is Whose.BEARER else whose) for field, whose in found.fields)
                pending += [(other, Whose.ANYONE if of is Whose.BEARER else of) for other, of in found.modified]
        self._reads[name], self._modified[name] = reads, {inner for inner, _ in seen}
        for field, whose in reads:
            self.readers.setdefault(field, set()).add((name, whose))
        self.values[name] = {} if can_be_kept else None

    def stored(self, thing: Any, field: str, new: Any) -> None:
        """Called before the field is set to something else."""
        differing = None
        for name, whose in self.readers[field]:
            if values := self.values[name]:
                if whose is Whose.SUBJECT:
                    values.pop(thing, None)
                elif whose is Whose.WITHIN and not (thing.zone and thing.zone.name in self._merged_zones):
                    values.pop(thing.zone and thing.zone.owner, None)
                elif whose is Whose.MEMBERSHIP:
                    differing = differing or {*getattr(thing, field)} ^ {*new}
                    for each in differing:
                        values.pop(each, None)
                elif type(whose) is Whose or whose is thing:
                    values.clear()

    def zone_changed(self, owner: Any, field: str) -> None:
        for name, whose in self.readers[field]:
            if values := self.values[name]:
                if whose is Whose.SUBJECT:
                    values.pop(owner, None)
                else:
                    values.clear()

    def effects_changed(self, names: Iterable[str]) -> None:
        self._empty(name for name, modified in self._modified.items() if not modified.isdisjoint(names))

    def lent_afresh(self, names: set[Any]) -> None:
        for name in [name for name, modified in self._modified.items() if not modified.isdisjoint(names)]:
            for field, whose in self._reads.pop(name):
                self.readers[field].discard((name, whose))
                if not self.readers[field]:
                    del self.readers[field]
            del self._modified[name], self.values[name]

    def forget(self) -> None:
        self._empty(self.values)

    def _empty(self, names: Iterable[str]) -> None:
        for name in names:
            if values := self.values[name]:
                values.clear()
