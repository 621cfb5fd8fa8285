"""How long an import takes, and whether its memory stays flat as the file grows.

    python benchmarks/cards_import.py AllPrintings.json.xz

Imports the file, then a file with `--times` as many sets and names, each in a fresh process and an
empty index. Exits with status 1 if a target is missed. Needs Linux or macOS.
"""

import argparse
import gzip
import json
import lzma
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import ijson

from rulewright.cards import CardIndex
from rulewright.cards.importing import import_files

MOST_SECONDS = 30
MOST_MEGABYTES = 300
MOST_GROWTH = 1.25


def measure(path: Path, home: Path) -> tuple[int, float, float, float]:
    """Cards, seconds to import, peak megabytes, and milliseconds to find 60 different cards."""
    os.environ["RULEWRIGHT_HOME"] = str(home)
    started = time.perf_counter()
    report = import_files(path)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    index = CardIndex.open()
    assert index is not None
    names = [card.name for card in islice(index.all_cards(), 0, 6000, 100)]
    started = time.perf_counter()
    for name in names:
        index.find(name)
    return report.cards, seconds, peak, (time.perf_counter() - started) * 1000


def enlarge(source: Path, target: Path, times: int) -> None:
    """Write every set several times over, under new codes and with new names."""
    openers: dict[str, Callable[[Path, str], Any]] = {".xz": lzma.open, ".gz": gzip.open}
    with (
        openers.get(source.suffix, open)(source, "rb") as stream,
        target.open("w", encoding="utf-8") as output,
    ):
        separator = '{"data": {'
        for _, card_set in ijson.kvitems(stream, "data", use_float=True):
            for _ in range(times):
                output.write(f'{separator}"{card_set["code"]}": {json.dumps(card_set)}')
                separator = ","
                card_set["code"] += "_"
                for card in card_set["cards"]:
                    card["name"] += " Again"
                    card["setCode"] = card_set["code"]
        output.write("}}")


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the import of MTGJSON's AllPrintings.")
    parser.add_argument("file", type=Path, help="AllPrintings: plain, .gz or .xz")
    parser.add_argument("--times", type=int, default=3, help="how much larger the second file is")
    arguments = parser.parse_args()
    results: list[tuple[float, float]] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh_process,
    ):
        larger = Path(folder, f"{arguments.times} times as large")
        fresh_process.submit(enlarge, arguments.file, larger, arguments.times).result()
        for path in (arguments.file, larger):
            home = Path(folder, f"home{len(results)}")
            cards, seconds, peak, finding = fresh_process.submit(measure, path, home).result()
            print(f"{path.name}: {cards:,} cards, {seconds:.1f} s, {peak:.0f} MB; 60 found in {finding:.1f} ms")
            results.append((seconds, peak))
    (seconds, peak), (_, larger_peak) = results
    met = seconds <= MOST_SECONDS and peak <= MOST_MEGABYTES and larger_peak <= peak * MOST_GROWTH
    print(f"{MOST_SECONDS} s, {MOST_MEGABYTES} MB and flat memory: {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
