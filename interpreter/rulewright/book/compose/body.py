"""Turns a run of declarations into a book's blocks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from rulewright.book.compose import changes, effects, modules, procedures, scenes
from rulewright.book.compose.composer import Composer, titled
from rulewright.book.compose.entries import entry_blocks, is_bare, members_of, shown_lines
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
from rulewright.model.tables import Table
from rulewright.model.values import Entry
from rulewright.packs.namespace import bare
from rulewright.support.english import fold, plural
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


class Body:
    def __init__(self, composer: Composer, nodes: Sequence[e.Node]) -> None:
        self.composer = composer
        self.nodes = nodes
        entries = entries_among(composer, nodes)
        self.maps = {entry: places for entry in entries if (places := modules.places_from(composer, entry))}
        self.places = {place for places in self.maps.values() for place in places}
        self.handouts = [entry for entry in entries if entry.kind_.has_note("on a page of its own")]
        for places in self.maps.values():
            fresh = [entry for entry in entries if entry in places and entry not in composer.numbers]
            composer.numbers |= {entry: number for number, entry in enumerate(fresh, 1)}
        lines = (line for place in composer.numbers for line in shown_lines(composer, place))
        self._in_scenes = {line.value for line in lines if isinstance(line.value, Table)}
        self._title = ""

    def blocks(self, heads_kinds: bool = False) -> list[Block]:
        """`heads_kinds` gives each kind of entry a heading."""
        blocks: list[Block] = []
        is_in_scene = False
        for sort, group in groupby((node for node in self.nodes if not self._stands_elsewhere(node)), _sort):
            nodes = list(group)
            entries = entries_among(self.composer, nodes)
            is_in_scene &= not any(isinstance(node, d.Heading) for node in nodes)
            if sort == "change":
                blocks += self._changes(nodes)
            elif sort:
                is_story = any(entry in self.places or entry in self.maps for entry in entries)
                printed = self._entries(nodes, sort)
                has_blocks = not all(isinstance(block, NameList) for block in printed)
                if has_blocks and not is_story and sort != "ruling" and (heads_kinds or is_in_scene):
                    blocks.append(Heading(2, titled(plural(sort) if entries[1:] else sort)))
                    is_in_scene = False
                is_in_scene |= any(entry in self.places for entry in entries)
                blocks += printed
            else:
                blocks += [block for node in nodes for block in self.one(node)]
        return blocks

    def handout_pages(self) -> list[Block]:
        return [block for entry in self.handouts for block in entry_blocks(self.composer, entry)]

    def _stands_elsewhere(self, node: e.Node) -> bool:
        defined = self.composer.rules.defined_by.get(node)
        if isinstance(node, d.Table):
            return defined in self._in_scenes and not self.composer.rules.pack_of(node.place).bundled
        return isinstance(node, d.Entry) and defined in self.handouts

    def _entries(self, nodes: list[e.Node], word: str) -> list[Block]:
        """Entries of one kind. Those that are only a name are listed together."""
        blocks: list[Block] = []
        printed = [block for node in nodes for block in self.one(node)]
        for are_names, group in groupby(printed, lambda block: isinstance(block, StatBlock) and is_bare(block)):
            run = list(group)
            names = [block.name for block in run if isinstance(block, StatBlock)]
            if not are_names:
                blocks += run
            elif not self.composer.is_module:
                blocks.append(NameList(names, titled(plural(word) if names[1:] else word)))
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
                self._title = node.title
                return [Heading(min(node.level, 3), node.title, terms=node.title)]
            case s.Prose():
                return composer.prose([node])
            case d.Entry():
                return self._entry(entry) if (entry := entry_of(composer, node)) else []
            case d.Table() if defined:
                composer.tables_told.add(defined)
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
        if entry in self.maps:
            is_named = fold(entry.name) == fold(self._title)
            name = entry.name if len(self.maps) > 1 and not is_named else "" if is_named else "Synopsis"
            return modules.synopsis(composer, entry, self.maps[entry], self.handouts, name)
        return scenes.scene(composer, entry) if entry in self.places else entry_blocks(composer, entry)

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
