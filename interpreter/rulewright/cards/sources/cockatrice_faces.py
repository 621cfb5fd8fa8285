"""The faces in one Cockatrice record. Those that share a side of the card have their fields joined by ` // `."""

import re
from xml.etree.ElementTree import Element

from rulewright.cards.characteristics import make_face, symbol_colours
from rulewright.cards.records import Face
from rulewright.cards.sources.cockatrice_fields import braced_cost, braced_text, cost_value, field, stated_mana_value
from rulewright.cards.sources.cockatrice_pairs import OTHER_SIDE

# The spell that is set into the text box of a permanent.
INSET_SPELL = re.compile(r"\b(Adventure|Omen)\b")
_BETWEEN_FACES = re.compile(r"^[^\S\n]*+(?:-{3,}|//)[^\S\n]*+$", re.MULTILINE)


def read_faces(element: Element, name: str) -> tuple[Face, ...]:
    names, type_lines = name.split(" // "), field(element, "type").split(" // ")
    # Magic Set Editor leaves out the name of the second face.
    names += [name] * (len(type_lines) - len(names))
    count = len(names)
    type_lines = [line or type_lines[0] for line in _padded(type_lines, count)]
    whole_text = OTHER_SIDE.sub("", field(element, "text"))
    texts = _padded(_BETWEEN_FACES.split(whole_text, count - 1) if count > 1 else [whole_text], count)
    costs = _costs(element, type_lines)
    sizes = _shared_out(field(element, "pt"), type_lines, "Creature|Vehicle")
    loyalties = _shared_out(field(element, "loyalty"), type_lines, "Planeswalker|Battle")
    defenses = _shared_out(field(element, "defense"), type_lines, "Battle")
    listed_colours = "".join(each.text or "" for each in element.iter() if each.tag in ("color", "colors")).upper()
    faces = []
    # Cockatrice's own importer may put an Adventure first in every field but the name.
    order = sorted(range(count), key=lambda at: bool(INSET_SPELL.search(type_lines[at])))
    for face_name, at in zip(names, order, strict=True):
        type_line, cost, text = type_lines[at], braced_cost(costs[at]), texts[at].strip()
        power, _, toughness = sizes[at].partition("/")
        # Spoiler files list only the first colour of a gold card, so the cost has its say too.
        colours = set() if text.startswith("Devoid") else set(symbol_colours(cost))
        if count == 1 or not (cost or "Land" in type_line):
            colours.update(listed_colours)
        is_battle = "Battle" in type_line  # Cockatrice has no field of its own for defense.
        faces.append(
            make_face(
                face_name,
                mana_cost=cost,
                type_line=type_line,
                colours=colours,
                text=braced_text(text, type_line),
                power=power.strip() or None,
                toughness=toughness.strip() or None,
                loyalty=None if is_battle else loyalties[at] or None,
                defense=defenses[at] or (loyalties[at] if is_battle else "") or None,
                hand_modifier=field(element, "hand_modifier") or field(element, "hand") or None,
                life_modifier=field(element, "life_modifier") or field(element, "life") or None,
            )
        )
    return tuple(faces)


def _padded(parts: list[str], count: int) -> list[str]:
    return (parts + [""] * count)[:count]


def _parts(joined: str) -> list[str]:
    return [part.strip() for part in joined.split("//")]


def _shared_out(joined: str, type_lines: list[str], types: str) -> list[str]:
    """A lone value belongs to the first face of a type that has one."""
    parts = _parts(joined)
    start = 0 if parts[1:] else next((at for at, line in enumerate(type_lines) if re.search(types, line)), 0)
    return _padded([""] * start + parts, len(type_lines))


def _costs(element: Element, type_lines: list[str]) -> list[str]:
    """One cost is written for two faces when one is a land or is never cast, and when both cost the same."""
    costs = _parts(field(element, "manacost"))
    if len(costs) == 1 and len(type_lines) == 2:
        has_inset = any(map(INSET_SPELL.search, type_lines))
        if has_inset or "Land" in type_lines[0] or stated_mana_value(element) == 2 * cost_value(element):
            return ["" if "Land" in line else costs[0] for line in type_lines]
    return _padded(costs, len(type_lines))
