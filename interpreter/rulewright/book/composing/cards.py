"""A ruleset's own written cards, to cut out."""

from __future__ import annotations

from collections import Counter

from rulewright.book.composing.effects import effects
from rulewright.book.composing.entries import (
    card_corner,
    is_card,
    members_of,
    split_flavour,
    voice_of,
    wording_blocks,
)
from rulewright.book.composing.outline import declarations, entries_among
from rulewright.book.composing.press import Press, is_listing, items_of, titled
from rulewright.book.document import Card, CardBorder, Document, Emphasis, Layout, Link, Paragraph
from rulewright.book.prose import parse_symbols
from rulewright.book.tree import rewrite
from rulewright.model.ruleset import Pack
from rulewright.model.values import Entry, Wording, as_text
from rulewright.support.errors import RulewrightError

_MOST_COPIES = 1000


def _is_printable(entry: Entry) -> bool:
    text = entry.kind_.stored.get("text")
    has_wording = getattr(text.type, "form", "") == "wording" if text else False
    return has_wording and (is_card(entry.kind_) or entry.kind_.field("card_footer") is not None)


def _unlinked(node: object) -> object:
    if not isinstance(node, tuple):
        return node
    return tuple(each for part in node for each in (part.text if isinstance(part, Link) else (part,)))


def _card(press: Press, entry: Entry) -> Card:
    def words(name: str) -> str:
        value = press.formula(entry, name)
        return "" if value is None else as_text(value)

    members = members_of(press, entry)
    assert isinstance(entry.text, Wording)
    rules = [*wording_blocks(entry.text), *effects(voice_of(press, entry), members)]
    flavour, prose = split_flavour(press.prose(members, entry), bool(rules) or is_card(entry.kind_))
    body = (*rules, *prose, *([Paragraph(Emphasis(flavour))] if flavour else []))
    colour = words("card_border")
    label = words("card_border_label") or ("" if colour.lower() == "black" else titled(colour))
    try:
        border = CardBorder(colour, label) if colour else None
    except RulewrightError as error:
        raise RulewrightError(f"The border of {entry.name}: {error}") from None
    return Card(
        entry.name,
        parse_symbols(words("cost")),
        words("type") or titled(entry.kind_.public.name),
        rewrite(body, _unlinked),
        card_corner(entry) if is_card(entry.kind_) else "",
        words("card_footer"),
        border,
    )


def _copies(press: Press, entry: Entry, listed: Counter[Entry]) -> int:
    wanted = listed[entry] or press.formula(entry, "card_copies")
    if wanted is not None and (not isinstance(wanted, int) or not 0 <= wanted <= _MOST_COPIES):
        raise RulewrightError(
            f"{entry.name} asks for {as_text(wanted)} copies. Give a whole number from 0 to {_MOST_COPIES}."
        )
    return 1 if wanted is None else wanted


def card_sheets(press: Press, packs: list[Pack]) -> Document:
    entries = [entry for pack in packs for entry in entries_among(press, declarations(press, pack, True))]
    listed: Counter[Entry] = Counter()
    for entry in entries:
        for name in press.rules.written[entry]:
            for line in filter(is_listing, items_of(getattr(entry, name))):
                listed[line.card] += line.count
    cards = [
        card
        for entry in filter(_is_printable, entries)
        for card in [_card(press, entry)] * _copies(press, entry, listed)
    ]
    return Document(press.rules.main.title, layout=Layout.CARDS, cards=cards)
