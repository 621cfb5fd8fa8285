"""`rulewright cards`: import, download, look up and export cards, and say how many are automated."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulewright.commands.options import json_option, packs_option, takes_rules
from rulewright.compiler.loading import Chosen
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.support.printable import printable
from rulewright.terminal.output import say, say_json

if TYPE_CHECKING:
    from rulewright.cards.importing import ImportReport, Progress
    from rulewright.cards.records import CardRecord


@click.group()
def cards() -> None:
    """Import and look up real cards, and export your own."""


@cards.command("import")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path))
@json_option
def import_command(files: tuple[Path, ...], as_json: bool) -> None:
    """Add cards from MTGJSON, Scryfall or Cockatrice files, plain or compressed."""
    from rulewright.cards.importing import import_files

    with _progress_bar() as progress:
        report = import_files(*files, progress=progress)
    _print_report(report, as_json)


@cards.command()
@click.option(
    "--from",
    "api",
    metavar="ADDRESS",
    default="https://api.scryfall.com",
    show_default=True,
    envvar="RULEWRIGHT_SCRYFALL",
    show_envvar=True,
    help="Scryfall's API, or a mirror of it.",
)
@json_option
def update(api: str, as_json: bool) -> None:
    """Download every card from Scryfall, and import them."""
    from rulewright.cards.downloading import update_from_scryfall

    with _progress_bar() as progress:
        report = update_from_scryfall(api, progress)
    _print_report(report, as_json)


@cards.command()
@click.argument("words", nargs=-1, required=True, metavar="NAME")
@json_option
def show(words: tuple[str, ...], as_json: bool) -> None:
    """Print a card, with its printings."""
    import attrs

    from rulewright.cards.decklists.resolving import unknown_card_message
    from rulewright.cards.index.lookup import NO_CARD_DATA, SOME_CARD_DATA, CardIndex

    name = " ".join(words)
    index = CardIndex.open()
    if index is None:
        raise RulewrightError(NO_CARD_DATA)
    with index:
        card = index.find(name)
        if card is None and not index.rules_out(name):
            raise RulewrightError(f'"{name}" has not been looked up. {SOME_CARD_DATA}')
        if card is None:
            raise RulewrightError(unknown_card_message(name, index.suggest(name)))
    if as_json:
        say_json(attrs.asdict(card))
    else:
        _print_card(card)


@cards.command()
@click.argument("source", metavar="[LIST]", required=False)
@click.option("--rules", metavar="RULES", default="magic", show_default=True, help="The rules that read the cards.")
@packs_option
@json_option
def coverage(source: str | None, rules: str, packs: tuple[str, ...], as_json: bool) -> None:
    """Say how much of a decklist, or of every imported card, is automated."""
    from rulewright.authoring.coverage import card_kind, coverage_of
    from rulewright.authoring.decks import want_of_data
    from rulewright.terminal.coverage_report import print_coverage

    program = Chosen(rules, packs, {}).load()
    kind, entries = card_kind(program), program.entries
    if source is None and not entries.has_imported_data():
        raise RulewrightError(want_of_data(program))
    listed = {} if source is None else {name: entries.find(kind, name) for name in _names_in(source)}
    unknown = [name for name, card in listed.items() if card is None]
    if unsure := [name for name in unknown if not entries.rules_out(kind, name)]:
        raise RulewrightError(f'"{unsure[0]}" is not a card of these rules. {want_of_data(program)}')
    chosen = entries.all_imported(kind) if source is None else dict.fromkeys(filter(None, listed.values()))
    covered = [coverage_of(program, card) for card in chosen]
    if as_json:
        missing = [{"name": name, "automated": False, "unread": [], "unknown": True} for name in unknown]
        say_json({"cards": [each.as_json(suggests=source is not None) for each in covered] + missing})
    else:
        print_coverage(covered, unknown, is_a_list=source is not None)


@cards.command("export")
@takes_rules
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .xml file for Cockatrice, or a .zip of pictures with a deck for Tabletop Simulator.",
)
@click.option("--for", "decks", metavar="NAME", multiple=True, help="Just one deck, card or kind. Repeats.")
def export(chosen: Chosen, output: Path, decks: tuple[str, ...]) -> None:
    """Write a pack's own cards for Cockatrice or Tabletop Simulator."""
    from rulewright.book.compose.composer import Composer
    from rulewright.book.exporting import exported_cards
    from rulewright.support.files import write_whole

    if output.suffix.lower() not in (".xml", ".zip"):
        raise click.UsageError(f"Cannot tell what {output} should hold. End it in .xml or .zip.")
    _refuse_to_overwrite_rules(output)
    composer = Composer(chosen.load())
    exported = exported_cards(composer, decks, with_pictures=output.suffix.lower() == ".zip")
    write_whole(output, exported.content)
    for warning in dict.fromkeys(composer.warnings):
        say(f"warning: {warning}", err=True, fg="yellow")
    say(f"Wrote {output}: {counted(exported.cards, 'card')}, as the set {exported.set_code}.")


def _refuse_to_overwrite_rules(output: Path) -> None:
    import zipfile

    from rulewright.saves.save_file import is_save

    holds_rules = False
    if zipfile.is_zipfile(output):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(output) as archive:
            holds_rules = any(name.lower().endswith(".rules") for name in archive.namelist())
    if holds_rules or is_save(output):
        raise RulewrightError(f"{output} holds rules or a save. Give -o another name.")


def _names_in(source: str) -> list[str]:
    from rulewright.commands.deck import read_list, resolve_alone

    report, _ = read_list(source)
    resolve_alone(report)
    if not report.decklist.entries:
        raise RulewrightError(f"{source} lists no cards. Give one to a line, such as 4 Lightning Bolt.")
    return list(dict.fromkeys(entry.name for entry in report.decklist.entries))


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    """A bar on standard error, drawn only for a terminal."""
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda label, done, total: bar.update(
            task, description=printable(Path(label).name), completed=done, total=total
        )


def _print_report(report: "ImportReport", as_json: bool) -> None:
    import attrs

    if as_json:
        say_json(attrs.asdict(report))
        return
    for file in report.files:
        counts = (
            _counted(file.cards, "card record"),
            _counted(file.tokens, "token"),
            _counted(file.sets, "set"),
        )
        say(f"{file.file}: {', '.join(counts)}")
        if file.already_known:
            say(f"  kept the wording already imported from MTGJSON or Scryfall: {file.already_known:,}")
        for reason, count in file.skipped.items():
            say(f"  skipped {reason}: {count:,}")
        for warning in file.warnings:
            say(f"    {warning}")
    for warning in report.warnings:
        say(f"Warning: {warning}", err=True)
    say(
        f"The index now holds {_counted(report.cards, 'card')}, {_counted(report.tokens, 'token')} "
        f"and {_counted(report.sets, 'set')}."
    )


def _counted(count: int, noun: str) -> str:
    return counted(count if count == 1 else f"{count:,}", noun)


def _print_card(card: "CardRecord") -> None:
    for face in card.faces:
        say(f"{face.name}  {face.mana_cost}".rstrip(), bold=True)
        for line in filter(None, (face.type_line, face.text)):
            say(line)
        if face.power is not None:
            say(f"{face.power}/{face.toughness}")
        if face.loyalty is not None:
            say(f"Loyalty {face.loyalty}")
        if face.defense is not None:
            say(f"Defense {face.defense}")
        if face.hand_modifier or face.life_modifier:
            say(f"Hand {face.hand_modifier or '+0'}, life {face.life_modifier or '+0'}")
        say()
    sets_by_rarity: dict[str | None, dict[str, None]] = {}
    for printing in card.printings:
        sets_by_rarity.setdefault(printing.rarity, {})[printing.set_code] = None
    for rarity, codes in sets_by_rarity.items():
        say(f"{(rarity or 'printed').capitalize()} in {', '.join(codes)}")
    for status in ("legal", "restricted", "banned"):
        if formats := sorted(name for name, its_status in card.legalities.items() if its_status == status):
            say(f"{status.capitalize()} in {', '.join(formats)}")
