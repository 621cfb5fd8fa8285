"""Printing to the terminal."""

import json
from typing import Any

import click

from rulewright.support.printable import printable


def say(text: str = "", err: bool = False, **style: Any) -> None:
    click.secho(printable(text), err=err, **style)


def say_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))
