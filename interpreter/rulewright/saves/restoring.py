"""Builds a game from a checkpoint, under the rules that wrote it or under newer ones."""

from __future__ import annotations

import base64
import struct
from fractions import Fraction
from typing import Any

from rulewright.compiler.expressions import local
from rulewright.compiler.program import Program
from rulewright.model.dice import Dice, Term
from rulewright.model.ruleset import Ruleset
from rulewright.model.types import NUMBER, Many
from rulewright.model.values import Entry, Row, Tally, Thing, Zone, as_text
from rulewright.runtime import things
from rulewright.runtime.boards import grid_of
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import advance
from rulewright.runtime.machine import Frame, Machine
from rulewright.runtime.phases import POINTS, run_phases
from rulewright.saves.checkpoints import EFFECT_PARTS, GENERATOR_WORDS, PHASE_PARTS
from rulewright.saves.errors import Malformed
from rulewright.saves.fitting import conforms, new_names
from rulewright.saves.former_names import CannotResume, Names, gone
from rulewright.support import limits
from rulewright.syntax.dice import read_dice


def restore(
    program: Program, stored: dict[str, Any], chance: Chance, earlier: Ruleset | None = None
) -> tuple[Machine, list[str]]:
    """The game, and a note of each thing that these rules have renamed or do not know. Nothing is dropped.

    In an upgrade, `earlier` are the rules that wrote the checkpoint. Otherwise each value must fit as it is.
    """
    g = Machine(program, chance)
    reader = _Reader(program, g, Names(program, stored["parents"], earlier))
    try:
        reader.read_things(stored["things"])
    except Exception as error:
        raise program.failure(error) from None
    if earlier:
        reader.require_strategies()
    g.stack = [reader.frame(frame) for frame in stored["running"]]
    g.effects = reader.effects(stored["effects"])
    for use in stored["uses"]:
        g.marks.setdefault(use["period"], {})[reader.names.label(use["of"]), *reader.value(use["by"])] = use["times"]
    g.answers, g.seats, g.reason = stored["answers"], stored["seats"], stored["reason"]
    g.holdings_changed()
    advance(g, None)
    g.adjourned = stored["adjourned"]
    # Only a nicety: with it, a game that is stopped and resumed rolls what it would have rolled.
    if "mersenne twister" in stored:
        words = struct.unpack(GENERATOR_WORDS, base64.b64decode(stored["mersenne twister"]))
        chance.generator.setstate((3, words, None))
    return g, list(reader.names.notes)


class _Reader:
    def __init__(self, program: Program, g: Machine, names: Names) -> None:
        self.program, self.g, self.names = program, g, names
        self.rules, self.entries = program.rules, program.entries
        self.things: dict[int, Thing] = {}
        # By the owner and the name that it was stored under.
        self.zones: dict[tuple[Thing, str], Zone] = {}

    def read_things(self, stored: list[dict[str, Any]]) -> None:
        # Copies come second, since an entry's choice may be one of the others.
        for number in sorted(range(len(stored)), key=lambda number: "copy of" in stored[number]):
            self.things[number] = self._blank(stored[number])
        pairs = [(self.things[number], each) for number, each in enumerate(stored)]
        self.g.state = self.things[0]
        if self.g.state.kind_ is not self.rules.kinds["game"]:
            raise Malformed("the first thing should be the game")
        for thing, each in pairs:
            for name, items in each.get("zones", {}).items():
                self._fill_zone(thing, name, self.value(items))
        for thing, each in pairs:
            self._fill_fields(thing, each)
        # The game goes last, since its starting values may read the players'. Theirs may read its plain ones.
        game = vars(self.g.state)
        game.update({**things.template_of(self.g, self.g.state.kind_).constants, **game})
        for thing, _ in reversed(pairs):
            things.fill(self.g, thing)

    def require_strategies(self) -> None:
        """Any other entry that has gone can do nothing, but a player's strategy has to choose."""
        for thing in self.things.values():
            is_automated = self.rules.kinds["player"] in thing.kind_.lineage and thing.strategy is not None
            if is_automated and thing.strategy.origin_ not in self.rules.strategies:
                raise gone("is using the strategy", thing.strategy.name)

    def _blank(self, stored: dict[str, Any]) -> Thing:
        if "copy of" in stored:
            original = self.value(stored["copy of"])
            if not isinstance(original, Entry) or (made := things.copy(self.g, original)) is None:
                raise Malformed("a copy should be of an entry")
            return made
        thing = Thing(self.names.kind(stored["kind"]))
        things.add_zones(self.g, thing, things.template_of(self.g, thing.kind_).zones)
        # Early, because a choice of this thing is named after it.
        if isinstance(name := stored["fields"].get("name"), str):
            thing.name = name
        return thing

    def _fill_zone(self, owner: Thing, name: str, items: tuple[Thing, ...]) -> None:
        zone = self.zones[owner, name] = Zone(owner, name, False)
        zone.items = items
        for item in items:
            if vars(item).get("zone") is not None:
                raise Malformed("a thing should be in one zone")
            item.zone = zone

    def _fill_fields(self, thing: Thing, stored: dict[str, Any]) -> None:
        values = {name: self.value(value) for name, value in stored["fields"].items()}
        own_zones = {name: self.zones[thing, name] for name in stored.get("zones", ())}
        values |= own_zones
        if "zone" in values:
            raise Malformed("a thing's zone is not one of its fields")
        for old, new in new_names(thing.kind_, values, self.names.note if self.names.earlier else None).items():
            vars(thing)[new] = values[old]
            if old in own_zones:
                own_zones[old].name, own_zones[old].watched = new, new in self.program.watched

    def value(self, stored: Any) -> Any:
        if isinstance(stored, list):
            return tuple(map(self.value, stored))
        if not isinstance(stored, dict):
            return stored
        ((form, parts),) = stored.items()
        match form:
            case "thing":
                return self.things[parts]
            case "entry":
                return self._as_written(*parts) or self.names.entry(*parts)
            case "choice":
                return self._choice(*self.value(parts))
            case "reading":
                return self._as_written(*parts) or self._reading(*parts)
            case "open reading":
                return self._reading(*parts)
            case "piece":
                return self._piece(*self.value(parts))
            case "record":
                return self.entries.record(self.names.kind(parts[0]), parts[1])
            case "listing":
                return self._listing(*parts)
            case "part":
                return self._place(self.value(parts[0]), parts[1])
            case "wording":
                return self.entries.wording(self.names.kind(parts[0]), parts[1], parts[2])
            case "fraction":
                return Fraction(parts)
            case "tally":
                return Tally(self.value(parts))
            case "zone":
                owner = self.value(parts[0])
                return self._zone_of(owner, parts[1]) if isinstance(owner, Entry) else self.zones[owner, parts[1]]
            case "dice":
                return self._dice(*self.value(parts))
            case "rolls":
                return self._rolls(*self.value(parts))
            case "row":
                return Row(self.names.table(parts[0]), {name: self.value(cell) for name, cell in parts[1].items()})
        return self.names.table(parts)

    def _as_written(self, kind_name: str, text: str) -> Entry | None:
        """Release 0.1.0 did not mark a reading with an unlisted name. The rules or a copy's original have made it."""
        return self.entries.patterns.with_unlisted(self.names.kind(kind_name), text)

    def _reading(self, kind_name: str, text: str, has_unlisted: bool = False) -> Entry:
        kind, read = self.names.kind(kind_name), self.entries.patterns.read
        listed = None if has_unlisted else read(kind, text)
        found = (
            listed or self.entries.patterns.read_in_third_person(kind, text) or read(kind, text, self.entries.unlisted)
        )
        return found or self.names.entry(kind_name, text)

    def _piece(self, whole: Entry, field: str, at: int) -> Entry:
        value = getattr(whole, field, ())
        pieces = value if isinstance(value, tuple) else (value,)
        if not (isinstance(whole, Entry) and at < len(pieces) and isinstance(piece := pieces[at], Entry)):
            raise gone("is using a part of", whole.name)
        return piece

    def _place(self, board: Entry, name: str) -> Entry:
        if board not in self.rules.kinds["board"].entries:
            raise gone("is using the board", board.name)
        if (place := grid_of(self.program, board).named.get(name)) is None:
            raise CannotResume(
                f"The game is using {name} on {board.name}, which these rules do not have. Clear it first."
            )
        return place

    def _zone_of(self, entry: Entry, name: str) -> Zone:
        zone = getattr(entry, name) if name in entry.kind_.stored else None
        return zone if isinstance(zone, Zone) else Zone(entry, name, False)

    def _choice(self, entry: Entry, choices: tuple[Any, ...]) -> Entry:
        wanted = entry.kind_.choices
        if len(choices) == len(wanted) and all(map(conforms, choices, (field.type for field in wanted))):
            return self.entries.with_choices(entry, choices)
        self.names.note(f"{entry.name} no longer takes the choice {as_text(choices)}; the choice is kept in the save.")
        kept = self.entries.make(entry.kind_, entry.name, ("choice", entry, choices))
        kept.origin_ = entry
        return kept

    def _listing(self, kind_name: str, stored: dict[str, Any]) -> Entry:
        kind, fields = self.names.kind(kind_name), {name: self.value(each) for name, each in stored.items()}
        if not all(name in kind.stored and conforms(each, kind.stored[name].type) for name, each in fields.items()):
            raise Malformed("a line of a decklist has a value of the wrong type")
        return self.entries.make(kind, fields["card"].name, ("listing", kind_name, fields), **fields)

    def _dice(self, terms: tuple[Any, ...], bonus: Any) -> Dice:
        is_sane = all(number <= limits.DICE and sides <= limits.SIDES for number, sides, _ in terms)
        if not (is_sane and conforms((bonus, *(factor for _, _, factor in terms)), Many(NUMBER))):
            raise Malformed("these dice cannot be rolled")
        return Dice(tuple(Term(*term) for term in terms), bonus)

    def _rolls(self, terms: tuple[Any, ...], bonus: Any) -> Dice:
        try:
            read = [(*read_dice(written), factor) for written, factor in terms]
        except ValueError:
            raise Malformed("these dice cannot be rolled") from None
        plain = self._dice(tuple((number, sides, factor) for number, sides, _, factor in read), bonus)
        return Dice(tuple(term._replace(manner=each[2]) for term, each in zip(plain.terms, read, strict=True)), bonus)

    def effects(self, stored: list[dict[str, Any]]) -> dict[str, tuple[tuple[Any, ...], ...]]:
        effects: dict[str, list[tuple[Any, ...]]] = {}
        for each in stored:
            effect, name = tuple(self.value(each.get(part)) for part in EFFECT_PARTS), each["of"]
            subject = effect[0]
            field = self.rules.values.get(name) if subject is None else subject.kind_.field(name)
            effects.setdefault(field.name if field else name, []).append(effect)
        return {name: tuple(each) for name, each in effects.items()}

    def frame(self, stored: dict[str, Any]) -> Frame:
        if "phases" in stored:
            names = [stored["phases"][part] for part in PHASE_PARTS]
            phases = [None if name is None else self.names.phase(name) for name in names]
            return run_phases, POINTS.index(stored["at"]), dict(zip(PHASE_PARTS, phases, strict=True))
        routine = self.rules.routine_called(self.names.label(stored["in"]))
        function = self.program.code[routine] if routine else None
        _, steps, words = self.program.layouts[function] if function else (None, {}, [])
        state = steps.get(stored["at"], steps.get(self.names.label(stored["at"])))
        if function is None or state is None:
            raise CannotResume(
                f'The game is at "{stored["at"]}" in {stored["in"]}, and these rules have no such step. '
                "Play on past it first."
            )
        return function, state, {local(word): self.value(stored["values"].get(word)) for word in words}
