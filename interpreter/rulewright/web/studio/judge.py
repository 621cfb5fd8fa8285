"""Judges a pack in a process of its own, and reports on standard output, as one JSON object to a line.

It stops when nobody is reading.
"""

from __future__ import annotations

import json
import os
import secrets
import sys
from typing import Any

import attrs

from rulewright.compiler.loading import Chosen
from rulewright.simulation.balance.running import Options, Progress, balance
from rulewright.simulation.parties import gather_party
from rulewright.support.errors import RulewrightError


def _tell(**news: Any) -> None:
    try:
        os.write(sys.stdout.fileno(), f"{json.dumps(news)}\n".encode())
    except OSError:
        raise KeyboardInterrupt from None


def judge(path: str, players: int | None) -> None:
    chosen = Chosen(path, (), {})
    progress = Progress(
        lambda title: _tell(doing=title),
        lambda games: _tell(games=games),
        lambda done, total: _tell(done=done, total=total),
    )
    try:
        report = balance(chosen, gather_party(chosen, ()), Options(secrets.randbits(32), players), progress)
    except RulewrightError as error:
        _tell(error=str(error).replace(os.path.dirname(path) + os.sep, ""))  # noqa: PTH120
        return
    ratings = {
        stage.test.subject.name: {size: [round(each.value * each.n), each.n] for size, each in stage.by_size.items()}
        for judgement in report.judgements
        for stage in judgement.stages or [judgement]
    }
    sections = [attrs.asdict(each, recurse=False) for each in report.sections]
    _tell(sections=sections, ratings={name: sizes for name, sizes in ratings.items() if sizes})


if __name__ == "__main__":
    # The table comes first.
    getattr(os, "nice", int)(5)
    judge(sys.argv[1], int(sys.argv[2]) or None)
