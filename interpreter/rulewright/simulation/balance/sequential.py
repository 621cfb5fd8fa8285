"""A test that looks at its games now and then, and stops once the answer is clear.

Each look has an equal share of the 5% risk, so the interval holds at 95% wherever the test stops.
"""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import Literal, NamedTuple

from rulewright.simulation.intervals import Estimate, rate

LOOKS = (30, 60, 100, 125, 200, 320)
# So near to the fair range, either verdict will do. Without this, a test of something on the line would never end.
MARGIN = 0.06
# From the fourth look on, an interval this narrow that still gives no verdict is about something on the line.
_NARROW = 0.18
Verdict = Literal["weak", "fair", "strong", "unknown"]


class Tally(NamedTuple):
    """Rounds that the entry's side won only with it, lost only with it, or that went differently in any way.

    Where nothing is compared, `gained` is simply its side's wins.
    """

    rounds: int
    gained: int
    lost: int = 0
    changed: int = 0

    @property
    def value(self) -> float:
        return (self.gained - self.lost) / self.rounds if self.rounds else 0

    def change(self, looks: int = len(LOOKS)) -> Estimate:
        """Agresti and Min's interval for paired rates, which adds half a round of each of the four sorts."""
        count, gained, lost = self.rounds + 2, self.gained + 0.5, self.lost + 0.5
        middle = (gained - lost) / count
        reach = NormalDist().inv_cdf(1 - 0.025 / looks) * math.sqrt((gained + lost) / count - middle**2) / count**0.5
        low, high = max(-1, min(middle - reach, self.value)), min(1, max(middle + reach, self.value))
        return Estimate(self.value, low, high, self.rounds)

    def rate(self, looks: int = len(LOOKS)) -> Estimate:
        return rate(self.gained, self.rounds, comparisons=looks)


def clear_verdict(estimate: Estimate, fair: tuple[float, float]) -> Verdict | None:
    assert estimate.low is not None
    assert estimate.high is not None
    if estimate.low > fair[1]:
        return "strong"
    if estimate.high < fair[0]:
        return "weak"
    return "fair" if fair[0] - MARGIN <= estimate.low and estimate.high <= fair[1] + MARGIN else None


def is_on_the_line(estimate: Estimate) -> bool:
    """More games would seldom settle it."""
    return estimate.n >= LOOKS[3] and (estimate.high or 0) - (estimate.low or 0) <= _NARROW


def likeliest_verdict(estimate: Estimate, fair: tuple[float, float]) -> Verdict:
    if estimate.value > fair[1] + MARGIN / 2:
        return "strong"
    return "weak" if estimate.value < fair[0] - MARGIN / 2 else "fair"
