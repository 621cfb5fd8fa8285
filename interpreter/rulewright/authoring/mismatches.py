"""Says how what an example found differs from what it expected."""

from __future__ import annotations

from collections import Counter
from typing import Any

from rulewright.model.values import Tally, Thing, Zone, as_text
from rulewright.support.english import spaced, with_article


def mismatch(expectation: str, operator: str, found: Any, *others: Any) -> str:
    """`others` has the other side of the comparison, where it could be worked out."""
    told = f"found {as_text(found)}"
    for other in others:
        if as_text(other) not in expectation and not isinstance(other, tuple | Zone | Tally):
            told += f", where the other side is {as_text(other)}"
        if difference := _difference(operator, found, other):
            told += f"; {difference}"
    return told


def _difference(operator: str, found: Any, wanted: Any) -> str:
    found, wanted = (each.items if isinstance(each, Zone) else each for each in (found, wanted))
    if operator == "in" and isinstance(found, tuple):
        return next((_lookalike(each, wanted) for each in found if as_text(each) == as_text(wanted)), "")
    if operator != "is":
        return ""
    if isinstance(found, Tally) and isinstance(wanted, Tally):
        return _of_tallies(found, wanted)
    if isinstance(found, tuple) and isinstance(wanted, tuple):
        return _of_lists(found, wanted)
    return _lookalike(found, wanted) if as_text(found) == as_text(wanted) else ""


def _of_lists(found: tuple[Any, ...], wanted: tuple[Any, ...]) -> str:
    have, need = Counter(map(as_text, found)), Counter(map(as_text, wanted))
    if have != need:
        parts = (("missing", need - have), ("extra", have - need))
        return "; ".join(f"{word}: {', '.join(names.elements())}" for word, names in parts if names)
    if list(map(as_text, found)) != list(map(as_text, wanted)):
        return f"the order differs from {as_text(wanted)}"
    pairs = [(one, other) for one, other in zip(found, wanted, strict=True) if one != other]
    return _lookalike(*pairs[0]) if pairs else ""


def _of_tallies(found: Tally, wanted: Tally) -> str:
    for key in (*wanted.items, *found.items):
        have, need = found.counts.get(key, 0), wanted.counts.get(key, 0)
        if have != need:
            twins = [each for each in found.items if each != key and as_text(each) == as_text(key)]
            return (
                _lookalike(twins[0], key) if twins else f"it has {as_text(have)} of {as_text(key)}, not {as_text(need)}"
            )
    return ""


def _lookalike(found: Any, wanted: Any) -> str:
    """For two values that print alike."""
    if not (isinstance(found, Thing) and isinstance(wanted, Thing)):
        return "they only print alike"
    name = as_text(found)
    if found.origin_ is wanted:
        return f"that {name} is a copy, and not the entry itself, so compare their names or their origins"
    if wanted.origin_ is found:
        return f"that {name} is the entry itself, and not the copy, so compare their names or their origins"
    kinds = [with_article(spaced(each.kind_.public.name)) for each in (found, wanted)]
    if kinds[0] != kinds[1]:
        return f"that {name} is {kinds[0]}, and the expected one is {kinds[1]}"
    return f"that is another {name}, so compare their names if either will do"
