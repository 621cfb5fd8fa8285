"""A card and a set, the same whichever source they came from."""

import datetime
from collections.abc import Mapping

from attrs import field, frozen


@frozen
class Face:
    name: str
    mana_cost: str = ""
    mana_value: float = 0  # An int, except on the few joke cards that cost half a mana.
    type_line: str = ""
    supertypes: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    subtypes: tuple[str, ...] = ()
    colours: tuple[str, ...] = ()
    text: str = ""
    power: str | None = None
    toughness: str | None = None
    loyalty: str | None = None
    defense: str | None = None
    # A vanguard's, with their signs: +1, -3.
    hand_modifier: str | None = None
    life_modifier: str | None = None


@frozen
class Printing:
    set_code: str
    number: str = ""  # Empty where the source gives none.
    rarity: str | None = None  # common, uncommon, rare, mythic or special; None where the source gives none.
    in_boosters: bool | None = None


@frozen
class CardRecord:
    name: str
    layout: str
    faces: tuple[Face, ...]
    mana_value: float = 0
    colours: tuple[str, ...] = ()
    colour_identity: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    # Format -> legal, restricted or banned. A format that the card is no part of is absent.
    legalities: Mapping[str, str] = field(factory=dict, hash=False)
    # False where the source says nothing of formats, which is not to say that the card is legal in none.
    legalities_known: bool = True
    is_token: bool = False
    printings: tuple[Printing, ...] = ()


@frozen
class SetRecord:
    code: str
    name: str
    type: str | None = None
    block: str | None = None
    release_date: datetime.date | None = None
