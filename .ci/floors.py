"""Installs the lowest version of each dependency that pyproject.toml allows, and uses the product with them."""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# These reach every library, with the oldest of each.
TESTS = [
    "input/test_text.py",
    "web/test_guard.py",
    "book/test_homebrewery_marks.py",
    "cards/test_importing.py",
    "book/test_looks.py",
    "saves/test_json.py",
    "web/test_watching.py",
]
PACK = "extends planeswalker\n\nability Élan:\n  text: Creatures you control get +0/+1.\n"
COMMANDS = [
    ["check", "pack.rules"],
    ["book", "arena", "-o", "arena.pdf"],
    ["play", "planeswalker", "--auto", "--steps", "60", "--seed", "1", "--save", "game.save"],
    ["play", "game.save", "--auto", "--steps", "10"],
    ["simulate", "magic", "--games", "3", "-o", "report.html"],
]
IMPORT_ALL = """
import importlib, pkgutil, rulewright
for module in pkgutil.walk_packages(rulewright.__path__, "rulewright."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    floors = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
    with tempfile.TemporaryDirectory() as folder:
        python = str(Path(folder, "venv/bin/python"))

        def run(*command: str) -> None:
            environment = {**os.environ, "RULEWRIGHT_HOME": folder}
            subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE)

        run(sys.executable, "-m", "venv", "venv")
        run(
            python,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            *floors,
            "hypothesis",
            "pypdf",
            "pytest",
            "-e",
            str(ROOT),
        )
        Path(folder, "pack.rules").write_text(PACK, encoding="cp1252")
        run(python, "-c", IMPORT_ALL)
        for command in COMMANDS:
            run(python, "-m", "rulewright", *command)
        subprocess.run([python, "-m", "pytest", "-q", "-k", "not browser", *TESTS], cwd=ROOT / "tests", check=True)
    print(f"These all work: {' '.join(floors)}")


if __name__ == "__main__":
    main()
