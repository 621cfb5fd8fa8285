"""Today's bots against the first release's, in games where both play the same deck.

Run it from a git checkout, with the cards imported: .venv/bin/python benchmarks/bots.py GAMES DECKLIST...
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MARK = 0.6
MIRROR = """
extends magic

ruleset Mirror:
  players: 1

kind mirror:
  cards: deck of card

the game has:
  bots: holds list of player

start at Mirror Game

phase Mirror Game:
  let lines = random(every mirror).cards
  let today = new player(name: "Today", strategy: Sensible)
  let rival = new first_bot(name: "The first bot", strategy: Sensible)
  set bots to [today, rival]
  for each p in bots:
    give p the list lines
  prepare a game between starting_with(random(bots), bots)
  run Magic Game
  if count(victors) is 1:
    measure "Today's bot wins" as today in victors
  end the game
"""


def first_bot() -> str:
    """The release's choices as a kind of player. It has today's `appeal` of each effect, which only flatters it."""
    rules = subprocess.check_output(["git", "show", "503db30:rulesets/magic/48-choices.rules"], cwd=ROOT, text=True)
    choices = rules.split("each player has:\n")[1].split("\nkind countering")[0]
    choices = re.sub(r"(?m)^  let (\w+)(\(.*?\))? gives [a-z ]+?( =|:$)", _as_an_override, choices)
    return f"kind first_bot extends player:\n{choices}\n"


def _as_an_override(declared: re.Match[str]) -> str:
    arguments = re.sub(r": [a-z ]+", "", declared[2] or "")
    return f"  {'let ' if declared[3] == ':' else ''}{declared[1]}{arguments}{declared[3]}"


def main(games: str, *decklists: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, mirrors = Path(name), ""
        for number, path in enumerate(decklists):
            (folder / f"{number}.txt").write_bytes(Path(path).read_bytes())
            mirrors += f'mirror "Deck {number}":\n  cards: {number}.txt\n'
        (folder / "mirror.rules").write_text(MIRROR + first_bot() + mirrors, encoding="utf-8")
        options = ["--games", games, "--seed", "1", "--json"]
        command = [sys.executable, "-m", "rulewright", "simulate", str(folder / "mirror.rules"), *options]
        report = json.loads(subprocess.check_output(command))
    wins = next(figure for figure in report["figures"] if figure["topic"] == "Today's bot wins")
    print(f"{wins['value']:.1%} ({wins['low']:.1%} to {wins['high']:.1%}) of {wins['n']} games; the mark is {MARK:.0%}")
    sys.exit(wins["value"] < MARK)


if __name__ == "__main__":
    main(*sys.argv[1:])
