"""`show` lines, each with the field that its value was read from."""

from __future__ import annotations

from typing import Any, NamedTuple

from rulewright.compiler.tracing import traced
from rulewright.model import code as c
from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Thing
from rulewright.runtime import phases
from rulewright.runtime.machine import Machine
from rulewright.runtime.modifiers import modified
from rulewright.support.english import capitalised, spaced
from rulewright.support.memos import cached_on_first_argument

BUILT_IN_FIELDS = ("name", "zone", "waives", "seat", "strategy", "players", "known")


class ShowLine(NamedTuple):
    group: str
    label: str
    value: Any
    subject: Thing | None = None
    # Empty unless the value is stored in the subject.
    field: str = ""
    # The zones whose contents it was worked out from.
    sources: tuple[Any, ...] = ()


def value_of(g: Machine, thing: Thing, name: str, *given: Any) -> Any:
    """A field or a formula, as modifiers leave it."""
    field = thing.kind_.field(name)
    if field is None or len(field.parameters or ()) != len(given):
        return None
    base = g.code[thing.kind_.methods[name]](g, thing, *given) if field.formula else getattr(thing, name)
    if name in g.rules.modifiers or name in g.effects:
        return modified(g, name, thing, given, base, True, True)
    return base


def runs_on(g: Machine) -> bool:
    """Whether the rules would have questions passed over even for a script."""
    return value_of(g, g.state, "runs_on") is True


def lines_of(g: Machine, thing: Thing) -> list[ShowLine]:
    """Its `show` lines or, where its kind has none, its stored fields."""
    return _run(g, thing.kind_.shows, thing) if thing.kind_.shows else stored_lines(g, thing)


def stored_lines(g: Machine, thing: Thing, whole: bool = False) -> list[ShowLine]:
    """The fields of a player or the game that no `show` line speaks for. A bundled base speaks only for its own."""
    rules, shows = g.rules, thing.kind_.shows
    if not all(rules.pack_of(show.place).bundled for show in shows):
        return []
    return [
        ShowLine("", capitalised(spaced(name)), value_of(g, thing, name), thing, name)
        for name, field in thing.kind_.stored.items()
        if name not in BUILT_IN_FIELDS
        and not field.is_secret
        and not (shows and not whole and rules.pack_of(field.place).bundled)
    ]


def _shows_now(g: Machine) -> list[c.Routine]:
    return next((phase.shows for phase in reversed(phases.running(g.stack)) if phase.shows), [])


def lines_now(g: Machine) -> list[ShowLine]:
    return _run(g, _shows_now(g), g.state)


def fields_behind(g: Machine) -> set[str]:
    """The fields that the running phase's lines read or, if it has none, those of its ruleset's phases."""
    packs = [g.rules.pack_of(phase.node.place) for phase in phases.running(g.stack)[-1:]]
    fellows = [phase for phase in g.rules.phases.values() if g.rules.pack_of(phase.node.place) in packs]
    shows = _shows_now(g) or [show for phase in fellows for show in phase.shows]
    return {name for show in shows for name in _fields_read(g.rules, show)}


@cached_on_first_argument
def _fields_read(rules: Ruleset, show: c.Routine) -> frozenset[str]:
    return frozenset(rules.effects.fields_read(show))


def _run(g: Machine, shows: list[c.Routine], thing: Thing) -> list[ShowLine]:
    return [ShowLine(*line) for show in shows for line in g.code[traced(g.rules, show)](g, thing)]
