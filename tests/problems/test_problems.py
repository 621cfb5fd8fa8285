"""One broken ruleset for each code, with its message as a snapshot."""

import re
from pathlib import Path

import pytest

from support import ROOT, run, run_json, write

BROKEN = Path(__file__).parent / "broken"
CODES = sorted(path.stem for path in BROKEN.glob("*.rules"))
WARNINGS = {
    "advice",
    "bad-decklist",
    "no-card-data",
    "no-start",
    "own-name",
    "unlisted-name",
    "unreachable",
    "written-only",
}


@pytest.mark.parametrize("code", CODES)
def test_message(code, snapshot, monkeypatch):
    monkeypatch.chdir(BROKEN)
    result = run("test" if code == "example" else "check", f"{code}.rules")
    assert f"[{code}]" in result.stdout
    assert result.exit_code == (0 if code in WARNINGS else 1)
    assert result.stdout == snapshot


def test_every_code_in_the_source_has_a_ruleset_and_is_documented():
    source = "\n".join(
        path.read_text(encoding="utf-8")
        for path in (ROOT / "interpreter").rglob("*.py")
        if path.parent.name != "editor"
    )
    used = set(re.findall(r'\b(?:mistake|Problem|warn|Contradiction)\(\s*"([a-z-]+)"', source))
    page = (ROOT / "docs/homebrewers/problems.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `([a-z-]+)` \|", page, re.M))
    assert used <= set(CODES)
    assert documented == set(CODES)


def problems_in(tmp_path, text):
    found = run_json("check", write(tmp_path / "test.rules", text))["problems"]
    return [(problem["line"], problem["code"]) for problem in found]


def test_an_unclosed_bracket_does_not_hide_a_later_mistake(tmp_path):
    text = """
        kind race:
          life = (2
          size: number = 1

        race Elf:
          sise: 2
        """
    assert problems_in(tmp_path, text) == [(2, "syntax"), (6, "unknown-field")]


def test_what_a_broken_line_declares_is_not_reported_again(tmp_path):
    text = """
        let bonus = 1 +* 2
        let total = bonus + 1
        to heal (amount number) life:
          do nothing
        to rest:
          let gain = totl
          heal gain life
          say "{gain}"
        """
    assert problems_in(tmp_path, text) == [(1, "syntax"), (3, "syntax"), (6, "unknown-name")]


def test_each_wrong_name_in_a_list_is_reported(tmp_path):
    text = """
        kind colour:
          one of: Red, Blue
        kind flag:
          colours: list of colour
        flag Odd:
          colours: Rad, Blue, Bleu
        """
    assert problems_in(tmp_path, text) == [(6, "unknown-name"), (6, "unknown-name")]


def test_a_modifier_that_depends_on_itself_is_a_cycle(tmp_path):
    assert problems_in(tmp_path, "let a1 = 1\nlet b1 = a1\nmodify a1 by b1\n")[0][1] == "cycle"


def test_json_gives_the_place(tmp_path):
    path = write(tmp_path / "test.rules", "let goal = 1\nlet twice = gaol * 2\n")
    assert run_json("check", path)["problems"] == [
        {
            "severity": "error",
            "code": "unknown-name",
            "file": str(path),
            "line": 2,
            "column": 13,
            "message": '"gaol" does not mean anything here; did you mean goal?',
        }
    ]
