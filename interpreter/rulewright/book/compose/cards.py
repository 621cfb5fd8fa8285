"""A ruleset's own written cards, to cut out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from rulewright.book.compose.composer import Composer, is_listing, items_of, titled
from rulewright.book.compose.effects import effects
from rulewright.book.compose.entries import (
    is_card,
    members_of,
    named_entries,
    split_flavour,
    voice_of,
    wording_blocks,
)
from rulewright.book.compose.figures import card_corner
from rulewright.book.compose.outline import declarations, entries_among, printed_packs
from rulewright.book.document import Card, CardBorder, Document, Emphasis, Layout, Link, Paragraph
from rulewright.book.prose import parse_symbols
from rulewright.book.tree import rewrite
from rulewright.model.ruleset import Pack
from rulewright.model.values import Entry, Wording, as_text
from rulewright.support.english import fold, listed, plural, singulars, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean

_MOST_COPIES = 1000


def _is_printable(entry: Entry) -> bool:
    text = entry.kind_.stored.get("text")
    has_wording = text is not None and text.is_wording
    return has_wording and (is_card(entry.kind_) or entry.kind_.field("card_footer") is not None)


def _unlinked(node: object) -> object:
    if not isinstance(node, tuple):
        return node
    return tuple(each for part in node for each in (part.text if isinstance(part, Link) else (part,)))


def _card(composer: Composer, entry: Entry) -> Card:
    def words(name: str) -> str:
        value = composer.formula(entry, name)
        return "" if value is None else as_text(value)

    members = members_of(composer, entry)
    assert isinstance(entry.text, Wording)
    rules = [*wording_blocks(entry.text), *effects(voice_of(composer, entry), members)]
    flavour, prose = split_flavour(composer.prose(members, entry), bool(rules) or is_card(entry.kind_))
    body = (*rules, *prose, *([Paragraph(Emphasis(flavour))] if flavour else []))
    colour = words("card_border")
    label = words("card_border_label") or ("" if colour.lower() == "black" else titled(colour))
    return Card(
        entry.name,
        parse_symbols(words("cost")),
        words("type") or titled(entry.kind_.public.name),
        rewrite(body, _unlinked),
        card_corner(entry) if is_card(entry.kind_) else "",
        words("card_footer"),
        CardBorder(colour, label) if colour else None,
    )


def _copies(composer: Composer, entry: Entry, in_decks: int) -> int:
    wanted = in_decks or composer.formula(entry, "card_copies")
    if wanted is not None and (not isinstance(wanted, int) or not 0 <= wanted <= _MOST_COPIES):
        raise RulewrightError(
            f"{entry.name} asks for {as_text(wanted)} copies. Give a whole number from 0 to {_MOST_COPIES}."
        )
    return 1 if wanted is None else wanted


def _listed(composer: Composer, entries: Iterable[Entry]) -> Counter[Entry]:
    """How often the entries' decks list each card."""
    counts: Counter[Entry] = Counter()
    for entry in entries:
        for name in composer.rules.written.get(entry, ()):
            for line in filter(is_listing, items_of(getattr(entry, name))):
                counts[line.card] += line.count
    return counts


def _of_one(composer: Composer, entry: Entry) -> list[Entry]:
    """The entry if it is a card, or else the cards that its fields name, or else the cards that name it."""
    if _is_printable(entry):
        return [entry]
    texts = [value for name in composer.rules.written.get(entry, ()) if isinstance(value := getattr(entry, name), str)]
    named = [*(each for each in map(composer.named, texts) if isinstance(each, Entry)), *named_entries(composer, entry)]
    return list(filter(_is_printable, named)) or [
        card
        for card in filter(_is_printable, composer.nodes)
        if any(entry in items_of(getattr(card, name)) for name in composer.rules.written[card])
    ]


def _chosen(composer: Composer, own: list[Entry], name: str) -> tuple[list[Entry], list[Entry]]:
    """The cards that a name stands for, and the entries whose decks say how many of each."""
    for entry in composer.rules.places:
        if isinstance(entry, Entry) and fold(entry.name) == fold(name) and (cards := _of_one(composer, entry)):
            return cards, [entry]
    printable, words = list(filter(_is_printable, own)), (fold(name), *singulars(fold(name)))
    if cards := [each for each in printable if spaced(each.kind_.public.name) in words]:
        return cards, own
    decks = [each.name for each in own if any(map(_is_printable, _listed(composer, [each])))]
    kinds = list(dict.fromkeys(plural(spaced(each.kind_.public.name)) for each in printable))
    choices = f"choose from {listed([*decks, *kinds], 'or')}." if decks or kinds else "these rules have no cards."
    hint = did_you_mean(name, [*decks, *kinds, *(each.name for each in printable)], choices)
    raise RulewrightError(f'No deck, card or kind called "{name}" has cards to print; {hint}')


def _entries_of(composer: Composer, packs: list[Pack]) -> list[Entry]:
    return [entry for pack in packs for entry in entries_among(composer, declarations(composer, pack, True))]


def card_sheets(composer: Composer, packs: list[Pack], names: Sequence[str] = ()) -> Document:
    """All the packs' cards, or only those of the named decks, cards and kinds."""
    own = _entries_of(composer, packs)
    # A deck may name its bases' cards too, but everybody has those of the base game.
    made_up = {*own, *_entries_of(composer, printed_packs(composer.rules, full=True))}
    cards: list[Card] = []
    for entries, owners in [_chosen(composer, own, name) for name in names] or [(own, own)]:
        counts = _listed(composer, owners)
        for entry in filter(_is_printable, dict.fromkeys(each for each in entries if each in made_up)):
            with composer.at(composer.rules.places[entry]):
                cards += [_card(composer, entry)] * _copies(composer, entry, counts[entry])
        if owners is not own and (real := [f"{n} {card.name}" for card, n in counts.items() if card not in made_up]):
            composer.warnings.append(f"These are not the rules' own cards, so bring them: {listed(real)}.")
    return Document(composer.rules.main.title, layout=Layout.CARDS, cards=cards)
