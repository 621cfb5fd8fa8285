"""`simulate`."""

from __future__ import annotations

import re
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from rulewright.commands.options import decks_option, json_option, takes_rules
from rulewright.commands.reporting import cluster_option, deliver, outputs_option, party_option, warn, workers_option
from rulewright.compiler.loading import Chosen
from rulewright.support.errors import RulewrightError
from rulewright.support.spreadsheets import cells_in
from rulewright.terminal.output import say

_LONGEST_RANGE = 200


def _varied(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    for each in given:
        name, _, written = each.partition("=")
        name = re.sub(r"[ -]", "_", name.strip().lower())
        values: list[str] = []
        for value in cells_in(" ".join(written.split()), ","):
            ends = re.fullmatch(r"(-?\d{1,9})\.\.(-?\d{1,9})", value.strip())
            span = range(int(ends[1]), int(ends[2]) + 1) if ends else None
            if span is not None and not 0 < len(span) <= _LONGEST_RANGE:
                raise click.BadParameter(f"{value} must run upwards, over at most {_LONGEST_RANGE} numbers.")
            values += map(str, span) if span else [value.strip()]
        if not values or not all(values):
            raise click.BadParameter(f'"{each}" lacks a value. Write it as NAME=A,B or NAME=1..4.')
        if name == "players" and not all(re.fullmatch(r"[0-9]{1,9}", value) for value in values):
            raise click.BadParameter("Write players as whole numbers, such as players=2,3,4.")
        varied[name] = list(dict.fromkeys([*varied.get(name, ()), *values]))
    return varied


@click.command("simulate")
@takes_rules
@click.option(
    "--games", type=click.IntRange(1, 10**9), default=1000, metavar="N", help="How many. The default is 1000."
)
@click.option(
    "--players",
    type=click.IntRange(0),
    metavar="N",
    help="By default, the party, or one for each deck, or the fewest that the rules take.",
)
@decks_option
@party_option
@click.option("--strategy", metavar="NAME", help="By default, the ruleset's first.")
@click.option("--seed", type=int, help="Play the same games each time.")
@workers_option
@click.option(
    "--vary",
    metavar="NAME=A,B",
    multiple=True,
    callback=_varied,
    help="Try each value of a setting, of players or of strategy. 1..4 is a range. Repeats.",
)
@click.option("--compare", is_flag=True, help="Also play without the --with packs, or else the base of RULES.")
@click.option("--steps", type=click.IntRange(1), metavar="N", help="Count a game as unfinished after N answers.")
@cluster_option
@outputs_option(
    (".html", ".pdf", ".csv", ".json", ".rules"), "Write .html, .pdf, .csv or .json, or stand-ins as .rules. Repeats."
)
@json_option
def simulate(
    chosen: Chosen,
    games: int,
    players: int | None,
    decks: tuple[str, ...],
    party: tuple[str, ...],
    strategy: str | None,
    seed: int | None,
    workers: int | None,
    vary: dict[str, list[str]],
    compare: bool,
    steps: int | None,
    cluster: str | None,
    outputs: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Play many games, and report who wins, how long it takes, and what the rules measure."""
    from rulewright.cards.catalogue import IndexCatalogue
    from rulewright.saves.editions import decklist_warnings
    from rulewright.simulation import runs
    from rulewright.simulation.batches import Job, KeptCatalogue, Lab
    from rulewright.simulation.bots import MOST_ANSWERS
    from rulewright.simulation.experiments import Experiment
    from rulewright.simulation.parties import gather_party
    from rulewright.simulation.reports import Report

    if cluster is not None and workers:
        raise click.UsageError("A cluster has its own workers. Give --cluster or --workers, and not both.")
    fixed = {"players": players, "strategy": strategy, **chosen.settings}
    if both := [name for name in vary if fixed.get(name) is not None]:
        raise click.UsageError(f"{both[0]} is both fixed and varied. Leave one out.")
    if party and "party" in chosen.settings:
        raise click.UsageError("Give --party or --set party, and not both.")
    chosen = chosen.with_decks(decks)
    group, catalogue = gather_party(chosen, party), KeptCatalogue(IndexCatalogue())
    trials = Experiment(chosen, players, strategy, group, vary, compare, catalogue).trials()
    warn(group.notes)
    for line in group.assumed:
        say(line, err=True)
    warn(list(dict.fromkeys(each for trial in trials for each in decklist_warnings(trial.program))))
    seed = secrets.randbits(32) if seed is None else seed
    job = Job(tuple(trial.variant for trial in trials), seed, steps or MOST_ANSWERS)
    with _progress_bar(games) as progress:
        lab = Lab(job, [trial.program for trial in trials], catalogue)
        results = runs.simulate(lab, games, workers, cluster, progress)
    if not results.games:
        raise RulewrightError(f"{results.stopped} No game had ended. --steps N cuts long games short.")
    report = Report(trials, results, seed, job.most_answers, group.names)
    deliver(report, as_json, outputs)
    if results.has_failed or any(totals.errors for totals in results.totals):
        raise SystemExit(1)


@contextmanager
def _progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda played: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (
        "Playing",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        "Ctrl-C reports the games so far",
    )
    # Refreshing by itself would take a thread, and workers start quicker from a process that has none.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        task = progress.add_task("", total=games)
        yield lambda played: progress.update(task, completed=played, refresh=True)
