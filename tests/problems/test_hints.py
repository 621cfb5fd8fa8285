"""A hint gives the line that was meant. These use a small base, which has the shapes of a real one."""

import pytest

from support import run_json, write

BASE = """\
kind clause

kind attribute:
  one of: Red Magic, Artifice

kind ability:
  text: holds wording of clause

kind race:
  options: tally of attribute
  ability: holds optional ability

kind scheme:
  ongoing: yes or no = no
  once_per_turn: yes or no = no
  price: number = 0
  text: holds wording of clause

kind enemy_deck:
  cards: deck of ability

kind encounter:
  won: optional encounter

kind adventure:
  start: encounter

encounter The Sentry:

encounter The End:

scheme Winter:
  price: 1

let starting_points = 5
let rank(attribute) = 0
modify rank(Artifice) by 1
"""


def problems(tmp_path, text):
    write(tmp_path / "base.rules", BASE)
    return run_json("check", write(tmp_path / "pack.rules", f"extends base\n\n{text}\n"))["problems"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        # An entry's first line
        ("Race: Selkie", "write race Selkie:"),
        ("Race: Selkie\nOptions: Artifice +2\nAbility: Swim", "write race Selkie:"),
        ("scheme Thaw:\n  price: 1\n\nrace: Selkie\n  options: Artifice +2", "write race Selkie:"),
        ("race Selkie:\n\nability: Swim", "write ability Swim: or, if this line belongs to Selkie, indent it"),
        ("Enemy Deck: The Dead", "write enemy deck The Dead:"),
        ("Enemy Deck The Dead:", "write enemy deck The Dead:"),
        ("Ongoing Scheme: Thaw", "write scheme Thaw: and under it the line ongoing: yes"),
        ("ongoing scheme Thaw:", "write scheme Thaw: and under it the line ongoing: yes"),
        ("new race Selkie:", "write race Selkie:"),
        ("Selkie (race):", "write race Selkie:"),
        ("scheme Thaw: Each opponent loses 2 life.", "end the line at scheme Thaw:"),
        ("patron Wren:\n  wants: A bell", "add the line kind patron: and under it wants: text"),
        ("plane Lorwyn:", "add the line kind plane"),
        ("Title: My Pack", "write ruleset My Pack:"),
        ("Author: Me", "write ruleset, a title and a colon above it"),
        ("This is my pack.\nIt has all sorts of things in it.\n---", "and so on to line 5; start prose with >"),
        ("scheme Thaw:\nprice: 1\nText: Draw a card.", "indent it by two spaces, and the others of its entry too"),
        ("Scheme Rise, My Pretties!", "write scheme Rise, My Pretties!:"),
        ("ruleset:\n  author: Me", "write its name before the colon: ruleset Some Name:"),
        ("Races:\n  Selkie", "for a heading, write # Races"),
        # Changes
        ("change starting_points to 56 points", "write the number alone, without points"),
        ("change Winter:\n  price: 2", "write change scheme Winter:"),
        ("remove Winter", "write remove scheme Winter"),
        ("change race Winter:\n  price: 2", "write scheme Winter"),
        ("change Winter price to 2", "write change scheme Winter: and the new line under it"),
        ("change starting life to 2", "check its spelling"),
        # Lines in an entry
        ("scheme Thaw:\n  When you set this scheme in motion, each opponent loses 2 life.", "or with text:"),
        ("scheme Thaw:\n  whenever a creature dies, draw a card", "or with text:"),
        ("scheme Thaw:\n  Show your hand to each opponent.", "or with text:"),
        ("scheme Thaw:\n  {T}: Draw a card.", "or with text:"),
        ("scheme Thaw:\n  Flying", "or with text:"),
        ("scheme Thaw:\n  2 damage is dealt to you.", "or with text:"),
        ("scheme Thaw:\n  Sacrifice a creature: Draw a card.", "write text: before it"),
        ("scheme Thaw:\n  effect: Draw a card.", "write text: in place of the label"),
        ("scheme Thaw:\n  text: Whenever a creature dies,\n  draw a card.", "if it carries on line 4, indent it"),
        ("scheme Thaw:\n  ongoing", "write ongoing: yes"),
        ("scheme Thaw:\n  Once per turn.", "write once per turn: yes"),
        ("scheme Thaw:\n  price - 3", "write price: 3"),
        ("scheme Thaw:\n  prise 3", "write price: 3"),
        ("scheme Thaw:\n  - price: 3", "leave out the -"),
        ("scheme Thaw:\n  add 1 to price", "a step stands under a when"),
        ("scheme Thaw:\n  flavor: Brr", "start words for the book with >"),
        ("scheme Thaw:\n  name: Thaw", "leave this line out"),
        ("scheme Thaw:\n  gold price: 3", "did you mean price?"),
        ("scheme Thaw:\n  life: 40", "it can have ongoing, once per turn, price or text"),
        ("race Selkie:\n  bonus: Red Magic +1", "did you mean options?"),
        ("race Selkie:\n  text: Draw a card.", "card wording goes in an ability"),
        ("race Selkie:\n  Creatures you control have flying.", "card wording goes in an ability"),
        ("enemy deck Dead:\n  list: dead.txt", "a decklist goes under cards:"),
        ("scheme Thaw:\n  When you attack:\n    stop", "on one line, after text:"),
        ("scheme Thaw:\n  when play resumes:\n    Each opponent loses 2 life.", "on one line, after text:"),
        ("scheme Thaw:\n  modify Red Magic by +1", "write modify rank(Red Magic)"),
        # Values
        ("enemy deck Dead:\n  cards: https://example.com/decks/1", "export the list from that site"),
        ("adventure Bell:\n  start: The Sentry, The End", "only one can be named here"),
        ("scheme Thaw:\n  price: 120 gold", "write it like this: 120"),
        ("race Selkie:\n  ability: Creatures you control have flying.", "as in ability: Some Name"),
        ("race Selkie:\n  options: Artifice +2 or Red Magic +2", 'a list cannot say "or"'),
        ("adventure Bell:\n  start: Ambush", "write it, starting with the line encounter Ambush:"),
        ("adventure Bell:\n  start: Ambush\nencounter Fen:", "at the left margin; so far you have Fen"),
        ("adventure Bell:\n  start: The Sentinel", "If it is new, write it"),
        ("encounter Fen:\n  won: end", "did you mean The End?"),
    ],
)
def test_one_message_gives_what_was_meant(tmp_path, text, advice):
    (problem,) = problems(tmp_path, text)
    assert advice in problem["message"]


def test_another_adventures_encounters_are_not_listed(tmp_path):
    (problem,) = problems(tmp_path, "adventure Bell:\n  start: Ambush")
    assert "Sentry" not in problem["message"]


def test_a_pack_that_extends_something_is_not_told_to(tmp_path):
    (problem,) = problems(tmp_path, "patron Wren:")
    assert "extends" not in problem["message"]


@pytest.mark.parametrize(
    "text",
    [
        "race Selkie:\n  options Blue Magic +2",
        "extends magic\nrace Selkie:",
        "extend planeswalker\nrace Selkie:",
        "npc Wren:\ncard Lich:\nrace Selkie:",
        "change trait Cunning:\n  cost: 3",
        "change starting_points to 56",
    ],
)
def test_the_ruleset_that_has_the_word_is_named(tmp_path, text):
    found = run_json("check", write(tmp_path / "pack.rules", text))["problems"]
    (unknown,) = (problem for problem in found if problem["code"] == "unknown-name")
    assert unknown["message"].endswith("the line extends planeswalker")


def test_a_kind_with_a_former_name_needs_no_base(tmp_path):
    text = "kind folk, formerly race\nfolk Elf:\nrace Selkie:\n"
    assert run_json("check", write(tmp_path / "folk.rules", text))["problems"] == []


def test_a_value_that_patterns_read_is_shown_an_example(tmp_path):
    text = "extends magic\ncard Lich:\n  cost: 2BB\n  type: Creature Zombie\n"
    cost, type_line = run_json("check", write(tmp_path / "lich.rules", text))["problems"]
    assert "write it like this: {2}{G}{G}" in cost["message"]
    assert "it is a subtype; write the line like this: Legendary Creature —" in type_line["message"]
