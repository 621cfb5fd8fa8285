"""What `play` and `serve` share: their options, and finding or starting the game that those name."""

from __future__ import annotations

import os
import secrets
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from rulewright.commands.options import decks_option
from rulewright.compiler.loading import Chosen
from rulewright.support.errors import RulewrightError
from rulewright.terminal.output import say

if TYPE_CHECKING:
    from rulewright.saves.session import Session

_OPTIONS = (
    click.option(
        "--save",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Where to save. If it exists, play goes on from it.",
    ),
    click.option(
        "--players",
        type=click.IntRange(0),
        help="How many start. By default, one for each deck, or the fewest that the rules take.",
    ),
    decks_option,
    click.option("--seed", type=int, help="Make the dice fall the same way each time."),
    click.option("--own-dice", is_flag=True, help="Roll real dice, and type in what they show."),
    click.option("--upgrade", is_flag=True, help="Move the save to the rules as they are now."),
)


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class GameOptions(NamedTuple):
    """`rules` is None where RULES is itself the save."""

    rules: Chosen | None
    save: Path | None
    players: int | None
    seed: int | None
    own_dice: bool
    upgrade: bool

    @classmethod
    def of(
        cls, chosen: Chosen, save: Path | None, players: int | None, seed: int | None, own_dice: bool, upgrade: bool
    ) -> GameOptions:
        from rulewright.saves.places import SUFFIX
        from rulewright.saves.save_file import is_save

        named = Path(chosen.name)
        if not (is_save(named) or named == save or named.suffix.lower() == SUFFIX):
            return cls(chosen, save, players, seed, own_dice, upgrade)
        if save not in (None, named):
            raise click.UsageError(f"{named} is a save, so leave out --save. To play in another file, copy it.")
        if chosen.packs or chosen.settings or chosen.decks:
            raise click.UsageError(
                f'A save has its own rules. To change them: rulewright play RULES --save "{named}" --upgrade, '
                "with any --with, --set and --deck."
            )
        return cls(None, named, players, seed, own_dice, upgrade)

    def check_upgrade(self) -> None:
        if self.upgrade and (self.is_new or self.rules is None):
            raise click.UsageError("--upgrade needs the new RULES, and --save with a save that exists.")

    @property
    def is_new(self) -> bool:
        # Unlike Path.exists, this does not fail on a folder that may not be looked into.
        return self.rules is not None and not (self.save and os.path.exists(self.save))  # noqa: PTH110

    def start(self, save: Path) -> Session:
        from rulewright.cards.catalogue import IndexCatalogue
        from rulewright.saves.session import Session

        assert self.rules is not None
        seed = secrets.randbits(32) if self.seed is None else self.seed
        sources, settings = self.rules.sources(), self.rules.settings
        return Session.create(save, sources, settings, IndexCatalogue(), self.players, seed, self.own_dice)

    def resume(self, may_ask: bool = True) -> Session:
        """Somebody at a terminal is offered whatever can be recovered of a damaged save."""
        from rulewright.cards.catalogue import IndexCatalogue
        from rulewright.commands.saves import account_of
        from rulewright.saves.errors import Damaged
        from rulewright.saves.recovering import recover
        from rulewright.saves.session import Session

        assert self.save is not None
        try:
            return Session.open(self.save, IndexCatalogue(), self.own_dice)
        except Damaged as error:
            if not (may_ask and error.can_recover and sys.stdin.isatty() and sys.stderr.isatty()):
                raise
            say(error.trouble, err=True, fg="red")
            if not click.confirm("Go on from there, in a new file?", default=True, err=True):
                raise SystemExit(1) from None
        found = recover(self.save, IndexCatalogue())
        say(account_of(found), err=True)
        return Session.open(found.path, IndexCatalogue(), self.own_dice)

    def take_up_rules(self, session: Session) -> None:
        """For a save that goes on: plan its upgrade, or say which options it does not follow."""
        if self.upgrade and self.rules:
            session.plan_upgrade(self.rules.sources(), self.rules.settings)
        else:
            self._mention_what_is_ignored(session)

    def _mention_what_is_ignored(self, session: Session) -> None:
        for flag, given in (("players", self.players), ("seed", self.seed)):
            if given not in (None, began := session.file.about(flag)):
                say(f"This save began with --{flag} {began}, and goes on with that.", err=True)
        if self.rules is None:
            return
        try:
            sources = session.edition.with_own_decks(self.rules.sources())
            is_set_alike = self.rules.settings.items() <= session.program.rules.settings.items()
            if session.edition.differs_from(sources) or not is_set_alike:
                advice = "Add --upgrade to move to them."
                say(f"These rules differ from those in the save, which play goes on with. {advice}", err=True)
        except RulewrightError:
            say(f"{self.rules.name} cannot be read, so play goes on with the rules in the save.", err=True)
