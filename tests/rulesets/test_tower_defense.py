"""Tower Defense: whole games, the ways that they end, paper play and real cards."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

import rulewright
from rulewright.cards import CardIndex
from rulewright.compiler.loading import Chosen
from rulewright.simulation.bots import play_out, strategy_named
from support import run_json, sweep, write

pytestmark = pytest.mark.slow

NAME = "tower-defense"


def played(players, seed, *packs, **settings):
    """A whole game by the stand-ins, and what it measured."""
    program = Chosen(NAME, tuple(map(str, packs)), settings).load()
    game = play_out(program, players, seed, strategy_named(program.rules, None))
    assert game.over
    return game, {(name, group) if group else name: value for name, group, value in game.measures}


def choose(game, *wanted):
    """Answers with the first option whose label holds each text in turn."""
    for text in wanted:
        labels = [option.label for option in game.question.options]
        matching = [option for option in game.question.options if text in option.label]
        assert matching, (text, game.question.prompt, labels)
        game.answer(matching[0])


def real_names():
    with CardIndex.open() as index:
        return set(index.card_names())


@sweep("players", range(2, 7), quick=1)
def test_a_game_ends_at_each_player_count(players):
    game, measured = played(players, seed=players)
    assert measured["How it ended"] in ("last wave cleared", "all heroes down", "library empty")
    assert bool(game.winners) == (measured["How it ended"] == "last wave cleared")
    assert measured["Share not modelled", "Players"] == measured["Share not modelled", "Game master"] == 0


def test_the_whole_team_wins_by_clearing_the_last_wave():
    game, measured = played(3, 1, last_wave="2")
    assert (measured["How it ended"], measured["Wave reached"], len(game.winners)) == (
        "last wave cleared",
        2,
        3,
    )


def test_the_players_lose_when_a_reward_cannot_be_met():
    game, measured = played(2, 1, library_size="20")
    assert (measured["How it ended"], measured["Cards left in the Universal Library"]) == ("library empty", 0)
    assert not game.winners


def test_rewards_can_be_skipped_instead():
    _, measured = played(2, 1, library_size="24", rewards_can_run_out="yes", last_wave="14")
    assert measured["How it ended"] != "library empty"
    assert measured["Cards left in the Universal Library"] == 0


def test_the_last_hero_standing_wins_alone(tmp_path):
    pack = write(tmp_path / "doom.rules", "extends tower-defense\nbefore Rounds:\n  exile players[1].hero\n")
    game, measured = played(2, 1, pack, last_hero_standing="yes")
    assert measured["How it ended"] == "last hero standing"
    assert [player.seat for player in game.winners] == [2]


def test_the_players_lose_when_every_hero_is_down(tmp_path):
    pack = write(tmp_path / "doom.rules", "extends tower-defense\nbefore Rounds:\n  destroy players.hero\n")
    game, measured = played(3, 1, pack)
    assert measured["How it ended"] == "all heroes down"
    assert not game.winners


def test_the_chance_that_four_books_leave_enough_for_the_last_wave():
    """Nineteen rewards each take 76 cards, so the eight dice may show 24 at most."""
    halves = Counter(map(sum, itertools.product(range(1, 7), repeat=4)))
    ways = sum(halves[a] * halves[b] for a in halves for b in halves if a + b <= 24)
    odds = run_json("odds", NAME, "library_lasts(4)")
    assert odds["exact"]
    assert {row["value"]: Fraction(row["p"]) for row in odds["outcomes"]}[True] == Fraction(ways, 6**8)


def test_both_bundled_libraries_hold_a_hundred_spells():
    for library in ("universal_cards", "game_master_cards"):
        assert run_json("eval", NAME, f"count(spells_in({library}.cards))") == 100


def test_a_table_that_is_all_on_paper():
    game = rulewright.load(NAME).start(players=2, seed=4)
    choose(game, "No", "A person, with real cards", "On paper", "Oriel", "Brannoch", "A pile", "Long Watch")
    game.answer("{3} 3/3")
    assert "more than the 1 that is left" in game.question.prompt
    game.answer("{1} 1/1")
    choose(game, "Roll the red d6")
    assert "Cost 3: needs 4 or more, 50%" in [option.label for option in game.question.options]
    choose(game, "Cost 0", "It counters", "Destroy a permanent", "1/1")
    assert game.question.prompt.startswith("Before wave 2")


def test_a_paper_pile_is_named_as_it_is_dealt():
    game = rulewright.load(NAME).start(players=2, seed=4)
    choose(game, "No", "The program", "In the program: it holds", "Oriel", "Brannoch", "A pile", "Siege Grimoire")
    while game.question.prompt.startswith("Which card is it?"):
        game.answer("{2}{G} 3/3")
    choose(game, "Long Watch")
    assert any("on the green d6: needs 4 or more, 50%" in option.label for option in game.question.options)


def test_a_short_decklist_is_made_up_to_a_library_without_its_lands():
    game = rulewright.load(NAME).start(players=2, seed=4)
    choose(game, "No", "The program", "In the program: it holds", "Oriel", "Brannoch", "decklists")
    game.answer("4 Orchard Boar\n20 Forest")
    assert game.question.prompt.startswith("That makes 4 spells of 100.")
    choose(game, "No", "Siege Grimoire", "Long Watch")
    casts = [option.label for option in game.question.options if option.label.startswith("Cast ")]
    assert casts == [
        "Cast Orchard Boar 3/2 {1}{G} on the green d6: needs 3 or more, 67%",
        "Cast several spells on one roll of the green d6",
    ]


def test_no_bundled_card_has_a_real_name(real_cards):
    names = run_json(
        "eval",
        NAME,
        "distinct(cards_of(universal_cards.cards) + cards_of(game_master_cards.cards)"
        " + cards_of(wave_cards.cards) + bundled_heroes + bundled_totems).name",
    )
    assert len(names) == 71
    assert set(names) & real_names() == set()


@pytest.fixture
def real_libraries(shared, tmp_path):
    def merged(name, *decks):
        lists = [(shared / "data/decks/duel" / deck).read_text(encoding="utf-8") for deck in decks]
        lines = [line for text in lists for line in text.splitlines() if line[:1].isdigit()]
        write(tmp_path / name, "\n".join(lines))

    merged("players.txt", "dd2/Jace.txt", "ddc/Divine.txt", "evg/Elves.txt")
    merged("master.txt", "dd2/Chandra.txt", "ddc/Demonic.txt", "evg/Goblins.txt")
    return write(
        tmp_path / "duels.rules",
        """
        extends tower-defense

        spell_library Defenders:
          cards: players.txt

        spell_library Besiegers:
          cards: master.txt

        change universal_cards to spell_library(Defenders)
        change game_master_cards to spell_library(Besiegers)
        change wave_cards to spell_library(Besiegers)
        """,
    )


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.soak
def test_libraries_of_real_cards(real_cards, real_libraries, players):
    game, measured = played(players, players, real_libraries)
    assert measured["Wave reached"] > 1
    assert 0 < measured["Share not modelled", "Players"] < 1
    unread = {value for name, _, value in game.measures if name == "Not modelled"}
    assert unread and unread <= real_names()
