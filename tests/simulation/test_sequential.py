"""The sequential test keeps its error rate, and the rewordings that are tried."""

import random

import pytest

from rulewright.simulation.balance.rewording import rewordings
from rulewright.simulation.balance.sequential import LOOKS, MARGIN, Tally, clear_verdict, is_on_the_line

FAIR = (0.0, 0.12)


def stopped(chance, gains, losses):
    """The verdict and the interval of a test whose rounds are gained and lost with those chances."""
    draws = [chance.random() for _ in range(LOOKS[-1])]
    for rounds in LOOKS:
        seen = draws[:rounds]
        estimate = Tally(rounds, sum(each < gains for each in seen), sum(each > 1 - losses for each in seen)).change()
        if (verdict := clear_verdict(estimate, FAIR)) or is_on_the_line(estimate):
            break
    return verdict, estimate


@pytest.mark.parametrize(
    ("gains", "losses", "wrong"),
    [
        (0.17, 0.05, {"strong", "weak"}),
        (0.10, 0.10, {"strong", "weak"}),
        (0.01, 0.01, {"strong", "weak"}),
        (0.12 + MARGIN + 0.05, 0.05, {"fair", "weak"}),
        (0.02, 0.02 + MARGIN, {"fair", "strong"}),
    ],
)
def test_on_the_edge_of_a_verdict_it_is_wrong_at_most_one_time_in_twenty(gains, losses, wrong):
    chance = random.Random(1)
    runs = [stopped(chance, gains, losses) for _ in range(1000)]
    assert sum(verdict in wrong for verdict, _ in runs) <= 50
    assert sum(estimate.low <= gains - losses <= estimate.high for _, estimate in runs) >= 950


def test_a_plain_case_stops_at_the_first_look():
    verdict, estimate = stopped(random.Random(1), 0.9, 0)
    assert (verdict, estimate.n) == ("strong", LOOKS[0])


def test_a_case_on_the_line_plays_on_only_while_its_interval_is_wide():
    assert is_on_the_line(Tally(LOOKS[3], 15, 1).change())
    assert not is_on_the_line(Tally(LOOKS[3], 35, 21).change())
    assert not is_on_the_line(Tally(LOOKS[2], 5, 0).change())


def test_the_paired_interval_is_the_one_worked_out_by_hand():
    # Of 100 rounds, 20 gained and 10 lost: 10/102, give or take 1.96 times the root of (31 - 100/102) over 102.
    _, low, high, _ = Tally(98 + 2, 20, 10).change(looks=1)
    assert (low, high) == (pytest.approx(0.0980 - 0.1053, abs=1e-3), pytest.approx(0.0980 + 0.1053, abs=1e-3))


@pytest.mark.parametrize(
    ("line", "stronger", "furthest"),
    [
        ("Creatures you control get +9/+9.", False, "Creatures you control get +1/+1."),
        ("Each opponent discards four cards.", False, "Each opponent discards 1 cards."),
        ("{2}: You gain 2 life.", True, "{2}: You gain 6 life."),
        ("{1}: Draw a card.", False, "{3}: Draw a card."),
        ("Creatures with power 4 or greater get +2/+0.", False, "Creatures with power 4 or greater get +1/+0."),
    ],
)
def test_a_rewording_changes_the_number_that_sets_the_strength(line, stronger, furthest):
    assert rewordings((line,), stronger)[-1] == (furthest,)


def test_a_penalty_is_not_made_larger_to_help():
    assert rewordings(("Creatures you control get -1/-1.",), stronger=True) == []
