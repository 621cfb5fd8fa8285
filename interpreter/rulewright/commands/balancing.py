"""`balance`."""

from __future__ import annotations

import secrets
from pathlib import Path

import click

from rulewright.commands.options import json_option, takes_rules
from rulewright.commands.progress import progress_bar
from rulewright.commands.reporting import cluster_option, deliver, outputs_option, party_option, warn, workers_option
from rulewright.compiler.loading import Chosen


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
    with progress_bar() as progress:
        report = running.balance(chosen, group, options, progress)
    deliver(report, as_json, outputs)
    if report.has_failed:
        raise SystemExit(1)
