"""An edition, or a scrap of a user's text, as Markdown, with tables in the common pipe form."""

import posixpath
import re
from functools import cache
from typing import Any
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup

from rulewright.book.document import (
    Code,
    Document,
    Emphasis,
    GridDiagram,
    Heading,
    LineBreak,
    Link,
    OutsideLink,
    Paragraph,
    Picture,
    Strong,
    Symbol,
    Text,
)
from rulewright.book.layout.edition import Edition, prepare, printable_line
from rulewright.book.prose import parse_blocks, parse_text
from rulewright.book.render.templating import template_environment
from rulewright.book.tree import rewrite, walk
from rulewright.support.errors import RulewrightError

# An underscore inside a word is never emphasis.
_ACTIVE_ANYWHERE = re.compile(r"[\\`*\[\]<>|~&#{$]|!$|(?<![^\W_])_|_(?![^\W_])")
_ACTIVE_AT_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def render_markdown(edition: Edition) -> bytes:
    linked = {node.target for node in walk(edition.document) if isinstance(node, Link)}
    template = _environment().get_template("book.md.jinja")
    text = template.render(edition=edition, document=edition.document, linked=linked)
    return f"{_tidied(text)}\n".encode()


def as_markdown(text: str) -> str:
    """Markdown for one line that says just this."""
    return str(_line(printable_line(text)))


def as_code(text: str) -> str:
    """The same in a fixed-width face."""
    text = printable_line(text)
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`" if text else ""


def as_prose(markdown: str, one_line: bool = False) -> str:
    """An author's Markdown written again to stand alone, with no raw HTML, no pictures, and links only to the web."""
    try:
        blocks = (Paragraph(parse_text(" ".join(markdown.split()))),) if one_line else parse_blocks(markdown)
    except RulewrightError:
        return as_markdown(markdown)
    blocks = rewrite(blocks, lambda node: Paragraph(Strong(node.title)) if isinstance(node, Heading) else node)
    blocks = prepare(Document("", blocks), []).document.blocks
    macros: Any = _environment().get_template("markdown-blocks.md.jinja").make_module({"linked": ()})
    return _tidied(macros.blocks(blocks))


def _tidied(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")


def _escaped(text: str) -> str:
    return _ACTIVE_ANYWHERE.sub(r"\\\g<0>", text)


def _line(text: Text | str) -> Markup:
    """Text that is safe at the start of a line, where spaces, digits and dashes mean something."""
    line = _inlines((text,) if isinstance(text, str) else text).strip()
    # A tag alone on a line would open a block of raw HTML.
    return Markup("" if line == "<br>" else _ACTIVE_AT_START.sub(r"\1\\", line))


def _inlines(text: Text) -> str:
    written = ""
    for at, part in enumerate(text):
        if isinstance(part, Emphasis | Strong):
            following = text[at + 1] if at + 1 < len(text) else " "
            written += _stressed(part, written[-1:] or " ", following[:1] if isinstance(following, str) else "")
        elif isinstance(part, Code):
            written += _code(part.text, after_code=written.endswith("`"))
        else:
            written += _inline(part)
    return written


def _stressed(part: Emphasis | Strong, before: str, after: str) -> str:
    """Asterisks work only between certain neighbours. Elsewhere a tag says the same."""
    inner = _inlines(part.text)
    stars, tag = ("*", "em") if isinstance(part, Emphasis) else ("**", "strong")
    apart = before in " ([“" and after != "" and after in " .,;:)?”"
    opens = inner[:1].isalnum() or before == " "
    if apart and opens and inner and inner == inner.strip() and "*" not in inner:
        return f"{stars}{inner}{stars}"
    return f"<{tag}>{inner}</{tag}>"


def _code(text: str, after_code: bool) -> str:
    if not after_code and re.fullmatch(r"[^`|\s]([^`|]*[^`|\s])?", text):
        return f"`{text}`"
    return f"<code>{_escaped(text)}</code>"


def _inline(part: str | Symbol | LineBreak | Link | OutsideLink | Picture) -> str:
    match part:
        case str():
            return _escaped(part)
        case Symbol():
            return f"{{{part.code}}}"
        case LineBreak():
            return "<br>"
        case Link():
            return f"[{_inlines(part.text)}](#{part.target})"
        case Picture():
            # Only a picture that was read from beside the rules is named, since a viewer would fetch any other.
            address = quote(posixpath.normpath(part.name.replace("\\", "/")).lstrip("/"))
            return f"![{_inlines(part.text)}]({address})" if part.image else _inlines(part.text)
        case OutsideLink():
            return f"[{_inlines(part.text)}]({quote(part.url, safe=':/?#@!$&+,;=%')})"


def _prefixed(text: str, first: str, rest: str) -> Markup:
    """Blocks moved inside a list item or a quotation."""
    lines = _tidied(text).split("\n")
    return Markup("\n".join(f"{rest if at else first}{line}".rstrip(" ") for at, line in enumerate(lines)))


def _fenced(lines: tuple[str, ...]) -> Markup:
    fence = "`" * (1 + max(map(len, re.findall("`+", " ".join(("``", *lines))))))
    return Markup("\n".join((fence, *lines, fence)))


def _grid_rows(grid: GridDiagram) -> list[list[str]]:
    rows = [[""] * grid.columns for _ in range(grid.rows)]
    for cell in grid.cells:
        words = ("▒" if cell.shaded else "", f"({cell.mark})" if cell.mark else "", cell.label)
        rows[cell.row - 1][cell.column - 1] = " ".join(filter(None, words))
    return rows


def _column_name(column: int) -> str:
    return chr(ord("a") + column - 1) if 1 <= column <= 26 else f"column {column} "


def _cell_name(place: tuple[int, int], grid: GridDiagram) -> str:
    """As a board names its spaces, with row 1 at the foot."""
    return f"{_column_name(place[1])}{grid.rows + 1 - place[0]}"


def _value(value: object) -> Markup:
    return value if isinstance(value, Markup) else _line(value if isinstance(value, tuple) else str(value))


@cache
def _environment() -> Environment:
    environment = template_environment(_value)
    environment.filters.update(
        prefixed=_prefixed,
        fenced=_fenced,
        grid_rows=_grid_rows,
        column_name=_column_name,
        cell_name=_cell_name,
        strong=lambda text: (Strong(text),) if text else (),
        emphasis=lambda text: (Emphasis(text),) if text else (),
    )
    return environment
