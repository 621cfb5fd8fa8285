"""A decklist, the same whichever site or program wrote it."""

from typing import Literal

from attrs import frozen

MAIN = "main"
SIDEBOARD = "sideboard"
COMMANDER = "commander"
COMPANION = "companion"
LEFT_OUT = "left out"


@frozen
class DeckEntry:
    name: str
    count: int = 1
    section: str = MAIN
    line: int | None = None
    set_code: str | None = None
    number: str | None = None
    tags: tuple[str, ...] = ()
    finish: str | None = None  # foil or etched


@frozen
class DeckProblem:
    severity: Literal["error", "warning"]
    message: str
    card: str | None = None
    line: int | None = None


@frozen
class Decklist:
    format: str
    entries: tuple[DeckEntry, ...]
    problems: tuple[DeckProblem, ...] = ()
    title: str | None = None

    def size(self, section: str = MAIN) -> int:
        return sum(entry.count for entry in self.entries if entry.section == section)
