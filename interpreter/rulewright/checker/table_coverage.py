"""Finds a table's gaps, overlaps, rows that cannot come up, and loops."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import Any

from rulewright.checker.context import Context
from rulewright.model.dice import Number
from rulewright.model.tables import Line, Shape, Table
from rulewright.model.types import NUMBER, describe, fits
from rulewright.model.values import as_text
from rulewright.support.english import listed
from rulewright.support.problems import Place, mistake

# Stands for the open end of a range. It is longer than any key can be.
_FAR = 10**70


def check_keys(context: Context, shape: Shape) -> None:
    (_check_spans if shape.key_type == NUMBER else _check_names)(context, shape)


def _check_names(context: Context, shape: Shape) -> None:
    seen: dict[Any, Line] = {}
    for line in shape.lines:
        if (first := seen.setdefault(line.key, line)) is not line:
            message = f"{as_text(line.key)} has two rows"
            context.rules.report(mistake("table-overlap", line.place, message, "remove one", first.place))


def _ends(line: Line) -> tuple[int, int]:
    low, high = line.key
    return -_FAR if low is None else low, _FAR if high is None else high


def _check_spans(context: Context, shape: Shape) -> None:
    furthest, *others = sorted(shape.lines, key=_ends)
    for line in others:
        (low, high), reach = _ends(line), _ends(furthest)[1]
        if low <= reach and not shape.overlaps:
            end = min(high, reach)
            doubled = f"{end} or less" if low == -_FAR else f"{low}" if end in (low, _FAR) else f"{low}-{end}"
            hint = "change one, or add the line overlaps: yes if both are meant to come up"
            context.rules.report(
                mistake("table-overlap", line.place, f"{doubled} is in two rows", hint, furthest.place)
            )
        elif low > reach + 1 and not shape.dice:
            missing = f"{reach + 1}-{low - 1}" if low > reach + 2 else f"{reach + 1}"
            context.warn("table-gap", line.place, f"no row has {missing}", "widen a row, if that can be looked up")
        if high > reach:
            furthest = line


def check_totals(context: Context, shape: Shape, totals: list[Number], heading: Place) -> None:
    """`totals` are what the table's dice can give, in order."""
    report = context.rules.report
    # At each total, how many rows start there less how many have just ended.
    changes = [0] * (len(totals) + 1)
    for line in shape.lines:
        low, high = _ends(line)
        start, stop = bisect_left(totals, low), bisect_right(totals, high)
        changes[start] += 1
        changes[stop] -= 1
        if start == stop:
            hint = f"{shape.dice} gives {totals[0]} to {totals[-1]}"
            report(mistake("table-range", line.place, "this row can never be rolled", hint))
    if gaps := [total for total, rows in zip(totals, accumulate(changes), strict=False) if not rows]:
        report(mistake("table-gap", heading, f"no row has {_ranges(gaps)}", "add a row, or widen one"))


def _ranges(numbers: list[Number]) -> str:
    runs: list[list[Number]] = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return listed([str(low) if low == high else f"{low}-{high}" for low, high in runs[:8]])


def check_redirects(context: Context, table: Table) -> None:
    """Every table that is redirected to must be rolled, agree on its columns, and be able to end."""
    if any(each.shape.broken for each in table.reachable):
        return
    for line in table.shape.lines:
        for target in line.redirects:
            if target.shape.dice is None:
                raise mistake("table-shape", line.place, f"{target.name} is looked up, and cannot be rolled")
            for name, of in target.rolled_columns.items():
                if not fits(of, table.rolled_columns[name]):
                    here = describe(table.rolled_columns[name])
                    message = f"{name} is {here} here, and {describe(of)} in {target.name}"
                    raise mistake("table-shape", line.place, message, "rename one column", target.node.place)
    if not _can_end(table) and any(
        table in target.reachable for line in table.shape.lines for target in line.redirects
    ):
        hint = "give it a row with a result of its own"
        raise mistake("table-loop", table.node.place, f"a roll on {table.name} can never end", hint)


def _can_end(table: Table) -> bool:
    ending: set[Table] = set()
    while table not in ending:
        known = len(ending)
        # The furthest first, so that one pass settles a chain.
        for each in reversed(table.reachable):
            if any(ending.issuperset(line.redirects) for line in each.shape.lines):
                ending.add(each)
        if len(ending) == known:
            return False
    return True
