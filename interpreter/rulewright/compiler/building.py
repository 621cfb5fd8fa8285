"""From sources to a program."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from rulewright.checker.checking import check, declare
from rulewright.compiler.linking import Function
from rulewright.compiler.program import Program
from rulewright.model.code import Routine
from rulewright.model.ruleset import Catalogue, Ruleset
from rulewright.packs.sources import Sources
from rulewright.support.problems import Problem, RulesError


def build(
    sources: Sources,
    settings: Mapping[str, str],
    catalogue: Catalogue,
    *,
    thorough: bool = False,
    meters_all: bool = False,
    wrap: Callable[[Routine, Function], Function] | None = None,
) -> Program:
    """Check and link, whatever the problems. Bundled packs are trusted, unless `thorough` and asked for by name."""
    context = declare(sources, settings, catalogue)
    program = Program(context, wrap, meters_all)
    named = (sources.main, *sources.extras) if thorough else ()
    check(context, [pack for pack in sources.packs if pack.bundled and pack not in named])
    return program


def in_order(rules: Ruleset) -> list[Problem]:
    files = {name: at for at, name in enumerate(rules.texts)}
    return sorted(rules.problems, key=lambda problem: (files.get(problem.place.file, -1), problem.place[1:]))


def sound(program: Program) -> Program:
    if program.rules.errors:
        problems = [problem for problem in in_order(program.rules) if problem.severity == "error"]
        raise RulesError(problems, program.rules.texts)
    return program
