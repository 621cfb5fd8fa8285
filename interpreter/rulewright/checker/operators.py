"""Arithmetic, comparison and logic."""

from __future__ import annotations

from rulewright.checker import expressions
from rulewright.checker.names import may_be_copied
from rulewright.checker.scope import Scope, Typed, as_list, coerce, converted, known
from rulewright.model.code import Attribute, Code, Const, Items, Not, Operation, both, either, native
from rulewright.model.types import (
    DICE,
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    Many,
    Things,
    Type,
    describe,
    fits,
    join,
    overlap,
    widened,
)
from rulewright.model.values import Entry
from rulewright.support.problems import mistake
from rulewright.syntax import expressions as e


def unary(scope: Scope, node: e.Unary) -> Typed:
    if node.operator == "not":
        return Typed(Not(expressions.expect(scope, node.operand, TRUTH)), TRUTH)
    value = expressions.check(scope, node.operand)
    result = DICE if value.type == DICE else NUMBER
    code = coerce(value, result, node.operand.place)
    if node.operator == "+":
        return Typed(code, result)
    if isinstance(code, Const) and code.value is not None:
        return Typed(Const(-code.value), result)
    return Typed(Operation("-", Const(0), code), result)


def binary(scope: Scope, node: e.Binary, wanted: Type | None) -> Typed:
    operator = node.operator
    if operator in ("and", "or"):
        left = expressions.expect(scope, node.left, TRUTH)
        right = expressions.expect(expressions.narrowed(scope, node.left, operator == "and"), node.right, TRUTH)
        return Typed((both if operator == "and" else either)(left, right), TRUTH)
    if operator in ("<", "<=", ">", ">="):
        left, right = (expressions.expect(scope, side, NUMBER) for side in (node.left, node.right))
        return Typed(Operation(operator, left, right), TRUTH)
    if operator in ("is", "is not", "in", "not in"):
        code = _equality(scope, node) if operator.startswith("is") else _membership(scope, node)
        return Typed(Not(code) if "not" in operator else code, TRUTH)
    first = known(expressions.check_beside(scope, node.left, wanted, [node.right]))
    return arithmetic(scope, operator, first, node.left, node.right, wanted)


def arithmetic(
    scope: Scope, operator: str, left: Typed, at: e.Node, right_node: e.Expression, wanted: Type | None = None
) -> Typed:
    hint = wanted if left.type == Many(NOTHING) else widened(left.type)
    right = known(expressions.check(scope, right_node, hint))
    if isinstance(left.type, Many) and operator in "+-":
        return _combined(operator, left, right, right_node)
    if (left.type, operator) == (TEXT, "+"):
        return Typed(native("text", Items((left.code, coerce(right, TEXT, right_node.place)))), TEXT)
    # Dice can be added to and scaled, and stay dice until they are rolled.
    left_type = DICE if left.type == DICE and operator != "/" else NUMBER
    right_type = DICE if right.type == DICE and (operator in "+-" or (operator, left_type) == ("*", NUMBER)) else NUMBER
    codes = coerce(left, left_type, at.place), coerce(right, right_type, right_node.place)
    if operator == "/":
        return Typed(native("divide", *codes), NUMBER)
    result = DICE if DICE in (left_type, right_type) else NUMBER
    if operator == "*":
        return Typed(native("multiply", *codes), result)
    if left_type == right_type == DICE:
        more = codes[1] if operator == "+" else Operation("-", Const(0), codes[1])
        return Typed(native("add_dice", codes[0], more), DICE)
    return Typed(Operation(operator, *codes), result)


def _combined(operator: str, left: Typed, right: Typed, at: e.Node) -> Typed:
    assert isinstance(left.type, Many)
    element = join(left.type.element, right.type.element if isinstance(right.type, Many) else right.type)
    if element is None:
        message = f"this is {describe(right.type)}, which does not belong in {describe(left.type)}"
        raise mistake("type", at.place, message)
    result = Many(element if operator == "+" else left.type.element, "tally" if left.type.form == "tally" else "list")
    codes = [coerce(side, result._replace(element=element), at.place) for side in (left, right)]
    adding = "plus_counts" if result.form == "tally" else "plus"
    return Typed(native(adding if operator == "+" else "minus", *codes), result)


def _is_name(node: e.Expression) -> bool:
    return isinstance(node, e.Name | e.Text | e.Symbols | e.ListOf)


def _named_entry(scope: Scope, value: Typed) -> bool:
    entry = value.code.value if isinstance(value.code, Const) else None
    return isinstance(entry, Entry) and may_be_copied(scope.context, entry)


def _equality(scope: Scope, node: e.Binary) -> Code:
    first, second = (
        (node.right, node.left) if _is_name(node.left) and not _is_name(node.right) else (node.left, node.right)
    )
    one = known(expressions.check_beside(scope, first, None, [second]))
    other = known(expressions.check(scope, second, widened(one.type)))
    if all(isinstance(side.type, Many) and side.type.form == "zone" for side in (one, other)):
        return Operation("is", one.code, other.code)
    if NOTHING in (one.type, other.type):
        if isinstance(one.type, Many) and one.type.form != "zone":
            raise mistake("type", node.place, "a list is never nothing", "write none(...) round it")
        return Operation("is", one.code, other.code)
    if not overlap(one.type, other.type) or isinstance(one.type, Many) != isinstance(other.type, Many):
        hint = "write in, to ask whether a list has it" if isinstance(other.type, Many) else ""
        raise mistake("type", node.place, f"{describe(one.type)} is never {describe(other.type)}", hint)
    return same(scope, one, other, node)


def same(scope: Scope, one: Typed, other: Typed, at: e.Node) -> Code:
    if isinstance(one.type, Things):
        if _named_entry(scope, other):
            return native("is_entry", one.code, other.code)
        return Operation("is", one.code, other.code)
    common = join(one.type, other.type) or one.type
    return Operation("==", coerce(one, common, at.place), coerce(other, common, at.place))


def _membership(scope: Scope, node: e.Binary) -> Code:
    if isinstance(node.right, e.ListOf):
        item = known(expressions.check_beside(scope, node.left, None, [node.right]))
        among = known(expressions.check(scope, node.right, Many(widened(item.type))))
    else:
        among = known(expressions.check(scope, node.right))
        item = known(expressions.check(scope, node.left, expressions.element_of(among.type)))
    if among.type == TEXT:
        return Operation("in", coerce(item, TEXT, node.left.place), among.code)
    items, element = as_list(among, node.right.place)
    if converted(item, element) is None and not overlap(item.type, element) and not fits(element, item.type):
        raise mistake("type", node.place, f"{describe(item.type)} is never in {describe(among.type)}")
    return contains(scope, among, items, item)


def contains(scope: Scope, among: Typed, items: Code, item: Typed) -> Code:
    assert isinstance(among.type, Many)
    if among.type.form == "tally":
        return Operation("in", item.code, Attribute(among.code, "totals_"))
    if among.type.form == "zone" and not isinstance(item.code, Const):
        return native("is_in_zone", item.code, among.code)
    if _named_entry(scope, item):
        return native("has_entry", items, item.code)
    listed_entries = items.value if isinstance(items, Const) else ()
    if any(_named_entry(scope, Typed(Const(entry), item.type)) for entry in listed_entries):
        return native("is_among", item.code, items)
    return Operation("in", item.code, items)
