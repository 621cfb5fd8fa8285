"""The released variants do by hand what the core now does too. Nothing may happen twice, with or without `--deck`."""

import re
import shutil

import pytest

from support import run, write

GALEA = "Galea, Kindler of Hope"
with_and_without_decks = pytest.mark.parametrize("given", [False, True], ids=["own decks", "given decks"])


@pytest.fixture(autouse=True)
def _folder(shared, real_cards, tmp_path, monkeypatch):
    shutil.copytree(shared / "cases/released", tmp_path / "released", copy_function=shutil.copyfile)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")


def played(variant, lists, *options, typed=()):
    """What `play` prints. With nothing typed, the program answers."""
    decks = [word for name in lists for word in ("--deck", f"released/{variant}/{name}.txt")]
    options += ("--seed", 1, "--save", "game.save", *decks, *([] if typed else ["--auto"]))
    result = run("play", f"released/{variant}", *options, typed="".join(f"{line}\n" for line in typed))
    assert result.exit_code == 0, result.output
    return result.output


def turns_of(log):
    return re.split(r"(?m)^Turn \d+: ", log)[1:]


@with_and_without_decks
def test_the_archenemy_draws_once_on_the_first_turn(given, tmp_path):
    watcher = write(tmp_path / "watch.rules", 'when a player draws a card: say "A card for {player}."')
    log = played("archenemy", ["undead", "elves"] * given, "--with", watcher, "--steps", 6)
    assert turns_of(log)[0].partition("in motion")[0].count("A card for Player 1.") == 1


@with_and_without_decks
def test_each_turn_has_one_scheme_which_triggers_once(given, tmp_path):
    schemes = "Scheme Deck\n20 Roots of All Evil\n"
    write(tmp_path / "released/archenemy/undead.txt", f"60 Swamp\n\n{schemes}")
    log = played("archenemy", ["undead", "elves"] * given, "--steps", 14)
    own_turns = [turn for turn in turns_of(log)[:-1] if turn.startswith("Player 1")]
    assert len(own_turns) >= 2
    assert [turn.count("sets Roots of All Evil in motion") for turn in own_turns] == [1] * len(own_turns)
    # The scheme makes five Saprolings, which can attack from the next turn.
    assert own_turns[1].count("attacks Player 2") == 5


@with_and_without_decks
def test_a_commander_on_paper_has_one_reminder_of_its_tax(given):
    arrival = ["Creatures or other", GALEA, ""]
    log = played(
        "commander", ["aura"] * 2 * given, typed=["On paper", GALEA, GALEA, *arrival, "Some have gone", "1", *arrival]
    )
    assert re.findall(r"costs (\d+) more", log) == ["0", "2"]


@with_and_without_decks
def test_the_setting_says_how_much_commander_damage_is_fatal(given):
    attack = ["Go to combat", "1", "", "End the turn", "End the turn without"]
    typed = ["On paper", GALEA, GALEA, "Creatures or other", GALEA, "", *attack * 9]
    log = played("commander", ["aura"] * 2 * given, "--set", "fatal_damage=30", typed=typed)
    # Galea has 4 power, so the usual 21 would end it at the sixth blow.
    assert re.findall(r"Player 2 has taken (\d+)", log) == [str(4 * blow) for blow in range(1, 9)]
    assert "Player 2 loses the game" in log


@with_and_without_decks
def test_shared_life_changes_once(given):
    steps = ["/do have players[1] lose 3 life", "/eval players.life", "/do have players[2] gain 5 life"]
    log = played(
        "horde", ["elves", "goblins"] * given, "--players", 2, typed=["On paper", *steps, "/eval players.life"]
    )
    assert re.findall(r"(?m)^(\d+) and (\d+)$", log) == [("37", "37"), ("42", "42")]
