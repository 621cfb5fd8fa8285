"""`show` lines that make a table: lists side by side, and a deck with its cards' text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulewright.book.compose.composer import Composer, curled, is_listing, items_of
from rulewright.book.document import Emphasis, LineBreak, Strong, Table, Text
from rulewright.book.prose import parse_symbols, parse_text
from rulewright.model.values import Entry, Tally, Thing, Wording, as_text
from rulewright.views.shows import ShowLine, value_of


def grid_of(composer: Composer, title: str, lines: Sequence[ShowLine]) -> Table | None:
    """Each line is a column, if all are lists of one length and only the first names things. Bare text is a note."""
    note = " ".join(line.value for line in lines if not line.label and isinstance(line.value, str))
    lines = [line for line in lines if line.label or not isinstance(line.value, str)]
    columns = [line.value for line in lines]
    if not (title and lines[1:] and all(type(each) is tuple and len(each) == len(columns[0]) for each in columns)):
        return None
    if not columns[0] or any(isinstance(item, Thing) for each in columns[1:] for item in each):
        return None
    rows = [[parse_text(composer.value(cell)) for cell in row] for row in zip(*columns, strict=True)]
    return Table([line.label for line in lines], rows, title, parse_symbols(curled(note)))


def text_of(composer: Composer, thing: Thing) -> list[str]:
    field = thing.kind_.stored.get("text")
    if field is None or not field.is_wording:
        return []
    lines = (composer.as_written(thing, field) if isinstance(thing, Entry) else thing.text).lines
    return [curled(line.replace("~", thing.name)) for line in lines]


def card_corner(card: Thing) -> str:
    types = as_text(getattr(card, "type", None))
    if "Creature" in types or "Vehicle" in types:
        return f"{as_text(getattr(card, 'power', 0))}/{as_text(getattr(card, 'toughness', 0))}"
    return as_text(getattr(card, "loyalty", 0) or "")


def figures_of(card: Thing) -> str:
    """Its corner, for running text."""
    corner = card_corner(card)
    return f"loyalty\u00a0{corner}" if corner and "/" not in corner else corner


def is_deck(value: Any) -> bool:
    things = () if isinstance(value, Wording) else items_of(value)
    is_pile = isinstance(value, Tally) and all(isinstance(each, Thing) and each.kind_.field("text") for each in things)
    return bool(things) and (is_pile or all(map(is_listing, things)))


def deck_table(composer: Composer, title: str, deck: Any) -> Table:
    counts: dict[tuple[Any, ...], list[Any]] = {}
    for item in (each for each in items_of(deck) if getattr(each, "section", "") != "left out"):
        is_line = is_listing(item)
        card, count, tags = (item.card, item.count, item.tags) if is_line else (item, deck.counts[item], ())
        counts.setdefault((card.name, tags), [card, 0, tags])[1] += count
    rows = [[as_text(count), _card_text(composer, card, tags)] for card, count, tags in counts.values()]
    return Table((), rows, f"{title} ({as_text(sum(count for _, count, _ in counts.values()))})", is_wide=False)


def _card_text(composer: Composer, card: Thing, tags: tuple[str, ...]) -> Text:
    def field(name: str) -> str:
        return as_text(value_of(composer.program.ready_bench(), card, name) or "")

    sort = ", ".join(filter(None, [field("type") or field("card_border_label"), figures_of(card), *tags]))
    head = Strong(curled(card.name)), " ", *parse_symbols(field("cost")), "\u2002", Emphasis(sort)
    text = parse_symbols("\n".join(text_of(composer, card)))
    return (*head, LineBreak(), *text) if text else head
