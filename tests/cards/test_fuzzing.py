"""Whatever the readers are given, they return a result or a located error."""

import gzip
import io
import json
import lzma
import re
from contextlib import suppress
from functools import partial

from hypothesis import example, given
from hypothesis import strategies as st

from input.damage import RANDOM, damaged_bytes, examples
from rulewright.cards import name_key, read_decklist
from rulewright.cards.sources.files import read_source
from rulewright.support.errors import RulewrightError

quick = examples(250)

PIECES = [
    *'\n\n\n ,;\t"[]()|#*^:/{}x=<>²',
    *("4 ", "0", "Opt", "SB: ", "Deck", "Commander", "[metadata]", "About", "{noDeck}", "(M21) 1", "é"),
    *("Count,Name,Board\n", "<Deck>", "</Deck>", '<Cards Quantity="', '" Name="', '"/>', "<zone>", "&"),
]
LISTS = [
    "About\nName Tunes\n\nCommander\n1 Tune (TST) 1\n\nDeck\n4 Hum (TST) 2p *F* #Ramp\n\nSideboard\n1 Stir // Sip",
    "1x Tune (tst) 1 *F* [Commander{top}] ^Have,#37d67a^\n4x Hum (tst) 2 [Maybeboard{noDeck},Ramp]",
    "[metadata]\nName=Tunes\n[Main]\n4 Hum|TST|2\n[Schemes]\n1 Plot+|TST",
    "NAME:Tunes\n4 [TST:2] Hum\nSB: 1 [TST:*] Tune\nLAYOUT MAIN:(1,1)",
    '<Deck><NetDeckID>0</NetDeckID>\n<Cards Quantity="4" Sideboard="false" Name="Hum" /></Deck>',
    '<?xml version="1.0"?><cockatrice_deck><zone name="side"><card number="4" name="Hum"/></zone></cockatrice_deck>',
    'Board,Qty,Name,Printing,Foil,Commander\nmain,4,"Hum, Hum",TST,foil,False\nside,1,Tune,TST,,True',
    "Tunes;;\nname;Color Category;maybeboard\nHum;u;false\nTotal;;",
]
SAMPLES = [
    b'{"data": {"TST": {"code": "TST", "cards": [{"name": "Tune", "type": "Instant", "manaValue": 1}]}}}',
    b'{"object": "card", "name": "Tune", "type_line": "Instant", "cmc": 1.0}\n' * 2,
    b'<?xml version="1.0" encoding="UTF-8"?><cockatrice_carddatabase><cards><card><name>Tune</name>'
    b"<cmc>1</cmc></card></cards></cockatrice_carddatabase>",
]
FIELDS = st.sampled_from(
    ["name", "layout", "side", "number", "colors", "cmc", "manaValue", "manaCost", "card_faces", "legalities",
     "identifiers", "set", "rarity", "keywords", "cards", "code", "object", "released_at", "type_line"]
)  # fmt: skip
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=3),
    max_leaves=4,
)


def check_card_data(data):
    try:
        list(read_source(io.BytesIO(data), "the file"))
    except RulewrightError as error:
        assert "the file" in str(error)


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text())
def test_any_text_gives_cards_or_located_problems(text):
    with suppress(RulewrightError):
        deck = read_decklist(text.encode(), "list")
        assert deck.entries or deck.problems
        assert all(entry.name and entry.count > 0 for entry in deck.entries)
        assert all(1 <= each.line <= len(text) + 1 for each in (*deck.entries, *deck.problems))


@examples(600)
@given(st.sampled_from(LISTS), RANDOM)
def test_a_damaged_list_of_each_format_gives_cards_or_located_problems(text, random):
    pieces = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(random.randint(1, 4)):
        pieces[random.randrange(len(pieces))] = random.choice(["", "9" * 5000, *PIECES, *pieces])
    with suppress(RulewrightError):
        deck = read_decklist("".join(pieces).encode(), "list")
        assert deck.entries or deck.problems
        assert all(each.line for each in (*deck.entries, *deck.problems))


@quick
@given(st.binary())
def test_any_bytes_give_a_list_or_a_message_that_names_the_file(data):
    try:
        deck = read_decklist(data, "the file")
    except RulewrightError as error:
        assert "the file" in str(error)
    else:
        assert deck.entries or deck.problems


@quick
@given(st.text("abc 12()[]*|^#,x", max_size=20))
def test_a_line_with_a_count_is_never_dropped(rest):
    deck = read_decklist(f"4 Opt\n3 Z{rest}\n9 Island".encode(), "list")
    assert 2 in {each.line for each in (*deck.entries, *deck.problems)}


@quick
@given(st.sampled_from(SAMPLES), st.sampled_from([bytes, partial(gzip.compress, mtime=0), lzma.compress]), RANDOM)
def test_damaged_card_data_is_read_or_refused_by_name(sample, compress, random):
    check_card_data(damaged_bytes(random, compress(sample)))


@quick
@given(st.dictionaries(FIELDS, VALUES, max_size=3))
def test_a_record_with_odd_fields_is_read_or_refused_by_name(fields):
    record = {"object": "card", "name": "Tune"} | fields
    for document in ([record], {"data": {"Tune": [record]}}, {"data": {"code": "T", "cards": [record]}}):
        check_card_data(json.dumps(document).encode())


@quick
@given(st.text("aeÆéûÛ'’\"/-– ,", max_size=12))
@example("/ /")
def test_a_key_is_its_own_key(name):
    assert name_key(name_key(name)) == name_key(name)
