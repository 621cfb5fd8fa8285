"""Keeps a field's name from reaching an attribute that Python gives to some other value.

Checked rules read fields only from things. A save from a stranger can put any value where a thing
should be, so a field that shares its name with such an attribute is used behind a test.
"""

from __future__ import annotations

from fractions import Fraction

from rulewright.model.dice import Dice, Term
from rulewright.model.tables import Table
from rulewright.model.values import Row, RuleFailure, Tally, Thing, Wording, Zone, as_text

_VALUES = (int, Fraction, str, list, Dice, Term, Row, Table, Tally, Wording, Zone)
GUARDED_STORES = frozenset(
    name
    for each in _VALUES
    for name in (*dir(each), *getattr(each, "__annotations__", ()))
    if not (name.startswith("_") or name.endswith("_"))
)
# Whatever has one of these holds only a value of the language in it.
GUARDED_READS = GUARDED_STORES - {"items", "name", "owner"}


def only_thing(value: object) -> Thing | None:
    if value is None or isinstance(value, Thing):
        return value
    raise RuleFailure(f"{as_text(value):.80} has no fields; the save holds a value that does not fit its rules")
