"""Judges one entry: plays its test until the answer is clear, and then looks for a change that would make it fair."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable

import attrs

from rulewright.model.values import Entry
from rulewright.simulation.balance.declared import Reference, Test, Variation
from rulewright.simulation.balance.field import Field
from rulewright.simulation.balance.games import Games
from rulewright.simulation.balance.measuring import Measurement, measure
from rulewright.simulation.balance.rewording import rewordings
from rulewright.simulation.balance.sequential import (
    LOOKS,
    Tally,
    Verdict,
    clear_verdict,
    is_on_the_line,
    likeliest_verdict,
)
from rulewright.simulation.coverage import Coverage
from rulewright.simulation.findings import MOST_NOT_MODELLED
from rulewright.simulation.intervals import Estimate

_FEWEST_PEERS = 5
# A price within this factor of the worth is fair.
_PRICE_SLACK = 2
# With nothing to compare it with, this much change in the chance to win is taken as fair.
_USUAL_RANGE = (-0.1, 0.1)
# An entry that changes fewer games than this, of so many, has not been put to the test.
_FEWEST_CHANGED, _ROUNDS_TO_SHOW = 5, 100
_ROUNDS_FOR_OTHER_SIZES = 40
_MOST_TRIES, _LOOKS_FOR_A_TRY = 3, 3
_ROUTES = 40


@attrs.define
class Judgement:
    """`estimate` is the change in its side's chance to win, or that chance itself where nothing is compared."""

    test: Test
    verdict: Verdict = "unknown"
    # Why there is no verdict.
    doubt: str = ""
    is_clear: bool = True
    estimate: Estimate | None = None
    measured: Measurement | None = None
    fair: tuple[float, float] = _USUAL_RANGE
    seats: int = 0
    peers: dict[Entry, float] = attrs.Factory(dict)
    # What a unit of price buys among its peers.
    exchange_rate: float | None = None
    # The players' chance, for each number of them.
    by_size: dict[int, Estimate] = attrs.Factory(dict)
    # The variation that was found fair, or else the furthest that was tried.
    remedy: Judgement | None = None
    stages: list[Judgement] = attrs.Factory(list)

    @property
    def measurements(self) -> list[Measurement]:
        return [each.measured for each in (self, *self.stages) if each.measured]

    @property
    def hardest(self) -> Judgement:
        return max(self.stages, key=lambda stage: stage.estimate.value if stage.estimate else -1)


def _players_chance(test: Test, estimate: Estimate) -> Estimate:
    value, low, high, count = estimate
    return Estimate(1 - value, 1 - (high or 0), 1 - (low or 0), count) if test.is_hostile else estimate


def _all_of(chances: list[Estimate]) -> tuple[float, float, float]:
    """The product of independent chances, with their intervals combined on the scale of logarithms."""
    value = math.prod(each.value for each in chances)
    if not value:
        return 0, 0, math.prod(each.high or 0 for each in chances)
    down = math.hypot(*(math.log(each.value / (each.low or 1e-9)) for each in chances))
    up = math.hypot(*(math.log((each.high or 1) / each.value) for each in chances))
    return value, value / math.exp(down), min(1, value * math.exp(up))


@attrs.define
class Judge:
    games: Games
    field: Field
    seed: int
    # The one number of players to rate for, if it is settled.
    seats: int | None = None
    on_start: Callable[[str], None] = lambda title: None

    def judge(self, test: Test) -> Judgement:
        if test.stages:
            return self._whole(test)
        judgement = self._judged(test)
        if judgement.verdict in ("weak", "strong"):
            judgement.remedy = self._remedy(judgement)
        self.games.forget(Reference.of(test.program.rules, test.subject))
        return judgement

    def _sizes(self, test: Test) -> list[int]:
        return [self.seats] if self.seats and not test.is_compared else test.sizes

    def _judged(self, test: Test, among: int = 1) -> Judgement:
        """`among` is how many tests share the risk of a wrong verdict."""
        judgement = Judgement(test, seats=self._sizes(test)[0])
        if doubt := test.objection or _unautomated(test):
            return attrs.evolve(judgement, doubt=doubt)
        self._place(judgement)
        self.on_start(f"Playing {test.subject.name}")
        self._play(judgement, (), LOOKS, among)
        if not test.is_compared and judgement.measured and not judgement.doubt:
            for seats in sorted(self._sizes(test)):
                rounds = judgement.measured.tally.rounds if seats == judgement.seats else _ROUNDS_FOR_OTHER_SIZES
                tally = measure(self.games, test, seats, self.seed, rounds).tally
                judgement.by_size[seats] = _players_chance(
                    test, tally.rate(len(LOOKS) if seats == judgement.seats else 1)
                )
        return judgement

    def _place(self, judgement: Judgement) -> None:
        """The fair range is what its price buys, or else that of its peers without the top and bottom tenth."""
        test, price = judgement.test, judgement.test.price_of(judgement.test.subject)
        if test.is_compared or judgement.seats == test.sizes[0]:
            # What the bots never use says nothing of what a price should buy.
            figures = self.field.figures_of(test.peers).items()
            judgement.peers = {peer: tally.value for peer, tally in figures if price is None or not _is_idle(tally)}
        values = list(judgement.peers.values())
        prices = 0 if price is None else sum(test.price_of(peer) or 0 for peer in judgement.peers)
        if sum(values) > 0 and prices > 0:
            judgement.exchange_rate = sum(values) / prices
        if fixed := test.fair_range:
            judgement.fair = fixed
        elif price is not None and judgement.exchange_rate:
            least, most = sorted(price * judgement.exchange_rate * each for each in (1 / _PRICE_SLACK, _PRICE_SLACK))
            judgement.fair = least, most
        elif len(values) >= _FEWEST_PEERS:
            tenths = statistics.quantiles(values, n=10, method="inclusive")
            judgement.fair = tenths[0], tenths[-1]

    def _play(self, judgement: Judgement, variation: Variation, looks: tuple[int, ...], among: int = 1) -> None:
        test, shares = judgement.test, len(LOOKS) * among
        for rounds in looks:
            measured = judgement.measured = measure(self.games, test, judgement.seats, self.seed, rounds, variation)
            tally = measured.tally
            is_idle = test.is_compared and _is_idle(tally)
            judgement.doubt = _doubt_about(measured) or (
                _unused(measured) if is_idle and rounds >= _ROUNDS_TO_SHOW else ""
            )
            if judgement.doubt:
                judgement.estimate = None
                return
            estimate = judgement.estimate = tally.change(shares) if test.is_compared else tally.rate(shares)
            if not is_idle and (verdict := clear_verdict(estimate, judgement.fair)):
                judgement.verdict = verdict
                return
            if is_on_the_line(estimate):
                break
        judgement.verdict, judgement.is_clear = likeliest_verdict(estimate, judgement.fair), False

    def _remedy(self, judgement: Judgement) -> Judgement | None:
        """Halves the list of variations, which run from the nearest to the furthest."""
        test, is_weak = judgement.test, judgement.verdict == "weak"
        steps = sorted((each for each in test.adjustments if each and (each > 0) == is_weak), key=abs)
        variations: list[Variation] = [(("adjustment", each),) for each in steps]
        variations = variations or [(("lines", lines),) for lines in rewordings(test.lines, stronger=is_weak)]
        found = None
        self.on_start(f"Trying changes to {test.subject.name}")
        for _ in range(_MOST_TRIES):
            if not variations:
                break
            at = len(variations) // 2
            tried = Judgement(test.varied(variations[at]), fair=judgement.fair, seats=judgement.seats)
            if tried.test.objection:
                break
            self._play(tried, variations[at], LOOKS[:_LOOKS_FOR_A_TRY])
            if tried.verdict == "fair":
                return tried
            if tried.verdict == judgement.verdict:
                found, variations = tried, variations[at + 1 :]
            else:
                variations = variations[:at]
        return found

    def _whole(self, test: Test) -> Judgement:
        """It is as hard as its hardest stage."""
        tests = [each for stage in test.stages if (each := Test.of(test.program, stage))]
        whole = Judgement(test, doubt=test.objection)
        if whole.doubt or not tests:
            return whole
        whole.stages = [self._judged(each, among=len(tests)) for each in tests]
        if unknown := next((stage for stage in whole.stages if stage.doubt), None):
            return attrs.evolve(whole, doubt=f"{unknown.test.subject.name} cannot be judged. {unknown.doubt}")
        hardest = whole.hardest
        if hardest.verdict != "fair":
            hardest.remedy = self._remedy(hardest)
        stages = {stage.test.subject: stage for stage in whole.stages}
        routes = [[stages[each] for each in test.route(number + 1) if each in stages] for number in range(_ROUTES)]
        for seats, estimate in hardest.by_size.items():
            chances = [_all_of([stage.by_size[seats] for stage in route]) for route in routes]
            value, low, high = map(statistics.fmean, zip(*chances, strict=True))
            whole.by_size[seats] = Estimate(value, low, high, estimate.n)
        kept = ("verdict", "is_clear", "estimate", "fair", "seats")
        return attrs.evolve(whole, **{name: getattr(hardest, name) for name in kept})


def _is_idle(tally: Tally) -> bool:
    return tally.changed < _FEWEST_CHANGED


def _unautomated(test: Test) -> str:
    if not Coverage(test.program.rules).lacks_some_of(test.subject):
        return ""
    return "Some of it is not automated, and the games would leave that out. `rulewright check` says which lines."


def _doubt_about(measured: Measurement) -> str:
    if measured.error:
        return f"A game stopped with an error.\n{measured.error}"
    if measured.share_not_modelled > MOST_NOT_MODELLED:
        return (
            f"{measured.share_not_modelled:.0%} of the spells in one deck have text that is not automated. "
            "`rulewright cards coverage` says which."
        )
    return ""


def _unused(measured: Measurement) -> str:
    rounds, _, _, changed = measured.tally
    did = f"hardly used it: it changed {changed} of" if changed else "never used it, or it changed nothing in"
    return f"The bots {did} {rounds} games. If it needs particular cards, give decks that have them with --party."
