"""Games that stand-in players answer."""

from __future__ import annotations

from typing import Any

from rulewright.compiler.program import Program
from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Entry
from rulewright.runtime.asking import Pending, stand_in_answer
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import begin, new_machine
from rulewright.runtime.machine import PAUSED, Machine
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean

# A game that is not over after this many answers is counted as unfinished.
MOST_ANSWERS = 200_000


def strategy_named(rules: Ruleset, name: str | None) -> Entry | None:
    """By default, the first strategy of the ruleset that is played, or of the nearest base that has one."""
    if name is None:
        packs = [pack for pack in reversed(rules.packs) if rules.main.builds_on(pack)]
        return next(
            (
                entry
                for pack in packs
                for entry in rules.strategies
                if rules.pack_of(rules.places[entry]) is pack
            ),
            None,
        )
    if found := rules.kinds["strategy"].names.get(fold(name)):
        return found
    names = [entry.name for entry in rules.strategies]
    hint = did_you_mean(name, names, f"there is {listed(names)}." if names else "these rules have none.")
    raise RulewrightError(f'No strategy is called "{name}"; {hint}')


def play_out(
    program: Program,
    players: int,
    seed: int,
    strategy: Entry | None,
    most_answers: int = MOST_ANSWERS,
    logging: bool = False,
) -> Machine:
    """One whole game. With no strategy, actions are taken at random."""

    def answer(g: Machine, pending: Pending) -> Any:
        return stand_in_answer(g, pending, strategy) if g.answers < most_answers else PAUSED

    g = new_machine(program, players, Chance(seed))
    g.logging, g.stand_in = logging, answer
    g.draw = None if logging else g.chance.draw
    g.shortcuts, g.last_answer = program.shortcuts(strategy) if strategy else None, most_answers
    begin(g)
    return g
