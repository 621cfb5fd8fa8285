"""The saves that a page may name. A browser gives names from this list, and never a path."""

from __future__ import annotations

from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from rulewright.saves.errors import Damaged
from rulewright.saves.places import SUFFIX, file_stem, saves_folder, unused_name
from rulewright.saves.save_file import SaveFile
from rulewright.support.errors import RulewrightError
from rulewright.web.workspace import Missing


class Saved(NamedTuple):
    name: str
    title: str
    changed: datetime
    moves: int = 0
    trouble: str = ""
    can_recover: bool = False
    players: tuple[str, ...] = ()


class SavedGames:
    def __init__(self) -> None:
        self._given: dict[str, Path] = {}

    def add(self, path: Path) -> str:
        """A save that may be outside the usual folder. Gives the name that pages know it by."""
        known = {name: each.resolve() for name, each in self.paths().items()}
        name = next((name for name, each in known.items() if each == path.resolve()), None)
        name = name or unused_name(file_stem(path.stem, "game"), known)
        self._given[name] = path
        return name

    def paths(self) -> dict[str, Path]:
        found = {path.stem: path for path in saves_folder().glob(f"*{SUFFIX}")}
        return {name: path for name, path in (found | self._given).items() if path.is_file()}

    def path(self, name: str) -> Path:
        if (path := self.paths().get(name)) is None:
            raise Missing(f'There is no saved game called "{name}" here.')
        return path

    def newest_first(self) -> list[Saved]:
        games = [_described(name, path) for name, path in self.paths().items()]
        return sorted(games, key=lambda game: game.changed, reverse=True)


def _players(file: SaveFile) -> tuple[str, ...]:
    """Their names, as the last checkpoint has them. Replaying the game would take far longer."""
    checkpoint = file.checkpoint(file.last_number)
    seated = (
        [thing["fields"] for thing in checkpoint.state["things"] if thing["fields"].get("seat")] if checkpoint else []
    )
    return tuple(
        name for each in seated if isinstance(name := each.get("name"), str) and name != f"Player {each['seat']}"
    )


def _described(name: str, path: Path) -> Saved:
    changed = datetime.fromtimestamp(path.stat().st_mtime)
    try:
        with closing(SaveFile.open(path)) as file:
            return Saved(name, file.about("title"), changed, file.moves, players=_players(file))
    except Damaged as error:
        return Saved(name, name, changed, trouble=error.trouble, can_recover=error.can_recover)
    except RulewrightError as error:
        return Saved(name, name, changed, trouble=str(error))
