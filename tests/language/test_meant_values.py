"""Lines whose meaning is plain from what stands in them, and what a failed `expect` says."""

import pytest

from support import run, run_json, write

ROLES = """\
kind creature_type:
  one of: Knight, Wizard, Elf
kind role:
  one of: King, Knight, Rogue
kind calling:
  one of: Rogue, Wizard
let crowned = no
"""


@pytest.mark.parametrize(
    "condition",
    [
        "[King, Knight][2] is role(Knight)",
        "[Knight, King][1] is role(Knight)",
        "[Knight, Elf][1] is creature_type(Knight)",
        "[Knight, Rogue][1] is role(Knight)",
        "(Knight if not crowned else King) is role(Knight)",
        "first([Knight] + [King]) is role(Knight)",
        "Knight in [King, Knight]",
        "Knight is not King",
    ],
)
def test_a_name_takes_its_kind_from_its_neighbours(tmp_path, condition):
    assert run_json("eval", write(tmp_path / "roles.rules", ROLES), condition) is True


def test_a_name_that_is_still_unclear_is_offered_each_kind(tmp_path):
    (problem,) = run_json("check", write(tmp_path / "roles.rules", f"{ROLES}let pair = [Knight, Knight]"))["problems"]
    assert 'role("Knight") or creature_type("Knight")' in problem["message"]


TOLLS = """\
period turn
let load = 100
let toll(miles: number, load: number) = miles + load
"""


@pytest.mark.parametrize(
    ("modifier", "steps", "tolls"),
    [
        ("modify toll(miles, load) by load while miles > 1", "", [4, 8, 204]),
        ("modify toll(miles, 3) by miles", "", [5, 7, 104]),
        ("modify toll(4, load) to 0", "", [4, 5, 0]),
        ("modify toll(miles, load) to 0 for each miles in [1, 4]", "", [4, 5, 0]),
        ("", "modify toll(miles, load) by 1 until end of turn", [5, 6, 105]),
    ],
)
def test_a_modifier_may_name_a_formulas_parameters(tmp_path, modifier, steps, tolls):
    text = f'{TOLLS}{modifier}\nexample "Tolls":\n  {steps}\n  expect [toll(1, 3), toll(2, 3), toll(4, 100)] is '
    path = write(tmp_path / "tolls.rules", f"{text}{tolls}")
    assert run_json("test", path) == {"passed": 1, "failed": 0, "problems": []}
    assert run("book", path, "-o", tmp_path / "tolls.md").exit_code == 0


def test_a_misspelt_value_is_not_taken_for_a_parameter(tmp_path):
    (problem,) = run_json("check", write(tmp_path / "t.rules", f"{TOLLS}modify toll(mile, 3) by 1"))["problems"]
    assert '"mile" does not mean anything here' in problem["message"]


def test_a_modifier_can_copy_its_heading_from_the_manual(tmp_path):
    text = "extends magic\nmodify defends_against(p, attacker) to yes while p is not attacker.controller\n"
    assert run_json("check", write(tmp_path / "allies.rules", text))["problems"] == []


HERD = """\
kind beast:
  size: number = 1
  one of: Bear, Wolf, Elk
the game has:
  field: zone of beast
  goal = 7
example "Herd":
  move Bear to field
  let herd = field where yes
"""


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("herd is [Bear]", "found Bear; that Bear is a copy, and not the entry itself"),
        ("herd is [copy(Bear)]", "that is another Bear"),
        ("copy(Bear) in herd", "that is another Bear"),
        ("[Bear, Wolf] is [Wolf, Bear]", "the order differs from Wolf and Bear"),
        ("[Bear, Wolf] is [Bear, Elk, Elk]", "missing: Elk, Elk; extra: Wolf"),
        ("tally([Bear]) is tally([Bear, Bear])", "it has 1 of Bear, not 2"),
        ("count(herd) > goal", "found 1, where the other side is 7"),
    ],
)
def test_a_failed_expectation_says_what_differs(tmp_path, condition, said):
    (problem,) = run_json("test", write(tmp_path / "herd.rules", f"{HERD}  expect {condition}\n"))["problems"]
    assert said in problem["message"]
