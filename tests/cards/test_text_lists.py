import pytest

from rulewright.cards import DeckEntry, read_decklist, resolve, write_decklist
from rulewright.support.errors import RulewrightError


def read(*lines):
    return read_decklist("\n".join(lines).encode(), "list")


def cards(deck):
    return [(entry.count, entry.name, entry.section) for entry in deck.entries]


def problems(deck):
    return [(problem.severity, problem.line) for problem in deck.problems]


@pytest.mark.parametrize(
    ("line", "name", "fields"),
    [
        ("1 Sol Ring (C21) 263 *F*", "Sol Ring", {"set_code": "C21", "number": "263", "finish": "foil"}),
        ("1 Opt (PXLN) 243p *E*", "Opt", {"set_code": "PXLN", "number": "243p", "finish": "etched"}),
        (
            "1 Opt (PLST) ELD-59 #!Card Draw #Cheap",
            "Opt",
            {"set_code": "PLST", "number": "ELD-59", "tags": ("Card Draw", "Cheap")},
        ),
        (
            "1x Sol Ring (c21) 263 [Ramp,Artifact] ^Have,#37d67a^",
            "Sol Ring",
            {"set_code": "C21", "number": "263", "tags": ("Ramp", "Artifact")},
        ),
        ("1x Shock [Ideas{noDeck}]", "Shock", {"section": "left out", "tags": ("Ideas",)}),
        ("1x Shock [Maybeboard{noDeck}{noPrice},Ramp]", "Shock", {"section": "left out", "tags": ("Ramp",)}),
        ("1x Shock [Sideboard]", "Shock", {"section": "sideboard"}),
        ("1x Krenko, Mob Boss [Commander{top}]", "Krenko, Mob Boss", {"section": "commander"}),
        ("1x Krenko, Mob Boss *CMDR*", "Krenko, Mob Boss", {"section": "commander"}),
        ("COMMANDER: 1 Krenko, Mob Boss", "Krenko, Mob Boss", {"section": "commander"}),
        (
            "1 Rotting Legion [Guardian, Regenerator 2]",
            "Rotting Legion",
            {"tags": ("Guardian", "Regenerator 2")},
        ),
        (
            "1 Shock [foil] [M21:159] [Priority]",
            "Shock",
            {"set_code": "M21", "number": "159", "finish": "foil", "tags": ("Priority",)},
        ),
        ("1 Swamp [DSK:*]", "Swamp", {"set_code": "DSK"}),
        ("SB: 1 [M21:159] Shock", "Shock", {"section": "sideboard", "set_code": "M21", "number": "159"}),
        ("1 Sol Ring|ECC|2", "Sol Ring", {"set_code": "ECC"}),
        ("1 Opt (DAR) 60", "Opt", {"set_code": "DOM", "number": "60"}),
        ("1 Circle of Protection: Red", "Circle of Protection: Red", {}),
        ("1 Hazmat Suit (Used) (UST) 57", "Hazmat Suit (Used)", {"set_code": "UST", "number": "57"}),
        ("1 X Marks the Spot", "X Marks the Spot", {}),
        ("1 1996 World Champion", "1996 World Champion", {}),
        ("1 Opt # the best card", "Opt", {}),
    ],
)
def test_what_a_site_adds_to_a_name_is_taken_apart(line, name, fields):
    deck = read(line)
    assert (deck.entries, deck.problems) == ((DeckEntry(name, 1, line=1, **fields),), ())


@pytest.mark.parametrize(
    "line",
    [
        "4x Kaya, Ghost",
        "4 x Kaya, Ghost",
        "x4 Kaya, Ghost",
        "Kaya, Ghost x4",
        "- 4 Kaya, Ghost",
        "4\u00a0Kaya, Ghost ",
        "4\tKaya, Ghost\t\t",
        '"4 Kaya, Ghost",,',
        '4,"Kaya, Ghost"',
        "4;Kaya, Ghost",
        '"Kaya, Ghost",4',
    ],
)
def test_a_count_is_read_as_people_and_spreadsheets_write_it(line):
    deck = read(line)
    assert (cards(deck), deck.problems) == ([(4, "Kaya, Ghost", "main")], ())


@pytest.mark.parametrize(
    ("text", "sections"),
    [
        ("Commander;1 Krenko;;Deck;9 Mountain;SIDEBOARD:;1 Shock", "commander main sideboard"),
        ("// COMMANDER;1 Krenko;;9 Mountain", "commander main"),
        ("Commander;;1 Tana;;1 Tymna;;Deck;;9 Mountain", "commander commander main"),
        ("About;Name Burn;;Companion;1 Obosh;;Deck;9 Mountain;;4 Shock", "companion main main"),
        (";4 Opt;;;1 Shock;;", "main sideboard"),
        ("4 Opt;;1 Shock;SB: 1 Duress", "main main sideboard"),
        ("Creatures (4);4 Bear;;Lands:;9 Forest;;Sideboard (1);Instants;1 Fog", "main main sideboard"),
        ("// Fast;4 Bear;;// Slow;2 Wurm", "main main"),
        ("4 Bear [Cautious];;2 Wurm", "main main"),
        ("4 Opt;// 1 Sideboard;1 Shock", "main sideboard"),
        (
            "[metadata];Name=X;[MAIN];1 Opt;[schemes];1 Plot;[Planes];1 Naya;[Avatar];1 Me",
            "main schemes planes avatar",
        ),
    ],
)
def test_headings_outrank_blank_lines(text, sections):
    deck = read(*text.split(";"))
    assert ([entry.section for entry in deck.entries], deck.problems) == (sections.split(), ())


@pytest.mark.parametrize(
    ("text", "sections"),
    [
        ("4 Bear;;4 Fog;;9 Forest", "main main main"),
        ("1 Krenko;;99 Mountain", "main main"),
        ("38 Rats;;22 Swamp", "main sideboard"),
    ],
)
def test_doubtful_blank_lines_are_warned_of(text, sections):
    deck = read(*text.split(";"))
    assert [entry.section for entry in deck.entries] == sections.split()
    assert problems(deck) == [("warning", 3)]


@pytest.mark.parametrize("line", ["Shock", "4", "-2 Shock", "1.5 Shock", "4 Shock [Burn", "4,Shock,M21", "4 [M21:1]"])
def test_a_line_that_is_not_understood_is_reported_with_its_number(line):
    deck = read("4 Opt", line, "9 Island")
    assert ([entry.name for entry in deck.entries], problems(deck)) == (["Opt", "Island"], [("error", 2)])


def test_a_title_and_a_count_of_zero_are_warned_of():
    deck = read("2026 league deck", "", "4 Opt", "0 Shock")
    assert (deck.title, cards(deck)) == ("2026 league deck", [(4, "Opt", "main")])
    assert problems(deck) == [("warning", 1), ("warning", 4)]


def test_a_list_of_bare_names_is_one_of_each():
    deck = read("Opt", "Krenko, Mob Boss")
    assert cards(deck) == [(1, "Opt", "main"), (1, "Krenko, Mob Boss", "main")]
    assert problems(deck) == [("warning", 1)]


def test_a_code_fence_is_not_part_of_the_list():
    deck = read("```text", "4 Opt", "```")
    assert (cards(deck), deck.problems) == ([(4, "Opt", "main")], ())


def test_an_empty_list_is_an_error():
    assert problems(read("// nothing yet")) == [("error", 1)]


@pytest.mark.parametrize("data", [b"PK\x03\x04abc", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", b'{"cards": []}'])
def test_a_file_that_is_no_list_is_refused_by_name(data):
    with pytest.raises(RulewrightError, match=r"^my-deck is "):
        read_decklist(data, "my-deck")


def test_resolving_keeps_each_line_and_the_name_as_written():
    deck = resolve(
        read("1 opt", "1 OPT", "1 Opp", "Maybeboard", "1 Zzz"),
        {"opt": "Opt", "OPT": "Opt"}.get,
        lambda _: ["Opt"],
    )
    assert [e.name for e in deck.entries][:3] == ["Opt", "Opt", "Opp"]
    assert problems(deck) == [("error", 3), ("warning", 5)]


def test_a_list_is_written_with_the_headings_that_sites_know():
    deck = read("SB: 1 Fog", "4x Opt (xln) 65 *F* [Draw]", "1 Krenko *CMDR*", "1 Shock [Ideas{noDeck}]")
    assert write_decklist(deck) == (
        "Commander\n1 Krenko\n\nDeck\n4 Opt (XLN) 65 *F*\n\nSideboard\n1 Fog\n\nMaybeboard\n1 Shock\n"
    )
    assert "4 Opt (XLN) 65 *F* [Draw]\n" in write_decklist(deck, with_tags=True)


def test_phenomena_are_part_of_the_planar_deck():
    deck = read_decklist(b"4 Opt\n\nPhenomena\n1 Time Distortion\n\nPlanes\n1 Naya\n", "list")
    assert ([entry.section for entry in deck.entries], deck.problems) == (["main", "planes", "planes"], ())
