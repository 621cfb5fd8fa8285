"""Readies a document for any format: clean text, unique anchors, working links, contents and index."""

import re
import unicodedata
from collections import Counter, defaultdict
from itertools import groupby

from attrs import evolve, frozen

from rulewright.book.document import (
    Block,
    Callout,
    CalloutStyle,
    Document,
    Emphasis,
    Form,
    GridDiagram,
    Heading,
    Layout,
    Link,
    OutsideLink,
    PageBreak,
    StatBlock,
    Strong,
    Table,
    plain,
)
from rulewright.book.tree import rewrite, walk

_SPACING = re.compile(r"[\t-\r\x85\u2028\u2029]+")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_SAFE_URL = re.compile(r"(https?://|mailto:)\S{1,2000}", re.IGNORECASE | re.ASCII)


@frozen
class IndexEntry:
    """`places` pairs each anchor with the name of what stands there."""

    term: str
    places: tuple[tuple[str, str], ...]


@frozen
class IndexLetter:
    letter: str
    entries: tuple[IndexEntry, ...]


@frozen
class Edition:
    """In `document`, everything that can have an anchor has a unique one that is safe in every format."""

    document: Document
    contents: tuple[Heading, ...]
    chapter_numbers: dict[str, int]
    index: tuple[IndexLetter, ...]
    index_heading: Heading
    credits_heading: Heading
    # The sheets, mats and handouts that end its blocks. On paper they follow the index and the credits.
    loose_leaves: tuple[Block, ...] = ()


def prepare(document: Document, warnings: list[str]) -> Edition:
    anchors = _Anchors(warnings)
    document = rewrite(document, lambda node: anchors.assign(_cleaned(node, warnings)))
    document = rewrite(document, anchors.resolve)

    headings = [block for block in document.blocks if isinstance(block, Heading) and block.level < 3]
    is_book = document.layout == Layout.BOOK
    chapters = [heading.anchor for heading in headings if heading.level == 1 and is_book]
    index = _index(document) if is_book else ()
    index_heading = Heading(1, "Index", anchors.unused("index"))
    credits_heading = Heading(1 if is_book else 2, "Credits", anchors.unused("credits"))
    if index:
        headings.append(index_heading)
    if document.credits:
        headings.append(credits_heading)
    leaves = _loose_leaves(document.blocks) if document.layout != Layout.SHEETS else ()
    headings.sort(key=lambda heading: heading in leaves)
    numbers = {anchor: number for number, anchor in enumerate(chapters, 1)}
    return Edition(document, tuple(headings), numbers, index, index_heading, credits_heading, leaves)


def _loose_leaves(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    for at in range(len(blocks)):
        match blocks[at : at + 3]:
            case (PageBreak(), Heading(), Form()) | (Callout(style=CalloutStyle.HANDOUT), *_):
                return blocks[at:]
            case (GridDiagram(full_page=True), *_) if not any(isinstance(each, Heading) for each in blocks[at - 1 :]):
                return blocks[at:]
    return ()


def printable_line(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", _SPACING.sub(" ", text))


def _cleaned(node: object, warnings: list[str]) -> object:
    if type(node) is not str:
        return node
    for character in _UNPRINTABLE.findall(node):
        warnings.append(f"U+{ord(character):04X} is not a printable character. Remove it from the text.")
    return printable_line(node)


def _name(node: Heading | StatBlock | Table | Callout) -> str:
    return node.name if isinstance(node, StatBlock) else node.title


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("æ", "ae").replace("œ", "oe"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class _Anchors:
    def __init__(self, warnings: list[str]) -> None:
        self._warnings = warnings
        self._assigned: dict[str, str] = {}
        self._uses: Counter[str] = Counter()

    def unused(self, name: str) -> str:
        stem = "-".join(re.findall(r"[a-z0-9]+", _folded(name))) or "part"
        self._uses[stem] += 1
        # No stem holds an underscore, so a numbered anchor cannot meet another.
        return stem if self._uses[stem] == 1 else f"{stem}_{self._uses[stem]}"

    def assign(self, node: object) -> object:
        if not isinstance(node, Heading | StatBlock | Table | Callout):
            return node
        if isinstance(node, Callout) and not (node.anchor or node.terms or node.style == CalloutStyle.HANDOUT):
            return node
        anchor = self.unused(node.anchor or _name(node))
        if node.anchor and self._assigned.setdefault(node.anchor, anchor) != anchor:
            self._warnings.append(f'Two things have the anchor "{node.anchor}". Links go to the first.')
        return evolve(node, anchor=anchor)

    def resolve(self, node: object) -> object:
        if isinstance(node, Link):
            if node.target in self._assigned:
                return evolve(node, target=self._assigned[node.target])
            self._warnings.append(
                f'"{plain(node.text)}" links to "{node.target}", which is not in this document. '
                "It is printed without the link."
            )
            return _Unlinked(node.text)
        if isinstance(node, OutsideLink) and not _SAFE_URL.fullmatch(node.url):
            self._warnings.append(
                f'"{node.url}" is printed as text. To link to it, start it with https://, http:// or mailto:.'
            )
            return _Unlinked((*node.text, f" ({node.url})"))
        if isinstance(node, tuple):
            return tuple(part for child in node for part in _spliced(child))
        return node


@frozen
class _Unlinked:
    """The text of a link that leads nowhere, until the text around it takes it in."""

    parts: tuple[object, ...]


def _spliced(node: object) -> tuple[object, ...]:
    if isinstance(node, Emphasis | Strong) and not node.text:
        return ()
    return node.parts if isinstance(node, _Unlinked) else (node,)


def _index(document: Document) -> tuple[IndexLetter, ...]:
    places: dict[str, dict[str, str]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for node in walk((document.blocks, document.credits)):
        if isinstance(node, Heading | StatBlock | Table | Callout):
            for term in filter(None, map(str.strip, node.terms)):
                places[spellings.setdefault(term.casefold(), term)][node.anchor] = _name(node) or term
    terms = sorted(places, key=lambda term: (_initial(term), _sort_key(term), term))
    return tuple(
        IndexLetter(letter, tuple(IndexEntry(term, tuple(places[term].items())) for term in group))
        for letter, group in groupby(terms, _initial)
    )


def _sort_key(term: str) -> str:
    return re.sub(r"[^\w ]", "", _folded(term).replace("-", " ")).strip()


def _initial(term: str) -> str:
    first = _sort_key(term)[:1]
    return first.upper() if first.isalpha() else "#"
