"""Code that is typed at a prompt or on the command line, and checked against rules that are already loaded."""

from __future__ import annotations

from collections.abc import Callable

from rulewright.checker import steps
from rulewright.checker.checking import judge_demands
from rulewright.checker.context import Context
from rulewright.checker.expressions import check
from rulewright.checker.scope import Scope
from rulewright.model import code as c
from rulewright.model.types import BROKEN
from rulewright.support.problems import Place, RulesError
from rulewright.syntax.parser import parse_expression, parse_steps

TYPED = "what you typed"


def expression(context: Context, text: str) -> c.Routine:
    def build() -> c.Body:
        node = parse_expression(TYPED, text)
        value = check(Scope.of(context, "formula"), node)
        return c.Body((), [c.Return(node.place, value.code)], value.type)

    return _checked(context, text, build)


def correction(context: Context, text: str) -> c.Routine:
    def build() -> c.Body:
        lines, problems = parse_steps(TYPED, text)
        for problem in problems:
            context.rules.report(problem)
        return c.Body((), steps.block(Scope.of(context, "verb"), lines))

    return _checked(context, text, build)


def _checked(context: Context, text: str, build: Callable[[], c.Body]) -> c.Routine:
    """A mistake here is the typist's, so it is raised and not kept among the ruleset's problems."""
    rules = context.rules
    rules.texts[TYPED] = text
    kept, rules.problems = rules.problems, {}
    context.demands.clear()
    try:
        body = context.attempt(build, c.Body((), [], BROKEN))
        judge_demands(context, lambda place: place.file == TYPED)
        if rules.errors:
            raise RulesError(rules.errors, rules.texts)
    except RecursionError:
        context.give_up(Place(TYPED, 1), "this is too long or too deep to check", "work it out in smaller parts")
    finally:
        rules.problems = kept
    return c.Routine(TYPED, Place(TYPED, 1), lambda: body)
