"""How fast games are played, beside OpenSpiel and in the same run.

    python benchmarks/speed.py                     pig, tic-tac-toe and Kuhn poker
    python benchmarks/speed.py pig                 one of them
    python benchmarks/speed.py --rules NAME        workers and memory, for any ruleset; takes --set

Games a second are counted in CPU time, from the best of several turns that alternate between the
contestants. Exits with status 1 if a target is missed. Needs the `benchmarks` extra, and Linux or macOS.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import rulewright
from rulewright.compiler.loading import Chosen
from rulewright.simulation.bots import play_out, strategy_named

GAMES = Path(__file__).parent / "games"
# For each game: OpenSpiel's name for its Python version, and how many ways a game can go.
PYTHON_PEERS = {"tic-tac-toe": ("python_tic_tac_toe", 255_168), "kuhn-poker": ("python_kuhn_poker", 30)}
GOAL, HOLD_AT = 100, 20
TURNS = 5

# Plays the game that has this seed, and says whether the first seat won.
Contestant = Callable[[int], bool]


def ours(name: str) -> Contestant:
    program = Chosen(str(GAMES / f"{name}.rules"), (), {}).load()
    strategy = strategy_named(program.rules, None)

    def play(seed: int) -> bool:
        winners = play_out(program, 2, seed, strategy).winners
        return bool(winners) and winners[0].seat == 1

    return play


def bare_pig() -> Contestant:
    draw = random.Random(0).random

    def play(seed: int) -> bool:
        scores, active, pot = [0, 0], 0, 0
        while True:
            if pot >= HOLD_AT or scores[active] + pot >= GOAL:
                scores[active] += pot
                if scores[active] >= GOAL:
                    return active == 0
            elif (face := int(draw() * 6) + 1) > 1:
                pot += face
                continue
            active, pot = 1 - active, 0

    return play


def open_spiel_pig() -> Contestant:
    """The driver keeps the scores itself, which is quicker than asking the state for them."""
    import pyspiel

    game = pyspiel.load_game("pig", {"winscore": GOAL, "horizon": 100_000})
    draw, roll, hold = random.Random(0).random, 0, 1

    def play(seed: int) -> bool:
        state, scores, active, pot = game.new_initial_state(), [0, 0], 0, 0
        while not state.is_terminal():
            if pot >= HOLD_AT or scores[active] + pot >= GOAL:
                state.apply_action(hold)
                scores[active] += pot
            else:
                state.apply_action(roll)
                state.apply_action(face := int(draw() * 6))
                if face:
                    pot += face + 1
                    continue
            active, pot = 1 - active, 0
        return bool(state.returns()[0] > 0)

    return play


def python_game(name: str) -> Any:
    import pyspiel
    from open_spiel.python.games import kuhn_poker, tic_tac_toe  # noqa: F401 (importing registers them)

    return pyspiel.load_game(name)


def open_spiel_at_random(name: str) -> Contestant:
    """Every deal in these games is uniform, so chance is one more random pick."""
    game, choose = python_game(name), random.Random(0).choice

    def play(seed: int) -> bool:
        state = game.new_initial_state()
        while not state.is_terminal():
            is_chance = state.is_chance_node()
            state.apply_action(choose(state.chance_outcomes())[0] if is_chance else choose(state.legal_actions()))
        return bool(state.returns()[0] > 0)

    return play


def race(contestants: dict[str, Contestant], seconds: float) -> dict[str, float]:
    best = dict.fromkeys(contestants, 0.0)
    results: dict[str, list[bool]] = {name: [] for name in contestants}
    for _ in range(TURNS):
        for name, play in contestants.items():
            won, started = results[name], time.process_time()
            before = len(won)
            while (spent := time.process_time() - started) < seconds / TURNS:
                won += map(play, range(len(won), len(won) + 50))
            best[name] = max(best[name], (len(won) - before) / spent)
    for name, won in results.items():
        print(f"  {name:<22}{best[name]:>10,.0f} games a second; seat 1 won {sum(won) / len(won):.1%}")
    return best


def our_endings(name: str) -> int:
    """How many ways a game can go. A position that is reached again is not walked again."""
    counted: dict[str, int] = {}

    def endings(game: Any) -> int:
        if game.question is None:
            return 1
        state = game.state
        for player in state["players"]:
            player.get("marks", []).sort()
        position = json.dumps(state)
        if position not in counted:
            total = 0
            for option in game.question.options:
                twin = game.clone()
                twin.answer(option)
                total += endings(twin)
            counted[position] = total
        return counted[position]

    return endings(rulewright.load(GAMES / f"{name}.rules").start(players=2))


def open_spiel_endings(name: str) -> int:
    counted: dict[str, int] = {}

    def endings(state: Any) -> int:
        if state.is_terminal():
            return 1
        if str(state) not in counted:
            actions = [each for each, _ in state.chance_outcomes()] if state.is_chance_node() else None
            counted[str(state)] = sum(endings(state.child(each)) for each in actions or state.legal_actions())
        return counted[str(state)]

    return endings(python_game(name).new_initial_state())


def judged(what: str, is_met: bool) -> bool:
    print(f"  {what}{'' if is_met else '  MISSED'}")
    return is_met


def pig(seconds: float) -> list[bool]:
    print("pig")
    speeds = race({"rulewright": ours("pig"), "OpenSpiel, C++": open_spiel_pig(), "bare loop": bare_pig()}, seconds)
    own, peer, bare = speeds.values()
    return [judged(f"{own / peer:.2f} times OpenSpiel (target 1); {own / bare:.2f} times the bare loop", own >= peer)]


def small_game(name: str, seconds: float, counts: bool) -> list[bool]:
    print(name)
    peer_name, endings = PYTHON_PEERS[name]
    own, peer = race({"rulewright": ours(name), "OpenSpiel, Python": open_spiel_at_random(peer_name)}, seconds).values()
    results = [judged(f"{own / peer:.2f} times OpenSpiel (target 3)", own >= 3 * peer)]
    if counts:
        found = our_endings(name), open_spiel_endings(peer_name)
        results.append(judged(f"terminal states: {found[0]:,}; OpenSpiel {found[1]:,}", found == (endings, endings)))
    return results


def simulate(rules: list[str], players: int, games: int, workers: int) -> tuple[float, float, float]:
    """Seconds by the clock, CPU seconds in all, and the peak megabytes of the largest process."""
    command = [sys.executable, "-m", "rulewright", "simulate", *rules, "--json", "--seed", "1"]
    command += ["--players", str(players), "--games", str(games), "--workers", str(workers)]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"  {games:>7,} games, --workers {workers}: {seconds:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB")
    return seconds, cpu, megabytes


def scaling(rules: list[str], players: int, games: int) -> list[bool]:
    """Two workers help only by the clock, so run this on a quiet machine."""
    print(f"{' '.join(rules)}, {players} players")
    simulate(rules, players, 1, 1)  # Fills the caches.
    one, two, many = (simulate(rules, players, *run) for run in ((games, 1), (games, 2), (10 * games, 2)))
    return [
        judged(
            f"{two[0] * 1000 / games:.1f} s for 1,000 games on two workers (target 15)",
            two[0] * 1000 / games <= 15,
        ),
        judged(f"two workers are {one[0] / two[0]:.2f} times as fast as one (target 1.7)", one[0] >= 1.7 * two[0]),
        judged(
            f"ten times the games take {many[2] / two[2]:.2f} times the memory (target 1.1)",
            many[2] <= 1.1 * two[2],
        ),
    ]


def main() -> None:
    names = ["pig", *PYTHON_PEERS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="GAME", help=", ".join(names))
    parser.add_argument("--seconds", type=float, default=2, help="CPU time for each contestant")
    parser.add_argument("--no-counts", action="store_true", help="do not count terminal states")
    parser.add_argument("--rules", help="measure `simulate` on this ruleset")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting of that ruleset")
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--games", type=int, default=1000)
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"there is no game called {min(unknown)}; give a ruleset with --rules")
    rules = [options.rules, *(f"--set={each}" for each in options.set)]
    results = scaling(rules, options.players, options.games) if options.rules else []
    for name in options.names or ([] if options.rules else names):
        results += pig(options.seconds) if name == "pig" else small_game(name, options.seconds, not options.no_counts)
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
