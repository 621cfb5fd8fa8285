"""`book`, `summary`, `words` and `graph`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rulewright.commands.common import Chosen, json_option, printable, say, say_json, takes_rules
from rulewright.support.errors import RulewrightError
from rulewright.support.files import write_whole

if TYPE_CHECKING:
    from rulewright.book.document import Document
    from rulewright.model.ruleset import Example
    from rulewright.syntax.steps import Prose

_GRAPH_FORMATS = {".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".mermaid": "mermaid", ".md": "mermaid"}
_FILE = click.Path(dir_okay=False, path_type=Path)


def _saved_sheets(chosen: Chosen) -> tuple[Document, list[str]]:
    from rulewright.book.composing.press import Press
    from rulewright.book.composing.sheets import saved_sheets
    from rulewright.cards.catalogue import IndexCatalogue
    from rulewright.saves.session import Session

    session = Session.open(Path(chosen.name), IndexCatalogue())
    try:
        press = Press(session.program)
        return saved_sheets(press, session.machine), press.warnings
    finally:
        session.file.close()


def _composed(chosen: Chosen, reference: bool, cards: bool, full: bool) -> tuple[Document, list[str]]:
    from rulewright.analysis.examples import run_example
    from rulewright.book.composing.cards import card_sheets
    from rulewright.book.composing.outline import printed_packs
    from rulewright.book.composing.press import Press
    from rulewright.book.composing.reference import quick_reference
    from rulewright.book.composing.rulebook import rulebook

    program = chosen.load()

    def narrate(example: Example) -> dict[Prose, tuple[Any, ...]] | None:
        outcome = run_example(program, example)
        return None if outcome.problem else outcome.narration

    press = Press(program, narrate)
    if cards:
        return card_sheets(press, printed_packs(program.rules, full)), press.warnings
    return quick_reference(press) if reference else rulebook(press, full), press.warnings


@click.command("book")
@takes_rules
@click.option("-o", "--output", metavar="FILE", type=_FILE, help="A .pdf, .html or .md file. [NAME.pdf]")
@click.option("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", help="[a4]")
@click.option("--reference", is_flag=True, help="Print the quick reference.")
@click.option("--cards", is_flag=True, help="Print the ruleset's own cards, nine to a page.")
@click.option("--full", is_flag=True, help="Print a pack merged with what it extends.")
@click.option("--watch", is_flag=True, help="Show it in a browser, afresh whenever the rules are saved.")
def book(
    chosen: Chosen, output: Path | None, paper: str, reference: bool, cards: bool, full: bool, watch: bool
) -> None:
    """Print a rulebook, a supplement, a module or sheets.

    RULES can also be a save, which prints as sheets.
    """
    from rulewright.book.render import format_of, render
    from rulewright.saves.save_file import is_save

    if reference and cards:
        raise click.UsageError("--reference and --cards are two documents. Print one at a time.")
    source = Path(chosen.name)
    if watch:
        if source.is_file() and is_save(source):
            raise click.UsageError("--watch follows rules as they are edited. Print a save without it.")
        _watch(chosen, output, paper, reference, cards, full)
        return
    suffix = "-reference" if reference else "-cards" if cards else "-full" if full else ""
    output = output or Path(f"{source.resolve().stem}{suffix}.pdf")
    form = format_of(output)
    if source.is_file() and is_save(source):
        if suffix or chosen.packs or chosen.settings:
            raise click.UsageError("A save prints as sheets, under its own rules. Give it only -o and --paper.")
        document, warnings = _saved_sheets(chosen)
    else:
        document, warnings = _composed(chosen, reference, cards, full)
    rendered = render(document, form, paper)
    _write(output, rendered.content, source)
    for warning in (*warnings, *rendered.warnings):
        say(f"warning: {warning}", err=True, fg="yellow")
    say(f"Wrote {output}")


def _watch(chosen: Chosen, output: Path | None, paper: str, reference: bool, cards: bool, full: bool) -> None:
    from rulewright.book.render import Format, format_of, render
    from rulewright.commands.watching import watch

    form = format_of(output) if output else Format.HTML

    def page() -> str:
        document, warnings = _composed(chosen, reference, cards, full)
        if output:
            _write(output, render(document, form, paper).content, Path(chosen.name))
        rendered = render(document, Format.HTML, paper)
        for warning in (*warnings, *rendered.warnings):
            say(f"warning: {warning}", err=True, fg="yellow")
        return rendered.content.decode()

    watch(page, chosen)


def _write(output: Path, content: bytes, source: Path) -> None:
    if output.suffix == ".rules" or output.resolve() == source.resolve():
        raise RulewrightError(f"Writing {output} could overwrite rules or a save. Give -o another name.")
    write_whole(output, content)


def _deliver(text: str, output: Path | None, chosen: Chosen) -> None:
    if output is None:
        click.echo(printable(text), nl=False)
    else:
        _write(output, text.encode(), Path(chosen.name))
        say(f"Wrote {output}")


@click.command("summary")
@takes_rules
@click.option("--full", is_flag=True, help="Include what the ruleset extends.")
@json_option
def summary(chosen: Chosen, full: bool, as_json: bool) -> None:
    """Print a stable plain-text digest, to compare or to keep."""
    from rulewright.book import summary

    if as_json:
        say_json(summary.digest(chosen.load(), full))
    else:
        _deliver(summary.summary(chosen.load(), full), None, chosen)


@click.command("words")
@takes_rules
@click.option("-o", "--output", metavar="FILE", type=_FILE, help="A .md file.")
@click.option("--full", is_flag=True, help="Include what the ruleset extends.")
def words(chosen: Chosen, output: Path | None, full: bool) -> None:
    """List the words that a ruleset offers to packs, as Markdown."""
    from rulewright.book.vocabulary import vocabulary

    _deliver(vocabulary(chosen.load(), full), output, chosen)


@click.command("graph")
@takes_rules
@click.option("-o", "--output", metavar="FILE", type=_FILE, help="A .mmd, .md, .dot or .gv file.")
@click.option("--format", "form", type=click.Choice(["mermaid", "dot"], case_sensitive=False), help="[mermaid]")
def graph(chosen: Chosen, output: Path | None, form: str | None) -> None:
    """Draw the state machine, as Mermaid or DOT."""
    from rulewright.book.graph import as_dot, as_mermaid, graph_of

    extension = output.suffix.lower() if output else ""
    if output and not form and extension not in _GRAPH_FORMATS:
        raise click.UsageError(f"Cannot tell what {output} should hold. End it in .mmd or .dot, or give --format.")
    form = form or _GRAPH_FORMATS.get(extension, "mermaid")
    machine = graph_of(chosen.load().rules)
    text = as_dot(machine) if form == "dot" else as_mermaid(machine)
    _deliver(f"```{form}\n{text}```\n" if extension == ".md" else text, output, chosen)
