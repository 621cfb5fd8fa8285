"""Each check fails when its fault is planted, in a game's state or in the rules that play it."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from invariants import checks, games
from rulewright.model.values import Tally
from support import write

DECK = "8 Cinderpath Runner\n8 Thicket Boarling\n8 Flung Ember\n8 Mountain\n8 Forest"


@pytest.fixture(scope="module")
def program():
    return games.load(Path(__file__).with_name("board.rules"))


@pytest.fixture(scope="module")
def sound():
    return games.load()


class Table:
    """A game at its first menu, which has passed the checks, and ways to tamper with it."""

    def __init__(self, program):
        match = games.Match(program, 1, [DECK, DECK])
        self.g = next(g for g in match.questions() if g.pending.phase)
        self.me, self.you = self.g.state.players
        self.cards = {card.name.split()[-1]: card for card in self.g.state.all_permanents}
        listed = match.listed()
        listed.update(card.name for card in self.cards.values())
        self.census = checks.Census(self.g, listed)
        self.check()

    def check(self):
        self.census.check()
        checks.check_state_based_actions(checks.afresh(self.g))

    def set(self, name, /, **fields):
        vars(self.cards[name]).update(fields)

    def count(self, name, **counters):
        sorts = self.g.rules.kinds["counter_type"].names
        self.set(name, counters=Tally((sorts[sort.replace("_", " ")], n) for sort, n in counters.items()))

    def misfile(self, source, place, keep=False):
        card = source.items[0]
        source.items = source.items[not keep :]
        if place:
            card.zone, place.items = place, (*place.items, card)


FAULTS = [
    ("cards: .* is lost", lambda t: t.misfile(t.me.hand, None)),
    ("cards: .* is in two places", lambda t: t.misfile(t.me.hand, t.me.graveyard, keep=True)),
    ("400.3", lambda t: t.misfile(t.me.hand, t.you.graveyard)),
    ("405.1", lambda t: t.misfile(t.me.hand, t.g.state.stack)),
    ("110.2", lambda t: t.set("Forest", controller=t.you)),
    ("704.5a", lambda t: setattr(t.you, "life", 0)),
    ("704.5b", lambda t: setattr(t.you, "has_lost", True)),
    ("704.5c", lambda t: setattr(t.you, "poison", 10)),
    ("704.5d", lambda t: (setattr(t.me.hand.items[0], "is_token", True), t.misfile(t.me.hand, t.me.exiled))),
    ("704.5f", lambda t: t.set("Boarling", toughness=0)),
    ("704.5g", lambda t: t.set("Boarling", damage_taken=2)),
    ("704.5h", lambda t: t.set("Boarling", damage_taken=1, touched_by_death=True)),
    ("704.5i", lambda t: t.set("Breakwater", loyalty_left=0)),
    ("704.5j", lambda t: t.set("Breakwater", name="Old Marshal")),
    ("704.5k", lambda t: t.set("Dawn", type=t.cards["Dusk"].type)),
    ("704.5m", lambda t: t.set("Chains", attached_to=None)),
    ("704.5m", lambda t: t.set("Chains", attached_to=t.cards["Forest"])),
    ("704.5n", lambda t: t.set("Pike", attached_to=t.cards["Forest"])),
    ("704.5p", lambda t: t.set("Forest", attached_to=t.cards["Boarling"])),
    ("704.5q", lambda t: t.count("Boarling", plus_one=1, minus_one=1)),
    ("704.5s", lambda t: t.count("Tides", lore=3)),
    ("704.5v", lambda t: t.count("Quay")),
    ("704.5w", lambda t: t.set("Quay", protector=None)),
    ("704.6c", lambda t: setattr(t.you, "damage_from_commanders", Tally([(t.cards["Marshal"], 21)]))),
]


@pytest.mark.parametrize(("invariant", "plant"), FAULTS, ids=[name for name, _ in FAULTS])
def test_a_fault_in_the_state_is_caught(program, invariant, plant):
    table = Table(program)
    plant(table)
    with pytest.raises(checks.Broken, match=f"^{invariant}"):
        table.check()


def test_a_stale_value_is_caught(program):
    table = Table(program)
    g, card = table.g, table.cards["Boarling"]
    kept = g.kept["toughness"][card]
    kept.base, kept.value = 2, 3
    with pytest.raises(checks.Broken, match="toughness is kept as 3, and is 2"):
        checks.check_kept_values(g, checks.afresh(g))


def failure_of(program):
    return games.play(program, SimpleNamespace(for_game=lambda seed: [DECK, DECK]), [1]).failures.get(1)


@pytest.mark.parametrize(
    ("invariant", "change"),
    [
        ("704.5g", "change let is_slain(c: card) = no"),
        ("cards", "when a card dies:\n  take card out of the game"),
    ],
)
def test_a_fault_in_the_rules_is_caught(tmp_path, invariant, change):
    pack = write(tmp_path / "faulty.rules", f"extends magic\n\n{change}\n")
    assert failure_of(games.load(pack)).startswith(invariant)


@pytest.mark.parametrize("way", ["fused", "optimised"])
def test_a_way_of_compiling_that_plays_another_game_is_caught(sound, monkeypatch, way):
    simulated = games.Match.simulated

    def astray(match, optimises, logging):
        g = simulated(match, optimises, logging)
        g.state.players[0].life += optimises == (way == "optimised")
        return g

    monkeypatch.setattr(games.Match, "simulated", astray)
    assert failure_of(sound) == f"{way}: it ends with other players"
