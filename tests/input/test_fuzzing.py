"""Whatever the readers of rules are given, they give a result or a located error."""

import io
import json
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from input import damage
from input.damage import RANDOM, examples
from rulewright.cards.sources.files import read_source
from rulewright.checker import snippets
from rulewright.model.values import as_json
from rulewright.runtime.chance import Chance
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import RulesError
from rulewright.syntax.formatter import formatted
from support import program_of, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def is_sound(path, content=None):
    """Whether it checks. If it does not, each problem has a line, or the message names the file."""
    if content is not None:
        path.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    result = run("check", path, "--json")
    found = json.loads(result.stdout)
    assert all(problem["file"] and problem["line"] for problem in found["problems"])
    assert result.exit_code == 0 or found["problems"] or path.name in found["error"]
    return result.exit_code == 0


@examples(150)
@given(RANDOM.map(damage.damaged_rules))
@example("let f(a, a) = 1")
@example("priority p(a, a) among [1]:\n  1. highest it")
@example("let f(a) = a\nchange let f(a, b) = a")
@example("kind hero:\n  budget points = oops\nhero Ann:")
def test_damaged_rules(folder, text):
    if is_sound(folder / "t.rules", text):
        assert run("test", folder / "t.rules").exit_code in (0, 1)


@examples(40)
@given(RANDOM.map(damage.damaged_rules))
def test_damaged_rules_are_laid_out_for_good_or_refused_with_a_place(text):
    try:
        once = formatted("t", text)
    except RulesError as error:
        assert all(problem.place.line for problem in error.problems)
    else:
        assert formatted("t", once) == once


@examples(100)
@given(st.binary() | st.text())
def test_noise(folder, content):
    is_sound(folder / "t.rules", content)


@pytest.fixture(scope="module")
def program():
    return program_of(damage.EXPRESSION_RULES)


@examples(1000)
@given(RANDOM.map(damage.expression) | st.text('12d+-*/()[]"{}\\., aA', max_size=12))
def test_expressions(program, text):
    program.ready_bench().chance = Chance(1)
    try:
        json.dumps(as_json(program.evaluate(snippets.expression(program.context, text))))
    except RulesError as error:
        assert error.problems
        # A question is about the whole of what was typed, and has no place within it.
        assert all(problem.place.line or "rolls or asks" in problem.message for problem in error.problems)


@examples(150)
@given(RANDOM.map(damage.pattern_rules))
def test_patterns_and_wording(folder, text):
    is_sound(folder / "t.rules", text)


@examples(150)
@given(RANDOM.map(damage.spreadsheet))
def test_spreadsheets(folder, text):
    (folder / "t.csv").write_text(text, encoding="utf-8")
    if is_sound(folder / "t.rules", "table Loot:\n  rows: t.csv\n"):
        assert run("roll", folder / "t.rules", "Loot", "--seed", 1).exit_code in (0, 1)


@examples(150)
@given(RANDOM, st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]))
def test_zips(folder, random, method):
    data = io.BytesIO()
    files = {"t.rules": "table Loot:\n  rows: t.csv\n", "t.csv": "d1,n\n1,2\n", "t.json": '{"type_line":"","name":"A"}'}
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(f"é/{name}"), text, method)
    damaged = damage.damaged_bytes(random, data.getvalue())
    is_sound(folder / "t.zip", damaged)
    try:
        list(read_source(io.BytesIO(damaged), "t.zip"))
    except RulewrightError as error:
        assert "t.zip" in str(error)


def test_a_member_with_no_name_is_passed_over():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("unnamed", "")
    (item,) = read_source(io.BytesIO(data.getvalue().replace(b"unnamed", b"\0nnamed")), "t.zip")
    assert "not card data" in item.reason
