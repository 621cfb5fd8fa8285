"""Arena: whole games, its settings, real cards, and the layer over another variant."""

import re

import pytest

import rulewright
from rulewright.compiler.loading import Chosen
from rulewright.simulation.bots import play_out, strategy_named
from support import run, run_json, sweep, write

pytestmark = pytest.mark.slow


def load(name="arena", packs=(), **settings):
    return Chosen(name, packs, settings).load()


def played(program, players, seed, logging=True):
    return play_out(program, players, seed, strategy_named(program.rules, None), 50_000, logging)


def log_of(game):
    return "\n".join(text for _, text in game.log)


def passes(tmp_path, steps, *options):
    """Whether these steps hold, as an example of a pack."""
    body = "".join(f"  {line.strip()}\n" for line in steps.strip().splitlines())
    pack = write(tmp_path / "pack.rules", f'extends arena\n\nexample "Trial":\n{body}')
    problems = run_json("test", pack, *options)["problems"]
    return [each["message"] for each in problems if each["file"].endswith("pack.rules")] == []


@pytest.fixture(scope="module")
def arena():
    return load()


@pytest.mark.parametrize("players", range(2, 7))
def test_a_game_ends_with_a_winner_after_blows_are_struck(arena, players):
    game = played(arena, players, seed=players)
    assert game.over and len(game.winners) == 1
    assert " walks to " in log_of(game) and " attacks " in log_of(game)


@pytest.mark.parametrize("seed", range(3))
def test_random_play_ends(arena, seed):
    assert play_out(arena, 2 + seed, seed, None, 50_000).over


def test_set_up_runs_backwards_in_three_passes(arena):
    log = log_of(played(arena, 4, seed=1))
    backwards = re.findall(r"Turn [1-4]: (Player \d)", log)[::-1]
    placed = re.findall(r"^(Player \d)(?:'s)? (Home is|Wall is|starts) on", log, re.M)
    assert placed == [(who, what) for what in ("Home is", "Wall is", "starts") for who in backwards]


SETTINGS = {
    "own_wall_is_open=yes": """
        set the scene with "c3" and "c4"
        set players[1].home_wall to edge("c3", "c4")
        set fixed_walls to [players[1].home_wall]
        expect can_target(players[1], players[1], players[2])
        expect not can_target(players[2], players[2], players[1])
    """,
    "fliers_cross_walls=yes": """
        set the scene with "c3" and "f6"
        set fixed_walls to [edge("c3", "c4")]
        expect square("c4") in destinations(summoned(players[1], "1/2 flying"))
        expect square("c4") not in destinations(summoned(players[1], "2/2"))
    """,
    "everyone_moves=no": """
        set the scene with "a1" and "f6"
        given answers "a2"
        start at Arena Movement
        expect players[1].spot is square("a2") and none(players[2].yet_to_move) and piece_in_hand is nothing
    """,
    "creatures_can_be_attacked=yes": """
        set the scene with "a1" and "f6"
        let prey = summoned(players[2], "1/1")
        station prey on square("b2")
        expect prey in players[2].open_to_attack and can_attack(summoned(players[1], "2/2"), prey)
    """,
    "sight_in_straight_lines=yes": """
        set the scene with "a1" and "b3"
        expect not can_target(players[1], players[1], players[2]) and count(players[1].sight) is 16
    """,
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_setting_changes_its_rule(setting, tmp_path):
    assert passes(tmp_path, SETTINGS[setting], "--set", setting)
    assert not passes(tmp_path, SETTINGS[setting])


def test_the_terminal_marks_moves_and_sight(tmp_path):
    set_up = "\na1\nf6\na3/a4\nb5/b6\nb2\ne5\n"
    typed = set_up + "hold\nyes\n"
    shown = run("play", "arena", "--seed", 1, "--save", tmp_path / "game.save", typed=typed).stdout
    board = shown[: shown.rindex("* can go there")]
    rows = dict(re.findall(r"^ +([1-6]) \|(.*)\|$", board, re.M)[-6:])
    # The first to play placed last, on e5 beside a Home on f6: seven neighbours are open.
    assert [rows[row].count("*") for row in "654321"] == [2, 2, 3, 0, 0, 0]
    assert "[H" in rows["6"] and "[H" in rows["1"] and "P" in rows["5"] and "P" in rows["2"]
    assert rows["3"].count(".") == 6


def test_the_book_draws_its_examples_and_a_mat(tmp_path):
    assert run("book", "arena", "-o", tmp_path / "arena.md").stderr == ""
    book = (tmp_path / "arena.md").read_text(encoding="utf-8")
    reach = book[book.index("Example: Within reach") :].split("Line of sight")[0]
    assert " ".join(re.findall(r"▒ (?:\(\S+\) )?(\w\d)", reach)) == "b4 c4 d4 b3 c3 d3 b2 c2 d2"
    assert "(2/2) c3" in reach and "(B) d4" in reach
    assert len(re.findall(r"^\| \*\*6\*\* \| a6 \| b6", book, re.M)) == 2
    assert "between a2 and a3; between b2 and b3" in book


REAL_SPEEDS = {
    "Skyknight Legionnaire": 2,
    "Grizzly Bears": 1,
    "Ball Lightning": 3,
    "Goblin Piker": 2,
    "Storm Crow": 1,
    "Horned Turtle": 0,
    "White Knight": 1,
    "Fencing Ace": 2,
    "Ninja of the Deep Hours": 2,
    "Sulfur Elemental": 3,
    "Jace Beleren": 2,
}


def test_real_cards_have_their_speeds(real_cards, tmp_path):
    steps = [f'expect summoned(players[1], "{name}").board_speed is {n}' for name, n in REAL_SPEEDS.items()]
    assert passes(tmp_path, "\n".join(['set the scene with "a1" and "f6"', *steps]))


def test_a_real_wall_sweeper_and_mana_rock(real_cards, tmp_path):
    steps = """
        set the scene with "a1" and "a4"
        let spared = summoned(players[1], "Grizzly Bears")
        let burnt = summoned(players[2], "Grizzly Bears")
        have players[1] set summoned(players[1], "Wall of Stone") on edge("a2", "a3")
        have players[2] cast read("Pyroclasm", card) for free
        expect spared.in_play and not burnt.in_play
        have players[1] leave summoned(players[1], "Sol Ring") behind
        set players[1].spot to square("b1")
        set players[2].spot to square("a1")
        expect players[2].mana_available is 2
    """
    assert passes(tmp_path, steps)


@sweep(
    "decks",
    [
        ("duel/evg/Elves.txt", "duel/evg/Goblins.txt"),
        ("duel/dd2/Jace.txt", "duel/dd2/Chandra.txt"),
        ("duel/ddc/Divine.txt", "duel/ddc/Demonic.txt", "theme-std/lrw/Kithkin Militia.txt"),
    ],
    quick=1,
)
def test_real_decks_play_to_the_end(decks, shared, real_cards, tmp_path):
    save, lists = tmp_path / "game.save", [shared / "data/decks" / deck for deck in decks]
    typed = "2\n" + "".join(f"decklist\n{path}\n" for path in lists)
    run("play", "arena", "--players", len(decks), "--seed", 1, "--save", save, typed=typed)
    result = run("play", save, "--auto")
    cast = set(re.findall(r"casts ([A-Z][\w' ]+?)(?= \d|\.| \()", result.stdout))
    written = "".join(path.read_text(encoding="utf-8") for path in lists)
    assert len(cast) > 5 and all(name in written for name in cast)
    assert " attacks " in result.stdout and "The game goes to" in result.stdout


@pytest.fixture(scope="module")
def layered():
    return load("planeswalker", ("arena",), opponent="Zombieland")


@pytest.mark.parametrize("players", [1, 3, 6])
def test_an_archenemy_closes_in_and_the_fight_ends(layered, players):
    game = played(layered, players, seed=players)
    log = log_of(game)
    assert game.over and "The game goes to" in log
    assert log.count(" starts on ") == players + 1
    assert " attacks " in log


def test_the_layer_keeps_the_variant_its_start_and_its_seats(layered):
    plain = load("planeswalker", opponent="Zombieland")
    assert (layered.rules.start.name, layered.rules.players) == (plain.rules.start.name, plain.rules.players)
    assert "rolls the planar dice" not in log_of(played(layered, 2, seed=1))


def test_choosing_a_slow_piece_says_which_faster_ones_it_passes_over(tmp_path):
    rules = """
        extends arena

        start at Trial

        phase Trial:
          set the scene with "a1" and "f6"
          let hound = summoned(players[1], "3/1 Dog haste")
          let turtle = summoned(players[1], "1/4 Turtle")
          run Arena Movement
          end the game
        """
    game = rulewright.load(str(write(tmp_path / "pack.rules", rules))).start(players=2, seed=1)
    options = {option.label.split()[0]: option for option in game.question.options}
    assert "gives up" not in options["Dog"].label
    assert options["Ada"].label.endswith("gives up this round for the faster Dog")
    assert options["Turtle"].label.endswith("gives up this round for the faster Dog and Ada")
    game.answer(options["Turtle"])
    assert "Ada chose the slower Turtle, so this round goes by for Dog." in str(game.log)


PAPER_COMBAT = """
    extends arena

    start at Trial

    phase Trial:
      set the scene with "c3" and "c4"
      for each p in players:
        set p.on_paper to yes
      let raider = summoned(players[1], "2/2 Wolf")
      let guard = summoned(players[2], "1/3 Turtle")
      run Combat Phase
      say "Left standing: {all_creatures}. Bram has {players[2].life} life."
      end the game
"""


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [
        ("1; yes; I cast; Destroy a permanent; Wolf; Nothing more", "Turtle. Bram has 20"),
        ("1; no; 1; yes; Ada: I cast; Pump; 1; Wolf; Nothing more", "Wolf. Bram has 20"),
        ("1; no; none", "Wolf and Turtle. Bram has 18"),
    ],
)
def test_two_players_on_paper_can_answer_an_attack_and_a_block(tmp_path, answers, outcome):
    pack = write(tmp_path / "pack.rules", PAPER_COMBAT)
    said = run("play", pack, "--save", tmp_path / "a.save", typed=answers.replace("; ", "\n") + "\n").stdout
    assert f"Left standing: {outcome} life." in said
