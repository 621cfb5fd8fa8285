"""The state of a game, as lines of text."""

from __future__ import annotations

from itertools import filterfalse, groupby

from rulewright.commands import board_drawing
from rulewright.model.values import Thing
from rulewright.runtime import views
from rulewright.runtime.machine import Machine


def at_a_glance(g: Machine) -> list[str]:
    """What the phase shows. Rules with no `show` lines show all their state."""
    if any(phase.shows for phase in g.rules.phases.values()):
        return _lines(g, views.shown_now(g))
    lines = []
    for thing in (g.state, *g.state.players):
        if own := [each.replace(": ", " ", 1) for each in _lines(g, views.shown(g, thing))]:
            lines.append(("" if thing is g.state else f"{thing.name}: ") + ", ".join(own))
    return lines


def in_full(g: Machine) -> list[str]:
    """The game and each player, with the sheets that they hold."""
    lines = []
    for thing in (g.state, *g.state.players):
        lines.append("The game:" if thing is g.state else f"{thing.name}:")
        lines += [f"  {each}" for each in _lines(g, views.shown(g, thing))]
        for field in thing.kind_.holding:
            held = None if field.formula else getattr(thing, field.name)
            if isinstance(held, Thing) and held.kind_.has_note("with a sheet"):
                lines += [f"    {each}" for each in _lines(g, views.shown(g, held))]
    return lines


def _lines(g: Machine, shown: list[views.Shown]) -> list[str]:
    on_board = list(filter(board_drawing.is_on_a_board, shown))
    lines = board_drawing.draw(g.program, on_board) if on_board else []
    for group, members in groupby(filterfalse(board_drawing.is_on_a_board, shown), key=lambda each: each.group):
        texts = [(each.label, views.text_for(each.value)) for each in members]
        if group:
            lines.append(f"{group}: {', '.join(f'{label} {text}'.strip() for label, text in texts)}")
        else:
            lines += [f"{label}: {text}" if label else text for label, text in texts]
    return lines
