"""Gives a reading its own copy of a modifier or a trigger, so that inlining knows what its slots hold."""

import attrs

from rulewright.model.code import Assign, Const, Routine
from rulewright.model.kinds import Action
from rulewright.model.values import Thing
from rulewright.runtime.hooks import Hook


def specialised(hook: Hook, reading: Thing) -> Hook:
    if isinstance(hook, Action):
        return hook
    body, place = hook.routine.body, hook.routine.place
    own = body._replace(
        parameters=("the reading", *body.parameters[1:]),
        statements=[Assign(place, body.parameters[0], Const(reading)), *body.statements],
    )
    return attrs.evolve(hook, routine=Routine(hook.routine.name, place, lambda: own))
