"""`odds`."""

from __future__ import annotations

import heapq
import shutil
from fractions import Fraction
from typing import TYPE_CHECKING

import click

from rulewright.commands.options import json_option, takes_rules
from rulewright.compiler.loading import Chosen
from rulewright.terminal.bars import bar
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.odds.outcomes import Odds

_MOST_LINES = 60
_LONGEST_FRACTION = 17


@click.command("odds")
@takes_rules
@click.argument("what")
@click.option("--column", metavar="NAME", help="One column of a table. Its numbers add up over a roll's rows.")
@click.option(
    "--all", "everything", is_flag=True, help=f"List every outcome, and not only the likeliest {_MOST_LINES}."
)
@json_option
def odds(chosen: Chosen, what: str, column: str | None, everything: bool, as_json: bool) -> None:
    """Give the exact odds of dice, a table, or an expression that rolls.

    WHAT may be "3d6", "Treasure" or "max(roll d20, roll d20) >= 15".
    """
    from rulewright.odds.outcomes import odds_of

    found = odds_of(chosen.load(), what, column)
    if as_json:
        say_json(found.as_json())
        return
    _list_outcomes(found, everything)
    if found.mean is not None:
        exactly = "" if found.left_over or found.mean.denominator == 1 else _short(found.mean)
        say(f"Mean: {'about ' * bool(found.left_over)}{_decimal(found.mean)}{exactly and f' ({exactly})'}")
    if found.left_over:
        say(
            f"Not exact: the outcomes have no end, or are too many to follow, and {_percent(found.left_over)}"
            " is left over. Each is at least as likely as shown.",
            fg="yellow",
        )
    if found.note:
        say(found.note)


def _decimal(number: Fraction) -> str:
    return f"{float(number):,.4f}".rstrip("0").rstrip(".") if abs(number) < 10**15 else f"{round(number):,}"


def _short(chance: Fraction) -> str:
    return str(chance) if len(str(chance)) <= _LONGEST_FRACTION else ""


def _percent(chance: Fraction) -> str:
    """Nothing that can happen shows as 0%, and nothing that can fail as 100%."""
    if 0 < chance < Fraction(1, 10_000):
        return "<0.01%"
    return ">99.99%" if Fraction(9_999, 10_000) < chance < 1 else f"{float(chance):.2%}"


def _list_outcomes(found: Odds, everything: bool) -> None:
    from rulewright.model.values import as_text

    outcomes = found.outcomes
    most = len(outcomes) if everything else _MOST_LINES
    shown = set(heapq.nlargest(most, range(len(outcomes)), key=lambda at: found.spread.ways[outcomes[at][0]]))
    rows, at_least = [], Fraction(1)
    for at, (value, chance) in enumerate(outcomes):
        if at in shown:
            fraction = "" if found.left_over else _short(chance)
            rows.append((chance, [as_text(value), fraction, _percent(chance), _percent(at_least) * found.is_numeric]))
        at_least -= chance if found.is_numeric else 0
    header = ["Outcome", "", "Chance", "At least" * found.is_numeric]
    widths = [max(len(cells[at]) for cells in (header, *(cells for _, cells in rows))) for at in range(4)]
    widths[0] = min(widths[0], 48)
    room = max(10, min(40, shutil.get_terminal_size().columns - sum(widths) - 9))
    highest = max(chance for chance, _ in rows)

    def line(cells: list[str]) -> str:
        first = cells[0].rjust(widths[0]) if found.is_numeric else cells[0].ljust(widths[0])
        first += "\n" + " " * widths[0] if len(first) > widths[0] else ""
        return "  ".join(
            [first, *(cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True) if width)]
        )

    say(line(header), bold=True)
    for chance, cells in rows:
        say(f"{line(cells)}  {bar(float(chance / highest), room)}".rstrip())
    if others := len(outcomes) - len(rows):
        rest = found.spread.mass - sum(chance for chance, _ in rows)
        say(f"{others:,} less likely outcomes come to {_percent(rest)}. Add --all to list them.")
