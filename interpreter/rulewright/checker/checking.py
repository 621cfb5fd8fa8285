"""Runs the checker over a set of packs."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from rulewright.checker.context import Context
from rulewright.checker.declaring import Declarer
from rulewright.checker.entries import Entries
from rulewright.checker.flow import check_flow
from rulewright.checker.sources import Sources
from rulewright.model.code import Effect
from rulewright.model.ruleset import Catalogue, Pack, Ruleset
from rulewright.support.english import fold
from rulewright.support.problems import Place, mistake

_FORBIDDEN = {
    Effect.PAUSES: ("roll or ask", "roll or ask in a step first, and keep the result"),
    Effect.CHANGES: ("change anything", "make the change in a step"),
    Effect.CHANCE: ("depend on chance", "choose in a step first, and keep the result"),
}


def declare(sources: Sources, settings: Mapping[str, str], catalogue: Catalogue | None) -> Context:
    """Merge the packs and register what they declare. Code and values are checked when first needed."""
    rules = Ruleset(sources.packs, sources.main, sources.extras, catalogue, dict(settings))
    for pack in sources.packs:
        pack.header = {}
    context = Context(rules)
    context.entries = Entries(context)
    for problem in [*sources.problems, *(problem for file in rules.files for problem in file.problems)]:
        rules.report(problem)
    if sources.problems:
        # Without its base, every word of a pack would be reported as unknown.
        rules.contents = [node for file in sources.packs[0].files for node in file.declarations]
        rules.settings = {}
    else:
        rules.contents = context.merger.merge()
    Declarer(context).declare_all()
    return context


def check(context: Context, trusted: Collection[Pack]) -> None:
    """Check everything but the trusted packs, which are checked only where another has removed a name."""
    rules = context.rules
    gone = [name for _, name in context.merger.removed]
    skipped = {
        file
        for pack in trusted
        for file, text in pack.texts.items()
        if not (gone and any(name in fold.__wrapped__(text) for name in gone))
    }
    for round_number in range(4):
        # A task can add more, so the list is read as it grows.
        for task_round, place, task in context.tasks:
            if task_round <= round_number and place.file not in skipped:
                _run(context, place, task)
        context.tasks = [task for task in context.tasks if task[0] > round_number]
    judge_demands(context, skipped)
    if any(pack not in trusted for pack in (rules.main, *rules.extras)):
        check_flow(context)


def _run(context: Context, place: Place, task: object) -> None:
    assert callable(task)
    try:
        context.attempt(task, None)
    except RecursionError:
        hint = "split it into smaller parts, each with a let of its own"
        context.rules.report(mistake("too-large", place, "this is too long or too deep to check", hint))


def judge_demands(context: Context, skipped: Collection[str] = ()) -> None:
    for code, allowed, place, what in context.demands:
        if place.file not in skipped:
            extra = context.rules.effects.of(code) & ~allowed
            for effect, (verb, hint) in _FORBIDDEN.items():
                if effect in extra:
                    context.rules.report(mistake("impure", place, f"{what} cannot {verb}", hint))
                    break
    context.demands.clear()
