"""Walks what is held, to find the modifiers, triggers and actions that it lends."""

from __future__ import annotations

import contextlib
from typing import Any

import attrs

from rulewright.model.kinds import Action, Kind, Modifier, Trigger
from rulewright.model.values import Entry, LazyEntry, Tally, Thing, Wording, Zone
from rulewright.runtime.machine import Lent, Machine

ACTIONS = "the held actions"
Hook = Modifier | Trigger | Action
# What it concerns, the hook, its `this`, and its `bearer` unless that is whatever holds the outermost entry.
Loan = tuple[Any, Hook, Thing, Thing | None]


@attrs.frozen
class Loans:
    """What has been found out about lending that holds for every game of one ruleset."""

    # These are by whether they are lent inward, and an entry's also by whether it is in a simulation.
    of_kinds: dict[tuple[Kind, bool], list[tuple[Any, Hook]]] = attrs.Factory(dict)
    of_entries: dict[tuple[Thing, bool, bool], list[Loan] | None] = attrs.Factory(dict)
    # Each stage's kind, and its place among that kind's entries.
    ranks: dict[Entry, tuple[Kind, int]] = attrs.Factory(dict)


def _derived(g: Machine, thing: Thing, name: str) -> Any:
    if (thing, name) not in g.derived:
        g.derived[thing, name] = g.code[thing.kind_.methods[name]](g, thing)
    return g.derived[thing, name]


def _held_by(g: Machine, thing: Thing) -> list[Thing]:
    held: list[Thing] = []
    for field in thing.kind_.holding:
        value = _derived(g, thing, field.name) if field.formula else getattr(thing, field.name)
        if isinstance(value, Thing):
            held.append(value)
        elif isinstance(value, Tally):
            held += [each for each, count in value.counts.items() for _ in range(int(count))]
        elif value is not None:
            held += value.items if isinstance(value, Zone) else value
    return held


def _hooks(thing: Thing, inward: bool) -> list[tuple[Any, Hook]]:
    found: list[tuple[Any, Hook]] = []
    for hook in thing.kind_.hooks:
        if isinstance(hook, Modifier):
            found += [(hook.target, hook)] if (hook.within is not None) == inward else []
        elif not inward:
            found.append((hook.heard_under if isinstance(hook, Trigger) else ACTIONS, hook))
    return found


def _loans_of(g: Machine, entry: Thing, inward: bool) -> list[Loan] | None:
    """All that an entry lends, at any depth. None if that can differ from one moment to the next."""
    key = entry, inward, g.fused is not None
    loans = g.program.loans.of_entries
    if key not in loans:
        kind = entry.kind_
        loans[key] = None
        if g.rules.kinds["player"] not in kind.lineage and not any(field.formula for field in kind.holding):
            found: list[Loan] = [(about, hook, entry, None) for about, hook in _hooks(entry, inward)]
            if found and kind.is_pattern and g.fused is not None:
                complete_readings(entry)
                found = [(about, g.program.specialised(hook, entry), entry, None) for about, hook, *_ in found]
            bearer = None if kind.is_pattern else entry
            for each in _held_by(g, entry):
                more = _loans_of(g, each, inward) if isinstance(each, Entry) else None
                if more is None:
                    return None
                found += [(about, hook, this, inner or bearer) for about, hook, this, inner in more]
            loans[key] = found
    return loans[key]


def complete_readings(entry: Thing) -> None:
    """Work out every field of the readings in an entry, so that they are quick to read."""
    if type(entry) is LazyEntry:
        # A field that cannot be worked out is an error only if the rules come to read it.
        with contextlib.suppress(Exception):
            entry.complete_()
    for value in tuple(vars(entry).values()):
        for each in value if isinstance(value, tuple) else (value,):
            if type(each) is LazyEntry and each.kind_.is_pattern and each is not entry:
                complete_readings(each)


def collect(g: Machine, thing: Thing, bearer: Thing, holder: Thing, index: Lent, inward: bool) -> None:
    """Add what a thing lends to an index: with `inward`, to its own values, and otherwise to the game."""
    loans = None
    if type(thing) is not Thing:
        g.met.add(thing)
        loans = _loans_of(g, thing, inward)
    if loans is not None:
        for about, hook, this, inner in loans:
            index.setdefault(about, []).append((hook, this, inner or bearer, holder))
        return
    kind = thing.kind_
    if holder is g.state and g.rules.kinds["player"] in kind.lineage:
        holder = thing
    hooks = g.program.loans.of_kinds.get((kind, inward))
    if hooks is None:
        hooks = g.program.loans.of_kinds[kind, inward] = _hooks(thing, inward)
    for about, hook in hooks:
        index.setdefault(about, []).append((hook, thing, bearer, holder))
    if kind.holding:
        held = _held_by(g, thing)
        if thing is g.state:
            # What the game itself holds comes before the players.
            seated = len(thing.players)
            held = held[seated:] + held[:seated]
        for each in held:
            collect(g, each, bearer if kind.is_pattern else thing, holder, index, inward)


def lends_anything(g: Machine, thing: Thing) -> bool:
    """Whether holding it could make any difference. A wording never changes, so it remembers its answer."""
    if thing.kind_.hooks:
        return True
    for field in thing.kind_.holding:
        value = None if field.formula else getattr(thing, field.name)
        if type(value) is Wording:
            if value.lends is None:
                value.lends = any(lends_anything(g, each) for each in value)
            if value.lends:
                return True
        elif field.formula or value:
            return any(lends_anything(g, each) for each in _held_by(g, thing))
    return False
