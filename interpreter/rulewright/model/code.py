"""Checked code: the small language between the checker and the compiler."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntFlag
from typing import TYPE_CHECKING, Any, NamedTuple

from rulewright.model.types import NOTHING, Type
from rulewright.support.problems import Place

if TYPE_CHECKING:
    from rulewright.model.kinds import Kind


class Effect(IntFlag):
    PURE = 0
    CHANCE = 1
    CHANGES = 2
    PAUSES = 4
    ANY = 7


class Const(NamedTuple):
    value: Any


class Local(NamedTuple):
    name: str


class Machine(NamedTuple):
    """The running game, for the natives that need it."""


class Attribute(NamedTuple):
    subject: Code
    name: str


class At(NamedTuple):
    """Python's own subscript."""

    subject: Code
    key: Code


class Operation(NamedTuple):
    """`operator` is one of Python's: + - < <= > >= == != is in."""

    operator: str
    left: Code
    right: Code


class Not(NamedTuple):
    operand: Code


class Choose(NamedTuple):
    condition: Code
    then: Code
    otherwise: Code


class Items(NamedTuple):
    items: tuple[Code, ...]


class Clause(NamedTuple):
    name: str
    source: Code
    conditions: tuple[Code, ...] = ()


class Gather(NamedTuple):
    element: Code
    clauses: tuple[Clause, ...]


class Native(NamedTuple):
    """A call to the runtime's library."""

    name: str
    arguments: tuple[Code, ...]
    effect: Effect = Effect.PURE


class Call(NamedTuple):
    routine: Routine
    arguments: tuple[Code, ...]


class Dispatch(NamedTuple):
    """A call to whichever version of a formula or verb the first argument's own kind has."""

    key: str
    kinds: frozenset[Kind]
    arguments: tuple[Code, ...]


class Invoke(NamedTuple):
    """A call to a compiled function. Only the compiler writes one."""

    function: Code
    arguments: tuple[Code, ...]


Calling = Native | Call | Dispatch | Invoke
Code = Const | Local | Machine | Attribute | At | Operation | Not | Choose | Items | Gather | Calling

MACHINE = Machine()
STATE = Attribute(MACHINE, "state")
COLLECTED = "the list"
YES, NO, NONE = Const(True), Const(False), Const(None)


def both(left: Code, right: Code) -> Code:
    return Choose(left, right, NO)


def either(left: Code, right: Code) -> Code:
    return Choose(left, YES, right)


def native(name: str, *arguments: Code, effect: Effect = Effect.PURE) -> Native:
    return Native(name, arguments, effect)


class Assign(NamedTuple):
    place: Place
    name: str
    value: Code
    site: str = ""


class Store(NamedTuple):
    place: Place
    subject: Code
    field: str
    value: Code


class Do(NamedTuple):
    """`site` names the step, so that a checkpoint can say where it was without a state number."""

    place: Place
    value: Code
    site: str = ""


class If(NamedTuple):
    place: Place
    condition: Code
    then: list[Statement]
    otherwise: list[Statement]


class ForEach(NamedTuple):
    place: Place
    name: str
    source: Code
    body: list[Statement]


class While(NamedTuple):
    place: Place
    condition: Code
    body: list[Statement]
    # Whether each time round counts against the step budget.
    counted: bool = True


class Again(NamedTuple):
    """Goes back to the top of a `While`. Only code that cannot pause has it."""

    place: Place


class Leave(NamedTuple):
    """Ends a `While`. Only code that cannot pause has it."""

    place: Place


class Return(NamedTuple):
    place: Place
    value: Code


class Yield(NamedTuple):
    """Adds to a list: by default, the one that a collecting routine returns."""

    place: Place
    value: Code
    into: str = COLLECTED


Statement = Assign | Store | Do | If | ForEach | While | Again | Leave | Return | Yield


class Body(NamedTuple):
    parameters: tuple[str, ...]
    statements: list[Statement]
    result: Type = NOTHING
    collects: bool = False


class Routine:
    """Code that is checked when it is first needed, so a small pack need not pay for its whole base."""

    __slots__ = ("_body", "_build", "building", "name", "place")

    def __init__(self, name: str, place: Place, build: Callable[[], Body]) -> None:
        self.name = name
        self.place = place
        self.building = False
        self._build = build
        self._body: Body | None = None

    @property
    def body(self) -> Body:
        if self._body is None:
            self.building = True
            try:
                self._body = self._build()
            finally:
                self.building = False
        return self._body

    @property
    def is_checked(self) -> bool:
        return self._body is not None

    @property
    def constant(self) -> Const | None:
        match self.body.statements:
            case [Return(value=Const() as value)]:
                return value
        return None
