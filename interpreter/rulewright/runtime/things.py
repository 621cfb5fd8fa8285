"""Making things, moving them between zones, and copying a whole game."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import attrs

from rulewright.model.code import Routine
from rulewright.model.kinds import Kind
from rulewright.model.types import Many
from rulewright.model.values import Entry, LazyEntry, Row, RuleFailure, Tally, Thing, Zone, as_text
from rulewright.runtime.hooks import complete_readings, lends_anything
from rulewright.runtime.machine import Machine

Pairs = Iterable[tuple[str, Any]]


class Template(NamedTuple):
    constants: dict[str, Any]
    zones: list[str]
    computed: list[tuple[str, Routine]]


def template_of(g: Machine, kind: Kind) -> Template:
    if kind not in g.program.templates:
        template = Template({}, [], [])
        for name, field in kind.stored.items():
            default = kind.defaults.get(name)
            if isinstance(field.type, Many) and field.type.form == "zone" and name != "zone":
                template.zones.append(name)
            elif default is None:
                template.constants[name] = g.program.entries.empty(field)
            elif default.constant:
                template.constants[name] = default.constant.value
            else:
                template.computed.append((name, default))
        g.program.templates[kind] = template
    found: Template = g.program.templates[kind]
    return found


def add_zones(g: Machine, thing: Thing, names: Iterable[str]) -> None:
    for name in names:
        vars(thing)[name] = Zone(thing, name, name in g.program.watched)


def fill(g: Machine, thing: Thing) -> Thing:
    """Give a thing the starting value of every field that it lacks."""
    constants, zones, computed = template_of(g, thing.kind_)
    fields = vars(thing)
    fields.update({**constants, **fields})
    add_zones(g, thing, [name for name in zones if name not in fields])
    for name, default in computed:
        if name not in fields:
            fields[name] = g.code[default](g, thing)
    return thing


def new(g: Machine, kind: Kind, given: Pairs = ()) -> Thing:
    constants, zones, computed = g.program.templates.get(kind) or template_of(g, kind)
    thing = Thing(kind)
    fields = thing.__dict__ = constants.copy()
    if zones:
        add_zones(g, thing, zones)
    fields.update(given)
    for name, default in computed:
        if name not in fields:
            fields[name] = g.code[default](g, thing)
    return thing


def copy(g: Machine, original: Thing | None, changed: Pairs = ()) -> Thing | None:
    if original is None:
        return None
    kind = original.kind_
    if type(original) is LazyEntry:
        original.complete_()
        if g.fused is not None:
            complete_readings(original)
    thing = Thing(kind)
    fields = thing.__dict__ = original.__dict__.copy()
    if isinstance(original.origin_, Entry):
        thing.origin_ = original.origin_
        g.met.add(thing.origin_)
    fields["zone"] = None
    if zones := template_of(g, kind).zones:
        add_zones(g, thing, zones)
    fields.update(changed)
    return thing


def set_up(g: Machine, players: int) -> None:
    constants, zones, _ = template_of(g, g.state.kind_)
    vars(g.state).update(constants)
    add_zones(g, g.state, zones)
    for _ in range(players):
        seat(g, new(g, g.rules.kinds["player"], [("seat", g.seats + 1)]))
    fill(g, g.state)
    g.holdings_changed()


def seat(g: Machine, player: Thing) -> None:
    if player.seat is None:
        player.seat = g.seats + 1
    g.seats = max(g.seats, player.seat)
    player.name = player.name or f"Player {player.seat}"
    g.state.players = tuple(sorted({*g.state.players, player}, key=lambda each: each.seat))
    g.holdings_changed()
    g.note_change()


def unseat(g: Machine, player: Thing) -> None:
    g.state.players = tuple(each for each in g.state.players if each is not player)
    g.holdings_changed()
    g.note_change()


def _fill_zone(g: Machine, zone: Zone, items: tuple[Thing, ...]) -> None:
    g.changed = True
    if (zone, "items") in g.readers:
        g.worked_out.stored(zone, "items", items)
    zone.items = items


def _place(g: Machine, thing: Thing, zone: Zone | None) -> None:
    if (thing, "zone") in g.readers:
        g.worked_out.changed((thing, "zone"))
    thing.zone = zone


def _moved(g: Machine, thing: Thing, zone: Zone) -> None:
    if zone.name in g.program.read_by_holding:
        g.holdings_changed()
    elif lends_anything(g, thing):
        g.lending_changed()


def move_away(g: Machine, moved: Iterable[Thing]) -> None:
    for thing in moved:
        zone = thing.zone
        if zone is not None:
            at = zone.items.index(thing)
            _fill_zone(g, zone, zone.items[:at] + zone.items[at + 1 :])
            _place(g, thing, None)
            if zone.watched:
                _moved(g, thing, zone)


def _arriving(g: Machine, moved: tuple[Thing, ...], zone: Zone) -> tuple[Thing, ...]:
    if isinstance(zone.owner, Entry):
        raise RuleFailure(f"{as_text(zone.owner)} is written in the rules, so its {zone.name} stays empty; use a copy")
    if len(moved) != 1 or type(moved[0]) is not Thing:
        # A zone holds copies, so an entry that is moved there arrives as a new one.
        moved = tuple({(copy(g, each) or each if isinstance(each, Entry) else each): None for each in moved})
    move_away(g, moved)
    for thing in moved:
        _place(g, thing, zone)
        if zone.watched:
            _moved(g, thing, zone)
    return moved


def move(g: Machine, moved: tuple[Thing, ...], zone: Zone) -> None:
    arriving = _arriving(g, moved, zone)
    _fill_zone(g, zone, zone.items + arriving)


def move_to_top(g: Machine, moved: tuple[Thing, ...], zone: Zone) -> None:
    arriving = _arriving(g, moved, zone)
    _fill_zone(g, zone, arriving + zone.items)


def shuffle(g: Machine, zone: Zone) -> None:
    items = zone.items
    if len(items) > 1:
        _fill_zone(g, zone, tuple([items[at] for at in g.chance.order(len(items))]))
        if zone.watched:
            g.holdings_changed()


def merge(g: Machine, owner: Thing, name: str, zone: Zone) -> None:
    """The owner's zone of that name empties into the other, and is from then on only a name for it."""
    if (own := getattr(owner, name)) is not zone:
        move(g, own.items if own.owner is owner else (), zone)
        setattr(owner, name, zone)
        g.holdings_changed()
        g.note_change()


class Copier:
    """Copies whatever can change, keeps who refers to whom, and shares the rest."""

    def __init__(self) -> None:
        self.twins: dict[Any, Any] = {}
        self._unfilled: list[Thing | Zone] = []

    def whole(self, value: Any) -> Any:
        twin = self._of(value)
        # Filled from a list, not by recursion, since a chain of things can be of any length.
        while self._unfilled:
            original = self._unfilled.pop()
            made = self.twins[original]
            if isinstance(original, Zone):
                made.owner, made.items = self._of(original.owner), self._of(original.items)
            else:
                made.__dict__ = self._of(vars(original))
        return twin

    def _of(self, value: Any) -> Any:
        of = type(value)
        if of is Thing or of is Zone:
            if value not in self.twins:
                twin = self.twins[value] = (
                    Thing(value.kind_) if of is Thing else Zone(value.owner, value.name, value.watched)
                )
                if isinstance(twin, Thing) and value.origin_ is not value:
                    twin.origin_ = value.origin_
                self._unfilled.append(value)
            return self.twins[value]
        if of is tuple or of is list:
            return of([self._of(item) for item in value])
        if of is dict:
            return {self._of(key): self._of(item) for key, item in value.items()}
        if of is Tally:
            return Tally(self._of(value.counts).items())
        if of is Row:
            return Row(value.table, self._of(value.cells))
        if getattr(of, "holds_values", False):
            return of(**self._of(attrs.asdict(value, recurse=False)))
        return value


def snapshot(g: Machine) -> tuple[Any, ...]:
    """The contents of everything that can change, for `restore` to put back in place."""
    copier = Copier()
    copier.whole(g.state)
    contents = [(each, each.items if isinstance(each, Zone) else dict(vars(each))) for each in copier.twins]
    return tuple(contents), dict(g.effects), {period: dict(uses) for period, uses in g.marks.items()}


def restore(g: Machine, before: tuple[Any, ...]) -> None:
    contents, g.effects, g.marks = before
    for each, content in contents:
        if isinstance(each, Zone):
            each.items = content
        else:
            each.__dict__ = dict(content)
    g.holdings_changed()
    g.note_change()
    g.note("note", "The whole cost cannot be paid, so none of it is.")
