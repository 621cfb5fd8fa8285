"""A ruleset's own cards as the records of a custom set."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable

from rulewright.book.compose.cards import face_of, faces_of
from rulewright.book.compose.composer import Composer, items_of
from rulewright.book.compose.entries import is_card
from rulewright.book.compose.figures import card_corner
from rulewright.book.document import Emphasis, Paragraph, plain
from rulewright.cards.characteristics import card_colours, card_mana_value, colour_identity, make_face
from rulewright.cards.records import CardRecord, Face, Printing, SetRecord
from rulewright.model.values import Entry, as_text
from rulewright.support.english import fold

_LETTERS = {"White": "W", "Blue": "U", "Black": "B", "Red": "R", "Green": "G"}


def set_of(title: str) -> SetRecord:
    """Its code is like no real set's, and the same for the same title."""
    letters = re.sub("[^a-z]", "", re.sub(r"^(the|an?) ", "", fold(title)))
    return SetRecord(f"{letters[:3].upper():X<3}{zlib.crc32(title.encode()) % 100:02}", title)


def records(composer: Composer, entries: Iterable[Entry], home: SetRecord) -> list[CardRecord]:
    found: dict[str, CardRecord] = {}
    for entry in dict.fromkeys(entries):
        if fold(entry.name) in found:
            composer.warnings.append(f"Two cards are called {entry.name}, and Cockatrice gets only the first.")
        else:
            found[fold(entry.name)] = _record(composer, entry, Printing(home.code, str(len(found) + 1), _rarity(entry)))
    return list(found.values())


def _rarity(entry: Entry) -> str:
    return as_text(getattr(entry, "rarity", None) or "common").lower()


def _record(composer: Composer, entry: Entry, printing: Printing) -> CardRecord:
    faces = tuple(_face(composer, each) for each in faces_of(entry))
    is_token = "Token" in faces[0].type_line.split()
    layout = as_text(getattr(entry, "layout", "")) if faces[1:] else "token" if is_token else "normal"
    return CardRecord(
        entry.name,
        layout,
        faces,
        card_mana_value(layout, faces),
        card_colours(layout, faces),
        colour_identity(faces),
        is_token=is_token,
        printings=(printing,),
    )


def _face(composer: Composer, entry: Entry) -> Face:
    printed = face_of(composer, entry)
    if not is_card(entry.kind_):
        rules = [each.text for each in printed.body if isinstance(each, Paragraph)]
        lines = [plain(text) for text in rules if not all(isinstance(part, Emphasis) for part in text)]
        text = "\n".join(lines).translate(str.maketrans("‘’“”", "''\"\""))
        return make_face(entry.name, type_line=printed.type_line, text=text)
    power, _, toughness = card_corner(entry).partition("/")
    return make_face(
        entry.name,
        mana_cost=plain(printed.cost),
        type_line=printed.type_line,
        colours={_LETTERS.get(each.name, "") for each in items_of(getattr(entry, "colour", None))} - {""},
        text="\n".join(entry.text.lines).replace("~", entry.name),
        power=power if toughness else None,
        toughness=toughness or None,
        loyalty=as_text(getattr(entry, "loyalty", 0) or "") or None,
        defense=as_text(getattr(entry, "defense", 0) or "") or None,
    )
