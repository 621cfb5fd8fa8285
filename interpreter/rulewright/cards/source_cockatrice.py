"""Cockatrice's card database, versions 3 and 4: the usual export of a custom set."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, XMLParser, iterparse

from rulewright.cards.characteristics import (
    card_colours,
    faces_that_count,
    in_colour_order,
    make_face,
    mana_value_of,
    plain_rarity,
    symbol_colours,
    whole_if_possible,
)
from rulewright.cards.records import CardRecord, Face, Printing, SetRecord
from rulewright.cards.source_fields import FieldError, read_or_skip
from rulewright.cards.source_items import Authority, CardItem, Item, NotCardDataError, SetItem, date_or_none

_TWO_SIDED = frozenset({"transform", "modal_dfc", "flip"})
_COST_SYMBOL = re.compile(r"\{([^{}]+)\}|\(([^()]+)\)|((?:\d+|[A-Z])(?:/[A-Z])*)")
_NUMBER = re.compile(r"\d{1,9}(\.\d+)?")
_TOKEN_SUFFIX = re.compile(r" (Token|\(Token\))$")
_REMINDER_TEXT = re.compile(r"\([^()]*\)")
_BETWEEN_FACES = re.compile(r"(?<!\s)[^\S\n]*+\n\s*+(?:-{3,}|//)[^\S\n]*+\n\s*")


def read_cockatrice(stream: IO[bytes], *, encoding: str | None) -> Iterator[Item]:
    # The two sides of a double-faced card are separate records, in any order, so these few wait.
    sides: dict[str, tuple[str, Element]] = {}
    half: tuple[str, Element] | None = None
    position = 0
    for element in _records(stream, encoding):
        if element.tag == "set":
            yield from read_or_skip(_read_set, element, "a set")
        if element.tag != "card":
            continue
        position += 1
        where, name = f"card {position}", _field(element, "name")
        if half:
            paired = _are_halves(half[1], element)
            yield from read_or_skip(_read_card, [half[1], element] if paired else [half[1]], half[0])
            half = None
            if paired:
                continue
        if name not in sides and (_is_back(element) or _field(element, "layout") in _TWO_SIDED):
            sides[name] = where, element
        elif _missing_mana(element) > 0:
            half = where, element
        else:
            yield from read_or_skip(_read_card, [element], where)
    if half:
        yield from read_or_skip(_read_card, [half[1]], half[0])
    for where, elements in _pair_sides(sides):
        yield from read_or_skip(_read_card, elements, where)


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


def _is_back(element: Element) -> bool:
    return _field(element, "side") == "back"


def _missing_mana(element: Element) -> float:
    """How far a record's cost falls short of its <cmc>."""
    cost, whole = _braced(_field(element, "manacost")), _field(element, "cmc")
    return float(whole) - mana_value_of(cost) if cost and _NUMBER.fullmatch(whole) else 0


def _are_halves(first: Element, second: Element) -> bool:
    """Spoiler files give a split card as two records in a row, each with the <cmc> of the whole."""
    first_value, second_value = (mana_value_of(_braced(_field(half, "manacost"))) for half in (first, second))
    return (
        _field(first, "name") != _field(second, "name")
        and _missing_mana(first) == second_value
        and _missing_mana(second) == first_value > 0
    )


def _braced(cost: str) -> str:
    """{1}{R/G} from 1R/G."""
    return "".join(f"{{{''.join(groups)}}}" for groups in _COST_SYMBOL.findall(cost.upper()))


def _pair_sides(sides: dict[str, tuple[str, Element]]) -> Iterator[tuple[str, list[Element]]]:
    backs = {name: side for name, side in sides.items() if _is_back(side[1])}
    for where, front in sides.values():
        if not _is_back(front):
            related = ((link.text or "").strip() for link in front.iterfind("related"))
            back = next((name for name in related if name in backs), None)
            yield where, [front] if back is None else [front, backs.pop(back)[1]]
    for where, back_alone in backs.values():
        yield where, [back_alone]


def _field(element: Element, tag: str) -> str:
    """Version 4 moved most fields inside <prop>."""
    return (element.findtext(f"prop/{tag}") or element.findtext(tag) or "").strip()


def _name(element: Element) -> str:
    if name := _field(element, "name"):
        return name
    raise FieldError("it has no <name>")


def _read_set(element: Element) -> Iterator[Item]:
    code = _name(element).upper()
    set_type = _field(element, "settype").lower().replace(" ", "_") or None
    released = date_or_none(_field(element, "releasedate"))
    yield SetItem(SetRecord(code, _field(element, "longname") or code, set_type, None, released))


def _read_card(sides: list[Element]) -> Iterator[Item]:
    element, *backs = sides
    name = listed_name = _name(element)
    is_token = _field(element, "token") in ("1", "true") or _field(element, "type").startswith("Token")
    if is_token:  # Cockatrice adds the word to keep every name unique.
        name = _TOKEN_SUFFIX.sub("", name)
    faces = _read_faces(element, name)
    for back in backs:
        faces += _read_faces(back, _name(back))
        name += f" // {_name(back)}"
    layout = _layout(element, faces, is_token)
    symbols = "".join(face.mana_cost + _REMINDER_TEXT.sub("", face.text) for face in faces)
    identity = [*symbol_colours(symbols), *(colour for face in faces for colour in face.colours)]
    card = CardRecord(
        name=name,
        layout=layout,
        faces=faces,
        mana_value=_mana_value(element, layout, faces),
        colours=card_colours(layout, faces),
        colour_identity=in_colour_order(_field(element, "coloridentity") or identity),
        legalities={
            field.tag.removeprefix("format-"): status
            for field in element.iterfind("prop/*")
            if field.tag.startswith("format-")
            and (status := (field.text or "").strip().lower()) in ("legal", "restricted", "banned")
        },
        is_token=is_token,
        printings=tuple(
            Printing(code, printing.get("num", ""), plain_rarity(printing.get("rarity", "")))
            for printing in element.iterfind("set")
            if (code := (printing.text or "").strip().upper())
        ),
    )
    yield CardItem(card, Authority.SKETCH, other_names=(listed_name,))


def _read_faces(element: Element, name: str) -> tuple[Face, ...]:
    """A card with two faces on one side is a single record, its fields joined by ` // `."""
    names = name.split(" // ")
    costs, type_lines, sizes = (_field(element, tag).split(" // ") for tag in ("manacost", "type", "pt"))
    texts = _BETWEEN_FACES.split(_field(element, "text"), len(names) - 1) if names[1:] else [_field(element, "text")]
    colour_fields = [field for field in element.iter() if field.tag in ("color", "colors")]
    listed_colours = "".join(field.text or "" for field in colour_fields).upper()
    faces = []
    for position, face_name in enumerate(names):
        cost, type_line, size, text = (
            parts[position] if position < len(parts) else "" for parts in (costs, type_lines, sizes, texts)
        )
        cost = _braced(cost)
        power, _, toughness = size.partition("/")
        # Spoiler files list only the first colour of a gold card, so the cost has its say too.
        colours = set() if text.startswith("Devoid") else set(symbol_colours(cost))
        if len(names) == 1 or not cost:
            colours.update(listed_colours)
        faces.append(
            make_face(
                face_name,
                mana_cost=cost,
                type_line=type_line or type_lines[0],
                colours=colours,
                text=text,
                power=power.strip() or None,
                toughness=toughness.strip() or None,
                loyalty=None if position else _field(element, "loyalty") or None,
            )
        )
    return tuple(faces)


def _layout(element: Element, faces: tuple[Face, ...], is_token: bool) -> str:
    if layout := _field(element, "layout"):
        return "split" if layout == "aftermath" else layout
    if is_token:
        return "token"
    if len(faces) == 1:
        return "normal"
    if "Adventure" in faces[1].subtypes:
        return "adventure"
    if not faces[1].mana_cost:
        return "modal_dfc" if "Land" in faces[1].types else "transform"
    return "split"


def _mana_value(element: Element, layout: str, faces: tuple[Face, ...]) -> float:
    """The cost decides. Without one, as on the back of a card, <cmc> does."""
    if faces[0].mana_cost:
        return sum(face.mana_value for face in faces_that_count(layout, faces))
    written = _field(element, "cmc") or "0"
    if not _NUMBER.fullmatch(written):
        raise FieldError(f"the <cmc> of {faces[0].name} is not a number")
    return whole_if_possible(float(written))
