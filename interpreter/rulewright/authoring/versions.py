"""One version of a ruleset, retold in its own words so that it can be set beside another."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from rulewright.model.code import Effect, Routine
from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Entry, RuleFailure, as_text
from rulewright.packs.merging import Key, key_of
from rulewright.support.english import spaced
from rulewright.support.problems import Mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import Node, Text
from rulewright.syntax.layout import Line, split_lines

# What can go wrong in working out a value that needs a game, or whose rules have errors.
NO_VALUE = (RuleFailure, Mistake, AttributeError, TypeError, LookupError, ArithmeticError, RecursionError)


class Version:
    """One ruleset, with the means to retell its declarations."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self._lines: dict[str, dict[int, Line]] = {}

    @cached_property
    def named(self) -> dict[Key, Node]:
        return {key: node for node in self.rules.contents if (key := key_of(node)) and key[0] != "example"}

    def line(self, node: Node) -> Line | None:
        """The line on which a node starts, with what stands under it."""
        file = node.place.file
        if file not in self._lines:
            tops = split_lines(file, self.rules.texts.get(file, ""), lambda problem: None)
            self._lines[file] = {line.number: line for top in tops for line in (top, *top.descendants())}
        return self._lines[file].get(node.place.line)

    def wording(self, node: Node) -> str:
        """Its lines as one sentence, with no identifiers."""
        line = self.line(node)
        return spaced(_run_on(line)).removeprefix("change ").rstrip(".") if line else ""

    def prose(self, nodes: Iterable[Node], this: object = None) -> str:
        """The prose among some nodes, with what it quotes filled in."""
        texts = [node.text for node in nodes if isinstance(node, s.Prose)]
        return "\n\n".join(self._filled(text, this) for text in texts)

    def _filled(self, text: Text, this: object) -> str:
        if text in self.rules.quotes and (parts := self.value(self.rules.quotes[text], this)) is not None:
            return "".join(map(as_text, parts))
        return "".join(part if isinstance(part, str) else spaced(getattr(part, "text", "…")) for part in text.parts)

    def value(self, routine: Routine | None, *arguments: object) -> Any:
        """What a routine gives outside a game, or None if it gives no one value there."""
        try:
            if routine is None or self.rules.effects.of_routine(routine) != Effect.PURE:
                return None
            return self.rules.evaluate(routine, *arguments)
        except NO_VALUE:
            return None

    def formula(self, node: d.Formula | d.Slot) -> str:
        if node in self.rules.contents and node.name in self.rules.settings:
            return self.rules.settings[node.name]
        value = node.value if isinstance(node, d.Formula) else node.default
        # A field that a pack gives a new default keeps its place, and its default has the pack's.
        written = self.wording(value or node)
        if value is None:
            return re.sub(r"^[^:(]*(?:\([^)]*\))?[^:]*:?", "", written, count=1).strip()
        return re.sub(r"^[^=]*?=\s*|^\w[\w ]*? to (?![^=]*=)", "", written, count=1)

    def field(self, entry: Entry, name: str) -> Any:
        try:
            return getattr(entry, name)
        except NO_VALUE:
            return None


def _run_on(line: Line) -> str:
    text = " ".join(line.text.split())
    for position, child in enumerate(child for child in line.children if not child.is_prose):
        text += f"{';' if position and not text.endswith((':', ',')) else ''} {_run_on(child)}"
    return text
