"""Turns a routine into one Python function, with a numbered state after each point where it can pause.

Code that cannot pause stays as ordinary nested Python. A function that can has this form:

    def routine(g, its parameters, its locals=None, pc=0, reply=None):
        while True:
            if pc == 0: ...; pc = 1; reply = callee(g); if reply is PAUSED: break
            if pc == 1: ...; return
        g.frames.append((routine, pc, {its locals})); return PAUSED
"""

from __future__ import annotations

import ast
from typing import Any, Protocol

from rulewright.compiler.expressions import LOAD, STORE, Linker, Translator, attribute, call, local, name
from rulewright.compiler.guarding import GUARDED_STORES
from rulewright.model import code as c
from rulewright.model.code import Body, Code, Routine, Statement
from rulewright.model.effects import parts
from rulewright.runtime.machine import PAUSED
from rulewright.support.problems import Place

# Locals that start with this hold half-finished expressions, and never reach a checkpoint.
TEMPORARY = "~"
_STORED = local(f"{TEMPORARY}stored")
_CALLS = (c.Native, c.Call, c.Dispatch)


class Host(Linker, Protocol):
    @property
    def watched(self) -> frozenset[str]: ...
    @property
    def read_by_holding(self) -> frozenset[str]: ...
    @property
    def notices_changes(self) -> bool: ...
    def line_for(self, place: Place) -> int: ...


def _assign(target: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(target, STORE)], value)


def _go(state: int) -> ast.stmt:
    return _assign("pc", ast.Constant(state))


class FunctionWriter:
    def __init__(self, host: Host, routine: Routine, body: Body) -> None:
        self.host = host
        self.routine = routine
        self.body = body
        self.python = Translator(host)
        self.locals = dict.fromkeys(body.parameters)
        self.blocks: list[tuple[int, list[ast.stmt]]] = [(0, [])]
        self.states = 1
        # The state after each named step, by which a checkpoint resumes it.
        self.sites: dict[str, int] = {}
        self.place = routine.place

    def definition(self, function_name: str) -> ast.FunctionDef:
        body = self.body
        statements = [
            *body.statements,
            c.Return(self.routine.place, c.Local(c.COLLECTED) if body.collects else c.NONE),
        ]
        parameters = [ast.arg("g"), *(ast.arg(local(each)) for each in body.parameters)]
        defaults: list[ast.expr] = []
        if not (self.host.can_pause and self._pauses(statements)):
            code = [_assign(local(c.COLLECTED), ast.List([], LOAD))] if body.collects else []
            code += self._nested(statements)
        else:
            for statement in statements:
                self._statement(statement)
            others = [ast.arg(local(each)) for each in self.locals if each not in body.parameters]
            parameters += [*others, ast.arg("pc"), ast.arg("reply")]
            defaults = [*(ast.Constant(None) for _ in others), ast.Constant(0), ast.Constant(None)]
            code = self._resumable(function_name)
        arguments = ast.arguments([], parameters, None, [], [], None, defaults)
        definition = ast.FunctionDef(name=function_name, args=arguments, body=code, decorator_list=[])  # type: ignore[call-overload,unused-ignore]
        self._located(definition, self.routine.place)
        return definition

    def _resumable(self, function_name: str) -> list[ast.stmt]:
        states: list[ast.stmt] = [
            ast.If(ast.Compare(name("pc"), [ast.Eq()], [ast.Constant(state)]), block or [ast.Pass()], [])
            for state, block in self.blocks
        ]
        values = ast.Dict(
            [ast.Constant(local(each)) for each in self.locals], [name(local(each)) for each in self.locals]
        )
        frame = ast.Tuple([name(function_name), name("pc"), values], LOAD)
        saved = ast.Expr(call(attribute(attribute(name("g"), "frames"), "append"), frame))
        return [ast.While(ast.Constant(True), states, []), saved, ast.Return(self.python.constant(PAUSED))]

    def _located(self, node: ast.stmt, place: Place) -> ast.stmt:
        node.lineno = node.end_lineno = self.host.line_for(place)
        node.col_offset = node.end_col_offset = 0
        return node

    def _pauses(self, code: Any) -> bool:
        return any(isinstance(part, _CALLS) and self.host.effects.pauses(part) for part in parts(code))

    # Code that cannot pause

    def _nested(self, statements: list[Statement]) -> list[ast.stmt]:
        return [self._located(node, each.place) for each in statements for node in self._plain(each)]

    def _plain(self, statement: Statement) -> list[ast.stmt]:
        python = self.python.of
        match statement:
            case c.Assign():
                self.locals[statement.name] = None
                return [_assign(local(statement.name), python(statement.value))]
            case c.Store():
                subject = self.python.subject(statement.subject, statement.field in GUARDED_STORES)
                value = statement.value
                if statement.field in self.python.linker.noted_fields:
                    value = c.native("note_met", c.MACHINE, value)
                store = ast.Assign([ast.Attribute(subject, statement.field, STORE)], python(value))
                return [store] if statement.subject is c.MACHINE else self._noticed(store, statement)
            case c.Do():
                return [ast.Expr(python(statement.value))]
            case c.If():
                then = self._nested(statement.then) or [ast.Pass()]
                return [ast.If(self.python.test(statement.condition), then, self._nested(statement.otherwise))]
            case c.ForEach():
                body = self._nested(statement.body) or [ast.Pass()]
                return [
                    ast.For(
                        ast.Name(local(statement.name), STORE),
                        self.python.sequence(statement.source),
                        body,
                        [],
                    )
                ]
            case c.While():
                spending = [self._spend()] if statement.counted else []
                return [ast.While(self.python.test(statement.condition), spending + self._nested(statement.body), [])]
            case c.Again():
                return [ast.Continue()]
            case c.Leave():
                return [ast.Break()]
            case c.Return():
                return [ast.Return(python(statement.value))]
        return [ast.Expr(call(attribute(name(local(statement.into)), "append"), python(statement.value)))]

    def _noticed(self, store: ast.Assign, statement: c.Store) -> list[ast.stmt]:
        """The store, and the forgetting of whatever the runtime had worked out that it could change."""
        field, g = statement.field, name("g")
        steps: list[ast.stmt] = [store]
        if self.host.notices_changes:
            # The subject of a store is a plain name, so it can be read twice.
            subject, key = self.python.of(statement.subject), ast.Constant(field)
            forget = call(attribute(attribute(g, "worked_out"), "stored"), subject, key, name(_STORED))
            is_read = ast.Compare(ast.Tuple([subject, key], LOAD), [ast.In()], [attribute(g, "readers")])
            noticed: list[ast.stmt] = [
                ast.Assign([ast.Attribute(g, "changed", STORE)], ast.Constant(True)),
                ast.If(is_read, [ast.Expr(forget)], []),
            ]
            differs = ast.Compare(attribute(subject, field), [ast.NotEq()], [name(_STORED)])
            steps = [
                _assign(_STORED, store.value),
                ast.If(differs, noticed, []),
                ast.Assign(store.targets, name(_STORED)),
            ]
        if field in self.host.watched:
            notice = "holdings_changed" if field in self.host.read_by_holding else "lending_changed"
            (noticed if self.host.notices_changes else steps).append(ast.Expr(call(attribute(g, notice))))
        return steps

    def _spend(self) -> ast.stmt:
        return ast.Expr(call(attribute(name("g"), "spend")))

    # Code that can

    def _emit(self, *nodes: ast.stmt) -> None:
        self.blocks[-1][1].extend(self._located(node, self.place) for node in nodes)

    def _new_state(self) -> int:
        self.states += 1
        return self.states - 1

    def _enter(self, state: int) -> None:
        self.blocks.append((state, []))

    def _branch(self, condition: Code, then: int, otherwise: int) -> None:
        self._emit(_assign("pc", ast.IfExp(self.python.of(condition), ast.Constant(then), ast.Constant(otherwise))))
        self._enter(then)

    def _statements(self, statements: list[Statement]) -> None:
        place = self.place
        for statement in statements:
            self._statement(statement)
        self.place = place

    def _statement(self, statement: Statement) -> None:
        self.place = statement.place
        if not self._pauses(statement):
            self._emit(*self._plain(statement))
        elif isinstance(statement, c.If):
            then, otherwise, end = self._new_state(), self._new_state(), self._new_state()
            self._branch(self._settled(statement.condition), then, otherwise if statement.otherwise else end)
            for state, branch in ((otherwise, statement.then), (end, statement.otherwise)):
                if branch or state == otherwise:
                    self._statements(branch)
                    self._emit(_go(end))
                    self._enter(state if statement.otherwise else end)
        elif isinstance(statement, c.While):
            self._loop(statement.condition, statement.body)
        elif isinstance(statement, c.ForEach):
            self._for_each(statement)
        elif isinstance(statement, c.Store):
            subject, value = self._in_order([statement.subject, statement.value])
            self._emit(*self._plain(statement._replace(subject=subject, value=value)))
        elif not isinstance(statement, c.Again | c.Leave):
            value = self._settled(statement.value, getattr(statement, "site", ""))
            if not isinstance(statement, c.Do) or not isinstance(value, c.Local):
                self._emit(*self._plain(statement._replace(value=value)))

    def _loop(self, condition: Code, body: list[Statement]) -> None:
        head, inside, end = self._new_state(), self._new_state(), self._new_state()
        self._emit(_go(head))
        self._enter(head)
        self._branch(self._settled(condition), inside, end)
        self._emit(self._spend())
        self._statements(body)
        self._emit(_go(head), ast.Continue())
        self._enter(end)

    def _for_each(self, loop: c.ForEach) -> None:
        place = loop.place
        items, done = c.Local(f"{loop.name}: list"), c.Local(f"{loop.name}: done")
        self._statements([c.Assign(place, items.name, loop.source), c.Assign(place, done.name, c.Const(0))])
        take = c.Assign(place, loop.name, c.At(items, done))
        count = c.Assign(place, done.name, c.Operation("+", done, c.Const(1)))
        self._loop(c.Operation("<", done, c.native("count", items)), [take, count, *loop.body])

    def _temporary(self) -> c.Local:
        temporary = c.Local(f"{TEMPORARY}{len(self.locals)}")
        self.locals[temporary.name] = None
        return temporary

    def _in_order(self, codes: list[Code]) -> list[Code]:
        """Settle each in turn. What is worked out before a pause is kept, so that it is not read again after."""
        settled = []
        for at, code in enumerate(codes):
            value = self._settled(code)
            if self._pauses(codes[at + 1 :]) and not isinstance(value, c.Const | c.Machine):
                temporary = self._temporary()
                self._emit(*self._plain(c.Assign(self.place, temporary.name, value)))
                value = temporary
            settled.append(value)
        return settled

    def _settled(self, code: Code, site: str = "") -> Code:
        """Emit the pauses within an expression, and give an expression for its value that has none."""
        if not self._pauses(code):
            return code
        place = self.place
        if isinstance(code, c.Choose):
            result = self._temporary()
            then, otherwise = (c.Assign(place, result.name, value) for value in (code.then, code.otherwise))
            self._statements([c.If(place, code.condition, [then], [otherwise])])
            return result
        if isinstance(code, c.Gather):
            result = self._temporary()
            body: list[Statement] = [c.Assign(place, result.name, c.Operation("+", result, c.Items((code.element,))))]
            for clause in reversed(code.clauses):
                for condition in reversed(clause.conditions):
                    body = [c.If(place, condition, body, [])]
                body = [c.ForEach(place, clause.name, clause.source, body)]
            self._statements([c.Assign(place, result.name, c.Const(())), *body])
            return result
        code = self._with_settled_operands(code)
        return self._pause(code, site) if self._pauses(code) else code

    def _with_settled_operands(self, code: Any) -> Any:
        for field in ("arguments", "items"):
            if field in code._fields:
                return code._replace(**{field: tuple(self._in_order(list(getattr(code, field))))})
        fields = [field for field in ("subject", "key", "operand", "left", "right") if field in code._fields]
        return code._replace(
            **dict(zip(fields, self._in_order([getattr(code, field) for field in fields]), strict=True))
        )

    def _pause(self, code: Code, site: str) -> Code:
        state, result = self._new_state(), self._temporary()
        if site:
            self.sites[site] = state
        is_paused = ast.Compare(name("reply"), [ast.Is()], [self.python.constant(PAUSED)])
        self._emit(_go(state), _assign("reply", self.python.of(code)), ast.If(is_paused, [ast.Break()], []))
        self._enter(state)
        self._emit(_assign(local(result.name), name("reply")))
        return result
