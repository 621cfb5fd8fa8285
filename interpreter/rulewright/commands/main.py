"""The `rulewright` command."""

import atexit
import contextlib
import gc
import io
import json
import os
import sys
from importlib import import_module
from typing import Any

import click

from rulewright.support.errors import RulewrightError
from rulewright.terminal.output import say

# Each command's module, which is imported only when the command is wanted.
_COMMANDS = {
    "list": "inspecting",
    "check": "checking",
    "test": "checking",
    "try": "checking",
    "book": "printing",
    "summary": "printing",
    "graph": "printing",
    "words": "printing",
    "eval": "inspecting",
    "roll": "inspecting",
    "odds": "odds",
    "cards": "cards",
    "deck": "deck",
    "play": "playing",
    "serve": "serving",
    "site": "site",
    "simulate": "simulating",
    "balance": "balancing",
    "saves": "saves",
    "export": "exporting",
    "new": "authoring",
    "fmt": "authoring",
    "diff": "authoring",
    "lsp": "authoring",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        found = vars(import_module(f"rulewright.commands.{_COMMANDS[cmd_name]}")).values()
        return next(each for each in found if isinstance(each, click.Command) and each.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        wants_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except RulewrightError as error:
            message, problems = str(error), getattr(error, "problems", ())
        except BrokenPipeError:
            raise  # Click leaves quietly when the reader has gone.
        except OSError as error:
            message, problems = f"Cannot use {error.filename or 'a file or the output'}: {error.strerror or error}.", ()
        with contextlib.suppress(OSError):
            say(message, err=True)
            if wants_json:
                click.echo(json.dumps({"error": message, "problems": [problem.as_json() for problem in problems]}))
        raise click.exceptions.Exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulewright")
def rulewright() -> None:
    """Check, print and play Magic variants that are written as rules files.

    RULES is the name of a bundled ruleset, a file, a folder or a zip.
    """


def _collect_garbage_lazily() -> None:
    """Loading makes a great many objects that all live on, so looking through them early or at exit is wasted."""

    def after_loading(phase: str, details: object) -> None:
        if phase == "stop":
            gc.callbacks.remove(after_loading)
            gc.set_threshold(50_000)

    gc.set_threshold(1_000_000)
    gc.callbacks.append(after_loading)
    atexit.register(gc.freeze)


def _set_up_streams() -> None:
    """A pipe or a file carries UTF-8 on every system. A console that lacks a character shows another."""
    # It is None where it has been closed.
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_settled = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=stream.encoding if is_settled else "utf-8", errors="replace")


def main() -> None:
    _collect_garbage_lazily()
    _set_up_streams()
    rulewright(prog_name="rulewright")
