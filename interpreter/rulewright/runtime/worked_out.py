"""The staged values of one game, each kept until something that it read changes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rulewright.runtime.dependencies import Dependencies, Whose

Loans = dict[Any, list[Any]]


class WorkedOut:
    __slots__ = ("_loans", "_reads", "readers", "values")

    def __init__(self) -> None:
        # By name and then by subject: the unmodified value, and the result. None for a name that cannot be kept.
        self.values: dict[str, dict[Any, tuple[Any, Any]] | None] = {}
        # For each field: the names that read it, each with whose field it read.
        self.readers: dict[str, set[tuple[str, Any]]] = {}
        self._reads: dict[str, set[tuple[str, Any]]] = {}
        # For each name: what was lent to it, and to each value that its modifiers read.
        self._loans: dict[str, Loans] = {}

    def track(self, name: str, lent: Loans, dependencies: Dependencies) -> dict[Any, tuple[Any, Any]] | None:
        reads: set[tuple[str, Any]] = set()
        loans = self._loans[name] = {}
        pending, seen, can_be_kept = [(name, True)], set(), True
        while pending:
            if (next_name := pending.pop()) in seen:
                continue
            seen.add(next_name)
            inner, is_of_subject = next_name
            loans[inner] = lent.get(inner, [])
            for hook, this, bearer, _ in loans[inner]:
                found = dependencies.of_modifier(hook.routine, this)
                can_be_kept &= not found.untracked
                scopes = {Whose.BEARER: bearer, **({} if is_of_subject else dict.fromkeys(_OF_SUBJECT, Whose.ANYONE))}
                reads.update((field, scopes.get(whose, whose)) for field, whose in found.fields)
                pending += [(other, is_of_subject and whose is Whose.SUBJECT) for other, whose in found.modified]
        self._reads[name] = reads
        for field, whose in reads:
            self.readers.setdefault(field, set()).add((name, whose))
        self.values[name] = {} if can_be_kept else None
        return self.values[name]

    def stored(self, thing: Any, field: str, new: Any) -> None:
        """Called before the field is set."""
        if (old := getattr(thing, field)) == new:
            return
        differing = None
        for name, whose in self.readers[field]:
            if values := self.values[name]:
                if whose is Whose.SUBJECT:
                    values.pop(thing, None)
                elif whose is Whose.MEMBERSHIP:
                    differing = differing or {*old} ^ {*new}
                    for each in differing:
                        values.pop(each, None)
                elif whose is Whose.ANYONE or whose is thing:
                    values.clear()

    def zone_changed(self, field: str) -> None:
        self._empty(name for name, _ in self.readers[field])

    def effects_changed(self, names: Iterable[str]) -> None:
        self._empty(name for name, loans in self._loans.items() if not loans.keys().isdisjoint(names))

    def lent_afresh(self, lent: Loans) -> None:
        for name, loans in list(self._loans.items()):
            if any(lent.get(inner, []) != earlier for inner, earlier in loans.items()):
                for field, whose in self._reads.pop(name):
                    self.readers[field].discard((name, whose))
                del self._loans[name], self.values[name]

    def forget(self) -> None:
        self._empty(self.values)

    def _empty(self, names: Iterable[str]) -> None:
        for name in names:
            if values := self.values[name]:
                values.clear()


_OF_SUBJECT = (Whose.SUBJECT, Whose.MEMBERSHIP)
