"""The project's own promises: a neutral interpreter, and a package that holds everything."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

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
    files = [path for path in source_files("grammar", "interpreter") if "cards" not in (path.parent.name, path.stem)]
    found = {path.name: VARIANT_WORDS.findall(path.read_text(encoding="utf-8")) for path in files}
    assert {name: words for name, words in found.items() if words} == {}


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
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "installed")}
    done = subprocess.run(
        [sys.executable, "-c", script, "book", "planeswalker"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith(str(tmp_path))
    assert len(pypdf.PdfReader(tmp_path / "planeswalker.pdf").pages) > 20
