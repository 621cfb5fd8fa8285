"""Lays a map out in rows, so that every arrow has a lane of its own and none crosses a box."""

from __future__ import annotations

from itertools import pairwise
from statistics import fmean

import attrs

from rulewright.book.document import Arrow, Map
from rulewright.book.layout.shapes import Disc, Drawing, Label, Point, Shape, arrow_through, box, lines_at
from rulewright.book.layout.widths import text_width, wrapped

_NAME_SIZE, _LABEL_SIZE = 9.5, 8.0
_NAME_WIDTH = 74.0
_NUMBER_WIDTH = 19.0
_GAP, _ROW_GAP, _LABEL_HEIGHT = 9.0, 11.0, 10.0
_PORT = 9.0
_LOOP = 9.0
_SWEEPS = 8


@attrs.define(eq=False)
class _Node:
    """A box, or the place where an arrow passes through a row."""

    row: int
    width: float
    height: float = 0
    name: str = ""
    x: float = 0
    above: list[_Node] = attrs.Factory(list)
    below: list[_Node] = attrs.Factory(list)


def draw_map(chart: Map) -> Drawing:
    if not chart.boxes:
        return Drawing(1, 1, ())
    numbers = dict(zip(chart.boxes, chart.numbers, strict=False))
    loops = {arrow.source: arrow.label for arrow in chart.arrows if arrow.source == arrow.target}
    arrows = [arrow for arrow in chart.arrows if arrow.source != arrow.target]
    depths = _depths(chart.boxes, arrows)
    boxes = {name: _box_node(name, 2 * depths[name], bool(numbers.get(name)), loops.get(name)) for name in chart.boxes}
    lanes = [(arrow, _lane(arrow, boxes)) for arrow in arrows]
    rows: list[list[_Node]] = [[] for _ in range(2 * max(depths.values()) + 1)]
    for node in dict.fromkeys([*boxes.values(), *(node for _, lane in lanes for node in lane)]):
        rows[node.row].append(node)
    _arrange(rows)
    spans, y = [], 2.0
    for row in rows:
        spans.append((y, y + max((node.height for node in row), default=0)))
        y = spans[-1][1] + _ROW_GAP
    shapes: list[Shape] = []
    for arrow, lane in lanes:
        shapes += _arrow_shapes(arrow, lane, spans, loops)
    for name, node in boxes.items():
        shapes += _box_shapes(node, spans[node.row], numbers.get(name, 0), loops.get(name))
    width = max(node.x + node.width / 2 for row in rows for node in row) + 2
    return Drawing(width, y - _ROW_GAP + 2, tuple(shapes))


def _depths(names: tuple[str, ...], arrows: list[Arrow]) -> dict[str, int]:
    """Each box stands below all that lead to it, but for those to which it leads itself."""
    targets: dict[str, list[str]] = {name: [] for name in names}
    for arrow in arrows:
        targets[arrow.source].append(arrow.target)
    finished: dict[str, int] = {}
    for first in names:
        trail = {first: iter(targets[first])} if first not in finished else {}
        while trail:
            name = next(reversed(trail))
            if (target := next((t for t in trail[name] if t not in trail and t not in finished), None)) is None:
                finished[trail.popitem()[0]] = len(finished)
            else:
                trail[target] = iter(targets[target])
    depths = dict.fromkeys(names, 0)
    for name in reversed(finished):
        for target in (each for each in targets[name] if finished[each] < finished[name]):
            depths[target] = max(depths[target], depths[name] + 1)
    return depths


def _name_lines(name: str) -> list[str]:
    return wrapped(name, _NAME_WIDTH / _NAME_SIZE / 1.08)


def _loop_width(label: str | None) -> float:
    return 0 if label is None else _LOOP + text_width(label) * _LABEL_SIZE + 3


def _box_node(name: str, row: int, has_number: bool, loop: str | None) -> _Node:
    lines = _name_lines(name)
    width = max([30.0, *(text_width(line) * _NAME_SIZE * 1.08 for line in lines)]) + 10 + _NUMBER_WIDTH * has_number
    return _Node(row, width + 2 * _loop_width(loop), max(24.0, len(lines) * _NAME_SIZE * 1.1 + 10), name)


def _lane(arrow: Arrow, boxes: dict[str, _Node]) -> list[_Node]:
    """From the arrow's source to its target. Its label is on the first stop."""
    source, target = boxes[arrow.source], boxes[arrow.target]
    step = 1 if target.row > source.row else -1
    stops = [_Node(row, 2) for row in range(source.row + step, target.row, step)]
    if arrow.label:
        stops[0].width, stops[0].height = text_width(arrow.label) * _LABEL_SIZE, _LABEL_HEIGHT
    lane = [source, *stops, target]
    for upper, lower in pairwise(lane[::step]):
        upper.below.append(lower)
        lower.above.append(upper)
    return lane


def _arrange(rows: list[list[_Node]]) -> None:
    """Draws each node towards its neighbours in the rows above and below, by turns."""
    for row in rows:
        _pack(row, [0.0] * len(row))
    for sweep in range(3 * _SWEEPS):
        for row in rows[:: -1 if sweep % 2 else 1]:
            if sweep < _SWEEPS:
                row.sort(key=lambda node: fmean(n.x for n in (node.below if sweep % 2 else node.above) or [node]))
            _pack(row, [fmean(n.x for n in node.above + node.below or [node]) for node in row])
    left = min(node.x - node.width / 2 for row in rows for node in row)
    for node in (node for row in rows for node in row):
        node.x += 2 - left


def _pack(row: list[_Node], wanted: list[float]) -> None:
    """Sets the nodes as near to where they are wanted as they can stand, in order and apart."""
    offsets = [0.0]
    for one, other in pairwise(row):
        offsets.append(offsets[-1] + (one.width + other.width) / 2 + _GAP)
    huddles: list[list[float]] = []
    for x, offset in zip(wanted, offsets, strict=False):
        huddles.append([x - offset])
        while huddles[1:] and fmean(huddles[-2]) > fmean(huddles[-1]):
            huddles[-2:] = [huddles[-2] + huddles[-1]]
    for node, offset, start in zip(row, offsets, (fmean(each) for each in huddles for _ in each), strict=False):
        node.x = start + offset


def _port(node: _Node, stop: _Node, spans: list[tuple[float, float]], loop: str | None) -> Point:
    """Where an arrow meets a box: as nearly in line with its next stop as its neighbours allow."""
    is_below = stop.row > node.row
    fellows = sorted(node.below if is_below else node.above, key=lambda each: each.x)
    at, half = fellows.index(stop), node.width / 2 - _loop_width(loop) - 6
    apart = min(_PORT, 2 * half / len(fellows))
    x = min(max(stop.x, node.x - half + at * apart), node.x + half - (len(fellows) - 1 - at) * apart)
    return x, spans[node.row][is_below]


def _arrow_shapes(
    arrow: Arrow, lane: list[_Node], spans: list[tuple[float, float]], loops: dict[str, str]
) -> list[Shape]:
    source, *stops, target = lane
    step = 1 if target.row > source.row else -1
    points = [_port(source, stops[0], spans, loops.get(source.name))]
    points += [(stop.x, y) for stop in stops for y in spans[stop.row][::step]]
    shapes = arrow_through([*points, _port(target, stops[-1], spans, loops.get(target.name))], dashed=step < 0)
    if arrow.label:
        stop, y = stops[0], fmean(spans[stops[0].row])
        shapes.append(box(stop.x - stop.width / 2, y - stop.height / 2, stop.width, stop.height, None, "paper"))
        shapes.append(Label((stop.x, y), arrow.label, _LABEL_SIZE))
    return shapes


def _box_shapes(node: _Node, span: tuple[float, float], number: int, loop: str | None) -> list[Shape]:
    width, y = node.width - 2 * _loop_width(loop), fmean(span)
    left, right = node.x - width / 2, node.x + width / 2
    shapes: list[Shape] = [box(left, span[0], width, span[1] - span[0], "accent", "tint")]
    if number:
        centre = left + _NUMBER_WIDTH / 2 + 2.5, y
        shapes += [Disc(centre, 8, fill="accent"), Label(centre, str(number), _NAME_SIZE, "paper", bold=True)]
    shapes += lines_at((node.x + _NUMBER_WIDTH / 2 * bool(number), y), _name_lines(node.name), _NAME_SIZE, bold=True)
    if loop is not None:
        shapes += arrow_through([(right, y + 6), (right + _LOOP, y + 6), (right + _LOOP, y - 6), (right, y - 6)], True)
        shapes.append(Label((right + (_LOOP + _loop_width(loop)) / 2 + 1, y), loop, _LABEL_SIZE))
    return shapes
