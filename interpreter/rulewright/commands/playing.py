"""`play`."""

from __future__ import annotations

import secrets
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.common import Chosen, json_option, say, say_json, takes_rules
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.support.folders import data_folder

if TYPE_CHECKING:
    from rulewright.saves.session import Session


@click.command("play")
@takes_rules
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Where to save. If it exists, play goes on from it.",
)
@click.option("--players", type=click.IntRange(0), help="How many start. By default, the fewest that the rules take.")
@click.option("--seed", type=int, help="Make the dice fall the same way each time.")
@click.option("--own-dice", is_flag=True, help="Roll real dice, and type in what they show.")
@click.option("--auto", is_flag=True, help="Let a strategy give the answers.")
@click.option("--strategy", metavar="NAME", help="The strategy for --auto. By default, the ruleset's first.")
@click.option("--steps", type=click.IntRange(0), metavar="N", help="Stop after N more answers.")
@click.option("--upgrade", is_flag=True, help="Move the save to the rules as they are now.")
@json_option
def play(
    chosen: Chosen,
    save: Path | None,
    players: int | None,
    seed: int | None,
    own_dice: bool,
    auto: bool,
    strategy: str | None,
    steps: int | None,
    upgrade: bool,
    as_json: bool,
) -> None:
    """Referee a game, saving it after every answer. RULES may also be a save."""
    from rulewright.analysis.stand_ins import MOST_ANSWERS, strategy_named
    from rulewright.cards.catalogue import IndexCatalogue
    from rulewright.commands.terminal import Terminal
    from rulewright.runtime.game import state_as_json
    from rulewright.saves.save_file import is_save
    from rulewright.saves.session import Session

    names_save = is_save(Path(chosen.name))
    if upgrade and (names_save or not (save and save.exists())):
        raise click.UsageError("--upgrade needs the new RULES, and --save with a save that exists.")
    save = Path(chosen.name) if names_save else save or _default_save(chosen)
    resumed = save.exists()
    if resumed:
        session = Session.open(save, IndexCatalogue(), own_dice)
        if not upgrade:
            mention_what_is_ignored(session, None if names_save else chosen, players, seed)
    else:
        seed = secrets.randbits(32) if seed is None else seed
        session = Session.create(save, chosen.sources(), chosen.settings, IndexCatalogue(), players, seed, own_dice)
    terminal = Terminal(session, to_stderr=as_json, quiet=as_json and auto)
    if upgrade:
        session.plan_upgrade(chosen.sources(), chosen.settings)
    try:
        terminal.open(resumed, people=not auto and steps != 0)
        if auto:
            session.file.hurry()
            terminal.run_automatically(
                strategy_named(session.program.rules, strategy), MOST_ANSWERS if steps is None else steps
            )
        else:
            terminal.run(steps)
    finally:
        terminal.close()
    g = session.machine
    if as_json:
        say_json({"over": g.over, "answers": g.answers, "state": state_as_json(g), "save": str(save)})
    if auto and steps is None and not g.over:
        say(
            f"The game has not ended after {counted(MOST_ANSWERS, 'answer')}. Can its strategy finish it?",
            err=True,
        )
        raise SystemExit(1)


def _default_save(chosen: Chosen) -> Path:
    folder = data_folder() / "saves"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RulewrightError(f"Cannot make {folder}: {error.strerror}. Give --save a file elsewhere.") from None
    name = Path(chosen.name).resolve().stem
    earlier = sorted(folder.glob(f"{name}-2*.save"))
    if earlier:
        say(
            f'This is a new game. To go on with the last one: rulewright play "{earlier[-1]}"',
            err=True,
            dim=True,
        )
    stem = f"{name}-{datetime.now():%Y%m%d-%H%M%S}"
    return next(path for n in range(10**6) if not (path := folder / f"{stem}{f'_{n}' if n else ''}.save").exists())


def mention_what_is_ignored(session: Session, chosen: Chosen | None, players: int | None, seed: int | None) -> None:
    file = session.file
    for flag, given in (("players", players), ("seed", seed)):
        if given not in (None, file.about(flag)):
            say(f"This save began with --{flag} {file.about(flag)}, and goes on with that.", err=True)
    try:
        changed = chosen and (
            session.differs_from(chosen.sources())
            or not chosen.settings.items() <= session.program.rules.settings.items()
        )
    except RulewrightError:
        say(f"{chosen and chosen.name} cannot be read, so play goes on with the rules in the save.", err=True)
        return
    if changed:
        say(
            "These rules differ from those in the save, which play goes on with. Add --upgrade to move to them.",
            err=True,
        )
