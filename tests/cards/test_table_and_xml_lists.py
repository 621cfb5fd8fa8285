import csv
import io

import pytest

from rulewright.cards import read_decklist


def read(*lines):
    return read_decklist("\n".join(lines).encode(), "list")


def cards(deck):
    return [(entry.count, entry.name, entry.section) for entry in deck.entries]


def problems(deck):
    return [(problem.severity, problem.line) for problem in deck.problems]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_table_is_the_same_however_a_spreadsheet_saves_it(encoding, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(
        [
            ["Billy's deck", "", ""],
            [],
            ["NAME ", "quantity", "Set Code"],
            ["Séance", "4.0", "dka"],
            ["", "", ""],
            ["Krenko, Mob Boss", "1E+00", ""],
            ["Total", "5", ""],
        ]
    )
    deck = read_decklist(text.getvalue().encode(encoding), "list")
    assert [(e.count, e.name, e.set_code, e.line) for e in deck.entries] == [
        (4, "Séance", "DKA", 4),
        (1, "Krenko, Mob Boss", None, 6),
    ]
    assert problems(deck) == [("warning", 1), ("warning", 7)]


def test_magic_online_csv():
    deck = read(
        "Card Name,Quantity,ID #,Rarity,Set,Collector #,Premium,Sideboarded,Annotation",
        '"Opt",4,1,Common,XLN,65/279,Yes,No,0',
        '"Wear/Tear",2,2,Uncommon,DGM,135/156,No,Yes,0',
    )
    assert (cards(deck), deck.problems) == ([(4, "Opt", "main"), (2, "Wear/Tear", "sideboard")], ())
    assert [(entry.number, entry.finish) for entry in deck.entries] == [("65", "foil"), ("135", None)]


def test_tappedout_csv():
    deck = read(
        "Board,Qty,Name,Printing,Foil,Alter,Signed,Condition,Languange,Commander",
        'main,1,"Krenko, Mob Boss",M13,,,,,,True',
        "main,9,Mountain,,,,,,,False",
        "side,1,Shock,,,,,,,",
        "maybe,1,Opt,,,,,,,",
        "binder,1,Fog,,,,,,,",
    )
    assert [entry.section for entry in deck.entries] == [
        "commander",
        "main",
        "sideboard",
        "left out",
        "left out",
    ]
    assert problems(deck) == [("warning", 6)]


def test_cubecobra_with_its_extra_cell_its_guard_and_its_maybeboard():
    deck = read("Name,Color Category,Maybeboard,MTGO ID", "'+2 Mace,w,false,,1", "Opt,u,true,,2")
    assert (cards(deck), deck.problems) == ([(1, "+2 Mace", "main"), (1, "Opt", "left out")], ())
    deck = read("name,Color Category,board,maybeboard", "Fog,g,mainboard,false", "Opt,u,maybeboard,")
    assert (cards(deck), deck.problems) == ([(1, "Fog", "main"), (1, "Opt", "left out")], ())


@pytest.mark.parametrize(
    "row",
    [
        "1,Krenko, Mob Boss,",
        "four,Shock,",
        "1.000,Shock,",
        ",Shock,",
        "1,,",
        '1,"Shock"x,',
        "1,Shock,perhaps",
    ],
)
def test_a_bad_row_is_reported_and_the_rest_are_read(row):
    deck = read("Count,Name,Sideboard", "4,Opt,", row, "9,Island,")
    assert ([entry.name for entry in deck.entries], problems(deck)) == (["Opt", "Island"], [("error", 3)])


def test_an_unclosed_quote_names_the_lines_that_it_swallowed():
    (problem,) = read("Count,Name", '4,"Opt', "9,Island").problems
    assert "lines 2 to 3" in problem.message


def test_a_missing_column_is_named():
    assert "No column is headed Name" in read("Count,Set", "4,XLN").problems[0].message
    assert "No column is headed Count" in read("Name,Anzahl", "Opt,4").problems[0].message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_xml_is_read_whatever_encoding_it_claims(encoding):
    text = """\r\n<?xml version="1.0" encoding="utf-8"?>\r
    <Deck><NetDeckID>0</NetDeckID>\r
    <Cards Quantity="4" Sideboard="false" Name="Séance" />\r
    <Cards CatID="2" Quantity="1" Sideboard="True" Name="Gaea&apos;s Cradle" /></Deck>"""
    deck = read_decklist(text.encode(encoding), "list")
    assert (cards(deck), deck.problems) == ([(4, "Séance", "main"), (1, "Gaea's Cradle", "sideboard")], ())
    assert [entry.line for entry in deck.entries] == [4, 5]


def test_each_fault_in_a_cockatrice_deck_has_its_line():
    deck = read(
        '<cockatrice_deck version="1"><deckname>Mine</deckname><zone name="side">',
        '<card number="4" name="Opt" setShortName="XLN" collectorNumber="65"/>',
        '<card number="some" name="Shock"/>',
        '<crad number="1" name="Fog"/>',
        '<card number="1" name="Minsc & Boo"/>',
    )
    assert (deck.title, cards(deck), deck.entries[0].set_code) == ("Mine", [(4, "Opt", "sideboard")], "XLN")
    assert problems(deck) == [("error", 3), ("warning", 4), ("error", 5)]


def test_a_web_page_is_not_a_deck():
    assert "holds <html>" in read("<html><p>4 Opt</p></html>").problems[0].message
