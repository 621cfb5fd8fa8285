"""Blocks of steps that are not broken into, and the standing check that follows them."""

from __future__ import annotations

from typing import Any

from rulewright.model.ruleset import Phrase
from rulewright.runtime.events import announce, announce_directly
from rulewright.runtime.machine import EVERYTHING, PAUSED, Checks, Machine
from rulewright.runtime.modifiers import lent_to_game

_HAPPENED, _CHECKING, _SETTLING = 1, 2, 3
# A step that sets a value to what it already was counts as a change, so a check might never be clean.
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
    return check_the_state(g) if checks and not g.unbroken else None


def check_the_state(g: Machine, passes: int = 0, pc: int = 0, reply: Any = None) -> Any:
    """The check is unbroken, and is made again until it changes nothing. What follows it can lead to further checks."""
    checks = g.program.checks
    assert checks is not None
    if pc == 0:
        g.unbroken += 1
    if pc != _SETTLING:
        while not g.is_checked and passes < _MOST_PASSES:
            passes += 1
            _mark_checked(g, checks)
            if _announced(g, checks.checked) is PAUSED:
                g.frames.append((check_the_state, _CHECKING, {"passes": passes}))
                return PAUSED
        g.unbroken -= 1
        _mark_checked(g, checks)
        if _announced(g, checks.settles) is PAUSED:
            g.frames.append((check_the_state, _SETTLING, {}))
            return PAUSED
    _mark_checked(g, checks)
    return None


def _mark_checked(g: Machine, checks: Checks) -> None:
    """From now on, only a change to something that the check reads calls for another."""
    if (lent := lent_to_game(g)) is not g.checked_under:
        fields = g.program.dependencies.of_check(lent.get(checks.checked, []), lent)
        g.checked_under, g.read_by_check = lent, EVERYTHING if fields is None else fields
    g.is_checked = True


def check_if_idle(g: Machine) -> Any:
    """For an example that has changed things by hand, and has no phase to make the check."""
    return check_the_state(g) if g.program.checks and not (g.unbroken or g.pending or g.over) else None


def _announced(g: Machine, event: Phrase) -> Any:
    return announce(g, event, ()) if g.fused is None else announce_directly(g, event, ())
