"""`balance`."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.options import json_option, takes_rules
from rulewright.commands.reporting import cluster_option, deliver, outputs_option, party_option, warn, workers_option
from rulewright.compiler.loading import Chosen

if TYPE_CHECKING:
    from rulewright.simulation.balance.running import Progress


@click.command("balance")
@takes_rules
@click.option("--only", "names", metavar="NAME", multiple=True, help="Judge just this entry, from any pack. Repeats.")
@party_option
@click.option(
    "--players", type=click.IntRange(1), metavar="N", help="Rate fights for this many, and not for each size."
)
@click.option("--seed", type=int, help="Play the same games each time.")
@workers_option
@cluster_option
@outputs_option((".html", ".pdf", ".json"), "Write .html, .pdf or .json. Repeats.")
@json_option
def balance(
    chosen: Chosen,
    names: tuple[str, ...],
    party: tuple[str, ...],
    players: int | None,
    seed: int | None,
    workers: int | None,
    cluster: str | None,
    outputs: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Say whether each new entry of a pack is fair, and what to try if it is not."""
    from rulewright.simulation.balance import running
    from rulewright.simulation.parties import gather_party

    if cluster is not None and workers:
        raise click.UsageError("A cluster has its own workers. Give --cluster or --workers, and not both.")
    group = gather_party(chosen, party)
    warn(group.notes)
    options = running.Options(secrets.randbits(32) if seed is None else seed % 2**32, players, names, workers, cluster)
    with _progress_bar() as progress:
        report = running.balance(chosen, group, options, progress)
    deliver(report, as_json, outputs)
    if report.has_failed:
        raise SystemExit(1)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    from rulewright.simulation.balance.running import Progress

    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import progress as rich
    from rich.console import Console

    title = rich.TextColumn("{task.description}", markup=False)
    columns = title, rich.BarColumn(), "{task.fields[games]} games", rich.TimeElapsedColumn()
    # Refreshing by itself would take a thread, and workers start quicker from a process that has none.
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Reading the rules", total=None, games=0)
        done, games, since = 0, 0, 0

        def on_judged(judged: int, total: int) -> None:
            nonlocal done, since
            done, since = judged, games
            bar.update(task, total=total, completed=done, refresh=True)

        def on_games(more: int) -> None:
            # Nobody knows when a test will stop, so its share of the bar fills ever more slowly.
            nonlocal games
            games += more
            bar.update(task, completed=done + 1 - 0.5 ** ((games - since) / 120), games=games, refresh=True)

        yield Progress(lambda title: bar.update(task, description=title, refresh=True), on_games, on_judged)
