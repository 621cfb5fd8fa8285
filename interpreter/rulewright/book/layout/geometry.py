"""Paper sizes, and the margins, columns and type size of each layout. Lengths are in points."""

from enum import StrEnum

from attrs import frozen

from rulewright.book.document import Layout

MILLIMETRE = 72 / 25.4


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


@frozen
class Geometry:
    paper_width: float
    paper_height: float
    side: float
    top: float
    bottom: float
    gutter: float
    columns: int
    type_size: float

    @property
    def height(self) -> float:
        return self.paper_height - self.top - self.bottom

    @property
    def small_type_size(self) -> float:
        """For tables and lists of names."""
        return self.type_size * 0.9

    def width(self, columns: int) -> float:
        """Of one column, when the page is divided into so many."""
        return (self.paper_width - 2 * self.side - (columns - 1) * self.gutter) / columns


def geometry_of(layout: Layout, paper: Paper) -> Geometry:
    size = (210 * MILLIMETRE, 297 * MILLIMETRE) if paper == Paper.A4 else (612.0, 792.0)
    if layout == Layout.REFERENCE:
        return Geometry(*size, side=32, top=32, bottom=42, gutter=13, columns=3, type_size=8.5)
    if layout == Layout.SHEETS:
        return Geometry(*size, side=42, top=40, bottom=48, gutter=20, columns=2, type_size=10)
    if layout == Layout.REPORT:
        return Geometry(*size, side=50, top=50, bottom=56, gutter=0, columns=1, type_size=10.5)
    return Geometry(*size, side=50, top=64, bottom=60, gutter=21, columns=2, type_size=10.5)
