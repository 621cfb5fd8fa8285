"""Cockatrice's card database, versions 3 and 4: the usual export of a custom set."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import IO
from xml.etree.ElementTree import Element, XMLParser, iterparse

from rulewright.cards.characteristics import (
    card_colours,
    card_mana_value,
    colour_identity,
    in_colour_order,
    plain_rarity,
    whole_if_possible,
)
from rulewright.cards.records import CardRecord, Face, Printing, SetRecord
from rulewright.cards.sources.cockatrice_faces import INSET_SPELL, read_faces
from rulewright.cards.sources.cockatrice_fields import field, is_token, stated_mana_value
from rulewright.cards.sources.cockatrice_pairs import pair_records
from rulewright.cards.sources.fields import FieldError, read_or_skip
from rulewright.cards.sources.items import (
    Authority,
    CardItem,
    Item,
    NotCardDataError,
    SetItem,
    Skipped,
    date_or_none,
    names_of_sides,
)

_TOKEN_SUFFIX = re.compile(r" (Token|\(Token\))$")


def read_cockatrice(stream: IO[bytes], *, encoding: str | None) -> Iterator[Item]:
    """`encoding` outranks the one that the file declares."""
    sets: list[Item] = []

    def cards() -> Iterator[Element]:
        for element in _records(stream, encoding):
            if element.tag == "set":
                sets.extend(read_or_skip(_read_set, element, "a set"))
            elif element.tag == "card":
                yield element

    for position, sides in pair_records(cards()):
        yield from read_or_skip(_read_card, sides, f"card {position}")
    yield from sets


def _records(stream: IO[bytes], encoding: str | None) -> Iterator[Element]:
    open_elements: list[Element] = []
    for event, element in iterparse(stream, ("start", "end"), XMLParser(encoding=encoding)):
        if event == "start":
            if not open_elements and element.tag != "cockatrice_carddatabase":
                raise NotCardDataError
            open_elements.append(element)
            continue
        open_elements.pop()
        if len(open_elements) == 2:
            yield element
            open_elements[-1].remove(element)  # Or the tree would grow with the file.


def _name(element: Element) -> str:
    if name := field(element, "name"):
        return name
    raise FieldError("it has no <name>")


def _read_set(element: Element) -> Iterator[Item]:
    code = _name(element).upper()
    set_type = field(element, "settype").lower().replace(" ", "_") or None
    written = field(element, "releasedate")
    released = date_or_none(written)
    if released is None and re.search(r"\d", written):
        yield Skipped("release dates not in the form 2024-12-31", f"set {code}: {written}")
    yield SetItem(SetRecord(code, field(element, "longname") or code, set_type, None, released))


def _read_card(sides: list[Element]) -> Iterator[Item]:
    element, *backs = sides
    name = listed_name = _name(element)
    if is_token(element):  # Exporters add a word or the set's code, to keep every name unique.
        name = _TOKEN_SUFFIX.sub("", name.removesuffix(f" {field(element, 'set')}"))
    faces = read_faces(element, name)
    for back in backs:
        faces += read_faces(back, _name(back))
        name += f" // {_name(back)}"
    layout = _layout(sides, faces)
    legalities = {
        each.tag.removeprefix("format-"): (each.text or "").strip().lower()
        for each in element.iterfind("prop/*")
        if each.tag.startswith("format-")
    }
    stated_identity = "".join(field(side, "coloridentity") for side in sides).upper()
    card = CardRecord(
        name=name,
        layout=layout,
        faces=faces,
        mana_value=_mana_value(element, layout, faces),
        colours=card_colours(layout, faces),
        colour_identity=in_colour_order([*stated_identity, *colour_identity(faces)]),
        legalities={key: status for key, status in legalities.items() if status in ("legal", "restricted", "banned")},
        legalities_known=bool(legalities),
        is_token=is_token(element),
        printings=tuple(
            Printing(code, printing.get("num", ""), plain_rarity(printing.get("rarity", "")))
            for printing in element.iterfind("set")
            if (code := (printing.text or "").strip().upper())
        ),
    )
    yield CardItem(card, Authority.SKETCH, other_names=(listed_name, *_flavour_names(sides)))


def _flavour_names(sides: list[Element]) -> Iterator[str]:
    of_sides = ([printing.get("flavorName", "").strip() for printing in side.iterfind("set")] for side in sides)
    for of_one_printing in zip_longest(*of_sides, fillvalue=""):
        yield from names_of_sides(of_one_printing)


def _layout(sides: list[Element], faces: tuple[Face, ...]) -> str:
    stated = field(sides[0], "layout")
    if stated and (stated != "normal" or len(faces) == 1):
        return "split" if stated == "aftermath" else stated
    if is_token(sides[0]):
        return "token"
    if len(faces) == 1:
        return "normal"
    front, second, *_ = faces
    if INSET_SPELL.search(second.type_line):
        return "adventure"
    if second.mana_cost:
        halves = len(sides) == 1 or stated_mana_value(sides[0]) == front.mana_value + second.mana_value
        return "split" if halves else "modal_dfc"
    if second.name == front.name:
        return "flip"
    return "modal_dfc" if "Land" in second.types and "transform" not in front.text.lower() else "transform"


def _mana_value(element: Element, layout: str, faces: tuple[Face, ...]) -> float:
    """The costs decide. Without any, as on the back of a card, <cmc> does."""
    if any(face.mana_cost for face in faces):
        return card_mana_value(layout, faces)
    stated = stated_mana_value(element)
    if stated is None and field(element, "cmc"):
        raise FieldError(f"the <cmc> of {faces[0].name} is not a number")
    return whole_if_possible(stated or 0)
