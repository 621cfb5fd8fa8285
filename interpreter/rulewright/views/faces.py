"""A card as it is drawn."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Entry, Tally, Thing, Wording, as_text
from rulewright.runtime.machine import Machine
from rulewright.support.english import capitalised, spaced
from rulewright.support.memos import cached_on_first_argument
from rulewright.views.shows import BUILT_IN_FIELDS, value_of
from rulewright.views.sight import Sight, things_in

# Of all that base Magic keeps on a card, what a player would see on the table.
IN_PLAIN_SIGHT = {
    "tapped": "Tapped",
    "summoning_sick": "Just arrived",
    "damage_taken": "Damage",
    "counters": "Counters",
    "is_token": "Token",
    "attached_to": "On",
}
_COLOURS = ("White", "Blue", "Black", "Red", "Green")


class Face(NamedTuple):
    name: str
    cost: str = ""
    type_line: str = ""
    text: tuple[str, ...] = ()
    corner: str = ""
    # A colour's name, "Gold", or nothing.
    colour: str = ""
    # What has happened to this copy.
    badges: tuple[str, ...] = ()
    tapped: bool = False
    mark: str = ""
    path: str = ""
    copies: int = 1


def is_card(value: object) -> bool:
    return isinstance(value, Thing) and _is_of_cards(value.kind_)


@cached_on_first_argument
def _is_of_cards(kind: Kind) -> bool:
    return kind.has_note("from card data") or (kind.field("card_footer") is not None and kind.field("text") is not None)


def printed_face(sight: Sight, card: Thing) -> Face:
    """For a card that is only named."""
    face = face_of(sight, card)
    return face._replace(badges=face.badges if isinstance(card, Entry) else (), tapped=False, mark="", path="")


def face_of(sight: Sight, card: Thing) -> Face:
    path = sight.things[card].path if card in sight.things else ""
    face: Face | None = sight.faces.get(card)
    if face is None or face.path != path:
        face = sight.faces[card] = _face(sight, card, path)
    return face


def _face(sight: Sight, card: Thing, path: str) -> Face:
    g = sight.g
    cost, text, type_line = getattr(card, "cost", None), getattr(card, "text", None), _type_line(card)
    colours = [as_text(each) for each in getattr(card, "colour", None) or () if as_text(each) in _COLOURS]
    written = text.lines if isinstance(text, Wording) else str(text or "").splitlines()
    lines = tuple(line.replace("~", card.name) for line in (*_texts(value_of(g, card, "card_lines")), *written))
    type_line = type_line or as_text(value_of(g, card, "card_type_line") or capitalised(spaced(card.kind_.public.name)))
    cost = cost if isinstance(cost, Thing | str) else None
    return Face(
        as_text(card),
        as_text(cost) if cost is not None else "",
        type_line,
        lines,
        _corner(g, card, type_line),
        "Gold" if len(colours) > 1 else "".join(colours),
        _badges(g, card, lines),
        getattr(card, "tapped", None) is True,
        sight.mark(card),
        path,
    )


def _texts(value: object) -> list[str]:
    return [text for text in map(as_text, value) if text] if isinstance(value, tuple) else []


def _type_line(card: Thing) -> str:
    written = getattr(card, "type", None)
    if not isinstance(written, Thing) or written.name:
        return "" if written is None else as_text(written)
    parts = [" ".join(map(as_text, getattr(written, name, ()))) for name in ("types", "subtypes")]
    return " — ".join(filter(None, parts))


def _corner(g: Machine, card: Thing, type_line: str) -> str:
    power, toughness, loyalty = (value_of(g, card, name) for name in ("power", "toughness", "loyalty"))
    if toughness is not None and (power or toughness or "Creature" in type_line):
        return f"{as_text(power)}/{as_text(toughness)}"
    loyalty = value_of(g, card, "loyalty_left") or loyalty
    return as_text(loyalty) if loyalty else ""


def _badges(g: Machine, card: Thing, text: tuple[str, ...]) -> tuple[str, ...]:
    printed = " ".join(text).lower()
    keywords = value_of(g, card, "keywords") if not isinstance(card, Entry) else ()
    badges = _texts(value_of(g, card, "card_badges"))
    badges += [name for name in map(as_text, things_in([keywords])) if name.lower() not in printed]
    for name, label, is_magics in _marks_of(g.rules, card.kind_) if not isinstance(card, Entry) else ():
        if not (value := getattr(card, name)) or as_text(value) == "none":
            continue
        if is_magics:
            is_shown = name != "summoning_sick" or (card.in_play and value_of(g, card, "is_creature"))
        else:
            is_as_printed = card.origin_ is not card and value == getattr(card.origin_, name, None)
            is_shown = isinstance(value, int | Fraction | Tally) and not is_as_printed
        if is_shown:
            badges.append(label if value is True else f"{label}: {as_text(value)}")
    return tuple(badges)


@cached_on_first_argument
def _marks_of(rules: Ruleset, kind: Kind) -> list[tuple[str, str, bool]]:
    """The fields that can make a badge, each with its label and whether it is base Magic's."""
    marks = []
    for name, field in kind.stored.items():
        pack = rules.pack_of(field.place)
        if pack.bundled and pack.name == "magic" and name in IN_PLAIN_SIGHT:
            marks.append((name, IN_PLAIN_SIGHT[name], True))
        elif not pack.bundled and name not in (*BUILT_IN_FIELDS, "power", "toughness"):
            marks.append((name, capitalised(spaced(name)), False))
    return marks
