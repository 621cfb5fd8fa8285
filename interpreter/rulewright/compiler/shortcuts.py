"""Code that can stand for other code, and is quicker."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from rulewright.model import code as c
from rulewright.model.code import MACHINE, NO, NONE, Code, Const, Effect, Statement, both, native
from rulewright.model.effects import Effects
from rulewright.model.kinds import Kind
from rulewright.model.values import Entry, Thing, Zone
from rulewright.support import limits
from rulewright.support.memos import cached_on_first_argument
from rulewright.support.problems import Place

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "is": operator.eq, "==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
ATOMS = (Const, c.Local, c.Machine)
# Each sort of deck gets a kind of line when it is first checked, so these families are never complete.
_STILL_GROWING = ("thing", "listing")


def folded(code: Code) -> Code:
    """The value of code whose parts are constants, where working it out cannot fail."""
    match code:
        case c.Attribute(Const(Entry() as entry), name) if name in vars(entry):
            return code if isinstance(vars(entry)[name], Zone) else Const(vars(entry)[name])
        case c.Not(Const(value)):
            return Const(not value)
        case c.Operation(test, Const(left), Const(right)) if test in _TESTS:
            if test in ("is", "==") or (type(left) is int and type(right) is int):
                return Const(_TESTS[test](left, right))
        case c.Native("not_empty", (Const(tuple() as items),)):
            return Const(bool(items))
    return code


def without_wording(code: c.Native, effects: Effects) -> c.Native:
    """A question that only a stand-in will see needs no prompt, and no labels."""
    if code.name != "ask" or not isinstance(given := code.arguments[-1], c.Items):
        return code
    kept: list[Code] = []
    for pair in given.items:
        match pair:
            case c.Items((Const("prompt"), prompt)) if effects.of(prompt) == Effect.PURE:
                continue
            case c.Items((word, c.Gather(c.Items((item, label)), clauses))) if word == Const("options"):
                if effects.of(label) == Effect.PURE:
                    pair = c.Items((word, c.Gather(c.Items((item, NONE)), clauses)))
        kept.append(pair)
    return code._replace(arguments=(*code.arguments[:-1], c.Items(tuple(kept))))


def announcement(place: Place, event: Any, values: tuple[Code, ...]) -> list[Statement]:
    """`announce_directly` as steps, so that an event that nobody is listening for costs next to nothing."""
    touched = c.Attribute(MACHINE, "touched")
    is_heard, is_replaced = (
        c.Operation("in", event, touched),
        c.Operation("in", Const(event.value.replacement), touched),
    )
    given = (MACHINE, event, c.Items(values))
    own: list[Statement] = [c.Do(place, c.Call(event.value.routine, values))] if event.value.routine else []
    triggers = c.If(place, is_heard, [c.Do(place, native("fire_triggers", *given))], [])
    return [c.If(place, c.Not(both(is_replaced, native("announce_if_replaceable", *given))), [*own, triggers], [])]


class _Family(set[Kind]):
    """It grows as patterns are first used, and stands in code, which is hashed."""

    __hash__ = object.__hash__  # type: ignore[assignment]


@cached_on_first_argument
def _family(*kinds: Kind) -> _Family:
    family = _Family()
    for kind in kinds:
        kind.for_each_in_family(family.add)
    return family


def _is_there(thing: Code) -> Code:
    return c.Not(c.Operation("is", thing, NONE))


def _is_a(thing: Code, *kinds: Any) -> Code:
    if any(kind.value.name in _STILL_GROWING for kind in kinds):
        return both(_is_there(thing), native("is_of_kinds", thing, Const(tuple(kind.value for kind in kinds))))
    family = _family(*(kind.value for kind in kinds))
    if isinstance(thing, Const):
        return NO if thing.value is None else Const(thing.value.kind_ in family)
    return both(_is_there(thing), c.Operation("in", c.Attribute(thing, "kind_"), Const(family)))


def _has(slot: str) -> Callable[[Code, Code], Code]:
    return lambda thing, value: both(_is_there(thing), c.Operation("is", c.Attribute(thing, slot), value))


def _plus(items: Code, more: Code) -> Code:
    length = c.Operation("+", native("count", items), native("count", more))
    is_short = c.Operation("<=", length, Const(limits.LIST_LENGTH))
    return c.Choose(is_short, c.Operation("+", items, more), native("too_long"))


def _is_member(g: Code, item: Code, items: Code) -> Code:
    is_indexed = c.Operation("is", items, c.Attribute(g, "indexed"))
    return c.Choose(is_indexed, c.Operation("in", item, c.Attribute(g, "index")), native("look_for", g, item, items))


def _noting(g: Code, thing: Code, field: Code) -> Code:
    if isinstance(thing, Const) and not isinstance(thing.value, Zone) and type(thing.value) is not Thing:
        return thing
    if field == Const("items"):
        return native("noting_items", g, thing, field)
    return c.either(native("note_read", g, c.Items((thing, field))), thing)


# Natives as plain expressions. Each may use its arguments twice, so they must be locals or constants.
SHORTCUTS: dict[str, Callable[..., Code]] = {
    "is_a": _is_a,
    "as_kind": lambda thing, kind: c.Choose(_is_a(thing, kind), thing, NONE),
    "is_entry": _has("origin_"),
    "is_in_zone": _has("zone"),
    "as_list": lambda value: c.Choose(_is_there(value), c.Items((value,)), Const(())),
    "noting": _noting,
    "plus": _plus,
    "is_member": _is_member,
    "first": lambda items: c.Choose(items, c.At(items, Const(0)), NONE),
}
