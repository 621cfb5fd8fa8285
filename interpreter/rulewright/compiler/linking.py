"""Compiles routines on first use, and gives their code the few names that it may see."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from rulewright.compiler.failures import FILE_NAME
from rulewright.compiler.states import FunctionWriter
from rulewright.model.code import Effect, Routine
from rulewright.model.ruleset import Phrase, Ruleset
from rulewright.support.problems import Place, RulesError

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
    places: list[Place]

    @property
    def watched(self) -> frozenset[str]: ...
    @property
    def read_by_holding(self) -> frozenset[str]: ...
    @property
    def throw_event(self) -> Phrase | None: ...


class Linker:
    """With `can_pause` off, nothing is compiled to states: that is for games in which no person is asked."""

    def __init__(self, program: Facts, can_pause: bool, wrap: Wrap | None = None) -> None:
        self.program = program
        self.can_pause = can_pause
        self.explaining = wrap is not None
        self.code = OnDemand(self._compile)
        # For each function: its routine, the state after each named step, and the locals that it keeps.
        self.layouts: dict[Function, tuple[Routine, dict[str, int], list[str]]] = {}
        self._wrap = wrap
        self._globals: dict[str, Any] = {"__builtins__": {}}
        self._names: dict[int, str] = {}

    @property
    def watched(self) -> frozenset[str]:
        return self.program.watched

    @property
    def read_by_holding(self) -> frozenset[str]:
        return self.program.read_by_holding

    @property
    def rolls_are_heard(self) -> bool:
        return self.program.throw_event is not None

    def routine_pauses(self, routine: Routine) -> bool:
        return self.can_pause and Effect.PAUSES in self.program.rules.effects.of_routine(routine)

    def pauses(self, call: Any) -> bool:
        return self.program.rules.effects.pauses(call)

    def constant(self, value: Any) -> str:
        if id(value) not in self._names:
            name = self._names[id(value)] = f"k{len(self._names)}"
            self._globals[name] = value
        return self._names[id(value)]

    def routine(self, routine: Routine) -> str:
        if id(routine) not in self._names:
            name = self._names[id(routine)] = f"r{len(self._names)}"
            self._globals[name] = lambda *arguments: self.code[routine](*arguments)
        return self._names[id(routine)]

    def line_for(self, place: Place) -> int:
        """Generated code's line numbers are positions in a list of places, since it mixes files."""
        places = self.program.places
        if places[-1] != place:
            places.append(place)
        return len(places) - 1

    def _compile(self, routine: Routine) -> Function:
        rules, name = self.program.rules, self.routine(routine)
        known = len(rules.problems)
        writer = FunctionWriter(self, routine)
        module = ast.Module([writer.definition(name)], [])
        if len(rules.problems) > known and rules.errors:
            raise RulesError(rules.errors, rules.texts)
        exec(compile(ast.fix_missing_locations(module), FILE_NAME, "exec"), self._globals)
        function: Function = self._globals[name]
        self.layouts[function] = routine, writer.sites, list(writer.locals)
        if self._wrap:
            function = self._globals[name] = self._wrap(routine, function)
        return function
