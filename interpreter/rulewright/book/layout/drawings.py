"""Grids, maps and the title ornament as drawings."""

import math

from rulewright.book.document import GridCell, GridDiagram, Map
from rulewright.book.layout.maps import draw_map
from rulewright.book.layout.shapes import Colour, Disc, Drawing, Label, Path, Point, Shape, box, lines_at
from rulewright.book.layout.widths import text_width, wrapped


def draw(diagram: GridDiagram | Map) -> Drawing:
    return _draw_grid(diagram) if isinstance(diagram, GridDiagram) else draw_map(diagram)


_CELL = 40.0
_RIM = 2.0


def _draw_grid(grid: GridDiagram) -> Drawing:
    def corner(row: int, column: int) -> Point:
        return _RIM + (column - 1) * _CELL, _RIM + (row - 1) * _CELL

    shapes: list[Shape] = [
        box(*corner(cell.row, cell.column), _CELL, _CELL, None, "shade") for cell in grid.cells if cell.shaded
    ]
    for row in range(2, grid.rows + 1):
        shapes.append(Path((corner(row, 1), corner(row, grid.columns + 1)), "faint", 0.5))
    for column in range(2, grid.columns + 1):
        shapes.append(Path((corner(1, column), corner(grid.rows + 1, column)), "faint", 0.5))
    shapes.append(box(_RIM, _RIM, grid.columns * _CELL, grid.rows * _CELL, "ink", None))
    for border in grid.borders:
        row, column = max(border.first, border.second)
        end = corner(row + 1, column) if border.first[0] == border.second[0] else corner(row, column + 1)
        shapes.append(Path((corner(row, column), end), "ink", 3.2))
    for cell in grid.cells:
        shapes += _cell_contents(cell, corner(cell.row, cell.column), 5.0 if grid.full_page else 8.5)
    return Drawing(grid.columns * _CELL + 2 * _RIM, grid.rows * _CELL + 2 * _RIM, tuple(shapes))


def _cell_contents(cell: GridCell, corner: Point, size: float) -> list[Shape]:
    x, y = corner[0] + _CELL / 2, corner[1] + _CELL / 2
    shapes: list[Shape] = []
    if cell.mark:
        centre = (x, y - 7 if cell.label else y)
        mark_size = min(10.0, 13 / max(text_width(cell.mark), 1))
        shapes += [Disc(centre, 8.5, fill="accent"), Label(centre, cell.mark, mark_size, "paper", bold=True)]
    width, height = _CELL - 5, (15 if cell.mark else _CELL - 5)
    while lines := wrapped(cell.label, width / size):
        if max(map(text_width, lines)) * size <= width and len(lines) * size * 1.1 <= height:
            break
        size *= 0.92
    return shapes + lines_at((x, y + 10.5 if cell.mark else y), lines, size)


def ornament() -> Drawing:
    """A twenty-sided die at the heart of a compass rose."""
    centre = (150.0, 150.0)

    def at(radius: float, degrees: float) -> Point:
        angle = math.radians(degrees)
        return centre[0] + radius * math.sin(angle), centre[1] - radius * math.cos(angle)

    shapes: list[Shape] = [Disc(centre, 118, "accent", 1.6), Disc(centre, 114, "accent", 0.5)]
    shapes.append(Disc(centre, 104, "accent", 0.5))
    shapes += [Path((at(104, turn), at(114, turn)), "accent", 0.5) for turn in range(0, 360, 5)]
    for first, step, tip, spread in ((15, 30, 98, 7), (30, 60, 130, 12), (0, 60, 148, 15)):
        for turn in range(first, 360, step):
            halves: tuple[tuple[int, Colour], ...] = ((-spread, "accent"), (spread, "paper"))
            for side, fill in halves:
                shapes.append(Path((at(tip, turn), at(66, turn + side), centre), "accent", 0.7, fill, True))
    shapes += [Disc(centre, 70, "accent", 1.6, "paper"), Disc(centre, 66, "accent", 0.5, "tint")]
    shapes.append(Path(tuple(at(58, turn) for turn in range(0, 360, 60)), "accent", 1.6, "paper", True))
    for turn in range(0, 360, 120):
        shapes.append(Path((at(36, turn), at(58, turn + 60), at(36, turn + 120)), "accent", 0.9, "shade", True))
        shapes.append(Path((at(36, turn), at(58, turn)), "accent", 0.9))
    shapes.append(Path(tuple(at(36, turn) for turn in range(0, 360, 120)), "accent", 0.9, "accent", True))
    return Drawing(300, 300, tuple(shapes))
