"""A ruleset's own written cards, to cut out."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from rulewright.book.compose.composer import Composer, curled, is_listing, items_of, titled
from rulewright.book.compose.effects import effects
from rulewright.book.compose.entries import (
    art_of,
    is_card,
    members_of,
    named_entries,
    price_tag,
    split_flavour,
    title_of,
    voice_of,
    wording_blocks,
)
from rulewright.book.compose.figures import card_corner
from rulewright.book.compose.looks import read_picture
from rulewright.book.compose.outline import declarations, entries_among, printed_packs
from rulewright.book.document import (
    Block,
    Card,
    CardBorder,
    CardShape,
    Document,
    Emphasis,
    Layout,
    Link,
    Paragraph,
    Picture,
    Strong,
    plain,
)
from rulewright.book.prose import parse_symbols
from rulewright.book.tree import rewrite
from rulewright.cards.characteristics import TWO_SIDED
from rulewright.model.ruleset import Pack
from rulewright.model.values import Entry, Wording, as_text
from rulewright.support.english import fold, listed, plural, singulars, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import did_you_mean

_MOST_COPIES = 1000


def is_printable(entry: Entry) -> bool:
    text = entry.kind_.stored.get("text")
    has_wording = text is not None and text.is_wording
    has_lines = has_wording or entry.kind_.field("card_lines") is not None
    return has_lines and (is_card(entry.kind_) or entry.kind_.field("card_footer") is not None)


def _unlinked(node: object) -> object:
    if not isinstance(node, tuple):
        return node
    return tuple(each for part in node for each in (part.text if isinstance(part, Link) else (part,)))


def face_of(composer: Composer, entry: Entry) -> Card:
    def words(name: str) -> str:
        value = composer.formula(entry, name)
        return "" if value is None else as_text(value)

    members = members_of(composer, entry)
    text = getattr(entry, "text", None)
    rules: list[Block] = [_labelled(as_text(line)) for line in items_of(composer.formula(entry, "card_lines")) if line]
    rules += [
        *(wording_blocks(text) if isinstance(text, Wording) else ()),
        *effects(voice_of(composer, entry), members),
    ]
    flavour, prose = split_flavour(composer.prose(members, entry), bool(rules) or is_card(entry.kind_))
    body: tuple[Block, ...] = (*rules, *prose, *([Paragraph(Emphasis(flavour))] if flavour else []))
    colour = words("card_border")
    label = words("card_border_label") or ("" if colour.lower() == "black" else titled(colour))
    halves = [face_of(composer, each) for each in faces_of(entry) if each is not entry and faces_of(each) == (each,)]
    body = tuple(block for half in halves for block in (_heading_of(half), *half.body)) or body
    art = art_of(composer, entry)
    picture = art and read_picture(composer, art)
    return Card(
        title_of(entry),
        price_tag(composer, entry) or parse_symbols(words("cost")),
        words("card_type_line") or words("type") or titled(entry.kind_.public.name),
        rewrite(body, _unlinked),
        card_corner(entry) if is_card(entry.kind_) else "",
        " · ".join(filter(None, [words("card_footer"), plain(art.text) if art else ""])),
        CardBorder(colour, label) if colour else None,
        picture if isinstance(picture, Picture) else None,
        _shape(words("card_shape")),
    )


def faces_of(entry: Entry) -> tuple[Entry, ...]:
    return (items_of(getattr(entry, "faces", None)) if is_card(entry.kind_) else ()) or (entry,)


def _heading_of(half: Card) -> Paragraph:
    return Paragraph([Strong(half.name), " ", *half.cost, " ", Emphasis(f"{half.type_line} {half.corner}".strip())])


def _labelled(line: str) -> Paragraph:
    found = re.fullmatch(r"([^:.{}]{1,40}:)( .*)", curled(line), re.DOTALL)
    return Paragraph([Strong(found[1]), *parse_symbols(found[2])] if found else parse_symbols(curled(line)))


def _shape(word: str) -> CardShape:
    if word and word not in list(CardShape):
        raise RulewrightError(f'A card cannot have the shape "{word}". Write {listed(CardShape, "or")}.')
    return CardShape(word or CardShape.USUAL)


def _copies(composer: Composer, entry: Entry, in_decks: int, owners: list[Entry]) -> int:
    wanted = in_decks or composer.formula(entry, "card_copies")
    if wanted is not None and (not isinstance(wanted, int) or not 0 <= wanted <= _MOST_COPIES):
        raise RulewrightError(
            f"{entry.name} asks for {as_text(wanted)} copies. Give a whole number from 0 to {_MOST_COPIES}."
        )
    # Its copies are shared among all the decks that it names, of which one may be wanted.
    named = (items_of(getattr(entry, name)) for name in composer.rules.written[entry])
    decks = next((each for each in named if not in_decks and len(owners) == 1 and owners[0] in each), owners[:1])
    return 1 if wanted is None else math.ceil(wanted / len(decks))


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
    if is_printable(entry):
        return [entry]
    texts = [value for name in composer.rules.written.get(entry, ()) if isinstance(value := getattr(entry, name), str)]
    named = [*(each for each in map(composer.named, texts) if isinstance(each, Entry)), *named_entries(composer, entry)]
    return list(filter(is_printable, named)) or [
        card
        for card in filter(is_printable, composer.nodes)
        if any(entry in items_of(getattr(card, name)) for name in composer.rules.written[card])
    ]


def _chosen(composer: Composer, own: list[Entry], name: str) -> tuple[list[Entry], list[Entry]]:
    """The cards that a name stands for, and the entries whose decks say how many of each."""
    namesakes = [each for each in composer.rules.places if isinstance(each, Entry) and fold(each.name) == fold(name)]
    for entry in sorted(namesakes, key=is_printable):
        if cards := _of_one(composer, entry):
            return cards, [entry]
    printable, words = list(filter(is_printable, own)), (fold(name), *singulars(fold(name)))
    if cards := [each for each in printable if spaced(each.kind_.public.name) in words]:
        return cards, own
    decks = [each.name for each in own if any(map(is_printable, _listed(composer, [each])))]
    kinds = list(dict.fromkeys(plural(spaced(each.kind_.public.name)) for each in printable))
    choices = f"choose from {listed([*decks, *kinds], 'or')}." if decks or kinds else "these rules have no cards."
    hint = did_you_mean(name, [*decks, *kinds, *(each.name for each in printable)], choices)
    raise RulewrightError(f'No deck, card or kind called "{name}" has cards to print; {hint}')


def _entries_of(composer: Composer, packs: list[Pack]) -> list[Entry]:
    return [entry for pack in packs for entry in entries_among(composer, declarations(composer, pack, True))]


def chosen_cards(composer: Composer, packs: list[Pack], names: Sequence[str] = ()) -> list[Entry]:
    """All the packs' cards, or only those of the named decks, cards and kinds. Each comes once for each copy."""
    own = _entries_of(composer, packs)
    # A deck may name its bases' cards too, but everybody has those of the base game.
    made_up = {*own, *_entries_of(composer, printed_packs(composer.rules, full=True))}
    cards: list[Entry] = []
    for entries, owners in [_chosen(composer, own, name) for name in names] or [(own, own)]:
        counts = _listed(composer, owners)
        for entry in filter(is_printable, dict.fromkeys(each for each in entries if each in made_up)):
            with composer.at(composer.rules.places[entry]):
                cards += [entry] * _copies(composer, entry, counts[entry], owners)
        if owners is not own and (real := [f"{n} {card.name}" for card, n in counts.items() if card not in made_up]):
            composer.warnings.append(f"These are not the rules' own cards, so bring them: {listed(real)}.")
    parts = {face for entry in cards for face in faces_of(entry) if face is not entry}
    return [entry for entry in cards if entry not in parts]


def card_sheets(composer: Composer, entries: list[Entry]) -> Document:
    """A double-faced card prints as two."""
    entries = [
        side for each in entries for side in (faces_of(each) if getattr(each, "layout", "") in TWO_SIDED else [each])
    ]
    faces = {}
    for entry in dict.fromkeys(entries):
        with composer.at(composer.rules.places[entry]):
            faces[entry] = face_of(composer, entry)
    return Document(composer.rules.main.title, layout=Layout.CARDS, cards=[faces[entry] for entry in entries])
