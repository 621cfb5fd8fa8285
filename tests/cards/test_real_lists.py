"""Lists as real sites and programs wrote them."""

import csv
import re
from collections import Counter

import pytest

from rulewright.cards import read_decklist, write_decklist

# File -> its rows of cards, its format, and the copies outside the main deck.
EXPORTS = {
    "archidekt/collection.csv": (43, "archidekt csv", {}),
    "archidekt/katara-ally-tribal.txt": (84, "archidekt", {"commander": 1}),
    "archidekt/rashmi-and-ragavan-treasures.txt": (95, "archidekt", {"commander": 1}),
    "arena/about-header.txt": (3, "arena", {}),
    "arena/doom-companion.txt": (35, "arena", {"companion": 1, "sideboard": 15}),
    "arena/testdeck.mtga": (9, "arena", {"sideboard": 4}),
    "cockatrice/Fungus Master.cod": (16, "cockatrice", {"sideboard": 2}),
    "cockatrice/Power and Profit.cod": (44, "cockatrice", {"sideboard": 15}),
    "cockatrice/edh-Pirates.cod": (97, "cockatrice", {}),
    "cockatrice/edh-Simple Gobbo.cod": (68, "cockatrice", {}),
    "cubecobra/MTGOVintageCube.csv": (540, "cubecobra csv", {}),
    "cubecobra/ThePauperCube.csv": (450, "cubecobra csv", {}),
    "forge/Death and Taxes.dck": (33, "forge", {"sideboard": 15}),
    "forge/Elves.dck": (28, "forge", {"sideboard": 15}),
    "forge/Slivers-EDH.dck": (100, "forge", {"commander": 1}),
    "manabox/collection.csv": (3743, "manabox csv", {}),
    "manabox/list.csv": (42, "manabox csv", {}),
    "moxfield/aragorn-main-deck.txt": (97, "moxfield", {}),
    "moxfield/collection.csv": (43, "moxfield csv", {}),
    "moxfield/pauper-cube.csv": (445, "moxfield csv", {}),
    "mtgo/BW Starfield.dek": (32, "mtgo dek", {"sideboard": 15}),
    "mtgo/Deck - Prismari Midrange.txt": (27, "text", {"sideboard": 15}),
    "mtgo/Deck - Sharuum.dek": (100, "mtgo dek", {"sideboard": 1}),
    "scryfall/3-amigos.csv": (93, "scryfall csv", {"commander": 2, "sideboard": 1}),
    "xmage/Burn.dck": (20, "xmage", {"sideboard": 15}),
}


def copies_in(path):
    """A count that shares no code with the readers."""
    text = path.read_text("utf-8-sig")
    if path.suffix == ".csv":
        rows = csv.DictReader(text.splitlines())
        return sum(int(row.get("Count") or row.get("count") or row.get("Quantity") or 1) for row in rows)
    pattern = r'(?:Quantity|number)="(\d+)"' if text.startswith("<") else r"(?m)^(?:SB: )?(\d+)x? "
    return sum(map(int, re.findall(pattern, text)))


def sizes(deck):
    return {entry.section: deck.size(entry.section) for entry in deck.entries}


def cards_of(deck):
    return Counter((e.name, e.count, e.section, e.set_code, e.number, e.finish) for e in deck.entries)


def test_every_export_has_a_case(shared):
    folder = shared / "data/exports"
    assert {path.relative_to(folder).as_posix() for path in folder.glob("*/*")} == set(EXPORTS)


@pytest.mark.parametrize("file", EXPORTS)
def test_an_export_is_read_with_the_right_counts_and_written_back(shared, file):
    rows, format, outside = EXPORTS[file]
    path = shared / "data/exports" / file
    deck = read_decklist(path.read_bytes(), "list")
    assert (len(deck.entries), deck.format, deck.problems) == (rows, format, ())
    assert sizes(deck) == {"main": copies_in(path) - sum(outside.values()), **outside}
    assert cards_of(read_decklist(write_decklist(deck).encode(), "written")) == cards_of(deck)


def test_every_preconstructed_deck_is_read_with_the_right_counts(shared):
    headings = {"Scheme Deck": "schemes", "Planar Deck": "planes", "Display Commander": "left out"}
    paths = list((shared / "data/decks").rglob("*.txt"))
    assert len(paths) == 50
    for path in paths:
        expected, section = Counter(), "main"
        for line in path.read_text("utf-8").splitlines():
            section = headings.get(line, section)
            if line.startswith("COMMANDER:"):
                expected["commander"] += int(line.split()[1])
            elif line[:1].isdigit():
                expected[section] += int(line.split()[0])
        deck = read_decklist(path.read_bytes(), path.name)
        assert (sizes(deck), deck.problems) == (expected, ()), path
        assert not any(entry.tags or "[" in entry.name for entry in deck.entries), path
