"""A process is killed at random points of play. `KILLS=200 pytest tests/saves/test_killing.py` is the long run."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import run, run_json, write

RULES = """
    the game has:
      trail: list of number
      pips = 0
    start at Road
    phase Road:
      action Note(n in numbers(1, 9)):
        add n to trail
        add roll d6 to pips
        say "Noted {n}"
        if count(trail) > 500:
          end the game
    """
OLD_RULES = RULES.replace("Noted", "Earlier").replace("trail", "path")
NEW_RULES = RULES.replace("list of number", "list of number, formerly path")
# For each moment: the method that begins it, which call of that, and the longest wait in seconds.
MOMENTS = {
    "creation": ("store", range(1, 2), 0.05),
    "answer": ("append", range(2, 70), 0.03),
    "checkpoint": ("add_checkpoint", range(1, 3), 0.03),
    "undo": ("cut_from", range(1, 5), 0.03),
    "upgrade": ("add_rules", range(1, 2), 0.05),
    "copy": ("keep_copy", range(1, 4), 0.03),
    "any time": ("append", range(1, 2), 0.3),
}


def moves(chooser):
    """Lines to type, and the trail after each."""
    lines, trails = [], [[]]
    for at in range(110):
        if at % 20 == 19:
            count = chooser.randint(1, 4)
            lines.append(f"/undo {count}")
            trails.append(trails[-1][:-count])
        else:
            lines.append(str(number := chooser.randint(1, 9)))
            trails.append([*trails[-1], number])
    return lines, trails


@pytest.mark.parametrize("seed", range(int(os.environ.get("KILLS", len(MOMENTS)))))
def test_every_acknowledged_answer_survives_a_kill(seed, tmp_path, record_property):
    chooser, moment = random.Random(seed), list(MOMENTS)[seed % len(MOMENTS)]
    method, calls, longest = MOMENTS[moment]
    rules, save, earlier = tmp_path / "road.rules", tmp_path / "road.save", []
    if moment == "upgrade":
        earlier = [4, 2]
        run("play", write(rules, OLD_RULES), "--save", save, typed="4\n2\n")
    lines, trails = moves(chooser)
    doom = [Path(__file__).with_name("doomed.py"), method, chooser.choice(calls), longest * chooser.random() ** 2]
    command = ["play", write(rules, NEW_RULES), "--save", save, "--seed", seed, *(["--upgrade"] if earlier else [])]
    typed = "\n".join(lines) + "\n"
    done = subprocess.run([sys.executable, *map(str, doom + command)], input=typed, capture_output=True, text=True)
    assert done.returncode != 0 and "Traceback" not in done.stderr
    acknowledged = len(re.findall(r"^(Noted|Took back)", done.stdout, re.MULTILINE))
    record_property("moment", moment)
    record_property("inside a commit", Path(f"{save}-journal").exists())
    record_property("after the end", "Reached the end" in done.stdout)

    if not save.exists():
        assert "Saving to" not in done.stdout
        assert run_json("play", rules, "--save", save, "--steps", 0)["answers"] == 0
        return
    state = run_json("play", save, "--steps", 0)["state"]
    assert "trail" in state or "moved to the new rules" not in done.stderr
    # The move that was under way may have been saved just before it could be acknowledged.
    possible = [earlier + trail for trail in trails[acknowledged : acknowledged + 2]]
    trail = state.get("trail", state.get("path"))
    assert trail in possible
    if (copy := Path(f"{save}.last-good")).exists():
        assert "answers" in run_json("play", copy, "--steps", 0)
    assert run_json("play", save, "--auto", "--steps", 1)["answers"] == len(trail) + 1
