"""Measures printing a book as a PDF: .venv/bin/python benchmarks/book.py [RULES] [RUNS]

Run it from a git checkout. First a bundled rulebook, in turns with the first release, for each page.
Then a made-up book of about that size and of ten times it.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from pypdf import PdfReader
from release import RELEASE, then_and_now

MOST_MEGABYTES = 400
USUAL_CHAPTERS = 24
# Ten times the book may cost this many times as much.
MOST_GROWTH = 12

# The command, which then says what it used. macOS counts memory in bytes, and Linux in kilobytes.
MEASURED = """
import sys, time
from rulewright.commands.main import main
try:
    main()
finally:
    if sys.platform == "win32":
        import psutil
        peak = psutil.Process().memory_info().peak_wset
    else:
        import resource
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 2**10)
    print(time.process_time(), peak / 2**20)
"""

MACHINERY = """\
ruleset The Long Coast:
  version: 1

backstage

kind gift:
  reach: number
kind folk:
  cost: number of points
  rival: optional folk
  gift: holds gift
  vigour = 10
"""
CHAPTER = """
# Port {n}

> The ferry costs {{fare_{n}}} coins, and leaves when it is full. Roll on {{Tides T{n}}} each dawn, and
> look out for {{Folk F{n}x0}}, who come from [the first port](<#Port 0>). {filler}

setting fare_{n} = {n}
  > What a crossing costs.

ruling Calm seas {n}:
  > {filler}

example "Crossing {n}":
  let paid = fare_{n} * 2
  > There and back costs {{paid}} coins.
  expect paid is 2 * {n}

table Tides T{n}:
  | 2d6  | result           | coins |
  | 2-5  | Rain             | d4    |
  | 6-11 | Clear            |       |
  | 12   | A ship           | 3     |

## People of port {n}
"""
ENTRY = """
folk Folk F{n}x{m}:
  > Patient, and tall enough to wade where others have to swim.
  cost: 3 points
  rival: Folk F0x{m}
  gift: Gift G{n}x{m}

gift Gift G{n}x{m}:
  reach: {m}
  modify vigour by +1
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} s of CPU, {self.megabytes:.0f} MB"


def made_up(chapters: int) -> str:
    """Everything grows: the chapters, their links, one table and the index."""
    filler = "Nobody may board once the rope is cast off, whatever they offer to pay. " * 5
    parts = [MACHINERY]
    for n in range(chapters):
        parts += [CHAPTER.format(n=n, filler=filler), *(ENTRY.format(n=n, m=m) for m in range(14))]
    rows = 10 * chapters
    parts += [f"\n# Flotsam\n\ntable Flotsam:\n  | d{rows} | result |\n"]
    parts += [f"  | {row} | Crate number {row} |\n" for row in range(1, rows + 1)]
    return "".join(parts)


def print_book(rules: str, folder: Path, package: Path | None = None, home: str = "home") -> Cost:
    command = [sys.executable, "-c", MEASURED, "book", rules, "-o", str(folder / "book.pdf")]
    environment = os.environ | {"RULEWRIGHT_HOME": str((package or folder) / home)}
    began = time.perf_counter()
    done = subprocess.run(
        command, env=environment | ({"PYTHONPATH": str(package)} if package else {}), stdout=subprocess.PIPE
    )
    if done.returncode:
        sys.exit(f"The book of {rules} could not be printed.")
    return Cost(time.perf_counter() - began, *map(float, done.stdout.split()[-2:]))


def pages(folder: Path) -> int:
    return len(PdfReader(folder / "book.pdf").pages)


def meets_targets(rules: str, runs: int, folder: Path) -> bool:
    versions, is_met = then_and_now(RELEASE, folder), True
    for title, is_cached in (("cached", True), ("nothing cached", False)):
        costs: list[list[Cost]] = [[], []]
        lengths = [0, 0]
        # The first turn fills the caches.
        for turn in range(0 if is_cached else 1, runs + 1):
            for at in (turn % 2, 1 - turn % 2):
                cost = print_book(rules, folder, versions[at], "home" if is_cached else f"home{turn}")
                costs[at] += [cost] * bool(turn)
                lengths[at] = pages(folder)
        for name, length, each in zip((RELEASE, "now"), lengths, costs, strict=True):
            print(f"{title}, {name}: {length} pages, {Cost(*map(statistics.median, zip(*each, strict=True)))}")
        for at, clock in enumerate(("elapsed", "CPU")):
            ratios = sorted(now[at] / lengths[1] / (then[at] / lengths[0]) for then, now in zip(*costs, strict=True))
            print(
                f"  {clock}, for each page: {statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
            )
            is_met &= statistics.median(ratios) <= 1
        print(f"  most memory: {(most := max(cost.megabytes for cost in costs[1])):.0f} MB")
        is_met &= most <= MOST_MEGABYTES
    return is_met


def grows_in_step(folder: Path) -> bool:
    costs = []
    for chapters in (USUAL_CHAPTERS, 10 * USUAL_CHAPTERS):
        path = folder / f"coast-{chapters}.rules"
        path.write_text(made_up(chapters), encoding="utf-8")
        costs.append(print_book(str(path), folder))
        print(f"made up, {pages(folder)} pages, not yet parsed: {costs[-1]}")
    _, cpu, memory = (large / small for small, large in zip(*costs, strict=True))
    print(f"ten times the rules: {cpu:.1f} times the CPU, {memory:.1f} times the memory")
    return max(cpu, memory) <= MOST_GROWTH


def main() -> None:
    rules = sys.argv[1] if sys.argv[1:] else "planeswalker"
    runs = int(sys.argv[2]) if sys.argv[2:] else 5
    with tempfile.TemporaryDirectory() as name:
        met, in_step = meets_targets(rules, runs, Path(name)), grows_in_step(Path(name))
    if not met:
        print(f"{rules} is slower for each page than the release, or over {MOST_MEGABYTES} MB.", file=sys.stderr)
    if not in_step:
        print(f"Ten times the rules cost over {MOST_GROWTH} times as much.", file=sys.stderr)
    sys.exit(0 if met and in_step else 1)


if __name__ == "__main__":
    main()
