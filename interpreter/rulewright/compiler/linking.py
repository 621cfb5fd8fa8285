"""Compiles routines on first use, and gives their code the few names that it may see."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from rulewright.checker.context import Context
from rulewright.compiler.failures import FILE_NAME
from rulewright.compiler.metering import metered
from rulewright.compiler.noting import noting_reads
from rulewright.compiler.states import FunctionWriter
from rulewright.model.code import Body, Routine
from rulewright.model.ruleset import Phrase, Ruleset
from rulewright.runtime.machine import Checks
from rulewright.support.problems import Place, Problem, RulesError

Function = Callable[..., Any]
Wrap = Callable[[Routine, Function], Function]
Key = TypeVar("Key")
Value = TypeVar("Value")


class OnDemand(dict[Key, Value]):
    def __init__(self, make: Callable[[Key], Value]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._make(key)
        return value


class Facts(Protocol):
    rules: Ruleset
    context: Context
    places: list[Place]
    meters_all: bool

    @property
    def watched(self) -> frozenset[str]: ...
    @property
    def read_by_holding(self) -> frozenset[str]: ...
    @property
    def noted_fields(self) -> frozenset[str]: ...
    @property
    def throw_event(self) -> Phrase | None: ...
    @property
    def checks(self) -> Checks | None: ...


def _located(module: ast.Module) -> ast.Module:
    """`ast.fix_missing_locations` in a third of the time, for trees in which only statements have lines."""
    pending: list[tuple[Any, int]] = [(node, 1) for node in module.body]
    while pending:
        node, line = pending.pop()
        fields = vars(node)
        line = fields.get("lineno", line)
        for child in fields.values():
            if type(child) is list:
                pending += [(each, line) for each in child if isinstance(each, ast.AST)]
            elif isinstance(child, ast.AST) and child._attributes + child._fields:
                pending.append((child, line))
        if node._attributes:
            fields.update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return module


class Linker:
    """With `can_pause` off, nothing is compiled to states. `notes_reads` is for values that are to be kept."""

    def __init__(
        self, program: Facts, can_pause: bool = True, wrap: Wrap | None = None, notes_reads: bool = False
    ) -> None:
        self.program = program
        self.effects = program.rules.effects
        self.can_pause = can_pause
        self.notes_reads = notes_reads
        self.noted_fields = frozenset() if can_pause or notes_reads else program.noted_fields
        self.explaining = wrap is not None
        self.code = OnDemand(self._link)
        # For each function: its routine, the state after each named step, and the locals that it keeps.
        self.layouts: dict[Function, tuple[Routine, dict[str, int], list[str]]] = {}
        self._wrap = wrap
        self._globals: dict[str, Any] = {"__builtins__": {}}
        self._names: dict[int | Routine, str] = {}
        self._bodies: dict[Routine, Body] = {}

    @property
    def watched(self) -> frozenset[str]:
        return self.program.watched

    @property
    def read_by_holding(self) -> frozenset[str]:
        return self.program.read_by_holding

    @property
    def notices_changes(self) -> bool:
        return self.program.checks is not None

    @property
    def rolls_are_heard(self) -> bool:
        return self.program.throw_event is not None

    def constant(self, value: Any) -> str:
        if id(value) not in self._names:
            name = self._names[id(value)] = f"k{len(self._names)}"
            self._globals[name] = value
        return self._names[id(value)]

    def routine(self, routine: Routine) -> str:
        if routine not in self._names:
            name = self._names[routine] = f"r{len(self._names)}"
            self._globals[name] = self._placeholder(routine)
        return self._names[routine]

    def _placeholder(self, routine: Routine) -> Function:
        return lambda *arguments: self.code[routine](*arguments)

    def line_for(self, place: Place) -> int:
        """Generated code's line numbers are positions in a list of places, since it mixes files."""
        places = self.program.places
        if places[-1] != place:
            places.append(place)
        return len(places) - 1

    def _link(self, routine: Routine) -> Function:
        function = self._compile(routine, self.body_of(routine))
        if self._wrap:
            function = self._wrap(routine, function)
        self._globals[self.routine(routine)] = function
        return function

    def body_of(self, routine: Routine) -> Body:
        if routine not in self._bodies:
            rules = self.program.rules
            known, body = len(rules.problems), routine.body
            self._stop_at_new_errors(known)
            pack = rules.file_packs.get(routine.place.file)
            is_trusted = pack and pack.bundled and not self.program.meters_all
            body = noting_reads(body) if self.notes_reads else body
            self._bodies[routine] = body if is_trusted else metered(body, routine.place)
        return self._bodies[routine]

    def _stop_at_new_errors(self, known: int) -> None:
        rules = self.program.rules
        if len(rules.problems) > known and rules.errors:
            raise RulesError(rules.errors, rules.texts)

    def _compile(self, routine: Routine, body: Body) -> Function:
        name, known = self.routine(routine), len(self.program.rules.problems)
        writer = FunctionWriter(self, routine, body)
        module = ast.Module([writer.definition(name)], [])
        # Writing it can check the routines that it calls.
        self._stop_at_new_errors(known)
        try:
            compiled = compile(_located(module), FILE_NAME, "exec")
        except SyntaxError:
            problem = Problem("too-large", routine.place, "this has too many loops in loops", "move some into a verb")
            raise RulesError([problem], self.program.rules.texts) from None
        defined: dict[str, Function] = {}
        exec(compiled, self._globals, defined)
        self.layouts[defined[name]] = routine, writer.sites, list(writer.locals)
        return defined[name]
