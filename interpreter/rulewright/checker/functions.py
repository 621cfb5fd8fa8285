"""The built-in functions, and the types that they take and give."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rulewright.checker import calls, expressions
from rulewright.checker.scope import Scope, Typed, as_list, coerce, known
from rulewright.model.code import MACHINE, NONE, Code, Const, Effect, Gather, Items, Local, Not, native
from rulewright.model.kinds import Kind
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
    things,
    widened,
)
from rulewright.support.problems import NOWHERE, mistake
from rulewright.syntax import expressions as e


class _Signature(NamedTuple):
    """In `takes` and `gives`, "items" is any list and "item" one of its items. A ? marks what may be left out."""

    takes: str
    gives: str
    effect: Effect = Effect.PURE
    needs_game: bool = False


_WALLS = "spaces? borders?"
_REGULAR = {
    "count": _Signature("items", "number"),
    "first": _Signature("items", "item"),
    "last": _Signature("items", "item"),
    "top": _Signature("items number", "items"),
    "skip": _Signature("items number", "items"),
    "after": _Signature("item items", "item"),
    "before": _Signature("item items", "item"),
    "position": _Signature("item items", "number"),
    "starting_with": _Signature("item items", "items"),
    "reversed": _Signature("items", "items"),
    "distinct": _Signature("items", "items"),
    "shared": _Signature("items items", "items"),
    "shuffled": _Signature("items", "items", Effect.CHANCE, True),
    "random": _Signature("items", "item", Effect.CHANCE, True),
    "tally": _Signature("items", "tally"),
    "repeated": _Signature("item number", "items"),
    "numbers": _Signature("number number", "numbers", needs_game=True),
    "round_down": _Signature("number", "number"),
    "round_up": _Signature("number", "number"),
    "round": _Signature("number", "number"),
    "abs": _Signature("number", "number"),
    "clamp": _Signature("number number number", "number"),
    "raised": _Signature("number number", "number"),
    "remainder": _Signature("number number", "number"),
    "dice": _Signature("number die", "dice"),
    "chance_above": _Signature("dice number", "number"),
    "join": _Signature("items text", "text"),
    "counted": _Signature("number text", "text"),
    "signed": _Signature("number", "text"),
    "lower_case": _Signature("text", "text"),
    "with_own_name": _Signature("text text", "text"),
    "takes_choice": _Signature("thing", "truth"),
    "prose": _Signature("thing", "text", needs_game=True),
    "slots_of": _Signature("thing", "things"),
    "has_steps": _Signature("thing", "truth"),
    "origin": _Signature("item", "item"),
    "broken_rules": _Signature("thing", "breaches", needs_game=True),
    "spaces": _Signature("board", "spaces", needs_game=True),
    "borders": _Signature("board", "borders", needs_game=True),
    "space_at": _Signature("board text", "space", needs_game=True),
    "border_between": _Signature("space space", "border", needs_game=True),
    "distance": _Signature("space space", "number"),
    "neighbours": _Signature(f"space {_WALLS}", "spaces", needs_game=True),
    "reachable": _Signature(f"space number {_WALLS}", "spaces", needs_game=True),
    "path": _Signature(f"space space {_WALLS}", "spaces", needs_game=True),
    "in_sight": _Signature(f"space space {_WALLS}", "truth", needs_game=True),
}


def call(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    if name in _SPECIAL:
        return _SPECIAL[name](scope, name, node, wanted)
    return _regular(scope, name, node, wanted)


def _arity(node: e.Call, name: str, takes: str, *named: str) -> dict[str, e.Expression]:
    words = takes.split()
    shown = [word.replace("items", "list").rstrip("?") for word in words] + [f"{word}: ..." for word in named]
    stray = [argument for argument in node.named if argument.name.text not in named]
    if stray or not sum("?" not in word for word in words) <= len(node.arguments) <= len(words):
        place = stray[0].place if stray else node.place
        raise mistake("arguments", place, f"{name} is not given what it takes", f"write {name}({', '.join(shown)})")
    return {argument.name.text: argument.value for argument in node.named}


def _type_called(scope: Scope, word: str, item: Type) -> Type:
    fixed: dict[str, Type] = {"number": NUMBER, "numbers": Many(NUMBER), "text": TEXT, "truth": TRUTH}
    fixed |= {"dice": DICE, "die": DICE, "item": item, "items": Many(item), "tally": Many(item, "tally")}
    kinds = scope.context.rules.kinds
    kind = scope.context.find_kind(word, NOWHERE)
    return fixed[word] if word in fixed or not kind else things(kind) if word in kinds else Many(things(kind))


def _regular(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    takes, gives, effect, needs_game = _REGULAR[name]
    _arity(node, name, takes)
    words = [word.rstrip("?") for word in takes.split()]
    codes: dict[int, Code] = {}
    item: Type = NOTHING
    generic = [at for at, word in enumerate(words) if word == "items"] or [
        at for at, word in enumerate(words) if word == "item"
    ]
    if generic:
        # The list goes first, since its items' type settles what the names beside it mean.
        argument = node.arguments[generic[0]]
        hint = expressions.element_of(wanted) if gives in ("item", "items", "tally") else None
        is_list = words[generic[0]] == "items"
        value = known(expressions.check(scope, argument, Many(hint) if hint and is_list else hint))
        codes[generic[0]], item = as_list(value, argument.place) if is_list else value
        item = widened(item)
    for at, argument in enumerate(node.arguments):
        if at not in codes:
            codes[at] = expressions.expect(scope, argument, _type_called(scope, words[at], item))
    ordered = [codes[at] for at in sorted(codes)]
    code = native(name, *([MACHINE] if needs_game else []), *ordered, effect=effect)
    return Typed(code, _type_called(scope, gives, item))


def _items(scope: Scope, node: e.Expression, wanted: Type | None = None) -> tuple[Code, Type]:
    return as_list(expressions.check(scope, node, wanted), node.place)


def _sum(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "items")
    value = expressions.check(scope, node.arguments[0])
    if isinstance(value.type, Many) and value.type.form == "tally":
        return Typed(native("total", value.code), NUMBER)
    return Typed(native("sum", coerce(value, Many(NUMBER), node.arguments[0].place)), NUMBER)


def _extreme(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    """`min` and `max` take numbers and lists of numbers in any mix."""
    _arity(node, name, "number" + " number?" * len(node.arguments))
    values = [expressions.check(scope, argument) for argument in node.arguments]
    if len(values) > 1 and all(value.type == NUMBER for value in values):
        return Typed(native(name, *(value.code for value in values)), NUMBER)
    lists = [coerce(value, Many(NUMBER), at.place) for value, at in zip(values, node.arguments, strict=True)]
    return Typed(native(f"{name}_of", native("flatten", Items(tuple(lists)))), NUMBER)


def _quantifier(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "items")
    items, element = _items(scope, node.arguments[0])
    if name == "all" and element not in (TRUTH, NOTHING):
        hint = "write all(condition for each x in list)"
        raise mistake("type", node.place, "all takes a list of conditions", hint)
    code = native("all" if name == "all" else "any" if element == TRUTH else "not_empty", items)
    return Typed(Not(code) if name == "none" else code, TRUTH)


def _ordered(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    key_node = _arity(node, name, "items", "by").get("by")
    inner, clause = expressions.over(scope, node.arguments[0], None)
    item = inner.locals["it"]
    key = expressions.check(inner, key_node) if key_node else item
    if expressions.element_of(key.type) not in (NUMBER, TEXT, TRUTH):
        hint = f"write {name}(list, by: a number)"
        raise mistake("type", (key_node or node).place, f"{describe(key.type)} has no order", hint)
    code = native(name, Gather(Items((key.code, Local(clause.name))), (clause,)))
    return Typed(code, Many(item.type) if name == "sorted" else item.type)


def _flatten(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "items")
    inner, clause = expressions.over(scope, node.arguments[0], None)
    items, element = as_list(inner.locals["it"], node.place)
    return Typed(native("flatten", Gather(items, (clause,))), Many(element))


def _copy(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "thing", *(argument.name.text for argument in node.named))
    original = known(expressions.check(scope, node.arguments[0], expressions.element_of(wanted)))
    fields = calls.given_fields(scope, original, node.named, node.place)
    return Typed(native("copy", MACHINE, original.code, fields), widened(original.type))


def _unread(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "wording")
    value = known(expressions.check(scope, node.arguments[0]))
    if not (isinstance(value.type, Many) and value.type.form == "wording"):
        raise mistake("type", node.place, f"{name} takes a wording, and this is {describe(value.type)}")
    return Typed(native(name, value.code), Many(TEXT))


def _rows(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "table" if name == "rows" else "table number")
    table = known(expressions.check(scope, node.arguments[0], DICE))
    if name == "rows" and isinstance(table.type, TableType):
        return Typed(native("rows", MACHINE, table.code), Many(RowType(table.type.table, False)))
    if name == "rows" and table.type == ANY_TABLE:
        return Typed(native("in_words", native("outcomes", MACHINE, table.code)), Many(TEXT))
    wanted_count = expressions.expect(scope, node.arguments[-1], NUMBER) if name != "rows" else NONE
    return expressions.roll_table(table, node.arguments[0], NONE, wanted_count)


def _cells(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "row")
    row = known(expressions.check(scope, node.arguments[0]))
    if not isinstance(row.type, RowType):
        raise mistake("type", node.place, f"{name} takes a row of a table, and this is {describe(row.type)}")
    return Typed(native(name, row.code), Many(TEXT))


def _kind_named(scope: Scope, node: e.Expression) -> Kind:
    if not isinstance(node, e.Word):
        raise mistake("type", node.place, "the name of a kind is needed here", "write it in lower case, such as card")
    return scope.context.kind(node)


def _read(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    """`read(text, kind)`, `wording(text, kind)`, and `printed_in(set, kind)` for card data."""
    _arity(node, name, "set kind" if name == "printed_in" else "text kind")
    kind = _kind_named(scope, node.arguments[1])
    is_lines = name == "wording" and expressions.check(scope, node.arguments[0], TEXT).type == Many(TEXT)
    source = expressions.expect(scope, node.arguments[0], Many(TEXT) if is_lines else TEXT)
    results: dict[str, Type] = {"read": things(kind), "wording": Many(things(kind), "wording")}
    return Typed(native(name, MACHINE, source, Const(kind)), results.get(name, Many(things(kind))))


def _imported(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "kind")
    kind = _kind_named(scope, node.arguments[0])
    if not kind.source:
        message = f"the kind {kind.name} is not from card data or set data, so none is imported"
        raise mistake("type", node.arguments[0].place, message, f"write every {kind.name}")
    return Typed(native(name, MACHINE, Const(kind)), Many(things(kind)))


def warn_if_imported_are_left_out(scope: Scope, node: e.Every, kind: Kind) -> None:
    rules, place = scope.context.rules, node.place
    if kind.source and not (kind.parent and kind.parent.source) and not rules.pack_of(place).bundled:
        word = node.kind.text
        line = "".join(rules.texts.get(place.file, "").split("\n")[place.line - 1 : place.line])
        if "imported(" not in line:
            message = f"every {word} is only those that are written in the rules, and leaves imported ones out"
            scope.context.warn("written-only", place, message, f"for those, write imported({word})")


_ASK_EXTRAS = {
    "ask_yes": ("passing", "recommended"),
    "ask_one": ("label", "decline", "passing", "recommended"),
    "ask_several": ("label", "passing"),
    "ask_name": ("decline",),
    "ask_names": ("decline",),
}


def _ask(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    is_of_a_kind = name in ("ask_name", "ask_names", "ask_deck")
    takes = "kind" if is_of_a_kind else "items" if name in ("ask_one", "ask_several") else ""
    bounds = ("at_least", "at_most") if name in ("ask_several", "ask_number") else ()
    common = ("who", "default", "stand_in", "incidental", "about")
    named = _arity(node, name, f"text {takes}", *common, *bounds, *_ASK_EXTRAS.get(name, ()))
    parts: dict[str, Code] = {"prompt": expressions.expect(scope, node.arguments[0], TEXT)}
    result: Type = {"ask_yes": TRUTH, "ask_number": NUMBER}.get(name, TEXT)
    if takes == "items":
        hint = expressions.element_of(wanted)
        inner, clause = expressions.over(scope, node.arguments[1], None, Many(hint) if hint else None)
        item = inner.locals["it"]
        label = expressions.expect(inner, named["label"], TEXT) if "label" in named else NONE
        parts["options"] = Gather(Items((item.code, label)), (clause,))
        result = widened(item.type if name == "ask_one" else Many(item.type))
    elif takes == "kind":
        kind = _kind_named(scope, node.arguments[1])
        result = Many(things(kind)) if name == "ask_names" else things(kind)
        if name == "ask_deck":
            assert isinstance(result, Things)
            kind = scope.context.listing_of(result)
            result = Many(things(kind), "deck")
        parts["names"] = Const(kind)
    types = {"who": scope.context.builtin("player"), "default": result, "stand_in": result, "decline": TEXT}
    types["recommended"] = result
    types |= {"incidental": TRUTH, "passing": TEXT, "about": Many(scope.context.builtin("thing"))}
    for word in ("who", "default", "stand_in", "decline", "incidental", "passing", "about", "recommended", *bounds):
        if word in named:
            parts[word] = expressions.expect(scope, named[word], types.get(word, NUMBER))
    given = Items(tuple(Items((Const(word), code)) for word, code in parts.items()))
    return Typed(native("ask", MACHINE, Const(name), given, effect=Effect.ANY), result)


def _ask_choices(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    who = _arity(node, name, "entry", "who").get("who")
    entry = known(expressions.check(scope, node.arguments[0], expressions.element_of(wanted)))
    codes = (
        coerce(entry, scope.context.builtin("thing"), node.place),
        expressions.expect(scope, who, scope.context.builtin("player")) if who else NONE,
    )
    return Typed(native(name, MACHINE, *codes, effect=Effect.ANY), widened(entry.type))


def _fact(scope: Scope, name: str, node: e.Call, wanted: Type | None) -> Typed:
    _arity(node, name, "")
    return Typed(native(name, MACHINE), TRUTH)


_SPECIAL: dict[str, Callable[[Scope, str, e.Call, Type | None], Typed]] = {
    "sum": _sum,
    "flatten": _flatten,
    "copy": _copy,
    "unread": _unread,
    "text_cells": _cells,
    "imported": _imported,
    "has_card_data": _fact,
    "ask_choices": _ask_choices,
    **dict.fromkeys(("min", "max"), _extreme),
    **dict.fromkeys(("any", "none", "all"), _quantifier),
    **dict.fromkeys(("sorted", "highest", "lowest"), _ordered),
    **dict.fromkeys(("rows", "roll_different"), _rows),
    **dict.fromkeys(("read", "wording", "printed_in"), _read),
    **dict.fromkeys(("ask_one", "ask_several", "ask_yes", "ask_number", "ask_text", "ask_name", "ask_deck"), _ask),
    "ask_names": _ask,
}
NAMES = frozenset({*_REGULAR, *_SPECIAL})
