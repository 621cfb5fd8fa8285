"""The options that most commands share."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from rulewright.compiler.loading import Chosen

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")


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
decks_option = click.option(
    "--deck", "decks", metavar="LIST", multiple=True, help="A decklist for each seat in turn. Repeats."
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
