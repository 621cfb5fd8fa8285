import bz2
import gzip
import io
import json
import lzma
import sqlite3
import zipfile
from contextlib import closing

import pytest

from rulewright.cards import CardIndex, Printing
from rulewright.cards.importing import import_files
from rulewright.cards.sources.items import ART_CARDS, NOT_PLAYABLE, UNREADABLE
from rulewright.support.errors import RulewrightError

CUSTOM_SET = """<cockatrice_carddatabase version="4">
<sets><set><name>HBW</name><longname>Homebrew</longname><releasedate>soon</releasedate></set></sets>
<cards>
  <card><name>Moon Brute</name><prop><type>Creature - Werewolf</type><pt>4/4</pt><colors>R</colors>
    <side>back</side><layout>transform</layout></prop><set rarity="rare">HBW</set></card>
  <card><name>Shy Miller</name><text>Sigh.</text><related attach="transform">Moon Brute</related>
    <prop><type>Legendary Creature - Human Rogue</type><manacost>1R/GR/G</manacost><pt>1/*</pt>
    <side>front</side><layout>transform</layout><format-legacy>legal</format-legacy></prop>
    <set rarity="Mythic Rare" num="7">HBW</set></card>
  <card><name>Tune</name><text>Whistle.</text><manacost>X{U}</manacost><type>Instant</type><set>HBW</set></card>
  <card><name>Rat Token </name><prop><type>Token Creature — Rat</type></prop><token>1</token></card>
</cards></cockatrice_carddatabase>"""


def find(name):
    with CardIndex.open() as index:
        return index.find(name)


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README", "Cards.")
        archive.writestr("folder/cards", data)
    return packed.getvalue()


def test_there_is_no_index_until_something_is_imported(home):
    assert CardIndex.open() is None
    assert not home.exists()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress, bz2.compress, zipped])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("shape", ["array", "lines", "list", "xml"])
def test_format_compression_and_encoding_are_told_by_content(load, scryfall_card, pack, encoding, shape):
    card = scryfall_card("Tune")
    text = {
        "array": json.dumps([card]),
        "lines": f"{json.dumps(card)}\r\n\r\n{json.dumps(card)}\r\n",
        "list": json.dumps({"object": "list", "data": [card]}),
        "xml": CUSTOM_SET,
    }[shape]
    load(pack(text.encode(encoding)))
    assert find("tune").faces[0].types == ("Instant",)


def test_atomic_cards(load):
    half = {
        "name": "Up // Down",
        "layout": "aftermath",
        "manaValue": 3,
        "type": "Sorcery",
        "printings": ["TST"],
    }
    sides = [
        half | {"side": "b", "faceName": "Down", "manaCost": "{1}{B}", "colors": ["B"]},
        half | {"side": "a", "faceName": "Up", "manaCost": "{W}", "colors": ["W"]},
    ]
    load(json.dumps({"meta": {}, "data": {"Up // Down": sides}}))
    card = find("Up/Down")
    assert (card.layout, card.colours, card.printings) == ("split", ("W", "B"), (Printing("TST"),))
    assert [(face.name, face.mana_value) for face in card.faces] == [("Up", 1), ("Down", 2)]


def test_a_custom_set(load):
    load(CUSTOM_SET)
    card = find("Moon Brute")
    front, back = card.faces
    assert (card.name, card.mana_value, card.colours) == ("Shy Miller // Moon Brute", 3, ("R", "G"))
    assert (front.mana_cost, front.supertypes, front.subtypes) == (
        "{1}{R/G}{R/G}",
        ("Legendary",),
        ("Human", "Rogue"),
    )
    assert (front.toughness, back.power) == ("*", "4")
    assert (card.printings, card.legalities) == ((Printing("HBW", "7", "mythic"),), {"legacy": "legal"})
    assert (find("Rat").is_token, find("Rat Token").name) == (True, "Rat")
    load(CUSTOM_SET.replace("Sigh.", "Yawn."))
    assert find("Shy Miller").faces[0].text == "Yawn."


def test_imports_add_up_and_the_fuller_source_keeps_the_wording(load, scryfall_card):
    load(json.dumps([scryfall_card("Tune"), scryfall_card("Tune", set="wc1", legalities={}, rarity="bonus")]))
    assert load(CUSTOM_SET).already_known == 1
    tune = find("Tune")
    assert (tune.faces[0].text, tune.legalities) == ("Hum a tune.", {"legacy": "legal"})
    assert set(tune.printings) == {
        Printing("TST", "1", "common", True),
        Printing("WC1", "1", "special", True),
        Printing("HBW"),
    }
    with CardIndex.open() as index:
        assert [card.name for card in index.cards_in_sets(["hbw", "tst"])] == [
            "Shy Miller // Moon Brute",
            "Tune",
        ]


def test_a_whole_card_outranks_a_face_and_a_token_and_two_faces_are_not_chosen_between(load, scryfall_card):
    def two_faced(front, back):
        faces = [{"name": name, "type_line": "Instant"} for name in (front, back)]
        return scryfall_card(f"{front} // {back}", layout="adventure", card_faces=faces)

    token = scryfall_card("Tune", layout="token")
    load(
        json.dumps(
            [
                token,
                two_faced("Bard", "Tune"),
                scryfall_card("Tune"),
                two_faced("Cat", "Nap"),
                two_faced("Dog", "Nap"),
            ]
        )
    )
    with CardIndex.open() as index:
        assert (index.find("tune").name, index.find("tune").is_token) == ("Tune", False)
        assert index.find("Nap") is None
        assert index.suggest("Nap") == ["Cat // Nap", "Dog // Nap"]


def test_skipped_records_are_counted_and_bad_ones_located(load, scryfall_card):
    layouts = [scryfall_card("Art", layout="art_series"), scryfall_card("Pack", layout="front_card")]
    report = load(json.dumps([scryfall_card("Tune"), *layouts, scryfall_card("Odd", colors="U")]))
    assert (report.cards, report.skipped) == (1, {ART_CARDS: 1, NOT_PLAYABLE: 1, UNREADABLE: 1})
    assert report.warnings == ['record 4: "colors" is not a list']
    assert find("Pack") is None


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress, bz2.compress, zipped])
def test_a_file_cut_short_leaves_the_old_index_whole(index_contents, load, home, scryfall_card, pack):
    load(json.dumps([scryfall_card("Tune")]))
    before = index_contents()
    data = pack(json.dumps([scryfall_card(f"Card {n}") for n in range(600)]).encode())
    with pytest.raises(RulewrightError, match=r"data\.bin is damaged or cut short.*Nothing was imported"):
        load(data[:-40])
    assert index_contents() == before


def test_one_bad_file_stops_the_others(home, tmp_path):
    (tmp_path / "good").write_text(CUSTOM_SET, "utf-8")
    with pytest.raises(RulewrightError, match=r"Cannot read .*absent"):
        import_files(tmp_path / "good", tmp_path / "absent")
    assert CardIndex.open() is None


@pytest.mark.parametrize("content", ["", "4 Opt", "[]", '{"a": 1}', '{"data": {"a": 1}}', "<Deck/>", '[{"a": 1}]'])
def test_other_files_are_refused(load, content):
    with pytest.raises(RulewrightError, match=r"data\.bin (is not card data|holds no cards)"):
        load(content)


def test_a_newer_index_is_refused_by_name(load, home):
    load(CUSTOM_SET)
    with closing(sqlite3.connect(home / "cards.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    for use in (CardIndex.open, lambda: load(CUSTOM_SET)):
        with pytest.raises(RulewrightError, match=r"cards\.sqlite is a card index in format 99"):
            use()


def test_a_damaged_index_says_what_to_do(home):
    home.mkdir()
    (home / "cards.sqlite").write_text("not a database " * 20)
    with pytest.raises(RulewrightError, match="delete it and import"):
        CardIndex.open()


def test_the_old_cards_can_be_read_during_an_import(load, tmp_path, scryfall_card):
    load(CUSTOM_SET)
    (tmp_path / "new").write_text(json.dumps([scryfall_card("New")]))
    seen = []
    import_files(
        tmp_path / "new",
        progress=lambda _, done, size: seen.append((find("Tune").name, find("New"), done / size)),
    )
    assert seen[-1] == ("Tune", None, 1)
    assert find("New").name == "New"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_wide_characters_survive_a_long_file(load, scryfall_card, encoding):
    text = "龍🐉é" * 500
    cards = [scryfall_card(f"Card {n}", oracle_text=text) for n in range(100)]
    load(json.dumps(cards, ensure_ascii=False).encode(encoding))
    with CardIndex.open() as index:
        assert [card.faces[0].text for card in index.all_cards()] == [text] * 100


def test_a_mana_value_may_be_in_quotes(load, scryfall_card):
    load(json.dumps([scryfall_card("Tune", cmc="2.0")]))
    assert find("Tune").mana_value == 2
