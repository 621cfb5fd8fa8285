"""Decides which field each stored value of a thing goes in. What fits none is kept under another name."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from rulewright.model import types as t
from rulewright.model.dice import Dice
from rulewright.model.kinds import Kind
from rulewright.model.tables import Table
from rulewright.model.values import Row, Tally, Thing, Zone
from rulewright.saves.errors import Malformed
from rulewright.support.english import capitalised, spaced, with_article

_KEPT = re.compile(r"( \(kept\))+$")
_CLASSES: dict[t.Type, tuple[type, ...]] = {
    t.NUMBER: (int, Fraction),
    t.TRUTH: (bool,),
    t.TEXT: (str,),
    t.DICE: (Dice, int, Fraction),
    t.ANY_TABLE: (Table,),
}


def conforms(value: Any, of: t.Type) -> bool:
    if value is None:
        return not isinstance(of, t.Many) or of.form == "zone"
    match of:
        case t.Many(form="zone"):
            return isinstance(value, Zone) and conforms(value.items, t.Many(of.element))
        case t.Many(form="tally"):
            counts = tuple(value.counts.values()) if isinstance(value, Tally) else None
            return conforms(counts, t.Many(t.NUMBER)) and conforms(value.items, t.Many(of.element))
        case t.Many():
            return isinstance(value, tuple) and all(conforms(each, of.element) for each in value)
        case t.Things():
            return isinstance(value, Thing) and not of.kinds.isdisjoint(value.kind_.lineage)
        case t.TableType():
            return isinstance(value, Table)
        case t.RowType():
            return isinstance(value, Row if not of.rolled else Row | tuple)
    return of not in _CLASSES or type(value) in _CLASSES[of]


def new_names(kind: Kind, values: dict[str, Any], note: Callable[[str], None] | None) -> dict[str, str]:
    """For each stored name, the name to hold its value under. With no `note` the rules are those that stored it."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    # A value that was renamed is the one in use. After it come those under their own names, and then the kept.
    for name in sorted(values, key=lambda name: (len(name) - len(_KEPT.sub("", name)), name in kind.stored)):
        plain = _KEPT.sub("", name) if note else name
        field, change = kind.field(plain), ""
        if field is None or field.formula:
            wanted = name
            change = f" no longer has {spaced(name)}; the old value is kept in the save." if name == plain else ""
        elif field.name not in taken and conforms(values[name], field.type):
            wanted = field.name
            if name != plain:
                change = f"'s {spaced(wanted)} has the value that was kept."
            elif name != wanted:
                change = f"'s {spaced(name)} is now called {spaced(wanted)}."
        elif note is None:
            raise Malformed(f"{with_article(spaced(kind.public.name))}'s {spaced(name)} has the wrong type")
        else:
            wanted = f"{plain} (kept)"
            if name == plain:
                fate = "gives way to a renamed field" if field.name in taken else "has a new type, and starts afresh"
                change = f"'s {spaced(name)} {fate}; the old value is kept."
        while wanted in taken:
            wanted += " (kept)"
        names[name] = wanted
        taken.add(wanted)
        if note and change:
            note(capitalised(with_article(spaced(kind.public.name))) + change)
    return names
