"""Planescrawler. Expected figures come from its source and from the printed cards."""

import csv
import re
import shutil

import pytest

from rulewright.cards.index.lookup import CardIndex
from rulewright.compiler.loading import Chosen
from rulewright.simulation.bots import play_out, strategy_named
from support import ROOT, run, run_json, sweep, write

pytestmark = pytest.mark.slow

RULES = "planescrawler"
FIRST_DECK = "6 Plains\n1 Paladin Class\n1 Belfry Foundling\n1 Food\n1 The Deck of Many Things\n"


def pack(folder, text):
    path = write(folder / "pack.rules", text)
    path.write_text(f"extends {RULES}\n\n{path.read_text('utf-8')}", "utf-8")
    return path


def played(rules, players, seed, **settings):
    program = Chosen(str(rules), (), settings).load()
    return play_out(program, players, seed, strategy_named(program.rules, None), 20_000, logging=True)


def assert_examples_pass(path, how_many):
    result = run_json("test", path)
    assert (result["problems"], result["passed"]) == ([], how_many)


def verdict(folder, rules, owner, cards):
    """The rules that a list breaks, each with its messages."""
    found = {}
    result = run_json("deck", write(folder / "list.txt", cards), "--rules", rules, "--for", owner)
    for problem in result["problems"]:
        found.setdefault(problem["rule"], []).append(problem["message"])
    return found


@pytest.fixture
def with_points(shared, tmp_path):
    shutil.copy(shared / "data/canadian-highlander-points.csv", tmp_path / "points.csv")
    return pack(tmp_path, "change table Highlander Points:\n  rows: points.csv\n")


def boss_list(boss, *cards, land="Island"):
    lines = "".join(f"1 {card}\n" for card in cards)
    return f"Commander\n1 {boss}\n\nDeck\n{lines}{99 - len(cards)} {land}\n"


@sweep("players", range(1, 5), quick=1)
def test_a_campaign_plays_to_its_end(players):
    game = played(RULES, players, seed=players)
    assert game.over
    assert len(game.winners) == (players if game.state.progress == 3 else 0)


def test_every_bundled_line_is_automated():
    automated, lines = re.search(r"(\d+) of (\d+) lines", run("check", RULES).output).groups()
    assert automated == lines


def test_no_bundled_card_has_a_real_name_unless_the_rules_call_for_it(real_cards):
    text = "".join(path.read_text("utf-8") for path in (ROOT / "rulesets" / RULES).rglob("*.rules"))
    index = CardIndex.open()
    real = {name for name in re.findall(r"^card (.+):$", text, re.MULTILINE) if index.find(name)}
    assert real == {"Food", "Gold", "Treasure", "The Deck of Many Things"}


@pytest.mark.soak
@pytest.mark.parametrize("cube", ["ThePauperCube", "MTGOVintageCube"])
def test_a_dungeon_from_a_real_cube(cube, shared, real_cards, tmp_path):
    index = CardIndex.open()
    header, *rows = (shared / f"data/exports/cubecobra/{cube}.csv").read_text("utf-8").splitlines()
    # The cubes have cards that are newer than the card data.
    known = {row: card.name for row in rows if (card := index.find(next(csv.reader([row]))[0]))}
    (tmp_path / "cube.csv").write_text("\n".join([header, *known]), "utf-8")
    rules = pack(
        tmp_path,
        """
        dungeon The Cube:
          cube: yes
          cards: cube.csv

        change campaign The Long Stair:
          dungeons: The Cube
        """,
    )
    for players in (1, 4):
        game = played(rules, players, seed=players)
        dealt = [card.name for card in game.state.foe.decklist]
        assert game.over
        assert len(dealt) == 45 * players
        assert set(dealt) <= set(known.values())


def test_virtual_boosters(real_cards, tmp_path):
    rules = pack(
        tmp_path,
        """
        dungeon Zendikar:
          boosters: ZEN

        example "Six boosters for two":
          given 2 players
          given seed 1
          stock the dungeon from dungeon(Zendikar)
          expect count(foe.decklist) is 90 and count(foe.decklist where it.is_basic_land) is 6
          let spells = foe.decklist where not it.is_basic_land
          expect count(spells where rarity_in(it, set(ZEN)) is Common) is 60
          expect count(spells where rarity_in(it, set(ZEN)) is Uncommon) is 18
        """,
    )
    assert_examples_pass(rules, 1)


def test_real_cards_follow_the_special_rules(real_cards, tmp_path):
    rules = pack(
        tmp_path,
        """
        example "Lingering Souls":
          given 3 players
          begin a delve
          have the dungeon play Lingering Souls against players[3]
          expect foe.creatures.hostile_to is [players[3], players[3]]
          set players[3].life to 1
          given dice 2
          have players[3] try to flee
          expect foe.creatures.hostile_to is [players[2], players[2]]

        example "Blaze":
          given 3 players
          begin a delve
          have the dungeon play Blaze against players[2]
          expect players.life is [10, 7, 10]

        example "Garruk":
          begin a delve
          have the dungeon play Garruk Wildspeaker against players[1]
          expect none(foe.creatures)
          announce foe begins an upkeep
          expect foe.creatures.power is [3] and foe.planeswalkers.loyalty_left is [3]
          announce foe begins an upkeep
          expect none(foe.planeswalkers) and none(foe.graveyard)

        example "Student of Warfare":
          begin a delve
          let me = players[1]
          put Student of Warfare onto the battlefield for me
          let student = first(me.creatures)
          expect student.power is 1 and First Strike not in student.keywords
          set in_main_phase to yes
          have me add {W}{W}{W}{W}{W}{W}{W}
          repeat 2 times:
            have me activate first(me.usable)
          expect student.power is 3 and First Strike in student.keywords
          repeat 5 times:
            have me activate first(me.usable)
          expect student.power is 4 and Double Strike in student.keywords
          expect First Strike not in student.keywords

        example "A counterspell with a condition":
          begin a delve
          have the dungeon play Mana Leak against players[1]
          expect foe.queued.name is ["Mana Leak"]

        example "Rise of the Eldrazi has its adventurers":
          expect count(printed_in("ROE", card) where adventurer_fault(it) is "") >= 24
        """,
    )
    assert_examples_pass(rules, 6)


@pytest.mark.parametrize(
    ("adventurer", "cards", "broken"),
    [
        ("Student of Warfare", FIRST_DECK, []),
        ("Hexdrinker", FIRST_DECK, ["Adventurer"]),
        ("Grizzly Bears", FIRST_DECK, ["Adventurer"]),
        ("Student of Warfare", FIRST_DECK.replace("Paladin Class", "Sol Ring"), ["First Deck"]),
    ],
)
def test_a_first_deck_is_judged(adventurer, cards, broken, real_cards, tmp_path):
    listed = f"Commander\n1 {adventurer}\n\nDeck\n{cards}"
    assert list(verdict(tmp_path, RULES, "Any Hero", listed)) == broken


@pytest.mark.parametrize(
    ("cards", "broken"),
    [
        (["Ancestral Recall", "Mystical Tutor"], []),
        (["Ancestral Recall", "Sol Ring"], ["Points Limit"]),
        (["Opt", "Opt"], ["Singleton"]),
        (["Persistent Petitioners", "Persistent Petitioners"], []),
        (["Brainstorm", "Brainstorm"], ["Singleton", "Vintage Restriction"]),
        (["Lightning Bolt"], ["Colour Identity"]),
        (["Forest"], ["Colour Identity"]),
        (["Chaos Orb"], ["Vintage Legality"]),
    ],
)
def test_a_boss_deck_is_judged(cards, broken, with_points, real_cards, tmp_path):
    listed = boss_list("Talrand, Sky Summoner", *cards)
    assert list(verdict(tmp_path, with_points, "Any Boss", listed)) == broken


def test_points_are_counted_with_no_card_data(with_points, tmp_path):
    listed = boss_list("Old Guttering", "Black Lotus", "Mox Jet", "Nadu, Winged Wisdom")
    (message,) = verdict(tmp_path, with_points, "Any Boss", listed)["Points Limit"]
    assert "has 11 points" in message


def test_a_missing_points_list_is_pointed_out(real_cards, tmp_path):
    listed = boss_list("Talrand, Sky Summoner", "Black Lotus", "Time Walk")
    assert list(verdict(tmp_path, RULES, "Any Boss", listed)) == ["Points List"]


def test_paper_players_crawl_real_boosters():
    setting_out = ["", "", "another", "Real boosters", "43", "{1}{G} 3/3"]
    two_rounds = ["End the turn", "{2} 1/1", "no", "End the turn", "Forest", "no", "no"]
    shown = run("play", RULES, "--seed", 1, typed="\n".join([*setting_out, *two_rounds, ""])).output
    assert "42 cards left; coming: 3/3" in shown
    assert "41 cards left; in play: 3/3; coming: 1/1" in shown
    assert "Player 1 is at 7 life" in shown


@pytest.mark.soak
def test_a_hero_is_taken_out_of_a_save_and_played_again(tmp_path):
    save = tmp_path / "game.save"
    run("play", RULES, "--auto", "--seed", 2, "--save", save)
    assert run("export", save, "-o", tmp_path / "party").exit_code == 0
    (hero,) = (tmp_path / "party").glob("*.rules")
    assert run_json("check", hero)["problems"] == []
    result = run_json("simulate", RULES, "--party", save, "--games", 2, "--workers", 1)
    assert (result["games"], result["failed"], result["unfinished"]) == (2, 0, 0)


def test_real_lands_give_what_they_would_make(real_cards, tmp_path):
    rules = pack(
        tmp_path,
        """
        example "Lands":
          begin a delve
          let me = players[1]
          put [Grizzly Bears, Grizzly Bears, Sol Ring] onto the battlefield for me
          give me the hand [card("Gaea's Cradle"), Tolarian Academy, Ancient Tomb, Azorius Chancery, Adarkar Wastes]
          expect (count(discard_mana(c)) for each c in me.hand) is [2, 1, 2, 2, 1]
          have me discard me.hand for mana
          expect me.mana_pool.colours is [Green, Green, Blue, White, Blue, White, Blue]
        """,
    )
    assert run_json("test", rules)["problems"] == []
