"""Turns a run of declarations into a book's blocks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from rulewright.book.compose import changes, effects, maps, procedures
from rulewright.book.compose.composer import Composer, titled
from rulewright.book.compose.entries import is_bare, members_of, stat_block
from rulewright.book.compose.grids import board_diagram
from rulewright.book.compose.nouns import common
from rulewright.book.compose.outline import entries_among, entry_of
from rulewright.book.compose.phrasing import Voice
from rulewright.book.compose.sentences import as_blocks, steps
from rulewright.book.compose.tables import table_blocks
from rulewright.book.document import (
    Block,
    Callout,
    CalloutStyle,
    Heading,
    ItemList,
    NameList,
    Paragraph,
    StatBlock,
)
from rulewright.book.prose import parse_text
from rulewright.checker.literals import segments
from rulewright.model.values import Entry
from rulewright.packs.namespace import bare
from rulewright.support.english import plural
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


class Body:
    def __init__(self, composer: Composer, nodes: Sequence[e.Node]) -> None:
        self.composer = composer
        self.nodes = nodes
        self.maps = {
            entry: places for entry in entries_among(composer, nodes) if (places := maps.places_from(composer, entry))
        }
        self.places = {place for places in self.maps.values() for place in places}

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for sort, group in groupby(self.nodes, _sort):
            nodes = list(group)
            if sort == "change":
                blocks += self._changes(nodes)
            elif sort:
                blocks += self._entries(nodes, sort)
            else:
                blocks += [block for node in nodes for block in self.one(node)]
        return blocks

    def _entries(self, nodes: list[e.Node], word: str) -> list[Block]:
        """Entries of one kind. Those that are only a name are listed together."""
        blocks: list[Block] = []
        printed = [block for node in nodes for block in self.one(node)]
        for are_names, group in groupby(printed, lambda block: isinstance(block, StatBlock) and is_bare(block)):
            run = list(group)
            names = [block.name for block in run if isinstance(block, StatBlock)]
            blocks += [NameList(names, titled(plural(word) if names[1:] else word))] if are_names else run
        return blocks

    def _changes(self, nodes: list[e.Node]) -> list[Block]:
        earlier = changes.before(self.composer, self.composer.rules.pack_of(nodes[0].place))
        blocks: list[Block] = []
        lines: list[str] = []
        for node in [*nodes, None]:
            afresh = None
            if isinstance(node, d.Remove):
                lines.append(changes.removal(node))
            elif isinstance(node, d.Change):
                told, afresh = changes.change(self.composer, node, earlier)
                lines += told
            if lines and (afresh or node is None):
                blocks.append(ItemList(Paragraph(parse_text(line)) for line in lines))
                lines = []
            blocks += self.one(afresh) if afresh else []
        return blocks

    def one(self, node: e.Node) -> list[Block]:
        with self.composer.at(node.place):
            return self._declaration(node)

    def _declaration(self, node: e.Node) -> list[Block]:
        composer, voice = self.composer, Voice(self.composer)
        defined = composer.rules.defined_by.get(node)
        match node:
            case d.Heading():
                return [Heading(min(node.level, 3), node.title, terms=node.title)]
            case s.Prose():
                return composer.prose([node])
            case d.Entry():
                return self._entry(entry) if (entry := entry_of(composer, node)) else []
            case d.Table() if defined:
                return table_blocks(composer, defined)
            case d.Priority() if defined:
                return [procedures.priority(composer, defined)]
            case d.Phase() if defined:
                return [procedures.phase(composer, defined)]
            case d.Example() if defined:
                return procedures.example(composer, defined)
            case d.Strategy():
                return [procedures.strategy(composer, node)]
            case d.Formula(manner="setting"):
                return [procedures.setting(composer, node)]
            case d.Formula():
                return composer.prose(node.prose) or effects.formula(voice, node)
            case d.Has():
                return procedures.starting_state(composer, node)
            case d.Kind():
                return self._kind(node)
            case d.Verb() | d.Event():
                return effects.verb(voice, node)
            case s.StartAt():
                return as_blocks(steps(voice, [node]))
        return effects.effects(voice, [node])

    def _entry(self, entry: Entry) -> list[Block]:
        composer, kind = self.composer, entry.kind_.public.name
        if kind == "ruling":
            prose = composer.prose(members_of(composer, entry), entry)
            return [Callout(CalloutStyle.RULING, prose, entry.name, composer.anchor(entry), f"{entry.name} (ruling)")]
        if kind == "board":
            return [*composer.prose(members_of(composer, entry), entry), board_diagram(composer, entry)]
        block = stat_block(composer, entry, read_aloud=entry in self.places)
        return [block, maps.map_of(composer, entry, self.maps[entry])] if entry in self.maps else [block]

    def _kind(self, node: d.Kind) -> list[Block]:
        """What a player needs of a kind: its prose, its listed names, its formulas and its rules."""
        composer, members = self.composer, effects.on_stage(node.members)
        voice = Voice(composer).naming("this", common(bare(node.name), "the"))
        lines = [line for each in members if isinstance(each, d.Field) for line in each.lines]
        names = [name.text.strip('."') for line in lines for name in segments(line)]
        blocks = composer.prose(members)
        blocks += [NameList(names, titled(plural(node.name)))] if names else []
        for each in members:
            if isinstance(each, d.Formula):
                blocks += composer.prose(each.prose) or effects.formula(voice, each)
        return blocks + effects.effects(voice, members)


def _sort(node: e.Node) -> str:
    if isinstance(node, d.Change | d.Remove):
        return "change"
    return node.word.text if isinstance(node, d.Entry) else ""
