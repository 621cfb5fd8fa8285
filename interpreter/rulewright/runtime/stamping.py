"""Sets a game up by stamping out one that was set up before, which is several times quicker."""

from __future__ import annotations

from typing import Any, NamedTuple

from rulewright.model.kinds import Kind
from rulewright.model.values import Thing, Zone
from rulewright.runtime.machine import Machine
from rulewright.runtime.things import Copier


class Stamp(NamedTuple):
    """Things go by their place in the list, and the game is the first."""

    things: list[tuple[Kind, dict[str, Any]]]
    links: list[tuple[int, str, int | list[int]]]
    zones: list[tuple[int, str, bool]]
    seats: int


def stamp_of(g: Machine) -> Stamp | None:
    """None if the game starts with anything but new things, empty zones and plain links between them."""
    copier = Copier()
    copier.whole(g.state)
    numbers = {thing: at for at, thing in enumerate(each for each in copier.twins if isinstance(each, Thing))}
    stamp = Stamp([(thing.kind_, vars(thing)) for thing in numbers], [], [], g.seats)
    for thing, at in numbers.items():
        for name, value in vars(thing).items():
            inner = Copier()
            inner.whole(value)
            if isinstance(value, Zone) and value.owner is thing and value.name == name:
                stamp.zones.append((at, name, value.watched))
            elif type(value) is Thing:
                stamp.links.append((at, name, numbers[value]))
            elif inner.twins and type(value) is tuple and all(each in numbers for each in value):
                stamp.links.append((at, name, [numbers[each] for each in value]))
            elif inner.twins:
                return None
    return stamp if all(thing.origin_ is thing for thing in numbers) else None


def set_up_from(g: Machine, stamp: Stamp) -> None:
    made = []
    for kind, fields in stamp.things:
        thing = Thing(kind)
        thing.__dict__ = fields.copy()
        made.append(thing)
    for at, name, target in stamp.links:
        setattr(
            made[at],
            name,
            made[target] if isinstance(target, int) else tuple([made[each] for each in target]),
        )
    for at, name, watched in stamp.zones:
        setattr(made[at], name, Zone(made[at], name, watched))
    g.state, g.seats = made[0], stamp.seats
