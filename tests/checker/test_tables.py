"""Rolling tables from the command line."""

import pytest

from support import run, run_json, write


def test_an_en_dash_and_00(tmp_path):
    path = write(tmp_path / "t.rules", "table Hoard:\n  | d100 | result |\n  | 01–90 | Coins |\n  | 91–00 | Relic |\n")
    assert run_json("roll", path, "hoard", "--dice", "100") == {"dice": [100], "rows": [{"result": "Relic"}]}


@pytest.mark.parametrize("command", ["roll", "odds"])
def test_dice_in_a_later_column_are_named_as_the_cause(command, tmp_path):
    path = write(tmp_path / "t.rules", "table Loot:\n  | result | d6 |\n  | Rope | 1-2 |\n  | Map | 3-6 |\n")
    assert "make its dice the heading of its first column" in run(command, path, "Loot").stderr


def test_overlaps_can_be_asked_for(tmp_path):
    text = "table Vermin:\n  overlaps: yes\n  | d4 | result |\n  | 1-3 | Rat |\n  | 3-4 | Bat |\n"
    rows = run_json("roll", write(tmp_path / "t.rules", text), "Vermin", "--dice", "3")["rows"]
    assert rows == [{"result": "Rat"}, {"result": "Bat"}]


def test_a_cell_rolls_the_tables_that_it_quotes(tmp_path):
    text = "table Find:\n  | d1 | result |\n  | 1 | a {metal} {weapon} from {plane} |\n"
    for name, one, other in (("Metal", "tin", "iron"), ("Weapon", "axe", "bow"), ("Plane", "Here", "There")):
        text += f"table {name}:\n  | d2 | result |\n  | 1 | {one} |\n  | 2 | {other} |\n"
    rows = run_json("roll", write(tmp_path / "t.rules", text), "Find", "--dice", "1,2,1,2")["rows"]
    assert rows == [{"result": "a iron axe from There"}]


def test_a_draw_without_repeats_says_when_the_table_runs_out(tmp_path):
    path = write(tmp_path / "t.rules", "table Few:\n  | d3 | result |\n  | 1 | A |\n  | 2 | B |\n  | 3 | C |\n")
    assert sorted(run_json("eval", path, "roll_different(Few, 3).result")) == ["A", "B", "C"]
    assert "Few has run out" in run("eval", path, "roll_different(Few, 4)").stderr


def test_given_dice_must_be_exactly_enough(tmp_path):
    path = write(tmp_path / "t.rules", "table Purse:\n  | d2 | coins |\n  | 1 | 2d4 |\n  | 2 | 0 |\n")
    assert run_json("roll", path, "Purse", "--dice", "1,7")["rows"] == [{"coins": 7}]
    for dice, complaint in (
        ("1", "ran out at: Roll 2d4"),
        ("2,5", "not needed: 5"),
        ("3", "cannot come up 3"),
    ):
        result = run("roll", path, "Purse", "--dice", dice)
        assert result.exit_code == 1
        assert complaint in result.stderr


def test_a_seed_repeats_a_roll(tmp_path):
    path = write(tmp_path / "t.rules", "table Purse:\n  | d1 | coins |\n  | 1 | d1000 |\n")
    rolls = [run_json("roll", path, "Purse", "--seed", seed)["rows"] for seed in (1, 1, 2)]
    assert rolls[0] == rolls[1] != rolls[2]


LOOT = [{"result": "Rope, torch and map", "coins": 3}]


@pytest.mark.parametrize(
    "saved",
    [
        b'd4,Result,Coins\n1-2,"Rope, torch and map",3\n3-4,Lint,0\n',
        b"Loot of the deep;;\r\n;;\r\nD4;RESULT;coins\r\n1-2;Rope, torch and map;3\r\n\r\n3-4;Lint;\r\n",
        "d4\tresult\tcoins\n1–2\tRope, torch and map\t3\n3–4\tLint\t0".encode("utf-16"),
        b'\xef\xbb\xbfsep=,\n,d4,result,coins,\n,\'1-2, "Rope, torch and map",3,\n,="3-4",Lint,0,\n',
    ],
)
def test_rows_come_from_a_spreadsheet(tmp_path, saved):
    (tmp_path / "loot.csv").write_bytes(saved)
    path = write(tmp_path / "t.rules", "table Loot:\n  rows: loot.csv\n")
    assert run_json("roll", path, "Loot", "--dice", "2")["rows"] == LOOT
    assert run_json("eval", path, "count(rows(Loot))") == 2


def test_a_range_that_a_spreadsheet_made_a_date_is_named(tmp_path):
    write(tmp_path / "loot.csv", "d4,result\n2-Jan,Rope\n3-4,Lint\n")
    (problem,) = run_json("check", write(tmp_path / "t.rules", "table Loot:\n  rows: loot.csv\n"))["problems"]
    assert (problem["file"], problem["line"]) == (str(tmp_path / "loot.csv"), 2)
    assert "a date" in problem["message"]


@pytest.mark.parametrize(
    "pasted",
    [
        "d4\tResult\tCoins\n  1–2\tRope, torch and map\t3\n  3–4\tLint\t0",
        "d4    Result    Coins\n  1 – 2  Rope, torch and map  3\n    3-4  Lint  0",
        "d4 | Result | Coins\n  ---|---|---\n  1-2 | Rope, torch and map | 3\n  3-4 | Lint | 0",
    ],
)
def test_a_pasted_table(tmp_path, pasted):
    path = write(tmp_path / "t.rules", f"table Loot:\n  {pasted}\n")
    assert run_json("roll", path, "Loot", "--dice", "1")["rows"] == LOOT


def test_a_pasted_list_is_parted_after_its_numbers(tmp_path):
    path = write(tmp_path / "t.rules", "table Loot:\n  d4 What you find\n  1 - 3. A rope\n  4. 2 coins\n")
    assert run_json("roll", path, "Loot", "--dice", "4")["rows"] == [{"what_you_find": "2 coins"}]


@pytest.mark.parametrize("cell", ["2,5", "1.200", "#N/A"])
def test_a_number_that_a_spreadsheet_wrote_its_own_way_is_not_guessed(tmp_path, cell):
    write(tmp_path / "loot.csv", f"d3;coins\n1;4\n2;{cell}\n3;7\n")
    (problem,) = run_json("check", write(tmp_path / "t.rules", "table Loot:\n  rows: loot.csv\n"))["problems"]
    assert (problem["code"], problem["line"]) == ("bad-value", 3)


@pytest.mark.parametrize("seed", range(6))
def test_a_draw_without_repeats_passes_over_roll_twice(tmp_path, seed):
    text = "table Few:\n  | d3 | result |\n  | 1 | A |\n  | 2 | B |\n  | 3 | roll twice |\n"
    drawn = run_json("eval", write(tmp_path / "t.rules", text), "roll_different(Few, 2).result", "--seed", seed)
    assert sorted(drawn) == ["A", "B"]


def results(tmp_path, rows):
    path = write(tmp_path / "t.rules", "table Sky:\n" + "".join(f"  {row}\n" for row in rows))
    assert run_json("check", path)["problems"] == []
    return {each["value"]: each["p"] for each in run_json("odds", path, "Sky")["outcomes"]}


@pytest.mark.parametrize(
    "rows",
    [
        ["| d6 | sky |", "| 1,2 | Light rain |", "| 3, 4, 5, 6 | Sun |"],
        ["| d6 | sky |", "| 1, 6 | Light rain |", "| 2-4 or 5 | Sun |"],
        ["| `dice: 1d6` | sky |", "| 1-2 | Light rain |", "| 3-6 | Sun |"],
        ["| **d6** | **sky** |", "| **1-2** | Light rain |", "| **3-6** | Sun |"],
        ["| Roll (d6) | sky |", "| 1-2 | Light rain |", "| 3-6 | Sun |"],
        ["| D6 roll | sky |", "| 1-2 | Light rain |", "| 3-6 | Sun |"],
        ["| d66 | sky |", "| 11-26 | Light rain |", "| 31-66 | Sun |"],
        ["| d1200 | sky |", "| 1-400 | Light rain |", "| 401-1,000 | Sun |", "| 1001-1200 | Sun |"],
        ["| d6 | sky | d6 | sky |", "| 1-2 | Light rain | 4-6 | Sun |", "| 3 | Sun | | |"],
        ["d6 Sky", "1-2 Light", "rain", "3-6 Sun"],
    ],
)
def test_tables_as_people_lay_them_out(rows, tmp_path):
    assert results(tmp_path, rows) == {"Light rain": "1/3", "Sun": "2/3"}


def test_a_d66_table_with_no_gaps_stays_one_die_with_a_warning(tmp_path):
    path = write(tmp_path / "t.rules", "table Sky:\n  | d66 | sky |\n  | 1-11 | Rain |\n  | 12-66 | Sun |\n")
    assert [each["severity"] for each in run_json("check", path)["problems"]] == ["warning"]
    assert {each["p"] for each in run_json("odds", path, "Sky")["outcomes"]} == {"1/6", "5/6"}


def test_a_heading_past_the_limit_is_refused(tmp_path):
    path = write(tmp_path / "t.rules", "table Sky:\n  | 999999999d999999999 | sky |\n  | 1 | Rain |\n")
    assert [each["code"] for each in run_json("check", path)["problems"]] == ["too-large"]


@pytest.mark.parametrize("dash", "-–—")
def test_a_dash_among_numbers_is_nought(dash, tmp_path):
    assert results(tmp_path, ["| d2 | gold |", f"| 1 | {dash} |", "| 2 | 5 |"]) == {0: "1/2", 5: "1/2"}


def test_an_exploding_heading_needs_no_row_for_its_top_face(tmp_path):
    path = write(tmp_path / "t.rules", "table Sky:\n  | d4! | sky |\n  | 1-3 | Rain |\n  | 5+ | Sun |\n")
    assert run("book", path, "-o", tmp_path / "t.md").exit_code == 0
    assert "| Rain | 75% |" in (tmp_path / "t.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "table", "chances"),
    [
        ("comma-keys", "Ground", ["1/10", "1/10", "1/2", "3/10"]),
        ("d66", "Wounds", ["1/3"] * 3),
        ("wrapped-rows", "Relics", ["1/4"] * 4),
        ("side-by-side", "Omens", ["1/6"] * 6),
    ],
)
def test_tables_from_other_tools_trackers(file, table, chances, shared):
    outcomes = run_json("odds", shared / f"cases/input/{file}.rules", table)["outcomes"]
    assert sorted(each["p"] for each in outcomes) == chances
