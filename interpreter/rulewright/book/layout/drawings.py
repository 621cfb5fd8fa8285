"""Grids, maps and the title ornament as plain shapes, so that the PDF and the web page draw the same."""

import math
from collections import defaultdict
from typing import Literal, TypeAlias

from attrs import evolve, frozen

from rulewright.book.document import Arrow, GridCell, GridDiagram, Map
from rulewright.book.layout.widths import text_width, wrapped

Point: TypeAlias = tuple[float, float]
Colour: TypeAlias = Literal["ink", "accent", "faint", "tint", "shade", "paper"]


@frozen
class Path:
    points: tuple[Point, ...]
    stroke: Colour | None = "ink"
    thickness: float = 0.7
    fill: Colour | None = None
    closed: bool = False


@frozen
class Disc:
    centre: Point
    radius: float
    stroke: Colour | None = None
    thickness: float = 0.7
    fill: Colour | None = None


@frozen
class Label:
    """One line of text, centred on a point."""

    centre: Point
    text: str
    size: float
    colour: Colour = "ink"
    bold: bool = False


Shape: TypeAlias = Path | Disc | Label


@frozen
class Drawing:
    """Measured in points, from the top left."""

    width: float
    height: float
    shapes: tuple[Shape, ...]


def draw(diagram: GridDiagram | Map) -> Drawing:
    return _draw_grid(diagram) if isinstance(diagram, GridDiagram) else _draw_map(diagram)


def _box(x: float, y: float, width: float, height: float, stroke: Colour | None, fill: Colour | None) -> Path:
    corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
    return Path(corners, stroke, 0.9, fill, closed=True)


def _lines(centre: Point, lines: list[str], size: float, bold: bool = False) -> list[Shape]:
    top = centre[1] - (len(lines) - 1) * size * 0.55
    return [Label((centre[0], top + n * size * 1.1), line, size, bold=bold) for n, line in enumerate(lines)]


_CELL = 40.0
_RIM = 2.0


def _draw_grid(grid: GridDiagram) -> Drawing:
    def corner(row: int, column: int) -> Point:
        return _RIM + (column - 1) * _CELL, _RIM + (row - 1) * _CELL

    shapes: list[Shape] = [
        _box(*corner(cell.row, cell.column), _CELL, _CELL, None, "shade") for cell in grid.cells if cell.shaded
    ]
    for row in range(2, grid.rows + 1):
        shapes.append(Path((corner(row, 1), corner(row, grid.columns + 1)), "faint", 0.5))
    for column in range(2, grid.columns + 1):
        shapes.append(Path((corner(1, column), corner(grid.rows + 1, column)), "faint", 0.5))
    shapes.append(_box(_RIM, _RIM, grid.columns * _CELL, grid.rows * _CELL, "ink", None))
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
    return shapes + _lines((x, y + 10.5 if cell.mark else y), lines, size)


_BOX_WIDTH = 104.0
_NAME_SIZE = 9.5
_LABEL_SIZE = 8.0
_PORT = 11.0
_LANE = 8.0
_STEP = 22.0
_LEFT, _DOWN, _RIGHT = -1, 0, 1


def _draw_map(chart: Map) -> Drawing:
    """Boxes stand in a line, so no arrow crosses one: jumps ahead pass on the right, returns on the left."""
    order = {name: place for place, name in enumerate(chart.boxes)}
    routes = _routes(chart, order)
    names = {name: wrapped(name, (_BOX_WIDTH - 12) / _NAME_SIZE / 1.08) for name in chart.boxes}
    half = max([_BOX_WIDTH, *(text_width(n) * _NAME_SIZE * 1.08 + 12 for ns in names.values() for n in ns)]) / 2

    shapes: list[Shape] = []
    arrivals: dict[tuple[int, str], float] = {}
    departures: dict[Arrow, float] = {}
    y, reach = 2.0, half
    for name in chart.boxes:
        # Each side of a box has one port for everything that arrives, and one for each arrow that leaves.
        ports: dict[int, list[Arrow | None]] = {}
        for side in (_LEFT, _RIGHT):
            ports[side] = [None] if any(arrow.target == name for arrow in routes[side]) else []
            ports[side] += [arrow for arrow in routes[side] if arrow.source == name]
        height = max(len(names[name]) * _NAME_SIZE * 1.1 + 13, max(map(len, ports.values())) * (_PORT + 2) + 4)
        shapes += [_box(-half, y, 2 * half, height, "accent", "tint")]
        shapes += _lines((0, y + height / 2), names[name], _NAME_SIZE, bold=True)
        for side, arrows in ports.items():
            for place, port in enumerate(arrows):
                level = y + height / 2 + (place - (len(arrows) - 1) / 2) * (_PORT + 2)
                if port is None:
                    arrivals[side, name] = level
                else:
                    departures[port] = level
        y += height
        for arrow in (arrow for arrow in routes[_DOWN] if arrow.source == name):
            shapes += _arrow((0, y), (0, y + _STEP))
            shapes.append(Label((4 + _label_width(arrow) / 2, y + _STEP / 2 - 2), arrow.label, _LABEL_SIZE))
            reach = max(reach, 4 + _label_width(arrow))
        y += _STEP

    edges = {}
    for side in (_LEFT, _RIGHT):
        stub = max(map(_label_width, routes[side]), default=0) + 12
        lanes = _lanes(routes[side], order)
        for arrow in routes[side]:
            lane = side * (half + stub + lanes[arrow.target] * _LANE)
            start, end = departures[arrow], arrivals[side, arrow.target]
            shapes += _arrow((side * half, start), (lane, start), (lane, end), (side * half, end))
            shapes.append(Label((side * (half + stub / 2), start - 5), arrow.label, _LABEL_SIZE))
            # A dot tells an arrow that joins a lane from one that only crosses it.
            shapes.append(Disc((lane, start), 1.6, fill="ink"))
        edges[side] = max(reach, half + stub + max(lanes.values(), default=0) * _LANE) + 3
    moved = tuple(_shifted(shape, edges[_LEFT]) for shape in shapes)
    return Drawing(sum(edges.values()), max(y - _STEP, 0) + 2, moved)


def _label_width(arrow: Arrow) -> float:
    return text_width(arrow.label) * _LABEL_SIZE


def _routes(chart: Map, order: dict[str, int]) -> dict[int, list[Arrow]]:
    labels: dict[tuple[str, str], list[str]] = defaultdict(list)
    for arrow in chart.arrows:
        labels[arrow.source, arrow.target].append(arrow.label)
    routes: dict[int, list[Arrow]] = {_LEFT: [], _DOWN: [], _RIGHT: []}
    for (source, target), words in labels.items():
        step = order[target] - order[source]
        side = _DOWN if step == 1 else _RIGHT if step > 1 else _LEFT
        routes[side].append(Arrow(source, target, ", ".join(filter(None, words))))
    return routes


def _lanes(arrows: list[Arrow], order: dict[str, int]) -> dict[str, int]:
    """A lane for each target, the shortest nearest to the boxes."""
    touched: dict[str, list[int]] = defaultdict(list)
    for arrow in arrows:
        touched[arrow.target] += order[arrow.source], order[arrow.target]
    spans = {target: set(range(min(places), max(places) + 1)) for target, places in touched.items()}
    lanes: dict[str, int] = {}
    for target in sorted(spans, key=lambda target: len(spans[target])):
        taken = {lane for other, lane in lanes.items() if spans[other] & spans[target]}
        lanes[target] = min(set(range(len(taken) + 1)) - taken)
    return lanes


def _arrow(*points: Point) -> list[Shape]:
    (from_x, from_y), (x, y) = points[-2:]
    length = math.hypot(x - from_x, y - from_y)
    dx, dy = (x - from_x) / length, (y - from_y) / length
    head = (
        (x, y),
        (x - 6 * dx - 2.6 * dy, y - 6 * dy + 2.6 * dx),
        (x - 6 * dx + 2.6 * dy, y - 6 * dy - 2.6 * dx),
    )
    return [Path((*points[:-1], (x - 3 * dx, y - 3 * dy))), Path(head, None, fill="ink", closed=True)]


def _shifted(shape: Shape, right: float) -> Shape:
    if isinstance(shape, Path):
        return evolve(shape, points=tuple((x + right, y) for x, y in shape.points))
    return evolve(shape, centre=(shape.centre[0] + right, shape.centre[1]))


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
