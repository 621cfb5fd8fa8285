"""Real card data, and the names that other tools have tripped over."""

import datetime
import gzip
import json

import pytest

from rulewright.cards import CardIndex, read_decklist, resolve
from rulewright.cards.importing import import_files
from rulewright.cards.sources.items import ART_CARDS


def resolved(text, index):
    data = text.encode() if isinstance(text, str) else text
    return resolve(read_decklist(data, "list"), index.official_name, index.suggest)


def test_all_printings_gives_every_set_and_counts_the_art_cards(all_printings):
    report, _ = all_printings
    assert report.sets == 579
    assert report.files[0].skipped[ART_CARDS] == 1728 // 2  # A record for each side.
    assert report.files[0].warnings == []


def test_all_printings_holds_every_scheme_and_leveler(real_index):
    cards = list(real_index.all_cards())
    assert sum("Scheme" in card.faces[0].types for card in cards) == 70
    assert sum("Plane" in card.faces[0].types for card in cards) == 78
    assert sum(card.layout == "leveler" for card in cards) == 25
    assert all(real_index.official_name(card.name) == card.name for card in cards)
    names = sorted({card.name for card in cards})
    listed = read_decklist("\n".join(f"1 {name}" for name in names).encode(), "every card")
    assert [entry.name for entry in listed.entries] == names


@pytest.mark.parametrize(
    ("written", "official"),
    [
        ("Wear/Tear", "Wear // Tear"),
        ("Wear / Tear", "Wear // Tear"),
        ("Wear // Tear", "Wear // Tear"),
        ("Wear", "Wear // Tear"),
        ("Commit /// Memory", "Commit // Memory"),
        ("Brazen Borrower // Petty Theft", "Brazen Borrower // Petty Theft"),
        ("Delver of Secrets / Insectile Aberration", "Delver of Secrets // Insectile Aberration"),
        ("Insectile Aberration", "Delver of Secrets // Insectile Aberration"),
        ("brainstorm", "Brainstorm"),
        ("Gaea’s Cradle", "Gaea's Cradle"),
        ("Æther Vial", "Aether Vial"),
        ("Lim-Dul's Vault", "Lim-Dûl's Vault"),
        ("LIM–DÛL’S VAULT", "Lim-Dûl's Vault"),
        ("SÃ©ance", "Séance"),
        ("Kongming, “Sleeping Dragon”", 'Kongming, "Sleeping Dragon"'),
        ("Mind Flayer, the Shadow", "Arvinox, the Mind Flail"),
        ("Bruna, the Fading Light", "Bruna, the Fading Light"),
        ("Propaganda // Propaganda", "Propaganda"),
        ("Waste Land", "Waste Land"),
        ("Fire", "Fire // Ice"),
        ("Hazmat Suit (Used)", "Hazmat Suit (Used)"),
    ],
)
def test_a_name_resolves_however_it_is_written(real_index, written, official):
    deck = resolved(f"1 {written}", real_index)
    assert [(e.name, e.count) for e in deck.entries] == [(official, 1)]
    assert deck.problems == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_an_accent_survives_every_encoding(real_index, encoding):
    assert [e.name for e in resolved("1 Séance".encode(encoding), real_index).entries] == ["Séance"]


def test_a_near_miss_is_suggested_and_never_guessed(real_index):
    deck = resolved("4 Opt\n4 Lightnig Bolt\n1 Krenko", real_index)
    assert [entry.name for entry in deck.entries] == ["Opt", "Lightnig Bolt", "Krenko"]
    assert [(p.severity, p.card, p.line) for p in deck.problems] == [
        ("error", "Lightnig Bolt", 2),
        ("error", "Krenko", 3),
    ]
    assert 'Did you mean "Lightning Bolt"' in deck.problems[0].message
    assert "Krenko, Mob Boss" in deck.problems[1].message


def test_a_card_outranks_its_token(real_index):
    assert not real_index.find("Llanowar Elves").is_token
    assert real_index.find("Treasure").is_token
    assert real_index.find("Unquenchable Fury").faces[0].subtypes == ("Aura",)


def test_a_split_card_is_both_halves_and_a_double_faced_card_is_its_front(real_index):
    split, delver = real_index.find("Fire // Ice"), real_index.find("Delver of Secrets")
    assert (split.mana_value, split.colours) == (4, ("U", "R"))
    assert [(f.name, f.mana_cost, f.mana_value) for f in split.faces] == [
        ("Fire", "{1}{R}", 2),
        ("Ice", "{1}{U}", 2),
    ]
    assert (delver.mana_value, [face.power for face in delver.faces]) == (1, ["1", "3"])


def test_sets_are_found_by_code_name_or_online_code(real_index):
    worldwake = real_index.find_set("wwk")
    assert (worldwake.name, worldwake.type, worldwake.block) == ("Worldwake", "expansion", "Zendikar")
    assert worldwake.release_date == datetime.date(2010, 2, 5)
    assert real_index.find_set("WORLDWAKE") == worldwake
    assert real_index.find_set("DAR").code == "DOM"
    assert real_index.find_set("Wordwake") is None
    assert len(list(real_index.cards_in_sets(["wwk"]))) == 145
    assert real_index.sets()[0].code == "LEA"


def test_every_preconstructed_deck_resolves_but_for_its_newer_cards(shared, real_index):
    unknown = {}
    for path in (shared / "data/decks").rglob("*.txt"):
        deck = resolve(read_decklist(path.read_bytes(), path.name), real_index.official_name, lambda _: [])
        if deck.problems:
            commanders = {entry.name for entry in deck.entries if entry.section == "commander"}
            unknown[path.stem] = len({problem.card for problem in deck.problems} - commanders)
    assert unknown == {"Party Time": 10, "Death Toll": 21}


@pytest.mark.parametrize(
    ("file", "records"),
    [
        ("scryfall/mtg_ssm-cards.json", 88),
        ("scryfall/proxyprinter-cards.json", 85),
        ("scryfall/scooze-4c_cards.jsonl", 38),
        ("scryfall/scooze-test_cards.jsonl", 36),
        ("scryfall/scooze-default_cards.json", 9),
        ("cockatrice/CLB.xml", 899 - 1),  # Dusk // Dawn has a record for each half.
        ("cockatrice/DSC.xml", 378 - 5),  # Five Rooms likewise.
        ("cockatrice/tokens.xml.gz", 1009 - 2),  # Day // Night and one other marker have two sides.
    ],
)
def test_every_record_is_imported_or_counted_as_skipped(shared, home, file, records):
    (report,) = import_files(shared / "data/cards" / file).files
    assert report.cards + report.tokens + report.skipped.total() == records
    assert report.warnings == []


def test_the_halves_of_a_split_card_in_a_spoiler_file_are_joined(shared, home):
    import_files(shared / "data/cards/cockatrice/DSC.xml")
    with CardIndex.open() as index:
        card = index.find("Polluted Cistern // Dim Oubliette")
    assert (card.layout, [face.mana_cost for face in card.faces]) == ("split", ["{1}{B}", "{4}{B}"])


def test_a_set_list_gives_blocks(shared, home):
    folder = shared / "data/cards/scryfall"
    assert import_files(folder / "mtg_ssm-sets.json", folder / "mtg_ssm-cards.json").sets == 42
    with CardIndex.open() as index:
        assert index.find_set("BOK").block == "Kamigawa"


def test_every_face_in_the_set_files_agrees_with_its_source(shared, home):
    paths = sorted((shared / "data/cards/mtgjson5-sets").iterdir())
    assert import_files(*paths).sets == 16
    records = [card for path in paths for card in json.loads(gzip.decompress(path.read_bytes()))["data"]["cards"]]
    assert len(records) == 3504
    with CardIndex.open() as index:
        for record in records:
            card = index.find(record["name"])
            (face,) = (face for face in card.faces if face.name == record.get("faceName", record["name"]))
            assert [list(face.supertypes), list(face.types), list(face.subtypes), set(face.colours)] == [
                record["supertypes"],
                record["types"],
                record["subtypes"],
                set(record["colors"]),
            ]
            assert card.mana_value == record["manaValue"] or record.get("side") == "b"
            printings = {(each.set_code, each.number, each.rarity) for each in card.printings}
            assert (record["setCode"], record["number"], record["rarity"]) in printings
