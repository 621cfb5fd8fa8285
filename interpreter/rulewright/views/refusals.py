"""Why an action is not on offer."""

from rulewright.runtime import phases
from rulewright.runtime.machine import Machine


def refusals(g: Machine) -> list[tuple[str, str]]:
    """The actions that are not on offer, each with the reason that the rules give."""
    if g.pending is None or g.pending.phase is None:
        return []
    g.explaining, g.refusals = True, []
    try:
        phases.options_of(g, g.pending.phase)
    finally:
        g.explaining = False
    return [(phases.label_of(g, option), why) for option, why in g.refusals]
