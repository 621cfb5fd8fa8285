"""The state of a game, as lines of text."""

from __future__ import annotations

from itertools import filterfalse, groupby
from typing import Any

from rulewright.model.values import Thing, Zone, as_text
from rulewright.runtime.machine import Machine
from rulewright.terminal import board
from rulewright.views.shows import ShowLine, lines_now, lines_of, stored_lines
from rulewright.views.sight import Sight


def at_a_glance(g: Machine) -> list[str]:
    """What the phase shows. Rules with no `show` lines show all their state."""
    if any(phase.shows for phase in g.rules.phases.values()):
        return _lines(g, lines_now(g))
    lines = []
    for thing in (g.state, *g.state.players):
        if own := [each.replace(": ", " ", 1) for each in _lines(g, lines_of(g, thing))]:
            lines.append(("" if thing is g.state else f"{thing.name}: ") + ", ".join(own))
    return lines


def in_full(g: Machine) -> list[str]:
    """The game and each player, with the sheets that they hold."""
    lines = []
    for thing in (g.state, *g.state.players):
        lines.append("The game:" if thing is g.state else f"{thing.name}:")
        own = lines_of(g, thing)
        if thing.kind_.shows:
            own = own + stored_lines(g, thing, whole=not own and thing is not g.state)
        lines += [f"  {each}" for each in _lines(g, own)]
        for field in thing.kind_.holding:
            held = None if field.formula else getattr(thing, field.name)
            if isinstance(held, Thing) and held.kind_.has_note("with a sheet"):
                lines += [f"    {each}" for each in _lines(g, lines_of(g, held))]
    return lines


def _lines(g: Machine, shown: list[ShowLine]) -> list[str]:
    on_board = list(filter(board.is_on_a_board, shown))
    lines = board.draw(g.program, on_board) if on_board else []
    for group, members in groupby(filterfalse(board.is_on_a_board, shown), key=lambda each: each.group):
        texts = [(each.label, _text(g, each.value)) for each in members]
        if group:
            lines.append(f"{group}: {', '.join(f'{label} {text}'.strip() for label, text in texts)}")
        else:
            lines += [f"{label}: {text}" if label else text for label, text in texts]
    return lines


def _text(g: Machine, value: Any) -> str:
    """Everyone shares the terminal, so a line that lists a hand is the only way for its owner to see it."""
    return Sight(g, None).text(value) if isinstance(value, Zone) else as_text(value)
