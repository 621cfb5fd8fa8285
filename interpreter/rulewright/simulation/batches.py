"""A simulation as plain data that any process can play a part of."""

from __future__ import annotations

import gc
import threading
import uuid
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import attrs

from rulewright.compiler.building import build, sound
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Catalogue
from rulewright.packs.sources import Sources
from rulewright.simulation.bots import play_out, strategy_named
from rulewright.simulation.coverage import Coverage
from rulewright.simulation.totals import Played, Totals
from rulewright.support.errors import RulewrightError

# Odd, so that no seed comes twice, and large, so that neighbouring seeds share no games.
_STRIDE = 2_654_435_761
# A game that is over is full of cycles, and the command line seldom collects those by itself.
_OBJECTS_PER_SWEEP = 10_000
Result = TypeVar("Result")


def seed_of(first: int, game: int) -> int:
    return (first + game * _STRIDE) % 2**32 if game else first


def sweep() -> None:
    if gc.get_count()[0] > _OBJECTS_PER_SWEEP:
        gc.collect(1)


class CardUnknown(BaseException):
    """A worker with no card data needs some. It passes through the rules' own handling of failures."""


@attrs.define
class KeptCatalogue:
    """Card data that can be handed on, as far as it has been asked for."""

    source: Catalogue | None
    replies: dict[tuple[str, str], Any] = attrs.Factory(dict)

    def ask(self, question: str, argument: str) -> Any:
        if (question, argument) not in self.replies:
            if self.source is None:
                raise CardUnknown
            self.replies[question, argument] = self.source.ask(question, argument)
        return self.replies[question, argument]


class Variant(NamedTuple):
    """One way of playing. Every variant of a job plays the same seeds."""

    sources: dict[str, Any]
    settings: dict[str, str]
    players: int
    strategy: str | None


@attrs.frozen
class Job:
    variants: tuple[Variant, ...]
    seed: int
    most_answers: int
    # The card data that has been needed so far.
    replies: dict[tuple[str, str], Any] = attrs.Factory(dict)
    key: str = attrs.Factory(lambda: uuid.uuid4().hex)


@attrs.frozen
class Lab:
    """A job with its rules compiled."""

    job: Job
    programs: list[Program]
    catalogue: KeptCatalogue
    _coverage: dict[Program, Coverage] = attrs.field(factory=dict, init=False)

    @classmethod
    def of(cls, job: Job, source: Catalogue | None) -> Lab:
        catalogue = KeptCatalogue(source, dict(job.replies))
        programs = [sound(build(Sources.from_json(each.sources), each.settings, catalogue)) for each in job.variants]
        return cls(job, programs, catalogue)

    def as_job(self) -> Job:
        return attrs.evolve(self.job, replies=dict(self.catalogue.replies))

    def play(self, games: range) -> list[Totals]:
        tables = [
            (program, variant.players, strategy_named(program.rules, variant.strategy), Totals())
            for program, variant in zip(self.programs, self.job.variants, strict=True)
        ]
        self._coverage.update({each: Coverage(each.rules) for each in self.programs if each not in self._coverage})
        for number in games:
            sweep()
            seed, base = seed_of(self.job.seed, number), None
            for at, (program, players, strategy, totals) in enumerate(tables):
                try:
                    # No name may hold the machine: one that outlives the next sweep is never collected.
                    game = Played.of(
                        play_out(program, players, seed, strategy, self.job.most_answers),
                        players,
                        self._coverage[program],
                    )
                except RulewrightError as error:
                    totals.add_error(seed, str(error))
                    continue
                except Exception as error:
                    totals.add_error(seed, f"A fault in Rulewright itself; please report it. {error!r}")
                    continue
                totals.add(seed, game)
                if at == 0:
                    base = game
                elif base:
                    totals.add_change(game, base, players if players == tables[0][1] else 0)
        return [totals for *_, totals in tables]


# The last job that this process worked on as part of a cluster. A program serves one thread at a time.
_remote_labs: dict[str, Lab] = {}
_remote_lock = threading.Lock()


def play_remotely(job: Job, task: Callable[[Lab], Result]) -> Result | None:
    """Gives None if the games need card data that the job does not carry."""
    with _remote_lock:
        try:
            lab = _remote_labs.get(job.key) or Lab.of(job, None)
            _remote_labs.clear()
            lab.catalogue.replies.update(job.replies)
            result = task(lab)
        except CardUnknown:
            # It may have stopped half-way through reading an entry, so the lab is not kept.
            return None
        _remote_labs[job.key] = lab
        return result
