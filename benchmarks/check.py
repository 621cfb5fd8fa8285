"""How long `check` takes on a small pack over Planeswalker, with the base cached and not.

Run it from the checkout: .venv/bin/python benchmarks/check.py
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rulewright

PACK = """\
extends planeswalker

race Selkie:
  options: Blue Magic +2, Enchanting +2, and Beast Mastery +2
  ability: Slip the Skin

ability Slip the Skin:
  text: Creatures you control get +0/+1.

trait Sea Legs:
  cost: {cost} points
  modify life by +1

change starting_points to 56

remove trait Spell Infusion
"""


def seconds_to_check(folder: Path, home: Path, edit: int) -> float:
    pack = folder / "selkies.rules"
    # The pack itself is new each time, as it is after an edit.
    pack.write_text(PACK.format(cost=edit + 1), encoding="utf-8")
    command = [sys.executable, "-m", "rulewright", "check", str(pack)]
    start = time.perf_counter()
    subprocess.run(command, env={**os.environ, "RULEWRIGHT_HOME": str(home)}, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    # An installed package has its bytecode, even where Python has been told not to write any.
    compileall.compile_dir(Path(rulewright.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cold = [seconds_to_check(folder, folder / f"home{n}", n) for n in range(5)]
        warm = [seconds_to_check(folder, folder / "home0", n + 5) for n in range(9)]
    print(f"nothing cached: {statistics.median(cold):.2f} s (median of {len(cold)}; the mark is 3 s)")
    print(f"base cached:    {statistics.median(warm):.2f} s (median of {len(warm)}; the mark is 0.5 s)")


if __name__ == "__main__":
    main()
