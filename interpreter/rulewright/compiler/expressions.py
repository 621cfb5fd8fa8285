"""Checked expressions as Python `ast` nodes. A user's text is only ever a constant or a plain name."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from typing import Any, Protocol

from rulewright.checker.names import is_plain
from rulewright.compiler.guarding import GUARDED_READS, only_thing
from rulewright.compiler.shortcuts import ATOMS, SHORTCUTS, without_wording
from rulewright.model import code as c
from rulewright.model.code import Code, Routine
from rulewright.model.dice import Dice
from rulewright.model.effects import Effects
from rulewright.runtime.library import LIBRARY

LOAD, STORE = ast.Load(), ast.Store()
_ARITHMETIC = {"+": ast.Add(), "-": ast.Sub()}
_COMPARISONS = {
    "<": ast.Lt(), "<=": ast.LtE(), ">": ast.Gt(), ">=": ast.GtE(), "==": ast.Eq(), "is": ast.Is(), "in": ast.In(),
}  # fmt: skip
_DIRECT = {"announce": "announce_directly"}
# These only read their list, so it need not be made into a tuple for them.
_READ_ONLY = {
    "count", "not_empty", "any", "all", "sum", "first", "last", "highest", "lowest", "sorted", "tally",
    "keep_highest", "keep_lowest", "flatten", "distinct",
}  # fmt: skip


class Linker(Protocol):
    """Gives generated code a global name for each object and routine that it uses."""

    explaining: bool
    can_pause: bool
    noted_fields: frozenset[str]
    effects: Effects

    @property
    def rolls_are_heard(self) -> bool: ...
    def constant(self, value: Any) -> str: ...
    def routine(self, routine: Routine) -> str: ...


def local(name: str) -> str:
    # The prefix keeps a ruleset's words apart from the generated code's own.
    return f"v_{name}"


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, LOAD)


def attribute(value: ast.expr, field: str) -> ast.Attribute:
    return ast.Attribute(value, field, LOAD)


def call(function: ast.expr, *arguments: ast.expr) -> ast.Call:
    return ast.Call(function, list(arguments), [])


class Translator:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker

    def constant(self, value: Any) -> ast.expr:
        is_literal = value is None or type(value) in (bool, int, str)
        return ast.Constant(value) if is_literal else name(self.linker.constant(value))

    def of(self, code: Code) -> ast.expr:
        match code:
            case c.Local():
                return name(local(code.name))
            case c.Const():
                return self.constant(code.value)
            case c.Attribute():
                return attribute(self.subject(code.subject, code.name in GUARDED_READS), code.name)
            case c.Machine():
                return name("g")
            case c.Native():
                return self._native(code)
            case c.Operation(operator=operator) if operator in _ARITHMETIC:
                return ast.BinOp(self.of(code.left), _ARITHMETIC[operator], self.of(code.right))
            case c.Operation():
                return self._comparison(code)
            case c.Call():
                return self._call(code.routine, code.arguments)
            case c.Dispatch():
                return self._dispatch(code)
            case c.Invoke():
                return call(self.of(code.function), name("g"), *map(self.of, code.arguments))
            case c.Not():
                return ast.UnaryOp(ast.Not(), self.test(code.operand))
            case c.Choose():
                return self._choice(code, self.of)
            case c.Items():
                return ast.Tuple([self.of(item) for item in code.items], LOAD)
            case c.At():
                return ast.Subscript(self.of(code.subject), self.of(code.key), LOAD)
        return call(self.constant(tuple), self.sequence(code))

    def subject(self, code: Code, is_guarded: bool) -> ast.expr:
        """What a field is read from or stored in."""
        subject = self.of(code)
        return call(self.constant(only_thing), subject) if is_guarded and code is not c.MACHINE else subject

    def test(self, code: Code) -> ast.expr:
        """Something that is true or false to Python as the condition is."""
        if isinstance(code, c.Native) and code.name == "not_empty":
            return self.sequence(code.arguments[0])
        return self._choice(code, self.test) if isinstance(code, c.Choose) else self.of(code)

    def sequence(self, code: Code) -> ast.expr:
        """The items of a list, for something that only goes through them."""
        if isinstance(code, c.Native) and code.name == "as_tuple":
            return self.of(code.arguments[0])
        if not isinstance(code, c.Gather):
            return self.of(code)
        loops = [
            ast.comprehension(
                ast.Name(local(each.name), STORE),
                self.sequence(each.source),
                list(map(self.test, each.conditions)),
                0,
            )
            for each in code.clauses
        ]
        return ast.ListComp(self.of(code.element), loops)

    def _comparison(self, code: c.Operation) -> ast.expr:
        left, right = self.of(code.left), (self.sequence if code.operator == "in" else self.of)(code.right)
        is_literal = any(isinstance(side, ast.Constant) and side.value is not None for side in (left, right))
        return ast.Compare(
            left, [_COMPARISONS["==" if is_literal and code.operator == "is" else code.operator]], [right]
        )

    def _choice(self, code: c.Choose, translate: Callable[[Code], ast.expr]) -> ast.expr:
        if code.otherwise is c.NO:
            return ast.BoolOp(ast.And(), [translate(code.condition), translate(code.then)])
        if code.then is c.YES:
            return ast.BoolOp(ast.Or(), [translate(code.condition), translate(code.otherwise)])
        return ast.IfExp(self.test(code.condition), translate(code.then), translate(code.otherwise))

    def _native(self, code: c.Native) -> ast.expr:
        if code.name == "new_list":
            return ast.List([], LOAD)
        if code.name == "note_read":
            return call(attribute(name("g"), "note_read"), self.of(code.arguments[1]))
        if code.name in SHORTCUTS and all(isinstance(each, ATOMS) for each in code.arguments):
            return self.of(SHORTCUTS[code.name](*code.arguments))
        if not self.linker.can_pause:
            code = without_wording(code, self.linker.effects)
        translate = self.sequence if code.name in _READ_ONLY else self.of
        function = code.name if self.linker.can_pause else _DIRECT.get(code.name, code.name)
        general = call(self.constant(LIBRARY[function]), *map(translate, code.arguments))
        match code:
            case c.Native("roll_dice", (_, c.Const(Dice(terms=((1, sides, 1, ""),), bonus=0)), _)) if not (
                self.linker.can_pause or self.linker.rolls_are_heard
            ):
                draw = attribute(name("g"), "draw")
                face = call(self.constant(math.floor), ast.BinOp(call(draw), ast.Mult(), ast.Constant(sides)))
                return ast.IfExp(draw, ast.BinOp(face, ast.Add(), ast.Constant(1)), general)
            case c.Native("roll_dice", (_, c.Native("dice", (c.Const(1), c.Native("as_dice", (sides,)))), roller)):
                return call(self.constant(LIBRARY["roll_die"]), name("g"), self.of(sides), self.of(roller))
        return general

    def _call(self, routine: Routine, arguments: tuple[Code, ...]) -> ast.expr:
        if not arguments and not self.linker.explaining and routine.constant:
            return self.constant(routine.constant.value)
        return call(name(self.linker.routine(routine)), name("g"), *map(self.of, arguments))

    def _dispatch(self, code: c.Dispatch) -> ast.expr:
        versions = self.linker.effects.callees(code)
        if len(versions) == 1 and not self.linker.effects.is_open(code):
            return self._call(versions[0], code.arguments)
        arguments = list(map(self.of, code.arguments))
        if not is_plain(code.arguments[0]):
            return call(self.constant(_dispatch), name("g"), ast.Constant(code.key), *arguments)
        methods = attribute(attribute(self.of(code.arguments[0]), "kind_"), "methods")
        function = ast.Subscript(
            attribute(name("g"), "code"), ast.Subscript(methods, ast.Constant(code.key), LOAD), LOAD
        )
        return call(function, name("g"), *arguments)


def _dispatch(g: Any, key: str, this: Any, *arguments: Any) -> Any:
    return g.code[this.kind_.methods[key]](g, this, *arguments)
