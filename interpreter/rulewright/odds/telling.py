"""Odds as people read them, for a terminal and a page alike."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from rulewright.model.values import as_text
from rulewright.odds.outcomes import Odds

_LONGEST_FRACTION = 17


class Told(NamedTuple):
    outcome: str
    fraction: str
    percent: str
    at_least: str
    chance: Fraction


def _decimal(number: Fraction) -> str:
    return f"{float(number):,.4f}".rstrip("0").rstrip(".") if abs(number) < 10**15 else f"{round(number):,}"


def _short(chance: Fraction) -> str:
    return str(chance) if len(str(chance)) <= _LONGEST_FRACTION else ""


def _percent(chance: Fraction) -> str:
    """Nothing that can happen shows as 0%, and nothing that can fail as 100%."""
    if 0 < chance < Fraction(1, 10_000):
        return "<0.01%"
    return ">99.99%" if Fraction(9_999, 10_000) < chance < 1 else f"{float(chance):.2%}"


def likeliest(found: Odds, most: int) -> Iterator[Told]:
    outcomes, at_least = found.outcomes, Fraction(1)
    shown = set(heapq.nlargest(most, range(len(outcomes)), key=lambda at: found.spread.ways[outcomes[at][0]]))
    for at, (value, chance) in enumerate(outcomes):
        if at in shown:
            fraction = "" if found.left_over else _short(chance)
            yield Told(as_text(value), fraction, _percent(chance), _percent(at_least) * found.is_numeric, chance)
        at_least -= chance if found.is_numeric else 0


def the_rest(found: Odds, told: list[Told]) -> str:
    others, rest = len(found.outcomes) - len(told), found.spread.mass - sum(each.chance for each in told)
    return f"{others:,} less likely outcomes come to {_percent(rest)}." if others else ""


def the_mean(found: Odds) -> str:
    if found.mean is None:
        return ""
    exactly = "" if found.left_over or found.mean.denominator == 1 else _short(found.mean)
    return f"Mean: {'about ' * bool(found.left_over)}{_decimal(found.mean)}{exactly and f' ({exactly})'}"


def how_inexact(found: Odds) -> str:
    if not found.left_over:
        return ""
    return (
        f"Not exact: the outcomes have no end, or are too many to follow, and {_percent(found.left_over)}"
        " is left over. Each is at least as likely as shown."
    )
