"""`extends`, `change`, `remove` and settings."""

import zipfile

import pytest

from support import run, run_json, write

BASE = """
    setting goal = 10
    let double(n) = n * 2

    kind trait:
      cost: number of points = 1
      weight: number = 0

    trait Swift:
      cost: 2 points

    trait Slow:

    table Loot:
      | d2 | coins |
      | 1  | 5     |
      | 2  | 9     |

    start at Turn

    phase Turn:
      action Rest:
        end the game
      action Flee:
        end the game

    example "The goal":
      expect goal is 10
    """


@pytest.fixture
def pack(tmp_path):
    write(tmp_path / "base.rules", BASE)
    return lambda name, text, base="base": write(tmp_path / f"{name}.rules", f"extends {base}\n{text}")


def test_a_change_is_merged_field_by_field(pack):
    path = pack("heavy", "change trait Swift:\n  weight: 3\nchange table Loot:\n  | 2 | 20 |\n")
    assert run_json("eval", path, "[Swift.cost, Swift.weight, Loot[1].coins, Loot[2].coins]") == [2, 3, 5, 20]


def test_packs_that_change_different_fields_agree(pack):
    one, other = (
        pack("one", "change trait Swift:\n  cost: 4\n"),
        pack("other", "change trait Swift:\n  weight: 1\n"),
    )
    assert run_json("eval", one, "--with", other, "[Swift.cost, Swift.weight]") == [4, 1]


@pytest.mark.parametrize(
    "changes",
    [
        ("change goal to 1", "change goal to 2"),
        ("change trait Swift:\n  cost: 4", "change trait Swift:\n  cost: 5"),
        ("change trait Swift:\n  cost: 4", "remove trait Swift"),
        ("change table Loot:\n  | 2 | 1 |", "change table Loot:\n  | d2 | coins |\n  | 1-2 | 3 |"),
        ("change action Rest:\n  end the game", "remove action Rest"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_two_packs_that_change_one_thing_conflict_in_either_order(pack, changes, order):
    first, second = [pack(f"pack{n}", text) for n, text in enumerate(changes)][::order]
    (problem,) = run_json("check", first, "--with", second)["problems"]
    assert problem["code"] == "conflict"
    assert problem["file"] == str(second)
    assert str(first) in problem["message"]


def test_a_pack_overrules_the_pack_that_it_extends(pack):
    pack("one", "change goal to 1")
    assert run_json("eval", pack("other", "change goal to 2", base="one"), "goal") == 2


def test_a_change_keeps_the_type(pack):
    assert run_json("check", pack("odd", 'change goal to "far"'))["problems"][0]["code"] == "type"


def test_what_is_removed_is_gone(pack):
    path = pack("lean", "remove trait Slow\nremove action Flee\n")
    assert run_json("eval", path, "every trait") == ["Swift"]
    assert "Flee" not in run("play", path, typed="").stdout


def test_an_example_runs_against_its_own_ruleset(pack, tmp_path):
    path = pack("short", 'change goal to 3\nexample "Shorter":\n  expect goal is 3\n')
    assert run_json("test", tmp_path / "base.rules", "--with", path) == {
        "passed": 2,
        "failed": 0,
        "problems": [],
    }


def test_a_pack_cannot_make_its_base_ambiguous(tmp_path):
    write(tmp_path / "base.rules", "kind box:\n  size: number = 2\n  area = size * size\nbox Crate:\n")
    path = write(tmp_path / "pack.rules", "extends base\nlet size = 5\n")
    assert run_json("eval", path, "Crate.area") == 4


def test_a_setting_is_read_by_its_type(pack):
    path = pack("plain", "")
    assert run_json("eval", path, "double(goal)", "--set", "goal=1/4") == "1/2"
    assert "is not a number" in run("eval", path, "goal", "--set", "goal=far").stderr
    assert "did you mean goal?" in run("eval", path, "goal", "--set", "gaol=1").stderr
    assert run("eval", path, "goal", "--set", "goal").exit_code == 2


def test_a_pack_reads_nothing_outside_its_folder(tmp_path):
    write(tmp_path / "secret.txt", "1 Secret")
    write(tmp_path / "secret.rules", "let secret = 1")
    (tmp_path / "pack").mkdir()
    for text in (
        "extends ../secret",
        "kind card\nkind pile:\n  cards: deck of card\npile P:\n  cards: ../secret.txt",
    ):
        (problem,) = run_json("check", write(tmp_path / "pack/pack.rules", text))["problems"]
        assert problem["code"] == "missing-file"


@pytest.mark.parametrize("inside", ["", "caves/"])
def test_a_pack_travels_as_a_zip(pack, tmp_path, inside):
    with zipfile.ZipFile(tmp_path / "caves.zip", "w") as archive:
        archive.writestr(f"{inside}caves.rules", "extends base\ntable Finds:\n  rows: lists/finds.csv\n")
        archive.writestr(f"{inside}lists/finds.csv", "d1,coins\n1,7\n")
        archive.writestr("__MACOSX/._caves.rules", b"\0\1")
    assert run_json("eval", tmp_path / "caves.zip", "Finds[1].coins + goal") == 17


def test_a_zip_that_is_too_large_or_damaged_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.rules", " " * 6_000_000)
    assert "larger than" in run("check", tmp_path / "big.zip").stderr
    assert "cannot be opened as a zip" in run("check", write(tmp_path / "odd.zip", "PK")).stderr


def test_a_change_to_a_kind_reaches_what_a_has_block_added(tmp_path):
    base = "each player has:\n  score = 0\n  let bonus = 1\n  to reward this:\n    add 1 to score\n"
    write(tmp_path / "base.rules", base)
    text = "extends base\nchange kind player:\n  score = 10\n  bonus = 5\n  to reward this:\n    add bonus to score\n"
    text += 'example "It":\n  reward players[1]\n  expect players[1].score is 15\n'
    assert run_json("test", write(tmp_path / "pack.rules", text))["passed"] == 1
