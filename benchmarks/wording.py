"""The share of nonland cards whose every line of text the `magic` ruleset reads.

Run it from the checkout, with card data imported: .venv/bin/python benchmarks/wording.py [FOLDER...]
It measures the decklists in those folders or, with none, every card.
"""

import random
from collections import Counter
from pathlib import Path
from typing import Any

import click

from rulewright.cards.decklists.decklist import MAIN
from rulewright.cards.decklists.reading import read_decklist
from rulewright.cards.index.lookup import CardIndex
from rulewright.compiler.loading import Chosen
from rulewright.support.errors import RulewrightError


def copies_in(folders: tuple[Path, ...]) -> Counter[str]:
    copies: Counter[str] = Counter()
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        for entry in read_decklist(path.read_bytes(), path.name).entries:
            if entry.section == MAIN:
                copies[entry.name] += entry.count
    return copies


def every_name() -> list[str]:
    if (index := CardIndex.open()) is None:
        return []
    with index:
        return index.card_names()


def texts_of(names: list[str], rules: str) -> tuple[dict[str, Any], list[str]]:
    """The wording of each nonland card, and the names that the card data lacks."""
    program = Chosen(rules, (), {}).load()
    entries, kind = program.entries, program.rules.kinds["card"]
    if not entries.has_data():
        raise RulewrightError("There is no card data. Run `rulewright cards import` first.")
    texts, unknown = {}, []
    for name in names:
        card: Any = entries.find(kind, name)
        if card is None:
            unknown.append(name)
        elif all(each.name != "Land" for each in card.type.types):
            texts[name] = card
    return texts, unknown


def is_read(card: Any) -> bool:
    # Only a card's front face is played, so one with several is not read whole.
    return not card.text.unread and len(card.faces) < 2


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=click.Path(True, file_okay=False, path_type=Path))
@click.option("--unread", is_flag=True, help="List the lines that are not read, commonest first.")
@click.option("--sample", type=click.IntRange(0), default=0, help="Print so many read cards, to check.")
@click.option("--seed", default=1, help="Which sample.")
@click.option("--rules", default="magic", help="Another ruleset, such as a pack with more patterns.")
def main(folders: tuple[Path, ...], unread: bool, sample: int, seed: int, rules: str) -> None:
    try:
        copies = copies_in(folders) if folders else Counter(every_name())
        cards, unknown = texts_of(sorted(copies), rules)
    except RulewrightError as error:
        raise click.ClickException(str(error)) from None
    if not cards:
        raise click.ClickException("Those folders hold no decklist with a known nonland card.")
    read = [name for name, card in cards.items() if is_read(card)]
    if unread:
        lines = Counter(line.replace(name, "~") for name, card in cards.items() for line in card.text.unread)
        for line, count in sorted(lines.items(), key=lambda item: (-item[1], item[0])):
            click.echo(f"{count:3}  {line}")
    for name in random.Random(seed).sample(read, min(sample, len(read))):
        click.echo(f"{name}: {' / '.join(cards[name].text.lines)}")
    if unknown:
        click.echo(f"Left out, as they are not in the card data: {', '.join(unknown)}")
    for label, part, whole in (
        ("distinct nonland cards", len(read), len(cards)),
        ("copies", sum(copies[name] for name in read), sum(copies[name] for name in cards)),
    ):
        click.echo(f"{part / whole:.1%} of {label} are read whole ({part} of {whole})")


if __name__ == "__main__":
    main()
