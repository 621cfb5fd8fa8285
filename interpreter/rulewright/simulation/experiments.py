"""Turns the options of `simulate` into the ways of playing that it compares."""

from __future__ import annotations

import itertools
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import attrs

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.checker.checking import declare
from rulewright.compiler.building import build, sound
from rulewright.compiler.loading import Chosen
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.packs.given_decks import seats_for
from rulewright.packs.sources import Sources
from rulewright.runtime.game import player_count
from rulewright.simulation.batches import KeptCatalogue, Variant
from rulewright.simulation.bots import strategy_named
from rulewright.simulation.coverage import Named, under_test
from rulewright.simulation.parties import PARTY, Party, as_setting
from rulewright.support.english import listed
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean

_MOST_VARIANTS = 200


class Trial(NamedTuple):
    """One way of playing, checked and ready."""

    label: str
    chosen: Chosen
    program: Program
    variant: Variant
    tested: tuple[Named, ...]

    def replay(self, seed: int | str) -> str:
        words = ["rulewright", "play", self.chosen.name]
        words += [word for pack in self.chosen.packs for word in ("--with", pack)]
        words += [word for name, value in self.chosen.settings.items() for word in ("--set", f"{name}={value}")]
        words += [word for deck in self.chosen.decks for word in ("--deck", deck.path)]
        words += ["--auto", "--players", str(self.variant.players), "--seed", str(seed)]
        words += ["--strategy", self.variant.strategy] if self.variant.strategy else []
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _declared(chosen: Chosen) -> Ruleset:
    return declare(chosen.sources(), {}, IndexCatalogue()).rules


def _settings_of(rules: Ruleset) -> list[str]:
    return [name for name, field in rules.values.items() if getattr(field.node, "manner", "") == "setting"]


def _name_of(pack: Pack) -> str:
    """What the command line calls it."""
    if pack.bundled:
        return pack.name
    path = Path(os.path.commonpath(list(pack.texts)))
    return str(next((each for each in (path, *path.parents) if each.resolve().stem == pack.name), path))


def _base_of(chosen: Chosen) -> Chosen:
    if chosen.packs:
        return chosen._replace(packs=())
    bases = [_name_of(pack) for pack in chosen.sources().main.bases[1:]]
    if not bases:
        raise RulewrightError(
            f"{chosen.name} extends nothing, so there is no base to compare. Add a pack: --with PACK."
        )
    return chosen._replace(name=bases[0], packs=tuple(bases[1:]))


@attrs.frozen
class Experiment:
    chosen: Chosen
    players: int | None
    strategy: str | None
    party: Party
    varied: dict[str, list[str]]
    compares: bool
    catalogue: KeptCatalogue

    def trials(self) -> list[Trial]:
        known = _settings_of(_declared(self._with_party(self.chosen)))
        names = [*known, "players", "strategy"]
        for name in self.varied:
            if name not in names:
                hint = did_you_mean(name, names, f"it can vary {listed(names, 'or')}.")
                raise RulewrightError(f'--vary: no setting is called "{name}"; {hint}')
        sweeps = list(itertools.islice(itertools.product(*self.varied.values()), _MOST_VARIANTS + 1))
        if len(sweeps) > _MOST_VARIANTS:
            raise RulewrightError(f"--vary makes more than {_MOST_VARIANTS} variants. Give fewer values.")
        sides = [("", self.chosen)]
        if self.compares:
            added = [Path(pack).resolve().stem for pack in self.chosen.packs or [self.chosen.name]]
            sides = [("base", _base_of(self.chosen)), (f"with {listed(added)}", self.chosen)]
        return [
            self._trial(side, chosen, dict(zip(self.varied, values, strict=True)), known)
            for values in sweeps
            for side, chosen in sides
        ]

    def _with_party(self, chosen: Chosen) -> Chosen:
        return chosen._replace(packs=(*chosen.packs, *self.party.packs))

    def _trial(self, side: str, chosen: Chosen, values: dict[str, str], known: list[str]) -> Trial:
        label = ", ".join(filter(None, [*(f"{name}={value}" for name, value in values.items()), side]))
        players = int(values.pop("players")) if "players" in values else self.players
        strategy = values.pop("strategy") if "strategy" in values and "strategy" not in known else self.strategy
        settings = {name: value for name, value in self.party.settings.items() if name in known}
        settings |= {**chosen.settings, **values}
        chosen = self._with_party(chosen)
        if side == "base":
            # A setting that only the pack has means nothing to the base.
            packs_own = set(known) - set(known := _settings_of(_declared(chosen)))
            settings = {name: value for name, value in settings.items() if name not in packs_own}
        if names := self.party.names:
            if PARTY not in known:
                raise RulewrightError(
                    f"{chosen.name} has no setting called {PARTY}, so it cannot be told whom to play. "
                    "Leave out --party, or declare that setting: a list of those whom the players start with."
                )
            settings[PARTY] = values.get(PARTY, as_setting(names))
        chosen = chosen._replace(settings=settings)
        sources = chosen.sources()
        program = self._load(sources, settings)
        rules = program.rules
        if rules.start is None:
            raise RulewrightError(
                f"{rules.main.title} cannot be played: it has no line that says start at, and a phase."
            )
        playing = strategy_named(rules, strategy)
        count = player_count(program, seats_for(rules, len(names) if players is None and names else players))
        given = rules.extras[: len(rules.extras) - len(self.party.packs)]
        return Trial(
            label,
            chosen,
            program,
            Variant(sources.as_json(), settings, count, playing.name if playing else None),
            tuple(under_test(rules, [] if side == "base" else given or [rules.main])),
        )

    def _load(self, sources: Sources, settings: dict[str, str]) -> Program:
        program = build(sources, settings, self.catalogue)
        rules = program.rules
        missing = [name for name in self.party.played_with if name not in [pack.name for pack in rules.packs]]
        try:
            sound(program)
        except RulewrightError as error:
            if not missing:
                raise
            raise RulewrightError(
                f"{error}\n\nThe party was played with {listed(missing)}. Add that with --with."
            ) from None
        try:
            # Settings and decklists are read now, so that a mistake shows once, and workers get every file.
            for name in rules.settings:
                if formula := rules.values[name].formula:
                    _ = formula.body
            for entry, fields in rules.written.items():
                for name in fields:
                    if getattr(entry.kind_.stored[name].type, "form", "") == "deck":
                        getattr(entry, name)
        except Exception as error:
            raise program.failure(error) from None
        return sound(program)
