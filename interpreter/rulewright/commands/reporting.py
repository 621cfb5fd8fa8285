"""What `simulate` and `balance` share: their options, and showing and writing a report."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rulewright.support.english import listed
from rulewright.support.errors import RulewrightError
from rulewright.terminal.bars import bar
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.simulation.reports import Bar, Printable

party_option = click.option(
    "--party", metavar="SAVE|FILE|LIST", multiple=True, help="Play your own characters, or one for a decklist. Repeats."
)
workers_option = click.option(
    "--workers", type=click.IntRange(1, 512), metavar="N", help="By default, one for each core."
)
cluster_option = click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")


def outputs_option(suffixes: tuple[str, ...], help_text: str) -> Callable[[Any], Any]:
    def checked(context: click.Context, option: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
        """A mistake here should not wait for the games to end."""
        for path in paths:
            if path.suffix.lower() not in (*suffixes, ".htm"):
                raise click.BadParameter(f"End {path} in {listed(suffixes, 'or')}.")
            if not path.parent.is_dir():
                raise RulewrightError(f"Cannot write {path}: there is no folder {path.parent}.")
            if path.suffix.lower() == ".rules" and path.exists():
                raise RulewrightError(f"{path} exists, and stand-ins are never written over rules. Give another name.")
        return paths

    file = click.Path(path_type=Path, dir_okay=False)
    return click.option(
        "-o", "--output", "outputs", type=file, metavar="REPORT", multiple=True, callback=checked, help=help_text
    )


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", err=True)


def deliver(report: Printable, as_json: bool, outputs: tuple[Path, ...]) -> None:
    try:
        if as_json:
            say_json(report.as_json())
        else:
            _show(report)
    finally:
        # A long run is not lost because a pager was closed.
        for path in outputs:
            _write(path, report)


def _write(path: Path, report: Printable) -> None:
    from rulewright.simulation.report_files import report_as
    from rulewright.support.files import write_whole

    warnings: list[str] = []
    write_whole(path, report_as(path.suffix.lower(), report, warnings))
    warn(warnings)
    say(f"Wrote {path}.", err=True)


def _show(report: Printable) -> None:
    say(report.title, bold=True)
    for line in report.opening:
        say(line)
    for section in report.sections:
        say()
        say(section.title, bold=True)
        for line in [*section.lines, *_chart_lines(section.bars), *section.notes]:
            say(f"  {line}".rstrip())
        for line in section.code.splitlines():
            say(f"    {line}".rstrip())


def _chart_lines(bars: list[Bar]) -> list[str]:
    rows = [(each.label, each.value, each.interval and f"({each.interval})", each.n and f"n={each.n}") for each in bars]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    room = max(8, min(30, shutil.get_terminal_size().columns - sum(widths) - 11))
    return [
        f"{label:<{widths[0]}}  {value:>{widths[1]}} {interval:<{widths[2]}}  {count:<{widths[3]}}  "
        + " " * round(each.start * room)
        + bar(each.end - each.start, room)
        for each, (label, value, interval, count) in zip(bars, rows, strict=True)
    ]
