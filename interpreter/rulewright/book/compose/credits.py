"""A document's title and credits, from the headers of a ruleset and its bases."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rulewright.book.compose.composer import Composer, escaped
from rulewright.book.compose.links import linked
from rulewright.book.compose.looks import dressed
from rulewright.book.document import Block, Document, Layout
from rulewright.book.prose import parse_blocks
from rulewright.model.ruleset import Pack
from rulewright.support.english import listed
from rulewright.syntax import declarations as d

NOTICE = (
    "This is unofficial fan content. It is not approved or endorsed by Wizards of the Coast. "
    "Magic: The Gathering and its card names and symbols are the property of Wizards of the Coast LLC."
)
SHORT_NOTICE = "Unofficial fan content, not approved or endorsed by Wizards of the Coast"
_ADDRESS = re.compile(r"(https?://[^\s<>]*[^\s<>.,;)])")


def _linked(text: str) -> str:
    parts = _ADDRESS.split("; ".join(text.splitlines()))
    return "".join(f"<{part}>" if at % 2 else escaped(part) for at, part in enumerate(parts))


def _credit(composer: Composer, pack: Pack) -> list[Block]:
    header = pack.header
    words = f"**{escaped(pack.title)}**"
    words += f" (rules version {escaped(header['version'])})" if header.get("version") else ""
    if header.get("author"):
        words += f", {'from the variant by' if header.get('source') else 'by'} {_linked(header['author'])}"
    words = words.removesuffix(".") + "."
    for label in ("source", "licence"):
        words += f" {label.title()}: {_linked(header[label]).removesuffix('.')}." if header.get(label) else ""
    nodes = [node for file in pack.files for node in file.declarations if isinstance(node, d.Entry)]
    prose = [member for node in nodes if node.word.text == "ruleset" for member in node.members]
    return [*parse_blocks(words), *composer.prose(prose)]


def credits(composer: Composer) -> list[Block]:
    packs = [pack for pack in reversed(composer.rules.packs) if pack.header]
    return [*(block for pack in packs for block in _credit(composer, pack)), *parse_blocks(NOTICE)]


def players_line(composer: Composer) -> str:
    fewest, most = composer.rules.players
    if not any(pack.header.get("players") for pack in composer.rules.packs):
        return ""
    return f"For {fewest} to {most} players" if most > fewest else f"For {most} player{'s' * (most != 1)}"


def titled_document(
    composer: Composer, pack: Pack, layout: Layout, blocks: Iterable[Block], subtitle: str = "", title: str = ""
) -> Document:
    authors = pack.header.get("author", "").splitlines()
    # A ruleset with a source retells somebody's work, and its words are not theirs.
    opening = "From the variant by" if pack.header.get("source") else "By"
    document = Document(
        title or pack.title,
        blocks,
        layout,
        subtitle or pack.header.get("subtitle", "") or players_line(composer),
        pack.header.get("version", ""),
        f"{opening} {listed(authors)}" if authors else "",
        authors,
        credits(composer) if layout in (Layout.BOOK, Layout.SUPPLEMENT, Layout.MODULE) else (),
    )
    return dressed(composer, pack, linked(composer, document))
