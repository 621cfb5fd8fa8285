"""A board as a picture, from the `show` lines whose values are its spaces and borders."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.model.values import Entry, Thing
from rulewright.runtime.boards import board_of, grid_of, in_sight, is_place
from rulewright.views.shows import ShowLine, value_of
from rulewright.views.sight import Sight


class Piece(NamedTuple):
    label: str
    mark: str
    # The seat that it belongs to, or 0.
    seat: int


class Cell(NamedTuple):
    name: str
    column: int
    row: int
    pieces: list[Piece]
    # The spaces that its pieces see, and whether the rules said so.
    sight: list[str]
    sight_is_ruled: bool


class Edge(NamedTuple):
    """It lies to the right of, or above, the space at this column and row."""

    name: str
    column: int
    row: int
    upright: bool
    label: str
    drawn: bool


class Board(NamedTuple):
    title: str
    columns: int
    rows: int
    cells: list[Cell]
    edges: list[Edge]


def boards(sight: Sight, lines: Sequence[ShowLine], offered: Sequence[Thing]) -> list[Board]:
    """`offered` are the spaces and borders that the question lets this seat choose."""
    places = [*(line.value for line in lines), *offered]
    return [
        _picture(sight, board, [line for line in lines if board_of(line.value) is board], offered)
        for board in dict.fromkeys(map(board_of, places))
    ]


def _picture(sight: Sight, board: Thing, lines: list[ShowLine], offered: Sequence[Thing]) -> Board:
    g = sight.g
    grid = grid_of(g.program, board)
    marked: dict[Entry, list[ShowLine]] = {}
    for line in lines:
        label = value_of(g, line.subject, "board_label", line.label) if line.subject else None
        if label != "":
            marked.setdefault(line.value, []).append(line._replace(label=label or line.label))
    closed = {place for place in marked if place.kind_.name == "border"}
    cells = []
    for (column, row), space in sorted(grid.spaces.items(), key=lambda pair: (-pair[0][1], pair[0][0])):
        # A label of punctuation alone, such as a dot, marks the space and is no piece.
        here = [line for line in marked.get(space, []) if any(map(str.isalnum, line.label))]
        signs = " ".join(line.label for line in marked.get(space, []) if line not in here)
        pieces = [_piece(sight, each) for each in here] + ([Piece(signs, "", 0)] if signs else [])
        things = [line.subject for line in here if line.subject and line.subject is not g.state]
        ruled = [seen for thing in things if isinstance(seen := value_of(g, thing, "sight"), tuple)]
        if ruled:
            seen = [each.name for spaces in ruled for each in spaces if is_place(each)]
        else:
            others = [each for each in grid.spaces.values() if each is not space] if things else []
            seen = [each.name for each in others if in_sight(g, space, each, (), closed)]
        cells.append(Cell(space.name, column, row, pieces, seen, bool(ruled)))
    edges = []
    for border in grid.borders.values():
        if border in closed or border in offered:
            one, other = border.between
            label = ", ".join(line.label for line in marked.get(border, ()))
            edges.append(Edge(border.name, one.column, one.row, one.row == other.row, label, border in closed))
    return Board(board.name, grid.columns, grid.rows, cells, edges)


def _piece(sight: Sight, line: ShowLine) -> Piece:
    thing, players = line.subject, sight.g.state.players
    if thing is None or thing is sight.g.state:
        return Piece(line.label, "", 0)
    zone = vars(thing).get("zone")
    related = [thing, zone and zone.owner, *vars(thing).values()]
    owners = [each for each in related if isinstance(each, Thing) and each in players]
    owners += [player for player in players if any(value is thing for value in vars(player).values())]
    return Piece(line.label, sight.mark(thing), owners[0].seat if owners else 0)
