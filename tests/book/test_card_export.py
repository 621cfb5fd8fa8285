"""Cards on paper, in Cockatrice and in Tabletop Simulator."""

import json
import re
import shutil
import struct
import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from rulewright.compiler.loading import Chosen
from rulewright.model.values import as_text
from support import run, run_json, write

FIELDS = ("cost", "type", "power", "toughness", "loyalty", "rarity")
# The order that version 4 of Cockatrice's schema gives to a card's elements.
CARD_ELEMENTS = re.compile(r"name (text )?prop (set )+(related )*(token )?(tablerow )?")


def picture(width, height):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress((b"\0" + b"\x80" * width) * height)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")


@pytest.fixture
def tinkers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lamp.png").write_bytes(picture(60, 40))
    return Path(shutil.copy(Path(__file__).parent / "rules" / "tinkers.rules", tmp_path))


def as_played(card):
    faces = card.faces or (card,)
    return [
        (
            face.name,
            [as_text(getattr(face, name)) for name in FIELDS if name != "rarity" or not card.faces],
            sorted(each.name for each in face.colour),
            [line.replace("~", face.name) for line in face.text.lines],
        )
        for face in faces
    ]


def round_trip(rules, folder, monkeypatch):
    """Each of the rules' own cards, as it is written and as it comes back."""
    assert run("cards", "export", rules, "-o", folder / "set.xml").exit_code == 0
    written = Chosen(str(rules), (), {}).load().rules
    own = [e for e in written.kinds["card"].entries if written.pack_of(written.places[e]) is written.main]
    own = [card for card in own if not any(card in other.faces for other in own)]
    before = {card.name: as_played(card) for card in own}
    monkeypatch.setenv("RULEWRIGHT_HOME", str(folder / "home"))
    assert run_json("cards", "import", folder / "set.xml")["files"][0]["skipped"] == {}
    program = Chosen("magic", (), {}).load()
    return before, {name: as_played(program.entries.find(program.rules.kinds["card"], name)) for name in before}


def test_an_exported_set_is_imported_with_nothing_changed(tinkers, tmp_path, monkeypatch):
    before, after = round_trip(tinkers, tmp_path, monkeypatch)
    assert len(before) == 7 and after == before
    scheme = run_json("cards", "show", "The Gears Turn")["faces"][0]
    assert scheme["type_line"] == "Ongoing Scheme" and scheme["text"].startswith("Creatures you control get +1/+0.\n")


@pytest.mark.soak
@pytest.mark.parametrize("name", ["planeswalker", "planescrawler", "tower-defense"])
def test_so_is_every_bundled_card(name, tmp_path, monkeypatch):
    before, after = round_trip(name, tmp_path, monkeypatch)
    assert before and after == before


def test_the_database_has_the_shape_that_cockatrice_asks_for(tinkers):
    run("cards", "export", tinkers, "-o", "set.xml")
    root = ElementTree.parse("set.xml").getroot()
    assert (root.tag, root.attrib, [each.tag for each in root]) == (
        "cockatrice_carddatabase",
        {"version": "4"},
        ["sets", "cards"],
    )
    cards = {card.findtext("name"): card for card in root.iterfind("cards/card")}
    assert all(CARD_ELEMENTS.fullmatch("".join(f"{each.tag} " for each in card)) for card in cards.values())
    assert {card.findtext("set") for card in cards.values()} == {root.findtext("sets/set/name")}
    assert cards["Lamp & <Wick> Keeper"].findtext("prop/manacost") == "10{W/U}{G/P}R"
    assert cards["Night Hand"].findtext("prop/side") == "back" and cards["Cog"].findtext("token") == "1"


def test_the_zip_has_each_picture_and_a_deck_that_finds_its_sheets(tinkers):
    assert run("cards", "export", tinkers, "-o", "set.zip").stderr == ""
    with zipfile.ZipFile("set.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}

    def size(name):
        return struct.unpack_from(">II", files[name], 16)

    assert size("cards/Lamp & Wick Keeper.png") == (744, 1039) and size("cards/The Workshop.png") == (1500, 1051)
    usual, plane, schemes = json.loads(next(each for name, each in files.items() if ".json" in name))["ObjectStates"]
    assert (plane["Name"], plane["SidewaysCard"], schemes["DeckIDs"]) == ("Card", True, [300, 300])
    assert usual["DeckIDs"] == [card["CardID"] for card in usual["ContainedObjects"]] == list(range(100, 110))
    assert "Spark of (b)Doubt" in [card["Nickname"] for card in usual["ContainedObjects"]]
    for sheet in (each for deck in (usual, plane, schemes) for each in deck["CustomDeck"].values()):
        (width, height), (one_wide, one_high) = (size(f"tabletop/{sheet[key]}") for key in ("FaceURL", "BackURL"))
        assert (round(width / one_wide), round(height / one_high)) == (sheet["NumWidth"], sheet["NumHeight"])
        assert max(width, height) <= 4096


def test_export_says_what_is_wrong_and_spares_a_pack(tinkers):
    with zipfile.ZipFile("pack.zip", "w") as archive:
        archive.write(tinkers, "tinkers.rules")
    assert "holds rules or a save" in run("cards", "export", tinkers, "-o", "pack.zip").output
    assert "End it in .xml or .zip" in run("cards", "export", tinkers, "-o", "set.pdf").output
    bare = write(Path("bare.rules"), "extends magic\n")
    assert "has no cards of its own" in run("cards", "export", bare, "-o", "set.xml").output
    Path("lamp.png").unlink()
    assert "The picture lamp.png is left out" in run("book", tinkers, "--cards", "-o", "cards.html").stderr


def test_schemes_and_planes_print_oversized_and_the_rest_as_cards(tinkers):
    run("book", tinkers, "--cards")
    pages = PdfReader("tinkers-cards.pdf").pages
    first, second, schemes, planes = (" ".join(page.extract_text().split()) for page in pages)
    assert "Art by A Tinker" in first and "Untap target creature" in first and len(pages[0].images) == 1
    assert all(words in first + second for words in ("Knack:", "3 points", "Gives: Artifice +1", "Price: 120 gold"))
    assert schemes.count("The Gears Turn") == 2 and "The Workshop" in planes


def test_one_scheme_deck_prints_its_own_twenty(tmp_path):
    run("book", "planeswalker", "--cards", "--for", "Undead", "-o", tmp_path / "undead.html")
    assert (tmp_path / "undead.html").read_text("utf-8").count('<article class="card tall-card"') == 20
