"""The caches only ever save time: no damage to them changes a result."""

import pytest

from input.child import run_child
from rulewright.support import caching
from support import write


@pytest.fixture
def slot(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path))
    caching.keep("name", b"source", b"content")
    assert caching.recall("name", b"source") == b"content"
    (slot,) = (tmp_path / "cache").glob("*/*")
    return slot


def test_what_was_made_from_something_else_is_not_recalled(slot):
    assert caching.recall("name", b"edited") is None


def test_no_changed_or_missing_byte_goes_unnoticed(slot):
    whole = slot.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            slot.write_bytes(damaged)
            assert caching.recall("name", b"source") is None


def test_what_others_could_have_written_is_not_recalled(slot):
    slot.chmod(0o666)
    assert caching.recall("name", b"source") is None
    caching.keep("name", b"source", b"again")
    assert caching.recall("name", b"source") == b"again"


def test_damaged_caches_are_made_again(tmp_path):
    def value():
        return run_child(tmp_path, "eval", "t.rules", "x + 1", RULEWRIGHT_HOME=str(tmp_path)).stdout

    write(tmp_path / "t.rules", "let x = 41\n")
    assert value() == "42\n"
    sizes = {path: path.stat().st_size for path in (tmp_path / "cache").glob("*/*")}
    for path, size in sizes.items():
        path.write_bytes(path.read_bytes()[: size // 2])
    assert value() == "42\n"
    assert all(path.stat().st_size > size // 2 for path, size in sizes.items())


def test_a_home_that_cannot_be_written_to(tmp_path):
    # Permissions do not stop an administrator, but nobody can make a folder inside a file.
    home = write(tmp_path / "t.rules", "let x = 41\n") / "home"
    assert run_child(tmp_path, "eval", "t.rules", "x + 1", RULEWRIGHT_HOME=str(home)).stdout == "42\n"
