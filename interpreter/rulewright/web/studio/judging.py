"""Is it fair? The games are played in another process, so that no table waits for them."""

from __future__ import annotations

import json
import secrets
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from rulewright.book.ratings import Rating
from rulewright.simulation.reports import Bar, Section
from rulewright.support.files import make_folder

# Nobody knows when a test will stop, so its share of the bar fills by half with every so many games.
_GAMES_TO_HALF = 120


class Judging:
    def __init__(self, mechanics: bytes) -> None:
        """`mechanics` tells whether the verdict still holds for a text."""
        self.name, self.mechanics = secrets.token_hex(4), mechanics
        self.doing, self.error, self.is_over = "Reading the rules", "", False
        self.games = self._games_before = self._done = 0
        self._total = 1
        self.sections: list[Section] = []
        self.ratings: dict[str, dict[int, Rating]] = {}

    @property
    def share_done(self) -> float:
        return float((self._done + 1 - 0.5 ** ((self.games - self._games_before) / _GAMES_TO_HALF)) / self._total)

    def stop(self) -> None:
        if not self.is_over:
            self.error, self.is_over = "Stopped.", True

    def hear(self, line: str | bytes) -> None:
        news = json.loads(line)
        self.doing, self.error = news.get("doing", self.doing), news.get("error", "")
        self.games += news.get("games", 0)
        if "total" in news:
            self._done, self._total, self._games_before = news["done"], news["total"], self.games
        for each in news.get("sections", ()):
            self.sections.append(Section(**each | {"bars": [Bar(*bar) for bar in each["bars"]]}))
        for name, sizes in news.get("ratings", {}).items():
            self.ratings[name] = {int(size): Rating(*counts) for size, counts in sizes.items() if counts[1]}

    def end(self) -> None:
        if not (self.sections or self.error):
            self.error = "The games stopped before there was a verdict. Try again."
        self.is_over = True


# It is given a bundle and the party's size. It tells the judging its news and its end, and quits once that is over.
StartJudge = Callable[[Judging, dict[str, bytes], int], None]


def start_process(judging: Judging, bundle: dict[str, bytes], players: int) -> None:
    def run() -> None:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = write_bundle(bundle, Path(folder))
            command = [sys.executable, "-m", "rulewright.web.studio.judge", str(path), str(players)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                for line in process.stdout or ():
                    if judging.is_over:
                        break
                    judging.hear(line)
        judging.end()

    threading.Thread(target=run, daemon=True).start()


def write_bundle(bundle: dict[str, bytes], folder: Path) -> Path:
    """Gives the last of its files, which is the one to judge."""
    for name, content in bundle.items():
        make_folder((path := folder / name).parent)
        path.write_bytes(content)
    return path
