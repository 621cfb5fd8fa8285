"""How playing, resuming and undoing grow, with ten times the answers, ten times the state, and both.

    python benchmarks/growth_play.py [--answers 500] [--cards 300]

Each figure is from a process of its own. Time is CPU time, without starting Python or parsing the rules;
memory is the peak that Python allocates, in a second run.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

RULES = """\
setting cards = 1

kind card:
  power: number = 0

the game has:
  library: zone of card
  seen = 0

start at Deal

phase Deal:
  move (new card(name: "Card {n}", power: n) for each n in numbers(1, cards)) to library
  shuffle library
  go to Turn

phase Turn:
  action Turn One Over:
    let drawn = library[1]
    add roll d6 to drawn.power
    add 1 to seen
    say "{drawn} grows to {drawn.power}"
    move drawn to library
    if seen < 0:
      end the game
"""
STAGES = ("play", "resume", "undo")


def measure(stage: str, save: Path, answers: int, cards: int, traced: bool) -> float:
    from rulewright.cards.catalogue import IndexCatalogue
    from rulewright.packs.sources import find_sources
    from rulewright.saves.session import Session

    sources = find_sources(save.with_name("t.rules"))

    def create(path: Path, cards: int) -> Session:
        return Session.create(path, sources, {"cards": str(cards)}, IndexCatalogue(), 1, 1)

    warm = create(save.with_name(f"warm-{os.getpid()}.save"), 1)
    warm.answer("Turn One Over")
    session = Session.open(save, IndexCatalogue()) if stage == "undo" else None
    if traced:
        tracemalloc.start()
    began = time.process_time()
    if stage == "play":
        session = create(save, cards)
        session.file.hurry()
        for _ in range(answers):
            session.answer("Turn One Over")
        session.close()
    elif session:
        session.undo()
    else:
        Session.open(save, IndexCatalogue())
    return tracemalloc.get_traced_memory()[1] if traced else time.process_time() - began


def figures(folder: Path, answers: int, cards: int) -> dict[str, float]:
    found = {}
    for traced in (False, True):
        save = folder / f"{answers}-{cards}-{traced}.save"
        for stage in STAGES:
            task = json.dumps([stage, str(save), answers, cards, traced])
            done = subprocess.run([sys.executable, __file__, "--measure", task], check=True, stdout=subprocess.PIPE)
            found[f"{stage} {'memory' if traced else 'time'}"] = float(done.stdout)
    return {**found, "file": save.stat().st_size}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--answers", type=int, default=500)
    parser.add_argument("--cards", type=int, default=300)
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.measure:
        stage, save, *sizes = json.loads(given.measure)
        print(measure(stage, Path(save), *sizes))
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RULEWRIGHT_HOME"] = scratch
        (Path(scratch) / "t.rules").write_text(RULES, encoding="utf-8")
        usual, *larger = (
            figures(Path(scratch), given.answers * longer, given.cards * wider)
            for longer, wider in ((1, 1), (10, 1), (1, 10), (10, 10))
        )
    print(f"| | {given.answers} answers, {given.cards} cards | 10× answers | 10× cards | 10× both |")
    print("|---|---|---|---|---|")
    for name in sorted(usual, key=lambda name: (*STAGES, "file").index(name.split()[0])):
        base = f"{1000 * usual[name]:.0f} ms" if name.endswith("time") else f"{usual[name] / 1e6:.2f} MB"
        print(f"| {name.capitalize()} | {base} | {' | '.join(f'{each[name] / usual[name]:.1f}×' for each in larger)} |")


if __name__ == "__main__":
    main()
