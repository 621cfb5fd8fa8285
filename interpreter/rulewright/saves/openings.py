"""A question that nobody was asked, as the journal keeps it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from rulewright.saves.format import Line, retold

# The first line of how the journal retells a question that nobody was asked. Its button and its subjects follow.
_PASSED = "Passed over"


class Opening(NamedTuple):
    """A question that was passed over. `number` is its line of the journal."""

    number: int
    label: str
    about: tuple[str, ...]
    seat: int | None

    @property
    def caption(self) -> str:
        return f"{self.label}: {', '.join(dict.fromkeys(self.about))}" if self.about else self.label

    def is_open_to(self, seat: int | None) -> bool:
        return seat is None or self.seat in (None, seat)


def opening_at(line: Line) -> Opening | None:
    first, *rest = line.retold["text"].split("\n") if line.retold else [""]
    if first != _PASSED or not rest or not line.retold:
        return None
    return Opening(line.number, rest[0], tuple(rest[1:]), line.retold["except for seat"])


def as_passed(label: str, about: Iterable[str], seat: int | None) -> dict[str, Any]:
    text = "\n".join(part.replace("\n", " ") for part in (_PASSED, label, *about))
    return retold(text, seat)
