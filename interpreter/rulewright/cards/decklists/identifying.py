"""Which card a line means when its name alone does not say: a translation, a token, or a name that a site added to."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from rulewright.cards.decklists.decklist import DeckEntry, Decklist

if TYPE_CHECKING:
    from rulewright.cards.index.lookup import CardIndex
    from rulewright.cards.records import CardRecord

_JOIN = re.compile(r" ?//+ ?| / | - ")
_TOKEN = re.compile(r"(.+) token", re.IGNORECASE)
_REMARKS = re.compile(r"( \([^()]*\)){1,4}$")


class Identified(NamedTuple):
    position: int  # Among the list's entries.
    name: str
    warning: str = ""


def identify(decklist: Decklist, index: CardIndex) -> list[Identified]:
    found, named, is_translated = [], [], False
    for position, entry in enumerate(decklist.entries):
        if index.official_name(entry.name):
            named.append((position, entry))
        elif not index.rules_out(entry.name):
            continue  # It may be a card's own name, and the line's number a slip.
        elif by_name := _by_part_of_name(entry, index):
            found.append(Identified(position, *by_name))
        elif by_number := _by_number(entry, index):
            found.append(Identified(position, *by_number))
            is_translated = True
    # A translated name may happen to be another card's English name.
    for position, entry in named if is_translated else ():
        namesake = index.find(entry.name)
        if namesake and not _is_in_set(namesake, entry, index) and (by_number := _by_number(entry, index)):
            found += [Identified(position, *by_number)] if by_number[0] != namesake.name else []
    return found


def parts_of_name(name: str) -> list[str]:
    """The names that a line may be known by, if what it says is not one."""
    bare = _REMARKS.sub("", name)
    token = _TOKEN.fullmatch(bare)
    return _JOIN.split(token[1] if token else bare)


def _by_part_of_name(entry: DeckEntry, index: CardIndex) -> tuple[str, str] | None:
    bare, printed = _REMARKS.sub("", entry.name), _printed(entry, index)
    token = _TOKEN.fullmatch(bare)
    names = {index.official_name(part) for part in parts_of_name(entry.name)}
    card = index.find(name) if len(names) == 1 and (name := names.pop()) else None
    if card is None or (token and not card.is_token) or (printed and printed.name != card.name):
        return None
    is_sure = printed.faces == card.faces if printed else bare == entry.name
    return card.name, "" if is_sure else f'"{entry.name}" was read as {_described(card)}.'


def _by_number(entry: DeckEntry, index: CardIndex) -> tuple[str, str] | None:
    printed = _printed(entry, index)
    card = index.find(printed.name) if printed else None
    # Rules know a card by its name, and the name of a token may be a real card's.
    if not (printed and card) or (card.name, card.is_token) != (printed.name, printed.is_token):
        return None
    return card.name, f'"{entry.name}" was read as {_described(card)}, by its set and number.'


def _described(card: CardRecord) -> str:
    face = card.faces[0]
    size = f"{face.power}/{face.toughness} " if face.power else ""
    return f"the {size}{card.name} token" if card.is_token else card.name


def _printed(entry: DeckEntry, index: CardIndex) -> CardRecord | None:
    found = index.find_set(entry.set_code) if entry.set_code and entry.number else None
    return index.find_printing(found.code, entry.number or "") if found else None


def _is_in_set(card: CardRecord, entry: DeckEntry, index: CardIndex) -> bool:
    found = index.find_set(entry.set_code or "")
    return found is not None and any(printing.set_code == found.code for printing in card.printings)
