"""`when` and `instead of`."""

from __future__ import annotations

from functools import cache, partial
from typing import NamedTuple

from rulewright.checker import actions, operators, phrases, steps
from rulewright.checker.context import Context
from rulewright.checker.expressions import check, expect, narrowed
from rulewright.checker.scope import HOOK_PARAMETERS, Scope, Typed, known
from rulewright.model import code as c
from rulewright.model.code import NO, YES, Code, Const, Local, Statement, native
from rulewright.model.kinds import Kind, Trigger
from rulewright.model.ruleset import Phrase
from rulewright.model.types import BROKEN, TRUTH, Things, Type, describe, fits, overlap, things
from rulewright.support.english import with_article
from rulewright.support.problems import Mistake, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


class _Heard(NamedTuple):
    """The event that a trigger listens for, and what it makes of each of the event's values."""

    event: Phrase | None
    scope: Scope
    parameters: list[str]
    tests: list[Code]


def declare(context: Context, host: Kind, node: d.Trigger) -> Trigger:
    heard = cache(lambda: _listen(Scope.of_hook(context, "trigger", host), node))
    name = f"{host.name}: {'instead of' if node.replaces else 'when'} {node.phrase.text}"
    routine = context.routine(name, node.place, lambda: _body(heard(), node, routine.name))
    return Trigger(node.replaces, routine, lambda: heard().event)


def _listen(scope: Scope, node: d.Trigger) -> _Heard:
    events = scope.context.rules.events
    try:
        found = phrases.matches(events, node.phrase, binds=True)
        if not found:
            raise phrases.unknown_phrase(scope, "event", events, node.phrase)
        match, heard = phrases.first_that_fits(scope, found, partial(_bind, scope))[0]
        if node.replaces and match.phrase in scope.context.rules.check_events:
            raise mistake("misplaced", node.place, "the standing check cannot be replaced", "begin the line with when")
        phrases.record(scope, found, match, partial(_bind, scope))
        return heard
    except Mistake as error:
        scope.context.rules.report(error)
    # The steps are still worth checking, with whatever the line might have bound left unjudged.
    for word in e.walk(node.phrase):
        if isinstance(word, e.Word) and word.text not in scope.locals:
            scope = scope.bind(word.text, BROKEN)
    return _Heard(None, scope, [], [])


def _bind(scope: Scope, match: phrases.Match) -> _Heard:
    parameters: list[str] = []
    tests: list[Code] = []
    outer = scope
    for at, (piece, slot) in enumerate(zip(match.pieces, match.phrase.slot_types, strict=True)):
        if isinstance(piece, e.Binding):
            of = _bound_type(scope.context, piece, slot)
            scope = scope.declare(piece.name, of)
            parameters.append(piece.name.text)
            if isinstance(of, Things) and not fits(slot, of):
                kinds = sorted(of.kinds, key=lambda kind: kind.name)
                tests.append(native("is_a", Local(piece.name.text), *map(Const, kinds)))
            continue
        parameters.append(f"value {at}")
        value = _existing(outer, piece, slot)
        if not overlap(value.type, slot):
            message = f"this is {describe(value.type)}, and the event has {describe(slot)} here"
            raise mistake("type", piece.place, message)
        tests.append(operators.same(scope, Typed(Local(parameters[-1]), slot), value, piece))
    return _Heard(match.phrase, scope, parameters, tests)


def _existing(scope: Scope, piece: e.Expression, slot: Type) -> Typed:
    try:
        return known(check(scope, piece, slot))
    except Mistake as error:
        if (
            isinstance(piece, e.Word)
            and error.problem
            and error.problem.code == "unknown-name"
            and piece.text not in HOOK_PARAMETERS
        ):
            hint = f"to mean any {piece.text}, write {with_article(piece.text)}"
            raise mistake("unknown-name", piece.place, error.problem.message, hint) from None
        raise


def _bound_type(context: Context, binding: e.Binding, slot: Type) -> Type:
    """A binder may narrow the slot: by its written type, or by being the name of a kind."""
    if binding.type.word:
        written = context.type_named(binding.type)
        if not overlap(written, slot):
            message = f"the event has {describe(slot)} here, which is never {describe(written)}"
            raise mistake("type", binding.place, message)
        return slot if fits(slot, written) else written
    kind = context.kind_called(binding.name.text, binding.place)
    return things(kind) if kind and isinstance(slot, Things) and fits(things(kind), slot) else slot


def _body(heard: _Heard, node: d.Trigger, name: str) -> c.Body:
    scope, context, place = heard.scope, heard.scope.context, node.place
    decline: list[Statement] = [c.Return(place, NO)]
    statements: list[Statement] = [c.If(place, test, [], decline) for test in heard.tests]
    counted: list[Statement] = []
    if (limit := node.limit) is not None:
        keys = map(Local, HOOK_PARAMETERS)
        unused, use = context.attempt(lambda: actions.limit_code(context, name, limit, *keys), (NO, NO))
        statements.append(c.If(place, unused, [], decline))
        counted.append(c.Do(place, use))
    first, rest = actions.opening(node.steps)
    for line in first:
        if isinstance(line, s.OnlyIf):
            condition = context.attempt(partial(expect, scope, line.condition, TRUTH), NO)
            statements.append(c.If(line.place, condition, [], decline))
            scope = narrowed(scope, line.condition)
        else:
            scope, more = steps.continued(scope, [line])
            statements += more
    statements += [*counted, *steps.block(scope, rest), c.Return(place, YES)]
    return c.Body((*HOOK_PARAMETERS, *heard.parameters), statements)
