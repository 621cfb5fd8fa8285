"""Cuts an edition into the fragments that a page may break between, and says how each should be placed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import TypeAlias

from attrs import evolve, frozen

from rulewright.book.document import (
    Block,
    Callout,
    CalloutStyle,
    Chart,
    CodeBlock,
    Form,
    GridDiagram,
    Heading,
    ItemList,
    Layout,
    Map,
    NameList,
    PageBreak,
    Paragraph,
    Picture,
    StatBlock,
    Table,
    Widening,
    plain,
)
from rulewright.book.layout.drawings import draw
from rulewright.book.layout.edition import Edition, IndexLetter
from rulewright.book.layout.geometry import Geometry
from rulewright.book.layout.pagination import TALLEST, Piece
from rulewright.book.layout.widths import name_columns, table_columns
from rulewright.book.theme import Image

# Tables and lists of names up to this share of a page's height are not broken.
_TABLE_KEPT_WHOLE = 0.58
_NAMES_KEPT_WHOLE = 0.4
# Two stat blocks any taller would not share a column.
_BLOCK_KEPT_WHOLE = 0.48
_ROOM_FOR_CHAPTER = 0.26
_LINES_OF_A_CONTENTS_PAGE = 52
# A landscape picture of this many pixels across spans the page.
_WIDE_PICTURE = 1000


@frozen
class Banner:
    """The document's title, across the top of its first page."""


@frozen
class ContentsTitle:
    pass


@frozen
class ContentsLine:
    heading: Heading


@frozen
class CalloutPart:
    """Some of a callout that is too long for one column."""

    callout: Callout
    first: bool


Matter: TypeAlias = Block | Banner | ContentsTitle | ContentsLine | CalloutPart | IndexLetter


@frozen(eq=False)
class Placed:
    """A block of `length` rows, items or parts, and how many columns the page has where it stands."""

    block: Matter
    columns: int
    length: int
    starts_page: bool = False
    starts_column: bool = False


@frozen
class Fragment:
    """The rows or items of a block from `start` up to `stop`. One that `reopens` repeats the header."""

    placed: Placed
    start: int
    stop: int
    reopens: bool = False


def place(edition: Edition, geometry: Geometry) -> list[Placed]:
    placed: list[Placed] = []
    layout = edition.document.layout
    matter = list(_matter(edition))
    spans = [
        1 if isinstance(a, Widening) else _columns(b, layout, geometry) for a, b in pairwise([*matter[:1], *matter])
    ]
    spans = [span for block, span in zip(matter, spans, strict=True) if not isinstance(block, Widening)]
    matter = [block for block in matter if not isinstance(block, Widening)]
    _widen_introductions(matter, spans)
    starts_page = starts_column = False
    for block, columns in zip(matter, spans, strict=True):
        if isinstance(block, PageBreak):
            starts_column |= block.column
            starts_page |= not block.column
            continue
        starts_page |= layout == Layout.SHEETS and _is_chapter(block)
        placed.append(Placed(block, columns, _length(block, columns, geometry), starts_page, starts_column))
        starts_page = starts_column = False
    return placed


def _matter(edition: Edition) -> Iterator[Matter]:
    document = edition.document
    if document.layout == Layout.BOOK:
        if edition.contents:
            yield ContentsTitle()
            yield from map(ContentsLine, edition.contents)
        if len(edition.contents) > _LINES_OF_A_CONTENTS_PAGE:
            yield PageBreak()
    elif not document.has_title_page and (
        document.layout != Layout.SHEETS or not any(map(_is_chapter, document.blocks))
    ):
        yield Banner()
    yield from document.blocks[: len(document.blocks) - len(edition.loose_leaves)]
    if edition.index:
        yield edition.index_heading
        yield from edition.index
    if document.credits:
        yield edition.credits_heading
        yield from document.credits
    yield from edition.loose_leaves


def _is_handout(block: Matter) -> bool:
    return isinstance(block, Callout) and block.style == CalloutStyle.HANDOUT


def _is_scene(block: Matter) -> bool:
    return isinstance(block, Heading) and bool(block.number)


def _is_chapter(block: Matter) -> bool:
    return isinstance(block, Heading) and block.level == 1


def _columns(block: Matter, layout: Layout, geometry: Geometry) -> int:
    width = geometry.width(geometry.columns)
    match block:
        case IndexLetter():
            return 3
        case Heading():
            wide = (block.level == 1 or _is_scene(block)) and layout != Layout.REFERENCE
        case Table(is_wide=bool(wide)):
            pass
        case Paragraph((Picture(image=Image() as image),)):
            wide = image.width >= _WIDE_PICTURE and image.width >= 1.3 * image.height
        case Callout():
            wide = _is_handout(block)
        case Table():
            wide = table_columns(block).cramped_in(width / geometry.small_type_size)
        case GridDiagram(full_page=True) | Chart() | Form() | Banner() | ContentsTitle() | PageBreak(column=False):
            wide = True
        case GridDiagram() | Map():
            wide = draw(block).width * 0.72 > width
        case _:
            wide = False
    return 1 if wide else geometry.columns


def _widen_introductions(matter: list[Matter], spans: list[int]) -> None:
    """A heading goes with the wide block below it, and a lone paragraph or box would leave a column empty."""
    for at in reversed(range(len(matter))):
        block = matter[at]
        before_wide = at + 1 == len(matter) or spans[at + 1] == 1
        if isinstance(block, Heading) and before_wide and at + 1 < len(matter):
            spans[at] = 1
        elif isinstance(block, Paragraph) and before_wide and len(plain(block.text)) < 700:
            after_wide = at == 0 or spans[at - 1] == 1
            introduces = at + 1 < len(matter) and not isinstance(matter[at + 1], Heading | PageBreak)
            if after_wide or (introduces and isinstance(matter[at - 1], Heading)):
                spans[at] = 1
        elif isinstance(block, Callout | StatBlock) and before_wide and at:
            follows_heading = isinstance(matter[at - 1], Heading) and (at == 1 or spans[at - 2] == 1)
            spans[at] = 1 if spans[at - 1] == 1 or follows_heading else spans[at]


def _length(block: Matter, columns: int, geometry: Geometry) -> int:
    match block:
        case Table() | Chart():
            length = len(block.rows)
        case CodeBlock():
            length = len(block.lines)
        case ItemList():
            length = len(block.items)
        case Form():
            length = len(block.parts)
        case IndexLetter():
            length = len(block.entries)
        case NameList():
            across = name_columns(block, geometry.width(columns) / geometry.small_type_size)
            length = math.ceil(len(block.names) / across)
        case _:
            length = 1
    return max(length, 1)


def unfolded(placed: Placed, height: float, geometry: Geometry) -> list[Placed]:
    """A box that is too long, as several blocks that a column can break between. Any other gives none."""
    block = placed.block
    parts: list[Matter] = []
    if height <= TALLEST * geometry.height:
        if isinstance(block, StatBlock) and height > _BLOCK_KEPT_WHOLE * geometry.height:
            parts = _without_closing_lists(block)
    elif isinstance(block, StatBlock):
        parts = [evolve(block, body=()), *block.body]
    elif isinstance(block, Callout):
        for child in _single_items(block.body):
            breaks_itself = isinstance(child, Table | NameList) and parts
            parts.append(child if breaks_itself else CalloutPart(evolve(block, body=child), not parts))
    return [
        evolve(
            Placed(part, placed.columns, 0) if at else placed,
            block=part,
            length=_length(part, placed.columns, geometry),
        )
        for at, part in enumerate(parts)
    ]


def _without_closing_lists(block: StatBlock) -> list[Matter]:
    """Its lists of names follow on their own. They may land in another column, so they say whose they are."""
    lists = list(takewhile(lambda each: isinstance(each, NameList), reversed(block.body)))[::-1]
    head = evolve(block, body=block.body[: len(block.body) - len(lists)])
    if not lists:
        return []
    return [head, *(evolve(each, title=f"{block.name}: {each.title}") for each in lists if isinstance(each, NameList))]


def _single_items(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, ItemList):
            yield from (ItemList([item], block.numbered, n) for n, item in enumerate(block.items, block.start))
        else:
            yield block


def to_measure(placed: Placed) -> list[Fragment]:
    """Each row or item alone, and last, for a table or a chart, the header that it repeats."""
    fragments = [Fragment(placed, at, at + 1) for at in range(placed.length)]
    if isinstance(placed.block, Table | Chart) and placed.length > 1:
        fragments.append(Fragment(placed, 1, 1, reopens=True))
    return fragments


def pieces(measured: dict[Placed, list[float]], geometry: Geometry) -> Iterator[Piece[Fragment]]:
    """`measured` has the heights of `to_measure`, for each block in order."""
    order, scene = list(measured), 0
    for number, placed in enumerate(order):
        block, heights = placed.block, measured[placed]
        previous = order[number - 1].block if number else None
        following = order[number + 1] if number + 1 < len(order) else None
        leads_on = following is not None and not following.starts_page and _leads_on(block, following.block)
        if isinstance(block, Heading) and block.level < 3 and (scene or _is_scene(block)):
            scene = number + 1 if _is_scene(block) and placed.columns == 1 else 0
        # A paragraph that was widened for a table is its introduction.
        leads_on |= isinstance(block, Paragraph) and placed.columns < geometry.columns and _is_wide_table(following)
        kept_whole = _NAMES_KEPT_WHOLE if isinstance(block, NameList) else _TABLE_KEPT_WHOLE
        # With no header it is a list, which loses nothing by running on.
        kept_whole = 0 if isinstance(block, Table) and not block.header else kept_whole
        is_short = sum(heights[: placed.length]) < kept_whole * geometry.height
        room = 0.0
        if placed.starts_page:
            room = math.inf
        elif _is_chapter(block) and placed.columns == 1:
            rest = takewhile(lambda other: not _is_chapter(other.block), order[number + 1 :])
            text = sum((sum(measured[other]) + geometry.type_size) / other.columns for other in rest)
            # Whole paragraphs never share out evenly between columns, so a short chapter needs extra.
            room = min(_ROOM_FOR_CHAPTER * geometry.height, heights[0] + 1.5 * text)
        for at in range(placed.length):
            is_last = at == placed.length - 1
            yield Piece(
                Fragment(placed, at, at + 1),
                heights[at],
                placed.columns,
                gap=geometry.type_size * (inner_gap(block) if at else _gap(previous, block, placed.columns)),
                reopening=sum(heights[placed.length :]) if at else 0,
                keep_with_next=leads_on if is_last else _holds_together(placed, at, is_short),
                room=0 if at else room,
                alone=_is_handout(block) or (isinstance(block, GridDiagram) and block.full_page),
                keeps_page=is_last and _is_own_list(block, following.block if following else None),
                scene=scene,
                starts_column=placed.starts_column and not at,
            )


def _is_wide_table(placed: Placed | None) -> bool:
    return placed is not None and isinstance(placed.block, Table) and placed.columns == 1 and not placed.starts_page


def _is_own_list(block: Matter | None, following: Matter | None) -> bool:
    return isinstance(block, StatBlock) and getattr(following, "title", "").startswith(f"{block.name}: ")


def _leads_on(block: Matter, following: Matter) -> bool:
    match block, following:
        case ((Heading() | Banner() | ContentsTitle()), _):
            return not (_is_chapter(following) and _is_chapter(block))
        case (StatBlock(body=()), (Paragraph() | ItemList())) | (StatBlock(body=(), fields=()), NameList()):
            # The head of a stat block that was unfolded.
            return True
        case StatBlock(), Table():
            return _is_own_list(block, following)
        case ContentsLine(Heading(level=1)), ContentsLine(Heading(level=2)):
            return True
        case Paragraph(), (Chart() | CodeBlock()):
            return True
        case Paragraph(), (ItemList() | Table() | NameList()):
            return plain(block.text).endswith(":")
        case _:
            return False


def _holds_together(placed: Placed, at: int, is_short: bool) -> bool:
    """Whether a break after this row or item would leave too little on one side."""
    if isinstance(placed.block, NameList):
        return is_short or at < 5 or at >= placed.length - 6
    if isinstance(placed.block, Table | Chart | CodeBlock):
        return is_short or at < 2 or at >= placed.length - 3
    return isinstance(placed.block, IndexLetter | Form) and at in (0, placed.length - 2)


def inner_gap(block: Matter) -> float:
    """Between the items or parts of one block, in ems."""
    return 0.35 if isinstance(block, ItemList) else 0.6 if isinstance(block, Form) else 0


def _gap(previous: Matter | None, block: Matter, columns: int) -> float:
    """Between two blocks, in ems."""
    match previous, block:
        case _, CalloutPart(first=False):
            return 0
        case _, Heading(level=1) if columns == 1:
            return 3.0
        case ((Banner() | ContentsTitle() | Heading(level=1)), _):
            return 1.1 if columns != 3 else 0.6
        case _, Heading() if _is_scene(block):
            return 1.9
        case StatBlock(), NameList() if _is_own_list(previous, block):
            return 0.45
        case Callout(), Callout():
            return 0.7
        case Heading(), _:
            return 0.45 if isinstance(block, Paragraph | ItemList | Chart) else 0.7
        case _, Heading():
            return 1.15 if block.level == 3 else 1.55
        case _, ContentsLine():
            return 1.0 if block.heading.level == 1 else 0.3
        case Paragraph(), Chart():
            return 0.3
        case ((Paragraph() | ItemList()), (Paragraph() | ItemList())):
            return 0.7
        case _:
            return 1.05


def joined(column: Sequence[Piece[Fragment]]) -> list[tuple[float, Fragment]]:
    """A column's pieces with the gap above each, and neighbours from one block made one again."""
    fragments: list[tuple[float, Fragment]] = []
    for piece in column:
        fragment = piece.content
        if not fragments:
            fragments.append((0, evolve(fragment, reopens=fragment.start > 0)))
        elif fragments[-1][1].placed is fragment.placed:
            gap, last = fragments[-1]
            fragments[-1] = gap, evolve(last, stop=fragment.stop)
        else:
            fragments.append((piece.gap, fragment))
    return fragments
