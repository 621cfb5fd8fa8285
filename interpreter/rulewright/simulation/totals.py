"""What many games come to. Totals do not grow with the games, nor depend on how they were shared out."""

from __future__ import annotations

from collections import Counter, defaultdict
from fractions import Fraction
from typing import Any, NamedTuple

import attrs

from rulewright.model.dice import Number
from rulewright.model.values import as_text
from rulewright.runtime.machine import Machine
from rulewright.simulation.coverage import Coverage, Named
from rulewright.simulation.intervals import Sums

NOT_MODELLED, SHARE_NOT_MODELLED = "Not modelled", "Share not modelled"
SIDE_WINS = "Side wins"
_SEEDS_KEPT = 10
_ERRORS_KEPT = 20
OTHER_ERRORS = "Other errors"


class Measure(NamedTuple):
    """`form` is "number", "rate" or "text". A text is counted in all, and once more for each `value`."""

    name: str
    group: str
    form: str
    value: str | None = None


# Each measure of one game: its total, and how many times it was taken.
Measured = dict[Measure, tuple[Number, int]]


def _measured(measures: list[tuple[str, str, Any]]) -> Measured:
    found: Measured = {}

    def add(measure: Measure, amount: Number) -> None:
        total, count = found.get(measure, (0, 0))
        found[measure] = total + amount, count + 1

    for name, group, value in measures:
        if isinstance(value, int | Fraction):
            add(Measure(name, group, "rate" if isinstance(value, bool) else "number"), value)
        else:
            add(Measure(name, group, "text"), 1)
            add(Measure(name, group, "text", as_text(value)), 1)
    for measure, (total, _) in found.items():
        if measure.value is not None:
            found[measure] = total, found[measure._replace(value=None)][1]
    return found


class Played(NamedTuple):
    """All that is kept of one game."""

    over: bool
    answers: int
    # Those of the starting seats that won, and the names of any other winners.
    seats: list[int]
    others: list[str]
    strategies: list[str]
    measured: Measured
    played: set[Named]
    partial: set[Named]
    fault: str

    @classmethod
    def of(cls, g: Machine, players: int, coverage: Coverage) -> Played:
        winners = dict.fromkeys(g.winners)
        seats = [each.seat for each in winners if each.seat is not None and 1 <= each.seat <= players]
        others = [as_text(each) for each in winners if each.seat not in seats]
        own = [each.strategy.name for each in (*g.state.players, *winners) if each.strategy is not None]
        measured = _measured(g.measures) if g.measures else {}
        return cls(g.over, g.answers, seats, others, own, measured, *coverage.of(g), g.fault)


@attrs.define
class Seeds:
    """How many games, and the first few of them."""

    count: int = 0
    first: list[int] = attrs.Factory(list)

    def merge(self, other: Seeds) -> None:
        self.count += other.count
        self.first = [*self.first, *other.first][:_SEEDS_KEPT]


def _sums() -> defaultdict[Any, Sums]:
    return defaultdict(Sums)


@attrs.define
class Totals:
    """Wins and lengths are of finished games. Measures are of every game that had no error."""

    games: int = 0
    finished: int = 0
    won: int = 0
    unfinished: Seeds = attrs.Factory(Seeds)
    errors: dict[str, Seeds] = attrs.Factory(dict)
    # Games that had to be played again without the optimiser, and its first error.
    faults: Seeds = attrs.Factory(Seeds)
    first_fault: str = ""
    played: set[Named] = attrs.Factory(set)
    partial: set[Named] = attrs.Factory(set)
    # How often each set of several seats won together.
    shared_wins: Counter[frozenset[int]] = attrs.Factory(Counter)
    wins: Counter[int] = attrs.Factory(Counter)
    sole_wins: Counter[int] = attrs.Factory(Counter)
    other_winners: Counter[str] = attrs.Factory(Counter)
    lengths: Counter[int] = attrs.Factory(Counter)
    strategies: set[str] = attrs.Factory(set)
    measures: defaultdict[Measure, Sums] = attrs.Factory(_sums)
    # How each game differed from the first variant's with its seed: by "won", "length", seat or measure.
    changes: defaultdict[str | int | Measure, Sums] = attrs.Factory(_sums)

    def add_error(self, seed: int, message: str) -> None:
        self.games += 1
        self.errors.setdefault(message, Seeds()).merge(Seeds(1, [seed]))

    def add(self, seed: int, game: Played) -> None:
        self.games += 1
        self.strategies.update(game.strategies)
        if game.played or game.partial:
            self.played |= game.played
            self.partial |= game.partial
        if game.fault:
            self.faults.merge(Seeds(1, [seed]))
            self.first_fault = self.first_fault or game.fault
        for measure, (total, count) in game.measured.items():
            self.measures[measure].add_game(total, count)
        if not game.over:
            self.unfinished.merge(Seeds(1, [seed]))
            return
        self.finished += 1
        self.won += bool(game.seats)
        self.lengths[game.answers] += 1
        for seat in game.seats:
            self.wins[seat] += 1
        if len(game.seats) == 1:
            self.sole_wins[game.seats[0]] += 1
        elif game.seats:
            self.shared_wins[frozenset(game.seats)] += 1
        for name in game.others:
            self.other_winners[name] += 1

    def add_change(self, game: Played, base: Played, seats: int) -> None:
        if game.over and base.over:
            self.changes["won"].add_game(bool(game.seats) - bool(base.seats))
            for seat in range(1, seats + 1):
                self.changes[seat].add_game((seat in game.seats) - (seat in base.seats))
            self.changes["length"].add_game(game.answers - base.answers)
        for measure, (total, count) in game.measured.items():
            if measure.form != "text" and measure in base.measured:
                self.changes[measure].add_game(Fraction(total, count) - Fraction(*base.measured[measure]))

    def merge(self, later: Totals) -> None:
        self.games += later.games
        self.finished += later.finished
        self.won += later.won
        self.unfinished.merge(later.unfinished)
        self.faults.merge(later.faults)
        self.first_fault = self.first_fault or later.first_fault
        for message, seeds in later.errors.items():
            # A message can quote values, so there may be no end of different ones.
            has_room = message in self.errors or len(self.errors) < _ERRORS_KEPT
            if has_room:
                self.errors.setdefault(message, Seeds()).merge(seeds)
            else:
                self.errors.setdefault(OTHER_ERRORS, Seeds()).count += seeds.count
        for counter in (
            "wins",
            "sole_wins",
            "other_winners",
            "lengths",
            "strategies",
            "played",
            "partial",
            "shared_wins",
        ):
            getattr(self, counter).update(getattr(later, counter))
        for measure, sums in later.measures.items():
            self.measures[measure].merge(sums)
        for key, sums in later.changes.items():
            self.changes[key].merge(sums)
