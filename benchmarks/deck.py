"""How long it takes to judge a 60-card deck, start-up included.

    python benchmarks/deck.py

Needs imported cards that include Magic 2011. Runs the command once to fill the caches, and then
times it. Exits with status 1 if the median misses the target. Needs Linux or macOS.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rulewright.cards import NO_CARD_DATA, CardIndex

MOST_SECONDS = 0.7
CHARACTER = """extends planeswalker

character Runner:
  race: Orochi
  options: Green Magic, Evocation
  attributes: Green Magic 5, Leadership 4, Beast Mastery 5, Sorcery 3
  sets: M11, ZEN, WWK
"""


def sample_list() -> str:
    """Two copies each of 19 green commons, and 22 Forests."""
    index = CardIndex.open()
    if index is None:
        sys.exit(NO_CARD_DATA)
    with index:
        names = [
            card.name
            for card in index.cards_in_sets(["M11"])
            if card.colours == ("G",)
            and any((each.set_code, each.rarity) == ("M11", "common") for each in card.printings)
        ][:19]
    if len(names) < 19:
        sys.exit("The imported cards lack Magic 2011. Import it, or run `rulewright cards update`.")
    return "".join(f"2 {name}\n" for name in names) + "22 Forest\n"


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds by the clock, and seconds of user CPU time."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime, time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - started
    if json.loads(result.stdout or "{}").get("legal") is None:
        sys.exit(f"The deck was not judged.\n{result.stderr}")
    return seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=7)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode compiled, so the timed runs must too.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, "bytecode"))
        rules, listed = Path(folder, "runner.rules"), Path(folder, "runner.txt")
        rules.write_text(CHARACTER, encoding="utf-8")
        listed.write_text(sample_list(), encoding="utf-8")
        command = [sys.executable, "-m", "rulewright", "deck", str(listed), "--rules", str(rules), "--json"]
        first, _ = measure(command)
        clock, user = zip(*(measure(command) for _ in range(runs)), strict=True)
    median = statistics.median(clock)
    print(f"First run: {first:.2f} s")
    print(f"Median of {runs}: {median:.2f} s, of which user CPU {statistics.median(user):.2f} s")
    print(f"Target: {MOST_SECONDS} s, {'met' if median <= MOST_SECONDS else 'missed'}")
    return int(median > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
