"""Is it fair? The games are played in another process, so that no table waits for them."""

from __future__ import annotations

import json
import secrets
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from rulewright.book.ratings import Rating
from rulewright.simulation.reports import Bar, Section
from rulewright.support.files import make_folder

# Nobody knows when a test will stop, so its share of the bar fills by half with every so many games.
_GAMES_TO_HALF = 120


class Judging:
    def __init__(self, bundle: dict[str, bytes], players: int, mechanics: bytes) -> None:
        """The last of the bundle's files is judged. `mechanics` tells whether the verdict still holds for a text."""
        self.name, self.mechanics = secrets.token_hex(4), mechanics
        self.doing, self.error, self.is_over = "Reading the rules", "", False
        self.games = self._games_before = self._done = 0
        self._total = 1
        self.sections: list[Section] = []
        self.ratings: dict[str, dict[int, Rating]] = {}
        self._thread = threading.Thread(target=self._run, args=(bundle, players), daemon=True)
        self._thread.start()

    @property
    def share_done(self) -> float:
        return float((self._done + 1 - 0.5 ** ((self.games - self._games_before) / _GAMES_TO_HALF)) / self._total)

    def stop(self) -> None:
        if not self.is_over:
            self.error, self.is_over = "Stopped.", True

    def _run(self, bundle: dict[str, bytes], players: int) -> None:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, content in bundle.items():
                make_folder((path := Path(folder, name)).parent)
                path.write_bytes(content)
            command = [sys.executable, "-m", "rulewright.web.studio.judge", str(path), str(players)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                for line in process.stdout or ():
                    if self.is_over:
                        break
                    self._hear(json.loads(line))
        if not (self.sections or self.error):
            self.error = "The games stopped before there was a verdict. Try again."
        self.is_over = True

    def _hear(self, news: dict[str, Any]) -> None:
        self.doing, self.error = news.get("doing", self.doing), news.get("error", "")
        self.games += news.get("games", 0)
        if "total" in news:
            self._done, self._total, self._games_before = news["done"], news["total"], self.games
        for each in news.get("sections", ()):
            self.sections.append(Section(**each | {"bars": [Bar(*bar) for bar in each["bars"]]}))
        for name, sizes in news.get("ratings", {}).items():
            self.ratings[name] = {int(size): Rating(*counts) for size, counts in sizes.items() if counts[1]}
