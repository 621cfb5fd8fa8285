"""Fields and formulas: their types, their starting values, and budgets."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from rulewright.checker import priorities, steps
from rulewright.checker.context import Context
from rulewright.checker.expressions import check
from rulewright.checker.flow import falls_through
from rulewright.checker.literals import read_value
from rulewright.checker.scope import Scope, coerce
from rulewright.model import code as c
from rulewright.model.code import Const, Effect, Routine
from rulewright.model.kinds import Field, Kind
from rulewright.model.types import BROKEN, NOTHING, NUMBER, Many, Things, Type, widened
from rulewright.support.english import listed
from rulewright.support.problems import Place, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e

_SEEN_BY = ("seen by everyone", "seen by owner", "seen by nobody", "seen by the game master")


def former_names(notes: list[e.Word], *allowed: str) -> tuple[str, ...]:
    for note in notes:
        if not any(re.fullmatch(form, note.text) for form in (r"formerly \w+", *allowed)):
            forms = listed([form.replace(r"\w+", "...") for form in (*allowed, "formerly ...")], "or")
            raise mistake("syntax", note.place, f'"{note.text}" means nothing here', f"write {forms}")
    return tuple(note.text.split()[1] for note in notes if note.text.startswith("formerly "))


def add_field(context: Context, fields: dict[str, Field], field: Field) -> Field:
    for name in (field.name, *field.former_names):
        # Fields become attributes, and Python's own and the machine's all have an underscore at one end.
        if name != name.strip("_"):
            raise mistake("syntax", field.place, f"{name} cannot start or end with _", f"write {name.strip('_')}")
        first = field.owner.field(name) if field.owner else fields.get(name) or context.rules.kinds["game"].field(name)
        if first is None and field.owner and field.owner.name == "game":
            first = context.rules.values.get(name)
        if first:
            raise mistake("duplicate", field.place, f"{name} is declared twice", "rename one of them", first.place)
        fields[name] = field
    if field.holds:
        context.holding.append(field)
    context.later(field.place, lambda: field.type, round_number=int(bool(field.parameters)))
    return field


def declare_slot(context: Context, kind: Kind, node: d.Slot, required: bool) -> None:
    written = node.type

    def find_type() -> Type:
        if written:
            return context.attempt(lambda: context.type_named(written), BROKEN)
        return kind.own_defaults[node.name].body.result

    field = Field(node.name, node.place, kind, node, find_type, holds=node.holds)
    _take_notes(context, field, node.notes)
    is_container = bool(written and written.link == "of" and written.word != "number")
    field.required = required and not (
        node.optional or node.default or is_container or written is None or written.word == "text"
    )
    if written and written.word == "number" and written.inner:
        field.unit = written.inner.word
    if field.required and context.rules.pack_of(node.place) is not context.rules.pack_of(kind.place):
        hint = f"give it a default, or write {node.name}: optional ..."
        raise mistake("missing-field", node.place, f"the entries that already exist have no {node.name}", hint)
    add_field(context, kind.own_fields, field)
    if written and written.word == "zone" and kind.name != "thing":
        context.zones.append(field)
    if node.default:
        set_default(context, kind, field, node.default, typed=written is not None)
    for prose in node.prose:
        steps.quote(Scope.of(context, "formula"), prose.text)


def _take_notes(context: Context, field: Field, notes: list[e.Word]) -> None:
    field.former_names = former_names(notes, *_SEEN_BY, r"among \w+", r"read as \w+", "declaring")
    for note in notes:
        last = e.Word(note.place, note.text.split()[-1])
        if note.text in _SEEN_BY:
            field.seen_by = note.text.removeprefix("seen by ")
        elif note.text == "declaring":
            field.declares = True
        elif note.text.startswith("read as "):
            field.read_as = context.kind(last)
        elif note.text.startswith("among "):
            host = context.field(field.owner, last.text, note.place) if field.owner else None
            if host is None or host.formula:
                hint = "name a stored field that is declared above this one"
                raise mistake("unknown-field", note.place, f'there is no field "{last.text}" to be among', hint)
            field.among = host.name
            context.later(note.place, partial(_check_sharing, host, field))


def _check_sharing(host: Field, guest: Field) -> None:
    if not all(isinstance(getattr(each.type, "element", each.type), Things) for each in (host, guest)):
        hint = "give each of them a kind, or a list of one"
        raise mistake("type", guest.place, f"{guest.name} cannot be written among {host.name}", hint)


def set_default(context: Context, kind: Kind, field: Field, value: e.Expression, typed: bool = True) -> None:
    def build() -> c.Body:
        scope = Scope.of(context, "formula", None if kind.name == "game" else kind)
        given = check(scope, value, field.type if typed else None)
        of = field.type if typed else widened(given.type)
        if of in (NOTHING, Many(NOTHING)):
            hint = f"write {field.name}: and its type"
            raise mistake("type", value.place, f"nothing shows what {field.name} will hold", hint)
        code = coerce(given, of, value.place)
        context.demand(code, Effect.PURE, value.place, "a field's starting value")
        return c.Body(("this",), [c.Return(value.place, code)], of)

    kind.own_defaults[field.name] = context.routine(f"{kind.name}.{field.name} (start)", value.place, build)


def _parameter_scope(context: Context, field: Field, kind: Kind | None, names: list[d.Parameter]) -> Scope:
    context.settle_parameters(field)
    scope = Scope.of(context, "formula", None if kind is None or kind.name == "game" else kind)
    for parameter, (name, of) in zip(names, field.parameters.items(), strict=True):
        # A formula that nothing calls is checked as if it took numbers.
        field.parameters[name] = of or NUMBER
        scope = scope.declare(e.Word(parameter.place, parameter.name), of or NUMBER)
    return scope


def _formula_body(context: Context, field: Field, kind: Kind | None, node: d.Formula, wanted: Type | None) -> c.Body:
    scope = _parameter_scope(context, field, kind, node.parameters)
    parameters = (*(("this",) if kind else ()), *(parameter.name for parameter in node.parameters))
    if node.value is not None:
        value = check(scope, node.value, wanted)
        of = wanted or widened(value.type)
        return c.Body(parameters, [c.Return(node.place, coerce(value, of, node.value.place))], of)
    scope.progress.result, scope.progress.result_declared = wanted, wanted is not None
    statements = steps.block(scope, node.steps)
    if falls_through(node.steps):
        raise mistake("no-result", node.place, f"{node.name} can end without a result", "end it with result is ...")
    return c.Body(parameters, statements, scope.progress.result or BROKEN)


def _refuse_twin_parameters(node: d.Formula | d.Priority) -> None:
    if len({parameter.name for parameter in node.parameters}) < len(node.parameters):
        raise mistake("duplicate", node.place, f"{node.name} has two parameters with one name", "rename one of them")


def declare_formula(context: Context, kind: Kind | None, node: d.Formula) -> Field:
    """A top-level `let` or `setting`, or a formula that a kind is the first to have."""
    base = context.merger.replaced.get(node)
    _refuse_twin_parameters(node)
    if base and not base.gives and len(base.parameters) != len(node.parameters):
        message = f"{node.name} takes other values in the rules that this changes"
        raise mistake("arguments", node.place, message, "give it as many as it has there", base.place)

    def declared_type() -> Type | None:
        if (gives := node.gives or (base.gives if base else None)) is not None:
            return context.attempt(lambda: context.type_named(gives), BROKEN)
        return original.body.result if original else None

    def build() -> c.Body:
        typed = context.rules.settings.get(node.name) if node.manner == "setting" else None
        body = _formula_body(context, field, kind, node, declared_type())
        if typed is None:
            return body
        place = Place(f"--set {node.name}", 0)
        value = read_value(context, d.Written(place, typed), body.result)
        return body._replace(statements=[c.Return(node.place, Const(value))])

    late = int(any(parameter.type is None for parameter in node.parameters))
    name = f"{kind.name}.{node.name}" if kind else node.name
    routine = context.routine(name, node.place, build, late)
    # A changed formula keeps the type of the one that it replaces, so that the base still holds.
    original = (
        context.routine(f"{name} (replaced)", base.place, lambda: _formula_body(context, field, kind, base, None), 1)
        if base and not base.gives
        else None
    )
    field = Field(
        node.name,
        node.place,
        kind,
        node,
        lambda: (declared_type() if node.gives else None) or routine.body.result,
        routine,
    )
    field.parameters = dict.fromkeys(parameter.name for parameter in node.parameters)
    field.holds = node.manner == "holds"
    field.former_names = former_names(node.notes, *([r"spent as \w+ on \w+"] if node.manner == "budget" else []))
    add_field(context, kind.own_fields if kind else context.rules.values, field)
    if kind:
        kind.own_methods[node.name] = routine
    if node.manner in ("setting", "holds", "budget"):
        context.later(
            node.place,
            lambda: context.demand(c.Call(routine, ()), Effect.PURE, node.place, f"a {node.manner} line"),
        )
    if original:
        context.later(node.place, lambda: _keep_effects(context, routine, original, node.place), 2)
    for prose in node.prose:
        steps.quote(Scope.of(context, "formula"), prose.text)
    return field


def _keep_effects(context: Context, routine: Routine, original: Routine, place: Place) -> None:
    allowed = context.rules.effects.of_routine(original)
    context.demand(c.Call(routine, ()), allowed, place, "a change to this formula")


def override(context: Context, kind: Kind, field: Field, node: d.Formula) -> None:
    """`name = value` in an entry, or in a kind that extends another."""
    if field.formula is None:
        if node.value is None or node.parameters:
            raise mistake("arguments", node.place, f"{field.name} is a plain field", f"write {field.name} = value")
        set_default(context, kind, field, node.value)
        return
    if len(node.parameters) != len(field.parameters):
        hint = f"write {field.name}({', '.join(field.parameters)}) = ..." if field.parameters else ""
        raise mistake("arguments", node.place, f"{field.name} takes other values in its kind", hint, field.place)
    set_method(context, kind, field, node.place, lambda: _formula_body(context, field, kind, node, field.type))


def set_method(context: Context, kind: Kind, field: Field, place: Place, build: Callable[[], c.Body]) -> None:
    if field.name in kind.own_methods:
        first = kind.own_methods[field.name].place
        raise mistake("duplicate", place, f"{field.name} is given twice", "remove one of them", first)
    kind.own_methods[field.name] = context.routine(
        f"{kind.name}.{field.name}", place, build, int(bool(field.parameters))
    )


def declare_priority(context: Context, node: d.Priority) -> Field:
    _refuse_twin_parameters(node)

    def build() -> c.Body:
        return priorities.priority_body(
            _parameter_scope(context, field, None, node.parameters), tuple(field.parameters), node
        )

    late = int(any(parameter.type is None for parameter in node.parameters))
    routine = context.routine(f"priority {node.name}", node.place, build, late)
    field = Field(node.name, node.place, None, node, lambda: routine.body.result, routine)
    field.parameters = dict.fromkeys(parameter.name for parameter in node.parameters)
    return field
