"""From a user's choice of rules to the judgements of their entries."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.loading import Chosen
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.values import Entry
from rulewright.simulation.balance.declared import Reference, Test, playing_event, under_test
from rulewright.simulation.balance.field import Field
from rulewright.simulation.balance.games import Games
from rulewright.simulation.balance.judging import Judge, Judgement
from rulewright.simulation.balance.telling import BalanceReport
from rulewright.simulation.batches import Job, KeptCatalogue, Lab
from rulewright.simulation.bots import MOST_ANSWERS
from rulewright.simulation.experiments import Experiment
from rulewright.simulation.parties import Party
from rulewright.simulation.runs import cores
from rulewright.simulation.workers import WorkersLost
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean


class Options(NamedTuple):
    seed: int
    players: int | None = None
    # The names of the entries to judge, in place of all those of the pack.
    names: tuple[str, ...] = ()
    workers: int | None = None
    cluster: str | None = None


class Progress(NamedTuple):
    on_start: Callable[[str], None] = lambda title: None
    on_games: Callable[[int], None] = lambda games: None
    # How many entries are judged, and of how many.
    on_judged: Callable[[int, int], None] = lambda done, total: None


@contextmanager
def games_of(chosen: Chosen, party: Party, options: Options, progress: Progress) -> Iterator[tuple[Games, list[Pack]]]:
    """Also gives the packs that are being judged."""
    catalogue = KeptCatalogue(IndexCatalogue())
    (trial,) = Experiment(chosen, options.players, None, party, {}, False, catalogue).trials()
    rules = trial.program.rules
    playing_event(rules)
    packs = rules.extras[: len(rules.extras) - len(party.packs)] or [rules.main]
    lab = Lab(Job((trial.variant,), options.seed, MOST_ANSWERS), [trial.program], catalogue)
    own = [each for each in under_test(rules, packs) if Test.of(trial.program, each)]
    others = tuple(Reference.of(rules, each) for each in own)
    with closing(Games(lab, others, options.workers or cores(), options.cluster, progress.on_games)) as games:
        yield games, packs


def _named(rules: Ruleset, games: Games, name: str) -> Entry:
    program = games.lab.programs[0]
    own = [each.entry_in(rules) for each in games.others]
    named = (each for each in [*own, *rules.written] if each.reference_ and fold(each.name) == fold(name))
    if found := next((each for each in named if Test.of(program, each)), None):
        return found
    known = [each.name for each in rules.written if each.reference_ and Test.of(program, each)]
    raise RulewrightError(
        f'Nothing that can be judged is called "{name}"; {did_you_mean(name, known, "check its spelling.")}'
    )


def balance(chosen: Chosen, party: Party, options: Options, progress: Progress) -> BalanceReport:
    with games_of(chosen, party, options, progress) as (games, packs):
        program = games.lab.programs[0]
        rules = program.rules
        subjects = [_named(rules, games, name) for name in options.names] or [
            each.entry_in(rules) for each in games.others
        ]
        tests = [test for each in subjects if (test := Test.of(program, each))]
        stages = {stage for test in tests for stage in test.stages}
        tests = [test for test in tests if test.subject not in stages]
        if not tests:
            raise RulewrightError(
                f"{listed(pack.name for pack in packs)} has nothing of its own that these rules can put to the test. "
                "Name an entry with --only NAME. To compare whole games with and without a pack, use: "
                f"rulewright simulate {chosen.name} --compare"
            )
        base = [pack for pack in rules.packs if pack.bundled or pack not in packs]
        seats = options.players or len(party.names) or None
        judge = Judge(games, Field(games, base, progress.on_start), options.seed, seats, progress.on_start)
        judgements: list[Judgement] = []
        has_failed = False
        try:
            for test in tests:
                progress.on_judged(len(judgements), len(tests))
                judgements.append(judge.judge(test))
        except (KeyboardInterrupt, WorkersLost) as error:
            has_failed = isinstance(error, WorkersLost)
            doubt = str(error) or "The run was stopped by Ctrl-C."
            judgements += [Judgement(test, doubt=doubt) for test in tests[len(judgements) :]]
        has_failed |= any(
            each.measured and each.measured.error for whole in judgements for each in (whole, *whole.stages)
        )
        title = listed(pack.title for pack in packs)
        return BalanceReport(title, judgements, options.seed, games.played, party.assumed, has_failed)
