"""Finding the Cockatrice records that are two faces of one card. Each exporter ties them in its own way."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rulewright.cards.characteristics import TWO_SIDED
from rulewright.cards.sources.cockatrice_fields import cost_value, field, is_token, stated_mana_value

# Magic Set Editor ends the text of each side with the name of the other.
OTHER_SIDE = re.compile(r"^-{3,}[^\S\n]*\n\((?P<side>Back|Front)\): (?P<name>.*)\Z", re.MULTILINE)


class Records(NamedTuple):
    """One card's records, the front first, and the position of the first in the file."""

    position: int
    sides: list[Element]


def pair_records(elements: Iterable[Element]) -> Iterator[Records]:
    """Linked sides come in any order, so whatever may be one waits for the end of the file."""
    waiting: list[Records] = []
    wanted: set[str] = set()
    for records in _pair_neighbours(elements):
        element, *paired = records.sides
        if not paired and (_may_be_a_side(element) or field(element, "name") in wanted):
            waiting.append(records)
            wanted.update(_turns_into(element))
        else:
            yield records
    yield from _pair_linked(waiting)


def _pair_neighbours(elements: Iterable[Element]) -> Iterator[Records]:
    """Spoiler files give a split or double-faced card as two records in a row, with no link."""
    last = None
    for position, element in enumerate(elements, 1):
        if last and _are_one_card(last.sides[0], element):
            yield Records(last.position, [*last.sides, element])
            last = None
            continue
        if last:
            yield last
        last = Records(position, [element])
    if last:
        yield last


def _are_one_card(first: Element, second: Element) -> bool:
    if field(first, "name") == field(second, "name"):
        return False
    # Scryfall's pictures of the two sides differ in one word.
    if "/front/" in (picture := _picture(first)) and picture.replace("/front/", "/back/") == _picture(second):
        return True
    # Each half has the <cmc> of the whole.
    values = cost_value(first), cost_value(second)
    return all(values) and stated_mana_value(first) == stated_mana_value(second) == sum(values)


def _picture(element: Element) -> str:
    printing = element.find("set")
    return "" if printing is None else printing.get("picURL", "").partition("?")[0]


def _may_be_a_side(element: Element) -> bool:
    return (
        _is_back(element)
        or field(element, "layout") in TWO_SIDED
        or bool(_turns_into(element))
        or not (field(element, "manacost") or is_token(element))
    )


def _is_back(element: Element) -> bool:
    note = OTHER_SIDE.search(field(element, "text"))
    return field(element, "side") == "back" or (note is not None and note["side"] == "Front")


def _turns_into(element: Element) -> list[str]:
    """`attach="attach"` is not enough, since it also ties a card to a token that it makes."""
    if note := OTHER_SIDE.search(field(element, "text")):
        return [note["name"].strip()]
    if is_token(element) or field(element, "layout") == "meld":
        return []
    return _related(element, "related[@attach='transform']")


def _related(element: Element, path: str) -> list[str]:
    return [(link.text or "").strip() for link in element.iterfind(path)]


def _pair_linked(waiting: list[Records]) -> Iterator[Records]:
    by_name = {field(each.sides[0], "name"): each.sides[0] for each in waiting}
    backs: set[str] = set()
    alone = []
    # Where two sides name each other and neither says that it is the back, the front is the first with a cost.
    for records in sorted(waiting, key=lambda each: not field(each.sides[0], "manacost")):
        (front,) = records.sides
        back = None if _is_back(front) or field(front, "name") in backs else _back_of(front, by_name)
        if back is None:
            alone.append(records)
        else:
            backs.add(back)
            yield Records(records.position, [front, by_name[back]])
    yield from (each for each in alone if field(each.sides[0], "name") not in backs)


def _back_of(front: Element, by_name: dict[str, Element]) -> str | None:
    names = _turns_into(front)
    if field(front, "layout") in TWO_SIDED:
        names += [name for name in _related(front, "related") if name in by_name and _is_back(by_name[name])]
    others = (name for name in names if name in by_name and name != field(front, "name"))
    return next((name for name in others if is_token(by_name[name]) == is_token(front)), None)
