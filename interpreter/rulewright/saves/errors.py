"""What can go wrong with a save."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path

from rulewright.saves.places import last_good_copy
from rulewright.support.errors import RulewrightError


class SaveError(RulewrightError):
    pass


class NotSaved(SaveError):
    """The change did not reach the file. The game is as the file has it, and the change can be tried again."""


class Overtaken(NotSaved):
    """Somebody else answered first."""


class Damaged(SaveError):
    """`trouble` is the message without the command that mends it, for a page that has a button instead."""

    def __init__(self, path: Path, what: str = "is damaged", why: str = "", *, is_readable: bool = False) -> None:
        copy = last_good_copy(path)
        self.fault = f"{path} {what}{f' ({why})' if why else ''}"
        self.trouble = f"{self.fault}, and has been left as it is."
        self.can_recover = is_readable or copy.is_file()
        if is_readable:
            self.trouble += " The game can go on from the last point that is sound."
        elif self.can_recover:
            made = datetime.fromtimestamp(copy.stat().st_mtime)
            self.trouble += f" Its last good copy is from {made:%d %b %Y, %H:%M}."
        advice = f'To take that up, in a new file: rulewright saves recover "{path}"'
        super().__init__(f"{self.trouble} {advice if self.can_recover else 'There is no last good copy beside it.'}")


class Malformed(Exception):
    """Part of a save is not as Rulewright writes it. Whoever knows the file's name makes the message."""

    def __init__(self, message: str, *where: str | int) -> None:
        super().__init__(message)
        self.where = list(where)

    def __str__(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in self.where[:12])
        place = "".join(steps).removeprefix(".")
        return f"{place}: {self.args[0]}" if place else str(self.args[0])
