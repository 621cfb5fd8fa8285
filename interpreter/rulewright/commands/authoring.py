"""`new`, `fmt`, `diff` and `lsp`: the author's tools."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.options import json_option
from rulewright.commands.printing import paper_option, print_to
from rulewright.compiler.loading import Chosen
from rulewright.packs.folders import Folder, is_rules_file
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.support.files import decode, read_bytes, write_whole
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.authoring.diff import Difference

_PATH = click.Path(path_type=Path)


@click.command("new")
@click.argument("kind")
@click.argument("name", nargs=-1, required=True)
@click.option("--rules", metavar="RULES", help="The ruleset that it is for. By default, the one with the kind.")
@click.option("-o", "--output", type=_PATH, metavar="FILE", help="By default it is named after NAME.")
def new(kind: str, name: tuple[str, ...], rules: str | None, output: Path | None) -> None:
    """Write a commented starting file.

    KIND is any kind that a ruleset declares, or one of: table, ruling, board, rule, strategy, pack, variant.
    """
    from rulewright.authoring.new_files import file_name_for, starting_file
    from rulewright.cards.catalogue import IndexCatalogue

    title = " ".join(name)
    path = output or Path()
    path = path / file_name_for(title) if path.is_dir() else path
    path = path if path.suffix == ".rules" else path.with_name(f"{path.name}.rules")
    if os.path.lexists(path):
        raise RulewrightError(f"{path} exists already. Name another file with -o.")
    made = starting_file(kind, title, rules, path, IndexCatalogue())
    write_whole(path, made.text.encode(errors="replace"))
    for note in made.notes:
        say(note, err=True)
    if made.errors:
        say("It needs more than a starting file can supply:", err=True)
        for problem in made.errors:
            say(problem.render({str(path): made.text}), err=True)
    whole = rules if rules and not made.text.startswith("extends") else str(path)
    typed = subprocess.list2cmdline([whole]) if sys.platform == "win32" else shlex.quote(whole)
    say(f"Wrote {path}. Edit it, and then run: rulewright check {typed}")


@click.command("fmt")
@click.argument("files", nargs=-1, required=True, type=_PATH)
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file would change.")
def fmt(files: tuple[Path, ...], check: bool) -> None:
    """Lay rules files out in the standard way.

    A folder stands for every rules file in it.
    """
    changed = unchanged = failed = 0
    for path in _rules_files(files):
        try:
            is_changed = _lay_out(path, check)
        except RulewrightError as error:
            say(str(error), err=True)
            failed += 1
            continue
        changed, unchanged = changed + is_changed, unchanged + (not is_changed)
        if is_changed:
            say(f"{'Would change' if check else 'Changed'} {path}")
    counts = f"{counted(changed, 'file')} {'would change' if check else 'changed'}, {unchanged} already in order"
    say(counts + (f", {failed} left alone because of errors." if failed else "."), bold=True)
    sys.exit(1 if failed or (check and changed) else 0)


def _rules_files(paths: tuple[Path, ...]) -> Iterator[Path]:
    for path in paths:
        yield from [path / name for name in Folder(path, {}).rules_files()] or [path]


def _lay_out(path: Path, check: bool) -> bool:
    from rulewright.syntax.formatter import formatted

    if path.is_dir():
        raise RulewrightError(f"The folder {path} holds no .rules file.")
    before = read_bytes(path)
    if not is_rules_file(path.name):
        raise RulewrightError(f"{path} is not a .rules file, so it is left alone.")
    # A file keeps its line endings, which on Windows belong to the editor and to git.
    ending = "\r\n" if b"\r\n" in before else "\n"
    after = formatted(str(path), decode(before, str(path))).replace("\n", ending).encode()
    if after != before and not check:
        write_whole(path, after)
    return after != before


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.option("-o", "--output", type=_PATH, metavar="FILE", help="Print it as a page: .pdf, .html or .md.")
@paper_option
@json_option
def diff(old: str, new: str, output: Path | None, paper: str, as_json: bool) -> None:
    """Say what has changed between two rulesets, in players' words.

    To see what a pack does, give its base as OLD and the pack as NEW.
    """
    from rulewright.authoring.diff import compare
    from rulewright.syntax.declarations import Extends

    before = Chosen(old, (), {}).load().rules
    chosen = Chosen(new, (), {})
    lines = [node for file in chosen.sources().main.files for node in file.declarations]
    # A pack that names no base, and cannot stand alone, is meant to lie over the old rules.
    if not any(isinstance(node, Extends) for node in lines) and chosen.build().rules.errors:
        over = Chosen(old, (new,), {})
        chosen = chosen if over.build().rules.errors else over
    after = chosen.load().rules
    topics: dict[str, list[Difference]] = {}
    for difference in compare(before, after):
        topics.setdefault(difference.topic, []).append(difference)
    if output:
        from rulewright.book.compose.house_rules import house_rules

        print_to(output, house_rules(before.main, (after.extras or [after.main])[0], topics), paper)
    if as_json:
        say_json({"changes": [each._asdict() for group in topics.values() for each in group]})
    elif output:
        say(f"Wrote {output}: {counted(sum(map(len, topics.values())), 'change')}.")
    else:
        _say_topics(topics)


def _say_topics(topics: dict[str, list[Difference]]) -> None:
    for topic, group in topics.items():
        say(topic, bold=True)
        for difference in group:
            say(f"  {difference.sentence}")
            for line in (*difference.lines, *map(" | ".join, difference.rows)):
                say(f"    {line}")
    if not topics:
        say("The rules are the same.")


@click.command("lsp")
# Some editors add this option of their own accord.
@click.option("--stdio", is_flag=True, hidden=True)
def lsp(stdio: bool) -> None:
    """Serve an editor, over standard input and output."""
    from rulewright.editor.server import serve

    serve()
