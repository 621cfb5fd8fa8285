"""`check` and `simulate` beside an earlier commit, in turns, as ratios of processor time.

Run it from a git checkout: .venv/bin/python benchmarks/release.py [COMMIT] [ROUNDS] [WORD IN A JOB'S TITLE]
"""

import compileall
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from check import PACK
from measuring import Cost, cost_of

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "503db30"
FIGHTS = "simulate planeswalker --set opponent=Zombieland --players 4 --seed 1 --workers 1 --json --games"
# Each command, what it prints when it is done, and whether anything is cached.
JOBS = {
    "check a small pack": ("check {folder}/selkies.rules", "no errors", True),
    "the same, with nothing cached": ("check {folder}/selkies.rules", "no errors", False),
    "simulate 100 fights, for each 1,000 turns": (f"{FIGHTS} 100", "The players win", True),
    "simulate 1,000 fights, for each 1,000 turns": (f"{FIGHTS} 1000", "The players win", True),
    "simulate 20,000 games of Pig": (
        f"simulate {ROOT}/benchmarks/games/pig.rules --games 20000 --seed 1 --workers 1",
        "of the wins",
        True,
    ),
}


def installed(checkout: Path, folder: Path) -> Path:
    """Laid out as pip would lay it, so that both versions start alike."""
    package = shutil.copytree(checkout / "interpreter/rulewright", folder / "rulewright")
    for data in ("grammar", "rulesets", "docs"):
        shutil.copytree(checkout / data, package / data)
    compileall.compile_dir(package, quiet=1)
    return folder


def then_and_now(commit: str, folder: Path) -> list[Path]:
    subprocess.run(["git", "archive", "-o", folder / "old.tar", commit], cwd=ROOT, check=True)
    shutil.unpack_archive(folder / "old.tar", folder / "old")
    return [installed(folder / "old", folder / "then"), installed(ROOT, folder / "now")]


def work_done(cost: Cost) -> float:
    """Two versions need not play the same fights, so those are counted in thousands of the archenemy's turns."""
    if not cost.printed.startswith("{"):
        return 1
    turns = next(figure for figure in json.loads(cost.printed)["figures"] if figure["topic"] == "Turns")
    return float(turns["value"] * turns["n"] / 1000)


def main(commit: str = RELEASE, rounds: str = "9", word: str = "") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        versions = then_and_now(commit, folder)
        for title, (command, wanted, is_cached) in JOBS.items():
            if word not in title:
                continue
            times: list[list[float]] = [[], []]
            for turn in range(int(rounds) + 1):
                (folder / "selkies.rules").write_text(PACK.format(cost=turn + 1), encoding="utf-8")
                for at in (turn % 2, 1 - turn % 2):
                    home = versions[at] / ("home" if is_cached else f"home{turn}")
                    cost = cost_of([part.format(folder=folder) for part in command.split()], home, wanted, versions[at])
                    # The first turn fills the caches.
                    times[at] += [cost.processor / work_done(cost)] if turn else []
            ratios = sorted(now / then for then, now in zip(*times, strict=True))
            then, now = map(statistics.median, times)
            spread = f"{statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
            print(f"{title}: {now:.2f} s against {then:.2f} s, {spread}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
