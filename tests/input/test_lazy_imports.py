"""A command does not wait for a library that it has no use for."""

import subprocess
import sys

import pytest

from support import ROOT

PIG = ROOT / "benchmarks" / "games" / "pig.rules"


@pytest.mark.parametrize(
    "command",
    [["check"], ["book", "-o", "pig.pdf"], ["simulate", "--games", "2", "--workers", "1", "-o", "pig.html"]],
    ids=lambda command: command[0],
)
def test_libraries_for_saves_fonts_and_serving_are_not_loaded(tmp_path, command):
    python = [sys.executable, "-X", "importtime", "-m", "rulewright"]
    done = subprocess.run([*python, *command, PIG], cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert loaded & {"click", "cattrs", "fontTools", "uvicorn", "watchfiles"} == {"click"}
