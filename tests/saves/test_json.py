"""A save as JSON, and back."""

import json
import sqlite3
from contextlib import closing

import pytest

from support import run, run_json, write
from trek import RULES, auto, game_in


def rows(save):
    with closing(sqlite3.connect(save)) as connection:
        tables = [name for (name,) in connection.execute("select name from sqlite_master where type = 'table'")]
        return {name: sorted(connection.execute(f"select * from {name}")) for name in tables}


def test_every_row_of_a_save_comes_back(hoard, tmp_path):
    assert run("saves", "export", hoard, "-o", tmp_path / "out.json").exit_code == 0
    assert run_json("saves", "import", tmp_path / "out.json")["save"] == str(tmp_path / "out.save")
    assert rows(tmp_path / "out.save") == rows(hoard)
    assert len(rows(hoard)) == 6 and all(rows(hoard).values())


def test_an_imported_game_can_be_undone_across_an_upgrade(rules, save, tmp_path):
    early = auto(rules, save, "--steps", 0)["state"]
    run("play", write(rules, RULES.replace("miles", "leagues")), "--save", save, "--upgrade", typed="camp\n")
    (tmp_path / "out.json").write_text(run("saves", "export", save).stdout, encoding="utf-16")
    run("saves", "import", tmp_path / "out.json")
    run("play", tmp_path / "out.save", typed="/undo 2\n")
    assert game_in(tmp_path / "out.save") == (0, early)


def test_nothing_is_written_over(rules, save, tmp_path):
    auto(rules, save, "--steps", 1)
    before, output = save.read_bytes(), write(tmp_path / "trek.json", "mine")
    assert run("saves", "export", save, "-o", save, "--force").exit_code == 2
    assert "already exists" in run("saves", "export", save, "-o", output).stderr and output.read_text() == "mine"
    run("saves", "export", save, "-o", output, "--force")
    assert "already exists" in run("saves", "import", output).stderr and save.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n  "about": [1,,]\n}', "bad.json:2:15: this is not JSON"),
        ("[1]", "is not an exported save"),
        ('{"rulewright save": 7}', "is in save format 7"),
        ('{"rulewright save": 1}', '"about" is missing'),
        ("[" * 100_000, "nested too deeply"),
        ("9" * 100_000, "a number that is too long"),
    ],
    ids=range(6),
)
def test_bad_json_is_refused(tmp_path, text, message):
    result = run("saves", "import", write(tmp_path / "bad.json", text))
    assert result.exit_code == 1 and message in result.stderr
    assert not (tmp_path / "bad.save").exists()


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("journal", 2, "kind"), "guess", "journal[2].kind: this should be answer, correction"),
        (("journal", 2, "number"), 9, "journal[2].number: this should be 2"),
        (("about", "seed"), "one", "about.seed: this should be a whole number"),
        (("about", "seed"), "1", "about.seed: this should be a whole number"),
        (("about", "players"), True, "about.players: this should be a whole number from 0 to"),
        (("about", "own dice"), 0, "about.own dice: this should be true or false"),
        (("about", "title"), 7, "about.title: this should be text"),
        (("journal", 2, "log"), {}, "journal[2].log: this should be a list"),
        (("journal", 2, "log"), ["ab"], "journal[2].log[0]: this should be a list of 2"),
        (("journal", 2, "retold"), {"text": ""}, 'journal[2].retold: "except for seat" is missing'),
        (("journal", 2, "value"), {"thing": 1}, "journal[2].value: this is not a value"),
        (("rules", 0, "settings"), [], "rules[0].settings: this should be an object"),
        (("about", "colour"), 1, "about.colour: a save has no such part"),
        (("rules", 0, "language"), 2, "in version 2 of the language"),
        (("rules", 0, "sources", "main"), 5, "a pack is missing"),
        (("checkpoints", 0, "state", "things", 1, "fields", "share"), 0.5, "state.things[1].fields.share: this is not"),
        (("checkpoints", 0, "state", "things", 1, "fields", "share"), {"fraction": "1e999999999"}, "share.fraction"),
        (("checkpoints", 0, "state", "things", 1, "fields", "share"), "half", "a player's share has the wrong type"),
        (("checkpoints", 0, "state", "things", 1, "fields", "place"), {"table": "Finds"}, "place has the wrong type"),
    ],
)
def test_a_wrong_part_is_located(hoard, tmp_path, path, value, message):
    part = document = json.loads(run("saves", "export", hoard).stdout)
    for step in path[:-1]:
        part = part[step]
    part[path[-1]] = value
    result = run("saves", "import", write(tmp_path / "bad.json", json.dumps(document)))
    assert result.exit_code == 1 and message in result.stderr
    assert not (tmp_path / "bad.save").exists()
