"""The command line, straight from a checkout. On first use it makes .venv and installs what it needs."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str = "") -> None:
    """Install into .venv, unless that was already done for this pyproject.toml."""
    stamp = VENV / f"installed{extra}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {VENV} with what Rulewright needs. This happens once.", file=sys.stderr)
    commands = [
        [str(PYTHON), "-Pm", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f"{ROOT}{extra}"]
    ]
    if not (PYTHON.exists() and list(PYTHON.parent.glob("pip*"))):
        commands.insert(0, [sys.executable, "-Pm", "venv", str(VENV)])
    for command in commands:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode:
            sys.exit(f"{done.stdout}{done.stderr}\nSetting up failed. Mend what is reported above, and run this again.")
    for done_stamp in {stamp, VENV / "installed"}:
        done_stamp.write_text(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Rulewright needs Python 3.11 or later.")
    if sys.argv[1:] == ["--set-up-for-development"]:
        set_up("[dev]")
        return
    set_up()
    # -P, or a Python file in a downloaded pack's folder could stand in for a library.
    command = [str(PYTHON), "-P", "-m", "rulewright", *sys.argv[1:]]
    if os.name == "nt":
        # Windows has no true exec. Ctrl+C reaches the child too, which must be left to finish.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
