"""Announcing an event: its replacements, then what it does, then its triggers."""

from __future__ import annotations

from typing import Any

from rulewright.model.ruleset import Phrase
from rulewright.runtime.machine import PAUSED, Machine
from rulewright.runtime.modifiers import lent_to_game

_REPLACING, _HAPPENING, _TRIGGERING = 1, 2, 3


def announce(
    g: Machine, event: Phrase, values: tuple[Any, ...], waiting: Any = None, pc: int = 0, reply: Any = None
) -> Any:
    """`waiting` is the listeners still to be tried. Each runs to its end before the next begins."""
    if pc == 0:
        g.spend()
        listeners = lent_to_game(g).get(event.replacement, ())
        waiting = listeners and [each for each in listeners if each not in g.replacing]
        pc = _REPLACING
    elif pc == _REPLACING:
        g.replacing = g.replacing[:-1]
        if reply:
            return None

    if pc == _REPLACING:
        for at, listener in enumerate(waiting):
            g.replacing += (listener,)
            reply = g.code[listener[0].routine](g, *listener[1:], *values)
            if reply is PAUSED:
                return _pause(g, _REPLACING, event, values, waiting[at + 1 :])
            g.replacing = g.replacing[:-1]
            if reply:
                return None
        pc = _HAPPENING
        if event.routine and g.code[event.routine](g, *values) is PAUSED:
            return _pause(g, _HAPPENING, event, values, [])

    if pc == _HAPPENING:
        waiting = lent_to_game(g).get(event, ())
    for at, (trigger, this, bearer, holder) in enumerate(waiting):
        if g.code[trigger.routine](g, this, bearer, holder, *values) is PAUSED:
            return _pause(g, _TRIGGERING, event, values, waiting[at + 1 :])
    return None


def is_heard(g: Machine, event: Phrase) -> bool:
    lent = lent_to_game(g)
    return event in lent or event.replacement in lent


def announce_directly(g: Machine, event: Phrase, values: tuple[Any, ...]) -> None:
    """`announce` for a game in which nothing pauses."""
    if event.replacement not in g.touched or not announce_if_replaceable(g, event, values):
        if event.routine:
            g.code[event.routine](g, *values)
        if event in g.touched:
            fire_triggers(g, event, values)


def announce_if_replaceable(g: Machine, event: Phrase, values: tuple[Any, ...]) -> bool:
    if is_replaceable := event.replacement in lent_to_game(g):
        announce(g, event, values)
    return is_replaceable


def fire_triggers(g: Machine, event: Phrase, values: tuple[Any, ...]) -> None:
    for trigger, this, bearer, holder in (g.lent if g.lent is not None else lent_to_game(g)).get(event, ()):
        g.fuel -= 1
        if g.fuel < 0:
            g.spend()
        g.code[trigger.routine](g, this, bearer, holder, *values)


def _pause(g: Machine, pc: int, event: Phrase, values: tuple[Any, ...], waiting: Any) -> Any:
    g.frames.append((announce, pc, {"event": event, "values": values, "waiting": waiting}))
    return PAUSED
