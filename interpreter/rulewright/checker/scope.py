"""What a word can mean at one point in the code, and how one type is made to serve as another."""

from __future__ import annotations

from typing import NamedTuple

import attrs

from rulewright.checker.context import Context
from rulewright.model.code import Attribute, Code, Local, native
from rulewright.model.kinds import Kind
from rulewright.model.types import (
    BROKEN,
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
    overlap,
    things,
)
from rulewright.support.problems import Mistake, Place, mistake
from rulewright.syntax.expressions import Word

HOOK_PARAMETERS = ("this", "bearer", "holder")


class Typed(NamedTuple):
    code: Code
    type: Type


@attrs.define
class Progress:
    """What is learnt about one routine as its steps are checked."""

    # "verb", "formula", "trigger", "phase", "action", "layer" or "example"
    role: str
    result: Type | None = None
    result_declared: bool = False
    sites: dict[str, int] = attrs.Factory(dict)

    def site(self, label: str) -> str:
        self.sites[label] = self.sites.get(label, 0) + 1
        return label if self.sites[label] == 1 else f"{label} #{self.sites[label]}"


@attrs.frozen
class Scope:
    context: Context
    progress: Progress
    locals: dict[str, Typed] = attrs.Factory(dict)
    # The locals that `let` made, with the type that may be stored in each.
    variables: dict[str, Type] = attrs.Factory(dict)
    depth: int = 0

    @classmethod
    def of(cls, context: Context, role: str, this: Kind | None = None) -> Scope:
        scope = cls(context, Progress(role))
        return scope.bind("this", things(this)) if this else scope

    @classmethod
    def of_hook(cls, context: Context, role: str, this: Kind | None) -> Scope:
        """Inside something that a thing lends, where its holder is known too."""
        if this is None or this.name == "game":
            return cls.of(context, role)
        bearers, holders = holding_kinds(context, this)
        return cls.of(context, role, this).bind("bearer", bearers).bind("holder", holders)

    def bind(self, name: str, of: Type) -> Scope:
        return self.mean(name, Typed(Local(name), of))

    def mean(self, name: str, value: Typed) -> Scope:
        return attrs.evolve(self, locals={**self.locals, name: value})

    def declare(self, name: Word, of: Type, variable: bool = False) -> Scope:
        if name.text in self.locals or name.text in ("it", "this", "holder", "you", "yes", "no", "nothing"):
            hint = (
                f"write set {name.text} to ..." if variable and name.text in self.variables else "choose another word"
            )
            raise mistake("duplicate", name.place, f"{name.text} already means something here", hint)
        scope = self.bind(name.text, of)
        return attrs.evolve(scope, variables={**self.variables, name.text: of}) if variable else scope

    def with_it(self, of: Type) -> tuple[Scope, str]:
        name = f"it {self.depth}"
        return attrs.evolve(self.mean("it", Typed(Local(name), of)), depth=self.depth + 1), name


def direct_holders(context: Context, kind: Kind) -> list[Kind]:
    def element(held: Type) -> Type:
        return held.element if isinstance(held, Many) else held

    held = things(kind)
    return [field.owner for field in context.holding if field.owner and overlap(element(field.type), held)]


def holder_chain(context: Context, kind: Kind) -> list[Kind]:
    """The kind, and then every kind that can hold it, nearest first, as far as a player."""
    chain = [kind]
    for each in chain:
        if each.name not in ("player", "game"):
            chain += [holder for holder in direct_holders(context, each) if holder not in chain]
    return chain


def holding_kinds(context: Context, kind: Kind) -> tuple[Things, Things]:
    """What can bear a thing of this kind, and what can be its outermost holder."""
    if kind not in context.holders:
        chain = holder_chain(context, kind)
        outermost = [each for each in chain if each.name in ("player", "game")]
        outermost = outermost or [each for each in chain if not direct_holders(context, each)] or [kind]
        inner = [kind]
        for each in inner:
            holders = direct_holders(context, each)
            inner += [holder for holder in holders if holder.is_pattern and holder not in inner]
        bearers = [holder for each in inner for holder in direct_holders(context, each) if not holder.is_pattern]
        context.holders[kind] = things(*(each.public for each in bearers or outermost)), things(*outermost)
    return context.holders[kind]


def known(value: Typed) -> Typed:
    if value.type == BROKEN:
        raise Mistake
    return value


def as_list(value: Typed, place: Place) -> tuple[Code, Type]:
    """The items of a list, a zone or a tally, and their type."""
    if not isinstance(known(value).type, Many):
        raise mistake("type", place, f"this is {describe(value.type)}, and a list is needed here")
    assert isinstance(value.type, Many)
    keeps_items = value.type.form in ("zone", "tally")
    return Attribute(value.code, "items") if keeps_items else value.code, value.type.element


def converted(value: Typed, wanted: Type) -> Code | None:
    given = value.type
    if fits(given, wanted):
        return value.code
    if (given, wanted) == (NUMBER, DICE):
        return native("as_dice", value.code)
    if isinstance(wanted, Many) and wanted.form in ("list", "tally"):
        items = None
        if isinstance(given, Many) and fits(given.element, wanted.element):
            items = Attribute(value.code, "items") if given.form in ("zone", "tally") else value.code
        elif not isinstance(given, Many) and fits(given, wanted.element):
            items = native("as_list", value.code)
        return native("tally", items) if items and wanted.form == "tally" else items
    return None


def coerce(value: Typed, wanted: Type, place: Place) -> Code:
    code = converted(value, wanted)
    if code is not None:
        return code
    hint = ""
    if (value.type, wanted) == (DICE, NUMBER):
        hint = "put roll before the dice"
    elif wanted == TRUTH:
        hint = "write any(...) round it" if isinstance(value.type, Many) else "compare it with something"
    elif wanted == TEXT:
        hint = 'quote it: "{...}"'
    elif isinstance(value.type, Many) and value.type.element != NOTHING and fits(value.type.element, wanted):
        hint = "pick one with first(...), or go through them with for each"
    elif isinstance(wanted, Things) and overlap(value.type, wanted):
        hint = f"test it first: if ... is {describe(wanted)}:"
    raise mistake("type", place, f"this is {describe(value.type)}, and {describe(wanted)} is needed here", hint)
