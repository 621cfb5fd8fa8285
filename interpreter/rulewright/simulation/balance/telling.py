"""Judgements in words, as charts and as JSON."""

from __future__ import annotations

from typing import Any

import attrs

from rulewright.simulation.balance.judging import Judgement
from rulewright.simulation.intervals import Estimate
from rulewright.simulation.reports import Section, chart
from rulewright.support.english import capitalised, counted, listed

_MOST_NAMED = 6
_FOR_A_FOE = {"weak": "too easy", "fair": "fair", "strong": "too hard"}


def _points(share: float) -> str:
    return f"{round(share * 100):+d}".replace("+0", "0")


def _with_interval(estimate: Estimate) -> str:
    if (estimate.high or 0) < 0.01:
        return "under 1%"
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})"


def _party(seats: int) -> str:
    return f"a party of {seats}"


def _word(judgement: Judgement) -> str:
    is_foe = judgement.test.is_hostile and not judgement.test.is_compared
    return _FOR_A_FOE.get(judgement.verdict, "unknown") if is_foe else judgement.verdict


def _headline(judgement: Judgement) -> str:
    name, verdict = judgement.test.subject.name, judgement.verdict
    if verdict == "unknown":
        return f"{name} cannot be judged. {judgement.doubt}"
    word = verdict if judgement.test.is_compared else f"{_word(judgement)} for {_party(judgement.seats)}"
    return f"{name} is {'' if judgement.is_clear else 'probably '}{word}: {_standing(judgement)}."


def _standing(judgement: Judgement) -> str:
    test, estimate = judgement.test, judgement.estimate
    assert estimate
    if judgement.stages:
        hardest, through = judgement.hardest, judgement.by_size[judgement.seats]
        return (
            f"they get through at the first try {_with_interval(through)} of the time, and win the hardest fight, "
            f"{hardest.test.subject.name}, {_with_interval(hardest.by_size[judgement.seats])} of the time"
        )
    beaten = sum(value < estimate.value for value in judgement.peers.values())
    among = f"stronger than {beaten} of {len(judgement.peers)} {test.peers_name}" if judgement.peers else ""
    if not test.is_compared:
        wins = f"they win {_with_interval(judgement.by_size[judgement.seats])} of the time"
        return f"{wins}, and it is {among}" if among else wins
    if judgement.exchange_rate:
        price = test.price_of(test.subject)
        return f"worth about {_worth(judgement, estimate.value)} {test.currency}; you charge {price:g}"
    return among or f"it moves the players' chance to win by {_points(estimate.value)} points"


def _worth(judgement: Judgement, change: float) -> int:
    assert judgement.exchange_rate
    worth = max(0, change / judgement.exchange_rate)
    return round(worth) if worth < 50 else round(worth / 10) * 10


def _evidence(judgement: Judgement) -> list[str]:
    test, estimate, measured = judgement.test, judgement.estimate, judgement.measured
    if estimate is None:
        return []
    low, high = judgement.fair
    if not test.is_compared:
        low, high = (1 - high, 1 - low) if test.is_hostile else (low, high)
        return [f"A fight is fair if the players win it {low:.0%} to {high:.0%} of the time."]
    assert measured
    side = "its side's" if test.is_hostile else "the players'"
    change, least, most = (_points(each or 0) for each in estimate[:3])
    lines = [
        f"It changes {side} chance to win by {change} points in 100 ({least} to {most}). "
        f"Fair is {_points(low)} to {_points(high)}.",
        f"It made some difference in {measured.tally.changed} of {estimate.n} games, each played with and without it.",
    ]
    if measured.chance_to_come_up is not None:
        lines.append(f"That is when it comes up, as it would in about {measured.chance_to_come_up:.0%} of them.")
    if judgement.exchange_rate:
        least_worth, most_worth = (_worth(judgement, each or 0) for each in estimate[1:3])
        lines.append(f"At the rate of the {test.peers_name}, that is {least_worth} to {most_worth} {test.currency}.")
    return lines


def suggestions(judgement: Judgement) -> list[str]:
    if judgement.stages and not judgement.doubt:
        return suggestions(judgement.hardest)
    if judgement.verdict not in ("weak", "strong") or judgement.estimate is None:
        return []
    found, remedy = [], judgement.remedy
    if judgement.exchange_rate and (worth := _worth(judgement, judgement.estimate.value)):
        found.append(f"Try a price of {worth} {judgement.test.currency}.")
    if remedy and remedy.estimate:
        change = remedy.test.advice or " with ".join(f'"{line}"' for line in remedy.test.lines)
        value = remedy.estimate.value
        chance = 1 - value if remedy.test.is_hostile else value
        result = f"{_points(value)} points" if remedy.test.is_compared else f"{chance:.0%} for the players"
        if remedy.verdict == "fair":
            return [*found, f"Try {change}, which came to {result} in {remedy.estimate.n} games."]
        found.append(f"Even {change} came to {result}.")
    if not judgement.test.is_compared:
        return [*found, f"Try {'fewer' if judgement.verdict == 'strong' else 'more'} threats in the deck or in play."]
    if judgement.verdict == "strong":
        return [*found, "Try giving it a cost, a condition or a limit, such as once each turn."]
    return [*found, "Try taking away a drawback or a cost, or adding a second benefit."]


def _picture(judgement: Judgement) -> list[tuple[str, str, Estimate]]:
    if judgement.stages:
        rows = [(stage.test.subject.name, stage.by_size[judgement.seats]) for stage in judgement.stages]
        rows += [(f"All of it, for {_party(seats)}", chance) for seats, chance in judgement.by_size.items()]
    elif judgement.by_size:
        rows = [(capitalised(_party(seats)), chance) for seats, chance in judgement.by_size.items()]
    else:
        assert judgement.estimate
        ranked = sorted(judgement.peers.items(), key=lambda peer: peer[1])
        marks = {"weakest": 0, "middling": len(ranked) // 2, "strongest": -1} if ranked else {}
        rows = [
            (f"{ranked[at][0].name} ({mark})", Estimate(ranked[at][1], None, None, 0)) for mark, at in marks.items()
        ]
        rows = sorted([*rows, (judgement.test.subject.name, judgement.estimate)], key=lambda row: -row[1].value)
    return [(label, "rate", estimate) for label, estimate in rows]


def _not_modelled(judgement: Judgement) -> list[str]:
    return sorted({name for each in judgement.measurements for name in each.not_modelled})


def _caveats(judgement: Judgement) -> list[str]:
    names = _not_modelled(judgement)
    shown = [*names[:_MOST_NAMED], *([f"{len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else [])]
    return [
        *filter(None, [judgement.test.staging if judgement.measured or judgement.stages else ""]),
        *([f"Played without some of their text: {listed(shown)}."] if names else []),
    ]


def section(judgement: Judgement) -> Section:
    test = judgement.test
    title = f"{test.subject.name} ({test.named.kind}): {_word(judgement)}"
    if judgement.estimate is None:
        return Section(title, _headline(judgement).splitlines(), notes=_caveats(judgement))
    pictured = chart(title, _picture(judgement), [_headline(judgement)], is_change=test.is_compared)
    return attrs.evolve(pictured, notes=[*suggestions(judgement), *_evidence(judgement), *_caveats(judgement)])


def entry_as_json(judgement: Judgement) -> dict[str, Any]:
    """For what is rated and not compared, `change` is from the middle of the fair range."""
    test, estimate = judgement.test, judgement.estimate
    par = 0 if test.is_compared else sum(judgement.fair) / 2
    change, low, high = (None if estimate is None else (each or 0) - par for each in (estimate or (0, 0, 0))[:3])
    worth = _worth(judgement, estimate.value) if estimate and judgement.exchange_rate else None
    return {
        "kind": test.named.kind,
        "name": test.subject.name,
        "verdict": judgement.verdict,
        "change": change,
        "low": low,
        "high": high,
        "reason": _headline(judgement),
        "is_clear": judgement.is_clear and estimate is not None,
        "games": sum(each.tally.rounds for each in judgement.measurements),
        "players": judgement.seats or None,
        "fair": [end - par for end in judgement.fair] if estimate else None,
        "worth": worth,
        "try": suggestions(judgement),
        "assumed": test.staging,
        "not_modelled": _not_modelled(judgement),
        "by_players": {str(seats): chance._asdict() for seats, chance in judgement.by_size.items()},
        "stages": [entry_as_json(stage) for stage in judgement.stages],
    }


@attrs.frozen
class BalanceReport:
    title: str
    judgements: list[Judgement]
    seed: int
    games: int
    # What was assumed of the party.
    notes: list[str]
    has_failed: bool

    @property
    def opening(self) -> list[str]:
        return []

    @property
    def sections(self) -> list[Section]:
        method = f"Bots played {counted(self.games, 'game')}, from seed {self.seed}. Intervals are of 95%."
        return [*map(section, self.judgements), Section("How it was measured", [*self.notes, method])]

    def as_json(self) -> dict[str, Any]:
        entries = [entry_as_json(each) for each in self.judgements]
        return {"entries": entries, "seed": self.seed, "games": self.games, "notes": self.notes}
