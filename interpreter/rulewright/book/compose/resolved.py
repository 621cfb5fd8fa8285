"""What the checker made of the code that is printed. A bundled pack's code is not checked until it is needed."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import Any

from rulewright.checker import expressions, functions
from rulewright.checker.context import Context
from rulewright.checker.names import Member
from rulewright.checker.phrases import Match
from rulewright.checker.scope import Scope
from rulewright.model.code import Const, Native, Routine
from rulewright.model.kinds import Action, Field
from rulewright.model.ruleset import Priority
from rulewright.model.types import Type
from rulewright.support.problems import Mistake, Place
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e

NOT_CONSTANT = object()


def inner(node: e.Expression) -> e.Expression:
    return inner(node.inner) if isinstance(node, e.Group) else node


class Resolved:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._found = context.resolutions

    @cached_property
    def _routines(self) -> dict[Place, Routine]:
        """The first that stands at each place."""
        return {routine.place: routine for routine in reversed(self.context.rules.routines.values())}

    def check(self, node: e.Node) -> None:
        """Check a declaration's own code, or a field's starting value, before it is told."""
        routines = [self._routines.get(node.place)]
        match node:
            case d.Action():
                # Its offer and its body stand at one place.
                actions = [each for each in self.context.rules.actions if each.place == node.place]
                routines += [each.body for each in actions]
            case d.Formula(value=e.Expression() as value):
                # It may give a stored field another starting value.
                routines.append(self._routines.get(value.place))
            case d.Layer():
                routines += [each.body for each in self.context.layered(node) if isinstance(each, Action)]
            case d.Forbid():
                routines += [each.offer for each in self.context.actions(node.action.text, node.place)]
        for routine in filter(None, routines):
            _ = routine.body

    def check_value(self, value: e.Expression) -> None:
        """For a top-level formula that a change may have replaced, and that may name what has been removed."""
        with suppress(Mistake):
            expressions.check(Scope.of(self.context, "formula"), value)

    def check_quotes(self, text: e.Text) -> None:
        if routine := self.context.rules.quotes.get(text):
            _ = routine.body

    def member(self, node: e.Expression) -> Member | None:
        """The field or the formula that a word, a dot or a call reads."""
        node = inner(node)
        node = node.callee if isinstance(node, e.Call) else node
        word = node.field if isinstance(node, e.Get) else node
        return self._found.members.get(word) if isinstance(word, e.Word) else None

    def field(self, node: e.Expression) -> Field | None:
        member = self.member(node)
        return member.field if member else None

    def type(self, node: e.Expression) -> Type | None:
        if value := self._found.values.get(node):
            return value.type
        # What a step changes is never read, so only its field is known.
        field = self.field(node)
        return field.type if field else None

    def constant(self, node: e.Expression) -> Any:
        value = self._found.values.get(node)
        return value.code.value if value and isinstance(value.code, Const) else NOT_CONSTANT

    def is_pure(self, node: e.Expression) -> bool:
        """Whether working it out neither rolls nor asks, however deep in the formulas that it calls."""
        value = self._found.values.get(node)
        return value is None or not self.context.rules.effects.of(value.code)

    def is_cell(self, word: e.Word) -> bool:
        """Whether a bare word is a column of the row that `it` is."""
        value = self._found.values.get(word)
        return value is not None and isinstance(value.code, Native) and value.code.name == "cell"

    def function(self, node: e.Node) -> str:
        """The built-in function that a node calls, if it does."""
        if isinstance(node, e.Call) and isinstance(node.callee, e.Word) and not self.member(node):
            return node.callee.text if node.callee.text in functions.NAMES else ""
        return ""

    def priority(self, node: e.Best) -> Priority | None:
        return self._found.priorities.get(node)

    def match(self, used: e.Phrase) -> Match | None:
        return self._found.phrases.get(used.place)
