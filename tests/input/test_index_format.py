"""An index that the first release made from the card data beside it. Every release must open it.

Never make the file again. A new format gets a folder of its own.
"""

import datetime
import json
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from rulewright.cards import CardIndex, Printing
from support import run, run_json, write

FORMAT_1 = Path(__file__).parent / "index-format-1"
IMP = "Æsir’s Café-Imp"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path))
    return Path(shutil.copy(FORMAT_1 / "cards.sqlite", tmp_path))


def alter(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def test_its_cards_and_sets_are_read_and_it_is_left_as_it_was(path):
    with CardIndex.open() as index:
        imp, halves, formats = index.find(IMP), index.find("Stir // Sip"), index.find_set("FM1")
        assert index.find("Teacup").is_token
    (face,) = imp.faces
    assert (face.mana_cost, face.text, face.power, face.toughness) == ("{1}{B}", "Flying", "1", "*")
    assert (face.supertypes, face.types, face.subtypes) == (("Legendary",), ("Creature",), ("Imp", "Waiter"))
    assert (imp.mana_value, imp.colours, imp.keywords) == (2, ("B",), ("Flying",))
    assert imp.legalities == {"legacy": "legal", "vintage": "restricted"}
    assert imp.printings == (Printing("FMT", "1", "rare", True),)
    assert ([face.name for face in halves.faces], halves.colours) == (["Stir", "Sip"], ("U", "R"))
    assert (formats.name, formats.block, formats.release_date) == ("First Format", "Formats", datetime.date(2020, 1, 2))
    assert path.read_bytes() == (FORMAT_1 / "cards.sqlite").read_bytes()


def test_its_names_still_match(path):
    with CardIndex.open() as index:
        found = [index.official_name(name) for name in ("aesir's cafe–imp", "Grub, the Waiter", "stir/sip", "Sip")]
    assert found == [IMP, IMP, "Stir // Sip", "Stir // Sip"]


def test_more_can_be_imported_into_it(path):
    more = write(path.with_name("more.json"), json.dumps([{"object": "card", "name": "Saucer"}]))
    assert "now holds 3 cards, 1 token" in run("cards", "import", FORMAT_1 / "cards.json", more).stdout
    # SQLite's mark for a file that needs no log beside it, and so opens in a read-only folder.
    assert path.read_bytes()[18:20] == b"\1\1"


def test_a_later_format_is_refused_by_the_name_of_its_release_and_never_altered(path):
    run("cards", "import", FORMAT_1 / "cards.json")
    alter(path, "PRAGMA user_version = 99")
    before = path.read_bytes()
    for command in (["show", IMP], ["import", FORMAT_1 / "cards.json"]):
        assert f"format 99, written by Rulewright {version('rulewright')}" in run("cards", *command).stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize("details", ["'{'", "'[]'", "'{}'", "x'ff'", "cast(x'ff' as text)"])
def test_a_damaged_card_says_what_to_do(path, details):
    alter(path, f"UPDATE cards SET details = {details}")
    assert "delete it and import" in run("cards", "show", IMP).stderr


def test_it_takes_the_new_format_only_when_more_is_imported_and_keeps_its_cards(path):
    with CardIndex.open() as index:
        before = list(index.all_cards(with_tokens=True))
    siege = {"object": "card", "name": "Siege of the Pantry", "type_line": "Battle — Siege", "defense": "4"}
    run("cards", "import", write(path.with_name("more.json"), json.dumps([siege])))
    with CardIndex.open() as index:
        assert [card for card in index.all_cards(with_tokens=True) if card.name != siege["name"]] == before
        assert (index.find(siege["name"]).faces[0].defense, index.find(IMP).faces[0].defense) == ("4", None)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)


def test_rules_read_its_cards(path):
    assert run_json("eval", "magic", 'card("Stir // Sip").faces.name') == ["Stir", "Sip"]
    assert run_json("eval", "magic", 'card("Grub, the Waiter").restricted_in') == ["vintage"]


def test_a_custom_set_in_it_is_whole_and_is_mended_by_importing_it_again(path):
    shutil.copy(FORMAT_1 / "custom/cards.sqlite", path)
    with CardIndex.open() as index:
        known = {card.name: card.legalities_known for card in index.all_cards()}
    assert known == {"Night Porter": False, "Hall Horror": False, "Late Supper": True}
    assert "now holds 2 cards" in run("cards", "import", FORMAT_1 / "custom/set.xml").stdout
    with CardIndex.open() as index:
        assert {index.official_name(name) for name in ("Night Porter", "Hall Horror")} == {
            "Night Porter // Hall Horror"
        }
