"""Ways of writing an entry that come naturally: counts in words, joined fields, pasted lists and rules in words."""

import textwrap

import pytest

from rulewright.syntax.formatter import formatted
from support import run, run_json, write

BASE = """\
kind skill:
  one of: Green Magic, Red Magic, "Salt and Sea", Rite of Fire, Fire

kind knack:
  one of: Cunning

kind clause

pattern clause "draw a card"

kind feat:
  requires: tally of skill or knack

kind unit:
  one of: Scout, Tank
  power: number = 0
  toughness: number = 0
  pt: power/toughness

kind giant extends unit

unit Ogre:
  pt: 3/2

kind army:
  units: deck of unit
  leader: optional unit
  reserves: tally of unit

kind war:
  ours: deck of unit
  theirs: deck of unit

kind house_rule:
  text: holds wording of clause

rule Kind Start:
  text: Draw a card.

house rule Last Stand:
  text: Never give up.

let limit = 3

rule Small Limit "The limit is too high":
  limit < 5
"""


@pytest.fixture
def pack(tmp_path):
    write(tmp_path / "base.rules", BASE)
    return lambda text: write(tmp_path / "pack.rules", f"extends base\n\n{textwrap.dedent(text)}\n")


def value(path, expression):
    assert run_json("check", path)["problems"] == []
    return run_json("eval", path, expression)


def message(path):
    (problem,) = run_json("check", path)["problems"]
    return problem["message"]


@pytest.mark.parametrize(
    "written",
    [
        "3 ranks in Green Magic",
        "3 ranks of Green Magic.",
        "rank 3 in Green Magic",
        "Three Ranks In Green Magic",
        "at least 3 ranks in green magic",
        "3 or more ranks in Green Magic",
        "3+ ranks in Green Magic",
        "+3 to Green Magic",
        "Green Magic rank 3",
        "Green Magic 3 ranks",
        "Green Magic 3+",
        "Green Magic (3)",
        "- Green Magic 3",
    ],
)
def test_a_count_in_words(pack, written):
    assert value(pack(f"feat A:\n  requires: {written}"), "A.requires") == {"Green Magic": 3}


def test_a_list_of_counts_in_words(pack):
    path = pack("feat A:\n  requires: 2 ranks in Salt and Sea, rank 1 in Red Magic and Cunning, 4 Rite of Fire")
    assert value(path, "A.requires") == {"Salt and Sea": 2, "Red Magic": 1, "Cunning": 1, "Rite of Fire": 4}


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("3 ranks in Green Magic and Red Magic", "write 3 ranks in Red Magic, or Red Magic 1"),
        ("3 ranks in Gren Magic", "did you mean Green Magic?"),
        ("3 ranks in Green Magic or Red Magic", 'cannot say "or"'),
        ("Green Magic under 3", 'is called "Green Magic under"'),
        ("Green Magic 3 fire", 'is called "Green Magic 3 fire"'),
    ],
)
def test_a_count_that_could_be_misread_is_refused(pack, written, advice):
    assert advice in message(pack(f"feat A:\n  requires: {written}"))


def test_a_card_that_is_only_named_keeps_its_whole_name(tmp_path):
    text = "extends magic\nkind box:\n  cards: tally of card\nbox A:\n  cards: 2 Heart of Forest, 3 copies of Shock\n"
    assert run_json("eval", write(tmp_path / "box.rules", text), "box(A).cards") == {"Heart of Forest": 2, "Shock": 3}


@pytest.mark.parametrize(
    "line", ["pt: 4/5", "PT: 4/5", "p/t: 4 / 5", "P/T: 4/5.", "power/toughness: 4/5", "Toughness / Power: 5/4"]
)
def test_one_label_gives_several_fields(pack, line):
    assert value(pack(f"giant A:\n  {line}"), "[A.power, A.toughness]") == [4, 5]


def test_a_card_takes_power_and_toughness_together(tmp_path):
    path = write(tmp_path / "lich.rules", "extends magic\ncard Lich King:\n  type: Creature\n  P/T: 4/5\n")
    assert value(path, "[Lich King.power, Lich King.toughness]") == [4, 5]


def test_joined_fields_are_changed_and_printed_one_by_one(pack, tmp_path):
    assert value(pack("change unit Ogre:\n  power: 9"), "[Ogre.power, Ogre.toughness]") == [9, 2]
    path = pack("change unit Ogre:\n  p/t: 6/7")
    assert run("book", path, "-o", tmp_path / "book.md").exit_code == 0
    assert "toughness is now 7; it was 2" in (tmp_path / "book.md").read_text(encoding="utf-8")


def test_a_field_that_a_pack_adds_comes_before_a_short_label(pack):
    assert value(pack("each unit has:\n  pt: text\nunit A:\n  pt: 4/5"), '"{A.pt} {A.power}"') == "4/5 0"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("unit A:\n  pt: 4", "write 2 values with / between them"),
        ("unit A:\n  pt: 4/five hundred", '"five hundred" is not a number'),
        ("unit A:\n  pt: 4/5\n  power: 2", "power is given twice"),
        ("unit A:\n  4/5", "write pt: 4/5"),
        ("feat A:\n  pt: 4/5", 'a feat has no "pt"'),
        ("kind box:\n  width: number\n  size: width/hight", 'a box has no "hight"'),
    ],
)
def test_a_slip_in_joined_fields(pack, text, advice):
    assert advice in message(pack(text))


LISTS = [
    "army A:\n  4 Scout\n  2x Tank\n  Sideboard\n  1 Ogre\n  leader: Ogre",
    "army A:\n  units:\n4 Scout\n2 Tank\n\nSideboard\n1 Ogre\n  leader: Ogre",
    "army A:\n  units:\n    4 Scout\n2 Tank\nSideboard:\n1 Ogre\n  leader: Ogre",
    "army A:\n  units:\n  4 Scout\n  2 Tank\n  SB: 1 Ogre\n  leader: Ogre",
    "army A:\n  leader: Ogre\n\nDeck\n4 Scout\n 2 Tank\nSideboard:\n  1 Ogre",
]


@pytest.mark.parametrize("text", LISTS)
def test_a_pasted_list_is_read_however_it_is_indented(pack, text):
    path = pack(f"{text}\n\nunit Later:")
    lines = '"{line.count} {line.card} {line.section}" for each line in A.units'
    wanted = ["4 Scout main", "2 Tank main", "1 Ogre sideboard", "Ogre"]
    assert value(path, f'({lines}) + "{{A.leader}}"') == wanted
    tidy = formatted("pack.rules", path.read_text(encoding="utf-8"))
    assert not any(line[:1].isdigit() for line in tidy.split("\n"))


def test_a_heading_that_names_a_field_starts_that_field(pack):
    path = pack("army A:\nUnits:\n4 Scout\nReserves:\n2 Tank")
    assert value(path, '"{A.units.card}; {A.reserves}"') == "Scout; Tank 2"


def test_a_change_takes_a_pasted_list(pack):
    path = pack("army A:\n  4 Scout\n\nchange army A:\n  units:\n2 Tank\nSideboard:\n1 Ogre")
    assert value(path, "A.units.card") == ["Tank", "Ogre"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("war A:\n  4 Scout\n  2 Tank", "put the line ours: or theirs: above it"),
        ("feat A:\n  4 Fire\n  2 Cunning", "put the line requires: above it"),
        ("army A:\n  Scout\n  Tank\n  Ogre", "indent it under a line units:"),
        ("4 Scout\n2 Tank\n1 Ogre", "and so on to line 5; put a list straight under the entry"),
    ],
)
def test_a_list_with_no_clear_place_is_one_problem(pack, text, advice):
    assert advice in message(pack(text))


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("rule Friendly Mulligan", "Friendly Mulligan"),
        ("Rule Friendly Mulligan", "Friendly Mulligan"),
        ('rule "Friendly Mulligan"', "Friendly Mulligan"),
        ("house rule Friendly Mulligan", "Friendly Mulligan"),
        ("house_rule Friendly Mulligan", "Friendly Mulligan"),
        ("rule No mulligans for you (ever), Bob!", "No mulligans for you (ever), Bob!"),
    ],
)
def test_a_rule_in_words_is_a_house_rule(pack, head, name):
    path = pack(f"{head}:\n  > Be kind.\n  text: Draw a card.")
    assert value(path, '"{r}: {r.text}" for each r in every house_rule')[-1] == f"{name}: Draw a card."


def test_a_house_rule_can_be_only_prose(pack):
    assert value(pack("rule Be Kind:\n  > No gloating."), "every house_rule")[-1] == "Be Kind"


@pytest.mark.parametrize("word", ["rule", "house rule", "house_rule"])
def test_a_house_rule_is_changed_and_removed_under_any_spelling(pack, word):
    path = pack(f"change {word} Last Stand:\n  text: Draw a card.\n\nremove {word} Kind Start")
    assert value(path, '"{r}: {r.text}" for each r in every house_rule') == ["Last Stand: Draw a card."]


def test_a_change_can_give_several_lines_of_wording(pack):
    path = pack("change rule Last Stand:\n  text: Draw a card.\n  text: Cheer.")
    assert value(path, "Last Stand.text") == ["Draw a card.", "Cheer."]


def test_a_rule_with_a_condition_is_still_one(pack):
    assert "Far too high" in message(pack('change limit to 9\nchange rule Small Limit "Far too high":\n  limit < 4'))
    assert value(pack("change limit to 9\nremove rule Small Limit"), "count(every house_rule)") == 2


def test_a_house_rule_keeps_its_spelling_when_it_is_laid_out():
    assert formatted("a.rules", "rule  Be Kind:\n\ttext:Draw a card.") == "rule Be Kind:\n  text: Draw a card.\n"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("rule Be Kind\n  text: Draw a card.", "add : at its end"),
        ("rule Be Kind:\ntext: Draw a card.", "indent"),
        ("rule Be Kind:\n  Each player's first mulligan is free.", "with text: if it is card wording"),
        ("rule Be Kind: Draw a card.", "end the line at rule Be Kind:"),
        ("House Rule Be Kind:\n  text: Draw a card.", "write house rule Be Kind:"),
        ("House Rule: Be Kind\n  text: Draw a card.", "write house rule Be Kind:"),
        ("rule Low Limit:\n  limit < 4", 'rule "The level is at most 10":'),
        ("remove rule Last Stnad", "did you mean Last Stand?"),
    ],
)
def test_a_slip_in_a_house_rule(pack, text, advice):
    assert advice in message(pack(text))


def test_rules_with_no_such_kind_say_so(tmp_path):
    said = message(write(tmp_path / "dice.rules", "rule Be Kind:\n  text: Roll again.\n"))
    assert "these rules have no house rules" in said and "declare kind house_rule" in said
