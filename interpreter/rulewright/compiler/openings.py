"""The conditions that a standing rule opens with, as a routine of their own that the standing check can try."""

from itertools import takewhile
from typing import Any

from rulewright.model import code as c
from rulewright.model.effects import rewritten
from rulewright.model.ruleset import Ruleset


def opening_of(rules: Ruleset, trigger: c.Routine) -> c.Routine:
    """A rule that does nothing but use one verb also opens with that verb's conditions, however a pack changes them."""
    steps = trigger.body.statements
    harmless = list(takewhile(lambda step: rules.effects.of(step) == c.Effect.PURE, steps))
    declines = [at for at, step in enumerate(harmless) if isinstance(step, c.If) and _declines(step.otherwise)]
    end = max(declines, default=-1) + 1
    goes_on: c.Code = c.YES
    match steps[end:]:
        case [c.Do(_, c.Call(routine, arguments)), c.Return()]:
            conditions = next((verb.payable for verb in rules.verbs if verb.routine is routine), None)
            if conditions and rules.effects.of(c.Call(conditions, arguments)) == c.Effect.PURE:
                goes_on = c.Call(conditions, arguments)
    body = trigger.body._replace(statements=[*rewritten(steps[:end], _item_by_item), c.Return(trigger.place, goes_on)])
    return c.Routine(trigger.name, trigger.place, lambda: body)


def _item_by_item(code: Any) -> Any:
    """What a formula gives for each item of a list is kept apart, so one item's change leaves the others' standing."""
    if not isinstance(code, c.Gather):
        return code
    items = [clause.name for clause in code.clauses]

    def kept_apart(part: Any) -> Any:
        match part:
            case c.Call(routine, (c.Local(name) as item,)) if name in items:
                return c.native("remembered", c.MACHINE, c.Const(routine), item, c.Items((item,)))
        return part

    return rewritten(code, kept_apart)


def _declines(steps: list[c.Statement]) -> bool:
    return any(isinstance(step, c.Return) and step.value == c.NO for step in steps)
