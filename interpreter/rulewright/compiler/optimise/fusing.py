"""A phase fused with a strategy into one routine, for games that stand-ins play from end to end.

It makes the same picks as listing every option and then running the strategy. But it looks at an action
only when a line of the strategy reaches it, and takes a lone option without building it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rulewright.checker.context import Context
from rulewright.checker.priorities import CANDIDATES, OPTION, StrategyLine, strategy_lines
from rulewright.checker.scope import HOOK_PARAMETERS
from rulewright.model import code as c
from rulewright.model.code import MACHINE, NONE, Code, Const, Effect, Routine, Statement, native
from rulewright.model.effects import parts, rewritten
from rulewright.model.kinds import Action
from rulewright.model.ruleset import FINISHED, Phase, Ruleset
from rulewright.model.values import Entry
from rulewright.support import limits
from rulewright.support.problems import Place

_OUTCOME = c.Local("the outcome")
_ANSWERS = c.Attribute(MACHINE, "answers")


def fused(context: Context, strategy: Entry | None, phase: Phase, is_checked: bool) -> Routine:
    """Runs the phase, and gives the one to go to next, or anything else if it has finished."""
    if not phase.waits:
        return phase.enter
    place = phase.node.place
    lines = strategy_lines(context, strategy) if strategy else []
    # Whatever cannot be done more quickly is done the usual way.
    turn = _taking(place, native("take_turn", MACHINE, Const(phase)))
    if _is_plain(context.rules, phase, lines):
        picks = [
            each
            for line in lines
            for action in phase.actions
            if action in line.actions
            for each in _line(line, action, phase)
        ]
        offers = [each for action in phase.actions for each in _offering(action, _kept)]
        anything = [c.Assign(place, CANDIDATES.name, Const(())), *offers, _taking_a_candidate(place)]
        has_answers_left = c.Operation("<", _ANSWERS, c.Attribute(MACHINE, "last_answer"))
        quick = _if_all_is_usual(context.rules, phase, [*picks, *anything])
        turn = [c.If(place, has_answers_left, quick, []), *turn]
    if is_checked:
        checking = c.Do(place, native("check_the_state", MACHINE, effect=Effect.ANY))
        turn.insert(0, c.If(place, native("not_empty", c.Attribute(MACHINE, "changed")), [checking], []))
    entering = _taking(place, c.Call(phase.enter, ()))[:-1] if phase.enter.body.statements else []
    hooks = [c.Assign(place, name, c.STATE) for name in HOOK_PARAMETERS]
    body = c.Body((), [*entering, *hooks, c.While(place, c.YES, turn, counted=False)])
    return Routine(f"{phase.name} (fused)", place, lambda: body)


def _is_plain(rules: Ruleset, phase: Phase, lines: list[StrategyLine]) -> bool:
    relevant = [line.narrowing for line in lines if any(action in line.actions for action in phase.actions)]
    return rules.effects.of(relevant) == Effect.PURE


def _if_all_is_usual(rules: Ruleset, phase: Phase, steps: list[Statement]) -> list[Statement]:
    """The steps, taken only while no held action is on offer, and no player with a strategy might act."""
    place = phase.node.place
    lent = [action for action in rules.actions if action.held]
    if any(phase.name in action.during or (phase.offers_held and not action.during) for action in lent):
        steps = [c.If(place, native("held_options", MACHINE, Const(phase)), [], steps)]
    if rules.automates_players:
        lists = [_actors(action) for action in phase.actions]
        distinct = [actors for at, actors in enumerate(lists) if actors not in lists[:at]]
        steps = [c.If(place, native("any_automated", *distinct), [], steps)]
    return steps


def _actors(action: Action) -> Code:
    """An offer begins by binding `actor`, to one player or to each of a list."""
    match action.offer.body.statements:
        case [c.ForEach(source=actors)]:
            return actors
        case [c.Assign(value=actor), *_]:
            return c.Items((actor,))
    return Const(())


def _taking(place: Place, outcome: Code) -> list[Statement]:
    leaves = c.Not(c.Operation("is", _OUTCOME, NONE))
    return [
        c.Assign(place, _OUTCOME.name, outcome),
        c.If(place, leaves, [c.Return(place, _OUTCOME)], []),
        c.Again(place),
    ]


def _taking_a_candidate(place: Place) -> Statement:
    return c.If(place, CANDIDATES, _taking(place, native("take_any", MACHINE, CANDIDATES)), [])


def _kept(place: Place, option: c.Items) -> list[Statement]:
    return [c.Assign(place, CANDIDATES.name, c.Operation("+", CANDIDATES, c.Items((option,))))]


def _line(line: StrategyLine, action: Action, phase: Phase) -> list[Statement]:
    place = line.place
    is_lone = not line.has_later_conditions and not any(
        isinstance(part, c.ForEach) for part in parts(action.offer.body.statements)
    )

    def use(place: Place, option: c.Items) -> list[Statement]:
        answered = c.Store(place, MACHINE, "answers", c.Operation("+", _ANSWERS, Const(1)))
        refuelled = c.Store(place, MACHINE, "fuel", Const(limits.STEPS_PER_ANSWER))
        called = _taking(place, c.Call(action.body, option.items[1:]))
        steps = [*action.body.body.statements, c.Return(place, NONE)]
        taken = _inlined(steps, phase, c.Again(place)) if _is_simple(steps) else called
        body = [answered, refuelled, *taken] if is_lone else _kept(place, option)
        for condition in reversed(line.conditions):
            body = [c.If(place, _about(condition, option), body, [])]
        return body

    if is_lone:
        return _offering(action, use)
    narrowing = line.narrowing[len(line.conditions) :]
    return [
        c.Assign(place, CANDIDATES.name, Const(())),
        *_offering(action, use),
        *narrowing,
        _taking_a_candidate(place),
    ]


def _is_simple(steps: list[Statement]) -> bool:
    """Whether the steps have no loop, and nothing in them could run or finish a phase."""
    for part in parts(steps):
        if isinstance(part, c.ForEach | c.While | c.Dispatch) or (
            isinstance(part, c.Call) and not part.routine.constant
        ):
            return False
        if isinstance(part, c.Native) and part.name in ("run_phases", "finish", "announce", "close_block"):
            return False
    return True


def _inlined(steps: list[Statement], phase: Phase, at_the_end: Statement, depth: int = 2) -> list[Statement]:
    """Simple steps, written into the phase's own loop. A simple phase that they go to is written in too."""

    def leaving(step: c.Return) -> list[Statement]:
        target = step.value.value if isinstance(step.value, Const) else step
        if target is None:
            return [at_the_end]
        if not isinstance(target, Phase) or phase.leave or target.leave:
            return [step]
        entering = target.enter.body.statements
        if target is phase and not entering:
            return [c.Again(step.place)]
        if target.waits or not depth or not _is_simple(entering):
            return [step]
        finished = c.Return(step.place, Const(FINISHED))
        return _inlined([*entering, finished], phase, finished, depth - 1)

    result: list[Statement] = []
    for step in steps:
        if isinstance(step, c.If):
            then, otherwise = (_inlined(branch, phase, at_the_end, depth) for branch in (step.then, step.otherwise))
            result.append(step._replace(then=then, otherwise=otherwise))
        else:
            result += leaving(step) if isinstance(step, c.Return) else [step]
    return result


def _offering(action: Action, use: Callable[[Place, c.Items], list[Statement]]) -> list[Statement]:
    """The action's offer, doing `use` with each option in place of listing it, and giving no refusals."""

    def using(statements: list[Statement]) -> list[Statement]:
        result: list[Statement] = []
        for each in statements:
            if isinstance(each, c.Yield) and isinstance(each.value, c.Items):
                result += use(each.place, each.value)
            elif isinstance(each, c.If):
                result.append(each._replace(then=using(each.then), otherwise=[]))
            else:
                result.append(each._replace(body=using(each.body)) if isinstance(each, c.ForEach) else each)
        return result

    return using(action.offer.body.statements)


def _about(code: Any, option: c.Items) -> Any:
    """A condition about "an option", rewritten to read the offer's own locals."""

    def own_local(part: Any) -> Any:
        is_of_option = isinstance(part, c.At) and part.subject is OPTION and isinstance(part.key, Const)
        return option.items[part.key.value] if is_of_option else part

    return rewritten(code, own_local)
