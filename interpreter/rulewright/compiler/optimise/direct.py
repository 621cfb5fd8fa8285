"""Links the code for games in which no person is asked, and compiles it again where it is called often."""

from __future__ import annotations

import contextlib
from collections import Counter
from functools import cached_property, partial
from types import FunctionType
from typing import Any

from rulewright.compiler.linking import Facts, Function, Linker, OnDemand
from rulewright.compiler.optimise.fusing import fused
from rulewright.compiler.optimise.inlining import Callee, as_callee, inlined
from rulewright.model import code as c
from rulewright.model.code import Const, Routine
from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Phase
from rulewright.model.values import Entry
from rulewright.support.errors import RulewrightError

# Compiling a routine again costs about as much as this many calls of it will save.
HOT = 400


def _on_first_call(*arguments: Any, link: Function) -> Any:
    return link()(*arguments)


class DirectLinker(Linker):
    """A routine is one function for good, whose code is swapped: so tables and callers need no updating."""

    def __init__(self, program: Facts, optimises: bool, notes_reads: bool = False) -> None:
        super().__init__(program, can_pause=False, notes_reads=notes_reads)
        self._optimises = optimises
        self._calls: Counter[Routine] = Counter()
        self._callees: OnDemand[Routine, Callee | None] = OnDemand(
            lambda each: as_callee(self.body_of(each), each.place)
        )
        self._methods: dict[tuple[str, frozenset[Kind]], dict[Kind, Function]] = {}
        # For each strategy, each phase fused with it.
        self.fused = OnDemand(self._fused_with)

    @cached_property
    def noting_code(self) -> OnDemand[Routine, Function]:
        return DirectLinker(self.program, self._optimises, notes_reads=True).code

    def _fused_with(self, strategy: Entry | None) -> OnDemand[Phase, Function]:
        return OnDemand(lambda phase: self.code[fused(self.program.context, strategy, phase, self.notices_changes)])

    def _placeholder(self, routine: Routine) -> Function:
        function = FunctionType(_on_first_call.__code__, self._globals)
        function.__kwdefaults__ = {"link": lambda: self.code[routine]}
        return function

    def _function(self, routine: Routine) -> Function:
        function: Function = self._globals[self.routine(routine)]
        return function

    def _link(self, routine: Routine) -> Function:
        body = self.body_of(routine)
        if self._optimises:
            counted = c.Do(routine.place, c.Invoke(Const(partial(self._count, routine)), ()))
            body = body._replace(statements=[counted, *body.statements])
        return self._swap(routine, body)

    def _swap(self, routine: Routine, body: c.Body) -> Function:
        function = self._function(routine)
        function.__code__ = self._compile(routine, body).__code__
        function.__kwdefaults__ = None
        return function

    def _count(self, routine: Routine, g: object) -> None:
        self._calls[routine] += 1
        if self._calls[routine] == HOT:
            # Code that has grown too deep for Python stays as it was.
            with contextlib.suppress(RulewrightError, RecursionError):
                self._swap(routine, inlined(self, routine))

    def callee(self, routine: Routine) -> Callee | None:
        """A routine that has seldom been called is not worth writing into another."""
        is_warm = self._calls[routine] > HOT // 20 or (routine.is_checked and routine.constant)
        return self._callees[routine] if is_warm else None

    def methods(self, call: c.Dispatch) -> dict[Kind, Function]:
        if (key := (call.key, call.kinds)) not in self._methods:
            methods = self._methods[key] = {}

            def add(kind: Kind) -> None:
                methods[kind] = self._function(kind.methods[call.key])

            for kind in call.kinds:
                kind.for_each_in_family(add)
        return self._methods[key]
