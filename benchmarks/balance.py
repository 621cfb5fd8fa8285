"""The time and memory that `balance` takes over one race, with start-up: .venv/bin/python benchmarks/balance.py"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import compile_package

LIMIT_SECONDS = 20
RACE = """\
extends planeswalker
race Selkie:
  options: Blue Magic +2, Enchanting +2, and Beast Mastery +2
  ability: Slip the Net
ability Slip the Net:
  text: {}
"""
TEXTS = (
    "Creatures you control get +9/+9.",
    "Creatures you control get -1/-1.",
    "Creatures you control get +0/+1.",
    "Creatures you control have vigilance.",
    "Creatures you control have first strike.",
)


def main() -> None:
    compile_package()
    longest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder) / "selkie.rules"
        for text in TEXTS:
            rules.write_text(RACE.format(text), encoding="utf-8")
            command = [sys.executable, "-m", "rulewright", "balance", str(rules), "--seed", "1", "--json"]
            started = time.perf_counter()
            with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
                report = json.load(process.stdout)
                megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
            seconds = time.perf_counter() - started
            longest = max(longest, seconds)
            verdict = report["entries"][0]["verdict"]
            print(f"{text:42} {verdict:7} {report['games']:4} games {seconds:5.1f} s {megabytes:.0f} MB", flush=True)
    sys.exit(longest > LIMIT_SECONDS)


if __name__ == "__main__":
    main()
