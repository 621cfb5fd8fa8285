"""The project's own promises: a neutral interpreter, files that suit any system, and a package that holds them all."""

import ast
import os
import re
import shutil
import subprocess
import sys
import unicodedata
import zipfile
from collections import Counter

import pypdf
import pytest

from support import ROOT

VARIANT_WORDS = re.compile(
    r"\b(archenem\w+|planescrawl\w*|totems?|dungeons?|rhodes|glory|orochi|tower.defen[cs]e|schemes?|arena"
    r"|planeswalkers?|adventurers?|races?|traits?)\b(?<!color-scheme)",
    re.IGNORECASE,
)


def source_files(*folders):
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file()]
    return [path for path in files if not re.search(r"__pycache__|egg-info", str(path))]


def test_the_interpreter_names_no_variant():
    # Card data and decklists have words of their own, such as the Arena client's format.
    files = [
        path
        for path in source_files("grammar", "interpreter")
        if "cards" not in (*path.relative_to(ROOT).parts, path.stem)
    ]
    found = {path.name: VARIANT_WORDS.findall(path.read_text(encoding="utf-8")) for path in files}
    assert {name: words for name, words in found.items() if words} == {}


def test_every_name_is_one_that_windows_and_macos_allow():
    folders = ("benchmarks", "docs", "grammar", "interpreter", "rulesets", "tests")
    files = [*source_files(*folders), *(path for path in ROOT.iterdir() if path.is_file())]
    paths = {part.as_posix() for path in files for part in (path.relative_to(ROOT), *path.relative_to(ROOT).parents)}
    forbidden = re.compile(r'[<>:"\\|?*\x00-\x1f]|[^/][. ]$|(^|/)(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
    assert [path for path in paths if forbidden.search(path)] == []
    # Windows allows 260 characters in all, of which the place of installing may well take half.
    assert [path for path in paths if len(path) > 120] == []
    spellings = Counter(unicodedata.normalize("NFC", path).casefold() for path in paths)
    assert [path for path, count in spellings.items() if count > 1] == []
    assert [path for path in files if path.is_symlink()] == []


def test_the_interpreter_never_leaves_an_encoding_to_the_system():
    """Ruff sees this only where it can tell that the value is a path."""
    wanted = {"read_text": 1, "write_text": 2}
    assert [
        f"{path.name}:{node.lineno}"
        for path in source_files("interpreter")
        if path.suffix == ".py"
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and len(node.args) < wanted.get(node.func.attr, 0)
        and "encoding" not in [each.arg for each in node.keywords]
    ] == []


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "tests", "build", "*.egg-info"))
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, folder / "source"],
        check=True,
        capture_output=True,
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file(wheel):
    wanted = {
        path.relative_to(ROOT).as_posix().removeprefix("interpreter/rulewright/")
        for path in source_files("grammar", "rulesets", "interpreter")
    }
    assert wanted - {name.removeprefix("rulewright/") for name in zipfile.ZipFile(wheel).namelist()} == set()


def test_the_wheel_prints_a_book_from_another_folder(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    script = "import rulewright; print(rulewright.__file__); from rulewright.commands.main import main; main()"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "installed"), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script, "book", "planeswalker"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert done.stdout.startswith(str(tmp_path))
    assert len(pypdf.PdfReader(tmp_path / "planeswalker.pdf").pages) > 20
