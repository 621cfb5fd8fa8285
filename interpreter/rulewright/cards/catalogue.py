"""Card data and decklists as the plain records that rules read."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.cards.index.lookup import CardIndex
    from rulewright.cards.records import CardRecord, Face, SetRecord

_COLOURS = {"W": "White", "U": "Blue", "B": "Black", "R": "Red", "G": "Green"}


class IndexCatalogue:
    """Answers from the user's card index. With none, it knows no card, and still reads decklists."""

    def __init__(self) -> None:
        self._replies: dict[tuple[str, str], Any] = {}

    @cached_property
    def _index(self) -> CardIndex | None:
        from rulewright.cards.index.lookup import CardIndex

        return CardIndex.open()

    def ask(self, question: str, argument: str) -> Any:
        if (question, argument) not in self._replies:
            self._replies[question, argument] = self._look_up(question, argument)
        return self._replies[question, argument]

    def _look_up(self, question: str, argument: str) -> Any:
        if question == "decklist":
            return decklist_record(argument)
        index = self._index
        if index is None:
            return None
        match question:
            case "card":
                card = index.find(argument)
                return card_record(card) if card else None
            case "card ruled out":
                return index.rules_out(argument)
            case "card like":
                return index.suggest(argument)
            case "card of each line":
                from rulewright.cards import read_decklist
                from rulewright.cards.decklists.identifying import identify

                return [list(each) for each in identify(read_decklist(argument.encode(), "This"), index)]
            case "card in set":
                return [card_record(card) for card in index.cards_in_sets([argument])]
            case "card in all":
                return [card_record(card) for card in index.distinct_cards()]
            case "set":
                found = index.find_set(argument)
                return found and _set_record(found)
            case "set in all":
                return [_set_record(each) for each in sorted(index.sets(), key=lambda each: each.code)]
            case "set ruled out":
                from rulewright.cards.index.file import LookedUp

                return not index.is_partial or index.looked_up_at(LookedUp.EVERY_SET) is not None
            case "set like":
                return [name for each in index.sets() for name in (each.code, each.name)]
            case "present":
                # A save keeps this reply, and one that holds a plain True is never asked what is ruled out.
                return {"imported": index.imported_cards() > 0} if index.is_partial else True
        return False


def _set_record(found: SetRecord) -> dict[str, Any]:
    return {
        "name": found.code,
        "title": found.name,
        "block": found.block,
        "category": found.type,
        "released": int(str(found.release_date).replace("-", "")) if found.release_date else None,
    }


def _face_record(face: Face) -> dict[str, Any]:
    return {
        "name": face.name,
        "cost": face.mana_cost or None,
        "type": face.type_line or None,
        "text": face.text,
        "power": face.power,
        "toughness": face.toughness,
        "loyalty": face.loyalty,
        "defense": face.defense,
        "hand_modifier": face.hand_modifier,
        "life_modifier": face.life_modifier,
        "colour": [_COLOURS[letter] for letter in face.colours],
    }


def card_record(card: CardRecord) -> dict[str, Any]:
    """A card is its front face. Where it has several, each is listed under `faces` too."""
    printings = dict.fromkeys((each.set_code, each.rarity, each.in_boosters is not False) for each in card.printings)
    return {
        **_face_record(card.faces[0]),
        "name": card.name,
        "layout": card.layout,
        "faces": [_face_record(face) for face in card.faces] if len(card.faces) > 1 else [],
        "identity": [_COLOURS[letter] for letter in card.colour_identity],
        "printings": [{"set": code, "rarity": rarity, "in_boosters": boosters} for code, rarity, boosters in printings],
        "legalities_known": card.legalities_known,
        "legal_in": sorted(name for name, status in card.legalities.items() if status in ("legal", "restricted")),
        "restricted_in": sorted(name for name, status in card.legalities.items() if status == "restricted"),
    }


def decklist_record(text: str) -> dict[str, Any]:
    from rulewright.cards import read_decklist

    try:
        deck = read_decklist(text.encode(), "This")
    except RulewrightError as error:
        return {"cards": [], "problems": [{"severity": "error", "message": str(error), "line": 1}]}
    return {
        "cards": [
            {
                "written": entry.name,
                "count": entry.count,
                "section": entry.section,
                "line": entry.line,
                "tags": list(entry.tags),
                "printed_in": (entry.set_code or "").upper(),
            }
            for entry in deck.entries
        ],
        "problems": [{"severity": each.severity, "message": each.message, "line": each.line} for each in deck.problems],
    }
