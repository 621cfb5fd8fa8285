"""Priorities and strategies: both narrow a list of candidates, key by key."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulewright.checker import actions
from rulewright.checker.context import Context
from rulewright.checker.expressions import check, expect, narrowed, over
from rulewright.checker.scope import Scope, Typed
from rulewright.model import code as c
from rulewright.model.code import MACHINE, NONE, Clause, Code, Const, Effect, Local, Statement, native
from rulewright.model.types import NUMBER, TEXT, TRUTH, Type, widened
from rulewright.support.english import fold
from rulewright.support.problems import Mistake, Place, mistake
from rulewright.syntax import declarations as d

_LEFT = Local("the candidates")


def _narrowing(scope: Scope, item: str, source: Code, keys: Sequence[d.Key], place: Place) -> list[Statement]:
    statements: list[Statement] = [c.Assign(place, _LEFT.name, source)]
    for key in keys:
        try:
            if key.manner == "where":
                kept: Code = c.Gather(Local(item), (Clause(item, _LEFT, (expect(scope, key.value, TRUTH),)),))
                scope = narrowed(scope, key.value)
            else:
                value = check(scope, key.value)
                if value.type not in (NUMBER, TRUTH):
                    raise mistake(
                        "type", key.value.place, f"{key.manner} takes a number", "use where for a condition"
                    )
                kept = native(
                    f"keep_{key.manner}", c.Gather(c.Items((value.code, Local(item))), (Clause(item, _LEFT),))
                )
            scope.context.demand(kept, Effect.CHANCE, key.place, "a line that chooses")
            statements.append(c.Assign(key.place, _LEFT.name, kept))
        except Mistake as error:
            scope.context.rules.report(error)
    return statements


def _if_any(place: Place, result: Code) -> Statement:
    return c.If(place, native("not_empty", _LEFT), [c.Return(place, result)], [])


def priority_body(scope: Scope, parameters: tuple[str, ...], node: d.Priority) -> c.Body:
    inner, clause = over(scope, node.among, None)
    statements: list[Statement] = [
        c.Assign(node.place, "all candidates", c.Gather(Local(clause.name), (clause,)))
    ]
    for number, tier in enumerate(node.tiers, 1):
        statements += _narrowing(inner, clause.name, Local("all candidates"), tier.keys, tier.place)
        why = expect(scope, tier.reason, TEXT) if tier.reason else Const("")
        statements.append(
            _if_any(tier.place, native("decide", MACHINE, _LEFT, Const(number), why, effect=Effect.CHANCE))
        )
    statements.append(c.Return(node.place, native("decide", MACHINE, Const(()), Const(0), Const(""))))
    return c.Body(parameters, statements, widened(inner.locals["it"].type))


def strategy_body(context: Context, node: d.Strategy) -> c.Body:
    """Takes the options on offer, and gives one of them, or nothing if no line applies."""
    statements: list[Statement] = []
    option = Local("an option")
    action = c.At(option, Const(0))
    for pick in node.picks:
        try:
            scope = _option_scope(context, pick, lambda at: c.At(option, Const(at)))
        except Mistake as error:
            context.rules.report(error)
            continue
        test: Code = c.Attribute(action, "held")
        if pick.action:
            named = tuple(each for each in context.rules.actions if fold(each.name) == fold(pick.action.text))
            test = c.Operation("in", action, Const(named))
        offered = c.Gather(option, (Clause(option.name, Local("options"), (test,)),))
        statements += _narrowing(scope, option.name, offered, pick.keys, pick.place)
        statements.append(_if_any(pick.place, native("random", MACHINE, _LEFT, effect=Effect.CHANCE)))
    return c.Body(("options",), [*statements, c.Return(node.place, NONE)])


def _option_scope(context: Context, pick: d.Pick, part: Callable[[int], Code]) -> Scope:
    scope = Scope.of(context, "formula").mean("actor", Typed(part(4), context.builtin("player")))
    if pick.action is None:
        return scope.mean("this", Typed(part(1), context.builtin("thing")))
    known = context.rules.actions
    named = [action for action in known if fold(action.name) == fold(pick.action.text)]
    if not named:
        if ("action", fold(pick.action.text)) in context.merger.removed:
            return scope
        raise context.unknown(
            "action", pick.action.text, pick.action.place, (action.name for action in known)
        )
    signatures: list[dict[str, Type]] = [actions.choice_types(context, action) for action in named]
    if all(list(signature.items()) == list(signatures[0].items()) for signature in signatures):
        for at, (name, of) in enumerate(signatures[0].items()):
            scope = scope.mean(name, Typed(part(5 + at), of))
    return scope
