"""MTGJSON v5: AllPrintings, a single set, or AtomicCards."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from rulewright.cards.characteristics import card_colours, card_mana_value, make_face, plain_rarity
from rulewright.cards.records import CardRecord, Face, Printing, SetRecord
from rulewright.cards.sources import fields as fields
from rulewright.cards.sources.fields import Record, read_or_skip, text, words
from rulewright.cards.sources.items import (
    Authority,
    CardItem,
    Item,
    SetItem,
    date_or_none,
    names_of_sides,
    why_unplayable,
)

_SET_FIELDS = frozenset({"block", "cards", "code", "mtgoCode", "name", "releaseDate", "tokens", "type"})


def read_mtgjson(stream: IO[bytes]) -> Iterator[Item]:
    """The three kinds of file differ in what `data` holds. At most one set is in memory."""
    import ijson

    lone_set: Record = {}
    for key, value in ijson.kvitems(stream, "data", use_float=True):
        if key in _SET_FIELDS:
            lone_set[key] = value
        elif isinstance(value, dict) and "cards" in value:
            yield from read_or_skip(_read_set, value, f"set {key}")
        elif isinstance(value, list) and not key[:1].islower():  # A card's name, not a field of a set.
            yield from _read_cards(value, key, None, tokens=False)
    if "cards" in lone_set:
        yield from read_or_skip(_read_set, lone_set, "the set")


def _read_set(record: Record) -> Iterator[Item]:
    code = fields.required_text(record, "code").upper()
    set_type = text(record, "type") or None
    released = date_or_none(text(record, "releaseDate"))
    yield SetItem(
        SetRecord(code, text(record, "name") or code, set_type, text(record, "block") or None, released),
        online_code=text(record, "mtgoCode").upper() or None,
    )
    yield from _read_cards(fields.listed(record, "cards"), f"set {code}", code, tokens=set_type == "token")
    yield from _read_cards(fields.listed(record, "tokens"), f"tokens of set {code}", code, tokens=True)


def _read_cards(records: list[object], where: str, set_code: str | None, *, tokens: bool) -> Iterator[Item]:
    # A card not marked as being in boosters is known to be outside them only if another card is marked.
    marks_boosters = any(isinstance(record, dict) and record.get("boosterTypes") for record in records)
    read = partial(_read_card, set_code=set_code, is_token=tokens, marks_boosters=marks_boosters)
    for position, sides in _group_sides(records):
        yield from read_or_skip(read, sides, f"{where}, record {position}")


def _group_sides(records: list[object]) -> Iterable[tuple[int, list[object]]]:
    """Each face is a record of its own, tied to its card by the name and the collector number."""
    groups: dict[object, tuple[int, list[object]]] = {}
    for position, record in enumerate(records, 1):
        key: object = position
        if isinstance(record, dict) and record.get("side") and record.get("layout") != "meld":
            key = (str(record.get("name")), str(record.get("number", "")).rstrip("abcde"))
        groups.setdefault(key, (position, []))[1].append(record)
    return groups.values()


def _read_card(records: list[object], *, set_code: str | None, is_token: bool, marks_boosters: bool) -> Iterator[Item]:
    sides = sorted(map(fields.as_record, records), key=lambda side: text(side, "side"))
    front = sides[0]
    name = listed_name = fields.required_text(front, "name")
    layout = text(front, "layout") or "normal"
    faces = tuple({face.name: face for face in map(_read_face, sides)}.values())
    if skipped := why_unplayable(layout, faces):
        yield skipped
        return
    # What a card melds into is not part of its name, and a reversible card is not named twice.
    if layout in ("meld", "reversible_card"):
        name = " // ".join(face.name for face in faces)
    authority = Authority.NOVELTY if layout == "reversible_card" else Authority.FULL
    layout = {"aftermath": "split", "reversible_card": "normal"}.get(layout, layout)
    mana_value = fields.number(front, "manaValue", "convertedManaCost")
    card = CardRecord(
        name=name,
        layout=layout,
        faces=faces,
        mana_value=card_mana_value(layout, faces) if mana_value is None else mana_value,
        colours=card_colours(layout, faces),
        colour_identity=fields.identity(front, "colorIdentity", faces),
        keywords=tuple(dict.fromkeys(keyword for side in sides for keyword in words(side, "keywords"))),
        legalities=fields.legalities(front),
        legalities_known=front.get("legalities") is not None,
        is_token=is_token,
        printings=_printings(sides, set_code, marks_boosters),
    )
    oracle_id = text(fields.nested(front, "identifiers"), "scryfallOracleId") or None
    yield CardItem(card, authority, oracle_id, (listed_name, *_other_names(sides)))


def _other_names(sides: list[Record]) -> Iterator[str]:
    yield from filter(None, (text(side, key) for side in sides for key in ("flavorName", "printedName")))
    for key in ("faceFlavorName", "facePrintedName"):
        yield from names_of_sides([text(side, key) for side in sides])


def _read_face(side: Record) -> Face:
    return make_face(
        text(side, "faceName") or fields.required_text(side, "name"),
        mana_cost=text(side, "manaCost"),
        type_line=text(side, "type"),
        colours=words(side, "colors"),
        text=text(side, "text"),
        power=text(side, "power") or None,
        toughness=text(side, "toughness") or None,
        loyalty=text(side, "loyalty") or None,
        defense=text(side, "defense") or None,
        hand_modifier=text(side, "hand") or None,
        life_modifier=text(side, "life") or None,
    )


def _printings(sides: list[Record], set_code: str | None, marks_boosters: bool) -> tuple[Printing, ...]:
    front = sides[0]
    if set_code is None:  # AtomicCards names the sets, and no more.
        return tuple(Printing(code.upper()) for code in words(front, "printings"))
    in_boosters = bool(front.get("boosterTypes")) if marks_boosters else None
    code = text(front, "setCode").upper() or set_code
    numbers = dict.fromkeys(text(side, "number") for side in sides if side.get("side") == front.get("side"))
    return tuple(Printing(code, number, plain_rarity(text(front, "rarity")), in_boosters) for number in numbers)
