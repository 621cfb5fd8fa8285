"""A bar for the games by which entries are judged."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulewright.simulation.balance.running import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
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
