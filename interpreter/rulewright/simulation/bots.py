"""Games that stand-in players answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rulewright.compiler.optimise.direct import DirectLinker
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Entry
from rulewright.runtime.asking import Pending, bot_answer
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import first_phase, new_machine
from rulewright.runtime.machine import GameOver, Machine
from rulewright.runtime.phases import run_phases
from rulewright.runtime.stamping import set_up_from
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean

# A game that is not over after this many answers is counted as unfinished.
MOST_ANSWERS = 200_000


class _CutOff(Exception):
    pass


def strategy_named(rules: Ruleset, name: str | None) -> Entry | None:
    """By default, the first strategy of the ruleset that is played, or of the nearest base that has one."""
    if name is None:
        packs = [pack for pack in reversed(rules.packs) if rules.main.builds_on(pack)]
        return next(
            (entry for pack in packs for entry in rules.strategies if rules.pack_of(rules.places[entry]) is pack),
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
    begin: Callable[[Machine], object] | None = None,
) -> Machine:
    """One whole game. With no strategy, actions are taken at random. One that is cut off is not `over`.

    `begin` plays it in place of the ruleset's first phase.
    """
    try:
        return _play(program, program.quick, players, seed, strategy, most_answers, logging, begin)
    except Exception as error:
        fault = repr(error)
    # Which lines have been run together depends on the games before, and an error's place must not.
    try:
        g = _play(program, program.plain, players, seed, strategy, most_answers, logging, begin)
    except Exception as error:
        raise program.failure(error) from None
    g.fault = fault
    return g


def _play(
    program: Program,
    linker: DirectLinker,
    players: int,
    seed: int,
    strategy: Entry | None,
    most_answers: int,
    logging: bool,
    begin: Callable[[Machine], object] | None,
) -> Machine:
    def answer(g: Machine, pending: Pending) -> Any:
        if g.answers >= most_answers:
            raise _CutOff
        return bot_answer(g, pending, strategy)

    chance, stamp = Chance(seed), program.stamps[players]
    if stamp:
        g = Machine(program, chance)
        set_up_from(g, stamp)
    else:
        g = new_machine(program, players, chance)
    g.code, g.noting_code, g.fused = linker.code, linker.noting_code, linker.fused[strategy]
    g.logging, g.stand_in, g.last_answer = logging, answer, most_answers
    g.draw = None if logging else chance.draw
    try:
        if begin:
            begin(g)
        else:
            run_phases(g, first_phase(program.rules))
    except _CutOff:
        return g
    except GameOver:
        pass
    g.over = True
    return g
