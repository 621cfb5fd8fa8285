"""Writes a set as Cockatrice's card database, version 4."""

import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rulewright.cards.characteristics import TWO_SIDED
from rulewright.cards.records import CardRecord, Face, SetRecord

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_PLAIN_SYMBOL = re.compile(r"\{([A-Z])\}|^\{(\d+)\}(?!\{\d)")
_MAIN_TYPES = ("Planeswalker", "Creature", "Land", "Sorcery", "Instant", "Artifact", "Enchantment")
# Where a card lands on Cockatrice's table. Other permanents go in row 1.
_TABLE_ROWS = {"Land": 0, "Creature": 2, "Instant": 3, "Sorcery": 3}


def write_cockatrice(home: SetRecord, cards: Iterable[CardRecord]) -> bytes:
    root = Element("cockatrice_carddatabase", version="4")
    _add(SubElement(SubElement(root, "sets"), "set"), name=home.code, longname=home.name, settype="Custom")
    listed = SubElement(root, "cards")
    for card in cards:
        if card.layout in TWO_SIDED and len(card.faces) == 2:
            for side, face, other in zip(("front", "back"), card.faces, card.faces[::-1], strict=True):
                listed.append(_record(card, face.name, [face], side, other.name))
        else:
            listed.append(_record(card, card.name, card.faces, "front", ""))
    indent(root)
    content: bytes = tostring(root, "utf-8", xml_declaration=True)
    return content + b"\n"


def _add(parent: Element, **children: str) -> None:
    for tag, text in children.items():
        if text:
            SubElement(parent, tag).text = _NOT_IN_XML.sub("\ufffd", text)


def _record(card: CardRecord, name: str, faces: Sequence[Face], side: str, other_side: str) -> Element:
    def joined(values: Iterable[str | None]) -> str:
        parts = [value or "" for value in values]
        return " // ".join(parts) if any(parts) else ""

    element, first = Element("card"), faces[0]
    main_type = next((each for each in _MAIN_TYPES if each in first.types), "".join(first.types[:1]))
    _add(element, name=name, text="\n---\n".join(face.text for face in faces))
    _add(
        SubElement(element, "prop"),
        layout=card.layout,
        side=side,
        type=joined(face.type_line for face in faces),
        maintype=main_type,
        manacost=joined(_PLAIN_SYMBOL.sub(r"\1\2", face.mana_cost) for face in faces),
        cmc=f"{card.mana_value:g}",
        colors="".join(dict.fromkeys(colour for face in faces for colour in face.colours)),
        coloridentity="".join(card.colour_identity),
        pt=joined(face.power and f"{face.power}/{face.toughness}" for face in faces),
        loyalty=joined(face.loyalty for face in faces),
        defense=joined(face.defense for face in faces),
    )
    for printing in card.printings:
        SubElement(element, "set", num=printing.number, rarity=printing.rarity or "common").text = printing.set_code
    if other_side:
        SubElement(element, "related", attach="transform").text = _NOT_IN_XML.sub("\ufffd", other_side)
    _add(element, token="1" * card.is_token, tablerow=str(_TABLE_ROWS.get(main_type, 1)))
    return element
