"""Blocks of steps that are not broken into, and the standing check that follows them."""

from __future__ import annotations

from typing import Any

from rulewright.model.ruleset import Phrase
from rulewright.runtime.events import announce, fire_triggers
from rulewright.runtime.machine import PAUSED, Machine
from rulewright.runtime.modifiers import lent_to_game
from rulewright.runtime.noting import remembered

_HAPPENED, _CHECKING, _SETTLING = 1, 2, 3
# Two standing rules can undo each other's work for ever.
_MOST_PASSES = 50


def open_block(g: Machine, at_once: bool) -> None:
    g.unbroken += 1
    g.at_once += at_once


def close_block(g: Machine, at_once: bool = False, pc: int = 0, reply: Any = None) -> Any:
    checks = g.program.checks
    if pc == 0 and at_once:
        g.at_once -= 1
        if checks and not g.at_once and _announced(g, checks.happened) is PAUSED:
            g.frames.append((close_block, _HAPPENED, {}))
            return PAUSED
    g.unbroken -= 1
    return check_the_state(g) if not g.unbroken and checks and g.changed else None


def check_the_state(g: Machine, passes: int = 0, waiting: Any = (), pc: int = 0, reply: Any = None) -> Any:
    """The check is unbroken, and is made again until it changes nothing. What follows it can lead to further checks."""
    checks = g.program.checks
    assert checks is not None
    if pc == 0:
        g.unbroken += 1
    if pc != _SETTLING:
        while waiting or (g.changed and passes < _MOST_PASSES):
            if not waiting:
                passes, waiting = passes + 1, lent_to_game(g).get(checks.checked, ())
                g.changed = False
            if (waiting := _run_standing_rules(g, waiting)) is not None:
                g.frames.append((check_the_state, _CHECKING, {"passes": passes, "waiting": waiting}))
                return PAUSED
        g.unbroken -= 1
        if _announced(g, checks.settles) is PAUSED:
            g.frames.append((check_the_state, _SETTLING, {}))
            return PAUSED
    g.changed = False
    return None


def _run_standing_rules(g: Machine, listeners: list[Any]) -> list[Any] | None:
    """One that stopped at its opening conditions is passed over until something that they read changes.

    If one pauses, this gives those that come after it.
    """
    openings = g.program.openings
    for listener in listeners:
        if g.lent is None:
            lent_to_game(g)
        routine, given = listener[0].routine, listener[1:]
        if remembered(g, openings[routine], listener, given) and g.code[routine](g, *given) is PAUSED:
            return listeners[listeners.index(listener) + 1 :]
    return None


def check_if_idle(g: Machine) -> Any:
    """For an example that has changed things by hand, and has no phase to make the check."""
    return check_the_state(g) if g.program.checks and not (g.unbroken or g.pending or g.over) else None


def _announced(g: Machine, event: Phrase) -> Any:
    return announce(g, event, ()) if g.fused is None else fire_triggers(g, event, ())
