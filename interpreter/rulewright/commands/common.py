"""What the commands share: the options that choose a ruleset, and printing."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

if TYPE_CHECKING:
    from rulewright.checker.sources import Sources
    from rulewright.compiler.program import Program

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")


class Chosen(NamedTuple):
    """A ruleset as the command line names it."""

    name: str
    packs: tuple[str, ...]
    settings: dict[str, str]

    def sources(self) -> Sources:
        from rulewright.checker.sources import find_sources

        return find_sources(self.name, self.packs)

    def build(self, **options: Any) -> Program:
        """The program, whatever its problems."""
        from rulewright.cards.catalogue import IndexCatalogue
        from rulewright.compiler.building import build

        return build(self.sources(), self.settings, IndexCatalogue(), **options)

    def load(self, **options: Any) -> Program:
        from rulewright.compiler.building import sound

        return sound(self.build(**options))


def read_settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for each in given:
        if "=" not in each:
            raise click.BadParameter(f'"{each}" has no value. Write it as NAME=VALUE.')
    return {
        re.sub(r"[ -]", "_", name.strip().lower()): value.strip()
        for name, value in (each.split("=", 1) for each in given)
    }


packs_option = click.option(
    "--with", "packs", metavar="PACK", multiple=True, help="Lay a pack over the rules. Repeats."
)
settings_option = click.option(
    "--set", "settings", metavar="NAME=VALUE", multiple=True, callback=read_settings, help="Change a setting. Repeats."
)


def takes_rules(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command RULES, --with and --set, and hands them to it as one `Chosen`."""

    @click.argument("rules")
    @packs_option
    @settings_option
    @functools.wraps(command)
    def with_rules(rules: str, packs: tuple[str, ...], settings: dict[str, str], **options: Any) -> None:
        command(Chosen(rules, packs, settings), **options)

    return with_rules


def printable(text: str) -> str:
    """A user's text, without the characters that give a terminal orders or turn a line round.

    Everything that a terminal is shown goes through here. Rich must also be told `markup=False`.
    """
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)


def say(text: str = "", err: bool = False, **style: Any) -> None:
    click.secho(printable(text), err=err, **style)


def say_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))
