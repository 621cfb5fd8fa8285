"""From a user's choice of rules to the judgements of their entries."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.loading import Chosen
from rulewright.compiler.program import Program
from rulewright.model.homebrew import own_entries
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.simulation.balance.declared import Reference, Test, declaring_pack, playing_event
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
    others = tuple(Reference.of(rules, each.subject) for each in _tests_in(trial.program, _supplements(rules, packs)))
    with closing(Games(lab, others, options.workers or cores(), options.cluster, progress.on_games)) as games:
        yield games, packs


def _supplements(rules: Ruleset, packs: list[Pack]) -> list[Pack]:
    """The entries of the pack that declares the tests are the field, and are judged among one another."""
    return [pack for pack in packs if not pack.bundled and pack is not declaring_pack(rules)]


def _tests_in(program: Program, packs: list[Pack]) -> list[Test]:
    return [test for entry in dict.fromkeys(own_entries(program.rules, packs)) if (test := Test.of(program, entry))]


def _test_named(program: Program, packs: list[Pack], name: str) -> Test:
    entries = [each for each in (*own_entries(program.rules, packs), *program.rules.written) if each.reference_]
    for entry in entries:
        if fold(entry.name) == fold(name) and (test := Test.of(program, entry)):
            return test
    hint = did_you_mean(name, [each.name for each in entries if Test.of(program, each)], "check its spelling.")
    raise RulewrightError(f'Nothing that can be judged is called "{name}"; {hint}')


def _chosen_tests(program: Program, packs: list[Pack], names: tuple[str, ...]) -> list[Test]:
    if names:
        return [_test_named(program, packs, name) for name in dict.fromkeys(names)]
    tests = _tests_in(program, packs)
    stages = {stage for test in tests for stage in test.stages}
    if not tests:
        raise RulewrightError(
            f"There is nothing new in {listed(pack.name for pack in packs)} for these rules to put to the test. "
            "Name any entry with --only NAME. To compare whole games with and without a pack, use simulate --compare."
        )
    return [test for test in tests if test.subject not in stages]


def balance(chosen: Chosen, party: Party, options: Options, progress: Progress) -> BalanceReport:
    with games_of(chosen, party, options, progress) as (games, packs):
        program = games.lab.programs[0]
        tests = _chosen_tests(program, packs, options.names)
        base = [pack for pack in program.rules.packs if pack not in _supplements(program.rules, packs)]
        seats = options.players or len(party.names) or None
        judge = Judge(games, Field(games, base, progress.on_start), options.seed, seats, progress.on_start)
        judgements: list[Judgement] = []
        has_failed = False
        try:
            for test in tests:
                progress.on_judged(len(judgements), len(tests))
                judgements.append(judge.judge(test))
        except (KeyboardInterrupt, WorkersLost) as error:
            has_failed, doubt = isinstance(error, WorkersLost), str(error) or "The run was stopped by Ctrl-C."
            judgements += [Judgement(test, doubt=doubt) for test in tests[len(judgements) :]]
    has_failed |= any(each.error for judgement in judgements for each in judgement.measurements)
    title = listed(pack.title for pack in packs)
    return BalanceReport(title, judgements, options.seed, games.played, party.assumed, has_failed)
