"""Confidence intervals against their textbook forms."""

import statistics

import pytest

from rulewright.simulation.intervals import Sums, rate


@pytest.mark.parametrize(("hits", "count"), [(81, 263), (1, 29), (15, 148)])
def test_each_end_of_a_rate_is_where_the_score_test_starts_to_reject(hits, count):
    share, low, high, _ = rate(hits, count)
    scores = [(share - end) / (end * (1 - end) / count) ** 0.5 for end in (low, high)]
    assert scores == pytest.approx([1.96, -1.96], abs=1e-3)


@pytest.mark.parametrize(("count", "student"), [(2, 12.706), (3, 4.303), (4, 3.182), (11, 2.228), (121, 1.980)])
def test_a_mean_has_students_interval(count, student):
    values, sums = [n * n % 17 for n in range(count)], Sums()
    for value in values:
        sums.add_game(value)
    mean, _, high, _ = sums.mean()
    assert mean == pytest.approx(statistics.mean(values))
    assert high - mean == pytest.approx(student * statistics.stdev(values) / count**0.5, rel=2e-3)


def test_a_value_repeated_within_a_game_is_no_more_evidence():
    once, often = Sums(), Sums()
    for game in range(40):
        once.add_game(game % 3 == 0)
        often.add_game(10 * (game % 3 == 0), 10)
    assert often.rate()[:3] == pytest.approx(once.rate()[:3])
    assert often.mean()[:3] == pytest.approx(once.mean()[:3])


def test_games_that_all_came_out_the_same_still_leave_room_for_a_change():
    sums = Sums()
    for _ in range(20):
        sums.add_game(0)
    # Wilson's upper bound for none of n is z² / (n + z²).
    unseen = 1.96**2 / (20 + 1.96**2)
    assert sums.change_of_rate()[:3] == pytest.approx((0, -unseen, unseen), abs=1e-4)
