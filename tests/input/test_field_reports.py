"""Inputs that have broken other Magic and tabletop tools. The names are real, and the rest is invented."""

import json

import pytest

from support import run, run_json, write

TWO_FACED = {
    "Wear // Tear": "split",
    "Brazen Borrower // Petty Theft": "adventure",
    "Delver of Secrets // Insectile Aberration": "transform",
    "Newer Creature // Brainstorm": "adventure",
}
PLAIN = ["Brainstorm", "Gaea's Cradle", "Aether Vial", "Lim-Dûl's Vault", "Séance", "Sol Ring", "Cultivate", "Shock"]


@pytest.fixture(scope="module")
def card_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("cards")
    records = [{"name": name, "type_line": "Instant"} for name in (*PLAIN, "Krenko, Mob Boss", "Mountain")] + [
        {"name": name, "layout": layout, "card_faces": [{"name": face} for face in name.split(" // ")]}
        for name, layout in TWO_FACED.items()
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_HOME", str(home))
        assert run("cards", "import", write(home / "cards.json", json.dumps(records))).exit_code == 0
    return home


@pytest.fixture
def deck(card_home, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(card_home))

    def deck(text, encoding="utf-8"):
        (tmp_path / "list.txt").write_bytes(text.encode(encoding))
        read = run_json("deck", tmp_path / "list.txt")
        assert read["problems"] == []
        return [(card["count"], card["name"], card["section"]) for card in read["cards"]]

    return deck


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1 Sol Ring (C21) 263 *F*", ["Sol Ring"]),
        ("1 Wear/Tear\n1 Wear / Tear\n1 Wear // Tear\n1 Wear", ["Wear // Tear"] * 4),
        (
            "1 Brazen Borrower // Petty Theft\n1 Delver of Secrets / Insectile Aberration",
            ["Brazen Borrower // Petty Theft", "Delver of Secrets // Insectile Aberration"],
        ),
        ("1 brainstorm", ["Brainstorm"]),
        ("1 Gaea’s Cradle\n1 Æther Vial\n1 Lim-Dul's Vault", ["Gaea's Cradle", "Aether Vial", "Lim-Dûl's Vault"]),
    ],
    ids=["foil", "split", "two faces", "a face's namesake", "spellings"],
)
def test_each_line_is_one_card_under_its_official_name(deck, text, names):
    assert deck(text) == [(1, name, "main") for name in names]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_an_accent_in_any_encoding(deck, encoding):
    assert deck("1 Séance", encoding) == [(1, "Séance", "main")]


def test_a_category_that_is_not_in_the_deck(deck):
    listed = deck("1x Cultivate (m21) 177 [Ramp]\n1x Shock (m21) 159 [Ideas{noDeck}]")
    assert listed == [(1, "Cultivate", "main"), (1, "Shock", "left out")]


def test_headings_outrank_blank_lines(deck):
    listed = deck("Commander\n1 Krenko, Mob Boss\n\nDeck\n9 Mountain\nSIDEBOARD:\n1 Shock")
    assert listed == [(1, "Krenko, Mob Boss", "commander"), (9, "Mountain", "main"), (1, "Shock", "sideboard")]


def messages(path):
    return [(problem["line"], problem["message"]) for problem in run_json("check", path)["problems"]]


def test_a_table_names_what_is_doubled_and_what_is_missing(tmp_path):
    text = "table Vermin:\n  | d6 | result |\n  | 1-3 | Rat |\n  | 3-4 | Bat |\n  | 6 | Imp |\n"
    found = [(line, message.partition(";")[0]) for line, message in messages(write(tmp_path / "t.rules", text))]
    assert found == [(2, "no row has 5"), (4, "3 is in two rows")]


def test_a_quoted_cell_and_a_final_newline(tmp_path):
    write(tmp_path / "loot.csv", 'd2,result\n1-2,"Rope, torch and map"\n')
    path = write(tmp_path / "t.rules", "table Loot:\n  rows: loot.csv\n")
    assert run_json("eval", path, "rows(Loot).result") == ["Rope, torch and map"]


def test_a_name_declared_twice_shows_both_places(tmp_path):
    path = write(tmp_path / "t.rules", "kind trait\ntrait Swift:\ntrait Swift:\n")
    ((line, message),) = messages(path)
    assert line == 3
    assert f"see also {path}:2" in message


def test_a_misspelt_file_is_named(tmp_path):
    write(tmp_path / "traits.rules", "kind trait\n")
    path = write(tmp_path / "t.rules", "extends triats.rules\n")
    assert messages(path) == [(1, 'no ruleset is called "triats.rules"; did you mean traits.rules?')]


def test_a_comment_on_the_last_line_with_no_newline(tmp_path):
    (tmp_path / "t.rules").write_bytes(b"kind race:\r\n  life: number\r\nrace Elf:\r\n  life: 2 // tough")
    assert run_json("eval", tmp_path / "t.rules", "Elf.life") == 2
