"""Deals measured pieces into pages and balanced columns.

Typst fills one column before it starts the next, so on its own it could only follow a short chapter with
a new page. Here a page is a stack of bands instead, each of one column or several.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Generic, TypeVar

from attrs import Factory, define, frozen

Content = TypeVar("Content")

# A piece may be this share of a page's height, which leaves room for the headings above it.
TALLEST = 0.84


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


def paginate(pieces: Sequence[Piece[Content]], page_height: float, band_gap: float) -> list[list[Band[Content]]]:
    pages = _Pages[Content](page_height, band_gap)
    runs: list[list[Piece[Content]]] = []
    for _, alike in groupby(pieces, lambda piece: piece.columns):
        for place, piece in enumerate(alike):
            if not place or piece.room or piece.alone or runs[-1][-1].alone:
                runs.append([])
            runs[-1].append(piece)
    for run in runs:
        pages.add(run)
    return [page for page in pages.pages if page]


@define
class _Pages(Generic[Content]):
    height: float
    band_gap: float
    pages: list[list[Band[Content]]] = Factory(lambda: [[]])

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
        return self.height - sum(band.gap + band.height for band in self.pages[-1]) - self._gap(piece)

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
        if not rest:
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
