"""Boards as diagrams: bare, or with the marks that an example quotes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulewright.book.compose.composer import Composer
from rulewright.book.document import Block, GridBorder, GridCell, GridDiagram
from rulewright.book.prose import parse_blocks
from rulewright.model.values import Entry, Thing
from rulewright.runtime import boards
from rulewright.syntax.expressions import Text

# A longer name does not fit in a disc, and is written out.
_LONGEST_MARK = 3
# Holds a picture's place while the prose round it is worded. It is a code point that no text uses.
_GAP = "\ufdd0"


def board_diagram(composer: Composer, board: Entry, full_page: bool = False) -> GridDiagram:
    note = "Spaces are adjacent " + (
        "across a side or a corner." if board.adjacent == "diagonals" else "only across a side."
    )
    return _diagram(composer, board, (), board.name, note, full_page)


def illustrated(composer: Composer, text: Text, parts: tuple[Any, ...]) -> list[Block]:
    """An example's prose. A paragraph that only quotes a list of marks is drawn as their board."""
    pictures, worded = [], list(parts)
    for at, written in enumerate(text.parts):
        is_candidate = not isinstance(written, str) and _stands_alone(text, at)
        if is_candidate and (picture := _marked_diagram(composer, parts[at])):
            pictures.append(picture)
            worded[at] = _GAP
    first, *rest = composer.quoted(text, parts=tuple(worded)).split(_GAP, len(pictures))
    blocks = list(parse_blocks(first))
    for picture, words in zip(pictures, rest, strict=False):
        blocks += [picture, *parse_blocks(words)]
    return blocks


def _stands_alone(text: Text, at: int) -> bool:
    written = [part if isinstance(part, str) else "value" for part in text.parts]
    before, after = "".join(written[:at]), "".join(written[at + 1 :])
    return not (before.split("\n\n")[-1].strip() or after.split("\n\n")[0].strip())


def _marked_diagram(composer: Composer, marks: object) -> GridDiagram | None:
    if not isinstance(marks, tuple):
        return None
    places = [_place_of(mark) for mark in marks]
    on_boards = {boards.board_of(place) if place else None for place in places}
    if len(on_boards) != 1 or (board := on_boards.pop()) is None:
        return None
    return _diagram(composer, board, marks, "", "", False)


def _is(value: object, kind: str) -> bool:
    return isinstance(value, Entry) and value.kind_.public.name == kind


def _place_of(mark: Any) -> Entry | None:
    for value in (mark, getattr(mark, "place", None)):
        if isinstance(value, Entry) and (_is(value, "space") or _is(value, "border")):
            return value
    return None


def _diagram(
    composer: Composer, board: Entry, marks: Sequence[Thing], title: str, note: str, full_page: bool
) -> GridDiagram:
    spaces = boards.spaces(composer.program.ready_bench(), board)
    rows, columns = max(space.row for space in spaces), max(space.column for space in spaces)

    def at(space: Entry) -> tuple[int, int]:
        # Row 1 is at the foot, as it is at the terminal and in the browser.
        return rows + 1 - space.row, space.column

    cells = []
    for space in spaces:
        names = [mark.name for mark in marks if mark is not space and _place_of(mark) is space]
        disc = next((name for name in names if len(name) <= _LONGEST_MARK), "")
        if disc:
            names.remove(disc)
        cells.append(GridCell(*at(space), ", ".join(names) or space.name, disc, space in marks))
    places = dict.fromkeys(map(_place_of, marks))
    borders = [GridBorder(*map(at, place.between)) for place in places if place and _is(place, "border")]
    return GridDiagram(rows, columns, cells, borders, title, note, full_page)
