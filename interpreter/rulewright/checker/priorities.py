"""Priorities and strategies: both narrow a list of candidates, key by key."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from rulewright.checker.action_choices import choice_types
from rulewright.checker.context import Context
from rulewright.checker.expressions import check, expect, narrowed, over
from rulewright.checker.scope import Scope, Typed
from rulewright.model import code as c
from rulewright.model.code import MACHINE, Clause, Code, Const, Effect, Local, Statement, native
from rulewright.model.kinds import Action
from rulewright.model.types import NUMBER, TEXT, TRUTH, Type, widened
from rulewright.model.values import Entry
from rulewright.support.english import fold
from rulewright.support.problems import Mistake, Place, mistake
from rulewright.syntax import declarations as d

CANDIDATES = Local("the candidates")
OPTION = Local("an option")


def _narrowing(scope: Scope, item: str, keys: Sequence[d.Key]) -> list[Statement]:
    statements: list[Statement] = []
    for key in keys:
        try:
            if key.manner == "where":
                kept: Code = c.Gather(Local(item), (Clause(item, CANDIDATES, (expect(scope, key.value, TRUTH),)),))
                scope = narrowed(scope, key.value)
            else:
                value = check(scope, key.value)
                if value.type not in (NUMBER, TRUTH):
                    raise mistake("type", key.value.place, f"{key.manner} takes a number", "use where for a condition")
                kept = native(
                    f"keep_{key.manner}",
                    c.Gather(c.Items((value.code, Local(item))), (Clause(item, CANDIDATES),)),
                )
            scope.context.demand(kept, Effect.CHANCE, key.place, "a line that chooses")
            statements.append(c.Assign(key.place, CANDIDATES.name, kept))
        except Mistake as error:
            scope.context.rules.report(error)
    return statements


def _if_any(place: Place, result: Code) -> Statement:
    return c.If(place, CANDIDATES, [c.Return(place, result)], [])


def priority_body(scope: Scope, parameters: tuple[str, ...], node: d.Priority) -> c.Body:
    inner, clause = over(scope, node.among, None)
    statements: list[Statement] = [c.Assign(node.place, "all candidates", c.Gather(Local(clause.name), (clause,)))]
    for number, tier in enumerate(node.tiers, 1):
        statements.append(c.Assign(tier.place, CANDIDATES.name, Local("all candidates")))
        statements += _narrowing(inner, clause.name, tier.keys)
        why = expect(scope, tier.reason, TEXT) if tier.reason else Const("")
        statements.append(
            _if_any(tier.place, native("decide", MACHINE, CANDIDATES, Const(number), why, effect=Effect.CHANCE))
        )
    statements.append(c.Return(node.place, native("decide", MACHINE, Const(()), Const(0), Const(""))))
    return c.Body(parameters, statements, widened(inner.locals["it"].type))


class StrategyLine(NamedTuple):
    """`narrowing` has a statement for each key. `conditions` are the `where`s that come before any other."""

    place: Place
    actions: tuple[Action, ...]
    narrowing: list[Statement]
    conditions: list[Code]
    has_later_conditions: bool


def strategy_lines(context: Context, strategy: Entry) -> list[StrategyLine]:
    node = next(node for node, defined in context.rules.defined_by.items() if defined is strategy)
    assert isinstance(node, d.Strategy)
    lines = [context.attempt(partial(_strategy_line, context, pick), None) for pick in node.picks]
    return [line for line in lines if line]


def _strategy_line(context: Context, pick: d.Pick) -> StrategyLine:
    scope = _option_scope(context, pick, lambda at: c.At(OPTION, Const(at)))
    held = [each for each in context.rules.actions if each.held]
    named = context.actions(pick.action.text, pick.place) if pick.action else held
    narrowing = _narrowing(scope, OPTION.name, pick.keys)
    filters = [each.value for each in narrowing if isinstance(each, c.Assign)]
    leading = [
        each for each in takewhile(lambda code: isinstance(code, c.Gather), filters) if isinstance(each, c.Gather)
    ]
    later = any(isinstance(each, c.Gather) for each in filters[len(leading) :])
    return StrategyLine(pick.place, tuple(named), narrowing, [each.clauses[0].conditions[0] for each in leading], later)


def strategy_body(context: Context, strategy: Entry) -> c.Body:
    """Takes the options on offer, and gives one of them, or nothing if no line applies."""
    statements: list[Statement] = []
    for line in strategy_lines(context, strategy):
        test = c.Operation("in", c.At(OPTION, Const(0)), Const(line.actions))
        offered = c.Gather(OPTION, (Clause(OPTION.name, Local("options"), (test,)),))
        pick = _if_any(line.place, native("random", MACHINE, CANDIDATES, effect=Effect.CHANCE))
        statements.append(c.Assign(line.place, CANDIDATES.name, offered))
        statements.append(c.If(line.place, CANDIDATES, [*line.narrowing, pick], []))
    return c.Body(("options",), statements)


def _option_scope(context: Context, pick: d.Pick, part: Callable[[int], Code]) -> Scope:
    scope = Scope.of(context, "formula").mean("actor", Typed(part(4), context.builtin("player")))
    if pick.action is None:
        return scope.mean("this", Typed(part(1), context.builtin("thing")))
    known = context.rules.actions
    named = context.actions(pick.action.text, pick.place)
    if not named:
        if ("action", fold(pick.action.text)) in context.merger.removed:
            return scope
        raise context.unknown("action", pick.action.text, pick.action.place, (action.name for action in known))
    signatures: list[dict[str, Type]] = [choice_types(context, action) for action in named]
    if all(list(signature.items()) == list(signatures[0].items()) for signature in signatures):
        for at, (name, of) in enumerate(signatures[0].items()):
            scope = scope.mean(name, Typed(part(5 + at), of))
    return scope
