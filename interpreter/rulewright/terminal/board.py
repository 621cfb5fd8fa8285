"""Draws a board in text, from `show` lines whose values are its spaces and borders."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from rulewright.model.values import Entry
from rulewright.runtime.boards import board_of, grid_of, is_place
from rulewright.runtime.machine import Compiled
from rulewright.views.shows import ShowLine

_WIDEST_CELL = 11


def is_on_a_board(line: ShowLine) -> bool:
    return bool(line.group) and is_place(line.value)


def draw(program: Compiled, lines: Sequence[ShowLine]) -> list[str]:
    """A label is written in its space. A border is drawn solid, with its label's first letter on it."""
    marks: dict[Entry, list[str]] = {}
    for line in lines:
        marks.setdefault(line.value, []).append(line.label)
    grid = grid_of(program, board_of(lines[0].value))
    texts = {at: " ".join(marks.get(space, ())) for at, space in grid.spaces.items()}
    width = max(3, min(_WIDEST_CELL, max(map(len, texts.values()))))
    cells = {at: textwrap.wrap(text, width) for at, text in texts.items()}

    def letter(one: tuple[int, int], other: tuple[int, int]) -> str | None:
        border = grid.borders.get(frozenset((grid.spaces[one], grid.spaces.get(other, grid.spaces[one]))))
        return "".join(marks[border])[:1] if border in marks else None

    columns = range(1, grid.columns + 1)
    drawn = [f"   +{('-' * width + '+') * grid.columns}"]
    for row in range(grid.rows, 0, -1):
        for depth in range(max(1, *(len(cells[column, row]) for column in columns))):
            text = f"{row if depth == 0 else '':>2} |"
            for column in columns:
                wall = letter((column, row), (column + 1, row))
                side = "|" if column == grid.columns else " " if wall is None else (depth == 0 and wall) or "#"
                text += "".join(cells[column, row][depth : depth + 1]).center(width) + side
            drawn.append(text)
        walls = [letter((column, row), (column, row - 1)) for column in columns]
        edges = [
            "-" * width if row == 1 else " " * width if wall is None else wall.center(width, "#") for wall in walls
        ]
        drawn.append(f"   +{'+'.join(edges)}+")
    return [*drawn, "    " + " ".join(chr(ord("a") + column - 1).center(width) for column in columns)]
