"""A checked ruleset with its code, each routine compiled the first time that it is called."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar

from rulewright.checker.context import Context
from rulewright.compiler.failures import FILE_NAME, as_rules_error
from rulewright.compiler.shortcuts import fused
from rulewright.compiler.states import FunctionWriter
from rulewright.model.code import Routine
from rulewright.model.kinds import Kind, Trigger
from rulewright.model.ruleset import Phase, Phrase
from rulewright.model.values import Entry, RuleFailure
from rulewright.runtime import things
from rulewright.runtime.chance import Chance
from rulewright.runtime.machine import PAUSED, Machine
from rulewright.support import limits
from rulewright.support.problems import NOWHERE, Place, RulesError

Function = Callable[..., Any]


Key = TypeVar("Key")
Value = TypeVar("Value")


class _OnDemand(dict[Key, Value]):
    def __init__(self, make: Callable[[Key], Value]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._make(key)
        return value


class Program:
    def __init__(self, context: Context, wrap: Callable[[Routine, Function], Function] | None = None) -> None:
        """`wrap` stands between each routine and its callers, to explain a value."""
        self.context = context
        self.rules = context.rules
        self.effects = self.rules.effects
        self.explaining = wrap is not None
        self.code = _OnDemand(self._compile)
        self.templates: dict[Kind, Any] = {}
        self.boards: dict[Entry, Any] = {}
        # For each function: its routine, the state after each named step, and the locals that it keeps.
        self.layouts: dict[Function, tuple[Routine, dict[str, int], list[str]]] = {}
        self._shortcuts: dict[Entry, _OnDemand[Phase, Function | None]] = {}
        self._wrap = wrap
        # Generated code gets no builtins: only what the linker hands it.
        self._globals: dict[str, Any] = {"__builtins__": {}}
        self._names: dict[int, str] = {}
        self._places: list[Place] = [NOWHERE]
        self._bench: Machine | None = None
        self.rules.evaluate = self._evaluate

    @cached_property
    def watched(self) -> frozenset[str]:
        """The fields whose change can alter what is lent."""
        names = {field.name for field in self.context.holding}
        for field in self.context.holding:
            for routine in field.owner.versions(field.name) if field.formula and field.owner else ():
                names |= self.effects.fields_read(routine)
        return frozenset(names)

    @cached_property
    def throw_event(self) -> Phrase | None:
        """The event of a roll, unless nothing in these rules could be listening for it."""
        kinds = [self.rules.kinds["game"], *self.rules.kinds["thing"].family()]
        triggers = [hook for kind in kinds for hook in kind.own_hooks if isinstance(hook, Trigger)]
        return self.rules.events[0] if any("rolled" in trigger.routine.name for trigger in triggers) else None

    def shortcuts(self, strategy: Entry) -> Mapping[Phase, Function | None]:
        def make(phase: Phase) -> Function | None:
            routine = fused(self.context, strategy, phase)
            return self.code[routine] if routine else None

        if strategy not in self._shortcuts:
            self._shortcuts[strategy] = _OnDemand(make)
        return self._shortcuts[strategy]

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
        if self._places[-1] != place:
            self._places.append(place)
        return len(self._places) - 1

    def _compile(self, routine: Routine) -> Function:
        name = self.routine(routine)
        known = len(self.rules.problems)
        writer = FunctionWriter(self, routine)
        module = ast.Module([writer.definition(name)], [])
        if len(self.rules.problems) > known and self.rules.errors:
            raise RulesError(self.rules.errors, self.rules.texts)
        exec(compile(ast.fix_missing_locations(module), FILE_NAME, "exec"), self._globals)
        function: Function = self._globals[name]
        self.layouts[function] = routine, writer.sites, list(writer.locals)
        if self._wrap:
            function = self._globals[name] = self._wrap(routine, function)
        return function

    @property
    def bench(self) -> Machine:
        """A game that is set up and never begun, in which to work out what the rules say by themselves."""
        if self._bench is None:
            bench = self._bench = Machine(self, Chance(0, asks_for_dice=True))
            things.set_up(bench, self.rules.players[0])
        return self._bench

    def ready_bench(self) -> Machine:
        try:
            return self.bench
        except Exception as error:
            raise self.failure(error) from None

    def _evaluate(self, routine: Routine, *arguments: Any) -> Any:
        bench = self.bench
        bench.fuel = limits.STEPS_PER_ANSWER
        value = self.code[routine](bench, *arguments)
        if value is PAUSED:
            raise RuleFailure("this rolls or asks, so it has no one value")
        return value

    def evaluate(self, routine: Routine, *arguments: Any) -> Any:
        try:
            return self._evaluate(routine, *arguments)
        except Exception as error:
            raise self.failure(error) from None

    def failure(self, error: Exception) -> Exception:
        return as_rules_error(error, self._places, self.rules)
