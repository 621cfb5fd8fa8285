"""Spells out the lines of an entry that do not name one field, so that all else sees only ordinary fields.

Those are a label that gives several fields at once, and a pasted list with no label.
"""

from __future__ import annotations

from collections.abc import Iterator

from rulewright.model.ruleset import Pack, Ruleset
from rulewright.support.english import listed, singulars, spaced
from rulewright.support.problems import Problem
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import Node, altered
from rulewright.syntax.layout import as_word
from rulewright.syntax.steps import Unreadable


class Labels:
    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self._short: set[str] = set()
        self._blocks: list[tuple[Pack, d.Kind | d.Has, bool]] = []

    def spelt_out(self, pack: Pack, nodes: list[Node]) -> list[Node]:
        """A pack's declarations. Its bases' must have been given already."""
        inner = [node.declaration if type(node) is d.Change else node for node in nodes]
        for whole, node in zip(nodes, inner, strict=True):
            if isinstance(node, (d.Kind, d.Has)):
                self._blocks.append((pack, node, whole is node and type(node) is d.Kind))
                self._short.update(each.label for each in node.members if type(each) is d.ShortLabel)
        used = {each.label for node in inner if type(node) is d.Entry for each in node.members if type(each) is d.Field}
        unusual = {label for label in used if label in self._short or "/" in label or not label}
        result = list(nodes)
        for at, node in enumerate(inner if unusual else ()):
            if type(node) is d.Entry and any(type(each) is d.Field and each.label in unusual for each in node.members):
                own = self._members_of_kind(pack, node.word.text)
                entry = altered(node, members=self._members(node.members, own))
                result[at] = entry if nodes[at] is node else altered(nodes[at], declaration=entry)
        return result

    def _members_of_kind(self, pack: Pack, word: str) -> list[Node]:
        """With those that it inherits, and those that other blocks add."""
        blocks = [(node, is_first) for owner, node, is_first in self._blocks if pack.builds_on(owner)]
        kinds = {node.name: node for node, is_first in blocks if is_first and isinstance(node, d.Kind)}
        lineage: list[str] = []
        while (name := next((each for each in (word, *singulars(word)) if each in kinds), "")) and name not in lineage:
            lineage.append(name)
            word = parent.text if (parent := kinds[name].parent) else ""
        return [
            member
            for name in lineage
            for node, _ in blocks
            if name == (node.name if isinstance(node, d.Kind) else node.kind)
            for member in node.members
        ]

    def _members(self, members: list[Node], own: list[Node]) -> list[Node]:
        names = {each.name for each in own if isinstance(each, d.Slot | d.Formula)}
        decks = [each.name for each in own if isinstance(each, d.Slot) and each.type and each.type.word == "deck"]
        shorts = {each.label: [part.text for part in each.parts] for each in own if isinstance(each, d.ShortLabel)}
        result: list[Node] = []
        for member in members:
            if not isinstance(member, d.Field) or member.label in names:
                result.append(member)
            elif not member.label:
                _add_list(result, member, names, decks)
            else:
                parts = shorts.get(member.label.replace("/", "")) or member.label.split("/")
                result += self._parted(member, parts) if len(parts) > 1 and names.issuperset(parts) else [member]
        return result

    def _parted(self, field: d.Field, labels: list[str]) -> Iterator[Node]:
        values = field.lines[0].text.split("/") if len(field.lines) == 1 else []
        if len(values) != len(labels) or not all(map(str.strip, values)):
            message = f"this line gives {listed(map(spaced, labels))}"
            hint = f"write {len(labels)} values with / between them, or give each a line of its own"
            self.rules.report(Problem("bad-value", field.lines[0].place if field.lines else field.place, message, hint))
            yield Unreadable(field.place)
            return
        start = 0
        for label, value in zip(labels, values, strict=True):
            yield d.Field(field.place, label, [field.lines[0].part(start, start + len(value))])
            start += len(value) + 1


def _add_list(members: list[Node], pasted: d.Field, names: set[str], decks: list[str]) -> None:
    """It carries on the deck above it, or is the kind's only deck. A heading that names a field starts that field."""
    above = members[-1] if members else None
    if isinstance(above, d.Field) and above.label in decks:
        members[-1] = field = altered(above, lines=list(above.lines))
    else:
        members.append(field := d.Field(pasted.place, decks[0] if len(set(decks)) == 1 else "", []))
    for line in pasted.lines:
        if line.text.endswith(":") and (label := as_word(line.text[:-1])) in names:
            if not field.lines:
                members.pop()
            members.append(field := d.Field(line.place, label, []))
        else:
            field.lines.append(line)
