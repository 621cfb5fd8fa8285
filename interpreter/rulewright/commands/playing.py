"""`play`."""

from __future__ import annotations

import glob
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.game_options import GameOptions, game_options
from rulewright.commands.options import json_option, takes_rules
from rulewright.compiler.loading import Chosen
from rulewright.support.english import counted, fold
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.model.values import Entry
    from rulewright.saves.session import Session


@click.command("play")
@takes_rules
@game_options
@click.option("--auto", is_flag=True, help="Let a strategy give the answers.")
@click.option("--strategy", metavar="NAME", help="The strategy for --auto. By default, the ruleset's first.")
@click.option("--steps", type=click.IntRange(0), metavar="N", help="Stop after N more answers.")
@json_option
def play(
    chosen: Chosen,
    save: Path | None,
    players: int | None,
    decks: tuple[str, ...],
    seed: int | None,
    own_dice: bool,
    auto: bool,
    strategy: str | None,
    steps: int | None,
    upgrade: bool,
    as_json: bool,
) -> None:
    """Referee a game, saving it after every answer. RULES may also be a save."""
    from rulewright.runtime.game import state_as_json
    from rulewright.simulation.bots import MOST_ANSWERS, strategy_named
    from rulewright.terminal.referee import Terminal

    chosen = chosen.with_decks(decks)
    wanted = GameOptions.of(chosen, save, players, seed, own_dice, upgrade)
    is_new = wanted.is_new
    wanted.check_upgrade()
    if strategy and not auto:
        raise click.UsageError("--strategy goes with --auto.")
    session = wanted.start(save or _default_save(chosen)) if is_new else wanted.resume(may_ask=not as_json)
    terminal = Terminal(session, to_stderr=as_json, quiet=as_json and auto)
    try:
        if not is_new:
            wanted.take_up_rules(session)
        # A misspelt name is refused before the save moves to new rules.
        strategy_named((session.planned or session.edition).program.rules, strategy)
        terminal.open(not is_new, people=not auto and steps != 0)
        if auto:
            # Only a game that nobody has played in can be had again by running the same command.
            with session.file.hurrying() if is_new else nullcontext():
                terminal.run_automatically(
                    partial(_strategy, session, strategy), MOST_ANSWERS if steps is None else steps
                )
        else:
            terminal.run(steps)
    finally:
        if warning := session.close():
            say(warning, err=True)
    terminal.say_goodbye()
    g = session.machine
    if as_json:
        with session.running_rules():
            state = state_as_json(g)
        say_json({"over": g.over, "answers": g.answers, "state": state, "save": str(session.file.path)})
    if auto and steps is None and not g.over:
        say(f"The game has not ended after {counted(MOST_ANSWERS, 'answer')}. Can its strategy finish it?", err=True)
        raise SystemExit(1)


def _strategy(session: Session, name: str | None) -> Entry | None:
    """From the rules now in force. Until an upgrade brings the one that is named, their first stands in."""
    from rulewright.simulation.bots import strategy_named

    rules = session.program.rules
    return strategy_named(rules, name if name and fold(name) in rules.kinds["strategy"].names else None)


def _default_save(chosen: Chosen) -> Path:
    from rulewright.saves.places import SUFFIX, new_save, saves_folder

    name = Path(chosen.name).resolve().stem
    if earlier := sorted(saves_folder().glob(f"{glob.escape(name)}-2*{SUFFIX}")):
        say(f'This is a new game. To go on with the last one: rulewright play "{earlier[-1]}"', err=True, dim=True)
    return new_save(name)
