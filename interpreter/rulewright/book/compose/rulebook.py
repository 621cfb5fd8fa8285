"""Chooses what a ruleset prints as: a rulebook, a supplement, a module or sheets."""

from __future__ import annotations

from rulewright.book.compose.blank_sheets import blank_sheet
from rulewright.book.compose.body import Body
from rulewright.book.compose.composer import Composer, items_of
from rulewright.book.compose.credits import titled_document
from rulewright.book.compose.entries import entry_blocks, has_deck, has_sheet, is_bare, named_entries, shown_lines
from rulewright.book.compose.grids import board_diagram
from rulewright.book.compose.modules import places_from
from rulewright.book.compose.outline import (
    declarations,
    entries_among,
    is_pack,
    outline,
    printed_packs,
)
from rulewright.book.compose.players_copy import for_the_players, without_secrets
from rulewright.book.compose.sheets import sheets
from rulewright.book.compose.tables import table_blocks
from rulewright.book.document import Block, Document, Heading, Layout, StatBlock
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


def own_scenes(composer: Composer) -> list[Entry]:
    """The scenes of the adventures that the user has written."""
    packs = [pack for pack in printed_packs(composer.rules, full=False) if not pack.bundled]
    entries = entries_among(composer, (node for pack in packs for node in declarations(composer, pack)))
    places = {place for entry in entries for place in places_from(composer, entry)}
    return [entry for entry in entries if entry in places]


def rulebook(composer: Composer, full: bool = False) -> Document:
    rules = composer.rules
    if not full and (owners := sheet_entries(composer)):
        return sheets(composer, composer.program.ready_bench(), owners)
    packs = printed_packs(rules, full)
    nodes = outline(composer, packs)
    is_supplement = packs[0] is rules.main and is_pack(rules)
    if composer.for_players:
        nodes = for_the_players(composer, nodes) if is_supplement and not full else without_secrets(composer, nodes)
    body = Body(composer, nodes)
    composer.is_module = is_supplement and bool(body.maps)
    has_no_headings = not any(isinstance(node, d.Heading) for node in nodes)
    kinds = {entry.kind_.public for entry in entries_among(composer, nodes) if entry.kind_.public.name != "ruling"}
    blocks = _without_bare_headings(body.blocks(heads_kinds=is_supplement and has_no_headings and len(kinds) > 1))
    boards = [entry for entry in entries_among(composer, body.nodes) if entry.kind_.public.name == "board"]
    mats: list[Block] = [board_diagram(composer, board, full_page=True) for board in boards]
    mats += body.handout_pages()
    if is_supplement:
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
    if body.maps and not composer.for_players:
        blocks = [*blocks, *_borrowed(composer, body, packs)]
    subtitle = main.header.get("subtitle") or f"A {'module' if body.maps else 'supplement'} for {bases}"
    subtitle += ": the players’ copy" * (composer.for_players and bool(body.maps))
    layout = Layout.MODULE if body.maps else Layout.SUPPLEMENT
    return titled_document(composer, main, layout, [*blocks, *mats], subtitle, title)


def _without_bare_headings(blocks: list[Block]) -> list[Block]:
    """A heading may have had only a table or a handout under it, which is printed elsewhere."""
    kept: list[Block] = []
    for block in reversed(blocks):
        following = kept[-1] if kept else Heading(1, "")
        match block, following:
            case Heading(number=0, level=level), Heading(number=0, level=next_level) if next_level <= level:
                pass
            case _:
                kept.append(block)
    return kept[::-1]


def _is_played_with(entry: Entry) -> bool:
    """Whether it is more than a term of the rules."""
    return has_deck(entry) or any(field.is_wording for field in entry.kind_.stored.values())


def _borrowed(composer: Composer, body: Body, packs: list[Pack]) -> list[Block]:
    """The entries and tables of other packs that a module names, so that it can be run by itself."""
    rules, own = composer.rules, entries_among(composer, body.nodes)
    named = dict.fromkeys(each for entry in own for each in named_entries(composer, entry, in_decks=False))
    shown = (
        each for place in composer.numbers for line in shown_lines(composer, place) for each in items_of(line.value)
    )
    named |= dict.fromkeys(
        each for each in shown if isinstance(each, Entry) and each in composer.nodes and has_deck(each)
    )
    others = [each for each in named if rules.pack_of(rules.places[each]) not in packs and each not in body.places]
    met = {each for place in body.places for each in named_entries(composer, place)}
    others = [each for each in others if each in met or _is_played_with(each)]
    blocks: list[Block] = [
        block
        for each in others
        for block in entry_blocks(composer, each)
        if not (isinstance(block, StatBlock) and is_bare(block))
    ]
    values = [getattr(entry, name) for entry in own for name in rules.written[entry]]
    for table in dict.fromkeys(each for value in values if isinstance(value, Table) for each in value.reachable):
        if rules.pack_of(table.node.place) not in packs and table not in composer.tables_told:
            blocks += table_blocks(composer, table)
    return [Heading(1, "From the rulebook"), *blocks] if blocks else []
