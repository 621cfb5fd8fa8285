"""The share of real cards that `magic` automates, with the held-out fifth beside the rest.

A card counts only if every line of every face is read and can take effect.
Run it from the checkout: .venv/bin/python benchmarks/wording.py AllPrintings.json.xz [--newer FILE]... [--schemes FILE]
"""

import gc
import hashlib
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from rulewright.authoring.coverage import Coverage, card_kind, coverage_of
from rulewright.cards.catalogue import card_record
from rulewright.cards.importing import import_files
from rulewright.cards.index.lookup import CardIndex
from rulewright.compiler.loading import Chosen

Record = dict[str, Any]
CARD_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def is_held_out(name: str) -> bool:
    """Nobody who writes patterns may look at the unread lines of these cards."""
    return hashlib.sha256(name.encode()).digest()[0] % 5 == 0


def records_in(files: tuple[Path, ...], home: Path) -> dict[str, Record]:
    os.environ["RULEWRIGHT_HOME"] = str(home)
    if files:
        import_files(*files)
    if (index := CardIndex.open()) is None:
        return {}
    with index:
        return {card.name: card_record(card) for card in index.distinct_cards()}


def sets_of(record: Record) -> Iterator[str]:
    if "vintage" in record["legal_in"]:
        yield "Vintage-legal cards"
        if any(printing["rarity"] == "common" for printing in record["printings"]):
            yield "The commons among them"
    if "Scheme" in (record["type"] or ""):
        yield "Schemes"
    if (record["type"] or "").startswith("Plane "):
        yield "Planes"


def share(cards: list[Coverage]) -> str:
    automated = sum(card.is_automated for card in cards)
    return f"{automated / max(len(cards), 1):.1%} ({automated:,} of {len(cards):,})"


@click.command(help=__doc__)
@click.argument("all_printings", type=CARD_FILE)
@click.option("--newer", multiple=True, type=CARD_FILE, help="A later set. Its new cards are counted apart.")
@click.option("--schemes", multiple=True, type=CARD_FILE, help="A later set, of which only the schemes are counted.")
@click.option("--unread", is_flag=True, help="List the commonest unread lines of the cards that are not held out.")
def main(all_printings: Path, newer: tuple[Path, ...], schemes: tuple[Path, ...], unread: bool) -> None:
    gc.disable()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        known = records_in((all_printings,), folder / "known")
        chosen = [(record, list(sets_of(record))) for record in known.values()]
        chosen += [
            (new, ["Newer cards"]) for name, new in records_in(newer, folder / "newer").items() if name not in known
        ]
        later = (record for name, record in records_in(schemes, folder / "schemes").items() if name not in known)
        chosen += [(record, ["Schemes"]) for record in later if "Schemes" in sets_of(record)]
        program = Chosen("magic", (), {}).load()
        covered: dict[str, list[Coverage]] = defaultdict(list)
        for record, labels in filter(lambda each: each[1], chosen):
            coverage = coverage_of(program, program.entries.imported(card_kind(program), record))
            for label in labels:
                covered[label].append(coverage)
    every = {card.name: card for cards in covered.values() for card in cards}.values()
    if unread:
        lines = (line.replace(card.name, "~") for card in every if not is_held_out(card.name) for line in card.unread)
        for line, count in Counter(lines).most_common(100):
            click.echo(f"{count:4}  {line}")
    click.echo("| Set | Held out | The rest | All |")
    for label, cards in covered.items():
        held, rest = ([card for card in cards if is_held_out(card.name) is wanted] for wanted in (True, False))
        click.echo(f"| {label} | {share(held)} | {share(rest)} | {share(cards)} |")
    idle = sum(line.is_without_effect for card in every for line in card.verdicts)
    helped = sum(card.is_automated and any(line.is_without_effect for line in card.verdicts) for card in every)
    click.echo(f"{idle} lines are without effect in this game, and {helped} of the automated cards have one.")


if __name__ == "__main__":
    main()
