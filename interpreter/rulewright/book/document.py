"""What a printed document says, apart from any format and from the rules it was composed from.

A `Document` holds blocks, and blocks hold `Text`: a tuple of inlines, of which the commonest is a plain
`str`. Strings are always printed as they are; `prose` turns Markdown into these classes.

Wherever a field is `Text`, a lone inline will do, and wherever it is a tuple, any iterable will:

    Document("Ferries", [Heading(1, "Fares", anchor="fares"), Paragraph(["Pay ", Symbol("2"), "."])])

A heading, stat block, table or callout can have an `anchor`, which is any string that a `Link` names, and
`terms`, under which a book's index lists it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeAlias

from attrs import field, frozen

from rulewright.book.theme import Image, Theme
from rulewright.support.errors import RulewrightError

SYMBOL_CODE = re.compile(r"\d{1,7}|[WUBRGCSXYZTQEP]|[WUBRGC2]/[WUBRG](?:/P)?|[WUBRGC]/P", re.ASCII)

BORDER_COLOURS = {
    "black": "#1c1a19",
    "blue": "#2a62a8",
    "brown": "#7a5230",
    "gold": "#c9a227",
    "gray": "#808080",
    "green": "#2f7a45",
    "grey": "#808080",
    "orange": "#d9771e",
    "purple": "#6b3f94",
    "red": "#b3261e",
    "silver": "#b4b8bd",
    "white": "#f4f1e8",
    "yellow": "#ecd04a",
}


def _text(value: Inline | Iterable[Inline]) -> Text:
    return tuple(part for part in ((value,) if isinstance(value, Inline) else value) if part != "")


def _texts(values: Iterable[Inline | Iterable[Inline]]) -> tuple[Text, ...]:
    return tuple(_text(value) for value in values)


def _rows(rows: Iterable[Iterable[Inline | Iterable[Inline]]]) -> tuple[tuple[Text, ...], ...]:
    return tuple(_texts(row) for row in rows)


def _strings(values: Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def _blocks(value: Block | Iterable[Block]) -> tuple[Block, ...]:
    return (value,) if isinstance(value, Block) else tuple(value)


def _items(items: Iterable[Block | Iterable[Block]]) -> tuple[tuple[Block, ...], ...]:
    return tuple(_blocks(item) for item in items)


def _tuple(values: Iterable[Any]) -> tuple[Any, ...]:
    """Type checkers cannot follow a generic converter, such as `tuple` itself."""
    return tuple(values)


# Inlines


@frozen
class Emphasis:
    text: Text = field(converter=_text)


@frozen
class Strong:
    text: Text = field(converter=_text)


@frozen
class Code:
    """Something to type, in a fixed-width face."""

    text: str


@frozen
class Link:
    """A cross-reference. With `show_page`, the PDF adds the page: "Fares (p. 12)"."""

    text: Text = field(converter=_text)
    target: str
    show_page: bool = False


@frozen
class OutsideLink:
    """A link to an http, https or mailto address. Any other address is printed as text, with a warning."""

    text: Text = field(converter=_text)
    url: str


@frozen
class Picture:
    """A picture on a line of its own, over its caption. Without an `image`, only the caption prints.

    `name` is its file, and `pack` the place among the ruleset's packs of the one that it stands beside.
    """

    text: Text = field(converter=_text)
    name: str
    pack: int | None = None
    image: Image | None = None


@frozen
class Symbol:
    """A mana symbol, by what stands between its braces: "2", "G", "T", "W/U", "G/P"."""

    code: str

    def __attrs_post_init__(self) -> None:
        if not SYMBOL_CODE.fullmatch(self.code):
            raise RulewrightError(f"{{{self.code}}} is not a mana symbol. Write one like {{2}} or {{W/U}}.")


@frozen
class LineBreak:
    pass


Inline: TypeAlias = str | Emphasis | Strong | Code | Link | OutsideLink | Picture | Symbol | LineBreak
Text: TypeAlias = tuple[Inline, ...]


def plain(text: Text) -> str:
    """The words alone, with symbols in braces."""
    return "".join(_plain_inline(part) for part in text)


def _plain_inline(part: Inline) -> str:
    match part:
        case str():
            return part
        case Code():
            return part.text
        case Symbol():
            return f"{{{part.code}}}"
        case LineBreak():
            return " "
        case _:
            return plain(part.text)


# Running text


@frozen
class Heading:
    """Level 1 is a chapter, 2 a section and 3 a subsection. The contents list the first two.

    One with a `number` opens a scene, which spans the page and is kept on one spread. Its `tag` stands at the right.
    """

    level: int
    title: str
    anchor: str = ""
    terms: tuple[str, ...] = field(default=(), converter=_strings)
    number: int = 0
    tag: str = ""

    def __attrs_post_init__(self) -> None:
        if self.level not in (1, 2, 3):
            raise RulewrightError(f'The heading "{self.title}" has level {self.level}. Use 1, 2 or 3.')


@frozen
class Paragraph:
    text: Text = field(converter=_text)


@frozen
class ItemList:
    """Bullets, or the numbered steps of a procedure. Each item is blocks, so lists can nest."""

    items: tuple[tuple[Block, ...], ...] = field(converter=_items)
    numbered: bool = False
    start: int = 1

    def __attrs_post_init__(self) -> None:
        if self.start < 0:
            raise RulewrightError(f"A list starts at {self.start}. Start it at 0 or more.")


@frozen(cache_hash=True)
class NameList:
    """Many short names, set in as many narrow columns as fit."""

    names: tuple[str, ...] = field(converter=_strings)
    title: str = ""


@frozen
class CodeBlock:
    """Commands or rules to copy, line for line, in a fixed-width face."""

    lines: tuple[str, ...] = field(converter=_strings)


@frozen
class Divider:
    """A small ornament between two passages."""


@frozen
class PageBreak:
    """What follows starts a page, or only a column. It never makes a blank one."""

    column: bool = False


@frozen
class Widening:
    """The block that follows spans the page."""


# Tables and boxes


class Align(StrEnum):
    LEFT = "left"
    CENTER = "center"
    RIGHT = "right"


@frozen(cache_hash=True)
class Table:
    """Rows of cells under a header, which may be empty. Short rows are padded.

    Without `align`, columns of figures are centred and the rest set left. Unless `is_wide` says, the table spans
    the page only if it would be cramped in a column. Each of `spans` is a row, a column and a number of columns,
    counting from 0: that cell runs on over the empty ones after it.
    """

    header: tuple[Text, ...] = field(converter=_texts)
    rows: tuple[tuple[Text, ...], ...] = field(converter=_rows)
    title: str = ""
    note: Text = field(default=(), converter=_text)
    align: tuple[Align | None, ...] = field(default=(), converter=_tuple)
    anchor: str = ""
    terms: tuple[str, ...] = field(default=(), converter=_strings)
    spans: tuple[tuple[int, int, int], ...] = ()
    is_wide: bool | None = None

    def span_at(self, row: int, column: int) -> int:
        """How many columns a cell covers: 0 if another covers it."""
        return self._covered.get((row, column), 1)

    @cached_property
    def _covered(self) -> dict[tuple[int, int], int]:
        return {(row, first + n): 0 if n else count for row, first, count in self.spans for n in range(count)}

    @cached_property
    def column_count(self) -> int:
        return max(1, len(self.header), *(len(row) for row in self.rows))


@frozen
class Field:
    """A label and its value. On a form, an empty value leaves room to write."""

    label: str
    value: Text = field(default=(), converter=_text)


@frozen
class StatBlock:
    """One named entry, kept in one column if it fits. The `tag` stands at the right: "4 points"."""

    name: str
    tag: Text = field(default=(), converter=_text)
    flavour: Text = field(default=(), converter=_text)
    fields: tuple[Field, ...] = field(default=(), converter=_tuple)
    body: tuple[Block, ...] = field(default=(), converter=_blocks)
    anchor: str = ""
    terms: tuple[str, ...] = field(default=(), converter=_strings)


class CalloutStyle(StrEnum):
    EXAMPLE = "example"
    RULING = "ruling"
    NOTE = "note"
    READ_ALOUD = "read-aloud"
    QUOTE = "quote"
    SECRET = "game-master"
    WAYS = "where-it-leads"
    HANDOUT = "handout"
    # These go by their titles alone.
    BOX = "box"
    BOSS = "boss"
    PERSON = "person"


@frozen
class Callout:
    """A box beside the main text. It prints its own kind ("Example", "Ruling") before the title."""

    style: CalloutStyle
    body: tuple[Block, ...] = field(converter=_blocks)
    title: str = ""
    anchor: str = ""
    terms: tuple[str, ...] = field(default=(), converter=_strings)

    @property
    def label(self) -> str:
        is_plain = self.style in (CalloutStyle.QUOTE, CalloutStyle.BOX, CalloutStyle.BOSS, CalloutStyle.PERSON)
        return "" if is_plain else self.style.replace("-", " ").capitalize()


# Diagrams


@frozen
class GridCell:
    """Rows and columns count from 1, from the top left. A `mark` is a letter or two in a disc."""

    row: int
    column: int
    label: str = ""
    mark: str = ""
    shaded: bool = False


@frozen
class GridBorder:
    """A thick line between two neighbouring cells, each a (row, column). One may lie just off the grid."""

    first: tuple[int, int]
    second: tuple[int, int]


@frozen
class GridDiagram:
    """A board. With `full_page`, it fills a page of its own, as a mat to play on."""

    rows: int
    columns: int
    cells: tuple[GridCell, ...] = field(default=(), converter=_tuple)
    borders: tuple[GridBorder, ...] = field(default=(), converter=_tuple)
    title: str = ""
    note: Text = field(default=(), converter=_text)
    full_page: bool = False

    def __attrs_post_init__(self) -> None:
        name = f'The grid "{self.title}"' if self.title else "A grid"
        if not (1 <= self.rows <= 100 and 1 <= self.columns <= 100):
            raise RulewrightError(f"{name} cannot be drawn. Give it 1 to 100 rows and 1 to 100 columns.")
        seen = set()
        for place in ((cell.row, cell.column) for cell in self.cells):
            if not self._holds(place):
                raise RulewrightError(f"{name} has no cell {place}. Count rows and columns from 1.")
            if place in seen:
                raise RulewrightError(f"{name} describes the cell {place} twice. Merge the two.")
            seen.add(place)
        for first, second in ((border.first, border.second) for border in self.borders):
            distance = abs(first[0] - second[0]) + abs(first[1] - second[1])
            if distance != 1 or not (self._holds(first) or self._holds(second)):
                raise RulewrightError(
                    f"{name} has a border between {first} and {second}. Name two cells that share a side."
                )

    def _holds(self, place: tuple[int, int]) -> bool:
        return 1 <= place[0] <= self.rows and 1 <= place[1] <= self.columns


@frozen
class Arrow:
    """From one box of a map to another, or to itself, by their names."""

    source: str
    target: str
    label: str = ""


@frozen
class Map:
    """Named boxes joined by arrows, with the first at the top. Each has its number, unless that is 0."""

    boxes: tuple[str, ...] = field(converter=_strings)
    arrows: tuple[Arrow, ...] = field(default=(), converter=_tuple)
    title: str = ""
    note: Text = field(default=(), converter=_text)
    numbers: tuple[int, ...] = field(default=(), converter=_tuple)

    def __attrs_post_init__(self) -> None:
        boxes = Counter(self.boxes)
        for name, count in boxes.items():
            if count > 1:
                raise RulewrightError(f'A map has two boxes called "{name}". Rename one.')
        for name in (end for arrow in self.arrows for end in (arrow.source, arrow.target)):
            if name not in boxes:
                raise RulewrightError(f'An arrow touches "{name}", which is not on its map. Add that box.')


@frozen
class ChartRow:
    """A label, its figures and a bar. `bar` and `interval` each run between two shares of the chart's width."""

    label: str
    figures: tuple[str, ...] = field(converter=_strings)
    bar: tuple[float, float]
    interval: tuple[float, float] | None = None


@frozen
class Chart:
    """A bar chart. `header` names the figures of each row, of which the first is the one that is drawn."""

    header: tuple[str, ...] = field(converter=_strings)
    rows: tuple[ChartRow, ...] = field(converter=_tuple)


# Forms


@frozen
class Figures:
    """A row of boxes, each with one big figure and its label."""

    fields: tuple[Field, ...] = field(converter=_tuple)


@frozen
class FieldGrid:
    """Labels and values on ruled lines, filled row by row."""

    fields: tuple[Field, ...] = field(converter=_tuple)
    columns: int = 2

    def __attrs_post_init__(self) -> None:
        if not 1 <= self.columns <= 6:
            raise RulewrightError(f"A form cannot have {self.columns} columns. Use 1 to 6.")


@frozen
class BlankLines:
    count: int


FormPart: TypeAlias = Figures | FieldGrid | BlankLines


@frozen
class Form:
    """One titled section of a sheet."""

    parts: tuple[FormPart, ...] = field(converter=_tuple)
    title: str = ""


# Cards


@frozen
class CardBorder:
    """A colour, as "#b3261e" or a name in BORDER_COLOURS, and the word that says the same in print."""

    colour: str
    label: str

    def __attrs_post_init__(self) -> None:
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", self.hex):
            known = ", ".join(BORDER_COLOURS)
            raise RulewrightError(f'"{self.colour}" is not a colour. Write one like #b3261e, or use: {known}.')
        if not self.label.strip() and self.colour.lower() != "black":
            raise RulewrightError(f"A {self.colour} border needs a label, to be read in black and white.")

    @property
    def hex(self) -> str:
        return BORDER_COLOURS.get(self.colour.lower(), self.colour)


class CardShape(StrEnum):
    USUAL = "usual"
    """63 x 88 mm."""
    TALL = "tall"
    """89 x 127 mm."""
    WIDE = "wide"
    """127 x 89 mm."""


@frozen(cache_hash=True)
class Card:
    """`corner` is its power and toughness, or its loyalty. Repeat it for copies."""

    name: str
    cost: Text = field(default=(), converter=_text)
    type_line: str = ""
    body: tuple[Block, ...] = field(default=(), converter=_blocks)
    corner: str = ""
    footer: str = ""
    border: CardBorder | None = None
    art: Picture | None = None
    shape: CardShape = CardShape.USUAL


Block: TypeAlias = (
    Heading
    | Paragraph
    | ItemList
    | NameList
    | CodeBlock
    | Divider
    | PageBreak
    | Widening
    | Table
    | StatBlock
    | Callout
    | GridDiagram
    | Map
    | Chart
    | Form
)


# Documents


class Layout(StrEnum):
    BOOK = "book"
    """Title page, contents, numbered chapters in two columns, index and credits."""
    SUPPLEMENT = "supplement"
    """A title banner and two columns."""
    MODULE = "module"
    """A supplement with a title page if it has a cover, and with room for notes where a page would be bare."""
    REFERENCE = "reference"
    """Three columns of small type."""
    REPORT = "report"
    """A title banner and one column."""
    SHEETS = "sheets"
    """Each heading of level 1 starts a page."""
    CARDS = "cards"
    """The document's `cards`, as many to a page as fit, and nothing else."""


@frozen
class Document:
    """`byline` is the one line of credit under the title; `credits` is the passage at the end.

    `version` is printed after the word "Version".
    """

    title: str
    blocks: tuple[Block, ...] = field(default=(), converter=_blocks)
    layout: Layout = Layout.BOOK
    subtitle: str = ""
    version: str = ""
    byline: str = ""
    authors: tuple[str, ...] = field(default=(), converter=_strings)
    credits: tuple[Block, ...] = field(default=(), converter=_blocks)
    cards: tuple[Card, ...] = field(default=(), converter=_tuple)
    cover: Picture | None = None
    theme: Theme = field(factory=Theme)

    @property
    def has_title_page(self) -> bool:
        return self.layout == Layout.BOOK or (self.layout == Layout.MODULE and self.cover is not None)

    def __attrs_post_init__(self) -> None:
        if self.layout == Layout.CARDS:
            if not self.cards:
                raise RulewrightError(f'"{self.title}" has no cards to print. Add one, or print the book.')
            if self.blocks or self.credits:
                raise RulewrightError("Card sheets hold only cards. Print the rest as another document.")
        elif self.cards:
            raise RulewrightError("Cards are printed on card sheets. Give them a document of that layout.")
