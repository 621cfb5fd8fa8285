"""Runs the checker over a set of packs."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise

from rulewright.checker.context import Context
from rulewright.checker.declaring import Declarer
from rulewright.checker.entries import Entries
from rulewright.checker.flow import check_flow, may_alter_flow
from rulewright.model.code import Effect
from rulewright.model.ruleset import Catalogue, Pack, Ruleset
from rulewright.packs.sources import Sources
from rulewright.support.english import plain
from rulewright.support.problems import Place, mistake
from rulewright.syntax.cache import parse_part
from rulewright.syntax.declarations import Example, File
from rulewright.syntax.steps import Prose

_FORBIDDEN = {
    Effect.PAUSES: ("roll or ask", "roll or ask in a step first, and keep the result"),
    Effect.CHANGES: ("change anything", "make the change in a step"),
    Effect.CHANCE: ("depend on chance", "choose in a step first, and keep the result"),
}


def declare(sources: Sources, settings: Mapping[str, str], catalogue: Catalogue) -> Context:
    """Merge the packs and register what they declare. Code and values are checked when first needed."""
    return declarer_of(sources, settings, catalogue).context


def declarer_of(sources: Sources, settings: Mapping[str, str], catalogue: Catalogue) -> Declarer:
    rules = Ruleset(sources.packs, sources.main, sources.extras, catalogue, dict(settings))
    for pack in sources.packs:
        pack.header = {}
    context = Context(rules)
    context.entries = Entries(context)
    for problem in [*sources.problems, *(problem for file in rules.files for problem in file.problems)]:
        rules.report(problem)
    context.give_up_if_swamped()
    if any(problem.severity == "error" for problem in sources.problems):
        # Without its base, every word of a pack would be reported as unknown.
        rules.contents = [node for file in sources.packs[0].files for node in file.declarations]
        rules.settings = {}
    else:
        rules.contents = context.merger.merge()
    declarer = Declarer(context)
    declarer.declare_all()
    return declarer


def check(context: Context, trusted: Collection[Pack]) -> None:
    """Check everything but the trusted packs, which are checked only where another has removed a name."""
    rules = context.rules
    gone = [name for _, name in context.merger.removed]
    suspect = {file.name: _lines_about(gone, file, pack.texts[file.name]) for pack in trusted for file in pack.files}

    def is_checked(place: Place) -> bool:
        return place.file not in suspect or place.line in suspect[place.file]

    for file in (file for file in rules.files if file.name not in suspect):
        for problem in (each for part in file.parts for each in parse_part(*part).problems):
            rules.report(problem)
    untouched = {name for name, lines in suspect.items() if not lines}
    context.tasks = [task for task in context.tasks if task[1].file not in untouched]
    for round_number in range(4):
        # A task can add more, so the list is read as it grows.
        for task_round, place, task in context.tasks:
            if task_round <= round_number and is_checked(place):
                _run(context, place, task)
        context.tasks = [task for task in context.tasks if task[0] > round_number]
    judge_demands(context, is_checked)
    if any(pack not in trusted and may_alter_flow(pack) for pack in (rules.main, *rules.extras)):
        check_flow(context)


def _lines_about(names: list[str], file: File, text: str) -> set[int]:
    """The lines of each declaration that mentions one of the names."""
    first_words = [re.split(r"\W", name)[0] for name in names]
    lowered = text.casefold() if names else ""
    lowered = plain(lowered) if any(word in lowered for word in first_words) else ""
    names = [name for name in names if name in lowered]
    lines = lowered.split("\n") if names else []
    mentions = [number for number, line in enumerate(lines, 1) if any(name in line for name in names)]
    edges = [*(node.place.line for node in file.declarations), len(lines) + 1] if mentions else []
    # A base's examples never run against a later pack, and its prose can name what is gone.
    pairs = zip(file.declarations, pairwise(edges), strict=False)
    spans = [range(*edge) for node, edge in pairs if not isinstance(node, Example | Prose)]
    mentions = [number for number in mentions if not lines[number - 1].lstrip().startswith((">", "//"))]
    return {number for span in spans if any(mention in span for mention in mentions) for number in span}


def _run(context: Context, place: Place, task: Callable[[], object]) -> None:
    try:
        context.attempt(task, None)
    except RecursionError:
        hint = "split it into smaller parts, each with a let of its own"
        context.give_up(place, "this is too long or too deep to check", hint)
    context.give_up_if_swamped()


def judge_demands(context: Context, is_checked: Callable[[Place], bool]) -> None:
    for code, allowed, place, what in context.demands:
        if is_checked(place):
            extra = context.rules.effects.of(code) & ~allowed
            for effect, (verb, hint) in _FORBIDDEN.items():
                if effect in extra:
                    context.rules.report(mistake("impure", place, f"{what} cannot {verb}", hint))
                    break
    context.demands.clear()
