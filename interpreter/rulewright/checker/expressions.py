"""Gives each expression its type and its code."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from rulewright.checker import calls, functions, operators
from rulewright.checker.context import Removed
from rulewright.checker.names import (
    AmbiguousName,
    cell_of,
    field_names,
    member_of,
    name_value,
    read,
    unknown_field,
    word_value,
)
from rulewright.checker.scope import Scope, Typed, as_list, coerce, converted, known
from rulewright.model.code import (
    MACHINE,
    NONE,
    Choose,
    Clause,
    Code,
    Const,
    Effect,
    Gather,
    Items,
    Local,
    native,
)
from rulewright.model.dice import Dice, Term
from rulewright.model.types import (
    ANY_TABLE,
    DICE,
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    Many,
    RowType,
    TableType,
    Things,
    Type,
    describe,
    fits,
    join,
    overlap,
    things,
    widened,
)
from rulewright.support.problems import Mistake, mistake
from rulewright.syntax import expressions as e


def check(scope: Scope, node: e.Expression, wanted: Type | None = None) -> Typed:
    """`wanted` settles what a name means. It is `expect` that insists on it."""
    match node:
        case e.Word():
            value = word_value(scope, node)
        case e.Get():
            value = _get(scope, node)
        case e.Number():
            value = Typed(Const(node.value), NUMBER)
        case e.Binary():
            value = operators.binary(scope, node, wanted)
        case e.Call():
            value = calls.call(scope, node, wanted)
        case e.Name():
            value = name_value(scope, node.text, node.place, wanted)
        case e.Text() | e.Symbols():
            value = _text(scope, node, wanted)
        case e.Group():
            value = check(scope, node.inner, wanted)
        case e.Unary():
            value = operators.unary(scope, node)
        case e.Dice():
            value = Typed(Const(Dice((Term(node.count, node.sides, 1, node.manner),))), DICE)
        case e.ListOf():
            value = _list(scope, node, wanted)
        case e.Index():
            value = _index(scope, node)
        case e.IsA():
            value = _is_a(scope, node)
        case e.Conditional():
            value = _conditional(scope, node, wanted)
        case e.Filter():
            inner, clause = over(scope, node, None, wanted)
            value = Typed(Gather(Local(clause.name), (clause,)), Many(inner.locals["it"].type))
        case e.Each():
            inner, clauses = over_all(scope, node.binders)
            element = check(inner, node.element, element_of(wanted))
            value = Typed(Gather(element.code, tuple(clauses)), Many(element.type))
        case e.Roll():
            value = _roll(scope, node)
        case e.Best():
            value = calls.best(scope, node)
        case e.Every():
            kind = scope.context.kind(node.kind)
            functions.warn_if_imported_are_left_out(scope, node, kind)
            value = Typed(Const(tuple(kind.entries)), Many(things(kind)))
        case e.New():
            value = calls.call(scope, e.Call(node.place, node, [], []), wanted)
        case _:
            raise mistake("misplaced", node.place, "a value is needed here", "leave out the colon and the type")
    scope.context.resolutions.values[node] = value
    return value


def expect(scope: Scope, node: e.Expression, wanted: Type) -> Code:
    return coerce(check(scope, node, wanted), wanted, node.place)


def element_of(of: Type | None) -> Type | None:
    return of.element if isinstance(of, Many) else of


def text_parts(scope: Scope, node: e.Text) -> Code:
    """A tuple of the literal parts and the quoted values. Each mistake among them is reported."""

    def quoted(part: e.Expression) -> Code:
        try:
            return check(scope, part).code
        except Mistake as error:
            scope.context.rules.report(error)
            return Const(error.name) if isinstance(error, Removed) else NONE

    return Items(tuple(Const(part) if isinstance(part, str) else quoted(part) for part in node.parts))


def _text(scope: Scope, node: e.Text | e.Symbols, wanted: Type | None) -> Typed:
    literal = node.text if isinstance(node, e.Symbols) else node.literal
    if literal is None:
        assert isinstance(node, e.Text)
        return Typed(native("text", text_parts(scope, node)), TEXT)
    if isinstance(element_of(wanted), Things | TableType):
        return name_value(scope, literal, node.place, wanted)
    return Typed(Const(literal), TEXT)


def subject_of(scope: Scope, node: e.Expression, field: str = "") -> Typed:
    """What stands before a dot or a bracket, where quoted text can only be a name."""
    name = node.text if isinstance(node, e.Name) else node.literal if isinstance(node, e.Text) else None
    if not name:
        return known(check(scope, node))
    value = scope.context.resolutions.values[node] = name_value(scope, name, node.place, None, field)
    return value


def _get(scope: Scope, node: e.Get) -> Typed:
    return field_of(scope, subject_of(scope, node.subject, node.field.text), node.field)


def field_of(scope: Scope, subject: Typed, word: e.Word) -> Typed:
    if member := member_of(scope, subject, word):
        if member.field.parameters:
            hint = f"write {word.text}({', '.join(member.field.parameters)})"
            raise mistake("arguments", word.place, f"{word.text} needs values to work on", hint)
        return read(scope, member, (), word.place)
    if cell := cell_of(subject, word.text):
        return cell
    if isinstance(subject.type, Many) and word.text in field_names(subject.type):
        # A field of a list is that field of each item, in one flat list.
        items, element = as_list(subject, word.place)
        inner, name = scope.with_it(element)
        each = field_of(inner, inner.locals["it"], word)
        clauses = [Clause(name, items)]
        if isinstance(each.type, Many):
            inner_items, element = as_list(each, word.place)
            inner, name = inner.with_it(element)
            clauses.append(Clause(name, inner_items))
            each = inner.locals["it"]
        return Typed(Gather(each.code, tuple(clauses)), Many(each.type))
    if isinstance(subject.type, RowType) and subject.type.table.shape.broken:
        raise Mistake
    raise unknown_field(scope, subject, word)


def _index(scope: Scope, node: e.Index) -> Typed:
    is_table = isinstance(node.subject, e.Name) and scope.context.table(node.subject.text, node.place)
    subject = check(scope, node.subject, DICE) if is_table else subject_of(scope, node.subject)
    if isinstance(subject.type, TableType):
        table = subject.type.table
        if table.shape.broken:
            raise Mistake
        key = expect(scope, node.key, table.shape.key_type)
        return Typed(native("look_up", MACHINE, subject.code, key), RowType(table, False))
    if isinstance(subject.type, Many) and subject.type.form == "tally":
        return Typed(native("count_of", subject.code, expect(scope, node.key, subject.type.element)), NUMBER)
    items, element = as_list(subject, node.subject.place)
    return Typed(native("item", items, expect(scope, node.key, NUMBER)), element)


def common_type(values: Sequence[Typed], nodes: Sequence[e.Node], wanted: Type | None) -> Type:
    def widen(so_far: Type, pair: tuple[Typed, e.Node]) -> Type:
        joined = join(so_far, pair[0].type)
        if joined is None:
            message = f"this is {describe(pair[0].type)}, and what comes before it is {describe(so_far)}"
            raise mistake("type", pair[1].place, message, "make them the same sort of thing")
        return joined

    differ = any(value.type != values[0].type for value in values)
    if wanted and differ and all(converted(value, wanted) is not None for value in values):
        return wanted
    return reduce(widen, zip(values[1:], nodes[1:], strict=True), values[0].type)


def check_beside(scope: Scope, node: e.Expression, wanted: Type | None, others: Sequence[e.Expression]) -> Typed:
    """A name that several kinds have is of the one kind that the values beside it have too."""
    try:
        return check(scope, node, wanted)
    except AmbiguousName as error:
        if not _is_only_names(node):
            raise
        meanings = error.meanings
        for other in (each for each in others if each is not node and len(meanings) > 1):
            theirs = _meanings(scope, other)
            meanings = [one for one in meanings if any(overlap(one, each) for each in theirs)] or meanings
        if len(meanings) > 1:
            raise
    return check(scope, node, Many(meanings[0]) if isinstance(node, e.ListOf) else meanings[0])


def _is_only_names(node: e.Expression) -> bool:
    return all(isinstance(each, e.Name | e.Text) for each in (node.items if isinstance(node, e.ListOf) else [node]))


def _meanings(scope: Scope, node: e.Expression) -> list[Type]:
    try:
        of = (scope.context.resolutions.values.get(node) or check(scope, node)).type
    except AmbiguousName as error:
        if not _is_only_names(node):
            raise
        return error.meanings
    return [of.element if isinstance(of, Many) else of]


def _list(scope: Scope, node: e.ListOf, wanted: Type | None) -> Typed:
    if not node.items:
        return Typed(Const(()), Many(NOTHING))
    hint = wanted.element if isinstance(wanted, Many) else None
    values = [check_beside(scope, item, hint, node.items) for item in node.items]
    element = widened(common_type(values, node.items, hint))
    items = tuple(coerce(value, element, node.place) for value in values)
    constants = tuple(item.value for item in items if isinstance(item, Const))
    return Typed(Const(constants) if len(constants) == len(items) else Items(items), Many(element))


def _conditional(scope: Scope, node: e.Conditional, wanted: Type | None) -> Typed:
    condition = expect(scope, node.condition, TRUTH)
    then = check_beside(narrowed(scope, node.condition), node.then, wanted, [node.otherwise])
    hint = wanted or (None if then.type in (NOTHING, Many(NOTHING)) else widened(then.type))
    otherwise = check(narrowed(scope, node.condition, holds=False), node.otherwise, hint)
    result = common_type([then, otherwise], [node.then, node.otherwise], wanted)
    codes = coerce(then, result, node.then.place), coerce(otherwise, result, node.otherwise.place)
    return Typed(Choose(condition, *codes), result)


def _is_a(scope: Scope, node: e.IsA) -> Typed:
    subject, kind = known(check(scope, node.subject)), scope.context.kind(node.kind)
    if not overlap(subject.type, things(kind)):
        raise mistake("type", node.place, f"{describe(subject.type)} is never {describe(things(kind))}")
    return Typed(native("is_a", subject.code, Const(kind)), TRUTH)


def narrowed(scope: Scope, condition: e.Expression, holds: bool = True) -> Scope:
    """The scope with what a condition, true or false, shows about the kinds of its locals."""
    match condition:
        case e.Group(inner=inner):
            return narrowed(scope, inner, holds)
        case e.Unary(operator="not", operand=operand):
            return narrowed(scope, operand, not holds)
        case e.Binary(operator="and" | "or") if holds == (condition.operator == "and"):
            return narrowed(narrowed(scope, condition.left, holds), condition.right, holds)
        case e.IsA(subject=e.Word(text=name)) if name in scope.locals:
            code, before = scope.locals[name]
            kind = scope.context.find_kind(condition.kind.text, condition.place)
            if kind and isinstance(before, Things):
                rest = [each for each in before.kinds if kind not in each.lineage]
                after = things(kind) if holds else things(*rest) if rest else before
                for alias, value in list(scope.locals.items()):
                    if value.code == code and not fits(before, after):
                        scope = scope.mean(alias, Typed(code, after))
    return scope


def over(scope: Scope, source: e.Expression, name: e.Word | None, wanted: Type | None = None) -> tuple[Scope, Clause]:
    """A loop over a list and its `where` conditions. In the scope given back, the item is `it` or has its name."""
    conditions: list[e.Expression] = []
    while isinstance(source, e.Filter):
        conditions.insert(0, source.condition)
        source = source.source
    items, element = as_list(check(scope, source, wanted), source.place)
    inner, variable = scope.with_it(element)
    if name:
        variable = name.text
        inner = inner.declare(name, element).mean("it", Typed(Local(variable), element))
    codes = []
    for condition in conditions:
        codes.append(expect(inner, condition, TRUTH))
        inner = narrowed(inner, condition)
    if name:
        inner = scope.mean(variable, inner.locals[variable])
    return inner, Clause(variable, items, tuple(codes))


def over_all(scope: Scope, binders: Sequence[e.Binder]) -> tuple[Scope, list[Clause]]:
    clauses = []
    for binder in binders:
        scope, clause = over(scope, binder.source, binder.name)
        clauses.append(clause)
    return scope, clauses


def _roll(scope: Scope, node: e.Roll) -> Typed:
    what = subject_of(scope, node.what) if isinstance(node.what, e.Text) else known(check(scope, node.what, DICE))
    roller = expect(scope, node.roller, scope.context.builtin("player")) if node.roller else NONE
    if what.type == ANY_TABLE:
        rolled = native("roll_table", MACHINE, what.code, roller, NONE, effect=Effect.CHANCE | Effect.PAUSES)
        return Typed(native("in_words", rolled), Many(TEXT))
    if not isinstance(what.type, TableType):
        dice = coerce(what, DICE, node.what.place)
        return Typed(native("roll_dice", MACHINE, dice, roller, effect=Effect.CHANCE | Effect.PAUSES), NUMBER)
    return roll_table(what, node.what, roller, NONE)


def roll_table(table: Typed, node: e.Expression, roller: Code, different: Code) -> Typed:
    if not isinstance(table.type, TableType):
        raise mistake("type", node.place, f"this is {describe(table.type)}, and a table is needed here")
    shape = table.type.table.shape
    if shape.broken:
        raise Mistake
    if shape.dice is None:
        name = table.type.table.name
        raise mistake("type", node.place, f"{name} is looked up, not rolled", f"write {name}[{shape.key_name}]")
    code = native("roll_table", MACHINE, table.code, roller, different, effect=Effect.CHANCE | Effect.PAUSES)
    return Typed(code, Many(RowType(table.type.table, True)))
