"""The figures of the entries that a new one is placed among.

A ruleset can ship them, as `measured/field.csv`. Any that it lacks are played for once, and kept in the user's cache.
"""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

import attrs

from rulewright.model.ruleset import Pack
from rulewright.model.values import Entry
from rulewright.simulation.balance.declared import Reference, Test
from rulewright.simulation.balance.games import Games
from rulewright.simulation.balance.measuring import measure
from rulewright.simulation.balance.sequential import Tally
from rulewright.support import caching
from rulewright.support.errors import RulewrightError

SHIPPED = "measured/field.csv"
_ROUNDS, _SEED = 200, 0
# An entry that has changed no game by then is not going to.
_ROUNDS_IF_IDLE = 40
Figures = dict[tuple[str, str, int], Tally]


def as_csv(figures: Figures) -> str:
    text = io.StringIO()
    rows = [(*key, *tally) for key, tally in sorted(figures.items())]
    csv.writer(text, lineterminator="\n").writerows([("kind", "name", "players", *Tally._fields), *rows])
    return text.getvalue()


def from_csv(text: str) -> Figures:
    try:
        _, *rows = csv.reader(io.StringIO(text))
        return {(kind, name, int(seats)): Tally(*map(int, counts)) for kind, name, seats, *counts in rows}
    except (ValueError, TypeError, csv.Error):
        raise RulewrightError(f"{SHIPPED} is damaged. Delete it, and its figures will be measured afresh.") from None


def measured_afresh(games: Games, test: Test) -> Tally:
    tally = measure(games, test, test.sizes[0], _SEED, _ROUNDS_IF_IDLE).tally
    if tally.changed or not test.is_compared:
        tally = measure(games, test, test.sizes[0], _SEED, _ROUNDS).tally
    games.forget(Reference.of(test.program.rules, test.subject))
    return tally


@attrs.define(slots=False)
class Field:
    games: Games
    # The packs that are not being judged.
    base: list[Pack]
    on_start: Callable[[str], None] = lambda title: None

    @cached_property
    def _made_from(self) -> bytes:
        return json.dumps([[pack.texts for pack in self.base], self.games.lab.job.variants[0].settings]).encode()

    @property
    def _slot(self) -> str:
        return f"the field of {[pack.name for pack in self.base]}"

    @cached_property
    def _shipped(self) -> Figures:
        texts = []
        for pack in self.base:
            with suppress(RulewrightError, OSError):
                texts.append(pack.asset(SHIPPED).decode(errors="replace"))
        return {key: tally for text in texts for key, tally in from_csv(text).items()}

    @cached_property
    def _cached(self) -> Figures:
        kept = caching.recall(self._slot, self._made_from)
        return from_csv(kept.decode()) if kept else {}

    def figures_of(self, peers: Iterable[Entry]) -> dict[Entry, Tally]:
        """Those that can be tested at all."""
        program = self.games.lab.programs[0]
        known = {key[:2]: tally for key, tally in (self._cached | self._shipped).items()}
        found = {}
        for peer in peers:
            reference = Reference.of(program.rules, peer)
            if reference in self.games.others:
                continue
            if reference in known:
                found[peer] = known[reference]
            elif (test := Test.of(program, peer)) and not test.objection:
                self.on_start(f"Measuring {peer.name}, once and for all")
                found[peer] = self._cached[*reference, test.sizes[0]] = measured_afresh(self.games, test)
                caching.keep(self._slot, self._made_from, as_csv(self._cached).encode())
        return found
