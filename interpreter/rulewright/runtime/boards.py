"""Grids of spaces: borders, paths and line of sight. What blocks the way is the ruleset's to say."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from rulewright.model.dice import Number
from rulewright.model.values import Entry, Thing
from rulewright.runtime.machine import Compiled, Machine

Spaces = tuple[Entry, ...]
Blocked = Collection[Entry]
_SIDES = ((0, -1), (-1, 0), (1, 0), (0, 1))
_CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))


class Grid:
    def __init__(self, program: Compiled, board: Entry) -> None:
        def make(kind: str, name: str, **fields: Any) -> Entry:
            made = program.entries.make(program.rules.kinds[kind], name, ("part", board, name), **fields)
            self.named[name] = made
            return made

        self.columns, self.rows = map(int, re.findall(r"\d+", board.size))
        self.steps = _SIDES + (_CORNERS if board.adjacent == "diagonals" else ())
        self.named: dict[str, Entry] = {}
        self.spaces = {
            (column, row): make("space", f"{chr(ord('a') + column - 1)}{row}", board=board, column=column, row=row)
            for row in range(1, self.rows + 1)
            for column in range(1, self.columns + 1)
        }
        self.borders = {
            frozenset((one, other)): make("border", f"{one.name}/{other.name}", between=(one, other))
            for (column, row), one in self.spaces.items()
            for other in (self.spaces.get((column + 1, row)), self.spaces.get((column, row + 1)))
            if other and board.borders
        }

    def is_open(self, start: Entry, across: int, up: int, blocked: Blocked, closed: Blocked) -> bool:
        """Whether one step can be taken. A diagonal is shut only when both ways round its corner are."""
        end = self.spaces[start.column + across, start.row + up]
        if not (across and up):
            return self.borders.get(frozenset((start, end))) not in closed
        corners = (self.spaces[end.column, start.row], self.spaces[start.column, end.row])
        return any(
            corner not in blocked
            and all(self.borders.get(frozenset((corner, side))) not in closed for side in (start, end))
            for corner in corners
        )


def is_place(value: object) -> bool:
    return isinstance(value, Entry) and value.kind_.name in ("space", "border")


def board_of(place: Thing) -> Entry:
    board: Entry = place.board if place.kind_.name == "space" else place.between[0].board
    return board


def grid_of(program: Compiled, board: Thing) -> Grid:
    entry = board.origin_
    assert isinstance(entry, Entry)
    if entry not in program.boards:
        program.boards[entry] = Grid(program, entry)
    grid: Grid = program.boards[entry]
    return grid


def spaces(g: Machine, board: Entry) -> Spaces:
    return tuple(grid_of(g.program, board).spaces.values())


def borders(g: Machine, board: Entry) -> Spaces:
    return tuple(grid_of(g.program, board).borders.values())


def space_at(g: Machine, board: Entry, name: str) -> Entry | None:
    return grid_of(g.program, board).named.get(name.lower()) if "/" not in name else None


def border_between(g: Machine, one: Entry, other: Entry) -> Entry | None:
    return grid_of(g.program, one.board).borders.get(frozenset((one, other)))


def distance(one: Entry, other: Entry) -> int:
    apart: tuple[int, int] = abs(one.column - other.column), abs(one.row - other.row)
    return max(apart) if one.board.adjacent == "diagonals" else sum(apart)


def neighbours(g: Machine, start: Entry, blocked: Blocked = (), closed: Blocked = ()) -> Spaces:
    grid = grid_of(g.program, start.board)
    return tuple(
        end
        for across, up in grid.steps
        if (end := grid.spaces.get((start.column + across, start.row + up)))
        and end not in blocked
        and grid.is_open(start, across, up, blocked, closed)
    )


def _routes(g: Machine, start: Entry, most: Number, blocked: Blocked, closed: Blocked) -> dict[Entry, Spaces]:
    routes: dict[Entry, Spaces] = {start: ()}
    queue = [start]
    for space in queue:
        for following in neighbours(g, space, blocked, closed) if len(routes[space]) + 1 <= most else ():
            if following not in routes:
                routes[following] = (*routes[space], following)
                queue.append(following)
    return routes


def reachable(g: Machine, start: Entry, steps: Number, blocked: Blocked = (), closed: Blocked = ()) -> Spaces:
    return tuple(_routes(g, start, steps, blocked, closed))[1:]


def path(g: Machine, start: Entry, end: Entry, blocked: Blocked = (), closed: Blocked = ()) -> Spaces:
    """A shortest way, without its start. It is empty when there is none."""
    return _routes(g, start, len(spaces(g, start.board)), blocked, closed).get(end, ())


def in_sight(g: Machine, start: Entry, end: Entry, blocked: Blocked = (), closed: Blocked = ()) -> bool:
    """Centre to centre. A line through a corner is treated as a diagonal step."""
    grid = grid_of(g.program, start.board)
    wide, high = abs(end.column - start.column), abs(end.row - start.row)
    across, up = (1 if end.column > start.column else -1), (1 if end.row > start.row else -1)
    space = start
    while space is not end:
        if space is not start and space in blocked:
            return False
        # Which edge the line meets next, compared in whole numbers.
        sooner = (2 * abs(space.column - start.column) + 1) * high - (2 * abs(space.row - start.row) + 1) * wide
        step = (across if sooner <= 0 else 0), (up if sooner >= 0 else 0)
        if not grid.is_open(space, *step, blocked, closed):
            return False
        space = grid.spaces[space.column + step[0], space.row + step[1]]
    return True
