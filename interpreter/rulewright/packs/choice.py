"""A ruleset, the packs over it, its settings and its decks, as a user names them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from rulewright.packs.given_decks import GivenList
    from rulewright.packs.sources import Sources


class Choice(NamedTuple):
    name: str
    packs: tuple[str, ...]
    settings: dict[str, str]
    decks: tuple[GivenList, ...] = ()

    def with_decks(self, paths: tuple[str, ...]) -> Self:
        from rulewright.packs.given_decks import read_lists

        return self._replace(decks=read_lists(paths))

    def sources(self) -> Sources:
        from rulewright.packs.given_decks import with_lists
        from rulewright.packs.sources import find_sources

        return with_lists(find_sources(self.name, self.packs), self.decks)
