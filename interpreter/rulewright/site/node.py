"""The packages that a site is built from, and running Node over them."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
from pathlib import Path

from rulewright.support.errors import RulewrightError
from rulewright.support.files import make_folder
from rulewright.support.folders import cache_folder

_WANTED = Path(__file__).with_name("package.json")
_LAST_LINES = 12


def _run(program: str, *arguments: str | Path, folder: Path, doing: str) -> None:
    if (found := shutil.which(program)) is None:
        raise RulewrightError(f"Building a site needs Node 20 or later, and there is no {program} here. Install Node.")
    done = subprocess.run([found, *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        said = "\n".join(line[:300] for line in done.stderr.splitlines()[-_LAST_LINES:])
        raise RulewrightError(f"{program} could not {doing}. It said:\n{said}")


def installed_packages() -> Path:
    """Their node_modules folder. They are fetched once for each set of versions."""
    wanted = _WANTED.read_bytes()
    folder = cache_folder() / f"site-{hashlib.sha256(wanted).hexdigest()[:12]}"
    if not (whole := folder / "whole").exists():
        make_folder(folder)
        (folder / _WANTED.name).write_bytes(wanted)
        options = ("--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
        _run("npm", "install", *options, folder=folder, doing="install Pyodide, Typst and the fonts")
        whole.touch()
    return folder / "node_modules"


def prepare(packages: Path, folder: Path, settings: str) -> None:
    """Runs scripts/prepare.js, which reads and writes files in the folder."""
    script = Path(__file__).parent / "scripts" / "prepare.js"
    editor = Path(__file__).parents[1] / "web" / "codemirror-parts.js"
    _run("node", script, packages, editor, settings, folder=folder, doing="prepare Python for the browser")
