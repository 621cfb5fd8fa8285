"""Runs code that notes what it reads, so that its result can be kept. `compiler/noting.py` writes such code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rulewright.model.code import Routine
from rulewright.model.values import Entry, Row, Tally, Thing, Zone
from rulewright.runtime.machine import Machine
from rulewright.runtime.worked_out import STALE, UNTRACKED, Kept, Search


def keeping(g: Machine, kept: Kept, base: Any, work_out: Callable[..., Any], *arguments: Any) -> Any:
    code, note_read = g.code, g.note_read
    reads: set[Any] = set()
    g.code, g.note_read = g.noting_code, reads.add
    try:
        value = work_out(g, *arguments)
    finally:
        g.code, g.note_read = code, note_read
    is_kept = g.worked_out.keep(kept, base, value, reads)
    if note_read:
        note_read(kept if is_kept else UNTRACKED)
    return value


def remembered(g: Machine, routine: Routine, subject: Any, arguments: tuple[Any, ...]) -> Any:
    """What a routine that changes nothing gives. What is lent must be known."""
    kept = g.kept[routine][subject]
    if kept.base is STALE:
        return keeping(g, kept, None, g.noting_code[routine], *arguments)
    if g.note_read:
        g.note_read(kept)
    return kept.value


def noting(g: Machine, thing: Any, field: str) -> Any:
    # A tally has items as a zone does, but they never change.
    if type(thing) is not Tally:
        g.note_read((thing, field))
    return thing


def searching(g: Machine, item: Any, thing: Any, field: str) -> bool:
    if type(thing) is not Tally:
        g.note_read(Search(((thing, field), item)))
    return item in getattr(thing, field)


def noting_names(g: Machine, value: Any) -> Any:
    """For a value that is about to be put into words."""
    if isinstance(value, Thing):
        g.note_read((value, "name"))
    elif isinstance(value, tuple | Zone | Tally | Row):
        parts = value.cells.values() if isinstance(value, Row) else value
        for each in noting(g, parts, "items").items if isinstance(parts, Zone | Tally) else parts:
            noting_names(g, each)
    return value


def untracked(g: Machine, value: Any) -> Any:
    g.note_read(UNTRACKED)
    return value


def noting_all_of(g: Machine, thing: Thing | None) -> Thing | None:
    return thing if isinstance(thing, Entry) else untracked(g, thing)
