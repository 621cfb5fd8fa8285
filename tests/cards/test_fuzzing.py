"""Whatever the readers are given, they return a result or a located error."""

import gzip
import io
import json
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulewright.cards import name_key, read_decklist
from rulewright.cards.source_files import read_source
from rulewright.support.errors import RulewrightError

quick = settings(
    max_examples=250, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

PIECES = [
    *'\n\n\n ,;\t"[]()|#*^:/{}x=<>²',
    *("4 ", "0", "Opt", "SB: ", "Deck", "Commander", "[metadata]", "About", "{noDeck}", "(M21) 1", "é"),
    *("Count,Name,Board\n", "<Deck>", "</Deck>", '<Cards Quantity="', '" Name="', '"/>', "<zone>", "&"),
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
@given(
    st.sampled_from([*SAMPLES, *(gzip.compress(s, mtime=0) for s in SAMPLES)]),
    st.integers(0, 160),
    st.integers(0, 9),
    st.binary(max_size=4),
)
def test_damaged_card_data_is_read_or_refused_by_name(sample, start, length, patch):
    check_card_data(sample[:start] + patch + sample[start + length :])


@quick
@given(st.dictionaries(FIELDS, VALUES, max_size=3))
def test_a_record_with_odd_fields_is_read_or_refused_by_name(fields):
    record = {"object": "card", "name": "Tune"} | fields
    for document in ([record], {"data": {"Tune": [record]}}, {"data": {"code": "T", "cards": [record]}}):
        check_card_data(json.dumps(document).encode())


@quick
@given(st.text("aeÆéûÛ'’\"/-– ,", max_size=12))
def test_a_key_is_its_own_key(name):
    assert name_key(name_key(name)) == name_key(name)
