"""Rewrites a `show` line so that it also gives the field behind its value, and the private zones that it read."""

from __future__ import annotations

from typing import Any

from rulewright.model import code as c
from rulewright.model.ruleset import Ruleset
from rulewright.support.memos import cached_on_first_argument


@cached_on_first_argument
def traced(rules: Ruleset, show: c.Routine) -> c.Routine:
    fields = [field for kind in rules.kinds.values() for field in kind.own_fields.values()]
    private = {field.name for field in fields if field.seen_by == "owner"}
    body = show.body._replace(statements=[_with_source(step, private, ()) for step in show.body.statements])
    return c.Routine(show.name, show.place, lambda: body)


def _with_source(step: c.Statement, private: set[str], read: tuple[c.Code, ...]) -> c.Statement:
    if isinstance(step, c.If):
        return step._replace(then=[_with_source(each, private, read) for each in step.then])
    if isinstance(step, c.ForEach):
        read += _zones_read(step.source, private, set())
        return step._replace(body=[_with_source(each, private, read) for each in step.body])
    if isinstance(step, c.Yield) and isinstance(step.value, c.Items):
        zones = c.Items(read + _zones_read(step.value, private, set()))
        return step._replace(value=c.Items((*step.value.items, *_source(step.value.items[-1]), zones)))
    return step


def _source(value: c.Code) -> tuple[c.Code, c.Code]:
    if isinstance(value, c.Choose) and isinstance(value[1], c.Native) and value[1].name == "modified":
        return _source(value[1])
    if isinstance(value, c.Native) and value.name == "modified":
        return _source(value.arguments[4])
    if isinstance(value, c.Attribute) and not isinstance(value.subject, c.Machine):
        return value.subject, c.Const(value.name)
    return value.arguments[0] if isinstance(value, c.Dispatch) else c.NONE, c.Const("")


def _zones_read(code: Any, private: set[str], inner: set[str]) -> tuple[c.Code, ...]:
    """The owners' zones that the line itself looks into. Anyone may count one."""
    if not isinstance(code, tuple) or isinstance(code, c.Const):
        return ()
    if isinstance(code, c.Native) and code.name in ("count", "len", "any", "none"):
        counted = code.arguments[-1]
        if isinstance(counted, c.Attribute) and counted.name == "items":
            return ()
    if isinstance(code, c.Gather):
        inner = inner | {clause.name for clause in code.clauses}
    if isinstance(code, c.Attribute) and code.name in private:
        # Where the owner is picked inside the line, there is no one owner to show it to.
        return (c.NONE,) if _uses(code.subject, inner) else (code,)
    return tuple(zone for part in code for zone in _zones_read(part, private, inner))


def _uses(code: Any, names: set[str]) -> bool:
    if isinstance(code, c.Local):
        return code.name in names
    is_compound = isinstance(code, tuple) and not isinstance(code, c.Const)
    return is_compound and any(_uses(part, names) for part in code)
