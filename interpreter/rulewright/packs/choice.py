"""A ruleset, the packs over it and its settings, as a user names them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rulewright.packs.sources import Sources


class Choice(NamedTuple):
    name: str
    packs: tuple[str, ...]
    settings: dict[str, str]

    def sources(self) -> Sources:
        from rulewright.packs.sources import find_sources

        return find_sources(self.name, self.packs)
