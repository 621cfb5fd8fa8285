"""Checks steps, one at a time, so that each mistake is reported and none hides the next."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rulewright.checker import example_steps, modifiers, operators, verbs
from rulewright.checker.expressions import check, expect, narrowed, over_all, subject_of, text_parts
from rulewright.checker.loops import nested
from rulewright.checker.names import (
    Member,
    find_member,
    is_plain,
    member_of,
    unknown_field,
    unknown_word,
    unmodified,
)
from rulewright.checker.scope import Scope, Typed, coerce
from rulewright.model import code as c
from rulewright.model.code import MACHINE, NO, NONE, Code, Const, Effect, Statement, native
from rulewright.model.effects import rewritten
from rulewright.model.ruleset import FINISHED
from rulewright.model.types import BROKEN, NOTHING, NUMBER, TEXT, TRUTH, Many, join, widened
from rulewright.support.problems import Mistake, Place, mistake
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


def block(scope: Scope, steps: Sequence[s.Step]) -> list[Statement]:
    return continued(scope, steps)[1]


def continued(scope: Scope, steps: Sequence[s.Step]) -> tuple[Scope, list[Statement]]:
    """The statements, and the scope that the steps after them would have."""
    statements: list[Statement] = []
    for step in steps:
        try:
            if isinstance(step, s.Let):
                scope, more = _let(scope, step)
            else:
                more = _step(scope, step)
                scope = narrowed(scope, step.condition) if isinstance(step, s.OnlyIf) else scope
            statements += more
        except Mistake as error:
            scope.context.rules.report(error)
            if isinstance(step, s.Let) and step.name.text not in scope.locals:
                scope = scope.bind(step.name.text, BROKEN)
    return scope, statements


def quote(scope: Scope, prose: e.Text) -> None:
    """Check what a piece of prose quotes, and keep the routine that the book will call."""
    context = scope.context
    outside = Scope(context, scope.progress, {name: value for name, value in scope.locals.items() if name == "this"})

    def build() -> c.Body:
        parts = text_parts(outside, prose)
        context.demand(parts, Effect.PURE, prose.place, "prose")
        return c.Body(("this",), [c.Return(prose.place, parts)])

    if prose.literal is None and prose not in context.rules.quotes:
        context.rules.quotes[prose] = context.routine("prose", prose.place, build)


def _let(scope: Scope, step: s.Let) -> tuple[Scope, list[Statement]]:
    declared = scope.context.type_named(step.type) if step.type else None
    value = check(scope, step.value, declared)
    code = coerce(value, declared, step.value.place) if declared else value.code
    of = declared or widened(value.type)
    if of in (NOTHING, Many(NOTHING)):
        hint = f"write let {step.name.text}: {'list of ' if isinstance(of, Many) else ''}card = ..., with its own type"
        raise mistake("type", step.value.place, f"nothing shows what {step.name.text} will hold", hint)
    return scope.declare(step.name, of, variable=True), [c.Assign(step.place, step.name.text, code)]


def _only_in(scope: Scope, step: s.Step, word: str, roles: tuple[str, ...], hint: str) -> None:
    if scope.progress.role not in roles:
        raise mistake("misplaced", step.place, f"{word} cannot be used here", hint)


def _step(scope: Scope, step: s.Step) -> list[Statement]:
    place, context = step.place, scope.context
    match step:
        case s.Do():
            return verbs.do(scope, step.phrase)
        case s.Update():
            return update(scope, step.operation, step.target, step.value)
        case s.If():
            condition = context.attempt(lambda: expect(scope, step.condition, TRUTH), NO)
            then = block(narrowed(scope, step.condition), step.then)
            return [c.If(place, condition, then, block(narrowed(scope, step.condition, False), step.otherwise))]
        case s.ForEach():
            return _for_each(scope, step)
        case s.Repeat():
            return _repeat(scope, step)
        case s.Unbroken():
            return _unbroken(scope, step)
        case s.OnlyIf():
            _only_in(
                scope,
                step,
                "only if",
                ("verb", "trigger", "action", "layer"),
                "write if ...: round the steps",
            )
            return [c.If(place, expect(scope, step.condition, TRUTH), [], [c.Return(place, _stopped(scope))])]
        case s.Stop():
            _only_in(scope, step, "stop", ("verb", "trigger", "action", "layer"), "write finish, or result is ...")
            return [c.Return(place, _stopped(scope))]
        case s.Result():
            return _result(scope, step)
        case s.Say():
            return _say(scope, step)
        case s.Measure():
            return _measure(scope, step)
        case s.Announce():
            return verbs.announce(scope, step.phrase)
        case s.Modify():
            return modifiers.for_a_period(scope, step)
        case s.StartPeriod():
            period = Const(context.period(step.period))
            return [c.Do(place, native("start_period", MACHINE, period, effect=Effect.CHANGES))]
        case s.GoTo() | s.Run() | s.Finish():
            return _flow(scope, step)
        case s.Cost():
            raise mistake("misplaced", place, "a cost belongs among an action's first lines", "move it up")
        case s.Unreadable():
            return []
        case s.Prose() if scope.progress.role != "example":
            quote(scope, step.text)
            return []
    _only_in(scope, step, "this line", ("example",), "start at stands outside any block")
    return example_steps.step(scope, step)


def _stopped(scope: Scope) -> Code:
    # A trigger that has got past its opening conditions has fired, however it ends.
    return c.YES if scope.progress.role == "trigger" else NONE


def _for_each(scope: Scope, step: s.ForEach) -> list[Statement]:
    try:
        inner, clauses = over_all(scope, step.binders)
    except Mistake as error:
        scope.context.rules.report(error)
        inner, clauses = scope, []
        for binder in step.binders:
            inner = inner.bind(binder.name.text, BROKEN)
    return nested(step.place, clauses, block(inner, step.body))


def _repeat(scope: Scope, step: s.Repeat) -> list[Statement]:
    value = scope.context.attempt(lambda: expect(scope, step.value, NUMBER if step.manner == "times" else TRUTH), NO)
    counter = scope.progress.site("repeat")
    body = block(scope, step.body)
    if step.manner == "times":
        return [c.ForEach(step.place, counter, native("numbers", MACHINE, Const(1), value), body)]
    return [c.While(step.place, value if step.manner == "while" else c.Not(value), body)]


def _unbroken(scope: Scope, step: s.Unbroken) -> list[Statement]:
    place, manner = step.place, Const(step.at_once)
    opening = c.Do(place, native("open_block", MACHINE, manner, effect=Effect.CHANGES))
    closing = c.Do(place, native("close_block", MACHINE, manner, effect=Effect.ANY))

    def closed(part: Any) -> Any:
        """A step that leaves early ends the block first."""
        if not isinstance(part, c.Return):
            return part
        if isinstance(part.value, Const):
            return c.If(part.place, c.YES, [closing, part], [])
        kept = c.Assign(part.place, "the result", part.value)
        return c.If(part.place, c.YES, [kept, closing, part._replace(value=c.Local(kept.name))], [])

    return [opening, *rewritten(block(scope, step.body), closed), closing]


def _result(scope: Scope, step: s.Result) -> list[Statement]:
    _only_in(scope, step, "result is", ("formula",), "only a let has a result")
    progress = scope.progress
    value = check(scope, step.value, progress.result)
    if progress.result is None or not progress.result_declared:
        progress.result = join(progress.result or value.type, widened(value.type)) or progress.result
    assert progress.result is not None
    return [c.Return(step.place, coerce(value, progress.result, step.value.place))]


def _say(scope: Scope, step: s.Say) -> list[Statement]:
    value = check(scope, step.text)
    text = value.code if value.type == TEXT else native("text", c.Items((value.code,)))
    scope.context.demand(text, Effect.PURE, step.text.place, "what is said")
    said = c.Do(step.place, native("log", MACHINE, Const(step.manner), text, effect=Effect.CHANGES))
    return [c.If(step.place, c.Attribute(MACHINE, "logging"), [said], [])]


def _measure(scope: Scope, step: s.Measure) -> list[Statement]:
    value = check(scope, step.value)
    code = value.code if value.type in (NUMBER, TRUTH, TEXT) else native("text", c.Items((value.code,)))
    group = expect(scope, step.group, TEXT) if step.group else Const("")
    measured = c.Items((expect(scope, step.name, TEXT), group, code))
    scope.context.demand(measured, Effect.PURE, step.place, "a measure")
    return [c.Do(step.place, native("measure", MACHINE, measured, effect=Effect.CHANGES))]


def _flow(scope: Scope, step: s.GoTo | s.Run | s.Finish) -> list[Statement]:
    place = step.place
    phase = scope.context.phase(step.phase) if step.phase else None
    if isinstance(step, s.Run) and phase:
        running = native("run_phases", MACHINE, Const(phase), effect=Effect.ANY)
        return [c.Do(place, running, scope.progress.site(f"run {phase.name}"))]
    if isinstance(step, s.Finish) and phase:
        return [c.Do(place, native("finish", Const(phase), effect=Effect.CHANGES))]
    hint = "move it into a phase or an action; from anywhere else, write finish and the phase's name"
    _only_in(scope, step, "go to" if phase else "finish alone", ("phase", "action"), hint)
    return [c.Return(place, Const(phase or FINISHED))]


def update(scope: Scope, operation: str, target: e.Expression, value: e.Expression) -> list[Statement]:
    def changed(current: Typed) -> Typed:
        if operation == "set":
            return check(scope, value, current.type)
        return operators.arithmetic(scope, "+" if operation == "add" else "-", current, target, value)

    return assign(scope, target, changed, value.place)


def assign(scope: Scope, target: e.Expression, changed: Callable[[Typed], Typed], at: Place) -> list[Statement]:
    """Store in the target whatever `changed` makes of its present, unmodified value."""
    place = target.place
    if isinstance(target, e.Index):
        return assign(scope, target.subject, lambda whole: _with_item(scope, whole, target, changed, at), at)
    if isinstance(target, e.Word) and target.text in scope.locals:
        return [c.Assign(place, target.text, _for_variable(scope, target, changed, at))]
    member = stored_member(scope, target)
    assert member.subject is not None
    before: list[Statement] = []
    if not is_plain(member.subject.code):
        before.append(c.Assign(place, "changed thing", member.subject.code))
        member = member._replace(subject=Typed(c.Local("changed thing"), member.subject.type))
    assert member.subject is not None
    field = member.field
    value = coerce(changed(Typed(unmodified(member), field.type)), field.type, at)
    return [*before, c.Store(place, member.subject.code, field.name, value)]


def _for_variable(scope: Scope, target: e.Word, changed: Callable[[Typed], Typed], at: Place) -> Code:
    name = target.text
    if scope.locals[name].type == BROKEN:
        raise Mistake
    if name not in scope.variables:
        raise mistake(
            "read-only",
            target.place,
            f"{name} is given, and cannot be changed",
            f"copy it first: let other = {name}",
        )
    wanted = scope.variables[name]
    held = scope.context.resolutions.values[target] = Typed(c.Local(name), wanted)
    return coerce(changed(held), wanted, at)


def _with_item(scope: Scope, whole: Typed, target: e.Index, changed: Callable[[Typed], Typed], at: Place) -> Typed:
    if not isinstance(whole.type, Many) or whole.type.form not in ("list", "tally"):
        raise mistake("read-only", target.place, "only an item of a list or a tally can be set")
    is_tally = whole.type.form == "tally"
    key = expect(scope, target.key, whole.type.element if is_tally else NUMBER)
    scope.context.demand(key, Effect.PURE, target.key.place, "the place of an item that is being changed")
    item = NUMBER if is_tally else whole.type.element
    value = changed(Typed(native("count_of" if is_tally else "item", whole.code, key), item))
    return Typed(native("with_item", whole.code, key, coerce(value, item, at)), whole.type)


def stored_member(scope: Scope, target: e.Expression) -> Member:
    if isinstance(target, e.Get):
        subject = subject_of(scope, target.subject, target.field.text)
        member = member_of(scope, subject, target.field)
        if member is None:
            raise unknown_field(scope, subject, target.field)
    elif isinstance(target, e.Word):
        member = find_member(scope, target)
        if member is None:
            raise unknown_word(scope, target)
    else:
        raise mistake("read-only", target.place, "this cannot be changed", "name a field, such as pot or active.score")
    field = member.field
    if field.formula:
        hint = f"store it under has, or write modify {field.name} ... until end of game"
        raise mistake("read-only", target.place, f"{field.name} is worked out, and cannot be set", hint, field.place)
    if field.type == BROKEN:
        raise Mistake
    if isinstance(field.type, Many) and field.type.form == "zone":
        raise mistake("read-only", target.place, f"{field.name} is a zone", f"write move ... to {field.name}")
    return member
