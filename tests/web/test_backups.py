"""Work moves between installations as a backup or a save, and never replaces what is there."""

import io
import json
import zipfile

import pytest

from rulewright.web.kept import KeptFile
from support import run
from web.pictures import PICTURE

A_FILE = {"content-type": "application/octet-stream"}
BASE = "ruleset Moor:\n  version: 1\n\nlet depth = {}\n"
OVER = "extends moor\n\nruleset Bog:\n  version: 1\n\nlet deeper = depth + 1\n"


def receive(site, name, content):
    return site.client.post("/library/receive", params={"name": name}, content=content, headers=A_FILE)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def files_in(home):
    paths = [path for path in home.rglob("*") if path.is_file() and "cache" not in path.parts]
    return {path.relative_to(home).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def backup(site):
    for text in (BASE.format(1), BASE.format(2)):
        KeptFile("moor").write(text.encode())
    KeptFile("bog").write(OVER.encode())
    KeptFile("rubbish").write(b"let gone = 1\n")
    site.client.post("/library/delete", data={"pack": "rubbish"})
    site.client.post("/studio/attach?name=lamp.png", content=PICTURE, headers=A_FILE)
    site.game("parlour").do("answer", answer="Clap @1")
    return site.client.post("/library/backup", content='{"draft /x": "text=hello"}', headers=A_FILE).content


@pytest.fixture
def elsewhere(backup, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "other"))
    return serve()


def test_a_backup_brings_everything_and_a_second_time_nothing(backup, elsewhere, tmp_path):
    reply = receive(elsewhere, "b.zip", backup).json()
    assert reply["said"].startswith("The backup added 2 packs and 1 game.")
    assert reply["drafts"] == {"draft /x": "text=hello"}
    here, there = files_in(tmp_path / "home"), files_in(tmp_path / "other")
    (save,) = (name for name in here if name.endswith(".save"))
    assert {
        name: data for name, data in here.items() if name != save and "last-good" not in name
    }.items() < there.items()
    assert json.loads(run("play", tmp_path / "other" / save, "--auto", "--steps", 0, "--json").stdout)["answers"] == 1
    there = files_in(tmp_path / "other")
    assert receive(elsewhere, "b.zip", backup).json()["said"].startswith("The backup has no pack or game that")
    assert files_in(tmp_path / "other") == there


def test_a_pack_whose_name_is_taken_gets_another_and_what_builds_on_it_follows(backup, elsewhere):
    KeptFile("moor").write(BASE.format(50).encode())
    receive(elsewhere, "b.zip", backup)
    assert run("eval", KeptFile("moor").current.path, "depth").stdout.strip() == "50"
    assert run("eval", KeptFile("bog").current.path, "deeper").stdout.strip() == "3"
    assert [each.text for each in KeptFile("moor-2").earlier().values()] == [BASE.format(1)]


def test_a_backup_that_was_unpacked_and_zipped_again_is_still_one(backup, elsewhere):
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        files = {f"My backup/{name}": archive.read(name) for name in reversed(archive.namelist())}
    litter = {"__MACOSX/My backup/._rulewright-backup.json": b"\0\5", "My backup/saves/.DS_Store": b"\0\1"}
    assert "added 2 packs and 1 game." in receive(elsewhere, "b.zip", zipped(litter | files)).json()["said"]


ABOUT = {"rulewright-backup.json": '{"format": 1, "drafts": {}}', "rules/a.rules": "let a = 1\n"}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (zipped(ABOUT)[:-40], "is damaged or cut short"),
        (zipped(ABOUT | {"rulewright-backup.json": "[]"}), "is damaged or cut short"),
        (zipped(ABOUT | {"rulewright-backup.json": '{"format": 2}'}), "was made by a newer Rulewright"),
        (zipped(ABOUT | {"rules/../../out.txt": "x"}), "holds rules/../../out.txt, which is no place for a file"),
    ],
    ids=["cut", "not ours", "newer", "outside"],
)
def test_nothing_is_taken_from_a_bad_backup(site, tmp_path, content, said):
    assert f"b.zip {said}. Nothing was taken." in receive(site, "b.zip", content).json()["error"]
    assert files_in(tmp_path / "home") == {}


def test_a_backup_in_format_1_opens(site):
    assert "added 1 pack and 0 games" in receive(site, "b.zip", zipped(ABOUT)).json()["said"]
    assert KeptFile("a").current.text == "let a = 1\n"


def test_a_save_is_downloaded_and_taken_in_beside_its_namesake(site):
    game = site.game("parlour")
    earlier = site.client.get(f"{game.home}/game.save").content
    assert receive(site, "x.save", earlier).json()["go"] == game.home
    game.do("answer", answer="Clap @1")
    assert receive(site, game.save.name, earlier).json()["go"] == f"{game.home}-2"
    assert [each.moves for each in sorted(site.lobby.saves.newest_first())] == [1, 0]


def test_a_game_that_has_only_been_opened_since_is_the_same_game(site):
    game = site.game("planeswalker")
    game.play_on(1)
    save, turn = site.client.get(f"{game.home}/game.save").content, game.view()["turn"]
    site.stop()
    site.start()
    assert game.view()["turn"] == turn + 1
    assert [each.moves for each in site.lobby.saves.newest_first()] == [turn]
    assert receive(site, "x.save", save).json()["go"] == game.home
    # A tap from before the restart is for the same question, and counts once.
    assert [game.post("stand-in", turn=turn).status_code for _ in range(2)] == [200, 409]


@pytest.mark.parametrize("content", [b"", b"Name,Cost\nBear,2\n", b"4 Opt\n56 Island\n"])
def test_a_file_with_no_rules_is_not_kept_as_a_pack(site, content):
    assert "cards.csv holds no rules, so it was not kept" in receive(site, "cards.csv", content).json()["error"]
    assert site.lobby.workspace.own() == {}


def test_a_damaged_save_is_refused_by_its_own_name(site):
    save = site.client.get(f"{site.game('parlour').home}/game.save").content
    for content in (save[: len(save) // 2], b"", b"not a save"):
        error = receive(site, "Friday.save", content).json()["error"]
        assert error.startswith("Friday.save ") and error.endswith("Nothing was kept.") and "/" not in error
        assert "good copy" not in error
    assert len(site.lobby.saves.paths()) == 1
