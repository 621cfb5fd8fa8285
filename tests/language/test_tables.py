"""Rolling tables from the command line."""

from support import run, run_json, write


def test_an_en_dash_and_00(tmp_path):
    path = write(
        tmp_path / "t.rules", "table Hoard:\n  | d100 | result |\n  | 01–90 | Coins |\n  | 91–00 | Relic |\n"
    )
    assert run_json("roll", path, "hoard", "--dice", "100") == {"dice": [100], "rows": [{"result": "Relic"}]}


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
    path = write(
        tmp_path / "t.rules", "table Few:\n  | d3 | result |\n  | 1 | A |\n  | 2 | B |\n  | 3 | C |\n"
    )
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
