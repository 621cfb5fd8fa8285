"""What one run of the command line costs, start-up included. For Linux and macOS."""

import compileall
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import rulewright


class Cost(NamedTuple):
    seconds: float
    processor: float
    printed: str


def compile_package() -> None:
    """An installed package has its bytecode, even where Python has been told not to write any."""
    compileall.compile_dir(Path(rulewright.__file__).parent, quiet=1)


def cost_of(arguments: list[str], home: Path, wanted: str, package: Path | None = None) -> Cost:
    """`wanted` is printed only when the command has done its whole job. `package` holds another version."""
    command = [sys.executable, "-m", "rulewright", *arguments]
    start, before = time.perf_counter(), _processor_so_far()
    environment = os.environ | {"RULEWRIGHT_HOME": str(home)} | ({"PYTHONPATH": str(package)} if package else {})
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    cost = Cost(time.perf_counter() - start, _processor_so_far() - before, done.stdout)
    if wanted not in done.stdout:
        sys.exit(done.stdout + done.stderr)
    return cost


def _processor_so_far() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def summary(costs: list[Cost], aim: float) -> str:
    seconds, processor = (statistics.median(cost[at] for cost in costs) for at in (0, 1))
    return f"{seconds:.2f} s, and {processor:.2f} s of processor time (median of {len(costs)}; the aim is {aim} s)"
