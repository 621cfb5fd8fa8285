"""What a power cut or a kill in the middle of a write leaves behind."""

import os
import stat
import subprocess
import sys
from contextlib import contextmanager

import pytest

from rulewright.saves.save_file import SaveFile
from rulewright.saves.storing import write_new
from rulewright.support import part_files
from rulewright.support.files import write_whole
from trek import auto

# SQLite's numbers for `pragma synchronous`.
OFF, EXTRA = 0, 3
WRITERS = pytest.mark.parametrize("writer", [write_whole, write_new], ids=lambda writer: writer.__name__)
HALTING_WRITER = """
import os, pathlib, sys
from {module} import {name}
def halt(descriptor):
    print(flush=True)
    sys.stdin.read()
os.fsync = halt
{name}(pathlib.Path(sys.argv[1]), b"theirs")
"""


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@contextmanager
def halted(writer, path):
    """Another process, which has filled its hidden file and waits for its input to close."""
    code = HALTING_WRITER.format(module=writer.__module__, name=writer.__name__)
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        yield child


@pytest.fixture
def commits(monkeypatch):
    """How far each change to a save waits for the disk."""
    levels, changing = [], SaveFile.changing

    def watched(file, *arguments, **options):
        levels.append(file._one("pragma synchronous"))
        return changing(file, *arguments, **options)

    monkeypatch.setattr(SaveFile, "changing", watched)
    return levels


def test_automatic_play_hurries_only_in_a_new_game_and_not_at_its_end(rules, save, commits):
    auto(rules, save, "--steps", 3)
    assert commits == [OFF, OFF, OFF, EXTRA]
    commits.clear()
    auto(rules, save, "--steps", 3)
    assert commits == [EXTRA] * 4


@WRITERS
def test_the_content_is_synced_before_it_has_its_name_and_the_folder_after(writer, tmp_path, monkeypatch):
    path, synced = tmp_path / "file", []

    def fsync(descriptor):
        status = os.fstat(descriptor)
        synced.append(("folder" if stat.S_ISDIR(status.st_mode) else status.st_size, path.exists()))

    monkeypatch.setattr(os, "fsync", fsync)
    writer(path, b"12345")
    assert synced == [(5, False), ("folder", True)]


@WRITERS
def test_the_next_write_clears_what_a_killed_writer_left(writer, tmp_path):
    with halted(writer, tmp_path / "theirs") as child:
        child.kill()
    assert [path.suffix for path in tmp_path.iterdir()] == [".part"]
    writer(tmp_path / "ours", b"ours")
    assert names_in(tmp_path) == ["ours"]


@WRITERS
def test_a_live_writer_keeps_its_hidden_file(writer, tmp_path):
    with halted(writer, tmp_path / "theirs") as child:
        (part,) = names_in(tmp_path)
        writer(tmp_path / "ours", b"ours")
        assert names_in(tmp_path) == [part, "ours"]
    assert (child.returncode, names_in(tmp_path)) == (0, ["ours", "theirs"])
    assert (tmp_path / "theirs").read_bytes() == b"theirs"


@WRITERS
def test_a_writer_that_is_cleared_before_it_has_its_lock_starts_again(writer, tmp_path, monkeypatch):
    def late(file, to_write):
        monkeypatch.undo()
        write_whole(tmp_path / "theirs", b"theirs")
        assert names_in(tmp_path) == ["theirs"]

    monkeypatch.setattr(part_files, "_lock", late)
    writer(tmp_path / "ours", b"ours")
    assert (names_in(tmp_path), (tmp_path / "ours").read_bytes()) == (["ours", "theirs"], b"ours")


def test_only_files_with_our_own_names_are_cleared(tmp_path):
    others = [".notes.part", "0123456789abcdef.part", "film.mkv.part"]
    for name in [*others, ".0123456789abcdef.part", ".0123456789abcdef.new"]:
        (tmp_path / name).touch()
    write_whole(tmp_path / "ours", b"")
    assert names_in(tmp_path) == [*others, "ours"]
