"""What one seat, or the shared screen, may see of a game, and how a correction names it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, NamedTuple

from rulewright.model.values import Tally, Thing, Zone, as_text
from rulewright.runtime.boards import is_place
from rulewright.runtime.machine import Machine
from rulewright.support.english import capitalised, counted, spaced
from rulewright.views.shows import value_of

_MACHINES_OWN = ("waives", "seat", "strategy", "players")
_HOLDERS = frozenset((Thing, Zone))


class Reach(NamedTuple):
    """An expression that gives a thing or a zone, and what people call it."""

    path: str
    title: str


def seen_by(zone: Zone) -> str:
    field = zone.owner.kind_.field(zone.name)
    return field.seen_by if field else "nobody"


def shows_to(zone: Zone, viewer: Thing) -> bool:
    return seen_by(zone) == "everyone" or (seen_by(zone) == "owner" and zone.owner is viewer)


def face_down(zone: Zone) -> str:
    return f"{counted(len(zone.items), 'card')}, face down"


def things_in(values: Iterable[Any]) -> list[Thing]:
    found: list[Thing] = []
    for value in values:
        if isinstance(value, Thing):
            found.append(value)
        elif isinstance(value, tuple):
            found += things_in(value)
    return found


def is_public(g: Machine, zone: Zone) -> bool:
    return seen_by(zone) == "everyone" or value_of(g, zone.owner, f"{zone.name}_is_face_up") is True


def is_face_down(g: Machine, things: Iterable[Thing]) -> bool:
    """Whether any lies where the table as a whole cannot see it."""
    zones = [vars(thing).get("zone") for thing in things]
    return any(zone is not None and not is_public(g, zone) for zone in zones)


class Sight:
    def __init__(self, g: Machine, seat: int | None) -> None:
        self.g = g
        self._sit(seat)
        self.things: dict[Thing, Reach] = {g.state: Reach("game", "The game")}
        self.zones: dict[Zone, Reach] = {}
        self._seen: dict[Zone, bool] = {}
        for at, player in enumerate(g.state.players, 1):
            self.things[player] = Reach(f"players[{at}]", player.name)
        # Cards look the same from every seat, so one table's seats share this until the game changes.
        self.faces: dict[Thing, Any] = {}
        # What has been drawn from this sight, for the seats that share it.
        self.drawn: dict[str, Any] = {}
        queue = list(self.things)
        for thing in queue:
            queue += self._look_into(thing)

    def _sit(self, seat: int | None) -> None:
        players = self.g.state.players
        self.viewer: Thing | None = next((each for each in players if each.seat == seat), None)
        people = [each for each in players if each.strategy is None]
        # Somebody who plays alone has nothing to hide from the shared screen.
        self.plays_alone = len(people) == 1
        self._owner = self.viewer or (people[0] if self.plays_alone else None)
        self.seat = seat if self.viewer else None

    def from_seat(self, seat: int | None) -> Sight:
        """Where no seat has a secret, all see the same, and the work is done once."""
        private = (zone for zone in self.zones if zone.items and seen_by(zone) == "owner")
        is_shared = all(
            (zone.owner.kind_.field("seat") and zone.owner.seat is None) or is_public(self.g, zone) for zone in private
        )
        other = copy(self) if is_shared else Sight(self.g, seat)
        other._sit(seat)
        other.faces = self.faces
        return other

    def _look_into(self, thing: Thing) -> list[Thing]:
        found = []
        for name, value in vars(thing).items():
            form = type(value)
            if not (value and Thing in map(type, value) if form is tuple else form in _HOLDERS and name != "zone"):
                continue
            path, title = self.field(thing, name)
            inner: list[tuple[str, Any]] = [(path, value)]
            if isinstance(value, Zone) and value.owner is thing:
                self.zones[value] = Reach(path, title)
                value = value.items if self.sees(value) else ()
            if isinstance(value, tuple):
                inner = [(f"{path}[{at}]", each) for at, each in enumerate(value, 1)]
            for inner_path, each in inner:
                if type(each) is Thing and each not in self.things and self._is_face_up(each):
                    self.things[each] = Reach(inner_path, as_text(each))
                    found.append(each)
        return found

    def at(self, path: str) -> Thing | None:
        return next((thing for thing, reach in self.things.items() if reach.path == path), None)

    def field(self, thing: Thing, name: str) -> Reach:
        path, title = self.things[thing]
        if thing is self.g.state:
            return Reach(f"game.{name}", capitalised(spaced(name)))
        return Reach(f"{path}.{name}", f"{title}’s {spaced(name)}")

    def values(self) -> Iterator[tuple[str, Any]]:
        """Each stored value that can be seen, by the expression that names it. Nearer ones come first."""
        for thing in self.things:
            for name, field in thing.kind_.stored.items():
                is_seen = field.seen_by == "everyone" or (field.seen_by == "owner" and self._owns(thing))
                if is_seen and getattr(field.type, "form", "") != "zone" and name not in _MACHINES_OWN:
                    yield self.field(thing, name).path.removeprefix("game."), getattr(thing, name)

    def sees(self, zone: Zone) -> bool:
        if zone not in self._seen:
            self._seen[zone] = self._sees(zone)
        return self._seen[zone]

    def _sees(self, zone: Zone) -> bool:
        return is_public(self.g, zone) or (seen_by(zone) == "owner" and (not zone.items or self._owns(zone.owner)))

    def _owns(self, thing: Thing) -> bool:
        viewer = self._owner
        if viewer is None:
            return False
        return thing is viewer or any(vars(viewer).get(held.name) is thing for held in viewer.kind_.holding)

    def _is_face_up(self, thing: Thing) -> bool:
        return thing.zone is None or self.sees(thing.zone)

    def hides(self, value: Any) -> bool:
        """Whether it is another player's secret. Rules that show a card of a face-down pile reveal it."""
        zone = vars(value).get("zone") if isinstance(value, Thing) else None
        return zone is not None and seen_by(zone) == "owner" and not self.sees(zone)

    def text(self, value: Any) -> str:
        if isinstance(value, Zone):
            if not self.sees(value) and value.items:
                return face_down(value)
            value = value.items
        if type(value) is tuple:
            return as_text(tuple(map(self.text, value)))
        if isinstance(value, Tally):
            return as_text(Tally((self.text(item), count) for item, count in value.counts.items()))
        return "a hidden card" if self.hides(value) else as_text(value)

    def mark(self, thing: Thing) -> str:
        """A word by which the page ties an option to the cards, pieces and spaces that it concerns."""
        if is_place(thing):
            return f"@{thing.name}"
        return self.things[thing].path if thing in self.things else f"t{id(thing):x}"
