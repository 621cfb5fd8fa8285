"""The pages of the manual, read from the Markdown that is installed with the program."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

HOME = "/manual/"
_CONTENTS = "README.md"
_SUFFIXES = (".md", ".png", ".rules")
# The first heading of a table whose rows are linked to by their first cells.
_ADDRESSED_COLUMN = "Code"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


class Section(NamedTuple):
    """What stands under one heading, or in one row that has an address."""

    anchor: str
    title: str
    # A row's is 0.
    level: int
    passages: list[str]


class Page(NamedTuple):
    address: str
    title: str
    html: Markup
    sections: list[Section]


class Manual:
    def __init__(self, folder: Path, root: str = "") -> None:
        self.root = root
        folder = folder.resolve()
        # An address is only ever looked up here, and never joined to a path, so none can lead outside.
        self.files = {
            path.relative_to(folder).as_posix(): path
            for path in sorted(folder.rglob("*"))
            if path.suffix in _SUFFIXES and path.is_file() and path.resolve().is_relative_to(folder)
        }
        self.folders = {posixpath.dirname(name) for name in self.files if name.endswith(".md")} - {""}
        self._pages: dict[str, Page] = {}

    def page(self, name: str) -> Page:
        """`name` is one of `files`."""
        if name not in self._pages:
            tokens = _MARKDOWN.parse(self.files[name].read_text(encoding="utf-8"))
            for token in tokens:
                token.children = token.children and list(self._relinked(token.children, name))
            sections = _mark_sections(tokens)
            html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
            html = html.replace("<table>", '<div class="scrolls"><table>').replace("</table>", "</table></div>")
            title = sections[0].title if sections else name
            self._pages[name] = Page(address_of(name), title, Markup(html), sections)
        return self._pages[name]

    @cached_property
    def pages(self) -> list[Page]:
        return [self.page(name) for name in self.files if name.endswith(".md")]

    def pages_in(self, folder: str) -> list[Page]:
        return [self.page(name) for name in self.files if name.endswith(".md") and posixpath.dirname(name) == folder]

    def _relinked(self, inline: Sequence[Token], page: str) -> Iterator[Token]:
        """A link to a file that is not in the manual is left as its words, and so is such a picture."""
        is_linked = True
        for token in inline:
            if token.type == "link_open":
                link = str(token.attrs["href"])
                address = link if link.startswith(("https://", "http://")) else self._address(link, page)
                token.attrs["href"], is_linked = address, bool(address)
            elif token.type == "image":
                token.attrs["src"] = self._address(str(token.attrs["src"]), page)
                if not token.attrs["src"]:
                    token = Token("text", "", 0, content=token.content)
            if is_linked or token.type not in ("link_open", "link_close"):
                yield token

    def _address(self, link: str, page: str) -> str:
        parts = urlsplit(link)
        name = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(parts.path))) if parts.path else page
        if ":" in link or parts.netloc or not (name in self.files or name in self.folders):
            return ""
        return self.root + address_of(name) + (f"#{parts.fragment}" if parts.fragment else "")


def address_of(name: str) -> str:
    return HOME if name == _CONTENTS else HOME + quote(name.removesuffix(".md"))


def file_at(address: str) -> str:
    """The Markdown file that would be at an address within the manual."""
    return f"{address.removesuffix('.md')}.md" if address else _CONTENTS


def _plain(token: Token) -> str:
    return "".join(" " if each.type.endswith("break") else each.content for each in token.children or ())


def _mark_sections(tokens: Sequence[Token]) -> list[Section]:
    """Gives headings the anchors that GitHub does, and rows theirs, and gathers the text under each."""
    sections: list[Section] = []
    uses: Counter[str] = Counter()
    passages: list[str] = []

    def begin(token: Token, title: str, level: int, under: list[str]) -> None:
        slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        token.attrs["id"] = anchor = f"{slug}-{uses[slug]}" if uses[slug] else slug
        uses[slug] += 1
        sections.append(Section(anchor, title, level, under))

    row: Token | None = None
    cells: list[str] = []
    has_addresses = False
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            passages = []
            begin(token, _plain(following), int(token.tag[1]), passages)
        elif token.type == "paragraph_open":
            passages.append(_plain(following))
        elif following.type in ("fence", "code_block"):
            passages.append(" ".join(following.content.split()))
        elif token.type == "tr_open":
            row, cells = token, []
        elif token.type in ("th_open", "td_open"):
            cells.append(_plain(following))
        elif token.type == "tr_close" and following.type == "thead_close":
            has_addresses = cells[0] == _ADDRESSED_COLUMN
        elif token.type == "tr_close" and row and has_addresses:
            begin(row, cells[0], 0, cells[1:])
        elif token.type == "tr_close":
            passages.append(" · ".join(filter(None, cells)))
    return sections
