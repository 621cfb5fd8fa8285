"""What people are shown of a game: its `show` lines, and the values that can be corrected by hand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rulewright.model.types import Many
from rulewright.model.values import Entry, Thing, Zone, as_text
from rulewright.runtime import phases
from rulewright.runtime.machine import Machine
from rulewright.support.english import capitalised, counted, spaced

_BUILT_IN = ("name", "zone", "waives", "seat", "strategy", "players", "known")


class Shown(NamedTuple):
    group: str
    label: str
    value: Any


def shown(g: Machine, thing: Thing) -> list[Shown]:
    """A thing's `show` lines or, where its kind has none, its stored fields."""
    if thing.kind_.shows:
        return [Shown(*line) for show in thing.kind_.shows for line in g.code[show](g, thing)]
    names = [name for name in thing.kind_.stored if name not in _BUILT_IN]
    return [Shown("", capitalised(spaced(name)), getattr(thing, name)) for name in names]


def shown_now(g: Machine) -> list[Shown]:
    """The `show` lines of the innermost running phase that has any."""
    shows = next((phase.shows for phase in reversed(phases.running(g.stack)) if phase.shows), [])
    return [Shown(*line) for show in shows for line in g.code[show](g, g.state)]


def text_for(value: Any, viewer: Thing | None = None) -> str:
    """A value as one seat, or the whole table, may see it."""
    if isinstance(value, Zone):
        field = value.owner.kind_.field(value.name)
        seen_by = field.seen_by if field else "nobody"
        if seen_by == "nobody" or (seen_by == "owner" and value.owner is not viewer):
            return f"{counted(len(value.items), 'card')}, face down" if value.items else "none"
    return as_text(value)


def refusals(g: Machine) -> list[tuple[str, str]]:
    """The actions that are not on offer, each with the reason that the rules give."""
    if g.pending is None or g.pending.phase is None:
        return []
    g.explaining, g.refusals = True, []
    try:
        phases.options_of(g, g.pending.phase)
    finally:
        g.explaining = False
    return [(phases.label_of(g, option), why) for option, why in g.refusals]


def correctable(g: Machine) -> Iterator[tuple[str, Any]]:
    """Each stored value, by the expression that names it. Nearer ones come first."""
    queue: list[tuple[str, Thing]] = [("", g.state)]
    seen = {g.state}
    for prefix, thing in queue:
        for name, field in thing.kind_.stored.items():
            value, path = getattr(thing, name), prefix + name
            is_zone = isinstance(field.type, Many) and field.type.form == "zone"
            if not is_zone and name not in ("waives", "seat", "strategy", "players"):
                yield path, value
            hidden = name == "zone" or (is_zone and field.seen_by == "nobody")
            items = (
                () if hidden else value.items if isinstance(value, Zone) else value if isinstance(value, tuple) else ()
            )
            for inner, each in [
                (f"{path}.", value),
                *((f"{path}[{at}].", each) for at, each in enumerate(items, 1)),
            ]:
                if isinstance(each, Thing) and not isinstance(each, Entry) and each not in seen:
                    seen.add(each)
                    queue.append((inner, each))
