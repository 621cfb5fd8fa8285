"""Entries that lead to others of their own kind, drawn as a map."""

from __future__ import annotations

from rulewright.book.compose.composer import Composer, items_of
from rulewright.book.document import Arrow, Map
from rulewright.model.values import Entry
from rulewright.support.english import spaced


def _ways_on(composer: Composer, place: Entry) -> list[tuple[str, Entry]]:
    return [
        (spaced(name), item)
        for name in composer.rules.written.get(place, {})
        for item in items_of(getattr(place, name))
        if isinstance(item, Entry) and item.kind_.public is place.kind_.public
    ]


def places_from(composer: Composer, entry: Entry) -> list[Entry]:
    """Where an entry's `start` leads, nearest first. It is empty if that leads nowhere."""
    start = entry.start if "start" in composer.rules.written.get(entry, {}) else None
    if not isinstance(start, Entry) or not _ways_on(composer, start):
        return []
    places = [start]
    for place in places:
        places += dict.fromkeys(target for _, target in _ways_on(composer, place) if target not in places)
    return places


def map_of(composer: Composer, entry: Entry, places: list[Entry]) -> Map:
    labels: dict[tuple[str, str], list[str]] = {}
    for place in places:
        for label, target in _ways_on(composer, place):
            labels.setdefault((place.name, target.name), []).append(label)
    arrows = [Arrow(source, target, " or ".join(words)) for (source, target), words in labels.items()]
    return Map([place.name for place in places], arrows, f"Map of {entry.name}", f"Begin at {places[0].name}.")
