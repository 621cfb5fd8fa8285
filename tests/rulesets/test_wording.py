"""Real card text, read by the `magic` ruleset and played."""

from pathlib import Path

import pytest

from rulewright.simulation.bots import play_out, strategy_named
from support import program_of, run_json

SETS = ("intro", "intro-41", "duel", "archenemy")

PAIRINGS = """
extends magic

kind listed_deck:
  cards: deck of card

{decks}

start at Pairing

phase Pairing:
  for each p in players:
    set p.decklist to cards_of(random(every listed_deck).cards)
  prepare a game between players
  run Magic Game
  let owned = entrants.library + entrants.hand + entrants.graveyard + entrants.exiled +
    entrants.battlefield + stack
  measure "Cards lost" as count(entrants.decklist) - count(distinct(owned where not it.is_token))
  end the game won by victors
"""


def folders_in(shared):
    return [shared / "data/decks" / name for name in SETS]


def listed_deck(number, path):
    main = path.read_text(encoding="utf-8").split("\n\n")[0]
    lines = [line for line in main.splitlines() if line[:1].isdigit()]
    return f"listed_deck Deck{number}:\n  cards:\n" + "".join(f"    {line}\n" for line in lines)


def real_decks(shared):
    paths = sorted(path for folder in folders_in(shared) for path in folder.rglob("*.txt"))
    return PAIRINGS.format(decks="\n".join(listed_deck(*each) for each in enumerate(paths)))


@pytest.mark.soak
def test_games_between_real_decks_end_with_no_error_and_no_card_lost(shared, real_cards):
    program = program_of(real_decks(shared))
    strategy = strategy_named(program.rules, "Sensible")
    for seed in range(24):
        game = play_out(program, 2 + (seed % 4 == 0), seed, strategy, logging=seed % 2 == 0)
        assert game.over, seed
        assert [value for name, _, value in game.measures if "modelled" not in name] == [0], seed


@pytest.mark.soak
def test_random_plays_with_real_decks_raise_no_error(shared, real_cards):
    program = program_of(real_decks(shared))
    games = [play_out(program, 2, seed, None, most_answers=600) for seed in range(12)]
    assert any(game.over for game in games)


def test_homebrew_that_is_only_text_plays():
    result = run_json("test", Path(__file__).with_name("homebrew.rules"))
    assert (result["problems"], result["passed"]) == ([], 12)
