"""Plays rounds of tests, here or on workers, and remembers how each went. No result depends on who played it."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import attrs

from rulewright.model.values import as_text
from rulewright.runtime import events, things
from rulewright.runtime.machine import Machine
from rulewright.simulation.balance.declared import Reference, Test, Variation, playing_event
from rulewright.simulation.batches import Lab, seed_of, sweep
from rulewright.simulation.bots import play_out, strategy_named
from rulewright.simulation.totals import NOT_MODELLED, SHARE_NOT_MODELLED
from rulewright.simulation.workers import Cluster, Cores, Workers
from rulewright.support.errors import RulewrightError

_CHANCE_TO_COME_UP = "Chance to come up"
_ROUNDS_PER_BATCH = 5


class Case(NamedTuple):
    """One way of playing an entry's test."""

    subject: Reference
    seats: int
    seed: int
    is_present: bool = True
    variation: Variation = ()


class Outcome(NamedTuple):
    players_won: bool = False
    # Two games with the same trace went the same way.
    trace: int = 0
    chance_to_come_up: float | None = None
    not_modelled: frozenset[str] = frozenset()
    share_not_modelled: float = 0
    error: str = ""


def _outcome(g: Machine) -> Outcome:
    def measured(name: str) -> list[Any]:
        return [value for each, _, value in g.measures if each == name]

    asides = (_CHANCE_TO_COME_UP, NOT_MODELLED, SHARE_NOT_MODELLED)
    course = [as_text(value) for name, _, value in g.measures if name not in asides]
    won = any(each.seat is not None for each in g.winners)
    return Outcome(
        won,
        zlib.crc32(repr((won, course)).encode()),
        next((float(each) for each in measured(_CHANCE_TO_COME_UP) if isinstance(each, int | Fraction)), None),
        frozenset(map(as_text, measured(NOT_MODELLED))),
        float(max(measured(SHARE_NOT_MODELLED), default=0)),
    )


def play_rounds(lab: Lab, case: Case, rounds: range, others: tuple[Reference, ...]) -> list[Outcome]:
    program = lab.programs[0]
    rules = program.rules
    test = Test.of(program, case.subject.entry_in(rules))
    assert test
    under_test = tuple(each.entry_in(rules) for each in others)
    given = (*case.variation, ("is_present", case.is_present), ("under_test", under_test))
    event, strategy = playing_event(rules), strategy_named(rules, None)

    def outcome(number: int) -> Outcome:
        sweep()
        thing = test.varied((*given, ("round", number + 1))).thing

        def begin(g: Machine) -> None:
            events.announce(g, event, (things.copy(g, thing),))

        try:
            return _outcome(play_out(program, case.seats, seed_of(case.seed, number), strategy, begin=begin))
        except RulewrightError as error:
            return Outcome(error=str(error))

    return [outcome(number) for number in rounds]


@attrs.define
class Games:
    """`others` is every entry under test, which the rules keep out of one another's games."""

    lab: Lab
    others: tuple[Reference, ...]
    cores: int = 1
    cluster: str | None = None
    on_progress: Callable[[int], None] = lambda games: None
    played: int = 0
    _helpers: Workers | None = None
    _outcomes: dict[object, list[Outcome]] = attrs.Factory(dict)

    def of(self, test: Test, cases: list[Case], rounds: int) -> list[list[Outcome]]:
        """The first so many rounds of each case."""
        keys = [case if case.is_present else (test.staging or test.thing.kind_, *case[1:3]) for case in cases]
        known = [self._outcomes.setdefault(key, []) for key in keys]
        if self._helpers is None and not self.played:
            # The first game compiles most of the rules, which the workers then need not each do.
            self._note(known[0], play_rounds(self.lab, cases[0], range(1), self.others))
            self._start_helpers()
        batches = []
        for case, outcomes in zip(cases, known, strict=True):
            for start in range(len(outcomes), rounds, _ROUNDS_PER_BATCH):
                some = range(start, min(start + _ROUNDS_PER_BATCH, rounds))
                task = partial(play_rounds, case=case, rounds=some, others=self.others)
                batches.append((outcomes, self._helpers.submit(task) if self._helpers else partial(task, self.lab)))
        for outcomes, batch in batches:
            self._note(outcomes, batch())
        return [outcomes[:rounds] for outcomes in known]

    def forget(self, subject: Reference) -> None:
        self._outcomes = {key: kept for key, kept in self._outcomes.items() if getattr(key, "subject", "") != subject}

    def _note(self, outcomes: list[Outcome], more: list[Outcome]) -> None:
        outcomes += more
        self.played += len(more)
        self.on_progress(len(more))

    def _start_helpers(self) -> None:
        if self.cluster is not None:
            self._helpers = Cluster(self.lab, self.cluster)
        elif self.cores > 1:
            self._helpers = Cores(self.lab, self.cores)

    def close(self) -> None:
        if self._helpers:
            self._helpers.close()
