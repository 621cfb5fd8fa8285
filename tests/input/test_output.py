"""Users' text stays text, and output survives pipes, old consoles and failed writes."""

import json
import os
import stat
import subprocess

import pytest

from input.child import command_of, run_child
from rulewright.cards import CardIndex
from rulewright.support.errors import RulewrightError
from rulewright.support.files import write_whole
from support import run, write

ORDERS = "\x1b]0;title\x07\x1b[2J\x9b1m\u202e[bold]"


def assert_harmless(result):
    assert "[bold]" in result.output
    assert not set("\x1b\x07\x9b\u202e") & set(result.output)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path))


def import_card(folder, name):
    record = {"object": "card", "name": name, "oracle_text": name, "set": name}
    return run("cards", "import", write(folder / "cards.json", json.dumps([record])))


def test_a_problem_gives_a_terminal_no_orders(tmp_path):
    path = write(tmp_path / "t.rules", f"let x = {ORDERS}\n")
    for command in (["check", path], ["eval", path, "1"], ["fmt", path]):
        assert_harmless(run(*command))


def test_a_value_gives_a_terminal_no_orders(tmp_path):
    assert_harmless(run("eval", write(tmp_path / "t.rules", f'let x = "{ORDERS}"\n'), "x"))


def test_a_card_and_a_decklist_give_a_terminal_no_orders(tmp_path, home):
    import_card(tmp_path, f"Imp {ORDERS}")
    assert_harmless(run("cards", "show", f"Imp {ORDERS}"))
    assert_harmless(run("deck", write(tmp_path / "list.csv", f"Count,Name\n1,Elf {ORDERS}\n"), "--text"))


def test_a_name_is_never_sql(tmp_path, home):
    name = "x'); DROP TABLE cards; --"
    import_card(tmp_path, name)
    with CardIndex.open() as index:
        assert [card.name for card in index.cards_in_sets([name])] == [name]
        assert index.find(name).name == name
        assert [index.find(other) for other in ("%", "' OR 1 --", "\0", "\udcff")] == [None] * 4


def test_a_pipe_carries_utf_8_whatever_the_locale(tmp_path):
    write(tmp_path / "t.rules", 'let x = "Séance 狐"\n')
    done = run_child(tmp_path, "eval", "t.rules", "x", LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert done.stdout == "Séance 狐\n"


def test_a_console_that_lacks_a_character_shows_the_rest(tmp_path):
    write(tmp_path / "t.rules", 'let x = "Fox 狐"\n')
    assert run_child(tmp_path, "eval", "t.rules", "x", PYTHONIOENCODING="cp437").stdout == "Fox ?\n"


def with_no_reader(*arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command_of(*arguments), stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    return done


def test_a_reader_that_has_gone_ends_the_command_quietly(tmp_path):
    done = with_no_reader("check", write(tmp_path / "t.rules", ""))
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_reader_that_has_gone_does_not_cost_a_simulation_its_report(tmp_path):
    rules = write(tmp_path / "t.rules", "start at Game\nphase Game:\n  end the game\n")
    with_no_reader("simulate", rules, "--games", 3, "-o", tmp_path / "report.csv")
    assert "Games,Played,3" in (tmp_path / "report.csv").read_text("utf-8")


def test_standard_input_that_is_closed_is_empty(tmp_path):
    assert "holds no cards" in run_child(tmp_path, "deck", "-", first="import sys; sys.stdin = None").stdout


def test_a_write_that_fails_half_way_leaves_the_old_file(tmp_path):
    write(tmp_path / "list.txt", "1 Opt\n" * 1000)
    old = write(tmp_path / "old.txt", "old")
    full_disk = "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    done = run_child(tmp_path, "deck", "list.txt", "-o", "old.txt", "--force", first=full_disk)
    assert "Cannot write old.txt" in done.stderr
    assert (old.read_text(), sorted(path.name for path in tmp_path.iterdir())) == ("old", ["list.txt", "old.txt"])


def test_a_write_follows_a_link_and_keeps_permissions(tmp_path):
    real = write(tmp_path / "real", "old")
    real.chmod(0o600)
    (tmp_path / "link").symlink_to(real)
    write_whole(tmp_path / "link", b"new")
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", 0o600)


def test_a_folder_is_not_written_over(tmp_path):
    with pytest.raises(RulewrightError, match="Cannot write"):
        write_whole(tmp_path, b"new")
