"""A pack's bases, declared before its text is known. That is most of the time that checking a small pack takes."""

from __future__ import annotations

from rulewright.checker.checking import check, declarer_of
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Catalogue
from rulewright.packs.merging import key_of
from rulewright.packs.sources import Sources
from rulewright.support.english import fold
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s

_CONTENT = (d.Extends, d.Heading, d.Backstage, s.Prose, d.Entry, d.Table)


class Foundation:
    """It serves once. The main pack of `sources` has one file, which is empty."""

    def __init__(self, sources: Sources, catalogue: Catalogue) -> None:
        self.sources = sources
        self._declarer = declarer_of(sources, {}, catalogue)

    def prepare_as(self, earlier: Program) -> None:
        """The next text will need much the same wording as the last."""
        self._declarer.context.entries.patterns.grammar.prepare_as(earlier.entries.patterns.grammar)

    def bears(self, file: d.File) -> bool:
        """Whether the file only adds content, under names of its own. Anything else could alter what is declared."""
        context, nodes = self._declarer.context, file.declarations
        if file.problems or file.offers or context.rules.errors or not all(type(node) in _CONTENT for node in nodes):
            return False
        entries = [node for node in nodes if isinstance(node, d.Entry)]
        members = [member for node in entries for member in (*node.members, *node.parameters)]
        kinds = [context.find_kind(node.word.text, node.place) for node in entries]
        return (
            all(type(member) in (d.Field, s.Prose) for member in members)
            and not any(key_of(node) in context.merger.positions for node in nodes)
            and not any(isinstance(each, d.Field) and each.label in ("also", "formerly") for each in members)
            and all(
                node.word.text == "ruleset"
                or (kind and not any(fold(node.name) in each.names for each in kind.lineage))
                for node, kind in zip(entries, kinds, strict=True)
            )
        )

    def built_on(self, file: d.File, text: str) -> Program:
        """What `build` would give."""
        context, pack = self._declarer.context, self.sources.main
        rules = context.rules
        pack.files, pack.texts[file.name], rules.texts[file.name] = [file], text, text
        rules.files[-1] = file
        nodes = context.merger.add(pack)
        rules.contents += nodes
        self._declarer.declare_content(nodes)
        program = Program(context)
        check(context, [each for each in rules.packs if each.bundled])
        return program
