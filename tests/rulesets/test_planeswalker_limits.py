"""What a planeswalker may pick from their sets, and the level that an enemy deck is held to."""

import pytest

import rulewright
from support import run_json, write

PICKING = """
    extends planeswalker

    character Ada:
      race: Human
      experience: 20

    card Gilded Bloom:
      cost: {0}
      type: Artifact
      printings: MRD Common

    card Grey Titan:
      cost: {5}{G}
      type: Creature — Giant
      rarity: Rare

    card Red Cub:
      cost: {R}
      type: Creature — Cat

    card Green Cub:
      cost: {G}
      type: Creature — Cat
"""

GANG = """
    extends planeswalker

    character Ada:
      race: Human
      level: 1

    character Bo:
      race: Human
      level: 6

    character Cy:
      race: Human
      level: 8

    card Old Tyrant:
      cost: {5}
      type: Legendary Creature — Giant
      rarity: Rare

    archenemy The Gang:
      general: Old Tyrant
      waives: Deck Size
      cards:
        2 Old Tyrant
"""


def start(path, players=1, **settings):
    return rulewright.load(str(path), settings=settings).start(players=players, seed=1)


def test_a_typed_card_must_be_of_the_sets_and_the_rarity_that_a_level_gives(tmp_path):
    game = start(write(tmp_path / "p.rules", PICKING), party="Ada")
    game.answer("Done")
    game.answer("4 commons")
    game.answer("Gilded Bloom")
    assert "Ada has no sets to take Gilded Bloom from" in game.question.prompt
    game.answer("Grey Titan")
    assert "Grey Titan is rare" in game.question.prompt
    game.answer("Red Cub")
    assert game.state["players"][0]["character"]["collection"] == {"Red Cub": 1}


def test_a_conversion_keeps_to_the_sets_and_the_colour(tmp_path):
    text = PICKING.replace("experience: 20", "sets: M11, ZEN, WWK\n      collection: Green Cub 3")
    game = start(write(tmp_path / "p.rules", text), party="Ada")
    game.answer("Convert Spells @1")
    game.answer(list(game.question.options))
    game.answer("Gilded Bloom")
    assert "Gilded Bloom is not in M11, ZEN or WWK" in game.question.prompt
    game.answer("Red Cub")
    assert "Red Cub is red" in game.question.prompt
    game.answer("Green Cub")
    assert game.state["players"][0]["character"]["collection"] == {"Green Cub": 1}


def test_a_ready_made_planeswalker_picks_from_its_three_sets(real_cards, tmp_path):
    pack = write(tmp_path / "p.rules", "extends planeswalker\n\nchange character Brannoch:\n  experience: 20\n")
    game = start(pack, party="Brannoch")
    game.answer("Done")
    game.answer("4 commons")
    offered = {option.label.removesuffix(" (beyond your ranks)") for option in game.question.options}
    assert "Lightning Helix" not in offered  # An uncommon of Ravnica.
    assert "Black Lotus" not in offered
    assert {"Shock", "Boros Recruit"} <= offered
    assert run_json("eval", "planeswalker", "count(hero.sets) for each hero in ready_made") == [3] * 6
    assert run_json("eval", "planeswalker", "flatten(broken_rules(hero).message for each hero in ready_made)") == []


@pytest.mark.parametrize(
    ("typed", "party", "level"),
    [(7, "Ada", 1), (7, "Ada, Bo", 3), (7, "Ada, Cy", 4), (1, "Bo, Cy", None)],
)
def test_a_fight_holds_the_enemy_deck_to_the_level_of_the_party(tmp_path, typed, party, level):
    """Two copies of a rare are allowed only from level 7."""
    path = write(tmp_path / "g.rules", GANG.replace("general:", f"party level: {typed}\n      general:"))
    log = "\n".join(map(str, start(path, party=party, opponent="The Gang").log))
    assert "The party faces The Gang" in log
    if level is None:
        assert "copies of Old Tyrant" not in log
    else:
        assert f"2 copies of Old Tyrant, and an enemy deck for level {level} may have 1" in log


@pytest.mark.parametrize(("party", "warned"), [("Ada", True), ("Bo, Cy", False)])
def test_check_goes_by_the_named_party_when_no_level_is_typed(tmp_path, party, warned):
    problems = run_json("check", write(tmp_path / "g.rules", GANG), "--set", f"party={party}")["problems"]
    assert any("copies of Old Tyrant" in each["message"] for each in problems) == warned
