"""`rulewright deck`: read a decklist, judge it, and write it back."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.options import json_option, packs_option, settings_option
from rulewright.compiler.loading import Chosen
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.terminal.deck_report import DeckReport
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.authoring.decks import ListedDeck
    from rulewright.cards import Decklist
    from rulewright.compiler.program import Program

_MOST_NAMES_SHOWN = 12


@click.command("deck")
@click.argument("source", metavar="LIST", required=False)
@click.option("--rules", metavar="RULES", help="The rules to judge it by.")
@click.option("--for", "owner", metavar="NAME", help="The character or deck format to judge it for.")
@packs_option
@settings_option
@click.option("--castable", is_flag=True, help="List the cards that NAME may cast. LIST may be left out.")
@click.option("--cheapest", is_flag=True, help="Print the cheapest character for the list, as a rules file.")
@click.option("--text", "as_text", is_flag=True, help="Print the list as plain text that deck sites accept.")
@click.option("-o", "--output", metavar="FILE", type=click.Path(path_type=Path), help="Write that to a file.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.option("--look-up", "is_agreed", is_flag=True, help="Send unknown names to Scryfall, without asking first.")
@click.option(
    "--api",
    metavar="ADDRESS",
    default="https://api.scryfall.com",
    envvar="RULEWRIGHT_SCRYFALL",
    help="Where names are looked up: Scryfall's API, or a mirror of it.",
)
@json_option
def deck(
    source: str | None,
    rules: str | None,
    owner: str | None,
    packs: tuple[str, ...],
    settings: dict[str, str],
    castable: bool,
    cheapest: bool,
    as_text: bool,
    output: Path | None,
    force: bool,
    is_agreed: bool,
    api: str,
    as_json: bool,
) -> None:
    """Read a decklist in any format, and say why it is or is not legal.

    LIST is a file, or - for standard input.
    """
    if rules is None and (owner or packs or settings or castable or cheapest):
        raise click.UsageError("--for, --with, --set, --castable and --cheapest need --rules RULES.")
    if castable + cheapest + as_text > 1 or (cheapest and owner):
        raise click.UsageError("Give one of --castable, --cheapest and --text. --cheapest takes no --for.")
    if source is None and not castable:
        raise click.UsageError("Give a decklist's file, or - to read standard input.")
    if output and output.exists() and not force:
        raise RulewrightError(f"{output} exists already. Give another name, or --force to replace it.")
    program = _program(Chosen(rules, packs, settings)) if rules else None
    report, text = read_list(source) if source is not None else (None, "")
    if report and program and not cheapest:
        from rulewright.authoring.decks import deck_owner

        deck_owner(program, owner)  # A slip in --for is told before anything is sent.
    if report and _offer_look_up(report.decklist, program, api, is_agreed, may_ask=source != "-" and not as_json):
        # The rules have taken those names for unknown ones.
        program = _program(Chosen(rules, packs, settings)) if rules else None

    printed = None
    if report and program is None:
        resolve_alone(report)
    elif report and program and cheapest:
        printed = report.extras["cheapest"] = _cheapest(program, report, text)
    elif report and program:
        _judge(program, owner, report, text)
    if program and castable:
        names = _castable(program, owner)
        printed = "".join(f"{name}\n" for name in names)
        if report:
            report.extras["castable"] = names
        elif as_json:
            say_json({"cards": [], "problems": [], "castable": names})
    elif report and not cheapest and (as_text or output):
        from rulewright.cards import write_decklist

        printed = report.extras["text"] = write_decklist(report.decklist)

    if printed and output:
        from rulewright.support.files import write_whole

        write_whole(output, printed.encode())
        say(f"Wrote {output}.", err=True)
    elif printed and not as_json:
        say(printed.removesuffix("\n"))
    if report and as_json:
        say_json(report.as_json())
    elif report:
        # What was asked for stands alone on standard output, so that it can be piped.
        report.print(err=printed is not None and not output)
    sys.exit(1 if report and report.errors else 0)


def _program(chosen: Chosen) -> Program:
    from rulewright.authoring.decks import sound_but_for_decks

    return sound_but_for_decks(chosen.build())


def read_list(source: str) -> tuple[DeckReport, str]:
    from rulewright.cards import read_decklist
    from rulewright.support.files import read_bytes, read_stream
    from rulewright.support.spreadsheets import file_and_sheet, text_of

    name = "standard input" if source == "-" else source
    data = read_stream(sys.stdin.buffer, name) if source == "-" else read_bytes(Path(file_and_sheet(source)[0]))
    text = text_of(data, name)
    return DeckReport(name, read_decklist(text.encode(), name)), text


def _offer_look_up(decklist: Decklist, program: Program | None, api: str, is_agreed: bool, may_ask: bool) -> bool:
    """Whether anything was looked up."""
    from rulewright.authoring.decks import unwritten_lines
    from rulewright.cards.looking_up import MOST_NAMES, Wanted, lacking, look_up, names_of

    wanted = lacking(unwritten_lines(program, decklist) if program else map(Wanted.of, decklist.entries))
    names = names_of(wanted)
    if not names or (len(names) > MOST_NAMES and not is_agreed):
        return False
    how_many = counted(len(names), "name")
    if not is_agreed:
        if not (may_ask and _is_at_a_terminal()):
            say(f"To send {how_many} that the card data lacks to Scryfall, add --look-up.", err=True)
            return False
        more = [f"{len(names) - _MOST_NAMES_SHOWN} more"] if names[_MOST_NAMES_SHOWN:] else []
        shown = [f'"{name}"' for name in names[:_MOST_NAMES_SHOWN]]
        say(f"The card data lacks {' and '.join([', '.join(shown), *more])}.", err=True)
        numbers = ", with any sets and numbers," if any(each.number for each in wanted) else ""
        if not click.confirm(f"Send {how_many}{numbers} to {api} to be looked up?", err=True):
            return False

    import asyncio

    from rulewright.cards.scryfall_api import ScryfallApi

    say(f"Looking up {how_many}…", err=True)
    say(asyncio.run(look_up(wanted, ScryfallApi(api))), err=True)
    return True


def _is_at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def resolve_alone(report: DeckReport) -> None:
    from rulewright.cards import NO_CARD_DATA, SOME_CARD_DATA, CardIndex, resolve
    from rulewright.cards.decklists.identifying import identify

    index = CardIndex.open()
    if index is None:
        report.add("warning", f"The names were not checked. {NO_CARD_DATA}")
        return
    with index:
        identified = identify(report.decklist, index)
        report.decklist = resolve(report.decklist, index.official_name, index.suggest, identified, index.rules_out)
        names = [entry.name for entry in report.decklist.entries]
        if lines := sum(not (index.rules_out(name) or index.official_name(name)) for name in names):
            report.add("warning", f"The names on {counted(lines, 'line')} were not checked. {SOME_CARD_DATA}")


def _note_missing_data(listed: ListedDeck, report: DeckReport) -> None:
    if reason := listed.why_not_judged():
        report.complete = False
        report.add("error", reason)


def _judge(program: Program, name: str | None, report: DeckReport, text: str) -> None:
    from rulewright.authoring.decks import ListedDeck, deck_fields, deck_owner, unchecked_cards, want_of_data

    owner = deck_owner(program, name)
    listed = ListedDeck(program, deck_fields(owner.kind_)[0].type, text)
    report.judged_for = owner.name
    report.decklist = listed.resolved(report.decklist)
    _note_missing_data(listed, report)
    for card in unchecked_cards(program, owner) if report.complete else ():
        report.add("warning", f'{owner.name} names "{card}", which was not checked. {want_of_data(program)}')
    report.findings += [finding._asdict() for finding in listed.findings(listed.given_to(owner))]


def _castable(program: Program, name: str | None) -> list[str]:
    from rulewright.authoring.decks import deck_owner, formula_of, want_of_data
    from rulewright.model.values import as_text

    cards = formula_of(program, deck_owner(program, name), "castable")
    if not program.entries.has_imported_data():
        say(f"Only cards that are written in the rules are listed. {want_of_data(program)}", err=True)
    elif program.entries.has_partial_data():
        say(f"Only cards that are written in the rules or imported are listed. {want_of_data(program)}", err=True)
    elif not cards:
        say("There is no card to list.", err=True)
    return [as_text(card) for card in getattr(cards, "items", cards)]


def _cheapest(program: Program, report: DeckReport, text: str) -> str:
    from rulewright.authoring.decks import ListedDeck, deck_formula
    from rulewright.authoring.entry_writing import write_entry

    field = deck_formula(program, "cheapest_for")
    listed = ListedDeck(program, next(iter(field.parameters.values())), text)
    report.decklist = listed.resolved(report.decklist)
    _note_missing_data(listed, report)
    if report.errors:
        return ""
    assert field.formula is not None
    thing = program.evaluate(field.formula, listed.lines)
    if thing is None:
        report.add("error", "These rules have nobody who could play this list.")
        return ""
    written = write_entry(program.bench, thing)
    report.judged_for = written.name
    report.findings += [finding._asdict() for finding in listed.findings(thing)]
    for note in written.notes:
        report.add("warning", note)
    return written.text
