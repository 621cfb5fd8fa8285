"""The referee at a terminal."""

from pathlib import Path

import pytest

from support import run, run_json, write

SHOP = """
    ruleset Market:
      players: 2
    kind ware:
      price: number = 1
      one of: Axe, Bell, Cloak, Drum, Egg, Fan, Gong
    ware Harp:
      price: 9
    each player has:
      gold = 5
      bag: list of ware
      hand: zone of ware, seen by owner
    start at Market
    phase Market:
      prompt: What now?
      show "{p}": p.gold for each p in players, under "Gold"
      move Egg to players[1].hand
      action Buy(ware in every ware) by any player:
        label: Buy {ware}
        only if ware.price <= actor.gold, otherwise "it costs {ware.price}"
        cost: ware.price gold
        add ware to actor.bag
      action Pack by any player:
        set actor.bag to ask_several("Keep which?", actor.bag, default: actor.bag)
      action Sleep:
        remind "Lock the stall"
        adjourn
      action Leave:
        end the game
    when play resumes:
      say "Good morning"
    """


@pytest.fixture
def play(tmp_path):
    rules = write(tmp_path / "market.rules", SHOP)
    return lambda typed: run("play", rules, "--save", tmp_path / "market.save", typed=typed).stdout


@pytest.fixture
def bags(tmp_path):
    return lambda: [p["bag"] for p in run_json("play", tmp_path / "market.save", "--steps", 0)["state"]["players"]]


def test_a_long_list_of_actions_folds_by_player(play, bags):
    screen = play("player 2\ncloak\n1\n2\n")
    assert "1. Player 1..." in screen
    assert "Gold: Player 1 5, Player 2 4" in screen
    assert bags() == [["Bell"], ["Cloak"]]


def test_an_unclear_answer_is_asked_again(play, bags):
    assert "That could be Player 1... or Player 2..." in play("play\n99\n\n")
    assert bags() == [[], []]


def test_several_are_chosen_by_number_or_by_default(play, bags):
    play("1\naxe\n1\nbell\n1\ncloak\n1\npack\n\n1\npack\n3, 1\n")
    assert bags() == [["Cloak", "Axe"], []]


def test_why_gives_the_rules_reasons(play):
    assert "Buy Harp: it costs 9" in play("/why\n")


def test_a_hand_is_not_shown_to_the_table(play):
    assert "Hand: 1 card, face down" in play("/state\n")


def test_adjourning_stops_and_the_rules_hear_of_the_return(play):
    assert "Remember: Lock the stall" in play("sleep\nleave\n")
    assert "Good morning" in (screen := play("leave\n"))
    assert "The game is over" in screen


def test_control_characters_do_not_reach_the_terminal(tmp_path):
    rules = write(tmp_path / "t.rules", 'start at A\nphase A:\n  say "\x1b]0;title\x07"\n  end the game\n')
    assert "\ufffd]0;title\ufffd" in run("play", rules).stdout


def test_a_board_is_drawn(tmp_path):
    text = """
        board Yard:
          size: 2 by 2
          borders: yes
        start at Look
        phase Look:
          show "K": space_at(Yard, "a2"), under "Board"
          show "": border for each border in borders(Yard) where space_at(Yard, "b1") in between, under "Board"
          action Leave:
            end the game
        """
    screen = run("play", write(tmp_path / "t.rules", text), typed="").stdout
    picture = ["   +---+---+", " 2 | K     |", "   +   +###+", " 1 |   #   |", "   +---+---+"]
    assert "\n".join(f"  {line}" for line in picture) in screen


def test_why_explains_a_value(tmp_path):
    text = """
        kind charm
        charm Luck:
          modify might by 2
        let base = 3
        kind hero:
          charm: holds charm
          might = base + 1
        hero Ann:
          charm: Luck
        """
    lines = [
        line.split("    [")[0].strip()
        for line in run("eval", write(tmp_path / "t.rules", text), "Ann.might", "--why").stdout.splitlines()
    ]
    assert lines == ["6", "Ann.might = 6", "before modifiers = 4", "base = 3", "Luck modifies it by 2"]


SECRETS = """
ruleset Masks:
  players: 2
kind mask:
  modify life by +5
mask Traitor:
each player has:
  life = 10
  role: holds zone of mask, seen by owner
start at Play
phase Play:
  for each p in players:
    move Traitor to p.role
  action Quit by players[1]:
    end the game
"""


def test_values_are_shown_as_modified_and_secrets_are_kept(tmp_path):
    rules = write(tmp_path / "masks.rules", SECRETS)
    shown = run("play", rules, "--save", tmp_path / "m.save", typed="/state\n/values\n/values role\n/quit\n").stdout
    assert "Life: 15" in shown and "players[2].life = 10" in shown and "Traitor" not in shown


def test_a_terminal_goes_back_to_answer_and_touches_cards(tmp_path):
    ambush = Path(__file__).parents[1] / "web/ambush.rules"
    settings = ["--set", "opponent=Roadside Band", "--set", "party=Brannoch, Fennel", "--players", 2, "--seed", 1]
    typed = [
        "",
        "enemy only",
        "",
        "/answer troll",
        "Brannoch: Counter",
        "Fennel",
        "/card rat",
        "/card rat, destroy by fen",
    ]
    typed += ["/life fennel -4", "/undo", "/redo"]
    said = run("play", ambush, *settings, "--save", tmp_path / "a.save", typed="\n".join(typed) + "\n").stdout
    assert "Does anyone answer" not in said and "Gate Troll is countered." in said
    assert "Pike Rat {1}, Creature — Rat, 2/2" in said and "Fennel casts a spell to destroy a permanent." in said
    assert said.count("Fennel is at 14 life.") == 2 and "By hand: Fennel’s life -4" in said
