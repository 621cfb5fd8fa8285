"""What the readers of card data hand to the index."""

import datetime
from collections.abc import Iterator, Sequence
from enum import IntEnum

from attrs import frozen

from rulewright.cards.records import CardRecord, Face, SetRecord

ART_CARDS = "art cards"
NOT_PLAYABLE = "cards that are not played, such as checklists and pack fronts"
UNREADABLE = "records that could not be read"


class Authority(IntEnum):
    """How fully a record describes its card. A record never replaces a fuller one."""

    SKETCH = 0  # Cockatrice, which often lacks keywords, line breaks and the text of a second face.
    NOVELTY = 1  # A printing with the same card on both sides.
    FULL = 2


@frozen
class CardItem:
    card: CardRecord
    authority: Authority
    oracle_id: str | None = None  # Tells apart the few different cards that share a name.
    other_names: tuple[str, ...] = ()


@frozen
class SetItem:
    set: SetRecord
    online_code: str | None = None
    in_passing: bool = False  # Mentioned by a card, so it only fills in what is not yet known.


@frozen
class Skipped:
    reason: str
    detail: str | None = None


Item = CardItem | SetItem | Skipped


class NotCardDataError(Exception):
    """The content is in no format that can be imported."""


def why_unplayable(layout: str, faces: Sequence[Face]) -> Skipped | None:
    if layout == "art_series":
        return Skipped(ART_CARDS)
    if layout == "front_card" or all(face.type_line == "Card" for face in faces):
        return Skipped(NOT_PLAYABLE)
    return None


def names_of_sides(names: Sequence[str]) -> Iterator[str]:
    """What one printing calls each face, and the whole card if it names them all."""
    yield from filter(None, names)
    if names[1:] and all(names):
        yield " // ".join(names)


def date_or_none(written: str) -> datetime.date | None:
    """Custom sets often leave the date blank, or put a word there."""
    try:
        return datetime.date.fromisoformat(written[:10])
    except ValueError:
        return None
