"""`rulewright deck`: read a decklist, judge it, and write it back."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rulewright.commands.common import Chosen, json_option, read_settings, say, say_json
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.cards import Decklist
    from rulewright.compiler.program import Program


class _Report:
    def __init__(self, source: str, decklist: Decklist) -> None:
        self.source = source
        self.decklist = decklist
        self.findings: list[dict[str, Any]] = []
        self.judged_for: str | None = None
        # False when cards are unknown for want of data, so that no verdict can be given.
        self.complete = True
        self.extras: dict[str, Any] = {}

    def add(self, severity: str, message: str) -> None:
        self.findings.append({"severity": severity, "message": message})

    @property
    def problems(self) -> list[dict[str, Any]]:
        blank = {"severity": None, "message": None, "card": None, "line": None, "rule": None}
        read = [
            {"severity": each.severity, "message": each.message, "card": each.card, "line": each.line}
            for each in self.decklist.problems
        ]
        return sorted((blank | each for each in (*read, *self.findings)), key=lambda each: each["line"] or 0)

    @property
    def errors(self) -> int:
        return sum(problem["severity"] == "error" for problem in self.problems)

    @property
    def counts(self) -> dict[str, int]:
        sections = dict.fromkeys(["main", *(entry.section for entry in self.decklist.entries)])
        return {section: self.decklist.size(section) for section in sections}

    def as_json(self) -> dict[str, Any]:
        cards = [
            {
                "name": entry.name,
                "count": entry.count,
                "section": entry.section,
                "line": entry.line,
                "set": entry.set_code,
                "tags": entry.tags,
            }
            for entry in self.decklist.entries
        ]
        return {
            "format": self.decklist.format,
            "cards": cards,
            "counts": self.counts,
            "for": self.judged_for,
            "legal": not self.errors if self.judged_for and self.complete else None,
            "problems": self.problems,
            **self.extras,
        }

    def print(self, err: bool) -> None:
        for problem in self.problems:
            where = f"{self.source}:{problem['line']}" if problem["line"] else self.source
            rule = f" [{problem['rule']}]" if problem["rule"] else ""
            say(f"{where}: {problem['severity']}: {problem['message']}{rule}", err=err)
        counts = ", ".join(f"{count} {section}" for section, count in self.counts.items())
        errors = counted(self.errors, "error") if self.errors else "no errors"
        if not self.judged_for:
            verdict = errors.capitalize()
        elif not self.complete:
            verdict = f"Not judged for {self.judged_for}"
        elif self.errors:
            verdict = f"Not legal for {self.judged_for}: {errors}"
        else:
            verdict = f"Legal for {self.judged_for}"
        say(f"{counts}. {verdict}.", err=err, bold=True)


@click.command("deck")
@click.argument("source", metavar="LIST", required=False)
@click.option("--rules", metavar="RULES", help="The rules to judge it by.")
@click.option("--for", "owner", metavar="NAME", help="The character or deck format to judge it for.")
@click.option("--with", "packs", metavar="PACK", multiple=True, help="Lay a pack over the rules. Repeats.")
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=read_settings,
    help="Change a setting. Repeats.",
)
@click.option("--castable", is_flag=True, help="List the cards that NAME may cast. LIST may be left out.")
@click.option("--cheapest", is_flag=True, help="Print the cheapest character for the list, as a rules file.")
@click.option("--text", "as_text", is_flag=True, help="Print the list as plain text that deck sites accept.")
@click.option("-o", "output", metavar="FILE", type=click.Path(path_type=Path), help="Write that to a file.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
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
    report, text = _read(source) if source is not None else (None, "")

    printed = None
    if report and program is None:
        _resolve_alone(report)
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
    from rulewright.analysis.decks import sound_but_for_decks

    return sound_but_for_decks(chosen.build())


def _read(source: str) -> tuple[_Report, str]:
    from rulewright.cards import read_decklist
    from rulewright.support.files import decode, read_bytes

    name = "standard input" if source == "-" else source
    data = sys.stdin.buffer.read() if source == "-" else read_bytes(Path(source))
    report = _Report(name, read_decklist(data, name))
    if not report.decklist.entries and not report.errors:
        report.add("error", "There is no card in this list. Write one to a line, such as: 4 Opt")
    return report, decode(data, name)


def _resolve_alone(report: _Report) -> None:
    from rulewright.cards import NO_CARD_DATA, CardIndex, resolve

    index = CardIndex.open()
    if index is None:
        report.add("warning", f"The names were not checked. {NO_CARD_DATA}")
        return
    with index:
        report.decklist = resolve(report.decklist, index.official_name, index.suggest)


def _note_missing_data(program: Program, report: _Report, unknown: int) -> None:
    from rulewright.cards import NO_CARD_DATA

    if unknown and not program.context.entries.has_data():
        report.complete = False
        report.add("error", f"The cards on {counted(unknown, 'line')} cannot be judged. {NO_CARD_DATA}")


def _judge(program: Program, name: str | None, report: _Report, text: str) -> None:
    from rulewright.analysis.decks import ListedDeck, deck_fields, deck_owner

    owner = deck_owner(program, name)
    listed = ListedDeck(program, deck_fields(owner.kind_)[0].type, text)
    report.judged_for = owner.name
    report.decklist = listed.resolved(report.decklist)
    _note_missing_data(program, report, listed.unknown_lines())
    report.findings += [finding._asdict() for finding in listed.findings(listed.given_to(owner))]


def _castable(program: Program, name: str | None) -> list[str]:
    from rulewright.analysis.decks import deck_owner, formula_of
    from rulewright.cards import NO_CARD_DATA
    from rulewright.model.values import as_text

    cards = formula_of(program, deck_owner(program, name), "castable")
    if not program.context.entries.has_data():
        say(f"Only cards that are written in the rules are listed. {NO_CARD_DATA}", err=True)
    elif not cards:
        say("There is no card to list.", err=True)
    return [as_text(card) for card in getattr(cards, "items", cards)]


def _cheapest(program: Program, report: _Report, text: str) -> str:
    from rulewright.analysis.decks import ListedDeck, cheapest_formula
    from rulewright.analysis.entry_writing import write_entry

    field = cheapest_formula(program)
    listed = ListedDeck(program, next(iter(field.parameters.values())), text)
    report.decklist = listed.resolved(report.decklist)
    _note_missing_data(program, report, listed.unknown_lines())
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
