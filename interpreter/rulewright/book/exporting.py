"""A pack's own cards, as other programs take them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.book.compose.card_set import records, set_of
from rulewright.book.compose.cards import card_sheets, chosen_cards
from rulewright.book.compose.composer import Composer
from rulewright.book.compose.outline import printed_packs
from rulewright.cards.sources.cockatrice_writing import write_cockatrice
from rulewright.support.errors import RulewrightError


class Exported(NamedTuple):
    content: bytes
    cards: int
    set_code: str


def exported_cards(composer: Composer, decks: Sequence[str], with_pictures: bool) -> Exported:
    """A Cockatrice database or, with pictures, a zip that also has a Tabletop Simulator deck."""
    entries = chosen_cards(composer, printed_packs(composer.rules, full=False), decks)
    if not entries:
        raise RulewrightError(f"{composer.rules.main.title} has no cards of its own. Write one, as in card Dock Rat:")
    home = set_of(composer.rules.main.title)
    exported = records(composer, entries, home)
    content = write_cockatrice(home, exported)
    if with_pictures:
        from rulewright.book.render.card_pictures import card_pictures

        content = card_pictures(card_sheets(composer, entries), home.code, content, composer.warnings)
    return Exported(content, len(exported), home.code)
