"""Cockatrice files as each exporter writes them."""

import gzip
from xml.etree import ElementTree

import pytest

from rulewright.cards import CardIndex
from rulewright.cards.characteristics import colour_identity
from rulewright.cards.importing import import_files


def record(name, type="Creature", text="", extra="", set="<set>HBW</set>", **prop):
    fields = "".join(f"<{tag}>{value}</{tag}>" for tag, value in {"type": type, **prop}.items())
    return f"<card><name>{name}</name><text>{text}</text><prop>{fields}</prop>{set}{extra}</card>"


def database(*records):
    return f"<cockatrice_carddatabase><cards>{''.join(records)}</cards></cockatrice_carddatabase>"


def turns_into(name, attach="transform"):
    return f'<related attach="{attach}">{name}</related>'


@pytest.fixture
def cards(load):
    def cards(*records):
        assert not load(database(*records)).skipped
        with CardIndex.open() as index:
            return list(index.all_cards(with_tokens=True))

    return cards


@pytest.fixture
def fens(shared, home):
    import_files(shared / "cases/input/custom-set.xml", shared / "cases/input/omen-and-land.xml")
    with CardIndex.open() as index:
        yield index


def test_a_set_from_magic_set_editor(fens):
    hermit, knight = fens.find("Fen Howler"), fens.find("Reed Knight")
    assert (hermit.name, hermit.layout, hermit.mana_value) == ("Fen Hermit // Fen Howler", "transform", 3)
    assert [(face.text, face.power) for face in hermit.faces] == [("Reach", "2"), ("Trample", "5")]
    assert (knight.name, knight.layout, knight.mana_value) == ("Reed Knight", "adventure", 4)
    assert [(face.mana_cost, face.types, face.text, face.power) for face in knight.faces] == [
        ("{3}{W}", ("Creature",), "Vigilance", "3"),
        ("{1}{W}", ("Instant",), "Destroy target creature.", None),
    ]
    assert [fens.find(name).mana_value for name in ("Twin Tithe", "Oil Sprite", "Bog Guildmage")] == [5, 2, 2]
    assert fens.official_name("Swampzilla") == "Old Mire Titan"
    assert fens.official_name("Bog Rat FEN") == "Bog Rat"
    assert not knight.legalities_known


def test_an_omen_and_a_land_with_an_adventure(fens):
    regent, town = fens.find("Fen Regent"), fens.find("Fen Town")
    assert (regent.mana_value, town.mana_value) == (6, 0)
    assert ([face.mana_cost for face in town.faces], town.colours, town.colour_identity) == (
        ["", "{3}{W}{W}"],
        (),
        ("W",),
    )


@pytest.mark.parametrize("code", ["BLB", "DFT", "FDN", "FIN", "LTR", "MKM", "WOE"])
def test_every_real_record_has_the_mana_value_and_text_that_it_states(shared, home, code):
    path = shared / f"data/newer-cards/{code}.xml.gz"
    import_files(path)
    records = ElementTree.fromstring(gzip.decompress(path.read_bytes())).findall("cards/card")
    assert len(records) > 300
    with CardIndex.open() as index:
        for each in records:
            card = index.find(each.findtext("name"))
            assert card.mana_value == float(each.findtext("prop/cmc")), card.name
            assert each.findtext("text").strip() in [face.text for face in card.faces], card.name
            if "/back/" in each.find("set").get("picURL"):
                assert card.faces[1].name == each.findtext("name")


def test_the_identity_that_is_worked_out_is_the_one_that_mtgjson_states(real_index):
    cards = [card for card in real_index.all_cards() if "commander" in card.legalities and card.layout != "meld"]
    assert len(cards) > 20_000
    # Its text says that its colours are no part of its identity.
    assert {card.name for card in cards if colour_identity(card.faces) != card.colour_identity} <= {"Fallaji Wayfarer"}


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("front", "back"),
    [
        ({"extra": turns_into("Owl")}, {}),
        ({"extra": turns_into("Owl")}, {"extra": turns_into("Egg")}),
        ({"extra": turns_into("Owl"), "side": "front", "layout": "normal"}, {"side": "back"}),
        ({"extra": "<related>Owl</related>", "layout": "transform"}, {"side": "back"}),
        ({"extra": turns_into("Owl", "attach"), "text": "\n---\n(Back): Owl"}, {"text": "\n---\n(Front): Egg"}),
    ],
)
def test_two_sides_are_one_card_however_they_are_tied(cards, front, back, order):
    (card,) = cards(*order([record("Egg", manacost="1G", **front), record("Owl", colors="U", **back)]))
    assert (card.name, card.layout, card.mana_value) == ("Egg // Owl", "transform", 2)
    assert (card.colours, card.colour_identity, [face.text for face in card.faces]) == (("G",), ("U", "G"), ["", ""])


def test_a_back_with_a_cost_of_its_own_adds_nothing_to_the_mana_value(cards):
    (card,) = cards(record("Egg", manacost="1G", cmc=2, extra=turns_into("Owl")), record("Owl", manacost="4U", cmc=5))
    assert (card.layout, card.mana_value) == ("modal_dfc", 2)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"extra": turns_into("Owl", "attach")}, {}),
        ({"extra": turns_into("Owl")}, {"type": "Token Creature"}),
        ({"extra": turns_into("Owl"), "layout": "meld"}, {"side": "back", "layout": "meld"}),
        ({"extra": turns_into("Absent") + turns_into("Egg")}, {}),
    ],
)
def test_other_related_cards_stay_apart(cards, first, second):
    assert [card.name for card in cards(record("Egg", manacost="G", **first), record("Owl", **second))] == [
        "Egg",
        "Owl",
    ]


def test_a_card_of_another_set_outlives_a_side_with_its_name(cards):
    cards(record("Owl", manacost="U", set="<set>OLD</set>"))
    both = cards(record("Egg", manacost="G", extra=turns_into("Owl")), record("Owl"))
    assert [card.name for card in both] == ["Egg // Owl", "Owl"]


@pytest.mark.parametrize(
    ("name", "type", "manacost", "cmc", "layout", "costs"),
    [
        ("Up // Down", "Instant", "1R", 4, "split", ["{1}{R}", "{1}{R}"]),
        ("Up", "Instant // Sorcery", "R // 2G", 4, "split", ["{R}", "{2}{G}"]),
        ("Imp // Prank", "Creature // Sorcery — Adventure", "1B", 2, "adventure", ["{1}{B}", "{1}{B}"]),
        ("Imp // Prank", "Sorcery — Adventure // Creature", "B // 2B", 3, "adventure", ["{2}{B}", "{B}"]),
        ("Pupil", "Creature // Legendary Creature", "1U", 2, "flip", ["{1}{U}", ""]),
    ],
)
def test_two_faces_in_one_record(cards, name, type, manacost, cmc, layout, costs):
    (card,) = cards(record(name, type, "\n--- \nScry 1.", manacost=manacost, cmc=cmc))
    assert (card.name, card.layout, card.mana_value) == (name, layout, cmc)
    assert ([face.mana_cost for face in card.faces], {face.text for face in card.faces}) == (costs, {"", "Scry 1."})


@pytest.mark.parametrize(
    ("written", "cost"),
    [
        ("12/W2/W", "{1}{2/W}{2/W}"),
        ("102/W", "{10}{2/W}"),
        ("12WW", "{12}{W}{W}"),
        ("XG/WG/W", "{X}{G/W}{G/W}"),
        ("1H/UH/G/U", "{1}{U/P}{G/U/P}"),
        ("1{U/P}(r/g)", "{1}{U/P}{R/G}"),
    ],
)
def test_a_cost_is_braced(cards, written, cost):
    assert cards(record("Tune", manacost=written))[0].faces[0].mana_cost == cost


@pytest.mark.parametrize(
    ("type", "written", "text"),
    [
        (
            "Land",
            "T: Add G.\n2U, T, Sacrifice it: Add W, B, or RR.",
            "{T}: Add {G}.\n{2}{U}, {T}, Sacrifice it: Add {W}, {B}, or {R}{R}.",
        ),
        ("Creature", "{H/U}: Scry 1.", "{U/P}: Scry 1."),
        ("Planeswalker", "0: Add R.", "0: Add {R}."),
        ("Sorcery", "Add X counters, X being 2. Choose one: A or B.", "Add X counters, X being 2. Choose one: A or B."),
    ],
)
def test_the_symbols_in_a_text_are_braced(cards, type, written, text):
    assert cards(record("Tune", type, written))[0].faces[0].text == text


@pytest.mark.parametrize(
    ("declared", "encoding", "name"),
    [
        ("UTF-8", "utf-16", "Séance"),
        ("UTF-16", "utf-16", "Séance"),
        ("UTF-16", "utf-16-le", "Séance"),
        ("UTF-8", "utf-8-sig", "Séance"),
        ("ISO-8859-1", "latin-1", "Séance"),
        ("windows-1250", "cp1250", "Żmija"),
    ],
)
def test_a_byte_order_mark_or_else_the_declaration_gives_the_encoding(load, declared, encoding, name):
    load(f'<?xml version="1.0" encoding="{declared}"?>{database(record(name))}'.encode(encoding))
    with CardIndex.open() as index:
        assert index.card_names() == [name]


def test_a_no_break_space_is_a_space(cards):
    (card,) = cards(record("Up\xa0//\xa0Down", "Instant\xa0//\xa0Sorcery", manacost="R\xa0//\xa0G"))
    assert (card.name, [face.types for face in card.faces]) == ("Up // Down", [("Instant",), ("Sorcery",)])


def test_a_release_date_in_another_form_is_reported(load):
    sets = "<sets><set><name>HBW</name><releasedate>01/02/2024</releasedate></set></sets>"
    report = load(database(record("Tune")).replace("<cards>", f"{sets}<cards>"))
    assert (report.sets, report.warnings) == (1, ["set HBW: 01/02/2024"])
