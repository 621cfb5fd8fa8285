"""Settles a document's cross-references and titles, once it is known what the document holds."""

from __future__ import annotations

import re
from functools import partial

import attrs

from rulewright.book.compose.composer import OWN_LINK, Composer, curled
from rulewright.book.document import Block, Callout, Document, Heading, Link, StatBlock, Table
from rulewright.book.tree import rewrite, walk
from rulewright.support.english import capitalised, fold
from rulewright.syntax import declarations as d


def linked(composer: Composer, document: Document) -> Document:
    """Keeps the links whose targets are printed. A link within one section needs no page."""
    targets = _Targets({_slug(node.title) for node in composer.rules.contents if isinstance(node, d.Heading)})
    placed = [(targets.take(block), targets.section) for block in document.blocks]
    return attrs.evolve(
        document,
        blocks=[rewrite(block, partial(targets.settled, here)) for block, here in placed],
        credits=rewrite(document.credits, partial(targets.settled, -1)),
    )


@attrs.define
class _Targets:
    # The headings that the rules have, printed or not.
    written: set[str]
    # The section that each anchor stands in, and the anchor of each printed heading.
    sections: dict[str, int] = attrs.Factory(dict)
    headings: dict[str, str] = attrs.Factory(dict)
    section: int = 0

    def take(self, block: Block) -> Block:
        """Note what can be linked to in the next block. A heading comes back with an anchor."""
        if isinstance(block, Heading):
            self.section += 1
            anchor = block.anchor or block.title
            block = attrs.evolve(block, anchor=f"{anchor} {self.section}" if anchor in self.sections else anchor)
            self.headings.setdefault(_slug(block.title), block.anchor)
        for node in walk(block) if not isinstance(block, Table) else (block,):
            if isinstance(node, Heading | StatBlock | Table | Callout):
                self.sections.setdefault(node.anchor, self.section)
        return block

    def settled(self, here: int, node: object) -> object:
        if isinstance(node, tuple):
            return tuple(each for x in node for each in (self._link(x, here) if isinstance(x, Link) else (x,)))
        return _with_apostrophes(node)

    def _link(self, link: Link, here: int) -> tuple[object, ...]:
        if link.target.startswith(OWN_LINK):
            target, page = link.target.lstrip(OWN_LINK), link.target.startswith(OWN_LINK * 2)
        elif _slug(link.target) in self.headings:
            target, page = self.headings[_slug(link.target)], True
        else:
            # The renderer warns of a link to a heading that the rules do not have at all.
            return link.text if _slug(link.target) in self.written else (link,)
        if target not in self.sections:
            return link.text
        return (Link(link.text, target, page and self.sections[target] != here),)


def _with_apostrophes(node: object) -> object:
    """Titles are not Markdown, so their quotes are set here. The index files "The Deck" under D."""
    if not isinstance(node, Heading | StatBlock | Table | Callout):
        return node
    terms = [capitalised(re.sub(r"^(An?|The) (?=\S)", "", curled(term))) for term in node.terms]
    if isinstance(node, StatBlock):
        return attrs.evolve(node, name=curled(node.name), terms=terms)
    return attrs.evolve(node, title=curled(node.title), terms=terms)


def _slug(title: str) -> str:
    return " ".join(re.findall(r"\w+", fold(title).replace("'", "")))
