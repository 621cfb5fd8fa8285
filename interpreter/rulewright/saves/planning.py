"""An upgrade that has been asked for, and the phases that it must wait out."""

from __future__ import annotations

from typing import Any

import attrs

from rulewright.model.ruleset import Phase, Ruleset
from rulewright.packs.sources import Sources
from rulewright.runtime.machine import Machine
from rulewright.runtime.phases import running
from rulewright.saves.editions import Edition
from rulewright.support.english import fold
from rulewright.syntax import declarations as d
from rulewright.syntax.expressions import Node
from rulewright.syntax.steps import Prose


@attrs.define
class Plan:
    # As they were given, so that the plan can be made again.
    sources: Sources
    settings: dict[str, str]
    edition: Edition
    # Why the game has not moved yet, in words for the table.
    delay: str = ""
    has_waited: bool = False
    _is_rewritten: dict[tuple[Ruleset, str], bool] = attrs.field(factory=dict, init=False)

    def must_wait(self, g: Machine) -> bool:
        """Whether the game is in a phase that the new rules want finished first, and whose ruleset has changed."""
        new = self.edition.program.rules
        for old in running(g.stack):
            phase = new.phases.get(fold(old.name))
            if phase is None or phase not in new.finished_before_upgrading:
                continue
            if (key := (g.rules, old.name)) not in self._is_rewritten:
                self._is_rewritten[key] = _code_behind(g.rules, old) != _code_behind(new, phase)
            if self._is_rewritten[key]:
                self.has_waited = True
                self.delay = "The upgrade is waiting: the game under way finishes on the save's own rules."
                return True
        return False


def account_of_upgrade(notes: list[str]) -> list[str]:
    return ["The game has moved to the new rules.", *(notes or ["Nothing in them has changed."])]


def _code_behind(rules: Ruleset, phase: Phase) -> list[Any]:
    """That of the ruleset that declares a phase, whichever packs change it."""
    declaring = (
        pack
        for pack in rules.packs
        for file in pack.files
        for node in file.declarations
        if isinstance(node, d.Phase) and node.name == phase.name
    )
    pack = next(declaring, rules.pack_of(phase.node.place))
    return _code([node for file in pack.files for node in file.declarations])


def _code(nodes: list[Any]) -> list[Any]:
    """Equal for rules that differ only in layout, comments, prose, examples and the header."""
    return [_parts(node) if isinstance(node, Node) else repr(node) for node in nodes if not _is_aside(node)]


def _parts(node: Node) -> list[Any]:
    values = (value for name, value in node.fields().items() if name != "place")
    return [type(node), *(_code(value) if isinstance(value, list) else repr(value) for value in values)]


def _is_aside(node: object) -> bool:
    is_header = isinstance(node, d.Entry) and node.word.text == "ruleset"
    return is_header or isinstance(node, Prose | d.Heading | d.Backstage | d.Example)
