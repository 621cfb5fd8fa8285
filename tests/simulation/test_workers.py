"""The same seed gives the same results, whoever plays the games."""

import gc
import json
import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from rulewright.compiler.loading import Chosen
from rulewright.model.values import Thing
from rulewright.packs.sources import find_sources
from rulewright.simulation.batches import Job, Lab, Variant
from rulewright.simulation.runs import simulate
from support import ROOT, run_json, write

pytestmark = pytest.mark.slow

RAID = Path(__file__).with_name("raid.rules")
PIG = ROOT / "benchmarks" / "games" / "pig.rules"

# Every process here is stopped before it can bind or reach any address but loopback.
LOOPBACK_ONLY = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        if arguments[1][0] != "127.0.0.1":
            print("Not loopback:", event, arguments[1], file=sys.stderr, flush=True)
            os._exit(70)
sys.addaudithook(refuse)
"""
DASK = """
import asyncio, distributed
async def serve(scheduler=None):
    options = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    if scheduler:
        node = distributed.Worker(scheduler, nthreads=2, **options)
    else:
        node = distributed.Scheduler(**options)
    async with node:
        print(node.address, flush=True)
        await node.finished()
asyncio.run(serve(*sys.argv[1:]))
"""
# Runs a job twice, and kills a worker part-way through the run on the cluster.
CLIENT = """
import json, signal
from rulewright.simulation.batches import Job, Lab, Variant
from rulewright.simulation.runs import simulate
from rulewright.packs.sources import find_sources
class Cards:
    def ask(self, question, argument):
        return {"name": argument, "power": len(argument)} if question == "card" else None
rules, address, victim = sys.argv[1:]
job = Job((Variant(find_sources(rules).as_json(), {}, 1, None),), 5, 100)
killed_at = []
def progress(played):
    if played > 600 and not killed_at:
        os.kill(int(victim), signal.SIGKILL)
        killed_at.append(played)
shared = simulate(Lab.of(job, Cards()), 6000, cluster=address, progress=progress)
alone = simulate(Lab.of(job, Cards()), 6000, workers=1)
print(json.dumps([killed_at[0], shared.games, shared.stopped, shared == alone, shared.totals[0].finished]))
"""
COMMAND = "from rulewright.commands.main import main; main()"


def lab_for(rules, players=2, strategy=None):
    return Lab.of(Job((Variant(find_sources(rules).as_json(), {}, players, strategy),), 3, 1000), None)


def test_the_number_of_workers_changes_nothing():
    options = ["simulate", RAID, "--seed", 9, "--games", 500, "--vary", "danger=1,3", "--workers"]
    assert json.dumps(run_json(*options, 1)) == json.dumps(run_json(*options, 3))


def test_workers_can_be_spawned():
    assert simulate(lab_for(PIG), 30, workers=2, start_method="spawn") == simulate(lab_for(PIG), 30, workers=1)


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_gives_the_first_games_and_leaves_no_worker(workers):
    def press(played):
        if played > 20:
            signal.raise_signal(signal.SIGINT)

    before = multiprocessing.active_children()
    partial = simulate(lab_for(RAID, strategy="Bold"), 10**8, workers, progress=press)
    assert "Ctrl-C" in partial.stopped
    assert partial.totals == simulate(lab_for(RAID, strategy="Bold"), partial.games, 1).totals
    assert multiprocessing.active_children() == before


def test_a_lost_worker_is_reported_with_the_games_so_far():
    before = set(multiprocessing.active_children())

    def kill(played):
        for worker in set(multiprocessing.active_children()) - before:
            worker.kill()

    results = simulate(lab_for(RAID, strategy="Bold"), 10**8, 2, progress=kill)
    assert results.has_failed and results.games > 0
    assert "A worker stopped" in results.stopped


@pytest.fixture
def start(tmp_path):
    started = []

    def process(script, *arguments):
        command = [sys.executable, "-c", LOOPBACK_ONLY + script, *map(str, arguments)]
        environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path, env=environment))
        return started[-1]

    yield process
    for each in started:
        each.kill()
        each.communicate()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGKILL")
def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(start, tmp_path):
    scheduler = start(DASK)
    address = scheduler.stdout.readline().strip()
    survivor, victim = start(DASK, address), start(DASK, address)
    assert all(each.stdout.readline().startswith("tcp://127.0.0.1:") for each in (survivor, victim))
    # Each game reads one of several cards, which only the client has the data for.
    rules = write(
        tmp_path / "cards.rules",
        """
        kind card, from card data:
          power: number = 0
        start at Game
        phase Game:
          let face = roll d12
          measure "Power" as read("Card {face}", card).power
          end the game
        """,
    )
    killed_at, *outcome = json.loads(start(CLIENT, rules, address, victim.pid).communicate(timeout=120)[0])
    assert killed_at < 6000
    assert outcome == [6000, "", True, 6000]
    assert victim.wait(10) == -signal.SIGKILL

    options = ["simulate", PIG, "--seed", 2, "--games", 60]
    printed = start(COMMAND, *options, "--json", "--cluster", address).communicate(timeout=120)[0]
    assert json.loads(printed) == run_json(*options)
    options = ["balance", Path(__file__).with_name("archery.rules"), "--only", "Hawk Eye", "--seed", 2]
    printed = start(COMMAND, *options, "--json", "--cluster", address).communicate(timeout=120)[0]
    assert json.loads(printed)["entries"] == run_json(*options)["entries"]
    assert (scheduler.poll(), survivor.poll()) == (None, None)


def test_a_worker_does_not_keep_the_games_that_are_over():
    program = Chosen("planeswalker", (), {"opponent": "Zombieland"}).load()
    lab = Lab(Job((Variant({}, {}, 2, None),), 1, 1000), [program], None)
    lab.play(range(2))
    gc.collect()
    before = sum(isinstance(each, Thing) for each in gc.get_objects())
    (totals,) = lab.play(range(6))
    assert not totals.errors
    gc.collect(1)
    # One game has some hundreds of things.
    assert sum(isinstance(each, Thing) for each in gc.get_objects()) < before + 100
