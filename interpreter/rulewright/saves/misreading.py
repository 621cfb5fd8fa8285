"""Release 0.1.0 misread a checkpoint's unlisted names, and played on. What it wrote then replays only as it read."""

from __future__ import annotations

from typing import Any

from rulewright.model.kinds import Kind
from rulewright.model.values import Entry
from rulewright.saves.editions import Edition
from rulewright.wording.patterns import Patterns


def misreading(edition: Edition) -> Edition:
    """It must be one that no game has been played in."""
    context = edition.program.context
    entries = context.entries
    entries.patterns = _Misreading(context.rules, entries.reading, entries.unlisted, context.namespace)
    entries.lines.patterns = entries.patterns
    return edition


def misreads(edition: Edition) -> bool:
    return isinstance(edition.program.entries.patterns, _Misreading)


class _Misreading(Patterns):
    """A text that has once been read with listed names alone is never read in another way."""

    def read(self, kind: Kind, text: str, unlisted: Any = None) -> Entry | None:
        return super().read(kind, text, None if (kind, text) in self._read else unlisted)

    def with_unlisted(self, kind: Kind, text: str) -> Entry | None:
        return None
