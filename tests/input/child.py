"""Runs the command line in a process of its own, under a cap on memory and on processor time."""

import os
import subprocess
import sys

# Far above what any refusal takes, so that the caps catch a runaway and do not time anything.
_CAPS = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
"""


def command_of(*arguments, first=""):
    """`first` is Python to run before the command."""
    code = f"{_CAPS}{first}\nfrom rulewright.commands.main import main\nmain()"
    return [sys.executable, "-c", code, *map(str, arguments)]


def run_child(folder, *arguments, first="", stdin=subprocess.DEVNULL, **environment):
    done = subprocess.run(
        command_of(*arguments, first=first),
        cwd=folder,
        env=os.environ | environment,
        stdin=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    assert done.returncode >= 0, "it ran past its cap"
    assert "Traceback" not in done.stderr, done.stderr[-2000:]
    return done
