"""The values of one game that are kept, each until something that was read for it changes."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

STALE: Any = object()
# Stands among the reads for one whose result can change with nobody told.
UNTRACKED: Any = object()
# Reads of things that have long left the game are never dropped one by one.
_MOST_READS = 200_000


class Search(tuple[tuple[Any, str], Any]):
    """A read that only looked through a field for one item: the field, and the item."""

    __slots__ = ()


class Kept:
    """`base` is the unmodified value that `value` was worked out from, or STALE."""

    __slots__ = ("base", "value")

    def __init__(self) -> None:
        self.base: Any = STALE
        self.value: Any = None


class WorkedOut:
    """A read is a thing with one of its fields, another kept value, or any other key that `changed` is given."""

    __slots__ = ("readers", "searchers", "values")

    def __init__(self) -> None:
        # By a value's name or a routine, and then by subject.
        self.values: defaultdict[Any, defaultdict[Any, Kept]] = defaultdict(lambda: defaultdict(Kept))
        self.readers: defaultdict[Any, set[Kept]] = defaultdict(set)
        # For a list that was only looked through: who looked, by the item that they looked for.
        self.searchers: defaultdict[Any, defaultdict[Any, set[Kept]]] = defaultdict(lambda: defaultdict(set))

    def keep(self, kept: Kept, base: Any, value: Any, reads: set[Any]) -> bool:
        if UNTRACKED in reads:
            return False
        readers = self.readers
        for read in reads:
            if type(read) is Search:
                field, item = read
                readers[field]
                self.searchers[field][item].add(kept)
            else:
                readers[read].add(kept)
        kept.base, kept.value = base, value
        return True

    def stored(self, thing: Any, name: str, new: Any) -> None:
        """Called before a field that is among the readers is set to something else."""
        self.changed(field := (thing, name))
        if searchers := self.searchers.get(field):
            old = getattr(thing, name)
            are_lists = isinstance(old, tuple) and isinstance(new, tuple)
            for item in {*old} ^ {*new} if are_lists else list(searchers):
                self._spoil(searchers.pop(item, ()))
            self.readers[field]

    def changed(self, read: Any) -> None:
        self._spoil(self.readers.pop(read, ()))

    def _spoil(self, values: Any) -> None:
        for kept in values:
            kept.base = STALE
            if kept in self.readers:
                self._spoil(self.readers.pop(kept))

    def forget(self) -> None:
        self.values.clear()
        self.readers.clear()
        self.searchers.clear()

    def forget_if_large(self) -> None:
        if len(self.readers) > _MOST_READS:
            self.forget()
