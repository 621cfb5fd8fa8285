"""The types of the language."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rulewright.support.english import listed, plural, spaced, with_article

if TYPE_CHECKING:
    from rulewright.model.kinds import Kind
    from rulewright.model.tables import Table


class Simple(NamedTuple):
    name: str


class Many(NamedTuple):
    """`form` is "list", "tally", "zone", "wording" or "deck"."""

    element: Type
    form: str = "list"


class Things(NamedTuple):
    """A thing of any one of these kinds."""

    kinds: frozenset[Kind]


class TableType(NamedTuple):
    table: Table


class RowType(NamedTuple):
    table: Table
    rolled: bool


Type = Simple | Many | Things | TableType | RowType

NUMBER = Simple("number")
TRUTH = Simple("yes or no")
TEXT = Simple("text")
DICE = Simple("dice")
ANY_TABLE = Simple("table")
NOTHING = Simple("nothing")
# The type of whatever a reported mistake left undefined. Using it reports nothing further.
BROKEN = Simple("unknown")


def things(*kinds: Kind) -> Things:
    return Things(frozenset(kind for kind in kinds if not any(other in kind.lineage[1:] for other in kinds)))


def fits(given: Type, wanted: Type) -> bool:
    if given == wanted or BROKEN in (given, wanted):
        return True
    match given, wanted:
        case Things(), Things():
            return all(not wanted.kinds.isdisjoint(kind.lineage) for kind in given.kinds)
        case Many(), Many():
            same_form = given.form == wanted.form or (wanted.form == "list" and given.form in ("wording", "deck"))
            return same_form and fits(given.element, wanted.element)
        case TableType(), TableType():
            return given.table.resembles(wanted.table)
        case RowType(), RowType():
            return given.rolled == wanted.rolled and given.table.resembles(wanted.table)
        case TableType(), _:
            return wanted == ANY_TABLE
    return given == NOTHING and not isinstance(wanted, Many)


def overlap(one: Type, other: Type) -> bool:
    """Whether one value could have both types."""
    if isinstance(one, Things) and isinstance(other, Things):
        return any(a in b.lineage or b in a.lineage for a in one.kinds for b in other.kinds)
    if isinstance(one, Many) and isinstance(other, Many):
        return overlap(one.element, other.element)
    return fits(one, other) or fits(other, one) or join(one, other) is not None


def join(one: Type, other: Type) -> Type | None:
    """The narrowest type that holds both, if there is one."""
    if fits(other, one):
        return one
    if fits(one, other):
        return other
    match one, other:
        case Things(), Things():
            return things(*(kind.public for kind in one.kinds | other.kinds))
        case Many(), Many():
            element = join(one.element, other.element)
            return Many(element, one.form if one.form == other.form else "list") if element else None
        case TableType(), TableType():
            return ANY_TABLE
    return DICE if {one, other} == {NUMBER, DICE} else None


def widened(given: Type) -> Type:
    """The type as a variable should have it: an entry's own private kind becomes its declared one."""
    if isinstance(given, Things):
        return things(*(kind.public for kind in given.kinds))
    return Many(widened(given.element), given.form) if isinstance(given, Many) else given


def noun(given: Type) -> str:
    match given:
        case Things():
            return listed(sorted({spaced(kind.public.name) for kind in given.kinds}), "or")
        case Many():
            return given.form if given.element == NOTHING else f"{given.form} of {plural(noun(given.element))}"
        case TableType():
            return f"table like {given.table.name}"
        case RowType():
            return f"row of {given.table.name}"
    return given.name


def describe(given: Type) -> str:
    return noun(given) if given in (TRUTH, TEXT, DICE, NOTHING) else with_article(noun(given))
