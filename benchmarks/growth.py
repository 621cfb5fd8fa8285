"""Whether `check` grows no faster than its input: processor time and peak memory, at one size and ten times it.

Run it from the checkout: .venv/bin/python benchmarks/growth.py [SHAPE...]
It checks within one process, so that start-up cannot hide anything.
"""

import gc
import os
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from click.testing import CliRunner

from rulewright.commands.main import rulewright
from rulewright.syntax.cache import parse_cached

BASE = """\
kind trait:
  cost: number = 1
  likes: list of trait
  worth = cost * 2
  rule Cheap "too dear":
    worth < 1000

each player has:
  traits: holds list of trait
  life = 20
"""


def lines(template: str, count: int) -> str:
    """`@` is a name of the line's own, `^` that of the line before, and `%` its number."""

    def name(number: int) -> str:
        return "N" + "".join(chr(ord("a") + int(digit)) for digit in str(number))

    return "".join(
        template.replace("@", name(n)).replace("^", name(max(n - 1, 1))).replace("%", str(n)) + "\n"
        for n in range(1, count + 1)
    )


ENTRY = "trait @:\n  > Some prose.\n  cost: 2\n  likes: ^, @"
TABLE = (
    "table @:\n  | d6 | result | coins |\n  | 1-3 | Lint | 0 |\n  | 4-5 | {d4} rings | 2d4 |\n  | 6 | roll twice | |"
)
# Each shape's usual size, and its files at a given size.
SHAPES: dict[str, tuple[int, Callable[[int], dict[str, str]]]] = {
    "entries": (1000, lambda n: {"a.rules": lines(ENTRY, n)}),
    "entries with code": (300, lambda n: {"a.rules": lines("trait @:\n  worth = 3\n  modify life by ^.worth", n)}),
    "formulas": (500, lambda n: {"a.rules": "let base = 1\n" + lines("let v% = base + %", n)}),
    "tables": (200, lambda n: {"a.rules": lines(TABLE, n)}),
    "rows": (1000, lambda n: {"a.rules": f"table T:\n  | d{n} | result |\n" + lines("  | % | {d4} of @ |", n)}),
    "rows in a file": (
        1000,
        lambda n: {"a.rules": "table T:\n  rows: t.csv", "t.csv": f"d{n},result,coins\n" + lines("%,@,%", n)},
    ),
    "changes": (500, lambda n: {"a.rules": lines(ENTRY, n) + lines("change trait @:\n  cost: 3", n)}),
    "files": (
        100,
        lambda n: {f"{at}.rules": lines(ENTRY.replace("^", "@"), 5).replace(" N", f" F{at}") for at in range(n)},
    ),
}


def seconds_to_check(files: dict[str, str]) -> float:
    # A new folder each time, so that nothing of the pack is cached.
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"base.rules": BASE, **files}.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        parse_cached.cache_clear()
        gc.collect()
        start = time.process_time()
        result = CliRunner().invoke(rulewright, ["check", folder], catch_exceptions=False)
        seconds = time.process_time() - start
    if result.exit_code:
        sys.exit(result.output)
    return seconds


def cost_to_check(files: dict[str, str]) -> tuple[float, float]:
    """Seconds, and the peak of Python's own memory in megabytes."""
    seconds = min(seconds_to_check(files) for _ in range(3))
    tracemalloc.start()
    seconds_to_check(files)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def main() -> None:
    gc.set_threshold(1_000_000)  # As the command line does.
    with tempfile.TemporaryDirectory() as home:
        os.environ["RULEWRIGHT_HOME"] = home
        for shape in sys.argv[1:] or SHAPES:
            size, files = SHAPES[shape]
            (seconds, peak), (longer, higher) = (cost_to_check(files(count)) for count in (size, 10 * size))
            print(
                f"{size:>5} {shape:<18} {seconds:.2f} s, {peak:4.1f} MB; "
                f"ten times as many: time x{longer / seconds:.1f}, memory x{higher / peak:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
