"""Actions: when each is offered, what it costs, and what it does."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce

from rulewright.checker import steps, verbs
from rulewright.checker.action_choices import bound
from rulewright.checker.context import Context
from rulewright.checker.expressions import expect, narrowed
from rulewright.checker.loops import nested
from rulewright.checker.scope import HOOK_PARAMETERS, Scope, Typed, as_list, coerce
from rulewright.model import code as c
from rulewright.model.code import MACHINE, NONE, Code, Const, Effect, Local, Statement, native
from rulewright.model.kinds import Action, Kind
from rulewright.model.types import BROKEN, NUMBER, TEXT, TRUTH, Many
from rulewright.support.english import fold, listed
from rulewright.support.problems import Mistake, Place, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

_ACTOR = Local("actor")
_MENUS = ("main", "usual", "more")


def opening(lines: Sequence[s.Step]) -> tuple[list[s.Step], list[s.Step]]:
    """The lines up to the last of the opening conditions and costs, and the rest."""
    end = 0
    for at, line in enumerate(lines):
        if isinstance(line, s.OnlyIf | s.Cost):
            end = at + 1
        elif not isinstance(line, s.Let | s.Prose | s.Unreadable):
            break
    return list(lines[:end]), list(lines[end:])


def limit_code(context: Context, name: str, limit: d.Limit, *keys: Code) -> tuple[Code, Code]:
    """Code that tests whether a limited thing may still be used, and code that counts one use."""
    key = c.Items((Const(name), *keys))
    period = Const(context.period(limit.period))
    unused = c.Operation("<", native("uses", MACHINE, period, key), Const(limit.times))
    return unused, native("use", MACHINE, period, key, effect=Effect.CHANGES)


def declare(context: Context, host: Kind | None, owner: str, node: d.Action) -> Action:
    action = Action(node.name, node.place, node, held=host is not None)
    context.hosts[action] = host
    name = f"{owner}: {node.name}"
    action.offer = context.routine(f"{name} (offer)", node.place, lambda: _offer(context, action, node))
    action.body = context.routine(name, node.place, lambda: _body(context, action, node))
    if (label := node.label) is not None:
        action.label = context.routine(f"{name} (label)", node.place, lambda: _label(context, action, label))
    if (menu := node.menu) is not None:
        action.menu = context.routine(f"{name} (menu)", node.place, lambda: _menu(context, action, menu))
    context.rules.actions.append(action)
    return action


def _scope(context: Context, action: Action, node: d.Action) -> tuple[Scope, tuple[str, ...]]:
    """The scope of the action's own lines, even where its first line has a mistake."""
    names = ("actor", *(choice.name.text for choice in node.choices))
    try:
        scope = bound(context, action)[0]
    except Mistake:
        scope = Scope.of_hook(context, "action", context.hosts[action]).bind("actor", context.builtin("player"))
        scope = reduce(lambda scope, name: scope.bind(name, BROKEN), names[1:], scope)
    return scope, (*HOOK_PARAMETERS, *names)


def _limit(context: Context, action: Action, limit: d.Limit) -> tuple[Code, Code]:
    return limit_code(context, action.body.name, limit, *map(Local, HOOK_PARAMETERS), _ACTOR)


def _offer(context: Context, action: Action, node: d.Action) -> c.Body:
    scope, clauses = bound(context, action)
    option = c.Items((Const(action), *map(Local, HOOK_PARAMETERS), *(Local(clause.name) for clause in clauses)))
    # Each part is a statement, or a condition with what to say when it fails.
    parts: list[Statement | tuple[Place, Code, Code]] = []
    if node.limit:
        used = Const(f"it has been used this {node.limit.period.text}")
        parts.append((node.place, _limit(context, action, node.limit)[0], used))
    for forbid in context.forbids.get(fold(node.name), ()):
        if action in context.actions(node.name, forbid.place):
            lines = [s.OnlyIf(forbid.place, forbid.unless or e.Word(forbid.place, "no"), forbid.refusal)]
            parts += _conditions(scope, lines)
    parts += _conditions(scope, opening(node.steps)[0])
    body: list[Statement] = [c.Yield(node.place, option)]
    for part in reversed(parts):
        if type(part) is not tuple:
            body = [part, *body]
            continue
        place, condition, why = part
        refusal = c.If(
            place,
            c.Attribute(MACHINE, "explaining"),
            [c.Do(place, native("refuse", MACHINE, option, why))],
            [],
        )
        body = [c.If(place, condition, body, [] if why == NONE else [refusal])]
    body = nested(node.place, clauses, body)
    context.demand(body, Effect.PURE, node.place, "what decides whether an action is offered")
    return c.Body(HOOK_PARAMETERS, body, collects=True)


def _conditions(scope: Scope, lines: Sequence[s.Step]) -> list[Statement | tuple[Place, Code, Code]]:
    parts: list[Statement | tuple[Place, Code, Code]] = []
    owed: dict[str, Code] = {}
    for line in lines:
        try:
            if isinstance(line, s.OnlyIf):
                why = expect(scope, line.refusal, TEXT) if line.refusal else NONE
                parts.append((line.place, expect(scope, line.condition, TRUTH), why))
                scope = narrowed(scope, line.condition)
            elif isinstance(line, s.Cost):
                for part in line.parts:
                    parts.append((part.place, _payment(scope, part, owed)[0], Const("its cost cannot be paid")))
            else:
                scope, statements = steps.continued(scope, [line])
                parts += statements
        except Mistake as error:
            scope.context.rules.report(error)
    return parts


def _payment(scope: Scope, part: e.Phrase, owed: dict[str, Code]) -> tuple[Code, list[Statement]]:
    """Whether one part of a cost can be paid, on top of what is owed already, and how to pay it."""
    first, second = verbs.cost(scope, part)
    if not isinstance(first, e.Expression):
        assert isinstance(second, list)
        return first, second
    assert not isinstance(second, list)
    amount: Code = second
    total = owed[repr(first)] = c.Operation("+", owed[repr(first)], amount) if repr(first) in owed else amount

    def less(kept: Typed) -> Typed:
        return Typed(c.Operation("-", coerce(kept, NUMBER, part.place), amount), NUMBER)

    return c.Operation(">=", expect(scope, first, NUMBER), total), steps.assign(scope, first, less, part.place)


def _body(context: Context, action: Action, node: d.Action) -> c.Body:
    scope, parameters = _scope(context, action, node)
    first, rest = opening(node.steps)
    costs = [part for line in first if isinstance(line, s.Cost) for part in line.parts]
    statements: list[Statement] = []
    if len(costs) > 1:
        # One part can use up what the next needs, and then everything is put back.
        statements.append(c.Assign(node.place, "before paying", native("snapshot", MACHINE)))
    for line in first:
        if isinstance(line, s.OnlyIf):
            scope = narrowed(scope, line.condition)
        elif isinstance(line, s.Cost):
            for part in line.parts:
                statements += context.attempt(partial(_pay, scope, part, part is not costs[0]), [])
        else:
            scope, more = steps.continued(scope, [line])
            statements += more
    if len(costs) > 1:
        statements.append(c.Assign(node.place, "before paying", NONE))
    if (limit := node.limit) is not None:
        statements.append(c.Do(node.place, context.attempt(lambda: _limit(context, action, limit)[1], NONE)))
    layers = [layer for layer in context.layers.get(fold(node.name), []) if action in context.layered(layer)]
    before, after = (layer_calls(context, action, parameters, layers, moment) for moment in ("before", "after"))
    if not after:
        return c.Body(parameters, [*statements, *before, *steps.block(scope, rest)])
    # The action's own steps can end early, so they become a routine that the layers follow.
    own = c.Body(parameters, [*statements, *before, *steps.block(scope, rest)])
    inner = context.routine(f"{action.body.name} (steps)", node.place, lambda: own)
    outcome = c.Assign(node.place, "the outcome", c.Call(inner, tuple(map(Local, parameters))), "steps")
    return c.Body(parameters, [outcome, *after, c.Return(node.place, Local("the outcome"))])


def _pay(scope: Scope, part: e.Phrase, may_be_used_up: bool) -> list[Statement]:
    payable, payment = _payment(scope, part, {})
    if not may_be_used_up:
        return payment
    undo = c.Do(part.place, native("restore", MACHINE, Local("before paying"), effect=Effect.CHANGES))
    return [c.If(part.place, payable, payment, [undo, c.Return(part.place, NONE)])]


def layer_calls(
    context: Context, action: Action, parameters: tuple[str, ...], layers: list[d.Layer], moment: str
) -> list[Statement]:
    assert isinstance(action.node, d.Action)
    calls: list[Statement] = []
    for layer in layers:
        if layer.moment == moment:
            scope = _scope(context, action, action.node)[0]
            scope.progress.role = "layer"
            name = f"{context.rules.pack_of(layer.place).name}: {moment} {action.body.name}"
            body = c.Body(parameters, steps.block(scope, layer.steps))
            routine = context.routine(name, layer.place, body._replace)
            calls.append(c.Do(layer.place, c.Call(routine, tuple(map(Local, parameters))), name))
    return calls


def _label(context: Context, action: Action, label: e.Text) -> c.Body:
    assert isinstance(action.node, d.Action)
    scope, parameters = _scope(context, action, action.node)
    scope, lets = steps.continued(scope, [line for line in opening(action.node.steps)[0] if isinstance(line, s.Let)])
    text = expect(scope, label, TEXT)
    context.demand(text, Effect.PURE, label.place, "a label")
    return c.Body(parameters, [*lets, c.Return(label.place, text)])


def _menu(context: Context, action: Action, menu: e.Text) -> c.Body:
    if menu.literal is not None and menu.literal.removesuffix(", for people") not in _MENUS:
        raise mistake("bad-value", menu.place, "there is no such place in a menu", f"write {listed(_MENUS, 'or')}")
    return _label(context, action, menu)


def held_actors(context: Context, offer: d.Offer) -> c.Body:
    scope = Scope.of(context, "formula")
    if offer.actors is None:
        return c.Body((), [c.Return(offer.place, NONE)])
    actors = Typed(expect(scope, offer.actors, Many(context.builtin("player"))), Many(context.builtin("player")))
    context.demand(actors.code, Effect.PURE, offer.place, "who is offered held actions")
    return c.Body((), [c.Return(offer.place, as_list(actors, offer.place)[0])])
