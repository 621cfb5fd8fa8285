"""The steps that only an example has."""

from __future__ import annotations

from rulewright.checker.action_choices import choice_types
from rulewright.checker.expressions import check, expect, text_parts
from rulewright.checker.scope import Scope
from rulewright.model import code as c
from rulewright.model.code import MACHINE, NONE, Code, Const, Effect, Statement, native
from rulewright.model.types import NUMBER, TRUTH
from rulewright.support.english import counted
from rulewright.support.problems import Mistake, mistake
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


def step(scope: Scope, line: s.Step) -> list[Statement]:
    def script(name: str, *arguments: Code) -> Statement:
        return c.Do(line.place, native("script", MACHINE, Const(name), *arguments, effect=Effect.CHANGES))

    match line:
        case s.Prose():
            return [script("narrate", Const(line), text_parts(scope, line.text))]
        case s.StartAt():
            return [script("start_at", Const(scope.context.phase(line.phase)))]
        case s.Given(what="answers"):
            return [script("give_answer", _answer(scope, value)) for value in line.values]
        case s.Given():
            return [script(f"give_{line.what}", expect(scope, value, NUMBER)) for value in line.values]
        case s.Answer():
            return [script("answer", _answer(scope, value)) for value in line.values]
        case s.Play():
            # The game starts before a move's values are worked out, since they may name what it sets up.
            moves = [script("refuse" if line.refused else "play", *_move(scope, move)) for move in line.moves]
            return [script("begin"), *moves]
    assert isinstance(line, s.Expect)
    condition = expect(scope, line.condition, TRUTH)
    checking = c.Do(line.place, native("check_if_idle", MACHINE, effect=Effect.ANY))
    return [checking, c.If(line.place, condition, [], [script("fail", Const(line.text), *_compared(scope, line))])]


def _compared(scope: Scope, line: s.Expect) -> tuple[Code, Code]:
    """The operator, and then what was found and what it was set against, unless that is plain from the line."""
    node = line.condition
    if not isinstance(node, e.Binary) or node.operator in ("and", "or"):
        return Const(""), Const(())
    found, other = (node.right, node.left) if node.operator.endswith("in") else (node.left, node.right)
    is_left_out = isinstance(other, e.Number) or any(isinstance(each, e.Roll) for each in e.walk(other))
    values = scope.context.resolutions.values
    return Const(node.operator), c.Items(tuple(values[side].code for side in (found, other)[: 2 - is_left_out]))


def _answer(scope: Scope, value: e.Expression) -> Code:
    """A name is matched against the question's options when it comes, so it is kept as text."""
    if isinstance(value, e.Name):
        return Const(value.text)
    if isinstance(value, e.ListOf):
        return c.Items(tuple(_answer(scope, item) for item in value.items))
    return check(scope, value).code


def _move(scope: Scope, move: s.Move) -> tuple[Code, Code, Code]:
    called = move.action if isinstance(move.action, e.Call) else e.Call(move.place, move.action, [], [])
    name = called.callee.literal if isinstance(called.callee, e.Text) else getattr(called.callee, "text", None)
    known = scope.context.rules.actions
    candidates = scope.context.actions(name or "", move.place)
    if not candidates:
        raise scope.context.unknown("action", name or "", move.place, (action.name for action in known))
    actor = expect(scope, move.actor, scope.context.builtin("player")) if move.actor else NONE
    failure = Mistake()
    for action in candidates:
        try:
            types = list(choice_types(scope.context, action).values())
            if called.arguments and len(called.arguments) != len(types):
                raise mistake("arguments", move.place, f"{action.name} takes {counted(len(types), 'value')}")
            values = [expect(scope, given, wanted) for given, wanted in zip(called.arguments, types, strict=False)]
            return Const(action.name), c.Items(tuple(values)), actor
        except Mistake as error:
            failure = error
    raise failure
