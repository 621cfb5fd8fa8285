"""Other processes that play batches of games: this machine's cores, or a Dask cluster."""

from __future__ import annotations

import gc
import multiprocessing
import re
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from pathlib import Path
from typing import Any, Protocol

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.simulation.batches import Job, Lab, Result, play_remotely
from rulewright.support.errors import RulewrightError

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 30


class WorkersLost(RulewrightError):
    """The games so far still stand."""


class Workers(Protocol):
    """`submit` hands a task to another process, and gives the function that waits for its result."""

    @property
    def count(self) -> int: ...
    def submit(self, task: Callable[[Lab], Result]) -> Callable[[], Result]: ...
    def close(self) -> None: ...


_labs: list[Lab] = []


def _start_worker(given: Job | Lab) -> None:
    # Ctrl-C reaches every process of a terminal, and it is the parent's to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lab = given if isinstance(given, Lab) else Lab.of(given, IndexCatalogue())
    # An open database must not be used on both sides of a fork.
    lab.catalogue.source = IndexCatalogue()
    _labs.append(lab)


def _play(task: Callable[[Lab], Result]) -> Result:
    return task(_labs[0])


class Cores:
    def __init__(self, lab: Lab, count: int, method: str | None = None) -> None:
        # A fork inherits the compiled rules, but is safe only on Linux and with no other thread, even a library's.
        can_fork = sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1
        method = method or ("fork" if can_fork else "spawn")
        self.count = min(count, 61) if sys.platform == "win32" else count
        self._others = set(multiprocessing.active_children())
        given = lab if method == "fork" else lab.as_job()
        # Or else each forked worker's collector would go through the rules, and so copy their memory.
        gc.freeze()
        self._pool = ProcessPoolExecutor(self.count, multiprocessing.get_context(method), _start_worker, (given,))

    def submit(self, task: Callable[[Lab], Result]) -> Callable[[], Result]:
        def guarded(step: Callable[[], Any]) -> Any:
            try:
                return step()
            except (BrokenExecutor, OSError):
                raise WorkersLost("A worker stopped, perhaps for lack of memory. Try fewer --workers.") from None

        future = guarded(lambda: self._pool.submit(_play, task))
        return lambda: guarded(future.result)

    def close(self) -> None:
        for process in set(multiprocessing.active_children()) - self._others:
            process.terminate()
        self._pool.shutdown()
        gc.unfreeze()


def _as_it_is(job: Job) -> Job:
    return job


class Cluster:
    """Its workers need Rulewright, but no rules files or card data. Dask replays what a lost worker held."""

    def __init__(self, lab: Lab, address: str) -> None:
        # Given no address, or one of another sort, Dask opens ports and probes the network for its own.
        if not re.fullmatch(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}", address):
            raise RulewrightError(f'"{address}" is not a scheduler\'s address. Write it like tcp://127.0.0.1:8786.')
        try:
            import distributed
        except ImportError:
            raise RulewrightError('--cluster needs Dask. Install it with: pip install "rulewright[cluster]"') from None
        try:
            self._client: Any = distributed.Client(
                address, timeout=_SECONDS_TO_CONNECT, set_as_default=False, direct_to_workers=False
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise RulewrightError(f"No Dask scheduler answers at {address}: {error}. Is it running?") from None
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            self.close()
            raise RulewrightError(
                f"The scheduler at {address} has no workers. Start some: dask worker {address}"
            ) from None
        self.count = len(self._client.nthreads())
        self._lab = lab
        self._job: Any = None
        self._replies_sent = -1

    def _guarded(self, step: Callable[[], Any]) -> Any:
        try:
            return step()
        except (Exception, CancelledError) as error:
            raise WorkersLost(
                f"The cluster failed: {error!r}. Check that it is running, with this version of Rulewright."
            ) from None

    def submit(self, task: Callable[[Lab], Result]) -> Callable[[], Result]:
        if self._replies_sent != len(self._lab.catalogue.replies):
            self._replies_sent = len(self._lab.catalogue.replies)
            # As a task, and not as scattered data, the job outlives the worker that holds it.
            self._job = self._guarded(lambda: self._client.submit(_as_it_is, self._lab.as_job(), pure=False))
        future = self._guarded(lambda: self._client.submit(play_remotely, self._job, task, pure=False))
        # Games that need more card data are played here, and later batches then carry it.
        return lambda: self._guarded(future.result) or task(self._lab)

    def close(self) -> None:
        self._client.close()
