"""`odds`."""

from __future__ import annotations

import shutil
from typing import TYPE_CHECKING

import click

from rulewright.commands.options import json_option, takes_rules
from rulewright.compiler.loading import Chosen
from rulewright.terminal.bars import bar
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.odds.telling import Told

_MOST_LINES = 60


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
    from rulewright.odds import telling
    from rulewright.odds.outcomes import odds_of

    found = odds_of(chosen.load(), what, column)
    if as_json:
        say_json(found.as_json())
        return
    told = list(telling.likeliest(found, len(found.outcomes) if everything else _MOST_LINES))
    _list_outcomes(told, found.is_numeric)
    if rest := telling.the_rest(found, told):
        say(f"{rest} Add --all to list them.")
    for remark, colour in ((telling.the_mean(found), None), (telling.how_inexact(found), "yellow"), (found.note, None)):
        if remark:
            say(remark, fg=colour)


def _list_outcomes(told: list[Told], is_numeric: bool) -> None:
    rows = [(each.chance, [each.outcome, each.fraction, each.percent, each.at_least]) for each in told]
    header = ["Outcome", "", "Chance", "At least" * is_numeric]
    widths = [max(len(cells[at]) for cells in (header, *(cells for _, cells in rows))) for at in range(4)]
    widths[0] = min(widths[0], 48)
    room = max(10, min(40, shutil.get_terminal_size().columns - sum(widths) - 9))
    highest = max(chance for chance, _ in rows)

    def line(cells: list[str]) -> str:
        first = cells[0].rjust(widths[0]) if is_numeric else cells[0].ljust(widths[0])
        first += "\n" + " " * widths[0] if len(first) > widths[0] else ""
        return "  ".join(
            [first, *(cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True) if width)]
        )

    say(line(header), bold=True)
    for chance, cells in rows:
        say(f"{line(cells)}  {bar(float(chance / highest), room)}".rstrip())
