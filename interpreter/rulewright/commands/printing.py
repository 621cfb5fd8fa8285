"""`book`, `summary`, `words` and `graph`."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from rulewright.commands.options import json_option, takes_rules
from rulewright.compiler.loading import Chosen
from rulewright.support.errors import RulewrightError
from rulewright.support.files import write_whole
from rulewright.support.printable import printable
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.book.compose.composer import Composer
    from rulewright.book.document import Document
    from rulewright.model.values import Entry

_GRAPH_FORMATS = {".dot": "dot", ".gv": "dot", ".mmd": "mermaid", ".mermaid": "mermaid", ".md": "mermaid"}
_FILE = click.Path(dir_okay=False, path_type=Path)
paper_option = click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", help="The size of paper. [a4]"
)


def _saved_sheets(chosen: Chosen) -> tuple[Document, list[str]]:
    from rulewright.book.compose.composer import Composer
    from rulewright.book.compose.sheets import saved_sheets
    from rulewright.cards.catalogue import IndexCatalogue
    from rulewright.saves.session import Session

    with Session.reading(Path(chosen.name), IndexCatalogue()) as session:
        composer = Composer(session.program)
        return saved_sheets(composer, session.machine), composer.warnings


class _Order(NamedTuple):
    """Which of a ruleset's documents is wanted."""

    reference: bool
    cards: bool
    full: bool
    decks: tuple[str, ...]
    for_players: bool
    fights: int

    @property
    def suffix(self) -> str:
        """For the file's name."""
        decks = "".join(f"-{word}" for deck in self.decks for word in re.findall(r"\w+", deck.lower()))[:40]
        if self.for_players:
            return "-players"
        return "-reference" if self.reference else f"{decks}-cards" if self.cards else "-full" if self.full else ""


def _composed(chosen: Chosen, order: _Order, may_wait: bool = True) -> tuple[Document, list[str]]:
    from rulewright.authoring.audit import broken_rule_warnings
    from rulewright.authoring.examples import narration_of
    from rulewright.book.compose.cards import card_sheets, chosen_cards
    from rulewright.book.compose.composer import Composer
    from rulewright.book.compose.outline import printed_packs
    from rulewright.book.compose.reference import quick_reference
    from rulewright.book.compose.rulebook import own_scenes, rulebook

    program = chosen.load()
    composer = Composer(program, lambda example: narration_of(program, example))
    composer.warnings += broken_rule_warnings(program)
    if order.cards:
        return card_sheets(
            composer, chosen_cards(composer, printed_packs(program.rules, order.full), order.decks)
        ), composer.warnings
    if order.reference:
        return quick_reference(composer), composer.warnings
    scenes = own_scenes(composer)
    if order.for_players and not scenes:
        raise RulewrightError(f"{program.rules.main.title} has no adventure to keep secret. Print it as it is.")
    composer.for_players = order.for_players
    if scenes and order.fights and not order.for_players:
        _rate(chosen, composer, scenes, order.fights, may_wait)
    return rulebook(composer, order.full), composer.warnings


def _rate(chosen: Chosen, composer: Composer, scenes: list[Entry], rounds: int, may_wait: bool) -> None:
    from rulewright.commands.progress import progress_bar
    from rulewright.simulation.balance import rating

    tests = rating.fights_among(composer.program, scenes)
    ratings = rating.kept(composer.program, rounds) if tests else {}
    if ratings is None and may_wait:
        count = rounds * sum(len(test.sizes) for test in tests)
        say(f"Playing {count} fights, to say how hard each is. --fights 0 leaves that out.", err=True)
        with progress_bar() as progress:
            ratings, warnings = rating.played(chosen, tests, rounds, progress)
        composer.warnings += warnings
    if ratings:
        composer.ratings, composer.rating_method = ratings, rating.method(tests, rounds)


@click.command("book")
@takes_rules
@click.option("-o", "--output", metavar="FILE", type=_FILE, help="A .pdf, .html or .md file. [NAME.pdf]")
@paper_option
@click.option("--reference", is_flag=True, help="Print the quick reference.")
@click.option("--cards", is_flag=True, help="Print the ruleset's own cards, to cut out.")
@click.option("--for", "decks", metavar="NAME", multiple=True, help="With --cards: one deck, card or kind. Repeats.")
@click.option("--full", is_flag=True, help="Print a pack merged with what it extends.")
@click.option("--for-players", is_flag=True, help="Print an adventure with its secrets left out.")
@click.option(
    "--fights",
    type=click.IntRange(0, 1000),
    default=10,
    metavar="N",
    help="How many to play for each figure of an adventure's difficulty. [10]",
)
@click.option("--watch", is_flag=True, help="Show it in a browser, afresh whenever the rules are saved.")
def book(chosen: Chosen, output: Path | None, paper: str, watch: bool, **wanted: Any) -> None:
    """Print a rulebook, a supplement, a module or sheets.

    RULES can also be a save, which prints as sheets.
    """
    from rulewright.book.render.formats import format_of
    from rulewright.saves.save_file import is_save

    order, source = _Order(**wanted), Path(chosen.name)
    if order.reference and order.cards:
        raise click.UsageError("--reference and --cards are two documents. Print one at a time.")
    if order.for_players and (order.reference or order.cards):
        raise click.UsageError("--for-players is a copy of an adventure. Give it without --reference and --cards.")
    if order.decks and not order.cards:
        raise click.UsageError("--for chooses which cards to print. Give --cards too.")
    is_of_a_save = is_save(source)
    if is_of_a_save and watch:
        raise click.UsageError("--watch follows rules as they are edited. Print a save without it.")
    if is_of_a_save and (order.suffix or chosen.packs or chosen.settings):
        raise click.UsageError("A save prints as sheets, under its own rules. Give it only -o and --paper.")
    if output:
        # A wrong name is refused before the work is done.
        format_of(output)
    if watch:
        _watch(chosen, output, paper, order)
        return
    output = output or Path(f"{source.resolve().stem}{order.suffix}.pdf")
    document, warnings = _saved_sheets(chosen) if is_of_a_save else _composed(chosen, order)
    print_to(output, document, paper, warnings)
    say(f"Wrote {output}")
    if order.for_players:
        say("It has the prose and the people that open your file. Read it before you hand it out.")


def print_to(output: Path, document: Document, paper: str, warnings: Iterable[str] = ()) -> None:
    from rulewright.book.render.formats import format_of, render

    rendered = render(document, format_of(output), paper)
    _write(output, rendered.content)
    _warn([*warnings, *rendered.warnings])


def _warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        say(f"warning: {warning}", err=True, fg="yellow")


def _watch(chosen: Chosen, output: Path | None, paper: str, order: _Order) -> None:
    from rulewright.book.render.formats import Format, render
    from rulewright.web.preview import Preview
    from rulewright.web.watching import edits

    def page() -> str:
        document, warnings = _composed(chosen, order, may_wait=False)
        rendered = render(document, Format.HTML, paper)
        if output:
            print_to(output, document, paper, warnings)
        else:
            _warn([*warnings, *rendered.warnings])
        return rendered.content.decode()

    # Rules that cannot be found are refused, and not waited for.
    chosen.sources()
    preview, edited = Preview(page), edits(chosen)
    next(edited)
    preview.refresh()
    with preview.served() as address, contextlib.suppress(KeyboardInterrupt):
        say(f"Showing {address} and watching for changes. Ctrl+C stops.")
        if preview.errors:
            say(preview.errors, err=True)
        if sys.stdout.isatty():
            click.launch(address)
        for _ in edited:
            if preview.refresh():
                say(preview.errors or "The page is up to date.", err=bool(preview.errors))


def _write(output: Path, content: bytes) -> None:
    from rulewright.saves.save_file import is_save

    if output.suffix.lower() in (".rules", ".zip") or is_save(output):
        raise RulewrightError(f"Writing {output} could overwrite rules or a save. Give -o another name.")
    write_whole(output, content)


def _deliver(text: str, output: Path | None, chosen: Chosen) -> None:
    if output is None:
        click.echo(printable(text), nl=False)
    else:
        if output.resolve() == Path(chosen.name).resolve():
            raise RulewrightError(f"{output} holds the rules themselves. Give -o another name.")
        _write(output, text.encode())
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
@click.option(
    "--format",
    "form",
    type=click.Choice(["mermaid", "dot"], case_sensitive=False),
    help="By default, as -o's name says, or mermaid.",
)
def graph(chosen: Chosen, output: Path | None, form: str | None) -> None:
    """Draw the state machine, as Mermaid or DOT."""
    from rulewright.book.graph import as_dot, as_mermaid, graph_of

    extension = output.suffix.lower() if output else ""
    if output and not form and extension not in _GRAPH_FORMATS:
        raise click.UsageError(f"Cannot tell what {output} should hold. End it in .mmd or .dot, or give --format.")
    form = form or _GRAPH_FORMATS.get(extension, "mermaid")
    machine = graph_of(chosen.load().context)
    text = as_dot(machine) if form == "dot" else as_mermaid(machine)
    _deliver(f"```{form}\n{text}```\n" if extension == ".md" else text, output, chosen)
