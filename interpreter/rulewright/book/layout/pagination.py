"""Deals measured pieces into pages and balanced columns.

Typst fills one column before it starts the next, so on its own it could only follow a short chapter with
a new page. Here a page is a stack of bands instead, each of one column or several.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Generic, TypeVar

from attrs import Factory, define, evolve, frozen

Content = TypeVar("Content")

# A piece may be this share of a page's height, which leaves room for the headings above it.
TALLEST = 0.84
# A scene runs on to the facing page only if it would otherwise leave this share of a page empty.
_WORTH_FILLING = 0.3
# Gaps may shrink by this share, to keep the end of a run from standing alone on the next page.
_SQUEEZE = 0.45
# For the same purpose a page may run this many points into its margin.
_OVERRUN = 10
# Columns that differ by this share of a page are levelled, though the page is then shorter.
_UNEVEN = 0.2
# A column that has less than this share of its neighbour's height looks empty.
_LOPSIDED = 0.3


@frozen
class Piece(Generic[Content]):
    """Something that is never split, such as a paragraph or a table's row. Lengths are in points."""

    content: Content
    height: float
    columns: int
    gap: float = 0
    """Space above it, except at the top of a column."""
    reopening: float = 0
    """Added height at the top of a column, for a repeated header."""
    keep_with_next: bool = False
    room: float = 0
    """It starts a new page unless this much is left on the current one."""
    alone: bool = False
    """It has a page to itself, but for the headings above it, and is fitted to that page."""
    starts_column: bool = False
    keeps_page: bool = False
    """What follows may start another column, but not another page."""
    scene: int = 0
    """The pieces that share a number are kept on one page, or else on two that face each other."""


@frozen
class Band(Generic[Content]):
    columns: list[list[Piece[Content]]]
    gap: float
    height: float
    fills_page: bool = False
    overflows: bool = False
    """It holds a piece too tall for a page. All are in the first column, for Typst to break as it can."""


def column_height(column: Sequence[Piece[Content]]) -> float:
    return sum(piece.height + (piece.gap if place else piece.reopening) for place, piece in enumerate(column))


def page_height(page: Sequence[Band[Content]]) -> float:
    return sum(band.gap + band.height for band in page)


def paginate(
    pieces: Sequence[Piece[Content]], page_height: float, band_gap: float, first_page: int = 1
) -> list[list[Band[Content]]]:
    pages = _Pages[Content](page_height, band_gap, first_page)
    for scene, together in groupby(pieces, lambda piece: piece.scene):
        runs = _runs(list(together))
        if scene:
            pages.add_scene(runs)
        else:
            pages.add_all(runs)
    return [page for page in pages.pages if page]


def _runs(pieces: list[Piece[Content]]) -> list[list[Piece[Content]]]:
    runs: list[list[Piece[Content]]] = []
    for _, alike in groupby(pieces, lambda piece: piece.columns):
        for place, piece in enumerate(alike):
            if not place or piece.room or piece.alone or runs[-1][-1].alone:
                runs.append([])
            runs[-1].append(piece)
    return runs


@define
class _Pages(Generic[Content]):
    height: float
    band_gap: float
    first_page: int
    pages: list[list[Band[Content]]] = Factory(lambda: [[]])

    def add_all(self, runs: list[list[Piece[Content]]]) -> None:
        for run in runs:
            self.add(run)

    def add_scene(self, runs: list[list[Piece[Content]]]) -> None:
        *earlier, page = [list(each) for each in self.pages]
        is_fresh, left = self._has_only_headings(), self._left(runs[0][0])
        is_on_the_left = (self.first_page + sum(map(bool, earlier))) % 2 == 0
        self.add_all(runs)
        turns = sum(map(bool, self.pages[len(earlier) + 1 :]))
        if is_fresh or not turns or (turns == 1 and is_on_the_left and left > _WORTH_FILLING * self.height):
            return
        as_it_fell, self.pages = self.pages, [*earlier, page]
        self._turn_page()
        self.add_all(runs)
        if is_on_the_left and turns == 1 and sum(map(bool, self.pages[len(earlier) + 1 :])) > 1:
            self.pages = as_it_fell

    def add(self, run: list[Piece[Content]]) -> None:
        first = run[0]
        lacks_room = first.room > 0 and self._left(first) < first.room
        if math.isinf(first.room) or (lacks_room and not self._has_only_headings()):
            self.pages.append([])
        if first.alone:
            self._add_alone(first)
        elif any(piece.height > TALLEST * self.height for piece in run):
            self._add_overflowing(run)
        else:
            while run := self._add_what_fits(run):
                pass

    def _gap(self, piece: Piece[Content]) -> float:
        page = self.pages[-1]
        if not page:
            return 0
        below_heading = page[-1].columns[0][-1].keep_with_next
        return min(piece.gap, 1.6 * self.band_gap) if below_heading else max(piece.gap, self.band_gap)

    def _left(self, piece: Piece[Content]) -> float:
        return self.height - page_height(self.pages[-1]) - self._gap(piece)

    def _has_only_headings(self) -> bool:
        return all(piece.keep_with_next for band in self.pages[-1] for c in band.columns for piece in c)

    def _turn_page(self) -> None:
        """Start a page, and bring along the headings that would be left at the foot of the last."""
        page = self.pages[-1]
        carried: list[Piece[Content]] = []
        while page and len(page[-1].columns) == 1 and page[-1].columns[0][-1].keep_with_next:
            band = page.pop()
            column = band.columns[0]
            carried.insert(0, column.pop())
            if column:
                page.append(Band([column], band.gap, column_height(column)))
        self.pages.append([Band([carried], 0, column_height(carried))] if carried else [])

    def _add_alone(self, piece: Piece[Content]) -> None:
        if not self._has_only_headings():
            self._turn_page()
        if self._left(piece) < self.height / 2:
            self.pages.append([])
        self.pages[-1].append(Band([[piece]], self._gap(piece), self._left(piece)))
        self.pages.append([])

    def _add_overflowing(self, run: list[Piece[Content]]) -> None:
        if self._left(run[0]) < self.height / 3 and not self._has_only_headings():
            self._turn_page()
        columns = [run] + [[] for _ in range(run[0].columns - 1)]
        self.pages[-1].append(Band(columns, self._gap(run[0]), 0, overflows=True))
        self.pages.append([])

    def _better_break(
        self, run: list[Piece[Content]], columns: list[list[Piece[Content]]], left: float
    ) -> list[list[Piece[Content]]]:
        """Ends the page elsewhere, if the next would open with a lone box or with a list that has lost its owner."""
        taken = sum(map(len, columns))

        def is_bad(stop: int) -> bool:
            return run[stop - 1].keeps_page or _is_lopsided(run[stop:], self.height)

        if not is_bad(taken):
            return columns
        squeezed = [evolve(piece, gap=piece.gap * (1 - _SQUEEZE)) for piece in run]
        if whole := _balanced(squeezed, left + _OVERRUN):
            return whole
        for stop in range(taken - 1, 0, -1):
            if not run[stop - 1].keep_with_next and not is_bad(stop) and (fewer := _balanced(run[:stop], left + 0.5)):
                lost = left - max(map(column_height, fewer))
                return fewer if lost < _WORTH_FILLING * self.height else columns
        return columns

    def _add_what_fits(self, run: list[Piece[Content]]) -> list[Piece[Content]]:
        """Returns the pieces that are left for the next page."""
        left = self._left(run[0])
        columns = _fill(run, left)
        if not columns[0]:
            if not self._has_only_headings():
                self._turn_page()
                return run
            columns = _fill(run, left, break_anywhere=True)
        rest = run[sum(map(len, columns)) :]
        if rest and columns[0]:
            columns = self._better_break(run, columns, left)
            rest = run[sum(map(len, columns)) :]
            heights = sorted(map(column_height, columns))
            if heights[-1] - heights[0] > _UNEVEN * self.height:
                columns = _balanced(run[: len(run) - len(rest)], left + 0.5) or columns
        elif not rest:
            columns = _balanced(run, left) or columns
        if columns[0]:
            height = max(map(column_height, columns))
            self.pages[-1].append(Band(columns, self._gap(run[0]), height, fills_page=bool(rest)))
        if rest:
            self.pages.append([])
        return rest


def _fill(run: list[Piece[Content]], height: float, break_anywhere: bool = False) -> list[list[Piece[Content]]]:
    columns = []
    start = 0
    for _ in range(run[0].columns):
        stop, used = start, 0.0
        for place in range(start, len(run)):
            piece = run[place]
            used += piece.height + (piece.gap if place > start else piece.reopening)
            if used > height or (piece.starts_column and place > start):
                break
            if break_anywhere or not piece.keep_with_next or place == len(run) - 1:
                stop = place + 1
        columns.append(run[start:stop])
        start = stop
    return columns


def _is_lopsided(run: list[Piece[Content]], height: float) -> bool:
    """Whether it is the last of its run, and would leave a column all but empty."""
    if run[0].columns != 2 or sum(piece.height for piece in run) > height:
        return False
    shorter, taller = sorted(map(column_height, _balanced(run, height) or [[], run]))
    return shorter < _LOPSIDED * taller


def _balanced(run: list[Piece[Content]], height: float) -> list[list[Piece[Content]]] | None:
    """The shortest columns that hold the whole run."""
    best = None
    too_short = 0.0
    while height - too_short > 0.5:
        middle = (too_short + height) / 2
        columns = _fill(run, middle)
        if sum(map(len, columns)) == len(run):
            best, height = columns, middle
        else:
            too_short = middle
    return best
