"""Full disks, read-only folders, spoilt files and two programs: a plain message, and nothing overwritten."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.saves.errors import NotSaved, Overtaken, SaveError
from rulewright.saves.session import Session
from support import run, run_json, write
from trek import RULES, auto, full_disk, game_in, public_folder, read_only


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def tamper(save, statement):
    with closing(sqlite3.connect(save, isolation_level=None)) as connection:
        connection.executescript(statement)


def test_a_full_disk_loses_no_earlier_answer(rules, save):
    auto(rules, save, "--steps", 4)
    before = contents(save.parent)
    with full_disk(1000):
        result = run("play", save, "--auto")
    assert result.exit_code == 1 and "the disk is full" in result.stderr
    assert contents(save.parent) == before


def test_an_answer_can_be_given_again_once_there_is_room(rules, save):
    auto(rules, save, "--steps", 0)
    with closing(Session.open(save, IndexCatalogue())) as session:
        with full_disk(), pytest.raises(NotSaved):
            session.answer("Camp")
        assert session.machine.answers == 0
        assert session.answer("Camp")[-1].text == "Leg 1 is done"
    assert game_in(save)[0] == 1


def test_a_new_game_on_a_full_disk_leaves_no_file(rules, save):
    with full_disk(1000):
        result = run("play", rules, "--save", save)
    assert result.exit_code == 1 and f"Cannot write {save}:" in result.stderr
    assert list(contents(save.parent)) == [rules.name]


def test_a_read_only_folder_can_be_read_and_is_not_played_in():
    with public_folder() as folder:
        rules, save = write(folder / "trek.rules", RULES), folder / "trek.save"
        auto(rules, save, "--steps", 4)
        before = contents(folder)
        with read_only(folder):
            looked, played = game_in(save), run("play", save, "--auto")
            started = run("play", rules, "--save", folder / "new.save")
        assert looked[0] == 4
        assert played.exit_code == 1 and "it or its folder is read-only" in played.stderr
        assert started.exit_code == 1 and "Permission denied" in started.stderr
        assert contents(folder) == before


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data[:-1], "is damaged"),
        (lambda data: data[:4096] + bytes(len(data) - 4096), "is damaged"),
        (lambda data: b"", "is not a Rulewright save"),
        (lambda data: b"my notes", "is not a Rulewright save"),
    ],
)
def test_a_spoilt_save_offers_its_last_good_copy(rules, save, spoil, message):
    played = auto(rules, save, "--steps", 30)
    save.write_bytes(spoil(save.read_bytes()))
    before = contents(save.parent)
    for command in (("play", rules, "--save", save), ("play", save), ("export", save), ("saves", "export", save)):
        result = run(*command)
        assert result.exit_code == 1 and message in result.stderr
        assert f'rulewright saves recover "{save}"' in result.stderr
    recovered = run_json("saves", "recover", save)
    assert game_in(recovered["save"]) == (30, played["state"])
    assert contents(save.parent).items() > before.items()


def test_a_game_that_was_never_closed_still_has_a_recent_copy(rules, save):
    auto(rules, save, "--steps", 0)
    session = Session.open(save, IndexCatalogue())
    for _ in range(35):
        session.answer("Walk @1")
        session.answer(1)
    session.file.close()
    save.write_bytes(b"")
    assert run_json("saves", "recover", save)["answers"] == 64


def test_another_programs_database_is_left_alone(rules, save):
    tamper(save, "create table notes (text)")
    before = contents(save.parent)
    assert "is not a Rulewright save" in run("play", rules, "--save", save).stderr
    assert "Nothing can be recovered" in run("saves", "recover", save).stderr
    assert contents(save.parent) == before


@pytest.mark.parametrize(
    ("statement", "answers"),
    [
        ("update checkpoints set state = x'00'", 30),
        ("delete from checkpoints; update journal set value = '\"Fly\"' where number = 12", 11),
        ("delete from checkpoints; update journal set chance = '[[\"9d9\", 9]]' where number = 12", 11),
        ("delete from checkpoints; update journal set log = '{' where number = 12", 11),
        ("delete from checkpoints; delete from journal where number = 12", 11),
    ],
)
def test_with_no_copy_a_game_is_recovered_as_far_as_it_replays(rules, save, tmp_path, statement, answers):
    auto(rules, save, "--steps", 30)
    Path(f"{save}.last-good").unlink()
    tamper(save, statement)
    assert "saves recover" in run("play", save).stderr
    expected = auto(rules, tmp_path / "short.save", "--steps", answers)["state"]
    assert game_in(run_json("saves", "recover", save)["save"]) == (answers, expected)


def test_an_undo_that_could_not_be_replayed_cuts_nothing(rules, save):
    auto(rules, save, "--steps", 30)
    tamper(save, "update journal set value = '\"Fly\"' where number = 2")
    assert "cannot be played past journal line 2" in run("play", save, typed="/undo 25\n").stderr
    assert game_in(save)[0] == 30


def test_a_new_game_spares_the_copy_of_an_earlier_one_of_its_name(rules, save):
    auto(rules, save, "--steps", 9)
    save.unlink()
    auto(rules, save, "--steps", 2)
    assert game_in(f"{save}.last-good.earlier")[0] == 9


def test_recovering_never_writes_over_a_file(rules, save):
    auto(rules, save, "--steps", 3)
    assert "already exists" in run("saves", "recover", save, "-o", rules).stderr
    assert len({run_json("saves", "recover", save)["save"] for _ in range(2)}) == 2


def test_a_newer_format_is_refused_by_name(rules, save):
    auto(rules, save, "--steps", 1)
    tamper(save, "pragma user_version = 99; create table later (thing)")
    for command in (("play", save), ("saves", "recover", save), ("saves", "export", save)):
        assert "is in save format 99, and this Rulewright reads up to 1" in run(*command).stderr


def test_of_two_programs_the_later_is_refused_and_then_follows(rules, save):
    auto(rules, save, "--steps", 0)
    one, other = (Session.open(save, IndexCatalogue()) for _ in range(2))
    one.answer("Camp")
    with pytest.raises(Overtaken, match="Another program"):
        other.answer("Walk @1")
    assert other.answer("Camp")[-1].text == "Leg 2 is done"
    with pytest.raises(Overtaken):
        one.undo()
    assert (one.close(), other.close(), game_in(save)[0]) == ("", "", 2)


def test_a_program_that_holds_the_save_is_named_as_the_cause(rules, save, monkeypatch):
    auto(rules, save, "--steps", 0)
    monkeypatch.setattr("rulewright.saves.save_file._SECONDS_TO_WAIT", 0.01)
    with closing(sqlite3.connect(save, isolation_level=None)) as holder:
        holder.execute("begin exclusive")
        assert "Another program is using" in run("play", save).stderr


def test_two_programs_cannot_start_one_save(rules, save, monkeypatch):
    def overtaken(part, path, link=os.link):
        save.write_text("the other program's")
        link(part, path)

    monkeypatch.setattr(os, "link", overtaken)
    assert "already exists" in run("play", rules, "--save", save).stderr
    assert contents(save.parent) == {rules.name: rules.read_bytes(), save.name: b"the other program's"}


def test_damage_during_play_does_not_reach_the_last_good_copy(rules, save):
    auto(rules, save, "--steps", 0)
    session = Session.open(save, IndexCatalogue())
    session.answer("Camp")
    with save.open("r+b") as file:
        file.truncate(8192)
    with pytest.raises(SaveError, match="is damaged"):
        session.answer("Camp")
    session.close()
    assert game_in(f"{save}.last-good")[0] == 0
