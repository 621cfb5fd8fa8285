"""Chooses what a ruleset prints as: a rulebook, a supplement, a module or sheets."""

from __future__ import annotations

from rulewright.book.compose.blank_sheets import blank_sheet
from rulewright.book.compose.body import Body
from rulewright.book.compose.composer import Composer
from rulewright.book.compose.credits import titled_document
from rulewright.book.compose.entries import has_sheet, is_bare, named_entries, stat_block
from rulewright.book.compose.grids import board_diagram
from rulewright.book.compose.outline import (
    declarations,
    entries_among,
    is_pack,
    outline,
    printed_packs,
)
from rulewright.book.compose.sheets import sheets
from rulewright.book.compose.tables import table_blocks
from rulewright.book.document import Block, Document, Heading, Layout
from rulewright.model.ruleset import Pack
from rulewright.model.tables import Table
from rulewright.model.values import Entry
from rulewright.support.english import listed
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s

# With fewer chapters than this, a title page, contents and an index would outweigh the rules.
_FEWEST_CHAPTERS = 3


def sheet_entries(composer: Composer) -> list[Entry]:
    """The main ruleset's entries with a sheet, if it has nothing else but what they carry."""
    nodes = list(declarations(composer, composer.rules.main, backstage=True))
    beside = d.Entry | d.Extends | d.Example | d.Heading | d.Backstage | s.Prose
    entries = entries_among(composer, nodes)
    owners = [entry for entry in entries if has_sheet(entry)]
    carried = list(owners)
    for entry in carried:
        carried += [named for named in dict.fromkeys(named_entries(composer, entry)) if named not in carried]
    return owners if all(isinstance(node, beside) for node in nodes) and set(entries) <= set(carried) else []


def rulebook(composer: Composer, full: bool = False) -> Document:
    rules = composer.rules
    if not full and (owners := sheet_entries(composer)):
        return sheets(composer, composer.program.ready_bench(), owners)
    packs = printed_packs(rules, full)
    body = Body(composer, outline(composer, packs))
    blocks = body.blocks()
    boards = [entry for entry in entries_among(composer, body.nodes) if entry.kind_.public.name == "board"]
    mats: list[Block] = [board_diagram(composer, board, full_page=True) for board in boards]
    if packs[0] is rules.main and is_pack(rules):
        return _supplement(composer, body, blocks, mats, packs)
    is_book = sum(isinstance(block, Heading) and block.level == 1 for block in blocks) >= _FEWEST_CHAPTERS
    for kind in dict.fromkeys(rules.kinds.values()) if is_book else ():
        if "with a sheet" in kind.notes and rules.pack_of(kind.place) in packs:
            blocks += blank_sheet(composer, kind)
    added = listed(pack.title for pack in packs[1:])
    layout = Layout.BOOK if is_book else Layout.SUPPLEMENT
    return titled_document(composer, packs[0], layout, [*blocks, *mats], f"With {added}" if added else "")


def _supplement(composer: Composer, body: Body, blocks: list[Block], mats: list[Block], packs: list[Pack]) -> Document:
    main = composer.rules.main
    bases = listed(base.title for base in main.bases[1:])
    title = next(iter(body.maps)).name if len(body.maps) == 1 and "title" not in main.header else ""
    if body.maps:
        blocks = [*blocks, *_borrowed(composer, body, packs)]
    subtitle = main.header.get("subtitle") or f"A {'module' if body.maps else 'supplement'} for {bases}"
    return titled_document(composer, main, Layout.SUPPLEMENT, [*blocks, *mats], subtitle, title)


def _borrowed(composer: Composer, body: Body, packs: list[Pack]) -> list[Block]:
    """The entries and tables of other packs that a module names, so that it can be run by itself."""
    rules, own = composer.rules, entries_among(composer, body.nodes)
    named = dict.fromkeys(each for entry in own for each in named_entries(composer, entry))
    others = [each for each in named if rules.pack_of(rules.places[each]) not in packs and each not in body.places]
    blocks: list[Block] = [block for each in others if not is_bare(block := stat_block(composer, each))]
    values = [getattr(entry, name) for entry in own for name in rules.written[entry]]
    for table in dict.fromkeys(value for value in values if isinstance(value, Table)):
        if rules.pack_of(table.node.place) not in packs:
            blocks += table_blocks(composer, table)
    return [Heading(1, "From the rulebook"), *blocks] if blocks else []
