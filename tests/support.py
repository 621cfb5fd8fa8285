"""Helpers for tests: run the command line, and load rules from text."""

import json
import tempfile
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulewright.commands.main import rulewright
from rulewright.compiler.loading import Chosen
from rulewright.packs.sources import bundled_names

ROOT = Path(__file__).resolve().parents[1]


def run(*arguments, typed=None):
    """The command line's result. A traceback fails the test."""
    return CliRunner().invoke(rulewright, [str(each) for each in arguments], input=typed, catch_exceptions=False)


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def write(path, text):
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def program_of(text, **settings):
    """The checked program for some rules, which must have no errors."""
    with tempfile.TemporaryDirectory() as folder:
        return Chosen(str(write(Path(folder) / "test.rules", text)), (), settings).load()


def each_bundled(*quick):
    """Every bundled ruleset as a test's parameter. Those that are not named are left to `make soak`."""
    return [pytest.param(name, marks=() if name in quick else pytest.mark.soak) for name in bundled_names()]


def sweep(names, cases, quick, **options):
    """Like `parametrize`, but the cases after the first `quick` are left to `make soak`."""
    marked = [
        pytest.param(*((case,) if isinstance(names, str) else case), marks=pytest.mark.soak if at >= quick else ())
        for at, case in enumerate(cases)
    ]
    return pytest.mark.parametrize(names, marked, **options)
