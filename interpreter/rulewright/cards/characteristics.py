"""What follows from a card's printed type line, mana cost and text."""

import re
from collections.abc import Iterable, Sequence

from rulewright.cards.records import Face

TWO_SIDED = frozenset({"transform", "modal_dfc", "flip"})

_SUPERTYPES = frozenset({"Basic", "Elite", "Host", "Legendary", "Ongoing", "Snow", "World"})
_TYPE_DASH = re.compile(r"(?:(?<!\s)\s+)?[—–]\s*|(?<!\s)\s+-+\s+")
_SUBTYPE = re.compile(r"Time Lord|\S+")
_SYMBOL = re.compile(r"\{([^{}]*)\}")
_REMINDER_TEXT = re.compile(r"\([^()]*\)")
_BASIC_LAND_TYPES = {"Plains": "W", "Island": "U", "Swamp": "B", "Mountain": "R", "Forest": "G"}
_RARITIES = {"c": "common", "b": "common", "l": "common", "u": "uncommon", "r": "rare", "m": "mythic"}


def make_face(
    name: str,
    *,
    type_line: str,
    text: str,
    mana_cost: str = "",
    colours: Iterable[str] = (),
    power: str | None = None,
    toughness: str | None = None,
    loyalty: str | None = None,
    defense: str | None = None,
    hand_modifier: str | None = None,
    life_modifier: str | None = None,
) -> Face:
    left, _, right = (type_line := _TYPE_DASH.sub(" — ", type_line, count=1).strip()).partition(" —")
    words = [word for word in left.split() if word != "Token"]
    right = right.strip()
    return Face(
        name=name,
        mana_cost=mana_cost,
        mana_value=mana_value_of(mana_cost),
        type_line=type_line,
        supertypes=tuple(word for word in words if word in _SUPERTYPES),
        types=tuple(word for word in words if word not in _SUPERTYPES),
        # All the words after a plane's dash are one subtype.
        subtypes=(right,) if right and "Plane" in words else tuple(_SUBTYPE.findall(right)),
        colours=in_colour_order(colours),
        text=text,
        power=power,
        toughness=toughness,
        loyalty=loyalty,
        defense=defense,
        hand_modifier=hand_modifier,
        life_modifier=life_modifier,
    )


def in_colour_order(letters: Iterable[str]) -> tuple[str, ...]:
    present = set(letters)
    return tuple(letter for letter in "WUBRG" if letter in present)


def symbol_colours(text: str) -> tuple[str, ...]:
    """The colours of the mana symbols in a cost or in rules text."""
    return in_colour_order(part for symbol in _SYMBOL.findall(text) for part in symbol.split("/"))


def mana_value_of(mana_cost: str) -> float:
    return whole_if_possible(sum(_symbol_value(symbol) for symbol in _SYMBOL.findall(mana_cost)))


def _symbol_value(symbol: str) -> float:
    first = symbol.partition("/")[0]
    if first.isdecimal():
        return int(first)
    if first in ("X", "Y", "Z"):
        return 0
    return 0.5 if first.startswith(("H", "½")) else 1


def whole_if_possible(number: float) -> float:
    return int(number) if float(number).is_integer() else number


def _faces_that_count(layout: str, faces: Sequence[Face]) -> Sequence[Face]:
    """In a deck a split card is both its halves, and any other card is its front."""
    return faces if layout == "split" else faces[:1]


def card_colours(layout: str, faces: Sequence[Face]) -> tuple[str, ...]:
    return in_colour_order(colour for face in _faces_that_count(layout, faces) for colour in face.colours)


def card_mana_value(layout: str, faces: Sequence[Face]) -> float:
    return sum(face.mana_value for face in _faces_that_count(layout, faces))


def colour_identity(faces: Sequence[Face]) -> tuple[str, ...]:
    """Rule 903.4, with the basic land types of 903.5d, as Scryfall and MTGJSON count them."""
    letters: list[str] = []
    for face in faces:
        letters += face.colours + symbol_colours(face.mana_cost + _REMINDER_TEXT.sub("", face.text))
        letters += (_BASIC_LAND_TYPES[subtype] for subtype in face.subtypes if subtype in _BASIC_LAND_TYPES)
    return in_colour_order(letters)


def plain_rarity(written: str) -> str | None:
    """One of five rarities, from `Mythic Rare`, `M`, `Basic Land`, `bonus` and the like."""
    word = written.strip().lower().partition(" ")[0]
    if not word:
        return None
    if len(word) == 1 or word in ("common", "basic", "land", "uncommon", "rare", "mythic"):
        return _RARITIES.get(word[0], "special")
    return "special"
