"""A game's whole state as plain data, in which everything goes by its name."""

from __future__ import annotations

import base64
import struct
from fractions import Fraction
from typing import Any

from rulewright.compiler.expressions import local
from rulewright.compiler.program import Program
from rulewright.compiler.states import TEMPORARY
from rulewright.model.dice import Dice
from rulewright.model.kinds import Kind
from rulewright.model.tables import Table
from rulewright.model.values import Entry, Row, Tally, Thing, Wording, Zone
from rulewright.runtime.machine import Frame, Machine
from rulewright.runtime.phases import POINTS, run_phases

GENERATOR_WORDS = "<625I"
# The names that a save gives to the parts of the runtime's own tuples and frames.
EFFECT_PARTS = ("on", "given", "how", "amount", "group", "period", "stage", "timestamp")
PHASE_PARTS = ("first", "phase", "following")


def checkpoint(program: Program, g: Machine, for_upgrade: bool = False) -> dict[str, Any] | None:
    """None unless a phase is waiting, and every step that led there has a name."""
    if g.pending is None or g.pending.phase is None or not all(step_of(program, frame) for frame in g.stack):
        return None
    writer = _Writer(program, g.state, for_upgrade)
    words = struct.pack(GENERATOR_WORDS, *g.chance.generator.getstate()[1])
    stored = {
        "running": [writer.frame(frame) for frame in g.stack],
        "effects": [
            {"of": name, **dict(zip(EFFECT_PARTS, writer.value(effect if effect[-2] else effect[:-2]), strict=False))}
            for name, effects in g.effects.items()
            for effect in effects
        ],
        "uses": [
            {"of": key[0], "by": writer.value(key[1:]), "times": times, "period": period}
            for period, uses in g.marks.items()
            for key, times in uses.items()
        ],
        "answers": g.answers,
        "seats": g.seats,
        "reason": g.reason,
        "adjourned": g.adjourned,
        "mersenne twister": base64.b64encode(words).decode(),
    }
    return {**stored, "things": writer.things(), "parents": writer.parents()}


def step_of(program: Program, frame: Frame) -> str | None:
    function, state, _ = frame
    if function is run_phases:
        return POINTS[state]
    steps = program.layouts[function][1] if function in program.layouts else {}
    return next((step for step, at in steps.items() if at == state), None)


def _is_alike(printed: Any, value: Any) -> bool:
    """What an entry made with `new` is another thing once its copy has been saved and opened."""
    if isinstance(printed, Wording):
        return isinstance(value, Wording) and printed.lines == value.lines
    if isinstance(printed, tuple) and isinstance(value, tuple):
        return len(printed) == len(value) and all(map(_is_alike, printed, value))
    if type(printed) is Thing and type(value) is Thing:
        return printed.kind_ is value.kind_ and vars(printed) == vars(value)
    return bool(printed == value)


class _Writer:
    def __init__(self, program: Program, game: Thing, for_upgrade: bool) -> None:
        self.program, self.patterns, self.for_upgrade = program, program.entries.patterns, for_upgrade
        self.numbers = {game: 0}
        self.queue = [game]
        self.kinds: dict[Kind, None] = {}

    def frame(self, frame: Frame) -> dict[str, Any]:
        function, _, values = frame
        at = step_of(self.program, frame)
        if function is run_phases:
            return {"at": at, "phases": {part: values[part] and values[part].name for part in PHASE_PARTS}}
        routine, _, names = self.program.layouts[function]
        kept = {name: self.value(values[local(name)]) for name in names if not name.startswith(TEMPORARY)}
        return {"at": at, "in": routine.name, "values": kept}

    def parents(self) -> dict[str, str]:
        """What each kind in use extends, in case later rules do not have it."""
        kinds = (kind for each in self.kinds for kind in each.public.lineage)
        return {kind.name: kind.parent.name for kind in kinds if kind.parent and kind.parent.name != "thing"}

    def things(self) -> list[dict[str, Any]]:
        # The queue grows as each thing names others.
        return [self._thing(thing) for thing in self.queue]

    def _thing(self, thing: Thing) -> dict[str, Any]:
        origin, assigned = thing.origin_, self.program.rules.assigned
        inherited = vars(origin) if origin is not thing else {}
        # A card is read afresh by new rules, so in all that play has left alone its copies must follow it.
        follows = self.for_upgrade and thing.kind_.source
        self.kinds[thing.kind_] = None
        fields, zones = {}, {}
        for name, value in vars(thing).items():
            if isinstance(value, Zone) and value.owner is thing and value.name == name:
                zones[name] = self.value(value.items)
            elif follows and name in inherited and _is_alike(inherited[name], value):
                continue
            # What no step can change follows the entry, so that a correction to a card reaches its copies.
            elif name != "zone" and (name in assigned or name not in inherited or inherited[name] != value):
                fields[name] = self.value(value)
        source = {"kind": thing.kind_.name} if origin is thing else {"copy of": self.value(origin)}
        return {**source, "fields": fields, **({"zones": zones} if zones else {})}

    def value(self, value: Any) -> Any:
        match value:
            case None | bool() | int() | str():
                return value
            case Entry():
                self.kinds[value.kind_] = None
                form, *parts = value.reference_
                if form == "listing":
                    parts[1] = {name: self.value(each) for name, each in parts[1].items()}
                elif form == "reading" and (made := self.patterns.with_unlisted(value.kind_.public, parts[1])):
                    form, parts = "open reading", [*parts, made is value]
                return {form: [each if isinstance(each, dict) else self.value(each) for each in parts]}
            case Thing():
                if value not in self.numbers:
                    self.numbers[value] = len(self.queue)
                    self.queue.append(value)
                return {"thing": self.numbers[value]}
            case Wording():
                return {"wording": [value.kind.name, list(value.lines), value.own_name]}
            case tuple():
                return [self.value(item) for item in value]
            case Fraction():
                return {"fraction": str(value)}
            case Tally():
                return {"tally": self.value(tuple(value.counts.items()))}
            case Zone():
                return {"zone": [self.value(value.owner), value.name]}
            case Dice():
                if any(term.manner for term in value.terms):
                    terms = tuple((term.notation, term.factor) for term in value.terms)
                    return {"rolls": self.value((terms, value.bonus))}
                return {"dice": self.value((tuple(term[:3] for term in value.terms), value.bonus))}
            case Row():
                return {"row": [value.table.name, {name: self.value(cell) for name, cell in value.cells.items()}]}
        assert isinstance(value, Table), value
        return {"table": value.name}
