"""The odds of checked code that changes nothing.

Whatever has no chance in it is run as the compiled code that play uses. Around that, this follows
every case at once, and merges those that no later step can tell apart.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.model import code as c
from rulewright.model.code import Code, Effect, Routine, Statement
from rulewright.model.effects import parts
from rulewright.model.tables import Line, Table
from rulewright.model.values import RuleFailure
from rulewright.odds.distributions import IMPOSSIBLE, NEGLIGIBLE, Spread, certain, mixed, together
from rulewright.odds.tables import Reading, Roller
from rulewright.runtime.numbers import whole
from rulewright.support import limits
from rulewright.support.problems import Place

_DEEPEST_RECURSION = 40
_LONG_LOOP = 40
_STEPS_PER_CASE = 10
_OPERANDS = ("subject", "key", "operand", "left", "right")

Locals = dict[str, Any]
# Locals as something that can be a key.
Case = frozenset[tuple[str, Any]]


class _Summary(NamedTuple):
    """How a function of a list can be worked out item by item, so that the list itself is never needed."""

    of_item: Callable[[Any], Any]
    join: Callable[[Any, Any], Any]
    empty: Any
    at_end: Callable[[Any], Any] = lambda value: value


def _extreme(pick: Callable[..., Any]) -> _Summary:
    return _Summary(
        lambda item: (item,),
        lambda one, other: (pick(one + other),) if one + other else (),
        (),
        lambda kept: kept[0] if kept else 0,
    )


_WHOLE_LIST = _Summary(lambda item: (item,), operator.add, ())
_SUMMARIES = {
    "sum": _Summary(lambda item: item, operator.add, 0),
    "count": _Summary(lambda item: 1, operator.add, 0),
    "not_empty": _Summary(lambda item: True, operator.or_, False),
    "any": _Summary(bool, operator.or_, False),
    "all": _Summary(bool, operator.and_, True),
    "min_of": _extreme(min),
    "max_of": _extreme(max),
}


def _names_in(code: Any) -> frozenset[str]:
    return frozenset(part.name for part in parts(code) if isinstance(part, c.Local))


def _needed(statements: list[Statement], later: frozenset[str]) -> frozenset[str]:
    """The locals whose present values these steps, or later ones, may read."""
    for each in reversed(statements):
        if isinstance(each, c.Assign):
            later = later - {each.name} | _names_in(each.value)
        elif isinstance(each, c.If):
            later = _names_in(each.condition) | _needed(each.then, later) | _needed(each.otherwise, later)
        elif isinstance(each, c.While):
            later = later | _names_in(each.condition) | _needed(each.body, later)
        elif isinstance(each, c.ForEach):
            later = later | _names_in(each.source) | (_needed(each.body, later) - {each.name})
        else:
            later = later | _names_in(each)
    return later


def _case(names: Locals, needed: frozenset[str]) -> Case:
    return frozenset(pair for pair in names.items() if pair[0] in needed)


class Follower:
    def __init__(self, roller: Roller, place: Place) -> None:
        self.roller, self.effort, self.g = roller, roller.effort, roller.g
        # The step being followed, which is where a failure is reported.
        self.place = place
        # These are kept by identity, and each holds its code so that the identity stays its own.
        self._chancy: dict[int, tuple[Any, bool]] = {}
        self._functions: dict[int, tuple[Any, tuple[str, ...], Callable[..., Any]]] = {}
        self._opened: dict[int, tuple[Any, list[Code], Any]] = {}
        self._calls: dict[tuple[Routine, tuple[Any, ...], int], Spread] = {}
        self._depths: Counter[Routine] = Counter()

    def _is_chancy(self, code: Any) -> bool:
        if id(code) not in self._chancy:
            self._chancy[id(code)] = (
                code,
                bool(self.g.rules.effects.of(code) & (Effect.CHANCE | Effect.PAUSES)),
            )
        return self._chancy[id(code)][1]

    def _compiled(self, code: Code, names: Locals) -> tuple[Callable[..., Any], list[Any]]:
        if id(code) not in self._functions:
            parameters = tuple(sorted(_names_in(code) & names.keys()))
            body = c.Body(parameters, [c.Return(self.place, code)])
            self._functions[id(code)] = (
                code,
                parameters,
                self.g.code[Routine("odds", self.place, lambda: body)],
            )
        _, parameters, function = self._functions[id(code)]
        return function, [names[each] for each in parameters]

    def _value(self, code: Code, names: Locals) -> Any:
        if isinstance(code, c.Const):
            return code.value
        function, arguments = self._compiled(code, names)
        self.g.fuel = limits.STEPS_PER_ANSWER
        return function(self.g, *arguments)

    # Expressions

    def of(self, code: Code, names: Locals) -> Spread:
        if not self._is_chancy(code):
            return certain(self._value(code, names))
        match code:
            case c.Choose(condition, then, otherwise):
                return self.of(condition, names).then(lambda holds: self.of(then if holds else otherwise, names))
            case c.Gather():
                return self._gathered(code.clauses, code.element, names, _WHOLE_LIST)
            case c.Native(name, (c.Gather(element, clauses),)) if name in _SUMMARIES:
                return self._gathered(clauses, element, names, _SUMMARIES[name]).mapped(_SUMMARIES[name].at_end)
            case c.Native(name, (items,)) if name in _SUMMARIES:
                return self._summed(items, names, _SUMMARIES[name]).mapped(_SUMMARIES[name].at_end)
            case c.Operation("+" | "-" as sign, left, right):
                join = operator.add if sign == "+" else operator.sub
                return self.effort.joined(self.of(left, names), self.of(right, names), join)
        operands, rest = self._open(code)
        slots = [f"operand {at}" for at in range(len(operands))]
        cases = self.effort.tuples(self.of(each, names) for each in operands)
        self.effort.left -= len(cases.ways)
        if self._is_chancy(rest):
            return cases.then(lambda values: self._throw(rest, {**names, **dict(zip(slots, values, strict=True))}))
        return cases.mapped(lambda values: self._value(rest, {**names, **dict(zip(slots, values, strict=True))}))

    def _open(self, code: Any) -> tuple[list[Code], Any]:
        """Its operands that have chance in them, and the same code with a local in the place of each."""
        if id(code) not in self._opened:
            operands: list[Code] = []

            def settled(operand: Code) -> Code:
                if not self._is_chancy(operand):
                    return operand
                operands.append(operand)
                return c.Local(f"operand {len(operands) - 1}")

            changed: dict[str, Any] = {}
            for field, value in code._asdict().items():
                if field in ("arguments", "items"):
                    changed[field] = tuple(map(settled, value))
                elif field in _OPERANDS and not isinstance(value, str):
                    changed[field] = settled(value)
            self._opened[id(code)] = code, operands, code._replace(**changed)
        return self._opened[id(code)][1:]

    def _throw(self, code: Any, names: Locals) -> Spread:
        """A call whose arguments are settled, and that has chance of its own."""
        native = code.name if isinstance(code, c.Native) else ""
        if native == "roll_dice":
            return self.roller.dice(*(self._value(each, names) for each in code.arguments[1:]))
        if native == "roll_table":
            return self.roller.rows(*self._table_roll([self._value(each, names) for each in code.arguments[1:]]))
        if not native:
            arguments = tuple([self._value(each, names) for each in code.arguments])
            routine = code.routine if isinstance(code, c.Call) else arguments[0].kind_.methods[code.key]
            if not routine.body.collects:
                return self._call(routine, arguments)
        function, values = self._compiled(code, names)
        return self.roller.by_running(function, *values)

    def _table_roll(self, values: Any) -> tuple[Table, Any, int | None]:
        table, roller, different = values
        if table is None:
            raise RuleFailure("there is no table here to roll")
        return table, roller, None if different is None else whole(different)

    def each_item(
        self,
        source: Code,
        names: Locals,
        worth: Callable[[Any], Spread],
        join: Callable[[Any, Any], Any],
        empty: Any,
        of_line: Callable[[Table, Line, Any], Spread] | None = None,
    ) -> Spread:
        """The worths of a list's items, joined. `of_line` is a quicker way to the worth of a table's row."""

        def of_roll(values: Any) -> Spread:
            start, roller, different = self._table_roll(values)

            def read(table: Table, line: Line) -> Spread:
                return of_line(table, line, roller) if of_line else self.roller.row(table, line, roller).then(worth)

            return self.roller.table(start, Reading(read, join, empty), roller, different)

        def of_list(items: Any) -> Spread:
            result = certain(empty)
            for item in items:
                result = self.effort.joined(result, worth(item), join)
            return result

        if isinstance(source, c.Native) and source.name == "roll_table":
            return self.effort.tuples(self.of(each, names) for each in source.arguments[1:]).then(of_roll)
        if isinstance(source, c.Gather):
            return self._gathered(source.clauses, source.element, names, _Summary(worth, join, empty), True)
        return self.of(source, names).then(of_list)

    def _summed(self, items: Code, names: Locals, summary: _Summary) -> Spread:
        if isinstance(items, c.Items):
            result = certain(summary.empty)
            for each in items.items:
                result = self.effort.joined(result, self.of(each, names).mapped(summary.of_item), summary.join)
            return result
        return self.each_item(items, names, lambda item: certain(summary.of_item(item)), summary.join, summary.empty)

    def _gathered(
        self,
        clauses: tuple[c.Clause, ...],
        element: Code,
        names: Locals,
        summary: _Summary,
        spreads: bool = False,
    ) -> Spread:
        """With `spreads`, the summary gives a spread for each item, and not a value."""
        if not clauses:
            items = self.of(element, names)
            return items.then(summary.of_item) if spreads else items.mapped(summary.of_item)
        name, source, conditions = clauses[0]

        def passing(inner: Locals, tests: tuple[Code, ...]) -> Spread:
            if not tests:
                return self._gathered(clauses[1:], element, inner, summary, spreads)
            return self.of(tests[0], inner).then(
                lambda holds: passing(inner, tests[1:]) if holds else certain(summary.empty)
            )

        return self.each_item(
            source,
            names,
            lambda item: passing({**names, name: item}, conditions),
            summary.join,
            summary.empty,
        )

    # Steps

    def _call(self, routine: Routine, arguments: tuple[Any, ...]) -> Spread:
        depth = self._depths[routine]
        if (routine, arguments, depth) not in self._calls:
            if depth > _DEEPEST_RECURSION or (depth and self.effort.left < 0):
                return IMPOSSIBLE
            self._depths[routine] += 1
            place, results = self.place, list[Spread]()
            start = certain(frozenset(zip(routine.body.parameters, arguments, strict=True)))
            unreturned = self._steps(routine.body.statements, start, frozenset(), results)
            self._calls[routine, arguments, depth] = together([*results, unreturned.mapped(lambda _: None)])
            self._depths[routine] -= 1
            self.place = place
        return self._calls[routine, arguments, depth]

    def _with_value(self, code: Code, cases: Spread, keep: Callable[[Locals, Any], Any]) -> Spread:
        def of_case(case: Case) -> Spread:
            if self.effort.left < floor:
                return IMPOSSIBLE
            names = dict(case)
            values = self.of(code, names)
            self.effort.left -= _STEPS_PER_CASE + 3 * len(values.ways)
            return values.mapped(lambda value: keep(names, value))

        floor = self.effort.left - self.effort.allowance
        return cases.then(of_case)

    def _parted(self, condition: Code, cases: Spread) -> tuple[Spread, Spread]:
        judged = self._with_value(condition, cases, lambda names, holds: (frozenset(names.items()), holds))
        first = operator.itemgetter(0)
        return judged.where(lambda each: each[1]).mapped(first), judged.where(lambda each: not each[1]).mapped(first)

    def _steps(
        self, statements: list[Statement], cases: Spread, later: frozenset[str], results: list[Spread]
    ) -> Spread:
        """Gives the cases that reach the end. What the others return goes into `results`."""
        for at, statement in enumerate(statements):
            if cases.ways:
                self.place = statement.place
                cases = self._step(statement, cases, _needed(statements[at + 1 :], later), results)
        return cases.mapped(lambda case: _case(dict(case), later))

    def _step(self, step: Statement, cases: Spread, later: frozenset[str], results: list[Spread]) -> Spread:
        match step:
            case c.Assign(name=name):
                return self._with_value(step.value, cases, lambda names, value: _case({**names, name: value}, later))
            case c.Return():
                results.append(self._with_value(step.value, cases, lambda _, value: value))
                return IMPOSSIBLE
            case c.If():
                branches = zip((step.then, step.otherwise), self._parted(step.condition, cases), strict=True)
                return together([self._steps(steps, some, later, results) for steps, some in branches])
            case c.While():
                return self._loop(step, cases, later, results)
            case c.ForEach():
                left = c.Local(f"{step.name}: left")
                take = c.Assign(step.place, step.name, c.At(left, c.Const(0)))
                drop = c.Assign(step.place, left.name, c.native("skip", left, c.Const(1)))
                loop = c.While(step.place, c.native("not_empty", left), [take, drop, *step.body])
                return self._steps([c.Assign(step.place, left.name, step.source), loop], cases, later, results)
        assert isinstance(step, c.Do), "only code that changes nothing is followed"
        return self._with_value(step.value, cases, lambda names, _: _case(names, later))

    def _loop(self, loop: c.While, cases: Spread, later: frozenset[str], results: list[Spread]) -> Spread:
        needed, inside = _needed([loop], later), _needed(loop.body, _needed([loop], later))
        going, out = self._parted(loop.condition, cases)
        ended, rounds = [out], 0
        going = going.mapped(lambda case: _case(dict(case), inside))
        while going.ways and self.effort.left > 0 and (rounds < _LONG_LOOP or going.mass >= NEGLIGIBLE):
            returned: list[Spread] = []
            again, out = self._parted(loop.condition, self._steps(loop.body, going, needed, returned))
            again = again.mapped(lambda case: _case(dict(case), inside))
            if share := _share_of(going, again):
                if share == 1:
                    raise RuleFailure("this goes round and round; give the loop a way out")
                # Every later round is this one again, only less likely, so they add up exactly.
                times = 1 / (1 - share)
                out, *returned = (mixed([(times.numerator, each)], times.denominator) for each in (out, *returned))
                again = IMPOSSIBLE
            results += returned
            ended.append(out)
            going, rounds = again, rounds + 1
        return together(ended)


def _share_of(before: Spread, after: Spread) -> Fraction | None:
    """How much less likely the cases are, if they are the same ones in the same proportions."""
    if before.ways.keys() != after.ways.keys():
        return None
    ratios = {Fraction(after.ways[case], count) for case, count in before.ways.items()}
    return after.mass / before.mass if len(ratios) == 1 else None
