"""How long exact odds take, beside icepool and in the same run.

    python benchmarks/odds.py

Each is the least CPU time of several turns, with nothing kept from one turn to the next, and the two
answers must be the same fractions. Loading the rules is not counted. Exits with status 1 if icepool
is quicker.
"""

import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

import icepool

from rulewright.compiler.loading import Chosen
from rulewright.compiler.program import Program
from rulewright.model.dice import ways_to_roll
from rulewright.odds.outcomes import odds_of

RULES = str(Path(__file__).parent / "games" / "treasure.rules")
TURNS = 7

Chances = dict[int, Fraction]


def dice(number: int, sides: int) -> icepool.Die:
    """A fresh die, since icepool keeps the sums of its standard ones."""
    return number @ icepool.Die(range(1, sides + 1))


def table(*rows: tuple[int, icepool.Die | int]) -> icepool.Die:
    return icepool.Die([worth for _, worth in rows], times=[faces for faces, _ in rows])


def hoard() -> icepool.Die:
    gems = table((10, dice(2, 4) * 10), (7, dice(3, 6) * 50), (3, dice(2, 10) * 100))
    chest = table((40, dice(3, 20) * 10), (30, dice(3, 20) * 40), (20, gems), (10, dice(1, 6) * 100 + gems))
    rows = (4, 0), (8, dice(3, 20) * 10), (4, chest), (3, gems)
    return table(*rows, (1, 2 @ table(*rows)))


def random_treasure() -> icepool.Die:
    major = table((1, 10), (9, 20), (10, 0))
    moderate = table((10, 10), (4, 20), (5, 30), (1, major))
    minor = table((5, 0), (4, 5), (5, 10), (5, 20), (1, moderate))
    rows = (10, minor), (5, moderate), (4, major)
    return table(*rows, (1, 2 @ table(*rows)))


# The rules, what is rolled, its column, and the same in icepool.
CASES: list[tuple[str, str, str | None, Callable[[], icepool.Die]]] = [
    ("planeswalker", "Random Treasure", "gold", random_treasure),
    (RULES, "Hoard", "gold", hoard),
    (RULES, "3d20 * 40", None, lambda: dice(3, 20) * 40),
    (RULES, "100d6", None, lambda: dice(100, 6)),
]


def ours(program: Program, what: str, column: str | None) -> Chances:
    ways_to_roll.cache_clear()
    return dict(odds_of(program, what, column).outcomes)


def icepools(make: Callable[[], icepool.Die]) -> Chances:
    die = make()
    out_of = die.denominator()
    return {value: Fraction(ways, out_of) for value, ways in die.items()}


def milliseconds(work: Callable[[], Chances]) -> float:
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def main() -> None:
    missed = False
    for rules, what, column, make in CASES:
        program = Chosen(rules, (), {}).load()
        contestants = partial(ours, program, what, column), partial(icepools, make)
        if (found := contestants[0]()) != contestants[1]():
            sys.exit(f"The odds of {what} differ from icepool's.")
        turns = [[milliseconds(each) for each in contestants] for _ in range(TURNS)]
        own, peer = map(min, zip(*turns, strict=True))
        missed |= own > peer
        verdict = f"{peer / own:.1f} times as fast" + "  MISSED" * (own > peer)
        print(f"{what:<16}{len(found):>5} outcomes: {own:7.2f} ms, icepool {peer:7.2f} ms; {verdict}")
    sys.exit(missed)


if __name__ == "__main__":
    main()
