"""The test that a ruleset declares for an entry: its `balance_test_for`, and its event `(test) is played`."""

from __future__ import annotations

from typing import Any, NamedTuple

import attrs

from rulewright.authoring.decks import formula_of
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Pack, Phrase, Ruleset
from rulewright.model.values import Entry, Thing
from rulewright.runtime import things
from rulewright.simulation.coverage import Named
from rulewright.support.english import fold
from rulewright.support.errors import RulewrightError

_FORMULA, _SHAPE = "balance_test_for", (None, "is", "played")
# Fields of the test that are set to try the entry another way, each with its value.
Variation = tuple[tuple[str, Any], ...]


class Reference(NamedTuple):
    """An entry as another process can find it."""

    kind: str
    name: str

    @classmethod
    def of(cls, rules: Ruleset, entry: Thing) -> Reference:
        return cls(next(key for key, kind in rules.kinds.items() if kind is entry.kind_.public), entry.name)

    def entry_in(self, rules: Ruleset) -> Entry:
        return rules.kinds[self.kind].names[fold(self.name)]


def playing_event(rules: Ruleset) -> Phrase:
    event = next((each for each in rules.events if each.shape == _SHAPE), None)
    formula = rules.values.get(_FORMULA)
    if event is None or formula is None or len(formula.parameters) != 1:
        raise RulewrightError(
            f"{rules.main.title} does not say how to put an entry to the test: it needs the formula "
            f"{_FORMULA}(subject: thing) and the event (test) is played. "
            "To compare whole games with and without a pack, use: rulewright simulate RULES --compare"
        )
    return event


def declaring_pack(rules: Ruleset) -> Pack:
    return rules.pack_of(playing_event(rules).place)


@attrs.frozen
class Test:
    """Any member that the ruleset's kind of test lacks has the default that is given here."""

    __test__ = False

    program: Program
    subject: Entry
    thing: Thing

    @classmethod
    def of(cls, program: Program, subject: Entry) -> Test | None:
        field = program.rules.values[_FORMULA]
        assert field.formula
        program.context.settle_parameters(field)
        thing = program.evaluate(field.formula, subject)
        return thing and cls(program, subject, thing)

    def varied(self, variation: Variation) -> Test:
        given = [(name, value) for name, value in variation if name in self.thing.kind_.stored]
        twin = things.copy(self.program.bench, self.thing, given)
        assert twin
        return attrs.evolve(self, thing=twin)

    def _member(self, name: str, default: Any) -> Any:
        return default if self.thing.kind_.field(name) is None else formula_of(self.program, self.thing, name)

    def _asked(self, name: str, argument: Any, default: Any) -> Any:
        field = self.thing.kind_.field(name)
        if field is None or len(field.parameters) != 1:
            return default
        return self.program.evaluate(self.thing.kind_.methods[name], self.thing, argument)

    @property
    def named(self) -> Named:
        return Named.of(self.subject)

    @property
    def objection(self) -> str:
        return str(self._member("objection", ""))

    @property
    def staging(self) -> str:
        """Tests that say the same here share their games without the entry."""
        return str(self._member("staging", ""))

    @property
    def sizes(self) -> list[int]:
        return [int(each) for each in self._member("sizes", ())] or [self.program.rules.players[0]]

    @property
    def is_compared(self) -> bool:
        return bool(self._member("is_compared", True))

    @property
    def is_hostile(self) -> bool:
        return bool(self._member("is_hostile", False))

    @property
    def peers(self) -> list[Entry]:
        peers = dict.fromkeys(each.origin_ for each in self._member("peers", ()))
        return [each for each in peers if each is not self.subject]

    @property
    def peers_name(self) -> str:
        return str(self._member("peers_name", "others"))

    @property
    def fair_range(self) -> tuple[float, float] | None:
        ends = sorted(float(each) / 100 for each in self._member("fair_range", ()))
        return (ends[0], ends[-1]) if ends else None

    def price_of(self, entry: Entry) -> float | None:
        price = self._asked("price_for", entry, None)
        return None if price is None else float(price)

    @property
    def currency(self) -> str:
        return str(self._member("currency", "points"))

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(self._member("lines", ()))

    @property
    def adjustments(self) -> list[int]:
        return sorted(int(each) for each in self._member("adjustments", ()))

    @property
    def advice(self) -> str:
        return str(self._member("advice", ""))

    @property
    def stages(self) -> list[Entry]:
        return list(dict.fromkeys(each.origin_ for each in self._member("stages", ())))

    def route(self, number: int) -> list[Entry]:
        return [each.origin_ for each in self._asked("route", number, self.stages)]
