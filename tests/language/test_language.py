"""The language: its sample rulesets, what it forgives, and its grammar."""

import re
from pathlib import Path

import pytest

from rulewright.checker.functions import NAMES
from support import ROOT, program_of, run, run_json, write

SAMPLES = sorted(Path(__file__).parent.glob("*.rules"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_sample_checks_and_passes_every_example(path):
    assert run_json("check", path)["problems"] == []
    result = run_json("test", path)
    assert result["problems"] == []
    assert result["passed"] == len(re.findall(r"^example ", path.read_text(encoding="utf-8"), re.M))


@pytest.mark.parametrize("name", ["pig", "tables", "billy"])
def test_design_example_checks_and_passes(shared, name):
    path = shared / "design/examples" / f"{name}.rules"
    assert run("check", path).exit_code == 0
    assert run_json("test", path) == {"passed": 1, "failed": 0, "problems": []}


def test_the_sketch_of_machinery_parses(shared):
    problems = run_json("check", shared / "design/examples/machinery.rules")["problems"]
    assert problems
    assert not {problem["code"] for problem in problems} & {"syntax", "indent", "missing-colon"}


def test_every_function_is_documented():
    manual = (ROOT / "docs/variant-designers/functions.md").read_text(encoding="utf-8")
    assert [name for name in NAMES if not re.search(rf"`{name}[(`]", manual)] == []


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ("expect 1 is 2", "expected 1 is 2"),
        ("given dice 3", "never used"),
        ("let face = roll d6", "given dice"),
        ("given dice 7\n  let face = roll d6", "cannot come up 7"),
        ("refuse Go", "should be refused"),
        ("play Go, Go", "already over"),
    ],
)
def test_an_example_can_fail(tmp_path, steps, reason):
    text = f'start at Turn\nphase Turn:\n  action Go:\n    end the game\nexample "It":\n  {steps}\n'
    result = run_json("test", write(tmp_path / "test.rules", text))
    assert result["failed"] == 1
    assert reason in result["problems"][0]["message"]


CLEAN = """\
kind race:
  life: number
  motto: text
race Séance Elf:
  life: 2 // tough
  motto: Café
let total = "Séance Elf".life + 1"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.encode("utf-16"),
        f"\ufeff{CLEAN}".encode("utf-16-be"),
        CLEAN.replace("  ", "\t").encode(),
        CLEAN.replace(" ", "\u00a0").encode(),
        CLEAN.replace('"Séance Elf"', "“Séance Elf”").encode(),
        CLEAN.replace("race S", "Race S").replace("life: 2", "Life: two.").encode(),
        CLEAN.replace("race Sé", "race Se\u0301").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    path = tmp_path / "test.rules"
    path.write_bytes(saved)
    assert run_json("eval", path, '"{total} {race("Séance Elf").motto}"') == "3 Café"


def test_a_file_of_only_a_comment_is_an_empty_ruleset(tmp_path):
    assert run_json("check", write(tmp_path / "test.rules", "// hi"))["problems"] == []


def test_a_keyword_is_not_found_inside_a_word(tmp_path):
    text = "let tomb = 1\nlet inn = 2\nlet note = 3\nlet rolled = tomb + inn + note\n"
    assert run_json("eval", write(tmp_path / "test.rules", text), "rolled") == 6


def test_names_may_be_in_any_script(tmp_path):
    text = "kind race:\n  life: number\nrace Домовой:\n  life: 1\nrace 狐:\n  life: 2\n"
    assert run_json("eval", write(tmp_path / "test.rules", text), "Домовой.life + 狐.life") == 3


def test_a_ruleset_cannot_reach_python():
    program = program_of('let words = "__import__(1)"\n')
    assert program.evaluate(program.rules.values["words"].formula) == "__import__(1)"
    for expression in ("game.__class__", "game.kind_", "players[1].origin_", "print(1)", "g.rules"):
        assert run("eval", "magic", expression).exit_code == 1


def test_a_modifier_follows_a_long_list_as_it_changes(tmp_path):
    rules = """
    kind recruit:
      might: number = 1
    the game has:
      drilled: list of recruit
    modify r.might by 1 for each r in drilled
    example "Twelve are drilled, and one leaves":
      set drilled to (new recruit() for each n in numbers(1, 12))
      let band = drilled
      expect sum(band.might) is 24
      remove band[3] from drilled
      expect sum(band.might) is 23 and band[3].might is 1
    """
    assert run_json("test", write(tmp_path / "drill.rules", rules))["passed"] == 1


def test_the_standing_check_cannot_be_replaced(tmp_path):
    rules = write(tmp_path / "test.rules", 'instead of the state is checked:\n  say "never"\n')
    assert [(each["code"], each["line"]) for each in run_json("check", rules)["problems"]] == [("misplaced", 1)]
