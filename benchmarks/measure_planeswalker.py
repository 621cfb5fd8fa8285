"""Plays the games behind `rulesets/planeswalker/measured`. Run it after any change to how fights or bots play.

.venv/bin/python benchmarks/measure_planeswalker.py [field] [difficulty]
"""

import gc
import sys
from pathlib import Path

from rulewright.compiler.loading import Chosen
from rulewright.simulation.balance import field
from rulewright.simulation.balance.declared import Reference, Test
from rulewright.simulation.balance.measuring import measure
from rulewright.simulation.balance.running import Options, Progress, games_of
from rulewright.simulation.parties import Party

FOLDER = Path(__file__).resolve().parents[1] / "rulesets/planeswalker"
ROUNDS_PER_DECK, SEED = 15, 2
TABLE = """\
// Written by benchmarks/measure_planeswalker.py.

## How often parties win

> The program played {games} fights for each figure, with ready-made planeswalkers of level 1 against the
> ten archenemies. Each is good to about 8 points either way, and people may well play better than it does. The figure
> in brackets is for the difficulty Even.

table Fights Won:
  | players | plain | with a planeswalker |
{rows}
"""


def tests_of(games, kind):
    program = games.lab.programs[0]
    return [test for entry in program.rules.kinds[kind].entries if (test := Test.of(program, entry))]


def measure_field() -> None:
    figures = {}
    with games_of(Chosen("planeswalker", (), {}), Party(), Options(SEED), Progress()) as (games, _):
        for kind in ("race", "trait", "scheme", "archenemy"):
            for test in tests_of(games, kind):
                if not test.objection:
                    key = (*Reference.of(test.program.rules, test.subject), test.sizes[0])
                    figures[key] = field.measured_afresh(games, test)
                    print(*key, figures[key], flush=True)
    (FOLDER / field.SHIPPED).write_text(field.as_csv(figures), encoding="utf-8")


def shares_won(settings: dict[str, str]) -> list[float]:
    with games_of(Chosen("planeswalker", (), settings), Party(), Options(SEED), Progress()) as (games, _):
        tests = tests_of(games, "archenemy")
        lost = [sum(measure(games, each, n, SEED, ROUNDS_PER_DECK).tally.gained for each in tests) for n in range(1, 7)]
    shares = [1 - each / (ROUNDS_PER_DECK * len(tests)) for each in lost]
    print(settings, *(f"{share:.0%}" for share in shares), flush=True)
    return shares


def measure_difficulty() -> None:
    columns = [
        [shares_won({"opposition": opposition, "difficulty": level}) for level in ("As Written", "Even")]
        for opposition in ("Plain", "Planeswalker")
    ]
    cells = [[str(at + 1), *(f"{usual[at]:.0%} ({even[at]:.0%})" for usual, even in columns)] for at in range(6)]
    rows = "\n".join(f"  | {seats:7} | {plain:9} | {walker:19} |" for seats, plain, walker in cells)
    text = TABLE.format(games=10 * ROUNDS_PER_DECK, rows=rows).replace("| plain |", "| plain     |")
    (FOLDER / "measured/difficulty.rules").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    gc.set_threshold(1_000_000)
    for job in sys.argv[1:] or ("field", "difficulty"):
        {"field": measure_field, "difficulty": measure_difficulty}[job]()
