"""Looking up just the names in a list, against a stand-in for Scryfall."""

import json
import time
from itertools import pairwise

import pytest

from rulewright.cards import CardIndex, scryfall_api
from rulewright.cards.index import lookup
from scryfall_mock import CARDS, SETS, ScryfallMock, printing
from support import run, run_json, write

RULES = """
    kind set, from set data:
      block: text = ""

    kind printing:
      set: set
      rarity: text = ""

    kind card, from card data:
      printings: list of printing

    card Pebble:

    kind shopper:
      basket: deck of card
      mascot: optional card
      rule Commons "{line.card} is no common" for each line in basket:
        none(line.card.printings) or "common" in line.card.printings.rarity
      advice Marsh "{line.card} is from the marsh" for each line in basket:
        "Marsh" not in line.card.printings.set.block

    shopper Ann:
    """


@pytest.fixture
def scryfall(home, monkeypatch):
    monkeypatch.setattr(scryfall_api, "SECONDS_BETWEEN_REQUESTS", 0)
    with ScryfallMock() as mock:
        monkeypatch.setenv("RULEWRIGHT_SCRYFALL", mock.address)
        yield mock


@pytest.fixture
def rules(tmp_path):
    return write(tmp_path / "shop.rules", RULES)


@pytest.fixture
def judged(rules, scryfall):
    def judged(text, *options):
        return json.loads(run("deck", "-", "--rules", rules, "--json", *options, typed=text).stdout)

    return judged


def messages(report):
    return [problem["message"] for problem in report["problems"]]


@pytest.mark.parametrize(
    "text",
    [
        "4 Moss Piper\n1 Pebble",
        "1 Reed Dancer",
        "1 Ebb // Flow",
        "1 ebb/flow",
        "1 Flow",
        "1 Heron’s Page",
        '1 Wick, "the Damp"',
        "1 Moss Piper (Full Art)",
        "1 Sir Stilts (FEN) 3",
        "1 Danseuse (FNS) 002",
        "1 Moss Piper (FEN) 2\n1 Page du héron (FEN) 3",
        "1 Moss Piper\n1 Moss Pipper",
    ],
)
def test_names_alone_give_the_verdict_of_the_full_data(text, judged, home, load):
    by_names = judged(text, "--look-up")
    (home / "cards.sqlite").unlink()
    load(json.dumps([*SETS, *CARDS]))
    assert by_names == judged(text) and by_names["legal"] is not None


def test_nothing_is_sent_without_agreement(rules, scryfall):
    result = run("deck", "-", "--rules", rules, typed="1 Moss Piper\n2 moss piper\n1 Pebble")
    assert "To send 1 name that the card data lacks to Scryfall, add --look-up." in result.stderr
    assert "Not judged" in result.stdout and scryfall.requests == []


@pytest.mark.parametrize(("typed", "verdict"), [("y\n", "Legal for Ann"), ("n\n", "Not judged"), ("\n", "Not judged")])
def test_a_terminal_is_shown_the_names_and_asked(typed, verdict, rules, scryfall, tmp_path, monkeypatch):
    monkeypatch.setattr("rulewright.commands.deck._is_at_a_terminal", lambda: True)
    result = run("deck", write(tmp_path / "list.txt", "1 Moss Piper"), "--rules", rules, typed=typed)
    assert 'lacks "Moss Piper"' in result.stderr and f"Send 1 name to {scryfall.address}" in result.stderr
    assert verdict in result.stdout and bool(scryfall.requests) == (typed == "y\n")


def test_only_what_is_lacking_is_sent_and_only_once_a_day(judged, scryfall, monkeypatch):
    judged("1 Pebble\n1 Moss Piper (M11) 1\n1 Nonesuch", "--look-up")
    judged("1 Moss Piper\n1 Nonesuch\n1 Ebb // Flow", "--look-up")
    assert scryfall.identifiers == [{"name": "Moss Piper"}, {"name": "Nonesuch"}, {"name": "Ebb"}]
    assert [each.path for each in scryfall.requests].count("/sets") == 1
    tomorrow = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    judged("1 Moss Piper\n1 Nonesuch", "--look-up")
    assert scryfall.identifiers[3:] == [{"name": "Nonesuch"}]


def test_a_long_list_keeps_to_the_batches_the_pace_and_the_headers(home):
    names = [f"Sprout {number}" for number in range(80)]
    cards = [printing(name, code, str(at)) for at, name in enumerate(names) for code in ("m11", "fen", "bog")]
    with ScryfallMock(cards) as scryfall:
        result = run("deck", "-", "--look-up", "--api", scryfall.address, typed="\n".join(f"1 {n}" for n in names))
    assert "Found 80 of 80 names." in result.stderr and "No errors" in result.stdout
    asked = scryfall.requests
    assert [len(json.loads(each.body)["identifiers"]) for each in asked if each.body] == [75, 5]
    assert [each.query["page"] for each in asked if each.query] == ["1", "2", "1"]
    assert min(later.time - earlier.time for earlier, later in pairwise(asked)) >= 0.5
    assert all(each.headers["user-agent"].startswith("Rulewright/") for each in asked)
    with CardIndex.open() as index:
        assert {len(index.find(name).printings) for name in names} == {3}


def test_being_told_to_slow_down_stops_every_request_for_half_a_minute(scryfall, monkeypatch):
    scryfall.replies["/cards/collection"] = 429, {"object": "error"}
    for _ in range(2):
        assert "Try again in 30 seconds" in run("deck", "-", "--look-up", typed="1 Moss Piper").stderr
    assert len(scryfall.requests) == 1
    scryfall.replies.clear()
    later = time.time() + 31
    monkeypatch.setattr(time, "time", lambda: later)
    assert "Found 1 of 1 name." in run("deck", "-", "--look-up", typed="1 Moss Piper").stderr


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        ("/cards/collection", (200, b"<html>")),
        ("/cards/collection", (200, {"data": []})),
        ("/sets", (500, b"")),
        ("/cards/search", (404, {"object": "error"})),
        ("/cards/search", (200, {"data": CARDS[2:3]})),
        ("/cards/search", (200, {"data": CARDS[:1], "total_cards": 2})),
        ("/cards/search", (200, {"data": CARDS[:1], "has_more": True})),
        ("/cards/search", (200, {"data": [CARDS[0], CARDS[1] | {"rarity": []}]})),
    ],
)
def test_an_answer_that_falls_short_gives_no_verdict(path, reply, judged, scryfall):
    scryfall.replies[path] = reply
    result = run("deck", "-", "--look-up", typed="1 Moss Piper")
    assert result.exit_code == 1 and f"{scryfall.address}{path}" in result.stderr
    assert judged("1 Moss Piper")["legal"] is None


def test_an_address_that_does_not_answer_is_named(home):
    with ScryfallMock() as gone:
        pass
    result = run("deck", "-", "--look-up", "--api", gone.address, typed="1 Moss Piper")
    assert result.exit_code == 1 and f"Cannot reach {gone.address}" in result.stderr


def test_a_whole_collection_is_left_to_the_bulk_file(scryfall):
    result = run("deck", "-", "--look-up", typed="\n".join(f"1 Sprout {number}a" for number in range(1001)))
    assert "too many to look up" in result.stderr and scryfall.requests == []


def test_a_name_that_was_never_asked_for_is_not_denied(judged, rules):
    judged("1 Moss Piper\n1 Nonesuch", "--look-up")
    assert judged("1 Reed Dancer")["legal"] is None
    assert "holds only some cards" in messages(judged("1 Reed Dancer"))[0]
    assert "1 line were not checked" in run("deck", "-", typed="1 Reed Dancer\n1 Moss Piper").stdout
    assert "has not been looked up" in run("cards", "show", "Reed Dancer").stderr
    for name, code in (("Reed Dancer", "no-card-data"), ("Nonesuch", "unknown-name")):
        write(rules, f"{RULES}\n    shopper Bo:\n      basket:\n        1 {name}\n")
        assert [problem["code"] for problem in run_json("check", rules)["problems"]] == [code]


def test_a_card_that_is_here_does_not_pass_for_one_that_is_not(judged):
    judged("1 Mire\n1 Moss Piper", "--look-up")
    # Mire's other half is called this too.
    assert judged("1 Reed Dancer")["cards"][0]["name"] == "Reed Dancer"
    with_a_wrong_number = "1 Heron's Page (M11) 1"
    assert judged(with_a_wrong_number)["legal"] is None
    assert judged(with_a_wrong_number, "--look-up")["cards"][0]["name"] == "Heron's Page"


def test_a_namesake_that_came_unasked_does_not_answer_to_its_other_face(judged):
    with ScryfallMock([*CARDS, printing("Ebb", "bog", "8")]) as scryfall:
        judged("1 Ebb", "--look-up", "--api", scryfall.address)
    assert judged("1 Ebb // Flow")["legal"] is True
    assert judged("1 Flow")["legal"] is None


def test_a_card_that_the_owner_names_is_said_to_be_unchecked(judged, rules):
    write(rules, f"{RULES.rstrip()}\n      mascot: Reed Dancer\n")
    assert messages(judged("1 Pebble\n1 Ebb", "--look-up"))[0].startswith(
        'Ann names "Reed Dancer", which was not checked'
    )
    assert "not checked" not in str(judged("1 Reed Dancer", "--look-up"))


def test_rules_never_draw_on_the_few_cards_that_were_looked_up(judged, rules, load):
    def drawn():
        values = ("has_card_data()", "imported(card)", 'printed_in("M11", card)', 'printed_in("BOG", card)')
        return [run_json("eval", rules, value) for value in values]

    judged("1 Moss Piper\n1 Reed Dancer", "--look-up")
    assert drawn() == [False, [], [], []]
    load(json.dumps(CARDS[:1]))
    assert drawn() == [True, ["Moss Piper"], ["Moss Piper"], []]


def test_the_index_is_partial_until_a_full_import(judged, load, monkeypatch):
    monkeypatch.setattr(lookup, "_CARDS_OF_A_FULL_IMPORT", 5)
    judged("1 Moss Piper", "--look-up")
    load(json.dumps(CARDS[2:3]))
    assert judged("1 Nonesuch")["legal"] is None
    load(json.dumps(CARDS))
    assert "No card is called" in messages(judged("1 Nonesuch"))[0]
