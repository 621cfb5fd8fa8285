"""`modify`: standing, where a thing lends it, and for a period, where it is a step."""

from __future__ import annotations

from rulewright.checker import calls
from rulewright.checker.context import Context
from rulewright.checker.expressions import expect, narrowed, over_all, subject_of
from rulewright.checker.loops import nested
from rulewright.checker.names import Member, find_member, member_of, unknown_field, unknown_word
from rulewright.checker.scope import HOOK_PARAMETERS, Scope, Typed, holder_chain
from rulewright.model import code as c
from rulewright.model.code import MACHINE, NONE, Clause, Code, Const, Effect, Local, Statement, native
from rulewright.model.kinds import Field, Kind, Modifier
from rulewright.model.types import BROKEN, DICE, NUMBER, TRUTH, Many, describe, things
from rulewright.model.values import Entry
from rulewright.support.english import fold, listed
from rulewright.support.problems import Mistake, mistake
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

_SUBJECT, _ARGUMENTS = Local("the subject"), Local("the arguments")


def _named(node: s.Modify) -> e.Expression:
    return node.target.callee if isinstance(node.target, e.Call) else node.target


def standing(context: Context, host: Kind, node: s.Modify) -> Modifier:
    target = _named(node)
    if not isinstance(target, e.Word | e.Get):
        raise _not_modifiable(context, target)
    if node.period:
        hint = "put it under a when, or leave out until"
        raise mistake("misplaced", node.period.place, "only a step can modify something for a period", hint)
    word = target.text if isinstance(target, e.Word) else target.field.text
    name, *others = context.namespace.spellings("word", word, node.place)

    def within() -> Field | None:
        chain = holder_chain(context, host) if isinstance(target, e.Word) else []
        fields = [field for kind in chain if kind.name != "game" and (field := context.field(kind, word, node.place))]
        return next((field for field in fields if not _gives_way(context, host, field, fields)), None)

    routine = context.routine(f"{host.name}: modify {name}", node.place, lambda: _body(context, host, node, modifier))

    def name_of_target() -> str:
        """Only where the word has a namesake does it take the line's types to tell which is meant."""
        return context.attempt(lambda: _member(context, host, node, modifier)[2].field.name, name) if others else name

    def stage() -> Entry | None:
        return context.attempt(lambda: _stage(Scope.of(context, "formula"), node), None)

    modifier = Modifier(name_of_target, node.operation, node.group.text if node.group else "", routine, within, stage)
    for spelling in (name, *others):
        context.rules.modifiers.setdefault(spelling, []).append(modifier)
    return modifier


def _gives_way(context: Context, host: Kind, field: Field, rivals: list[Field]) -> bool:
    """What a pack has added to one of its base's kinds gives way to the same word on a sheet of its own."""
    pack_of = context.rules.pack_of
    if field.owner is None or field.owner in host.lineage or pack_of(field.owner.place) is pack_of(field.place):
        return False
    sheets = [rival.owner for rival in rivals if rival.owner and rival.owner.has_note("with a sheet")]
    return any(pack_of(kind.place) is pack_of(field.place) for kind in sheets)


def _not_modifiable(context: Context, target: e.Expression) -> Mistake:
    """An entry's name may be meant as the value of a formula, most likely of one that others modify."""
    rules, name = context.rules, target.text if isinstance(target, e.Name) else ""
    kinds = {word for word, kind in rules.kinds.items() if fold(name) in kind.names}
    fields = [*rules.values.values(), *(field for kind in rules.kinds.values() for field in kind.own_fields.values())]
    takers = {
        field.name
        for field in fields
        if len(field.parameters) == 1
        for parameter in getattr(field.node, "parameters", ())
        if (parameter.type.word if parameter.type else parameter.name) in kinds
        and context.namespace.is_suggested(target.place, field.place)
    }
    ways = listed([f"modify {each}({name})" for each in sorted(takers & rules.modifiers.keys() or takers)[:3]], "or")
    return mistake(
        "type", target.place, "this cannot be modified", f"write {ways}" if ways else "name a field or a let"
    )


def _stage(scope: Scope, node: s.Modify) -> Entry | None:
    if node.stage is None:
        return None
    context, place = scope.context, node.stage.place
    kinds = context.kinds_of_stages
    for kind in kinds:
        if entry := context.entries.written(kind, node.stage.text, place):
            return entry
    names = [entry.name for kind in kinds for entry in kind.entries]
    hint = f"write one of: {', '.join(names)}" if names else "declare its kind first: kind layer, in stages:"
    raise context.unknown("stage", node.stage.text, place, names, hint)


def _member(context: Context, host: Kind, node: s.Modify, modifier: Modifier) -> tuple[Scope, list[Clause], Member]:
    scope = Scope.of_hook(context, "formula", host)
    within = modifier.within
    if within and within.owner:
        # A holder's own value is modified in or out of a game, so `holder` is the thing whose value it is.
        scope = scope.bind("holder", things(within.owner))
    scope, clauses = over_all(scope, node.binders)
    member = (
        Member(Typed(_SUBJECT, things(within.owner)), [within]) if within and within.owner else _target(scope, node)
    )
    if within and isinstance(word := _named(node), e.Word):
        owner = "this" if within.owner in host.lineage else "holder"
        context.resolutions.members[word] = member._replace(spelling=f"{owner}.{word.text}")
    return scope, clauses, member


def _body(context: Context, host: Kind, node: s.Modify, modifier: Modifier) -> c.Body:
    scope, clauses, member = _member(context, host, node, modifier)
    field, within = member.field, modifier.within
    tests = [native("is_a", _SUBJECT, Const(field.owner)) if field.owner else c.Operation("is", _SUBJECT, NONE)]
    pairs: list[tuple[Code, Code]] = [(member.subject.code, _SUBJECT)] if member.subject and not within else []
    left_open = _left_open(scope, field, node.target)
    context.settle_parameters(field)
    for at, (name, of) in enumerate(field.parameters.items()):
        if name in left_open:
            scope = scope.mean(name, Typed(c.At(_ARGUMENTS, Const(at)), of or NUMBER))
    if isinstance(node.target, e.Call) and not _takes_any(field, left_open):
        given = enumerate(zip(field.parameters, calls.arguments(scope, field, node.target), strict=True))
        pairs += [(code, c.At(_ARGUMENTS, Const(at))) for at, (name, code) in given if name not in left_open]
    condition = expect(scope, node.condition, TRUTH) if node.condition else c.YES
    amount = _amount(narrowed(scope, node.condition) if node.condition else scope, node, field)
    giving: list[Statement] = [c.Yield(node.place, amount)]
    if _stage(scope, node) and not isinstance(amount, Const):
        giving.insert(0, c.Do(node.place, native("see_earlier_stages", MACHINE)))
    body: list[Statement] = [c.If(node.place, condition, giving, [])]
    body = [c.If(node.place, tests[0], _ranged(node, clauses, pairs, body), [])]
    context.demand(body, Effect.PURE, node.place, "a modifier")
    return c.Body((*HOOK_PARAMETERS, _SUBJECT.name, _ARGUMENTS.name), body, collects=True)


def _left_open(scope: Scope, field: Field, target: e.Expression) -> list[str]:
    """The parameters that may have any value: those whose own names stand in their places and mean nothing else."""
    if not isinstance(target, e.Call):
        return list(field.parameters)
    if len(target.arguments) != len(field.parameters) or target.named:
        return []
    pairs = zip(target.arguments, field.parameters, strict=True)
    own = [word for word, name in pairs if isinstance(word, e.Word) and word.text == name]
    free = [word for word in own if word.text not in scope.locals]
    unknown = [word for word in free if not find_member(scope, word)]
    # Where the whole heading is copied, a parameter is meant even if a global has its name.
    meant = free if unknown and len(own) == len(field.parameters) else unknown
    for word in meant:
        scope.context.resolutions.members.pop(word, None)
    return [word.text for word in meant]


def _takes_any(field: Field, left_open: list[str]) -> bool:
    return bool(left_open) and len(left_open) == len(field.parameters)


def _ranged(
    node: s.Modify, clauses: list[Clause], pairs: list[tuple[Code, Code]], body: list[Statement]
) -> list[Statement]:
    """Where the range is over the very thing being read, test that one thing and do not walk the list."""
    place = node.place
    read = {wanted.name: actual for wanted, actual in pairs if isinstance(wanted, Local)}
    direct = {clause.name for clause in clauses} & read.keys()
    for wanted, actual in pairs:
        if not (isinstance(wanted, Local) and wanted.name in direct):
            body = [c.If(place, c.Operation("==", wanted, actual), body, [])]
    for clause in reversed(clauses):
        if clause.name not in direct:
            body = nested(place, [clause], body)
            continue
        is_in_range: Code = c.Operation("in", Local(clause.name), clause.source)
        if isinstance(clause.source, c.Attribute):
            is_in_range = native("is_member", MACHINE, Local(clause.name), clause.source)
        for condition in (*reversed(clause.conditions), is_in_range):
            body = [c.If(place, condition, body, [])]
        body = [c.Assign(place, clause.name, read[clause.name]), *body]
    return body


def _target(scope: Scope, node: s.Modify) -> Member:
    target = _named(node)
    if isinstance(target, e.Get):
        subject = subject_of(scope, target.subject, target.field.text)
        if member := member_of(scope, subject, target.field):
            return member
        raise unknown_field(scope, subject, target.field)
    if not isinstance(target, e.Word):
        raise _not_modifiable(scope.context, target)
    if member := find_member(scope, target):
        return member
    this = scope.locals.get("this")
    chain = holder_chain(scope.context, next(iter(this.type.kinds))) if this else []  # type: ignore[union-attr]
    fields = [field for kind in chain for field in kind.own_fields.values()]
    # What others already modify is the likeliest thing to have been meant.
    usual = [field.name for field in fields if field.name in scope.context.rules.modifiers][:8]
    hint = f"others modify {listed(usual)}" if usual else ""
    raise unknown_word(scope, target, *(field.name for field in fields), hint=hint)


def _amount(scope: Scope, node: s.Modify, field: Field) -> Code:
    of = field.type
    if of == BROKEN:
        raise Mistake
    is_list = isinstance(of, Many) and of.form in ("list", "tally")
    allowed = {"to": not isinstance(of, Many) or is_list, "by": is_list or of in (NUMBER, DICE)}
    allowed["without"] = isinstance(of, Many) and of.form == "list"
    if not allowed.get(node.operation, of == NUMBER) or (node.group and of != NUMBER):
        message = f"{field.name} is {describe(of)}, which cannot be modified this way"
        raise mistake("type", node.place, message, f"write modify {field.name} to ..." if allowed["to"] else "")
    return expect(scope, node.amount, of)


def for_a_period(scope: Scope, node: s.Modify) -> list[Statement]:
    """The amount, and the things that it changes, are fixed when the step is taken."""
    if node.period is None:
        hint = "add until end of turn, or use set"
        raise mistake("misplaced", node.place, "as a step, modify must say how long it lasts", hint)
    period = scope.context.period(node.period)
    scope, clauses = over_all(scope, node.binders)
    member = _target(scope, node)
    field = member.field
    given: Code = NONE
    if isinstance(node.target, e.Call) and not _takes_any(field, left_open := _left_open(scope, field, node.target)):
        if left_open:
            hint = f"write {field.name} alone for all values, or add for each {left_open[0]} in ..."
            raise mistake("arguments", node.target.place, "as a step, modify takes all of its values or none", hint)
        given = c.Items(tuple(calls.arguments(scope, field, node.target)))
    about = (Const(field.name), member.subject.code if member.subject else NONE, given)
    how = (Const(node.operation), _amount(scope, node, field), Const(node.group.text if node.group else ""))
    when = (Const(period), Const(_stage(scope, node)))
    body: list[Statement] = [c.Do(node.place, native("modify", MACHINE, *about, *how, *when, effect=Effect.CHANGES))]
    if node.condition:
        body = [c.If(node.place, expect(scope, node.condition, TRUTH), body, [])]
    return nested(node.place, clauses, body)
