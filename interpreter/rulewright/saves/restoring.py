"""Builds a game from a checkpoint, under the rules that wrote it or under newer ones."""

from __future__ import annotations

import base64
import struct
from fractions import Fraction
from typing import Any

from rulewright.checker.entries import source_of
from rulewright.compiler.expressions import local
from rulewright.compiler.program import Program
from rulewright.model.dice import Dice, Term
from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Phase
from rulewright.model.tables import Table
from rulewright.model.types import DICE, NUMBER, TEXT, TRUTH, Many, Things, Type
from rulewright.model.values import Entry, Row, Tally, Thing, Zone, as_text
from rulewright.runtime import things
from rulewright.runtime.boards import grid_of
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import advance
from rulewright.runtime.machine import Frame, Machine
from rulewright.runtime.phases import POINTS, run_phases
from rulewright.saves.checkpoints import GENERATOR_WORDS
from rulewright.saves.save_file import SaveError
from rulewright.support.english import fold, spaced
from rulewright.support.problems import NOWHERE


class CannotResume(SaveError):
    pass


def restore(program: Program, stored: dict[str, Any], chance: Chance) -> tuple[Machine, list[str]]:
    """The game, and a note of each thing that these rules have renamed or do not know. Nothing is dropped."""
    g = Machine(program, chance)
    reader = _Reader(program, g, stored["things"])
    g.state = reader.value(stored["game"])
    try:
        reader.fill_things()
    except Exception as error:
        raise program.failure(error) from None
    g.stack = [reader.frame(frame) for frame in stored["running"]]
    g.effects = {name: reader.value(effects) for name, effects in stored["effects"].items()}
    g.marks = {period: dict(reader.value(uses)) for period, uses in stored["uses"].items()}
    g.answers, g.seats, g.reason = stored["answers"], stored["seats"], stored["reason"]
    g.holdings_changed()
    advance(g, None)
    chance.generator.setstate((3, struct.unpack(GENERATOR_WORDS, base64.b64decode(stored["generator"])), None))
    return g, list(reader.notes)


def _conforms(value: Any, of: Type) -> bool:
    if isinstance(of, Many):
        items = value.items if isinstance(value, Tally | Zone) else value
        right_form = isinstance(value, Tally) == (of.form == "tally") and isinstance(items, tuple)
        return (value is None and of.form == "zone") or (
            right_form and all(_conforms(each, of.element) for each in items)
        )
    if isinstance(of, Things) and value is not None:
        return isinstance(value, Thing) and not of.kinds.isdisjoint(value.kind_.lineage)
    classes: dict[Type, tuple[type, ...]] = {
        NUMBER: (int, Fraction),
        TRUTH: (bool,),
        TEXT: (str,),
        DICE: (Dice,),
    }
    return value is None or of not in classes or type(value) in classes[of]


class _Reader:
    def __init__(self, program: Program, g: Machine, stored: list[dict[str, Any]]) -> None:
        self.program, self.g, self.stored = program, g, stored
        self.rules, self.entries = program.rules, program.context.entries
        self.notes: dict[str, None] = {}
        self.things = [self._blank(each) for each in stored]

    def _kind(self, name: str) -> Kind:
        if name.startswith("listing of "):
            return self.program.context.listing_of(Things(frozenset([self._kind(name.removeprefix("listing of "))])))
        if name not in self.rules.kinds:
            self.notes[f"The rules have no kind called {spaced(name)}; what was one is kept as it is."] = None
            self.rules.kinds[name] = Kind(name, NOWHERE, self.rules.kinds["thing"])
        return self.rules.kinds[name]

    def _blank(self, stored: dict[str, Any]) -> Thing:
        if "copy of" in stored:
            made = things.copy(self.g, self.value(stored["copy of"]))
            assert made is not None
            return made
        thing = Thing(self._kind(stored["kind"]))
        things.add_zones(self.g, thing, things.template_of(self.g, thing.kind_).zones)
        return thing

    def fill_things(self) -> None:
        for thing, stored in zip(self.things, self.stored, strict=True):
            for name, value in stored["fields"].items():
                value = self.value(value)
                vars(thing)[self._field_name(thing, name, value)] = value
            for name, items in stored.get("zones", {}).items():
                zone = self._zone(thing, name)
                zone.items = self.value(items)
                for item in zone.items:
                    item.zone = zone
        # The game goes last, since its starting values may read the players'.
        for thing in reversed(self.things):
            things.fill(self.g, thing)

    def _field_name(self, thing: Thing, name: str, value: Any) -> str:
        field, what = thing.kind_.field(name), spaced(thing.kind_.public.name)
        if field is None or field.formula:
            if not name.endswith(" (kept)"):
                self.notes[f"A {what} no longer has {spaced(name)}; the old value is kept in the save."] = None
            return name
        if not _conforms(value, field.type):
            self.notes[f"A {what}'s {spaced(name)} has a new type, and starts afresh; the old value is kept."] = None
            return f"{name} (kept)"
        if field.name != name:
            self.notes[f"A {what}'s {spaced(name)} is now called {spaced(field.name)}."] = None
        return field.name

    def _zone(self, owner: Thing, name: str) -> Zone:
        name = self._field_name(owner, name, Zone(owner, name, False))
        if not isinstance(vars(owner).get(name), Zone):
            things.add_zones(self.g, owner, [name])
        zone: Zone = vars(owner)[name]
        return zone

    def _entry(self, kind_name: str, name: str) -> Entry:
        kind = self._kind(kind_name)
        found = self.entries.find(kind, name)
        if found is None and not (source_of(kind) or kind.has_note("open")):
            self.notes[f"The rules have no {spaced(kind_name)} called {name}; it is kept, and does nothing."] = None
        elif found and fold(found.name) != fold(name):
            self.notes[f"{name} is now called {found.name}."] = None
        return found or self.entries.unlisted(kind, name)

    def _table(self, name: str) -> Table:
        if fold(name) not in self.rules.tables:
            raise CannotResume(
                f"The game is using the table {name}, which these rules do not have. "
                f"If it was renamed, add the line formerly: {name} to it."
            )
        return self.rules.tables[fold(name)]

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
                return self._entry(*parts)
            case "choice":
                entry, choices = self.value(parts)
                if len(choices) == len(entry.kind_.choices):
                    return self.entries.with_choices(entry, choices)
                self.notes[f"{entry.name} no longer takes the choice {as_text(choices)}."] = None
                return entry
            case "reading":
                kind = self._kind(parts[0])
                reading = self.entries.patterns.read(kind, parts[1])
                return (
                    reading or self.entries.patterns.read(kind, parts[1], self.entries.unlisted) or self._entry(*parts)
                )
            case "record":
                return self.entries.record(self._kind(parts[0]), parts[1])
            case "listing":
                fields = {name: self.value(each) for name, each in parts[1].items()}
                return self.entries.make(self._kind(parts[0]), fields["card"].name, (form, parts[0], fields), **fields)
            case "part":
                return grid_of(self.program, self.value(parts[0])).named.get(parts[1]) or self._entry("space", parts[1])
            case "wording":
                return self.entries.wording(self._kind(parts[0]), parts[1], parts[2])
            case "fraction":
                return Fraction(parts)
            case "tally":
                return Tally(self.value(parts))
            case "zone":
                return self._zone(self.value(parts[0]), parts[1])
            case "dice":
                terms, bonus = self.value(parts)
                return Dice(tuple(Term(*term) for term in terms), bonus)
            case "row":
                return Row(self._table(parts[0]), {name: self.value(cell) for name, cell in parts[1].items()})
        return self._table(parts)

    def _phase(self, name: str | None) -> Phase | None:
        if name is not None and fold(name) not in self.rules.phases:
            raise CannotResume(
                f"The game is in the phase {name}, which these rules do not have. "
                f"If it was renamed, add the line formerly: {name} to it."
            )
        return self.rules.phases[fold(name)] if name else None

    def frame(self, stored: dict[str, Any]) -> Frame:
        if "in" not in stored:
            phases = {key: self._phase(stored[key]) for key in ("first", "phase", "following")}
            return run_phases, POINTS.index(stored["at"]), phases
        routine = self.rules.routines.get(self._renamed(stored["in"]))
        function = self.program.code[routine] if routine else None
        _, sites, names = self.program.layouts[function] if function else (None, {}, [])
        state = sites.get(self._renamed(stored["at"]))
        if function is None or state is None:
            raise CannotResume(
                f'The game is at "{stored["at"]}" in {stored["in"]}, and these rules have no such step. '
                "Play on past it first."
            )
        return function, state, {local(name): self.value(stored["values"].get(name)) for name in names}

    def _renamed(self, label: str) -> str:
        """A routine's or a step's label, with a phase's former name brought up to date."""
        for opener in ("phase ", "run "):
            if label.startswith(opener):
                name = label.removeprefix(opener).split(":")[0].split(" #")[0].removesuffix(" (leaving)")
                if phase := self.rules.phases.get(fold(name)):
                    return label.replace(name, phase.name, 1)
        return label
