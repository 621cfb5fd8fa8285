"""What has changed between two rulesets, as a page."""

from __future__ import annotations

from rulewright.authoring.diff import Difference
from rulewright.book.document import (
    Block,
    Callout,
    CalloutStyle,
    Document,
    Heading,
    ItemList,
    Layout,
    Paragraph,
    Picture,
    Table,
    plain,
)
from rulewright.book.prose import parse_blocks, parse_symbols
from rulewright.book.tree import rewrite
from rulewright.model.ruleset import Pack
from rulewright.support.english import spaced
from rulewright.support.errors import RulewrightError


def house_rules(old: Pack, new: Pack, topics: dict[str, list[Difference]]) -> Document:
    blocks: list[Block] = []
    for topic, group in topics.items():
        blocks += [Heading(2, topic), *(block for difference in group for block in _told(difference))]
    before, after = (f"{pack.title} {pack.header.get('version', '')}".strip() for pack in (old, new))
    subtitle = f"How {after} differs from {before}" if after != before else f"Changes to {before}"
    return Document("House rules", blocks or Paragraph("The rules are the same."), Layout.SUPPLEMENT, subtitle)


def _told(difference: Difference) -> list[Block]:
    lines = [Paragraph(parse_symbols(line)) for line in difference.lines]
    rows = [[parse_symbols(cell) for cell in row] for row in difference.rows[1:]]
    headings = [spaced(cell.partition(":")[0]) for row in difference.rows[:1] for cell in row]
    return [
        Paragraph(parse_symbols(difference.sentence)),
        *([Callout(CalloutStyle.QUOTE, _quoted(difference.prose))] if difference.prose else []),
        *([ItemList(lines)] if lines else []),
        *([Table(headings, rows)] if rows else []),
    ]


def _quoted(prose: str) -> tuple[Block, ...]:
    """A picture is only named, and Markdown that a book would refuse is shown as it is written."""
    try:
        blocks = parse_blocks(prose)
    except RulewrightError:
        return (Paragraph(parse_symbols(prose)),)
    return rewrite(blocks, lambda x: f"{plain(x.text)} ({x.name})".strip() if isinstance(x, Picture) else x)
