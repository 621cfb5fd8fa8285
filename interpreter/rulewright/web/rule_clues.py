"""Says what each `rule` is about. Most are backstage, so the reader looks for the prose that states them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from rulewright.compiler.program import Program
from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Ruleset
from rulewright.support.memos import cached_on_first_argument
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e

_WORDS_OF_CONTEXT = 3
_LINK = re.compile(r"\]\(<?#([^>)]+)")


class Clues(NamedTuple):
    name: str
    kind: str
    # The fixed words of its messages, and the fields and values that it reads.
    words: list[str]
    # The words that lead up to each place where prose quotes a value on which it depends.
    quotations: list[str]
    # The headings of the files that declare it.
    headings: list[str]
    # The heading that its own prose links to, which spares the guess.
    linked: str


@cached_on_first_argument
def clues_to_rules(program: Program) -> list[Clues]:
    """One for each name and kind. Kinds with a sheet come first, since a link that names no kind means the first."""
    rules, found = program.rules, []
    quoted = _quotations(rules)
    for kind in sorted(dict.fromkeys(rules.kinds.values()), key=lambda kind: not kind.has_note("with a sheet")):
        for entry in dict.fromkeys(rule.entry for rule in kind.rules):
            nodes = [rule.node for rule in kind.rules if rule.entry is entry]
            read = _names_in(nodes)
            said = [part for each in _within(nodes) if isinstance(each, e.Text) for part in each.parts]
            words = [part for part in said if isinstance(part, str)]
            words += [name for name in read if name != "name" and (kind.field(name) or name in rules.values)]
            quotations = [each for name in _with_formulas(kind, read) for each in quoted.get(name, ())]
            headings = _headings(rules, {node.place.file for node in nodes})
            link = _LINK.search(" ".join(part for part in said if isinstance(part, str)))
            found.append(Clues(entry.name, kind.name, words, quotations, headings, link[1] if link else ""))
    return found


def _within(node: object) -> Iterator[e.Node]:
    if isinstance(node, list):
        for each in node:
            yield from _within(each)
    elif isinstance(node, e.Node):
        yield node
        sort: type = type(node)
        yield from _within([getattr(node, field.name) for field in attrs.fields(sort)])


def _names_in(node: object) -> list[str]:
    return list(dict.fromkeys(each.text for each in _within(node) if isinstance(each, e.Word)))


def _with_formulas(kind: Kind, names: list[str]) -> list[str]:
    """The names, and those in the formulas that they stand for. Any further, and every rule reads everything."""
    formulas = [field.node for name in names if (field := kind.field(name)) and field.formula]
    return list(dict.fromkeys([*names, *_names_in(formulas)]))


def _quotations(rules: Ruleset) -> dict[str, list[str]]:
    found = defaultdict(list)
    for text in rules.quotes:
        for before, part in zip(text.parts, text.parts[1:], strict=False):
            if isinstance(before, str) and isinstance(part, e.Word) and part.text in rules.values:
                found[part.text].append(" ".join(before.split()[-_WORDS_OF_CONTEXT:]))
    return found


def _headings(rules: Ruleset, files: set[str]) -> list[str]:
    return [node.title for node in rules.contents if isinstance(node, d.Heading) and node.place.file in files]
