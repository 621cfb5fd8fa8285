"""Lists as deck sites and card scanners export them, in English and in translation."""

import json

import pytest

from rulewright.cards import read_decklist
from support import run, run_json, write


def read(*lines):
    return read_decklist("\n".join(lines).encode(), "list")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 [M13] Opt # !Commander", ("commander", "M13", None, None)),
        ("SB: 1 [M13#138] Opt # mine !Foil !Commander", ("commander", "M13", "138", "foil")),
        ("1 Opt #!Foil !Commander", ("commander", None, None, None)),
        ("1 Opt # not my commander!", ("main", None, None, None)),
        ("1 Opt <showcase> [ELD] (F)", ("main", "ELD", None, "foil")),
        ("1 Opt <264> [M21]", ("main", "M21", "264", None)),
        ("1 Opt [XLN] 65", ("main", "XLN", "65", None)),
        (
            "Quantity,Name,Simple Name,Set Code,Card Number,Printing\n1,Opt (65),Opt,XLN,65,Foil",
            ("main", "XLN", "65", "foil"),
        ),
        ("Quantity,Name,Simple Name,Printing\n1,Opt,,Normal", ("main", None, None, None)),
        ("Quantity, Name, CardNumber, Expansion Code, Foil\n1, Opt, 65, XLN, true", ("main", "XLN", "65", "foil")),
        ("Card,Set ID,Set Name,Quantity,Foil\nOpt,XLN,Ixalan,1,foil_etched", ("main", "XLN", None, "etched")),
        ("amount,card_name,is_foil,set_id,set_code\n1,Opt,1,204,XLN", ("main", "XLN", None, "foil")),
        ("Count,Name,Set,Collector Number\n1.0,Opt,XLN,65.0", ("main", "XLN", "65", None)),
        ("Quantity,Name,Category\n1,Opt,Commander", ("commander", None, None, None)),
        ("Quantity,Name,Category\n1,Opt,Tokens", ("main", None, None, None)),
    ],
)
def test_what_a_site_adds_to_a_line(text, expected):
    deck = read(text)
    (entry,) = deck.entries
    assert (entry.name, entry.count, deck.problems) == ("Opt", 1, ())
    assert (entry.section, entry.set_code, entry.number, entry.finish) == expected


def test_a_code_in_brackets_is_a_set_only_in_mtggoldfishs_lists():
    assert [(e.set_code, e.tags) for e in read("4 Opt [XLN]", "1 Island <264> [M21]").entries] == [
        ("XLN", ()),
        ("M21", ()),
    ]
    assert [(e.set_code, e.tags) for e in read("4 Opt [ETB]").entries] == [(None, ("ETB",))]


@pytest.mark.parametrize("form", ["{}", "// {}", "{}:", "{} (2)"])
@pytest.mark.parametrize(
    "headings",
    [
        "Commandant Compagnon Deck Réserve",
        "Kommandeur Gefährte Deck Sideboard",
        "Comandante Compagno Mazzo Sideboard",
        "Comandante Compañero Mazo Banquillo",
        "Comandante Companheiro Deck Reserva",
        "Командир Спутник Колода Сайдборд",
        "統率者 相棒 デッキ サイドボード",
        "커맨더 단짝 덱 사이드보드",
        "指挥官 行侣 套牌 备牌",
    ],
)
def test_translated_headings(headings, form):
    deck = read(*(f"{form.format(heading)}\n1 Opt\n" for heading in headings.split()))
    assert ([e.section for e in deck.entries], deck.problems) == (["commander", "companion", "main", "sideboard"], ())


def test_a_translated_word_beside_a_card_stays_a_tag():
    assert [(e.section, e.tags) for e in read("1 Opt [Reserve]").entries] == [("main", ("Reserve",))]


@pytest.mark.parametrize(("heading", "severity"), [("Sivupakka", "error"), ("// Sivupakka", "warning")])
def test_a_heading_that_is_not_known_is_reported(heading, severity):
    (problem,) = read("60 Island", "", heading, "2 Opt").problems
    assert (problem.severity, problem.line, "heading" in problem.message) == (severity, 3, True)


def test_translated_columns():
    assert [(e.count, e.name) for e in read("Quantité;Nom", "4;Opt").entries] == [(4, "Opt")]


@pytest.fixture
def cards(load, scryfall_card):
    token = {"layout": "token", "type_line": "Token Creature", "legalities": {}, "set": "ttst", "set_name": "Tokens"}
    records = [
        scryfall_card("Spark", collector_number="1", flavor_name="Big Lizard"),
        scryfall_card("Flood", collector_number="2"),
        scryfall_card("Deluge", collector_number="9", set="old", set_name="Old Set"),
        scryfall_card("Ghoul", collector_number="1", power="2", toughness="2", **token),
        scryfall_card("Ghoul", collector_number="2", power="2", toughness="2", **token),
        scryfall_card("Ghoul", collector_number="3", power="5", toughness="5", **token),
        scryfall_card("Spark", collector_number="4", power="1", toughness="1", **token),
    ]
    load(json.dumps(records))


RULES = "kind card, from card data\nkind pile:\n  cards: deck of card\npile Mine:\n  cards: list.txt\n"


@pytest.mark.usefixtures("cards")
@pytest.mark.parametrize(
    ("text", "names", "severities"),
    [
        ("1 Big Lizard // Spark", ["Spark"], []),
        ("1 Big Lizard - Spark (TST) 1", ["Spark"], []),
        ("1 Spark (Showcase) (TST) 001", ["Spark"], []),
        ("1 Spark (Showcase)", ["Spark"], ["warning"]),
        ("1 Ghoul Token (TTST) 1", ["Ghoul"], []),
        ("1 Ghoul Token (5/5) (TTST) 3", ["Ghoul"], ["warning"]),
        ("1 Étincelle (TST) 1", ["Spark"], ["warning"]),
        ("1 Étincelle (TST) 1\n1 Déluge (TST) 2", ["Spark", "Flood"], ["warning", "warning"]),
        ("1 Deluge (TST) 2", ["Deluge"], []),
        ("1 Flood // Spark", ["Flood // Spark"], ["error"]),
        ("1 Spark Token (TTST) 4", ["Spark Token"], ["error"]),
        ("1 Étincelle (TST) 77", ["Étincelle"], ["error"]),
    ],
)
def test_a_line_means_the_same_card_with_rules_and_without(tmp_path, text, names, severities):
    path, rules = write(tmp_path / "list.txt", text), write(tmp_path / "t.rules", RULES)
    for report in (run_json("deck", path), run_json("deck", path, "--rules", rules)):
        assert [card["name"] for card in report["cards"]] == names
        assert [problem["severity"] for problem in report["problems"]] == severities
    assert [problem["severity"] for problem in run_json("check", rules)["problems"]] == severities
    if "error" not in severities:
        assert run_json("eval", rules, "Mine.cards.card") == names


@pytest.mark.usefixtures("cards")
def test_a_card_of_the_rules_own_is_not_taken_for_the_real_one_with_its_number(tmp_path):
    write(tmp_path / "list.txt", "1 Own Thing (TST) 1\n1 Crue (TST) 2")
    rules = write(tmp_path / "t.rules", RULES + "card Own Thing:\n")
    assert run_json("eval", rules, "Mine.cards.card") == ["Own Thing", "Flood"]


@pytest.mark.usefixtures("real_cards")
def test_a_french_list_of_real_cards():
    text = "Deck\n4 Foudre (M11) 149\n20 Montagne (M21) 269\n\nRéserve\n2 Choc (M21) 159\n"
    report = json.loads(run("deck", "-", "--json", typed=text).stdout)
    assert [card["name"] for card in report["cards"]] == ["Lightning Bolt", "Mountain", "Shock"]
    assert report["counts"] == {"main": 24, "sideboard": 2}
