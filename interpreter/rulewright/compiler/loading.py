"""From a user's choice of rules to their program. Its imports wait, so that `--help` starts quickly."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rulewright.packs.choice import Choice

if TYPE_CHECKING:
    from rulewright.compiler.program import Program


class Chosen(Choice):
    def build(self, **options: Any) -> Program:
        """The program, whatever its problems."""
        from rulewright.cards.catalogue import IndexCatalogue
        from rulewright.compiler.building import build

        return build(self.sources(), self.settings, IndexCatalogue(), **options)

    def load(self, **options: Any) -> Program:
        from rulewright.compiler.building import sound

        return sound(self.build(**options))
