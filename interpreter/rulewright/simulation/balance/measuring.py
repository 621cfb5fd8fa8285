"""What some rounds of an entry's test come to."""

from __future__ import annotations

import statistics
import zlib
from typing import NamedTuple

from rulewright.simulation.balance.declared import Reference, Test, Variation
from rulewright.simulation.balance.games import Case, Games
from rulewright.simulation.balance.sequential import Tally


class Measurement(NamedTuple):
    tally: Tally
    chance_to_come_up: float | None
    not_modelled: frozenset[str]
    share_not_modelled: float
    error: str


def measure(games: Games, test: Test, seats: int, seed: int, rounds: int, variation: Variation = ()) -> Measurement:
    subject = Reference.of(test.program.rules, test.subject)
    if not test.is_compared:
        # The stages of a whole are multiplied together, so they must not share their luck.
        seed ^= zlib.crc32(subject.name.encode())
    cases = [Case(subject, seats, seed, True, variation), Case(subject, seats, seed, False)]
    present, *absent = games.of(test, cases if test.is_compared else cases[:1], rounds)
    wins = [each.players_won != test.is_hostile for each in present]
    tally = Tally(rounds, sum(wins))
    if absent:
        pairs = list(zip(present, absent[0], wins, strict=True))
        turned = [won for one, other, won in pairs if one.players_won != other.players_won]
        tally = Tally(rounds, sum(turned), len(turned) - sum(turned), sum(a.trace != b.trace for a, b, _ in pairs))
    chances = [each.chance_to_come_up for each in present if each.chance_to_come_up is not None]
    return Measurement(
        tally,
        statistics.fmean(chances) if chances else None,
        frozenset().union(*(each.not_modelled for each in present)),
        statistics.fmean(each.share_not_modelled for each in present),
        next((each.error for outcomes in (present, *absent) for each in outcomes if each.error), ""),
    )
