"""Sets aside the fields, formulas and kinds' own verbs whose names another pack has taken."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.model.ruleset import Pack
from rulewright.packs.namespace import Namespace, labelled
from rulewright.support.english import singulars
from rulewright.support.problems import Place
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import Node, altered

_SLOT_NAME = re.compile(r"(?<!\\)\((\w+)\s*:")


class _Member(NamedTuple):
    """`at` is the position of its declaration in the contents. An `inner` one is an entry's or a pattern's own."""

    name: str
    kind: str
    node: Node
    at: int
    pack: Pack
    inner: bool = False


def method_key(node: d.Verb) -> str:
    words = (getattr(piece, "text", "this") for piece in node.phrase.pieces)
    return " ".join("_" if word == "this" else word for word in words)


class Namesakes:
    """Two members are namesakes if one thing could have both. A top-level `let` is a member of the game."""

    def __init__(self, namespace: Namespace, contents: list[Node | None]) -> None:
        self.namespace, self.contents = namespace, contents
        self._members: dict[str, list[_Member]] = {}
        # The positions of the declarations that have fields of a kind.
        self._blocks: list[int] = []
        self._kinds: dict[str, d.Kind] = {}
        self._lineages: dict[tuple[str, Place], list[str]] = {}

    def settle(self, pack: Pack, start: int) -> list[int]:
        """For the pack whose declarations stand in the contents from `start` on. Gives the positions it renames."""
        self._blocks += [at for at, node in enumerate(self.contents[start:], start) if type(node) in (d.Kind, d.Has)]
        self._kinds = {node.name: node for at in self._blocks if isinstance(node := self.contents[at], d.Kind)}
        self._lineages.clear()
        shared, renamed = {}, []
        for member in self._declared(pack, start):
            namesakes = self._members.setdefault(member.name, [])
            namesakes.append(member)
            if namesakes[0].pack is not pack:
                shared[member.name] = namesakes
        for namesakes in shared.values():
            if not any(map(self._may_yield, namesakes)):
                continue
            firsts = [member for member in namesakes if not self._is_override(member, namesakes)]
            for new in [member for member in firsts if member.pack is pack]:
                for old in [member for member in firsts if member.pack is not pack and self._are_kin(member, new)]:
                    loser = self.namespace.loser(old.node.place, new.node.place)
                    member, rival = (old, new) if loser == old.node.place else (new, old)
                    if loser and not member.inner and member in namesakes:
                        self._set_aside(member, rival)
                        namesakes.remove(member)
                        renamed.append(member.at)
        return renamed

    def _may_yield(self, member: _Member) -> bool:
        if member.inner or member.pack not in self.namespace.marking:
            return False
        owner = "" if member.node is self.contents[member.at] else member.kind
        return self.namespace.yields(member.node.place, next(labelled([member.node], owner))[0])

    def _declared(self, pack: Pack, start: int) -> Iterator[_Member]:
        for at, whole in enumerate(self.contents[start:], start):
            if whole in self.namespace.rules.outlines:
                continue
            node = whole.declaration if isinstance(whole, d.Change) else whole
            if isinstance(whole, d.Formula):
                yield _Member(whole.name, "game", whole, at, pack)
            elif isinstance(node, d.Kind | d.Has):
                kind = node.name if isinstance(node, d.Kind) else node.kind
                for each in node.members:
                    if isinstance(each, d.Verb) and not each.changes and whole is node:
                        yield _Member(method_key(each), kind, each, at, pack)
                    elif isinstance(each, d.Slot) or (isinstance(each, d.Formula) and _declares(each, whole is node)):
                        yield _Member(each.name, kind, each, at, pack)
            elif isinstance(node, d.Entry | d.Pattern):
                kind = (node.word if isinstance(node, d.Entry) else node.kind).text
                yield from (_Member(name, kind, each, at, pack, True) for name, each in _own_fields(node))

    def _lineage(self, member: _Member) -> list[str]:
        if (key := (member.kind, member.node.place)) not in self._lineages:
            self._lineages[key] = self._lineage_from(*key)
        return self._lineages[key]

    def _lineage_from(self, word: str, place: Place) -> list[str]:
        lineage: list[str] = []
        while True:
            spellings = [
                each for one in (word, *singulars(word)) for each in self.namespace.spellings("kind", one, place)
            ]
            kind = next((self._kinds[each] for each in spellings if each in self._kinds), None)
            if kind is None or kind.name in lineage:
                return lineage
            lineage.append(kind.name)
            word, place = kind.parent.text if kind.parent else "game" if kind.name == "game" else "thing", kind.place

    def _are_kin(self, one: _Member, other: _Member) -> bool:
        mine, theirs = self._lineage(one), self._lineage(other)
        return bool(mine and theirs) and (
            (mine[0] in theirs and not one.inner) or (theirs[0] in mine and not other.inner)
        )

    def _is_override(self, member: _Member, namesakes: Sequence[_Member]) -> bool:
        """Whether it only gives afresh what its kind inherits."""
        above = self._lineage(member)[1:]
        return not isinstance(member.node, d.Slot) and any(
            not other.inner
            and self._lineage(other)[:1] in ([kind] for kind in above)
            and (other.pack is member.pack or not self.namespace.yields(other.node.place))
            for other in namesakes
        )

    def _set_aside(self, member: _Member, rival: _Member) -> None:
        node = member.node
        sort = "method" if isinstance(node, d.Verb) else "word"
        name = self.namespace.set_aside(sort, member.name, node.place, rival.node.place)

        def renamed(each: Node) -> Node:
            if isinstance(each, d.Verb) and each.place == node.place:
                return altered(each, phrase=each.phrase.set_aside(name.removeprefix(member.name)))
            if isinstance(each, d.Slot | d.Formula) and each.name == member.name:
                return altered(each, name=name)
            if isinstance(each, d.Kind | d.Has):
                return altered(each, members=list(map(renamed, each.members)))
            return altered(each, declaration=renamed(each.declaration)) if isinstance(each, d.Change) else each

        # What a `change kind` added has been merged into its kind by now.
        holders = [at for at in self._blocks if node in getattr(self.contents[at], "members", ())]
        for at in {member.at, *holders}:
            if whole := self.contents[at]:
                self.contents[at] = renamed(whole)


def _declares(formula: d.Formula, is_new_block: bool) -> bool:
    return formula.manner in ("let", "holds") or (is_new_block and not formula.manner)


def _own_fields(node: d.Entry | d.Pattern) -> Iterator[tuple[str, Node]]:
    yield from ((each.name, each) for each in node.members if isinstance(each, d.Formula) and _declares(each, False))
    if isinstance(node, d.Entry):
        yield from ((each.name, each) for each in node.parameters)
    else:
        yield from ((name, each) for each in node.templates for name in _SLOT_NAME.findall(each.text))
