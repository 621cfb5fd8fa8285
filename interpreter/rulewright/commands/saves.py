"""`saves`: recovering a damaged save, and moving one to and from JSON."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.options import json_option
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.saves.recovering import Recovered

_PATH = click.Path(path_type=Path)


@click.group("saves")
def saves() -> None:
    """Recover a damaged save, or turn one into JSON and back."""


@saves.command("recover")
@click.argument("save", type=_PATH)
@click.option("-o", "--output", metavar="SAVE", type=_PATH, help="The new save. [NAME-recovered.save]")
@json_option
def recover_command(save: Path, output: Path | None, as_json: bool) -> None:
    """Make a new save from a damaged one, or from its last good copy."""
    from rulewright.cards.catalogue import IndexCatalogue
    from rulewright.saves.recovering import recover

    found = recover(save, IndexCatalogue(), output)
    if as_json:
        say_json({"save": str(found.path), "answers": found.answers, "from": str(found.source)})
    else:
        say(f'{account_of(found)} To go on: rulewright play "{found.path}"')


def account_of(found: Recovered) -> str:
    return f"Wrote {found.path}, with the first {counted(found.answers, 'answer')}, from {found.source}."


@saves.command("export")
@click.argument("save", type=_PATH)
@click.option("-o", "--output", metavar="FILE", type=_PATH, help="A .json file. With none, it is printed.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def export_command(save: Path, output: Path | None, force: bool) -> None:
    """Write a whole save as JSON: its rules, card data, journal and checkpoints."""
    from rulewright.saves.as_json import exported
    from rulewright.saves.save_file import is_save
    from rulewright.support.files import write_whole

    if output is None:
        click.echo(exported(save), nl=False)
        return
    if output.suffix.lower() != ".json" or is_save(output):
        raise click.UsageError(f"Give -o a name that ends in .json and is not a save, in place of {output}.")
    if output.exists() and not force:
        raise RulewrightError(f"{output} already exists. Give -o another name, or --force to replace it.")
    write_whole(output, exported(save).encode())
    say(f"Wrote {output}.")


@saves.command("import")
@click.argument("file", type=_PATH)
@click.option("-o", "--output", metavar="SAVE", type=_PATH, help="The new save. [NAME.save]")
@json_option
def import_command(file: Path, output: Path | None, as_json: bool) -> None:
    """Make a save from JSON that `saves export` wrote."""
    from rulewright.cards.catalogue import IndexCatalogue
    from rulewright.saves.as_json import import_save
    from rulewright.saves.places import SUFFIX

    save = output or file.parent / f"{file.stem}{SUFFIX}"
    answers = import_save(file, save, IndexCatalogue())
    if as_json:
        say_json({"save": str(save), "answers": answers})
    else:
        say(f'Wrote {save}, with {counted(answers, "answer")}. To go on: rulewright play "{save}"')
