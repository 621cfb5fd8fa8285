"""One scene of an adventure, with all that the game master needs to run it."""

from __future__ import annotations

import attrs

from rulewright.book.compose.composer import Composer, escaped, is_empty, items_of
from rulewright.book.compose.effects import effects
from rulewright.book.compose.entries import members_of, secrets, shown_lines, stat_block, voice_of, wording_blocks
from rulewright.book.compose.figures import grid_of
from rulewright.book.compose.modules import leads_on, numbered, outline_of, ways_on
from rulewright.book.compose.tables import table_blocks
from rulewright.book.document import Block, Callout, CalloutStyle, Heading, Paragraph, StatBlock, Strong, Table, plain
from rulewright.book.prose import parse_text
from rulewright.model import tables
from rulewright.model.values import Entry, Wording
from rulewright.support.english import listed
from rulewright.views.shows import ShowLine

# A longer table is printed at its first scene alone.
_ROWS_REPEATED = 8


def scene(composer: Composer, place: Entry) -> list[Block]:
    number, outline = composer.numbers.get(place, 0), outline_of(composer, place)
    blocks: list[Block] = [Heading(2, place.name, composer.anchor(place), place.name, number, outline)]
    if prose := composer.prose(members_of(composer, place), place):
        blocks.append(Callout(CalloutStyle.READ_ALOUD, prose))
    blocks += secrets(composer, place)
    groups: dict[str, list[ShowLine]] = {"": []}
    for line in shown_lines(composer, place):
        if not is_empty(line.value) and not leads_on(place, line.value):
            groups.setdefault(line.group, []).append(line)
    for title, lines in groups.items():
        blocks += _group(composer, place, title, lines)
    blocks += effects(voice_of(composer, place), members_of(composer, place))
    ways = [
        _labelled(way.label, listed((numbered(composer, each) for each in way.targets), "or"))
        for way in ways_on(composer, place)
    ]
    return [*blocks, Callout(CalloutStyle.WAYS, ways)] if ways else blocks


def _labelled(label: str, markdown: str) -> Paragraph:
    return Paragraph(parse_text(f"**{escaped(label)}:** {markdown}" if label else markdown))


def _group(composer: Composer, place: Entry, title: str, lines: list[ShowLine]) -> list[Block]:
    if grid := grid_of(composer, title, lines):
        return [_with_ratings(composer, place, grid)]
    inside = [block for line in lines if not isinstance(line.value, tables.Table) for block in _line(composer, line)]
    below = [block for line in lines if isinstance(line.value, tables.Table) for block in _table(composer, line.value)]
    style = CalloutStyle.BOSS if any(isinstance(each, StatBlock) for each in inside) else CalloutStyle.BOX
    return [*([Callout(style, inside, title)] if title and inside else inside), *below]


def _line(composer: Composer, line: ShowLine) -> list[Block]:
    if isinstance(line.value, Wording):
        first, *rest = wording_blocks(line.value)
        return [Paragraph([Strong(f"{line.label}:"), " ", *first.text]) if line.label else first, *rest]
    if not line.label and all(isinstance(each, Entry) for each in items_of(line.value)):
        return [attrs.evolve(stat_block(composer, each), anchor="", terms=()) for each in items_of(line.value)]
    return [_labelled(line.label, composer.value(line.value, page=True))]


def _table(composer: Composer, table: tables.Table) -> list[Block]:
    is_first = table not in composer.tables_told
    composer.tables_told.add(table)
    if not is_first and len(table.shape.lines) > _ROWS_REPEATED:
        return [Paragraph(parse_text(f"See {composer.link(table, True)}."))]
    blocks = table_blocks(composer, table)
    return blocks if is_first else [attrs.evolve(b, anchor="", terms=()) for b in blocks if isinstance(b, Table)]


def _with_ratings(composer: Composer, place: Entry, grid: Table) -> Table:
    ratings = {str(size): rating for size, rating in composer.ratings.get(place.name, {}).items()}
    if not ratings or grid.header[0] != ("Players",):
        return grid
    rows = [(*row, str(ratings.get(plain(row[0]), ""))) for row in grid.rows]
    return attrs.evolve(grid, header=(*grid.header, "Party\u00a0wins"), rows=rows, is_wide=False)
