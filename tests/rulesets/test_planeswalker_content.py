"""The enemy decks, characters and treasure deck that come with Planeswalker."""

import re

import pytest

from enemies import ENEMIES
from rulewright.cards import CardIndex
from rulewright.checker import snippets
from rulewright.compiler.loading import Chosen
from support import ROOT, run_json

CONTENT = [
    path
    for files in ("decks/*", "chapters/ready-made-*")
    for path in sorted(ROOT.glob(f"rulesets/planeswalker/{files}"))
]
CARD_NAMES = [name for file in CONTENT for name in re.findall(r"(?m)^card (.+):$", file.read_text("utf-8"))]
BASIC_LANDS = {"Plains", "Island", "Swamp", "Mountain", "Forest"}


@pytest.fixture(scope="module")
def value():
    program = Chosen("planeswalker", (), {}).load()
    return lambda text: program.evaluate(snippets.expression(program.context, text))


@pytest.fixture(scope="module")
def reminders():
    return [line for line in run_json("check", "planeswalker")["wording"] if not line["automated"]]


@pytest.mark.parametrize("name", ENEMIES)
def test_an_enemy_deck_is_legal_for_a_new_party(value, name):
    deck = f'archenemy("{name}")'
    assert value(f"{deck}.strict and {deck}.party_level is 1")
    assert value(f"sum({deck}.contents)") == 60
    assert list(value(f"broken_rules({deck}).message")) == []


@pytest.mark.parametrize("name", ENEMIES)
def test_an_enemy_has_its_general_planeswalker_plane_and_schemes(value, name):
    deck = f'archenemy("{name}")'
    assert value(f"Legendary in {deck}.general.supertypes")
    assert value(f"Planeswalker in {deck}.planeswalker.types and {deck}.planeswalker.loyalty > 0")
    assert value(f"Plane in read({deck}.home_plane, card).types")
    assert value(f"{deck}.schemes.name") in {"Nature", "Undead", "Dragon", "Doomsday"}


@pytest.mark.parametrize("name", ENEMIES)
def test_each_enemy_creature_has_one_border(value, name):
    cards = f'(archenemy("{name}").leaders + distinct(archenemy("{name}").contents))'
    unmarked = f"({cards} where it.is_creature and count(bordered(it.printed_keywords)) is not 1).name"
    assert list(value(unmarked)) == []


def test_six_different_characters_are_legal_at_level_one(value):
    assert list(value("ready_made.level")) == [1] * 6
    assert len(set(value("ready_made.race.name"))) == 6
    assert list(value("sum(hero.cards) for each hero in ready_made")) == [60] * 6
    assert list(value("flatten(broken_rules(hero).message for each hero in ready_made)")) == []


def test_the_lists_use_every_card_written_for_them_and_no_other(value):
    lists = ["(every archenemy).cards", "ready_made.deck", "(every treasure_list).cards"]
    used = {name for lines in lists for name in value(f"{lines}.card.name")}
    for field in ("general", "planeswalker", "home_plane"):
        used |= set(value(f'"{{foe.{field}}}" for each foe in every archenemy'))
    assert used - BASIC_LANDS == set(CARD_NAMES)


def test_every_line_of_every_card_is_automated(reminders):
    assert [line for line in reminders if line["entry"] in CARD_NAMES] == []


def test_the_characters_abilities_and_traits_are_automated(value, reminders):
    theirs = set(value("ready_made.abilities.name"))
    theirs |= set(value("origin(t).name for each hero in ready_made for each t in hero.traits"))
    assert [line for line in reminders if line["entry"] in theirs] == []


@pytest.mark.usefixtures("real_cards")
def test_no_card_has_a_real_cards_name():
    with CardIndex.open() as index:
        assert index.find("Lightning Bolt") is not None
        assert [name for name in CARD_NAMES if index.find(name) is not None] == []
