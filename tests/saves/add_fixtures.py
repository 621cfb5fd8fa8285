"""Adds a mid-game save of each variant to fixtures/format-N, for every later release to open.

    python tests/saves/add_fixtures.py

A save that is there already is never replaced. Beside each goes what its game held as it was played.
"""

import json
import os
import tempfile
from pathlib import Path

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.packs.sources import find_sources
from rulewright.runtime.asking import bot_answer
from rulewright.runtime.game import state_as_json
from rulewright.saves.format import FORMAT
from rulewright.saves.session import Session
from rulewright.simulation.bots import strategy_named
from rulewright.support.files import write_whole

HERE = Path(__file__).parent
VARIANTS = ("planeswalker", "planescrawler", "arena", "tower-defense", "rhodes-to-glory")
# The hoard is no variant, but it holds every sort of value.
GAMES = {**{name: name for name in VARIANTS}, "hoard": HERE / "hoard.rules"}
NAME = "Ada of the Fixtures"
FEWEST_ANSWERS = 40


def facts_of(session: Session) -> dict:
    options = [option.key for option in session.question.options]
    return {"answers": session.machine.answers, "options": options, "state": state_as_json(session.machine)}


def played(rules: str | Path, save: Path, seed: int) -> dict | None:
    """Play to a point between two checkpoints, so that opening needs both the one and the journal."""
    session = Session.create(save, find_sources(rules), {}, IndexCatalogue(), None, seed)
    strategy, history = strategy_named(session.program.rules, None), [facts_of(session)]
    try:
        while True:
            session.reply(bot_answer(session.machine, session.machine.pending, strategy))
            if session.machine.over:
                return None
            history.append(facts_of(session))
            checkpoints, last = session.file.checkpoint_numbers(), session.file.last_number
            if last >= FEWEST_ANSWERS and checkpoints and last >= checkpoints[-1] + 5 and session.machine.pending.phase:
                break
        session.correct(f'set players[1].name to "{NAME}"')
        # This undo goes back past every checkpoint, so it replays from the start.
        early = checkpoints[0] - 1
        return {"now": facts_of(session), "undo": last + 1 - early, "then": history[early]}
    finally:
        # Session.close would add a checkpoint.
        session.file.close()


def main() -> None:
    folder = HERE / "fixtures" / f"format-{FORMAT}"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # An empty home has no real card data, and a relative name puts no path of this machine in a save.
        os.environ["RULEWRIGHT_HOME"] = scratch
        for name, rules in GAMES.items():
            if (folder / f"{name}.save").exists():
                print(f"Kept {name}.save")
                continue
            rules = rules if isinstance(rules, str) else os.path.relpath(rules)
            saves = ((Path(scratch) / f"{name}-{seed}.save", seed) for seed in range(1, 100))
            save, facts = next((save, facts) for save, seed in saves if (facts := played(rules, save, seed)))
            lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in facts.items())
            write_whole(folder / f"{name}.json", f"{{\n{lines}\n}}\n".encode())
            write_whole(folder / f"{name}.save", save.read_bytes())
            print(f"Added {name}.save")


if __name__ == "__main__":
    main()
