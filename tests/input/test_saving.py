"""Packs and tables as people, Windows, macOS and spreadsheets save them."""

import json
import unicodedata
import zipfile

import pytest

from support import run, run_json, write

RULES = "table Finds:\n  rows: lists\\Trésor.csv\nlet total = Finds[1].coins + bonus\n"
FINDS = "d1,coins\n1,7\n"
BONUS = "let bonus = 1\n"
APART = unicodedata.normalize("NFD", "Trésor")
LAYOUTS = {
    "plain": {"a.rules": RULES, "b.rules": BONUS, "lists/Trésor.csv": FINDS},
    "capitals": {"A.RULES": RULES, "b.Rules": BONUS, "Lists/TRÉSOR.CSV": FINDS},
    "notepad": {"a.rules.txt": RULES, "more/b.rules.TXT": BONUS, "lists/Trésor.csv": FINDS, "notes.txt": "?"},
    "macos": {
        **{"a.rules": RULES, "b.rules": BONUS, f"lists/{APART}.csv": FINDS},
        **dict.fromkeys(["._a.rules", ".DS_Store", "__MACOSX/a.rules", "~$a.rules"], "\0\5"),
    },
}


def folder_of(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        write(path / name, text)
    return path


def zip_of(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_folder(tmp_path, layout):
    assert run_json("eval", folder_of(tmp_path / "caves", LAYOUTS[layout]), "total") == 8


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("before", "slash"), [("", "/"), ("./", "/"), ("caves/", "/"), ("caves/", "\\")])
def test_a_zip(tmp_path, layout, before, slash):
    files = {(before + name).replace("/", slash): text for name, text in LAYOUTS[layout].items()}
    assert run_json("eval", zip_of(tmp_path / "Caves.ZIP", files), "total") == 8


def test_a_zip_whose_names_are_in_utf_8_and_do_not_say_so(tmp_path):
    path = zip_of(tmp_path / "caves.zip", {"a.rules": RULES + BONUS, "lists/Tr__sor.csv": FINDS})
    path.write_bytes(path.read_bytes().replace(b"Tr__sor", "Trésor".encode()))
    assert run_json("eval", path, "total") == 8


@pytest.mark.parametrize("saved", ["bonus.rules.txt", "Bonus.RULES"])
@pytest.mark.parametrize("named", ["bonus", "bonus.rules"])
def test_a_file_is_found_under_the_name_that_its_author_meant(tmp_path, saved, named):
    write(tmp_path / saved, BONUS)
    assert run_json("eval", tmp_path / named, "bonus") == 1
    assert run_json("eval", write(tmp_path / "t.rules", f"extends {named}\n"), "bonus") == 1
    assert run("check", tmp_path / saved).stdout == "Bonus: no errors.\n"


def test_a_name_whose_accents_are_stored_apart(tmp_path):
    together = 'kind find:\n  coins: number\nfind Trésor:\n  coins: 7\nkind gift\npattern gift "take (find: find)"\n'
    apart = f"kind boon:\n  text: wording of gift\nboon Luck:\n  text: Take {APART}.\nlet total = {APART}.coins\n"
    path = write(tmp_path / "t.rules", together + apart)
    assert run_json("eval", path, "[total, count(Luck.text)]") == [7, 1]


def test_two_files_that_differ_only_in_case_are_not_chosen_between(tmp_path):
    files = {"a.rules": "table T:\n  rows: t.csv\n", "T.csv": FINDS, "t.CSV": FINDS}
    assert "t.csv could be T.csv or t.CSV" in run("check", zip_of(tmp_path / "t.zip", files)).stdout


def test_a_folder_round_the_pack_is_pointed_out(tmp_path):
    folder_of(tmp_path / "download/caves", LAYOUTS["plain"])
    assert f"Did you mean {tmp_path / 'download/caves'}?" in run("check", tmp_path / "download").stderr


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_a_pack_that_is_sent_with_its_base_inside(tmp_path, pack):
    path = pack(tmp_path / "both.zip", {"bonus.rules": BONUS, "caves.rules": "extends bonus\n"})
    (problem,) = run_json("check", path)["problems"]
    assert "bonus is already a part of" in problem["message"]


def test_a_bundled_name_means_the_bundled_rules_and_a_namesake_is_warned_of(tmp_path, monkeypatch):
    monkeypatch.chdir(folder_of(tmp_path, {"tower-defense/own.rules": BONUS}))
    write(tmp_path / "theirs.rules", "extends tower-defense\n")
    write(tmp_path / "mine.rules", "extends ./tower-defense\n")
    for name in ("tower-defense", "theirs"):
        (problem,) = run_json("check", name)["problems"]
        assert (problem["severity"], problem["code"]) == ("warning", "ambiguous")
        assert "./tower-defense" in problem["message"]
    assert [run_json("eval", name, "bonus") for name in ("./tower-defense", "mine")] == [1, 1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"{\\rtf1\\ansi let bonus = 1}", "is a document"),
        (b"PK\x03\x04word/document.xml", "is a document"),
        (BONUS.encode("utf-16-le"), "Save it as UTF-8"),
        (BONUS.encode("utf-32"), "Save it as UTF-8"),
    ],
)
def test_what_is_not_text_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "t.rules").write_bytes(data)
    assert cause in run("check", tmp_path / "t.rules").stderr


@pytest.fixture
def table(tmp_path):
    def table(text):
        write(tmp_path / "t.csv", text)
        return write(tmp_path / "t.rules", "table Loot:\n  rows: t.csv\n")

    return table


def faults(path):
    return [(problem["line"], problem["code"]) for problem in run_json("check", path)["problems"]]


@pytest.mark.parametrize("cells", [("1,5", "0,25"), ("1.2E+03", "3E+00"), ("1 200", "2 400"), ("1,200", "2,500")])
def test_a_whole_column_of_a_spreadsheets_numbers_does_not_become_text(table, cells):
    assert faults(table("d2;coins\n1;{}\n2;{}\n".format(*cells))) == [(2, "bad-value"), (3, "bad-value")]


def test_a_typographic_minus_is_a_minus(table):
    assert run_json("eval", table("d3,coins\n1,−2\n2,1\n3,4\n"), "Loot[1].coins") == -2


def test_a_key_that_looks_like_dice_is_not_taken_for_the_heading(table):
    assert run_json("eval", table("Size,Cost\nd4,1\nd6,2\nd8,3\n"), "rows(Loot).cost") == [1, 2, 3]


def test_a_title_of_several_cells_stands_above_dice(table):
    assert run_json("eval", table("Loot,by Ann\n\nD2,Coins\n1,5\n2,6\n"), "rows(Loot).coins") == [5, 6]


@pytest.mark.parametrize("last", ["Lint,3", '"Lint",3'])
def test_an_unclosed_quote_does_not_swallow_rows(table, last):
    assert faults(table(f'Item,Cost\nRope,1\nMap,"2\n{last}\n')) == [(3, "table-shape")]


def test_card_data_in_another_encoding_names_the_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path))
    text = json.dumps([{"object": "card", "name": "Café Imp"}], ensure_ascii=False)
    (tmp_path / "cards.json").write_bytes(text.encode("cp1252"))
    assert "not in UTF-8" in run("cards", "import", tmp_path / "cards.json").stderr
