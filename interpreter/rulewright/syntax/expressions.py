"""Nodes for expressions, phrases and types."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeVar, cast, dataclass_transform

import attrs

from rulewright.support.problems import Place

PACKED = "packed"
UNPARSED = "unparsed"
_Class = TypeVar("_Class", bound=type)


@dataclass_transform(eq_default=False)
def node(cls: _Class) -> _Class:
    # Without slots, a cached file unpickles several times faster.
    return attrs.define(cls, slots=False, eq=False, repr=False, auto_attribs=True, on_setattr=attrs.setters.NO_OP)


@node
class Node:
    place: Place

    def fields(self) -> dict[str, Any]:
        """Every field, in order. A node from the cache, or an outline, makes up the rest of itself here."""
        own = vars(self)
        if UNPARSED in own or PACKED in own:
            whole = {**(pickle.loads(own[PACKED]) if PACKED in own else self._parsed()), **own}
            own = self.__dict__ = {each.name: whole[each.name] for each in attrs.fields(cast(Any, type(self)))}
        return own

    def _parsed(self) -> dict[str, Any]:
        from rulewright.syntax.cache import parse_part

        *_, is_steps = part = vars(self)[UNPARSED]
        nodes = parse_part(*part).declarations
        if is_steps:
            return {"steps": nodes}
        # A first line that cannot be parsed is reported with its file, and leaves an empty block.
        return nodes[0].fields() if type(nodes[0]) is type(self) else {"members": [], "steps": []}

    def __repr__(self) -> str:
        """The node without its places, so that two layouts of the same rules read alike."""
        words: list[str] = []
        # A loop, since a long sum is deeper than Python's stack.
        pending: list[Any] = [self]
        while pending:
            value = pending.pop()
            if isinstance(value, Node):
                opening, parts, closing = f"{type(value).__name__}(", value.fields().values(), ")"
            elif isinstance(value, list):
                opening, parts, closing = "[", value, "]"  # type: ignore[assignment]
            else:
                words.append(value)
                continue
            shown = [part if isinstance(part, Node | list) else repr(part) for part in parts if type(part) is not Place]
            pending += [closing, *[each for part in reversed(shown) for each in (part, ", ")][:-1], opening]
        return "".join(words)


AnyNode = TypeVar("AnyNode", bound=Node)


def altered(original: AnyNode, **changes: object) -> AnyNode:
    return type(original)(**{**original.fields(), **changes})


def walk(value: object) -> Iterator[Node]:
    """Every node in a node or a list of them, outermost first."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, Node):
            yield value
            pending.extend(reversed(value.fields().values()))
        elif type(value) in (list, tuple):
            pending.extend(reversed(value))  # type: ignore[call-overload]


def depth_of(value: object) -> int:
    """How many nodes deep a node or a list of them goes."""
    deepest, pending = 0, [(value, 0)]
    while pending:
        value, depth = pending.pop()
        deepest = max(deepest, depth)
        if isinstance(value, Node):
            pending += [(part, depth + 1) for part in value.fields().values()]
        elif isinstance(value, list):
            pending += [(part, depth) for part in value]
    return deepest


class Expression(Node):
    pass


@node
class Number(Expression):
    value: int | Fraction


@node
class Dice(Expression):
    count: int
    sides: int
    manner: str = ""


@node
class Text(Expression):
    """Quoted text or prose: literal parts, and the expressions that it quotes in braces."""

    parts: list[str | Expression]

    @property
    def literal(self) -> str | None:
        words = [part for part in self.parts if isinstance(part, str)]
        return "".join(words) if len(words) == len(self.parts) else None


@node
class Symbols(Expression):
    text: str


@node
class Word(Expression):
    text: str


@node
class Name(Expression):
    text: str


@node
class Group(Expression):
    inner: Expression


@node
class ListOf(Expression):
    items: list[Expression]


@node
class Get(Expression):
    subject: Expression
    field: Word


@node
class Index(Expression):
    subject: Expression
    key: Expression


@node
class NamedArgument(Node):
    name: Word
    value: Expression


@node
class Call(Expression):
    callee: Expression
    arguments: list[Expression]
    named: list[NamedArgument]


@node
class Unary(Expression):
    operator: str
    operand: Expression


@node
class Binary(Expression):
    operator: str
    left: Expression
    right: Expression


@node
class IsA(Expression):
    subject: Expression
    kind: Word


@node
class Conditional(Expression):
    then: Expression
    condition: Expression
    otherwise: Expression


@node
class Filter(Expression):
    source: Expression
    condition: Expression


@node
class Binder(Node):
    """`name in source`, in a loop, a range or an action's choices."""

    name: Word
    source: Expression


@node
class Each(Expression):
    element: Expression
    binders: list[Binder]


@node
class Roll(Expression):
    what: Expression
    roller: Expression | None


@node
class Best(Expression):
    priority: Expression


@node
class Every(Expression):
    kind: Word


@node
class New(Expression):
    kind: Word


@node
class TypeName(Node):
    """`word`, or `word of|or inner`, or `word like Name`."""

    word: str
    link: str = ""
    inner: TypeName | None = None
    like: Name | None = None


@node
class Binding(Expression):
    """`(name: type)` among the words of a phrase."""

    name: Word
    type: TypeName


@node
class Phrase(Node):
    pieces: list[Expression]
    text: str
    # What tells it from another pack's with the same words, such as " (magic)".
    aside: str = ""

    def set_aside(self, suffix: str) -> Phrase:
        return Phrase(self.place, self.pieces, self.text + suffix, suffix)
