"""Plain shapes, so that the PDF and the web page draw the same."""

import math
from typing import Literal, TypeAlias

from attrs import frozen

Point: TypeAlias = tuple[float, float]
Colour: TypeAlias = Literal["ink", "accent", "faint", "tint", "shade", "paper"]


@frozen
class Path:
    points: tuple[Point, ...]
    stroke: Colour | None = "ink"
    thickness: float = 0.7
    fill: Colour | None = None
    closed: bool = False
    dashed: bool = False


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


def box(x: float, y: float, width: float, height: float, stroke: Colour | None, fill: Colour | None) -> Path:
    corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
    return Path(corners, stroke, 0.9, fill, closed=True)


def lines_at(centre: Point, lines: list[str], size: float, bold: bool = False) -> list[Shape]:
    top = centre[1] - (len(lines) - 1) * size * 0.55
    return [Label((centre[0], top + n * size * 1.1), line, size, bold=bold) for n, line in enumerate(lines)]


def arrow_through(points: list[Point], dashed: bool = False) -> list[Shape]:
    (from_x, from_y), (x, y) = points[-2:]
    length = math.hypot(x - from_x, y - from_y)
    dx, dy = (x - from_x) / length, (y - from_y) / length
    head = (
        (x, y),
        (x - 6 * dx - 2.6 * dy, y - 6 * dy + 2.6 * dx),
        (x - 6 * dx + 2.6 * dy, y - 6 * dy - 2.6 * dx),
    )
    return [Path((*points[:-1], (x - 3 * dx, y - 3 * dy)), dashed=dashed), Path(head, None, fill="ink", closed=True)]
