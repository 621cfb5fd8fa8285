"""Calls: a ruleset's own formulas and priorities, and making or choosing things."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright.checker import expressions, functions
from rulewright.checker.names import (
    Member,
    find_member,
    member_of,
    name_value,
    read,
    unknown_field,
    unknown_word,
)
from rulewright.checker.scope import Scope, Typed, coerce, known
from rulewright.model.code import MACHINE, Call, Code, Const, Items, native
from rulewright.model.kinds import Field
from rulewright.model.types import ANY_TABLE, NOTHING, Many, Things, Type, describe, overlap, things, widened
from rulewright.model.values import Entry
from rulewright.support.english import counted
from rulewright.support.problems import Mistake, Place, mistake
from rulewright.syntax import expressions as e


def call(scope: Scope, node: e.Call, wanted: Type | None) -> Typed:
    callee = node.callee
    if isinstance(callee, e.New):
        return _new(scope, node, callee)
    if isinstance(callee, e.Name | e.Text):
        return _with_choices(scope, node, wanted)
    if not isinstance(callee, e.Word | e.Get):
        raise mistake("type", callee.place, "this cannot be given values", "is an operator missing before the bracket?")
    if member := called_member(scope, callee):
        return read(scope, member, arguments(scope, member.field, node), callee.place)
    assert isinstance(callee, e.Word)
    if callee.text in functions.NAMES:
        return functions.call(scope, callee.text, node, wanted)
    if callee.text == "table" or scope.context.find_kind(callee.text, callee.place):
        return _as_kind(scope, callee, node)
    if scope.context.priority(callee):
        raise mistake("type", callee.place, f"{callee.text} is a priority", f"write best by {callee.text}(...)")
    raise unknown_word(scope, callee, *functions.NAMES)


def called_member(scope: Scope, callee: e.Word | e.Get) -> Member | None:
    if isinstance(callee, e.Word):
        # A field such as `count` does not hide the function of that name.
        is_builtin = callee.text in functions.NAMES or bool(scope.context.kind_called(callee.text, callee.place))
        return find_member(scope, callee, with_parameters=is_builtin)
    subject = expressions.subject_of(scope, callee.subject, callee.field.text)
    member = member_of(scope, subject, callee.field)
    if member is None:
        raise unknown_field(scope, subject, callee.field)
    return member


def arguments(scope: Scope, field: Field, node: e.Call) -> list[Code]:
    scope.context.settle_parameters(field)
    given: dict[str, e.Expression] = dict(zip(field.parameters, node.arguments, strict=False))
    given |= {argument.name.text: argument.value for argument in node.named}
    if given.keys() != field.parameters.keys() or len(node.arguments) + len(node.named) != len(given):
        hint = f"write {field.name}" + (f"({', '.join(field.parameters)})" if field.parameters else " with no brackets")
        raise mistake("arguments", node.place, f"{field.name} takes {counted(len(field.parameters), 'value')}", hint)
    codes = []
    for name, wanted in field.parameters.items():
        value = expressions.check(scope, given[name], wanted)
        if wanted is None:
            # A parameter with no type of its own takes that of the first value it is given.
            wanted = widened(known(value).type)
            wanted = field.parameters[name] = (
                Many(wanted.element) if isinstance(wanted, Many) and wanted.form != "tally" else wanted
            )
        codes.append(coerce(value, wanted, given[name].place))
    return codes


def best(scope: Scope, node: e.Best) -> Typed:
    called = node.priority if isinstance(node.priority, e.Call) else e.Call(node.place, node.priority, [], [])
    priorities = scope.context.rules.priorities
    if not isinstance(called.callee, e.Word):
        raise mistake("type", node.place, "best by is followed by a priority", "write its name in lower case")
    if (priority := scope.context.priority(called.callee)) is None:
        raise scope.context.unknown("priority", called.callee.text, called.callee.place, priorities)
    scope.context.resolutions.priorities[node] = priority
    field = priority.field
    assert field.formula is not None
    code = Call(field.formula, tuple(arguments(scope, field, called)))
    if field.formula.building:
        raise mistake("cycle", node.place, f"{field.name} depends on itself")
    return known(Typed(code, field.type))


def _as_kind(scope: Scope, word: e.Word, node: e.Call) -> Typed:
    """`colour(Gold)` says which Gold is meant. `card(x)` is x if it is a card, and nothing if not."""
    if len(node.arguments) != 1 or node.named:
        raise mistake("arguments", node.place, f"to make one, write new {word.text}(...)")
    (argument,) = node.arguments
    if word.text == "table":
        name = argument.literal if isinstance(argument, e.Text) else getattr(argument, "text", "")
        table = scope.context.resolutions.values[argument] = name_value(scope, name or "", argument.place, ANY_TABLE)
        return table
    kind = scope.context.kind(word)
    value = known(expressions.check(scope, argument, things(kind)))
    if not overlap(value.type, things(kind)):
        raise mistake("type", node.place, f"{describe(value.type)} is never {describe(things(kind))}")
    return value if isinstance(value.code, Const) else Typed(native("as_kind", value.code, Const(kind)), things(kind))


def _with_choices(scope: Scope, node: e.Call, wanted: Type | None) -> Typed:
    name = node.callee.literal if isinstance(node.callee, e.Text) else getattr(node.callee, "text", "")
    base = name_value(scope, name or "", node.callee.place, wanted)
    scope.context.resolutions.values[node.callee] = base
    entry = base.code.value if isinstance(base.code, Const) else None
    choices = entry.kind_.choices if isinstance(entry, Entry) else []
    if not isinstance(entry, Entry) or len(choices) != len(node.arguments) or not choices:
        hint = f"write {name}" + (f" ({', '.join(field.name for field in choices)})" if choices else " alone")
        raise mistake("arguments", node.place, f"{name} does not take these choices", hint)
    codes = [expressions.expect(scope, given, field.type) for given, field in zip(node.arguments, choices, strict=True)]
    constants = tuple(code.value for code in codes if isinstance(code, Const))
    if len(constants) == len(codes):
        return Typed(Const(scope.context.entries.with_choices(entry, constants)), widened(base.type))
    return Typed(native("with_choices", MACHINE, base.code, Items(tuple(codes))), widened(base.type))


def _new(scope: Scope, node: e.Call, callee: e.New) -> Typed:
    kind = scope.context.kind(callee.kind)
    if node.arguments:
        hint = f"write new {kind.name}(name: ...)"
        raise mistake("arguments", node.arguments[0].place, "say which field this value is for", hint)
    made = Typed(Const(None), things(kind))
    fields = given_fields(scope, made, node.named, node.place)
    return Typed(native("new", MACHINE, Const(kind), fields), things(kind))


def given_fields(scope: Scope, subject: Typed, named: Sequence[e.NamedArgument], place: Place) -> Code:
    """Pairs of field and value, for `new` and `copy`."""
    if not isinstance(subject.type, Things):
        raise mistake("type", place, f"only a thing can be copied, and this is {describe(subject.type)}")
    pairs = []
    for argument in named:
        member = member_of(scope, subject, argument.name)
        if member is None:
            raise unknown_field(scope, subject, argument.name)
        field = member.field
        if field.formula or (isinstance(field.type, Many) and field.type.form == "zone"):
            raise mistake("read-only", argument.place, f"{field.name} cannot be given a value")
        if field.type == NOTHING:
            raise Mistake
        pairs.append(Items((Const(field.name), expressions.expect(scope, argument.value, field.type))))
    return Items(tuple(pairs))
