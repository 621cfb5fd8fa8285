"""Rewrites a routine that is called often into one that does the same, in the same order, with fewer calls.

Its callees are written into it, its lists are built by plain loops, and whatever it reads from a known
entry is read now. So the tree of patterns behind a line of card text comes down to a few tests.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from rulewright.compiler.shortcuts import ATOMS, SHORTCUTS, announcement, folded, without_wording
from rulewright.model import code as c
from rulewright.model.code import MACHINE, NO, NONE, YES, Body, Code, Const, Local, Routine, Statement, native
from rulewright.model.effects import Effects, parts
from rulewright.model.values import Thing
from rulewright.support.problems import Place

# In parts of code: the largest callee that is written in, and how much may be written into one routine.
_LARGEST_CALLEE = 160
_ROOM = 1200
_STATE = Local("the game")
# What each of these natives gives for an empty list.
_SUMMARIES: dict[str, Code] = {"count": Const(0), "sum": Const(0), "not_empty": NO, "any": NO, "all": YES}

# What each of a routine's own locals has become.
Names = dict[str, Code]


class Host(Protocol):
    effects: Effects

    def body_of(self, routine: Routine) -> Body: ...
    def callee(self, routine: Routine) -> Callee | None: ...
    def methods(self, call: c.Dispatch) -> dict[Any, Any]: ...


def inlined(host: Host, routine: Routine) -> Body:
    body, writer = host.body_of(routine), _Writer(host, routine.place)
    writer.emit(c.Assign(routine.place, _STATE.name, c.STATE))
    writer.steps(body.statements, {name: Local(name) for name in body.parameters}, _set_once(body))
    return body._replace(statements=writer.out)


class Callee(NamedTuple):
    """A routine as it can be written into another."""

    parameters: tuple[str, ...]
    steps: list[Statement]
    set_once: set[str]
    size: int


def as_callee(body: Body, place: Place) -> Callee | None:
    size = sum(1 for _ in parts(body.statements))
    if size > _LARGEST_CALLEE or body.collects:
        return None
    steps = _returning_last([*body.statements, c.Return(place, NONE)])
    return None if steps is None else Callee(body.parameters, steps, _set_once(body), size)


def _set_once(body: Body) -> set[str]:
    stores = (part.name for part in parts(body.statements) if isinstance(part, c.Assign | c.ForEach))
    return {name for name, times in Counter([*stores, *body.parameters]).items() if times == 1}


def _returns(code: Any) -> bool:
    return any(isinstance(part, c.Return) for part in parts(code))


def _always_returns(steps: list[Statement]) -> bool:
    return any(
        isinstance(step, c.Return)
        or (isinstance(step, c.If) and _always_returns(step.then) and _always_returns(step.otherwise))
        for step in steps
    )


def _returning_last(steps: list[Statement]) -> list[Statement] | None:
    """The same steps, with nothing left to do after any `Return`. None if that would take jumps."""
    for at, step in enumerate(steps):
        if isinstance(step, c.Return):
            return steps[: at + 1]
        if _returns(step):
            rest = steps[at + 1 :]
            if not isinstance(step, c.If):
                return None
            if len(rest) > 2 and not (_always_returns(step.then) or _always_returns(step.otherwise)):
                return None
            then, otherwise = _returning_last(step.then + rest), _returning_last(step.otherwise + rest)
            if then is None or otherwise is None:
                return None
            return [*steps[:at], step._replace(then=then, otherwise=otherwise)]
    return steps


class _Writer:
    """`value` gives code that must be used once, before anything else is emitted."""

    def __init__(self, host: Host, place: Place) -> None:
        self.host = host
        self.place = place
        self.out: list[Statement] = []
        self.room = _ROOM
        self.numbers = itertools.count()

    def emit(self, *statements: Statement) -> None:
        self.out += statements

    def apart(self, write: Any, *arguments: Any) -> tuple[list[Statement], Any]:
        """What something emits, kept aside, and what it gives."""
        outer, self.out = self.out, []
        try:
            return self.out, write(*arguments)
        finally:
            self.out = outer

    def fresh(self) -> Local:
        return Local(f"#{next(self.numbers)}")

    def kept(self, code: Code) -> Local:
        local = self.fresh()
        self.emit(c.Assign(self.place, local.name, code))
        return local

    def atom(self, code: Code) -> Code:
        return code if isinstance(code, ATOMS) else self.kept(code)

    # Statements

    def steps(self, steps: list[Statement], names: Names, set_once: set[str], result: Local | None = None) -> None:
        """In a callee that is being written in, a `Return` sets `result`."""
        for step in steps:
            self.place = place = step.place
            match step:
                case c.Assign():
                    value = self.value(step.value, names)
                    if isinstance(value, Const) and step.name in set_once:
                        names[step.name] = value
                    else:
                        self.emit(c.Assign(place, self._variable(step.name, names), value))
                case c.Store():
                    value, subject = self.values([step.value, step.subject], names)
                    self.emit(c.Store(place, subject, step.field, value))
                case c.If(otherwise=[]):
                    self.when(step.condition, names, partial(self.steps, step.then, names, set_once, result))
                case c.If():
                    condition = self.value(step.condition, names)
                    if isinstance(condition, Const):
                        self.steps(step.then if condition.value else step.otherwise, names, set_once, result)
                        continue
                    then = self.apart(self.steps, step.then, names, set_once, result)[0]
                    otherwise = self.apart(self.steps, step.otherwise, names, set_once, result)[0]
                    self.emit(c.If(place, condition, then, otherwise))
                case c.ForEach():
                    source, name = self.value(step.source, names), self._variable(step.name, names)
                    self.emit(c.ForEach(place, name, source, self.apart(self.steps, step.body, names, set_once)[0]))
                case c.While():
                    before, condition = self.apart(self.value, step.condition, names)
                    body = self.apart(self.steps, step.body, names, set_once)[0]
                    if before:
                        spent = [c.Do(place, native("spend", MACHINE))] if step.counted else []
                        leaving = c.If(place, condition, [], [c.Leave(place)])
                        self.emit(c.While(place, YES, [*before, leaving, *spent, *body], counted=False))
                    else:
                        self.emit(step._replace(condition=condition, body=body))
                case c.Again() | c.Leave():
                    self.emit(step)
                case c.Return() if result:
                    value = self.value(step.value, names)
                    self.emit(c.Assign(place, result.name, value))
                case _:
                    value = self.value(step.value, names)
                    if not (isinstance(step, c.Do) and isinstance(value, ATOMS)):
                        self.emit(step._replace(value=value))

    def when(self, condition: Code, names: Names, write: Callable[[], None]) -> None:
        """Each part of an `and` becomes a test of its own, so that no part's answer need be kept."""
        if isinstance(condition, c.Choose) and condition.otherwise is NO:
            self.when(condition.condition, names, partial(self.when, condition.then, names, write))
            return
        place = self.place
        if isinstance(condition, c.Call | c.Dispatch):
            call = self._resolved(condition, names)
            if (callee := self._callee(call)) and isinstance(only := callee.steps[0], c.Return):
                self.when(only.value, self._bound(callee, call.arguments), write)
                return
            value = self._call(call)
        else:
            value = self.value(condition, names)
        if not isinstance(value, Const):
            self.emit(c.If(place, value, self.apart(write)[0], []))
        elif value.value:
            write()

    def _variable(self, name: str, names: Names) -> str:
        variable = names.get(name) or names.setdefault(name, self.fresh())
        assert isinstance(variable, Local)
        return variable.name

    # Expressions

    def values(self, codes: Sequence[Code], names: Names) -> tuple[Code, ...]:
        values: list[Code] = []
        for code in codes:
            before, value = self.apart(self.value, code, names)
            if before:
                values = [self.atom(earlier) for earlier in values]
                self.emit(*before)
            values.append(value)
        return tuple(values)

    def value(self, code: Code, names: Names) -> Code:
        match code:
            case c.Local():
                return names[code.name]
            case c.Attribute(c.Machine(), "state"):
                return _STATE
            case c.Attribute():
                return folded(c.Attribute(self.value(code.subject, names), code.name))
            case c.Choose():
                return self._choice(code, names)
            case c.Operation():
                return folded(c.Operation(code.operator, *self.values([code.left, code.right], names)))
            case c.Not():
                return folded(c.Not(self.value(code.operand, names)))
            case c.At():
                return c.At(*self.values([code.subject, code.key], names))
            case c.Items():
                return c.Items(self.values(code.items, names))
            case c.Gather():
                return self._gathered(code, names)
            case c.Native():
                return self._native(without_wording(code, self.host.effects), names)
            case c.Call() | c.Dispatch():
                return self._call(self._resolved(code, names))
        return code

    def _choice(self, code: c.Choose, names: Names) -> Code:
        place = self.place
        match code:
            case c.Choose(then=c.Native("modified", (_, name, subject, given, base, *ways))) if base is code.otherwise:
                # Both branches need the unmodified value, so it is written once, before them.
                result = self.kept(self.value(base, names))
                modified = native("modified", MACHINE, name, *self.values([subject, given], names), result, *ways)
                self.emit(c.If(place, code.condition, [c.Assign(place, result.name, modified)], []))
                return result
        condition = self.value(code.condition, names)
        if isinstance(condition, Const):
            return self.value(code.then if condition.value else code.otherwise, names)
        (then, one), (otherwise, other) = (self.apart(self.value, each, names) for each in (code.then, code.otherwise))
        if not then and not otherwise:
            return c.Choose(condition, one, other)
        result = self.fresh()
        then.append(c.Assign(place, result.name, one))
        otherwise.append(c.Assign(place, result.name, other))
        self.emit(c.If(place, condition, then, otherwise))
        return result

    def _gathered(self, code: c.Gather, names: Names, summary: str = "") -> Code:
        """The list or, without making it, the native called `summary` of it."""
        place = self.place
        result = self.kept(_SUMMARIES[summary] if summary else native("new_list"))

        def take(names: Names) -> None:
            item = self.value(code.element, names)
            if summary == "sum":
                self.emit(c.Assign(place, result.name, c.Operation("+", result, item)))
            elif summary in ("any", "all"):
                found = c.Not(item) if summary == "all" else item
                self.emit(c.If(place, found, [c.Assign(place, result.name, Const(summary == "any"))], []))
            elif summary:
                self.atom(item)
                more = c.Operation("+", result, Const(1)) if summary == "count" else YES
                self.emit(c.Assign(place, result.name, more))
            else:
                self.emit(c.Yield(place, item, result.name))

        def loop(clauses: Sequence[c.Clause], conditions: Sequence[Code], names: Names) -> None:
            if conditions:
                self.when(conditions[0], names, partial(loop, clauses, conditions[1:], names))
            elif clauses:
                source, item = self.value(clauses[0].source, names), self.fresh()
                body = self.apart(loop, clauses[1:], clauses[0].conditions, {**names, clauses[0].name: item})[0]
                self.emit(c.ForEach(place, item.name, source, body))
            else:
                take(names)

        loop(code.clauses, (), names)
        return result if summary else native("as_tuple", result)

    def _native(self, code: c.Native, names: Names) -> Code:
        if code.name in _SUMMARIES and isinstance(code.arguments[0], c.Gather):
            return self._gathered(code.arguments[0], names, code.name)
        if code.name == "announce" and isinstance(given := code.arguments[-1], c.Items):
            values = tuple(self.atom(each) for each in self.values(given.items, names))
            own = {f"value {at}": value for at, value in enumerate(values)}
            self.steps(announcement(self.place, code.arguments[1], tuple(map(Local, own))), own, set())
            return NONE
        arguments = self.values(code.arguments, names)
        if code.name in SHORTCUTS:
            return SHORTCUTS[code.name](*[self.atom(each) for each in arguments])
        return folded(code._replace(arguments=arguments))

    # Calls

    def _resolved(self, code: c.Call | c.Dispatch, names: Names) -> c.Call | c.Invoke:
        arguments = self.values(code.arguments, names)
        if isinstance(code, c.Call):
            return c.Call(code.routine, arguments)
        this = arguments[0]
        if isinstance(this, Const) and isinstance(this.value, Thing):
            return c.Call(this.value.kind_.methods[code.key], arguments)
        if len(versions := self.host.effects.callees(code)) == 1 and not self.host.effects.is_open(code):
            return c.Call(versions[0], arguments)
        this = self.atom(this)
        return c.Invoke(c.At(Const(self.host.methods(code)), c.Attribute(this, "kind_")), (this, *arguments[1:]))

    def _callee(self, call: c.Call | c.Invoke) -> Callee | None:
        callee = self.host.callee(call.routine) if isinstance(call, c.Call) else None
        return callee if callee and callee.size <= self.room else None

    def _bound(self, callee: Callee, arguments: tuple[Code, ...]) -> Names:
        self.room -= callee.size
        pairs = zip(callee.parameters, arguments, strict=True)
        return {name: self.atom(value) if name in callee.set_once else self.kept(value) for name, value in pairs}

    def _call(self, call: c.Call | c.Invoke) -> Code:
        if not (callee := self._callee(call)):
            return call
        names = self._bound(callee, call.arguments)
        if isinstance(last := callee.steps[-1], c.Return):
            self.steps(callee.steps[:-1], names, callee.set_once)
            return self.value(last.value, names)
        self.steps(callee.steps, names, callee.set_once, result := self.fresh())
        return result
