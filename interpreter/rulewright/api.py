"""The public Python API."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping, Sequence

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.building import build, sound
from rulewright.compiler.program import Program
from rulewright.model.values import as_text
from rulewright.packs.sources import find_sources
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import Game, begin, new_machine, player_count


class Rules:
    """A checked ruleset. Get one from `load`."""

    def __init__(self, program: Program) -> None:
        self._program = program

    @property
    def title(self) -> str:
        return self._program.rules.main.title

    def start(self, players: int | None = None, seed: int | None = None) -> Game:
        """Begin a game, by default with the fewest players. With no seed, each roll is a question."""
        chance = Chance(secrets.randbits(32) if seed is None else seed, asks_for_dice=seed is None)
        machine = new_machine(self._program, player_count(self._program, players), chance)
        begin(machine)
        return Game(machine)


def load(
    rules: str | os.PathLike[str],
    *,
    packs: Sequence[str | os.PathLike[str]] = (),
    settings: Mapping[str, object] | None = None,
) -> Rules:
    """Load a bundled name, a file or a folder, with any packs over it. Raises RulewrightError if it has errors."""
    typed = {name: as_text(value) for name, value in (settings or {}).items()}
    return Rules(sound(build(find_sources(rules, packs), typed, IndexCatalogue())))
