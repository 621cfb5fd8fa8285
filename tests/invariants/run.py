"""Plays seeded games of random real decks, checks the invariants after every answer, and prints the totals."""

import gc
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache

import click

from conftest import SHARED
from invariants import games
from invariants.decks import Decks
from rulewright.cards.importing import import_files
from rulewright.cards.index.file import index_path
from rulewright.compiler.optimise import direct
from rulewright.simulation.runs import cores

BATCH = 10


@cache
def table():
    gc.set_threshold(200_000)
    program = games.load()
    return program, Decks(program, SHARED / "data/decks")


def hurry(is_one_game):
    """By itself, a game would be over before most of the code was optimised, as it is in a long run."""
    if is_one_game:
        direct.HOT = 2


def play(seeds):
    started = time.process_time()
    findings = games.play(*table(), seeds)
    findings.counts["seconds of processor time"] = time.process_time() - started
    # What was compiled and read lives on, so the collector need not look through it again.
    gc.collect()
    gc.freeze()
    return findings


def show(seed):
    program, decks = table()
    match = games.Match(program, seed, decks.for_game(seed))
    click.echo("\n\n".join(match.decklists) + "\n")
    g, answers = None, []
    # An error is reported when the game is checked.
    with suppress(Exception):
        for g in match.questions():
            answers += [g.answers] * (len(g.log) - len(answers))
    for at, line in enumerate(g.log if g else ()):
        click.echo(f"{answers[at] if at < len(answers) else g.answers:4}  {line.text}")


@click.command(help=__doc__)
@click.option("--games", "count", type=click.IntRange(1), default=5000)
@click.option("--seed", "first", type=click.IntRange(0), default=0, help="The first game's seed.")
@click.option("--workers", type=click.IntRange(1), default=cores())
@click.option("--log", is_flag=True, help="Print each game's decks and log too, with the number of each answer.")
def main(count, first, workers, log):
    seeds, total = range(first, first + count), games.Findings()
    if not SHARED.is_dir():
        raise click.ClickException("The shared folder of real data is not beside this checkout.")
    with tempfile.TemporaryDirectory() as home:
        # A seed's decks depend on the cards, so the user's own are taken only from a folder that is named.
        if "RULEWRIGHT_HOME" not in os.environ or not index_path().is_file():
            os.environ["RULEWRIGHT_HOME"] = home
            import_files(SHARED / "data/cards/mtgjson5-allprintings.json.xz")
        # An error in the rules cannot be sent back from a worker.
        games.load()
        with ProcessPoolExecutor(workers, initializer=hurry, initargs=[count == 1]) as pool:
            if log:
                list(pool.map(show, seeds, chunksize=count))
            for findings in pool.map(play, [seeds[at : at + BATCH] for at in range(0, count, BATCH)]):
                total.merge(findings)
                for seed, failure in findings.failures.items():
                    click.echo(f"seed {seed}: {failure}\n  make invariants SEED={seed} GAMES=1 LOG=1")
    counts = {**total.counts, "distinct cards cast": len(total.cast), "failures": len(total.failures)}
    for name, number in counts.items():
        click.echo(f"{number:12,.0f}  {name}")
    sys.exit(bool(total.failures))


if __name__ == "__main__":
    main()
