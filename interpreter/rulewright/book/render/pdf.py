"""An edition as a PDF. Typst measures the fragments, they are dealt into pages, and Typst sets those."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain, islice

from attrs import evolve, frozen
from jinja2 import Environment
from markupsafe import Markup

from rulewright.book.document import Card, GridDiagram, Heading, Layout, Map, Picture, Table
from rulewright.book.layout import fragments
from rulewright.book.layout.drawings import draw
from rulewright.book.layout.edition import Edition
from rulewright.book.layout.fragments import Fragment, Placed
from rulewright.book.layout.geometry import Geometry, Paper, geometry_of
from rulewright.book.layout.pagination import Band, column_height, page_height, paginate
from rulewright.book.layout.widths import figure_widths, is_wider_than, name_columns, table_columns
from rulewright.book.render.templating import template_environment
from rulewright.book.render.typesetter import Typesetter, open_typesetter
from rulewright.book.tree import rewrite, walk

_SMALLEST_TYPE = 5.5
_MOST_STRETCH = 5.0
_TALLEST_DRAWING = 0.74
# Fragments are measured so many at a time, which bounds the memory and lets cores share the work.
_BATCH = 40
_LONG_WORD = re.compile(r"[!-~]{28,}")


def render_pdf(edition: Edition, paper: Paper, warnings: list[str]) -> bytes:
    with typesetting(edition, paper, warnings) as job:
        source = job.card_sheets() if edition.document.layout == Layout.CARDS else job.pages()
        return job.typesetter.pdf(source, warnings)


@contextmanager
def typesetting(edition: Edition, paper: Paper, warnings: list[str]) -> Iterator["Job"]:
    with open_typesetter() as typesetter:
        typesetter.take_font(edition.document.theme, warnings)
        edition = _with_readable_pictures(edition, typesetter, warnings)
        text = "".join(node for node in walk(edition.document) if isinstance(node, str))
        for character in typesetter.cover(text):
            name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
            warnings.append(
                f"No font here has {character} ({name}), "
                "so the PDF cannot show it. Install a font that has it, or print as HTML."
            )
        yield Job(edition, geometry_of(edition.document.layout, paper), typesetter, warnings)


def _with_readable_pictures(edition: Edition, typesetter: Typesetter, warnings: list[str]) -> Edition:
    pictures = dict.fromkeys(node for node in walk(edition.document) if isinstance(node, Picture))
    damaged = [each for each in pictures if each.image and not typesetter.take_image(each.image)]
    warnings += (f"The picture {each.name} is left out: it is damaged. Save it again." for each in damaged)
    if not damaged:
        return edition
    document = rewrite(edition.document, lambda node: evolve(node, image=None) if node in damaged else node)
    return evolve(edition, document=document)


@frozen(slots=False)
class Job:
    edition: Edition
    geometry: Geometry
    typesetter: Typesetter
    warnings: list[str]

    @cached_property
    def type_sizes(self) -> dict[Card, float]:
        """Each different card, with the size at which its text fits."""
        designs = list(dict.fromkeys(self.edition.document.cards))
        sizes = self.typesetter.ask(self._source("fit-cards", designs=designs))
        for card, size in zip(designs, sizes, strict=True):
            if size < _SMALLEST_TYPE:
                self.warnings.append(f'The text of "{card.name}" fits its card only at {size:.1f} pt. Shorten it.')
        return dict(zip(designs, sizes, strict=True))

    def card_sheets(self) -> str:
        return self._source("cards", cards=self.edition.document.cards, sizes=self.type_sizes)

    def picture(self, task: str, pixels_an_inch: int, **values: object) -> bytes:
        return self.typesetter.png(self._source(task, sizes=self.type_sizes, **values), pixels_an_inch)

    def pages(self) -> str:
        return self._source("pages", pages=self.paginated())

    def paginated(self) -> list[list[Band[Fragment]]]:
        geometry = self.geometry
        measured = self._measure(fragments.place(self.edition, geometry), "blocks")
        split = {placed: fragments.unfolded(placed, max(heights), geometry) for placed, heights in measured.items()}
        heights = measured | self._measure([part for parts in split.values() for part in parts], "parts")
        measured = {part: heights[part] for placed, parts in split.items() for part in parts or [placed]}
        self.warnings.extend(warning for placed in measured for warning in self._too_small(placed))
        pieces, first_page = list(fragments.pieces(measured, geometry)), 1 + self.edition.document.has_title_page
        pages = paginate(pieces, geometry.height, 1.1 * geometry.type_size, first_page)
        if self.edition.document.layout == Layout.SHEETS:
            self.warnings.extend(_overlong_sheets(pages))
        return pages

    def _measure(self, blocks: list[Placed], purpose: str) -> dict[Placed, list[float]]:
        wanted = {placed: fragments.to_measure(placed) for placed in blocks}
        every = [fragment for each in wanted.values() for fragment in each]
        batches = (every[at : at + _BATCH] for at in range(0, len(every), _BATCH))
        sources = (self._source("measure", fragments=batch) for batch in batches)
        document = self.edition.document
        answers = self.typesetter.ask_each(sources, f"{purpose} of the {document.layout} {document.title}")
        heights = chain.from_iterable(answers)
        return {placed: list(islice(heights, len(each))) for placed, each in wanted.items()}

    def _too_small(self, placed: Placed) -> Iterator[str]:
        block, geometry = placed.block, self.geometry
        width = geometry.width(placed.columns)
        if isinstance(block, Table):
            size = geometry.small_type_size * table_columns(block).type_scale(width / geometry.small_type_size)
        elif isinstance(block, Map) or (isinstance(block, GridDiagram) and not block.full_page):
            drawing = draw(block)
            size = 9.5 * min(width / drawing.width, _TALLEST_DRAWING * geometry.height / drawing.height)
        else:
            return
        if size < _SMALLEST_TYPE:
            name = f'"{block.title}"' if block.title else "An untitled table or diagram"
            yield f"{name} fits the page only in {size:.1f} pt type. Split it in two."

    def _source(self, task: str, **values: object) -> str:
        template = _environment().get_template("pdf-document.typ.jinja")
        return template.render(
            task=task,
            fonts=self.typesetter.families,
            edition=self.edition,
            document=self.edition.document,
            geometry=self.geometry,
            tallest_drawing=_TALLEST_DRAWING * self.geometry.height,
            **values,
        )


def _overlong_sheets(pages: list[list[Band[Fragment]]]) -> Iterator[str]:
    name = None
    for page in pages:
        first = page[0].columns[0][0].content.placed
        if isinstance(first.block, Heading) and first.block.level == 1:
            name = first.block.title
        elif name is not None and not first.starts_page:
            yield f'The sheet "{name}" runs on to another page. Shorten it to keep it on one.'


def _spaced_columns(band: Band[Fragment]) -> list[list[tuple[float, Fragment]]]:
    """On a full page, the gaps of a short column stretch a little, so that the columns end level."""
    columns = []
    for pieces in band.columns:
        column = fragments.joined(pieces)
        if band.fills_page and (gaps := sum(gap for gap, _ in column)):
            stretch = min((band.height - column_height(pieces)) / gaps, 0.6)
            column = [(gap + min(gap * stretch, _MOST_STRETCH), fragment) for gap, fragment in column]
        columns.append(column)
    return columns


def _literal(value: object) -> Markup:
    """A value as Typst code. A string becomes a string literal, so no text is ever run."""
    match value:
        case Markup():
            return value
        case None:
            return Markup("none")
        case bool():
            return Markup("true" if value else "false")
        case int():
            return Markup(value)
        case float():
            return Markup(f"{value:.3f}")
        case str():
            return Markup('"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"')
        case tuple() | list():
            return Markup("(" + "".join(f"{_literal(each)}," for each in value) + ")")
        case _:
            raise TypeError(f"A template printed {value!r}, which has no form in Typst.")


def _breakable(text: str) -> str:
    """Lets a very long word, such as an address, break rather than run into the next column. +1/+1 never breaks."""
    text = re.sub(r"(?<=[\dX])/(?=[-+−][\dX])", "/\u2060", text)
    return _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,8}", word[0])), text)


@cache
def _style(name: str) -> Markup:
    return Markup((files("rulewright.book") / "templates" / name).read_text(encoding="utf-8"))


@cache
def _environment() -> Environment:
    environment = template_environment(_literal)
    environment.filters.update(
        breakable=_breakable,
        spaced_columns=_spaced_columns,
        page_height=page_height,
        name_columns=name_columns,
        figure_widths=figure_widths,
        inner_gap=fragments.inner_gap,
    )
    environment.tests["wider_than"] = is_wider_than
    environment.globals["style"] = _style
    return environment
