"""The values that rules work with.

Numbers are `int` or `Fraction`, lists are tuples, and nothing is `None`. Only a thing's fields and a
zone's contents ever change, so everything else is shared between a game and its clones.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar

from rulewright.model.dice import Number
from rulewright.support import limits
from rulewright.support.english import NUMBER_WORDS, listed, plain
from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.model.kinds import Kind
    from rulewright.model.tables import Table

AnyNumber = TypeVar("AnyNumber", bound=Number)
_MOST_BITS = math.ceil(limits.NUMBER_DIGITS * math.log2(10))
_NUMBER = re.compile(r"[+-]? ?(?:\d{1,3}(?:,\d{3})+|\d{1,100})(?:\.\d{1,100}|/[1-9]\d{0,100})?")


class RuleFailure(RulewrightError):
    """A rule cannot be carried out. Whoever runs the rules adds the line that was running."""


class Thing:
    """Its `__dict__` is exactly its fields. No field ends in an underscore, so the slots are safe."""

    __slots__ = ("__dict__", "kind_", "origin_")
    kind_: Kind
    origin_: Thing

    def __init__(self, kind: Kind) -> None:
        self.kind_ = kind
        self.origin_ = self

    def __repr__(self) -> str:
        return f"<{self.kind_.public.name} {vars(self).get('name', '')}>"

    if TYPE_CHECKING:

        def __getattr__(self, field: str) -> Any: ...
        def __setattr__(self, field: str, value: Any) -> None: ...


class Entry(Thing):
    """A thing that is written in the rules. It never changes."""

    __slots__ = ("parts_", "reference_", "supply_")
    # For a reading, the things in its slots, in the order of its words.
    parts_: tuple[Entry, ...]
    # How a save names it.
    reference_: tuple[Any, ...]
    supply_: Callable[[Entry, str], Any]

    def __init__(self, kind: Kind, name: str, reference: tuple[Any, ...], supply: Callable[[Entry, str], Any]) -> None:
        # Thousands are made at each start, so these go round the test below.
        store = object.__setattr__
        store(self, "kind_", kind)
        store(self, "origin_", self)
        store(self, "parts_", ())
        store(self, "reference_", reference)
        store(self, "supply_", supply)
        store(self, "name", name)

    def __setattr__(self, field: str, value: Any) -> None:
        if not field.endswith("_"):
            raise RuleFailure(f"{self.name} is written in the rules and cannot change; change a copy of it")
        object.__setattr__(self, field, value)


class LazyEntry(Entry):
    """An entry whose fields are each worked out on first use."""

    __slots__ = ()

    def __getattr__(self, field: str) -> Any:
        if field not in self.kind_.stored:
            raise AttributeError(field)
        value = vars(self)[field] = self.supply_(self, field)
        return value

    def complete_(self) -> None:
        """Work out every field. Python is far quicker at reading from a class that has no `__getattr__`."""
        self.__dict__ = {**{name: getattr(self, name) for name in self.kind_.stored}, **vars(self)}
        self.__class__ = Entry  # type: ignore[assignment]


class Zone:
    """An ordered pile, top first."""

    __slots__ = ("items", "name", "owner", "watched")

    def __init__(self, owner: Thing, name: str, watched: bool) -> None:
        self.owner = owner
        self.name = name
        # Whether a move in or out can change what is lent.
        self.watched = watched
        self.items: tuple[Thing, ...] = ()


class Tally:
    """How many there are of each. An entry counts its copies and its choices as well as itself."""

    __slots__ = ("counts", "items", "totals_")

    def __init__(self, pairs: Iterable[tuple[Any, Number]] = ()) -> None:
        counts: dict[Any, Number] = {}
        for key, count in pairs:
            counts[key] = counts.get(key, 0) + count
        self.counts = {key: count for key, count in counts.items() if count}
        self.items = tuple(self.counts)
        self.totals_: dict[Any, Number] = dict(self.counts)
        for key, count in self.counts.items():
            if isinstance(key, Thing) and key.origin_ is not key:
                self.totals_[key.origin_] = self.totals_.get(key.origin_, 0) + count

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and self.counts == other.counts

    def __hash__(self) -> int:
        return hash(frozenset(self.counts.items()))


class Wording(tuple[Entry, ...]):
    """The readings of a text. It keeps every line, and knows which ones no pattern could read."""

    kind: Kind
    own_name: str
    lines: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    # Whether any reading has a modifier, a trigger or an action, once somebody has asked.
    lends: bool | None = None


class Row:
    __slots__ = ("cells", "table")

    def __init__(self, table: Table, cells: dict[str, Any]) -> None:
        self.table = table
        self.cells = cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Row) and self.cells == other.cells

    def __hash__(self) -> int:
        return hash(frozenset(self.cells.items()))


def bits_in(number: Number) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def not_too_long(number: AnyNumber, bits: int | None = None) -> AnyNumber:
    """`bits` is the length that a number about to be made from this one would have."""
    if (bits or bits_in(number)) > _MOST_BITS:
        raise RuleFailure(f"this number would have more than {limits.NUMBER_DIGITS:,} digits")
    return number


def exact(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number


def as_text(value: Any) -> str:
    """A value as a sentence would give it."""
    match value:
        case str():
            return value
        case Thing():
            return getattr(value, "name", "") or value.kind_.public.name.replace("_", " ")
        case None:
            return "nothing"
        case bool():
            return "yes" if value else "no"
        case int():
            return str(not_too_long(value))
        case Fraction():
            return _fraction_text(not_too_long(value))
        case Wording():
            return "\n".join(value.lines)
        case Zone():
            return as_text(value.items)
        case Tally():
            pairs = value.counts.items()
            return ", ".join(as_text(key) + (f" {as_text(n)}" if n != 1 else "") for key, n in pairs) or "none"
        case tuple():
            return listed(texts_of(value, len(", "))) or "none"
        case Row():
            return _row_text(value)
    return str(value)


def texts_of(values: Iterable[Any], gap: int = 0) -> list[str]:
    """Each value as text, if together they are not too long."""
    texts, length = [], 0
    for value in values:
        texts.append(text := value if type(value) is str else as_text(value))
        length += len(text) + gap
        if length > limits.TEXT_CHARACTERS:
            raise RuleFailure(f"this text would have more than {limits.TEXT_CHARACTERS:,} characters")
    return texts


def _fraction_text(value: Fraction) -> str:
    if value.denominator == 1 or 1000 % value.denominator:
        return str(value)
    whole, thousandths = divmod(abs(int(value * 1000)), 1000)
    return f"{'-' if value < 0 else ''}{whole}.{thousandths:03}".rstrip("0")


def _row_text(row: Row) -> str:
    parts = []
    for column, cell in row.cells.items():
        noun = column.replace("_", " ")
        if cell is True:
            parts.append(noun)
        elif isinstance(cell, int | Fraction):
            parts += [f"{as_text(cell)} {noun.removesuffix('s') if cell == 1 else noun}"] if cell else []
        elif cell:
            parts.append(as_text(cell))
    return ", ".join(parts) or "nothing"


def as_json(value: Any) -> Any:
    """A value for other programs: things by name, and fractions as text such as "1/3"."""
    match value:
        case None | bool() | str():
            return value
        case int() | Fraction():
            return value.numerator if not_too_long(value).denominator == 1 else str(value)
        case Wording():
            return list(value.lines)
        case Zone():
            return as_json(value.items)
        case tuple():
            return [as_json(item) for item in value]
        case Tally():
            return {as_text(key): as_json(count) for key, count in value.counts.items()}
        case Row():
            return {column: as_json(cell) for column, cell in value.cells.items()}
    return as_text(value)


def number_in(text: str) -> Number | None:
    text = plain(text).strip().lower()
    if _NUMBER.fullmatch(text):
        return exact(Fraction(re.sub("[ ,]", "", text)))
    return NUMBER_WORDS.get(text)
