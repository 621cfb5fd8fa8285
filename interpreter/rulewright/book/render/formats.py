"""The way in: a document becomes the bytes of a PDF, a web page or a Markdown file."""

from enum import StrEnum
from pathlib import PurePath
from typing import TypeVar

from attrs import frozen

from rulewright.book.document import Document
from rulewright.book.layout.edition import prepare
from rulewright.book.layout.geometry import Paper
from rulewright.book.render.html import render_html
from rulewright.support.errors import RulewrightError

__all__ = ["Format", "Paper", "Rendered", "format_of", "render"]


class Format(StrEnum):
    PDF = "pdf"
    HTML = "html"
    MARKDOWN = "markdown"


_EXTENSIONS = {
    ".pdf": Format.PDF,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
}


@frozen
class Rendered:
    """`warnings` are sentences for the author, about whatever could not be printed as it was written."""

    content: bytes
    warnings: tuple[str, ...]


def render(document: Document, format: Format | str = Format.PDF, paper: Paper | str = Paper.A4) -> Rendered:
    """The same document always gives the same bytes."""
    format, paper = _chosen(Format, format), _chosen(Paper, paper)
    warnings: list[str] = []
    edition = prepare(document, warnings)
    match format:
        case Format.PDF:
            # No format waits for another's libraries to load.
            from rulewright.book.render.pdf import render_pdf

            content = render_pdf(edition, paper, warnings)
        case Format.HTML:
            content = render_html(edition, paper)
        case Format.MARKDOWN:
            from rulewright.book.render.markdown import render_markdown

            content = render_markdown(edition)
    return Rendered(content, tuple(dict.fromkeys(warnings)))


def format_of(path: PurePath) -> Format:
    """The format that a file's extension asks for."""
    if format := _EXTENSIONS.get(path.suffix.lower()):
        return format
    raise RulewrightError(f"Cannot tell what kind of file {path} should be. End it in .pdf, .html or .md.")


Choice = TypeVar("Choice", Format, Paper)


def _chosen(kind: type[Choice], name: str) -> Choice:
    try:
        return kind(name.lower())
    except ValueError:
        choices = ", ".join(kind)
        raise RulewrightError(f'"{name}" is not a {kind.__name__.lower()}. Use one of: {choices}.') from None
