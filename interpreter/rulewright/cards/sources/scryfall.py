"""Scryfall's cards and sets: an array, JSON Lines, or a list as its API returns one."""

from collections.abc import Iterator
from typing import IO

from rulewright.cards.characteristics import (
    card_colours,
    card_mana_value,
    make_face,
    plain_rarity,
    symbol_colours,
)
from rulewright.cards.records import CardRecord, Face, Printing, SetRecord
from rulewright.cards.sources import fields as fields
from rulewright.cards.sources.fields import FieldError, Record, read_or_skip, text, words
from rulewright.cards.sources.items import (
    Authority,
    CardItem,
    Item,
    SetItem,
    date_or_none,
    names_of_sides,
    why_unplayable,
)

_TOKEN_LAYOUTS = frozenset({"token", "double_faced_token", "emblem"})


def read_scryfall(stream: IO[bytes], *, prefix: str) -> Iterator[Item]:
    """`prefix` is where the records sit, as ijson names it."""
    import ijson

    records = ijson.items(stream, prefix, multiple_values=True, use_float=True)
    for position, record in enumerate(records, 1):
        yield from read_or_skip(read_record, record, f"record {position}")


def read_record(value: object) -> Iterator[Item]:
    record = fields.as_record(value)
    if record.get("object") == "set":
        return _read_set(record)
    if record.get("object") == "card" or "type_line" in record or "card_faces" in record:
        return _read_card(record)
    raise FieldError("it is neither a card nor a set")


def _read_set(record: Record) -> Iterator[Item]:
    code = fields.required_text(record, "code").upper()
    released = date_or_none(text(record, "released_at"))
    set_type, block = text(record, "set_type") or None, text(record, "block") or None
    yield SetItem(
        SetRecord(code, text(record, "name") or code, set_type, block, released),
        online_code=(text(record, "arena_code") or text(record, "mtgo_code")).upper() or None,
    )


def _read_card(record: Record) -> Iterator[Item]:
    name = listed_name = fields.required_text(record, "name")
    layout = text(record, "layout") or "normal"
    sides = [fields.as_record(side) for side in fields.listed(record, "card_faces")] or [record]
    faces = tuple(_read_face(side, record) for side in sides)
    if skipped := why_unplayable(layout, faces):
        yield skipped
        return
    authority, whole = Authority.FULL, record
    if layout == "reversible_card":  # An ordinary card, described once for each side.
        faces = tuple({face.name: face for face in faces}.values())
        name = " // ".join(face.name for face in faces)
        authority, whole = Authority.NOVELTY, sides[0]
        layout = text(whole, "layout") or "normal"
    mana_value = fields.number(whole, "cmc")
    code = text(record, "set").upper()
    in_boosters = bool(record["booster"]) if "booster" in record else None
    printing = Printing(code, text(record, "collector_number"), plain_rarity(text(record, "rarity")), in_boosters)
    card = CardRecord(
        name=name,
        layout=layout,
        faces=faces,
        mana_value=card_mana_value(layout, faces) if mana_value is None else mana_value,
        colours=card_colours(layout, faces),
        colour_identity=fields.identity(record, "color_identity", faces),
        keywords=words(record, "keywords"),
        legalities=fields.legalities(record),
        legalities_known=record.get("legalities") is not None,
        is_token=layout in _TOKEN_LAYOUTS or record.get("set_type") == "token",
        printings=(printing,) if code else (),
    )
    yield CardItem(card, authority, text(whole, "oracle_id") or None, (listed_name, *_other_names(record, sides)))
    if code:
        released = date_or_none(text(record, "released_at"))
        its_set = SetRecord(code, text(record, "set_name") or code, text(record, "set_type") or None, None, released)
        yield SetItem(its_set, in_passing=True)


def _read_face(side: Record, card: Record) -> Face:
    mana_cost = text(side, "mana_cost")
    # Faces that share one side of the card have no colours of their own.
    colours = words(side, "colors") if "colors" in side else symbol_colours(mana_cost) or words(card, "colors")
    return make_face(
        fields.required_text(side, "name"),
        mana_cost=mana_cost,
        type_line=text(side, "type_line"),
        colours=colours,
        text=text(side, "oracle_text"),
        power=text(side, "power") or None,
        toughness=text(side, "toughness") or None,
        loyalty=text(side, "loyalty") or None,
        defense=text(side, "defense") or None,
        hand_modifier=text(side, "hand_modifier") or None,
        life_modifier=text(side, "life_modifier") or None,
    )


def _other_names(record: Record, sides: list[Record]) -> Iterator[str]:
    for key in ("flavor_name", "printed_name"):
        yield from names_of_sides([text(record, key)])
        yield from names_of_sides([text(side, key) for side in sides])
