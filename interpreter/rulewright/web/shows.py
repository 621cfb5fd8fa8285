"""`show` lines, each with the field that its value was read from."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from rulewright.model import code as c
from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Thing
from rulewright.runtime import phases
from rulewright.runtime.lending import modified
from rulewright.runtime.machine import Machine
from rulewright.support.english import capitalised, spaced

BUILT_IN_FIELDS = ("name", "zone", "waives", "seat", "strategy", "players", "known")


class Line(NamedTuple):
    group: str
    label: str
    value: Any
    subject: Thing | None = None
    # Empty unless the value is stored in the subject.
    field: str = ""
    # The zones whose contents it was worked out from.
    sources: tuple[Any, ...] = ()


def value_of(g: Machine, thing: Thing, name: str) -> Any:
    """A field or a formula with no parameters, as modifiers leave it."""
    field = thing.kind_.field(name)
    if field is None or field.parameters:
        return None
    base = g.code[thing.kind_.methods[name]](g, thing) if field.formula else getattr(thing, name)
    if name in g.rules.modifiers or name in g.effects:
        return modified(g, name, thing, (), base, True, True)
    return base


def lines_of(g: Machine, thing: Thing) -> list[Line]:
    """Its `show` lines or, where its kind has none, its stored fields."""
    if thing.kind_.shows:
        return _run(g, thing.kind_.shows, thing)
    names = [name for name in thing.kind_.stored if name not in BUILT_IN_FIELDS]
    return [Line("", capitalised(spaced(name)), value_of(g, thing, name), thing, name) for name in names]


def _shows_now(g: Machine) -> list[c.Routine]:
    return next((phase.shows for phase in reversed(phases.running(g.stack)) if phase.shows), [])


def lines_now(g: Machine) -> list[Line]:
    return _run(g, _shows_now(g), g.state)


def fields_behind(g: Machine) -> set[str]:
    """The fields that the running phase's lines read or, if it has none, those of its ruleset's phases."""
    packs = [g.rules.pack_of(phase.node.place) for phase in phases.running(g.stack)[-1:]]
    fellows = [phase for phase in g.rules.phases.values() if g.rules.pack_of(phase.node.place) in packs]
    shows = _shows_now(g) or [show for phase in fellows for show in phase.shows]
    return {name for show in shows for name in _fields_read(g.rules, show)}


@lru_cache(maxsize=1024)
def _fields_read(rules: Ruleset, show: c.Routine) -> frozenset[str]:
    return frozenset(rules.effects.fields_read(show))


def _run(g: Machine, shows: list[c.Routine], thing: Thing) -> list[Line]:
    return [Line(*line) for show in shows for line in g.code[_tracing(g.rules, show)](g, thing)]


@lru_cache(maxsize=1024)
def _tracing(rules: Ruleset, show: c.Routine) -> c.Routine:
    fields = [field for kind in rules.kinds.values() for field in kind.own_fields.values()]
    private = {field.name for field in fields if field.seen_by == "owner"}
    body = show.body._replace(statements=[_with_source(step, private, ()) for step in show.body.statements])
    return c.Routine(show.name, show.place, lambda: body)


def _with_source(step: c.Statement, private: set[str], read: tuple[c.Code, ...]) -> c.Statement:
    if isinstance(step, c.If):
        return step._replace(then=[_with_source(each, private, read) for each in step.then])
    if isinstance(step, c.ForEach):
        read += _zones_read(step.source, private, set())
        return step._replace(body=[_with_source(each, private, read) for each in step.body])
    if isinstance(step, c.Yield) and isinstance(step.value, c.Items):
        zones = c.Items(read + _zones_read(step.value, private, set()))
        return step._replace(value=c.Items((*step.value.items, *_source(step.value.items[-1]), zones)))
    return step


def _source(value: c.Code) -> tuple[c.Code, c.Code]:
    if isinstance(value, c.Native) and value.name == "modified":
        return _source(value.arguments[4])
    if isinstance(value, c.Attribute) and not isinstance(value.subject, c.Machine):
        return value.subject, c.Const(value.name)
    return value.arguments[0] if isinstance(value, c.Dispatch) else c.NONE, c.Const("")


def _zones_read(code: Any, private: set[str], inner: set[str]) -> tuple[c.Code, ...]:
    """The owners' zones that the line itself looks into. Anyone may count one."""
    if not isinstance(code, tuple) or isinstance(code, c.Const):
        return ()
    if isinstance(code, c.Native) and code.name in ("count", "len", "any", "none"):
        counted = code.arguments[-1]
        if isinstance(counted, c.Attribute) and counted.name == "items":
            return ()
    if isinstance(code, c.Gather):
        inner = inner | {clause.name for clause in code.clauses}
    if isinstance(code, c.Attribute) and code.name in private:
        # Where the owner is picked inside the line, there is no one owner to show it to.
        return (c.NONE,) if _uses(code.subject, inner) else (code,)
    return tuple(zone for part in code for zone in _zones_read(part, private, inner))


def _uses(code: Any, names: set[str]) -> bool:
    if isinstance(code, c.Local):
        return code.name in names
    is_compound = isinstance(code, tuple) and not isinstance(code, c.Const)
    return is_compound and any(_uses(part, names) for part in code)
