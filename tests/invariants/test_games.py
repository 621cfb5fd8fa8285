"""A few of the games that `make invariants` plays by the thousand."""

import pytest

from invariants import games
from invariants.decks import Decks

pytestmark = pytest.mark.slow


def test_games_of_random_real_decks_keep_the_invariants(shared, real_cards):
    program = games.load()
    # One seed for each strategy. The first has real lists.
    findings = games.play(program, Decks(program, shared / "data/decks"), range(5))
    assert findings.failures == {}
    assert findings.counts["answers checked for state-based actions"] > 100
    assert len(findings.cast) > 20
