"""Plays a job's games in batches, and adds them up in order."""

from __future__ import annotations

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import attrs

from rulewright.simulation.batches import Lab
from rulewright.simulation.totals import Totals
from rulewright.simulation.workers import Cluster, Cores, Workers, WorkersLost

_BATCH_SECONDS = 0.2
_BATCHES_AHEAD = 4
# Starting other processes is not worth it for less work than this.
_WORTH_SHARING_SECONDS = 0.5


@attrs.define
class Results:
    """They are always of the first so many games, so a run that is cut short can be repeated."""

    totals: list[Totals]
    # Why fewer games were played than were asked for.
    stopped: str = ""
    has_failed: bool = False

    @property
    def games(self) -> int:
        return self.totals[0].games


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        raise KeyboardInterrupt


def simulate(
    lab: Lab,
    games: int,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Callable[[int], None] = lambda played: None,
    start_method: str | None = None,
) -> Results:
    results = Results([Totals() for _ in lab.programs])

    def add(batch: list[Totals]) -> None:
        with _uninterrupted():
            for totals, more in zip(results.totals, batch, strict=True):
                totals.merge(more)
        progress(results.games)

    def play_here(count: int) -> float:
        started = time.perf_counter()
        add(lab.play(range(results.games, results.games + count)))
        return max(time.perf_counter() - started, 1e-6) / count

    helpers: Workers | None = None
    try:
        helpers = None if cluster is None else Cluster(lab, cluster)
        # The first game compiles most of the rules, and shows which card data they need.
        seconds = play_here(1)
        count = min(workers or cores(), games - 1)
        while results.games < games:
            left = games - results.games
            if (
                not helpers
                and count > 1
                and (workers or (results.games > 1 and seconds * left > _WORTH_SHARING_SECONDS))
            ):
                with _uninterrupted():
                    helpers = Cores(lab, count, start_method)
            if helpers:
                _share_out(helpers, range(results.games, games), add)
            else:
                seconds = play_here(max(1, min(int(_BATCH_SECONDS / seconds), 4 * results.games, left)))
    except KeyboardInterrupt:
        results.stopped = "Stopped by Ctrl-C." if results.games < games else ""
    except WorkersLost as error:
        results.stopped, results.has_failed = str(error), True
    finally:
        if helpers:
            helpers.close()
    return results


def _share_out(helpers: Workers, games: range, add: Callable[[list[Totals]], None]) -> None:
    """Batches start small, grow to the pace that is seen, and shrink so that the workers end together."""
    waiting: deque[tuple[int, Callable[[], list[Totals]]]] = deque()
    started, played = time.perf_counter(), 0
    while games or waiting:
        while games and len(waiting) < _BATCHES_AHEAD * helpers.count:
            pace = played / (time.perf_counter() - started + 1e-6) / helpers.count
            size = max(1, min(int(pace * _BATCH_SECONDS), len(games) // (2 * helpers.count)))
            waiting.append((size, helpers.submit(partial(Lab.play, games=games[:size]))))
            games = games[size:]
        size, batch = waiting.popleft()
        add(batch())
        played += size
