"""Rewrites code so that it notes each read of something that can change, for `runtime/noting.py`."""

from __future__ import annotations

from typing import Any

from rulewright.model import code as c
from rulewright.model.code import MACHINE, Body, Const, native
from rulewright.model.effects import rewritten

# What these give can change with no field being stored.
_UNTRACKED = ("broken_rules", "prose", "uses")


def noting_reads(body: Body) -> Body:
    return body._replace(statements=rewritten(body.statements, _noting))


def _noting(code: Any) -> Any:
    match code:
        case c.Attribute(c.Machine(), name):
            return native("untracked", MACHINE, code) if name == "reason" else code
        case c.Attribute(subject, name) if not name.endswith("_"):
            return c.Attribute(native("noting", MACHINE, subject, Const(name)), name)
        case c.Operation("in", item, c.Attribute(c.Native("noting", (_, thing, field)))) | c.Native(
            "is_member", (_, item, c.Attribute(c.Native("noting", (_, thing, field))))
        ):
            return native("searching", MACHINE, item, thing, field)
        case c.Choose(c.Operation("in", Const(name), c.Attribute(c.Machine(), "touched")) as test, c.Native() as then):
            # Nothing modifies it now, but something may come to.
            watching = c.either(test, native("note_read", MACHINE, Const((name,))))
            return c.Choose(watching, then, then.arguments[4])
        case c.Native("is_in_zone", (thing, zone)):
            return code._replace(arguments=(native("noting", MACHINE, thing, Const("zone")), zone))
        case c.Native("text" | "join", (parts, *rest)):
            return code._replace(arguments=(native("noting_names", MACHINE, parts), *rest))
        case c.Native("copy", (_, original, *rest)):
            return code._replace(arguments=(MACHINE, native("noting_all_of", MACHINE, original), *rest))
        case c.Native(name) if name in _UNTRACKED:
            return native("untracked", MACHINE, code)
    return code
