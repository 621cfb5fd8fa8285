"""Finds where a sentence names something that the rulebook explains."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rulewright.book.compose.composer import Composer, titled
from rulewright.book.compose.outline import declarations, entry_of, printed_packs
from rulewright.compiler.program import Program
from rulewright.syntax import declarations as d

_SHORTEST = 4


class Citations:
    def __init__(self, program: Program, cards: Iterable[str] = ()) -> None:
        composer, names = Composer(program), set(cards)
        for pack in printed_packs(program.rules, full=True):
            for node in declarations(composer, pack):
                entry = entry_of(composer, node)
                # Whoever has a sheet is named in every other line, and is no rule.
                if isinstance(node, d.Entry | d.Table) and not (entry and entry.kind_.has_note("with a sheet")):
                    names.add(node.name)
                elif isinstance(node, d.Heading):
                    names.add(node.title)
                elif isinstance(node, d.Priority):
                    names.add(titled(node.name))
        longest_first = sorted((name for name in names if len(name) >= _SHORTEST), key=len, reverse=True)
        alternatives = "|".join(map(re.escape, longest_first)) or r"\b\B"
        self._names = re.compile(rf"(?<!\w)({alternatives})(?!\w)")

    def split(self, text: str) -> list[tuple[str, bool]]:
        """The text in parts, each with whether it is such a name."""
        parts = self._names.split(text)
        return [(part, at % 2 == 1 and not _runs_on(*parts[at - 1 : at + 2])) for at, part in enumerate(parts)]


def _runs_on(before: str, name: str, after: str) -> bool:
    """Whether it is only one word of a longer name."""
    return " " not in name and bool(re.search(r"[A-Z][\w'’-]* $", before) or re.match(r" [A-Z]", after))
