"""How long an answer takes to reach six devices, early in a game and after many answers.

    python benchmarks/table.py [RULES] [--answers 10000] [--samples 200] [--seed 1]

With no RULES, it goes on to time Planeswalker fights of six, in which most answers play the enemy's whole turn:
first after a pause in which people would shuffle, and the server compiles its rules, and then with none.

The server is a process of its own on loopback. A device is a client that waits for its seat's view, as
the page does; the time runs from sending an answer until the last of the six holds its new HTML.
"""

import argparse
import asyncio
import html
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

SEATS = range(1, 7)
SECONDS_TO_SHUFFLE = 15
ENDLESS = """\
ruleset Endless:
  players: 6

kind card, from card data:
  power: number = 1
  toughness: number = 1

card Pebble:

each player has:
  life = 20
  hand: zone of card, seen by owner
  in_play: zone of card

the game has:
  active: player = first(players)

start at Deal

phase Deal:
  for each player in players:
    for each n in numbers(1, 7):
      move copy(Pebble, power: n) to player.hand
      move copy(Pebble, toughness: n) to player.in_play
  go to Turn

phase Turn:
  action Roll by active:
    let face = roll d6
    add face - 3 to active.life
    say "{active} is on {active.life} life."
    if active.life > 1000000:
      end the game
    set active to after(active, players)
"""


class Device:
    """One kept-alive connection. It is bare, so that the client's own time stays out of the figures."""

    def __init__(self, port, home):
        self.port, self.home, self.streams = port, home, None

    async def ask(self, method, path, **fields):
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        head = f"{method} {self.home}/{path}?{urlencode(fields)} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}"
        writer.write(f"{head}\r\nContent-Length: 0\r\n\r\n".encode())
        headers = (await reader.readuntil(b"\r\n\r\n")).decode()
        if " 200 " not in headers.partition("\r\n")[0]:
            raise SystemExit(f"The table refused {path}: {headers}")
        return json.loads(await reader.readexactly(int(re.search(r"content-length: (\d+)", headers)[1])))


def stand_in(answerer, state):
    return answerer.ask("POST", "stand-in", turn=state["turn"])


def first_button(answerer, state):
    """The main answer or else the first, sent as the page sends it."""
    keys = re.findall(
        r'<(?:button class="option( primary)?[^"]*"|input type="number") name="answer" value="([^"]*)"', state["html"]
    )
    key = next((key for is_main, key in keys if is_main), keys[0][1] if keys else "")
    return answerer.ask("POST", "answer", turn=state["turn"], answer=html.unescape(key), passes="yes")


async def timings(port, home, samples, answer, pause):
    devices, answerer = {seat: Device(port, home) for seat in SEATS}, Device(port, home)
    state, taken = await answerer.ask("GET", "view"), []
    while answer is first_button and "main phase</h2>" not in state["html"]:
        state = await answer(answerer, state)
    await asyncio.sleep(pause)
    for _ in range(samples):
        if "The game is over" in state["html"]:
            break
        views = [device.ask("GET", "view", seat=seat, seen=state["stamp"]) for seat, device in devices.items()]
        waiting = asyncio.gather(*views)
        await asyncio.sleep(0.02)
        start = time.perf_counter()
        answering = asyncio.ensure_future(answer(answerer, state))
        received = await waiting
        taken.append(1000 * (time.perf_counter() - start))
        state = await answering
        assert {view["stamp"] for view in received} == {state["stamp"]}
    return taken


def measure(rules, save, answers, samples):
    command = [sys.executable, "-m", "rulewright"]
    play = ["play", rules, "--save", save, "--players", "6", "--seed", "1", "--auto", "--json"]
    played = subprocess.run([*command, *play, "--steps", str(answers)], stdout=subprocess.PIPE, check=True)
    if json.loads(played.stdout)["over"]:
        print(f"after {answers:>6,} answers: the game has ended")
        return
    report(f"after {answers:>6,} answers", served([save], save, samples, stand_in))


def served(arguments, save, samples, answer, pause=0):
    command = [sys.executable, "-m", "rulewright", "serve", *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = next(found[1] for line in server.stdout if (found := re.search(r"0\.0\.1:(\d+)", line)))
            return asyncio.run(timings(int(port), f"/table/{save.stem}", samples, answer, pause))
        finally:
            server.terminate()


def report(title, taken):
    median, slow = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
    print(f"{title}: median {median:5.1f} ms, 95th percentile {slow:5.1f} ms")


def measure_fights(folder, samples, first_seed, pause):
    taken = []
    for seed, foe in enumerate(("Zombieland", "Goblin Assault", "Blue Steel"), first_seed):
        save = Path(folder, f"fight-{seed}-{pause}.save")
        arguments = ["planeswalker", "--players", "6", "--seed", str(seed), "--set", f"opponent={foe}", "--save", save]
        taken += served(arguments, save, samples // 3, first_button, pause)
    report(f"{len(taken)} answers in Planeswalker fights, begun after {pause} s", taken)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rules", nargs="?", help="rules for six; by default, an endless game with 84 cards")
    parser.add_argument("--answers", type=int, default=10_000)
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="of the first fight")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RULEWRIGHT_HOME"] = folder
        endless = Path(folder, "endless.rules")
        endless.write_text(ENDLESS, "utf-8")
        for answers in (10, options.answers):
            measure(options.rules or endless, Path(folder, f"after-{answers}.save"), answers, options.samples)
        if not options.rules:
            for pause in (SECONDS_TO_SHUFFLE, 0):
                measure_fights(folder, options.samples, options.seed, pause)


if __name__ == "__main__":
    main()
