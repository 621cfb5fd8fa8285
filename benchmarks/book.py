"""Measures printing a bundled rulebook as a PDF: python benchmarks/book.py [RULES] [RUNS]"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from pypdf import PdfReader

MOST_SECONDS = 5
MOST_MEGABYTES = 400


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} s of CPU, {self.megabytes:.0f} MB"


def print_book(rules: str, folder: Path) -> Cost:
    command = [sys.executable, "-m", "rulewright", "book", rules, "-o", str(folder / "book.pdf")]
    began = time.perf_counter()
    child = subprocess.Popen(
        command, env={**os.environ, "RULEWRIGHT_HOME": str(folder / "home")}, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"The book of {rules} could not be printed.")
    # macOS counts memory in bytes, and Linux in kilobytes.
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, megabytes)


def main() -> None:
    rules = sys.argv[1] if sys.argv[1:] else "planeswalker"
    runs = int(sys.argv[2]) if sys.argv[2:] else 3
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cold = print_book(rules, folder)
        warm = Cost(*map(statistics.median, zip(*(print_book(rules, folder) for _ in range(runs)), strict=True)))
        print(f"{rules}: {len(PdfReader(folder / 'book.pdf').pages)} pages")
    print(f"nothing cached: {cold}\ncached, median of {runs}: {warm}")
    if max(cold.seconds, warm.seconds) > MOST_SECONDS or max(cold.megabytes, warm.megabytes) > MOST_MEGABYTES:
        sys.exit(f"That is over the target of {MOST_SECONDS} s and {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
