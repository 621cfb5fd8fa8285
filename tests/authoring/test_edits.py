"""A form's edit changes what it names, and no other line."""

import pytest

from rulewright.authoring.edits import Edit, edited
from rulewright.authoring.manuscript import Manuscript
from rulewright.compiler.loading import Chosen
from rulewright.support.errors import RulewrightError

PACK = """\
extends planeswalker

// The coast.
race Selkie:  // a working name
\t> Seal-folk.

\t> They leave their skins.
\t// Is Enchanting too much?
\tOptions: Blue Magic +2, Enchanting +2, and Beast Mastery +2  // as agreed
\tability: Thick Pelt

ability Thick Pelt:
  text: Flying  // first
  // between
  text: Vigilance  // second
  modify life by +1

adventure Crypt:
  start: Stair

encounter Stair:
  against: Zombieland
  won: Hall

encounter Hall:
  next: Stair, The End

table Loot:
  | d6  | result |
  |-----|--------|
  // rare
  | 1-6 | Gold   |

change starting_points to 56  // generous

remove trait Cunning
"""
RACE, ABILITY, ADVENTURE, STAIR, HALL, LOOT, POINTS = range(1, 8)


@pytest.fixture(scope="module")
def rules():
    return Chosen("planeswalker", (), {}).load().rules


def changes(rules, *edit, text=PACK, **more):
    """The lines that go, and those that come."""
    old, new = text.split("\n"), edited(text, Edit(*edit, **more), rules).split("\n")
    return [line for line in old if line not in new], [line for line in new if line not in old]


def test_a_list_keeps_its_label_its_indent_and_its_comment(rules):
    rows = [["Spark", "1"], ["", "2"], ["Blue Magic", "3"]]
    assert changes(rules, "items", RACE, "options", rows=rows)[1] == [
        "\tOptions: Spark +1, Blue Magic +3  // as agreed"
    ]


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("Haste\nVigilance", ["  text: Haste  // first", "  // between", "  text: Vigilance  // second"]),
        ("Vigilance", ["  text: Vigilance  // second", "  // between", "  // first"]),
        ("", ["  // first", "  // between", "  // second"]),
        (
            "Reach\nFlying\nVigilance",
            ["  text: Reach", "  // between", "  text: Flying  // first", "  text: Vigilance  // second"],
        ),
    ],
)
def test_no_comment_among_lines_of_wording_is_lost(rules, typed, lines):
    after = edited(PACK, Edit("field", ABILITY, "text", typed), rules)
    assert after.partition("ability Thick Pelt:\n")[2].partition("\n  modify")[0].split("\n") == lines


def test_paragraphs_come_back_as_they_were_typed(rules):
    assert Manuscript(PACK).blocks[RACE].prose == "Seal-folk.\n\nThey leave their skins."
    typed = "One // two\n\n# three\nfour: five"
    after = edited(PACK, Edit("prose", RACE, value=typed), rules)
    assert Manuscript(after).blocks[RACE].prose == typed and not Manuscript(after).file.problems


def test_a_new_name_is_followed_by_the_fields_that_name_it(rules):
    _, new = changes(rules, "name", STAIR, value="Wet, and Dark")
    assert new == ["  start: Wet, and Dark", "encounter Wet, and Dark:", '  next: "Wet, and Dark", The End']
    assert changes(rules, "name", RACE, value="otter: king")[1] == ['race "otter: king":  // a working name']
    with pytest.raises(RulewrightError, match="Another encounter here is called Hall"):
        edited(PACK, Edit("name", STAIR, value="Hall"), rules)


def test_a_scene_is_put_into_a_way_and_taken_out_again(rules):
    added = edited(PACK, Edit("insert", STAIR, "won", "encounter"), rules)
    assert "  won: New Encounter\n\nencounter New Encounter:\n  next: Hall\n\nencounter Hall:" in added
    assert edited(added, Edit("remove", STAIR + 1), rules) == PACK


def test_a_table_and_a_setting(rules):
    rows = [["d6", "result"], ["1-5", "This | that"], ["6", ""]]
    after = edited(PACK, Edit("cells", LOOT, rows=rows), rules)
    cells = [[cell.text for cell in row.cells] for row in Manuscript(after).blocks[LOOT].node.rows]
    assert [row[0] for row in cells] == ["d6", "1-5", "6"] and len(cells[1]) == 2 and "// rare" in after
    assert changes(rules, "value", POINTS, value="60")[1] == ["change starting_points to 60  // generous"]
    assert changes(rules, "change", value="enemy_opening_hand")[1] == ["change enemy_opening_hand to 7"]


@pytest.mark.parametrize(
    ("pasted", "lines"),
    [
        ("4 Gate Troll\n2x Pike Rat", ["4 Gate Troll", "2x Pike Rat"]),
        ("60 Gate Troll\n\n1 Pike Rat", ["Deck", "60 Gate Troll", "Sideboard", "1 Pike Rat"]),
        ("Count,Name\n4,Gate Troll\n2,Pike Rat", ["Deck", "4 Gate Troll", "2 Pike Rat"]),
    ],
)
def test_a_decklist_is_pasted_as_it_is(rules, pasted, lines):
    after = edited("extends planeswalker\n\narchenemy Band:\n  schemes: Nature\n", Edit("deck", value=pasted), rules)
    assert Manuscript(after).blocks[1].values("cards") == lines


def test_a_pasted_table_loses_its_wrapped_lines(rules):
    after = edited(
        "table T:\n  d2 Relic\n  1 A lamp that\n  hums\n  2 A horn\n", Edit("cells", 0, rows=[["d2", "x"]]), rules
    )
    assert after == "table T:\n  | d2 | x |\n"


def test_text_that_looks_like_a_comment_stays_text(rules):
    after = edited(PACK, Edit("field", STAIR, "notes", "Left // right"), rules)
    assert Manuscript(after).blocks[STAIR].values("notes") == ['"Left // right"']


@pytest.mark.parametrize("edit", [Edit("field", 99), Edit("cells", RACE), Edit("mend", rows=[["x"]]), Edit("fly")])
def test_an_edit_that_does_not_fit_is_refused(rules, edit):
    with pytest.raises(RulewrightError, match="out of date"):
        edited(PACK, edit, rules)


def test_a_scene_that_is_added_to_a_list_is_a_fork(rules):
    forked = edited(PACK, Edit("add", STAIR + 1, "next", "encounter"), rules)
    assert "encounter Hall:\n  next: Stair, The End, New Encounter\n" in forked
