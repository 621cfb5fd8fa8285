"""Saves, JSON and typing that come from anyone: a result or a clear error, and nothing outside the save's folder."""

import copy
import json
import os
import shutil
import sqlite3
import tracemalloc
import zlib
from contextlib import closing
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulewright.saves.errors import Malformed
from rulewright.saves.format import Value
from rulewright.saves.shapes import require
from support import run, write
from trek import game_in

# FUZZ=20 makes a longer run.
fuzzing = settings(
    max_examples=25 * int(os.environ.get("FUZZ", 1)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
PLAY = "/state\n/why\n/values\n/log all\n2\n/eval players\nrest\n/undo 3\n/undo 9\n"


@pytest.fixture
def save(hoard, tmp_path):
    return Path(shutil.copy(hoard, tmp_path))


@pytest.fixture(scope="module")
def document(hoard):
    return json.loads(run("saves", "export", hoard).stdout)


def change(save, statement, *values):
    with closing(sqlite3.connect(save, isolation_level=None)) as connection:
        connection.execute(statement, values)


def imported(document, folder):
    (folder / "theirs.save").unlink(missing_ok=True)
    return run("saves", "import", write(folder / "theirs.json", json.dumps(document)))


def is_plain(result):
    return result.exit_code == 0 or (result.exit_code == 1 and result.stderr.strip())


def test_the_hoard_holds_every_sort_of_value(document):
    text = json.dumps(document["checkpoints"])
    forms = ("thing", "entry", "choice", "listing", "part", "wording", "fraction", "tally", "dice", "row", "table")
    assert [form for form in forms if f'{{"{form}":' not in text] == []


@pytest.mark.parametrize(
    "statement",
    [
        "create trigger spy after insert on journal begin delete from rules; end",
        "create view spy as select load_extension('spy')",
        "create index spy on journal (abs(number))",
        "alter table journal add column spy as (zeroblob(1000000000))",
    ],
)
def test_a_save_with_code_in_its_tables_is_refused(save, statement):
    change(save, statement)
    before = save.read_bytes()
    assert "its tables are not those of a save" in run("play", save, typed="rest\n").stderr
    assert save.read_bytes() == before


def test_a_journal_file_cannot_have_another_file_deleted(save, tmp_path):
    mine = write(tmp_path / "mine.txt", "precious")
    name, mark = bytes(mine), bytes.fromhex("d9d505f920a163d7")
    header = mark + bytes(8) + b"".join(n.to_bytes(4, "big") for n in (save.stat().st_size // 4096, 512, 4096))
    trailer = bytes(4) + name + len(name).to_bytes(4, "big") + sum(name).to_bytes(4, "big") + mark
    Path(f"{save}-journal").write_bytes(header.ljust(512, b"\0") + trailer)
    assert "was not written by Rulewright" in run("play", save).stderr
    assert mine.exists()


def test_a_link_in_place_of_the_last_good_copy_is_not_followed(save, tmp_path):
    mine = write(tmp_path / "mine.txt", "precious")
    Path(f"{save}.last-good").symlink_to(mine)
    assert "the last good copy is not up to date" in run("play", save, typed="rest\n").stderr
    assert mine.read_text() == "precious"


@pytest.mark.parametrize("content", [b" " * 70_000_000, b"[" * 100_000], ids=["huge", "deep"])
@pytest.mark.parametrize("cell", ["checkpoints set state", "rules set content"])
def test_huge_or_deep_content_is_refused(save, cell, content):
    change(save, f"update {cell} = ?", zlib.compress(content, 1))
    assert "is damaged" in run("play", save).stderr


def test_a_part_with_very_many_faults_is_given_up_at_the_first():
    floats = [0.5] * 100_000
    tracemalloc.start()
    try:
        with pytest.raises(Malformed, match=r"^\[0\]: this is not a value"):
            require(floats, Value)
        assert tracemalloc.get_traced_memory()[1] < 50 * len(floats)
    finally:
        tracemalloc.stop()


def with_rules(document, edit):
    document = copy.deepcopy(document)
    pack = document["rules"][0]["sources"]["packs"][0]
    pack["files"] = {name: edit(text) for name, text in pack["files"].items()}
    return document, pack


def test_an_error_that_play_never_reaches_does_not_lock_a_save(document, tmp_path):
    """As if a later release had become stricter than the one that saved these rules."""
    stricter, _ = with_rules(document, lambda text: text + "\nphase Limbo:\n  say nonsense\n")
    assert imported(stricter, tmp_path).exit_code == 0
    assert "from Finds" in run("play", tmp_path / "theirs.save", typed="rest\n").stdout
    unreadable, _ = with_rules(document, lambda text: text + "\nlet broken = (")
    assert f"was made by Rulewright {document['rules'][0]['release']}" in imported(unreadable, tmp_path).stderr


@pytest.mark.parametrize("bundled", [False, True])
def test_rules_in_a_save_read_no_file(document, tmp_path, monkeypatch, bundled):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "secret.txt", "1 Swordfish")
    document, pack = with_rules(document, lambda text: text.replace("cards:\n    2 Rat", "cards: secret.txt"))
    pack.update(bundled=bundled, files={str(tmp_path / "hoard.rules"): text for text in pack["files"].values()})
    output = imported(document, tmp_path).output + run("play", "theirs.save", typed="/eval Starter.cards\n").output
    assert "Swordfish" not in output


def test_rules_that_a_save_calls_bundled_still_run_out_of_steps(document, tmp_path):
    doubling = "\nlet f(n) gives number = 1 if n < 1 else f(n - 1) + f(n - 1)\n"
    document, pack = with_rules(document, lambda text: text + doubling)
    pack["bundled"] = True
    imported(document, tmp_path)
    assert "1,000,000 steps" in run("play", tmp_path / "theirs.save", typed="/eval f(21)\n").stdout


@pytest.mark.parametrize("step", ["say players[1].kind_", "say game.__class__", 'say __import__("os")'])
def test_a_correction_in_a_journal_reaches_nothing_of_python(document, tmp_path, step):
    document = copy.deepcopy(document)
    document["journal"][-1]["value"] = step
    assert "cannot be played past journal line 7" in imported(document, tmp_path).stderr


@pytest.mark.parametrize("step", ["say kept.{0}", 'set kept.{0} to "mine"'])
@pytest.mark.parametrize(
    ("field", "planted"),
    [
        ("node", {"table": "Finds"}),
        ("shape", {"table": "Finds"}),
        ("cells", {"row": ["Finds", {}]}),
        ("terms", {"dice": [[[1, 6, 1]], 0]}),
        ("format", "some text"),
    ],
)
def test_a_value_planted_in_a_checkpoint_shows_nothing_of_python(tmp_path, field, planted, step):
    rules = f"""
kind box:
  {field}: text = "inside"
table Finds:
  | d2 | find |
  |---|---|
  | 1-2 | Rope |
start at Outer
phase Outer:
  let kept = new box
  run Inner
  {step.format(field)}
  end the game
phase Inner:
  action Wait:
    say "waiting"
  action Leave:
    finish
"""
    run("play", write(tmp_path / "box.rules", rules), "--save", tmp_path / "box.save", typed="wait\n")
    document = json.loads(run("saves", "export", tmp_path / "box.save").stdout)
    for path, _ in places(document):
        if path[-2:] == ("values", "kept"):
            reduce(getitem, path[:-1], document)["kept"] = planted
    assert imported(document, tmp_path).exit_code == 0
    assert "has no fields" in run("play", tmp_path / "theirs.save", typed="leave\n").output
    assert "has no fields" not in run("play", tmp_path / "box.save", typed="leave\n").output


@pytest.mark.parametrize("name", ["../up.txt", "/tmp/root.txt", ".profile", "C:evil.txt", "nul.txt", "conftest.py"])
def test_export_writes_no_file_of_a_strangers_choosing(document, tmp_path, name):
    sheet = 'kind hero, with a sheet\neach player has:\n  hero: holds hero = new hero(name: "Ann")\n'
    document, pack = with_rules(document, lambda text: text + sheet)
    pack["attachments"][name] = "theirs"
    imported(document, tmp_path)
    result = run("export", tmp_path / "theirs.save", "-o", tmp_path / "out")
    assert name in result.stderr
    assert [path for path in tmp_path.rglob("*") if path.is_file() and path.read_bytes() == b"theirs"] == []


def test_typed_text_stays_text(save):
    motto = "'); drop table journal; -- [bold red]x[/] \x1b[2J {toll}"
    screen = run("play", save, typed=f"player 1: boast\n{motto}\n/state\n/log\n").stdout
    assert game_in(save)[1]["players"][0]["motto"] == motto
    assert "\x1b" not in screen and "[bold red]x[/] \ufffd[2J {toll}" in screen


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, each in inner for found in [((*path, key), each), *places(each, (*path, key))]]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)


@settings(fuzzing, max_examples=2 * fuzzing.max_examples)
@given(data=st.data(), chooser=st.randoms(use_true_random=True))
def test_any_edit_of_an_exported_save(document, tmp_path, data, chooser):
    everywhere = places(document)
    path, old = chooser.choice(everywhere)
    alike = [value for _, value in everywhere if type(value) is type(old)]
    tagged = [value for _, value in everywhere if isinstance(value, dict) and len(value) == 1]
    part = edited = copy.deepcopy(document)
    for step in path[:-1]:
        part = part[step]
    part[path[-1]] = chooser.choice([data.draw(ANY_JSON), chooser.choice(alike), chooser.choice(tagged)])
    if chooser.random() < 0.1:
        del part[path[-1]]
    result = imported(edited, tmp_path)
    assert is_plain(result)
    if result.exit_code == 0:
        assert is_plain(run("play", tmp_path / "theirs.save", typed=PLAY))
        assert is_plain(run("play", tmp_path / "theirs.save", "--auto", "--steps", 5, "--json"))


def survives(save):
    commands = [("play", save), ("saves", "export", save), ("saves", "recover", save)]
    return all(is_plain(run(*command, typed=PLAY)) for command in commands)


@fuzzing
@given(chooser=st.randoms(use_true_random=True))
def test_any_bytes_changed_in_a_save(hoard, save, chooser):
    content = bytearray(hoard.read_bytes())
    used = [at for at, byte in enumerate(content) if byte]
    for at in chooser.sample(used, chooser.randint(1, 3)) + chooser.sample(range(16, 100), chooser.randint(0, 1)):
        content[at] = chooser.randrange(256)
    save.write_bytes(content)
    assert survives(save)


CELLS = {
    "about": ("key", "value"),
    "rules": ("id", "content"),
    "lookups": ("rules", "asked", "reply"),
    "journal": ("number", "kind", "value", "chance", "log", "retold"),
    "checkpoints": ("number", "rules", "state"),
    "undone": ("number", "value"),
}


@fuzzing
@given(
    cell=st.sampled_from([(table, column) for table, columns in CELLS.items() for column in columns]),
    row=st.integers(0, 7),
    value=st.integers(-(2**63), 2**63 - 1) | st.floats() | st.binary(max_size=8) | ANY_JSON.map(json.dumps),
)
def test_any_value_in_any_cell(hoard, save, cell, row, value):
    shutil.copy(hoard, save)
    table, column = cell
    which = f"(select rowid from {table} limit 1 offset {row} % (select count(*) from {table}))"
    is_a_key = column in ("id", "number") and not isinstance(value, int)
    change(save, f"update or ignore {table} set {column} = ? where rowid = {which}", -1 if is_a_key else value)
    assert survives(save)


WORDS = st.sampled_from(
    [
        *("/undo", "/log", "/state", "/why", "/values", "/set", "/do", "/eval", "/back", "/", "undo", "all", "none"),
        *("1", "2", "3", "4", "5", "0", "-1", "²", "9" * 5000, "1/0", "1,", "~nobody/x", "/dev/zero", ".", "\0", '"'),
        *("players[1].share", "to", "game", "roll", "d6", "(", "[]", "run Day", "finish", "end the game", "nothing"),
        *('ask_text("?")', "move Rat to", "players[1].hand", "set players to", "Finds", "Yard", "go to Days"),
    ]
)


@fuzzing
@given(lines=st.lists(st.lists(WORDS | st.text(max_size=6), max_size=4).map(" ".join), min_size=4, max_size=12))
def test_anything_typed_at_the_prompt(hoard, save, lines):
    shutil.copy(hoard, save)
    result = run("play", save, typed="\n".join(lines).encode() + b"\n\xff\n")
    assert result.exit_code == 0 and "a fault in Rulewright" not in result.stdout
    assert game_in(save)[0] >= 0
