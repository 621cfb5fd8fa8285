"""What one variant's totals say: its figures, and a verdict."""

from __future__ import annotations

import re
from collections import Counter
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from rulewright.simulation.coverage import Named
from rulewright.simulation.intervals import Estimate, Sums, rate
from rulewright.simulation.totals import NOT_MODELLED, SHARE_NOT_MODELLED, SIDE_WINS, Measure, Totals
from rulewright.support.english import capitalised, listed, plural

MOST_NOT_MODELLED = Fraction(1, 4)
_MOST_NAMED = 8
WINS, LENGTH = "Wins", "Length of game"


class Figure(NamedTuple):
    """`form` is "rate" or "number". A `change` is from the first variant, game by game."""

    topic: str
    label: str
    form: str
    estimate: Estimate
    change: Estimate | None = None

    def as_json(self) -> dict[str, Any]:
        change = {"change": self.change._asdict()} if self.change else {}
        return {
            "topic": self.topic,
            "label": self.label,
            "form": self.form,
            **self.estimate._asdict(),
            **change,
        }


def percent(share: float) -> str:
    return f"{share:.1%}"


def with_interval(estimate: Estimate) -> str:
    return f"{percent(estimate.value)} ({percent(estimate.low or 0)} to {percent(estimate.high or 0)})"


def _some_of(entries: list[Named]) -> str:
    others = [f"{len(entries) - _MOST_NAMED} more"] if len(entries) > _MOST_NAMED else []
    return listed([*map(str, entries[:_MOST_NAMED]), *others])


def _in_order(groups: list[str]) -> list[str]:
    """As they first came up, unless they differ only in their numbers."""
    if len({re.sub(r"\d+", "", group) for group in groups}) > 1:
        return groups
    return sorted(groups, key=lambda group: [int(number[:100]) for number in re.findall(r"\d+", group)])


def _quantile(counts: Counter[int], share: Fraction) -> int:
    wanted = share * counts.total()
    for value in sorted(counts):
        wanted -= counts[value]
        if wanted <= 0:
            break
    return value


@attrs.frozen(slots=False)
class Findings:
    totals: Totals
    players: int
    tested: tuple[Named, ...] = ()

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    @property
    def is_contest(self) -> bool:
        """Whether the seats play against one another, so that most wins are not shared."""
        return self.players > 1 and 2 * self.totals.sole_wins.total() > self.totals.won

    @property
    def failed(self) -> int:
        return sum(seeds.count for seeds in self.totals.errors.values())

    def _change(self, key: str | int | Measure, form: str = "rate") -> Estimate | None:
        if (sums := self.totals.changes.get(key)) is None:
            return None
        return sums.change_of_rate() if form == "rate" else sums.mean()

    @cached_property
    def figures(self) -> list[Figure]:
        figures = [*(self._outcomes() if self.totals.finished else ()), *self._measures()]
        return sorted(figures, key=lambda figure: figure.topic != SIDE_WINS)

    def _outcomes(self) -> list[Figure]:
        totals, finished = self.totals, self.totals.finished
        found = []
        are_opposed = self.is_contest or (totals.won > 0 and len(self.sides) > 1)
        if not are_opposed or totals.won < finished:
            label = "Any seat" if are_opposed else "The players"
            found.append(Figure(WINS, label, "rate", rate(totals.won, finished), self._change("won")))
        if any(totals.wins[seat] != totals.won for seat in self.seats):
            found += [
                Figure(WINS, f"Seat {seat}", "rate", rate(totals.wins[seat], finished), self._change(seat))
                for seat in self.seats
            ]
        found += [Figure(WINS, name, "rate", rate(count, finished)) for name, count in totals.other_winners.items()]
        total, squares = (sum(answers**power * n for answers, n in totals.lengths.items()) for power in (1, 2))
        length = Sums(finished, finished, total, finished, squares, total).mean()
        return [*found, Figure(LENGTH, "Answers", "number", length, self._change("length", "number"))]

    def _measures(self) -> list[Figure]:
        by_name: dict[str, dict[str, list[Measure]]] = {}
        for measure in self.totals.measures:
            if measure.name != NOT_MODELLED and (measure.form != "text" or measure.value is not None):
                by_name.setdefault(measure.name, {}).setdefault(measure.group, []).append(measure)
        return [
            self._figure(measure)
            for groups in by_name.values()
            for group in _in_order(list(groups))
            for measure in sorted(groups[group], key=lambda each: -self.totals.measures[each].total)
        ]

    def _figure(self, measure: Measure) -> Figure:
        name, group, form, value = measure
        sums = self.totals.measures[measure]
        if value is not None:
            # Games in which this text never came up count too.
            whole = self.totals.measures[measure._replace(value=None)]
            sums = attrs.evolve(sums, games=whole.games, count=whole.count, count_squares=whole.count_squares)
        label = ": ".join(filter(None, [group, value]))
        estimate = sums.mean() if form == "number" else sums.rate()
        is_number = form == "number" and name != SHARE_NOT_MODELLED
        return Figure(name, label, "number" if is_number else "rate", estimate, self._change(measure, form))

    @property
    def lengths(self) -> dict[str, int]:
        counts = self.totals.lengths
        tenths = {"shortest": 0, "median": 5, "nine_in_ten": 9, "longest": 10}
        return {name: _quantile(counts, Fraction(mark, 10)) for name, mark in tenths.items()} if counts else {}

    @cached_property
    def not_modelled(self) -> dict[str, list[str]]:
        sides: dict[str, list[str]] = {}
        for name, side, _, value in self.totals.measures:
            if name == NOT_MODELLED and value:
                sides.setdefault(side, []).append(value)
        measured = {name for names in sides.values() for name in names}
        for kind, name in sorted(self.totals.partial):
            if name not in measured:
                sides.setdefault(capitalised(plural(kind)), []).append(name)
        return {side: sorted(names) for side, names in sides.items()}

    @cached_property
    def unplayed(self) -> list[Named]:
        return [entry for entry in self.tested if entry not in self.totals.played]

    @cached_property
    def named_sides(self) -> dict[str, Sums]:
        """The wins of each side that the rules name, out of the games that it played to an end."""
        found = {
            measure.group: sums
            for measure, sums in self.totals.measures.items()
            if (measure.name, measure.form) == (SIDE_WINS, "rate") and measure.group
        }
        return {name: found[name] for name in _in_order(list(found))}

    @cached_property
    def sides(self) -> list[list[int]]:
        """Seats that have ever won together are one side."""
        sides = [{seat} for seat in self.seats]
        for won in self.totals.shared_wins:
            sides = [side for side in sides if not side & won] + [set(won).union(*(s for s in sides if s & won))]
        return sorted(map(sorted, sides))

    @cached_property
    def too_little_modelled(self) -> dict[str, float]:
        return {
            measure.group: float(sums.total / sums.count)
            for measure, sums in self.totals.measures.items()
            if (measure.name, measure.form) == (SHARE_NOT_MODELLED, "number")
            and sums.total > MOST_NOT_MODELLED * sums.count
        }

    @property
    def withheld(self) -> str:
        """Why there is no verdict."""
        totals = self.totals
        if partial := [entry for entry in self.tested if entry in totals.partial]:
            return f"No verdict: these games left out text of {_some_of(partial)}, which is not modelled."
        if self.tested and len(self.unplayed) == len(self.tested) and totals.games > self.failed:
            hint = "Bring it in with --party, or with --set for a setting that names it."
            return f"No verdict: nobody played {_some_of(self.unplayed)}. {hint}"
        if self.too_little_modelled:
            sides = [
                f"{share:.0%} of the cards" + (f" of {side}" if side else "")
                for side, share in self.too_little_modelled.items()
            ]
            most = f"{float(MOST_NOT_MODELLED):.0%}"
            return f"No verdict: {listed(sides)} have text that is not modelled, and the limit is {most}."
        if 2 * totals.finished <= totals.games:
            return f"No verdict: {totals.finished:,} of {totals.games:,} games came to an end."
        return ""

    def _share_of_wins(self, seat: int) -> Estimate:
        """Of unshared wins. The interval allows for the seat having been picked as the best or the worst."""
        wins = self.totals.sole_wins
        return rate(wins[seat], wins.total(), comparisons=self.players if self.players > 2 else 1)

    @property
    def seat_advantage(self) -> dict[str, Any] | None:
        if not self.is_contest:
            return None
        seat = max(self.seats, key=self.totals.sole_wins.__getitem__)
        share, fair = self._share_of_wins(seat), 1 / self.players
        return {"seat": seat, **share._asdict(), "fair": fair, "is_clear": (share.low or 0) > fair}

    @property
    def verdict(self) -> str | None:
        if self.withheld:
            return None
        caveat = f" Nobody played {_some_of(self.unplayed)}." if self.unplayed else ""
        return self._outcome() + caveat

    def _side_wins(self, side: list[int]) -> str:
        won = sum(games for seats, games in self.totals.shared_wins.items() if seats.intersection(side))
        won += sum(self.totals.sole_wins[seat] for seat in side)
        who = f"seats {listed(map(str, side))} win" if side[1:] else f"seat {side[0]} wins"
        return f"{who} {with_interval(rate(won, self.totals.finished))}"

    def _outcome(self) -> str:
        if not self.named_sides:
            return self._outcome_by_seat()
        wins = (f"{name} won {with_interval(sums.rate())}" for name, sums in self.named_sides.items())
        by_side = f"Of the games that each side finished, {'; '.join(wins)}."
        # A campaign of several such games has an outcome of its own.
        is_campaign = any(sums.count > sums.games for sums in self.named_sides.values()) and len(self.sides) == 1
        return f"{by_side} Overall, {self._players_win()}" if is_campaign else by_side

    def _players_win(self) -> str:
        wins = with_interval(rate(self.totals.won, self.totals.finished))
        return f"{'the players win' if self.players > 1 else 'the player wins'} {wins} of finished games."

    def _outcome_by_seat(self) -> str:
        if 1 < len(self.sides) < self.players:
            return f"Of finished games, {'; '.join(map(self._side_wins, self.sides))}."
        if not (best := self.seat_advantage):
            return capitalised(self._players_win())

        def takes(seat: int) -> str:
            share = with_interval(self._share_of_wins(seat))
            return f"takes {share} of the wins, where {percent(best['fair'])} is fair"

        first, last = best["seat"], min(self.seats, key=self.totals.sole_wins.__getitem__)
        if best["is_clear"]:
            return f"Seat {first} has an advantage: it {takes(first)}."
        if (self._share_of_wins(last).high or 1) < best["fair"]:
            return f"Seat {last} is at a disadvantage: it {takes(last)}."
        return f"These games show no seat to have an advantage. The best, seat {first}, {takes(first)}."

    def as_json(self) -> dict[str, Any]:
        totals = self.totals
        return {
            "games": totals.games,
            "unfinished": totals.unfinished.count,
            "wins": [totals.wins[seat] for seat in self.seats],
            "players": self.players,
            "finished": totals.finished,
            "won": totals.won,
            "other_winners": dict(totals.other_winners),
            "failed": self.failed,
            "unfinished_seeds": totals.unfinished.first,
            "errors": [
                {"message": message, "games": seeds.count, "seeds": seeds.first}
                for message, seeds in totals.errors.items()
            ],
            "verdict": self.verdict,
            "withheld": self.withheld or None,
            "sides": [
                {"name": name, "wins": sums.total, **sums.rate()._asdict()} for name, sums in self.named_sides.items()
            ],
            "seat_advantage": self.seat_advantage,
            "length": self.lengths,
            "figures": [figure.as_json() for figure in self.figures],
            "not_modelled": sorted({name for names in self.not_modelled.values() for name in names}),
            "not_modelled_by_side": self.not_modelled,
            "never_played": [entry.name for entry in self.unplayed],
            "optimiser_faults": totals.faults.count,
        }
