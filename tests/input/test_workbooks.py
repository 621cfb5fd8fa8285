"""Tables and decklists in .xlsx workbooks."""

import datetime
import io
import zipfile

import openpyxl
import pytest

from rulewright.support import limits
from support import run, run_json, write

LOOT = [["d6", "find", "coins"], ["1-2", "Rope, old; frayed", 5], ["3-6", 'A "map"', 7]]
DECK = [["Count", "Name"], [4, "Krenko, Mob Boss"], [20, "Mountain"]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "home"))
    write(tmp_path / "t.rules", "table Loot:\n  rows: t.xlsx\n")


def workbook(path="t.xlsx", hidden=(), **sheets):
    """A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells, 1):
                value, form = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(row, column, value).number_format = form
    book.save(path)


def rewrite(old, new):
    """Change the sheet's XML, to what another program would have saved."""
    with zipfile.ZipFile("t.xlsx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"<v></v>", b"<v/>").replace(b" />", b"/>")
    assert old.encode() in sheet
    parts["xl/worksheets/sheet1.xml"] = sheet.replace(old.encode(), new.encode())
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)


def value(expression, rules="t.rules"):
    return run_json("eval", rules, expression)


def problem():
    (found,) = run_json("check", "t.rules")["problems"]
    return found


def test_a_table_under_a_title_and_away_from_the_corner():
    workbook(Loot=[["Loot, by Ann"], [], *([None, *row] for row in LOOT)], Sheet2=[])
    assert value("[Loot[2].find, Loot[3].find]") == ["Rope, old; frayed", 'A "map"']
    assert value("rows(Loot).coins") == [5, 7]


def test_a_message_gives_the_sheets_row():
    workbook(Loot=[[], ["d2", "find"], [1, "two\nlines"], [], ["two", "Map"]])
    assert (problem()["file"], problem()["line"]) == ("t.xlsx", 5)


def test_numbers_are_read_as_the_sheet_shows_them():
    workbook(Loot=[["d4", "coins"], [1, 77], [2, 0.1 + 0.2], [3, 1.125], [4, (1200, '#,##0.00" €"')]])
    rewrite("<v>77</v>", "<v>7.0</v>")
    rewrite("<v>1</v>", "<v>1.0</v>")
    assert value("[Loot[1].coins, Loot[2].coins * 10, Loot[3].coins * 8, Loot[4].coins]") == [7, 3, 9, 1200]


def test_percentile_dice_end_at_double_zero():
    workbook(Loot=[["d100", "find"], ["01-99", "Coins"], [(0, "00"), "Relic"]])
    assert value("Loot[100].find") == "Relic"


def test_a_formula_gives_its_saved_result_and_is_refused_without_one():
    workbook(Loot=[["d1", "coins", "note"], [1, "=2*3", '=""']])
    assert "a formula in B2 with no saved result" in problem()["message"]
    rewrite("<f>2*3</f><v/>", "<f>2*3</f><v>6</v>")
    rewrite('<c r="C2"', '<c r="C2" t="str"')
    assert value("Loot[1].coins") == 6


def test_a_recorded_size_that_is_too_small_loses_no_cell():
    workbook(Loot=LOOT)
    rewrite('ref="A1:C3"', 'ref="A1:A1"')
    assert value("rows(Loot).coins") == [5, 7]


@pytest.mark.parametrize(
    "first",
    [
        (datetime.date(2024, 1, 2), "d-mmm"),
        (datetime.date(2024, 2, 1), "[$-809]dd\\-mmm;@"),
        (datetime.date(2024, 1, 2), "yyyy-mm-dd"),
    ],
)
def test_ranges_that_became_dates(first):
    workbook(Loot=[["d50", "find"], [first, "Rope"], [(datetime.date(1950, 3, 1), "mmm-yy"), "Map"]])
    assert value("[Loot[1].find, Loot[2].find, Loot[3].find, Loot[50].find]") == ["Rope", "Rope", "Map", "Map"]


def test_a_date_that_could_have_been_a_fraction_is_warned_of():
    workbook(Loot=[["d1", "size"], [1, (datetime.date(2024, 2, 1), "d-mmm")]])
    assert (problem()["severity"], problem()["line"]) == ("warning", 2)
    assert "format that column as text" in problem()["message"]


def test_one_of_several_sheets_must_be_named(tmp_path):
    workbook(Notes=[["Hello"]], **{"Old Loot": LOOT})
    assert "has the sheets Notes and Old Loot; say which to read, as in t.xlsx#Notes" in problem()["message"]
    write(tmp_path / "t.rules", "table Loot:\n  rows: t.xlsx#Gems\n")
    assert "no sheet called Gems; write Notes or Old Loot" in problem()["message"]
    write(tmp_path / "t.rules", "table Loot:\n  rows: t.xlsx#old loot\n")
    assert value("rows(Loot).coins") == [5, 7]


def test_a_hidden_sheet_is_passed_over():
    workbook(hidden=["Sums"], Loot=LOOT, Sums=[[1]])
    assert value("rows(Loot).coins") == [5, 7]


@pytest.mark.parametrize(
    "rows", [DECK, DECK[1:], [["4 Krenko, Mob Boss"], ["20 Mountain"]], [[name, count] for count, name in DECK[1:]]]
)
def test_a_decklist(tmp_path, rows):
    workbook(Deck=rows)
    results = [run("deck", "t.xlsx", "--text"), run("deck", "-", "--text", typed=(tmp_path / "t.xlsx").read_bytes())]
    assert [result.stdout for result in results] == ["Deck\n4 Krenko, Mob Boss\n20 Mountain\n"] * 2


GAME = """
    kind card, from card data
    kind hero, with a sheet:
      cards: deck of card
    hero Ann:
      cards: t.xlsx#Deck
    table Loot:
      rows: t.xlsx#Loot
    table Notes:
      rows: notes.xlsx
    each player has:
      hero: optional hero
    start at Resting
    phase Resting:
      set players[1].hero to copy(Ann)
      let given = ask_deck("Which?", card)
      say "{sum(given.count)} given, {sum(Ann.cards.count)} named, {Loot[3].coins} coins."
      action Rest:
        end the game
    """


def test_a_zipped_pack_is_played_saved_and_exported_without_its_files(tmp_path):
    workbook(Loot=LOOT, Deck=DECK)
    workbook("notes.xlsx", Notes=[["d1", "note"], [1, "x"]])
    with zipfile.ZipFile("quest.zip", "w") as archive:
        archive.write(write(tmp_path / "game.rules", GAME), "game.rules")
        archive.write("t.xlsx")
        archive.write("notes.xlsx")
    run("play", "quest.zip", "--players", 1, "--save", "a.save", typed="")
    for name in ("quest.zip", "t.xlsx", "notes.xlsx"):
        (tmp_path / name).unlink()
    workbook("mine.xlsx", Other=[["x"]], Deck=DECK[:2])
    assert "4 given, 24 named, 7 coins." in run("play", "a.save", typed="mine.xlsx#Deck\n").output

    (sheet,) = run_json("export", "a.save", "-o", "out")["sheets"]
    assert value("[Loot[3].coins, sum(Ann.cards.count)]", sheet["file"]) == [7, 24]
    assert [list(row) for row in openpyxl.load_workbook("out/quest/t.xlsx")["Loot"].values] == LOOT
    assert run_json("export", "a.save", "-o", "out", "--force")["warnings"] == []


def test_text_that_looks_like_a_formula_is_exported_as_text():
    from rulewright.support.workbook_writing import workbook_of

    cell = openpyxl.load_workbook(io.BytesIO(workbook_of({None: "=1+1\n"}))).active["A1"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_damaged_workbook(tmp_path):
    workbook(Loot=LOOT)
    rewrite("</sheetData>", "")
    assert "t.xlsx is damaged" in problem()["message"]
    (tmp_path / "t.xlsx").write_bytes((tmp_path / "t.xlsx").read_bytes()[:500])
    assert "t.xlsx is damaged" in problem()["message"]


@pytest.mark.parametrize(
    ("limit", "size", "cause"),
    [("WORKBOOK_BYTES", 1000, "unpacks to more"), ("WORKBOOK_CELLS", 8, "8 cells"), ("FILE_BYTES", 9000, "characters")],
)
def test_a_workbook_past_a_limit(monkeypatch, limit, size, cause):
    workbook(Loot=[*LOOT, ["x" * 20_000]])
    monkeypatch.setattr(limits, limit, size)
    assert cause in problem()["message"]
