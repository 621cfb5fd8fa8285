"""An adventure: an entry whose `start` leads through others of one kind, its scenes. Its synopsis and its map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.book.compose.composer import Composer, escaped, items_of, titled
from rulewright.book.compose.entries import lines_and_tables, members_of, secrets, shown_lines
from rulewright.book.document import Arrow, Block, Heading, Map, Paragraph, Table
from rulewright.book.prose import parse_text
from rulewright.model.values import Entry, as_text
from rulewright.support.english import listed

_FEW_SCENES = 6


class Way(NamedTuple):
    label: str
    targets: tuple[Entry, ...]


def leads_on(place: Entry, value: object) -> bool:
    items = items_of(value)
    return bool(items) and all(isinstance(each, Entry) and each.kind_.public is place.kind_.public for each in items)


def ways_on(composer: Composer, place: Entry) -> list[Way]:
    """Those that it shows, and then any others that its fields name."""
    written = [(titled(name), getattr(place, name)) for name in composer.rules.written.get(place, {})]
    shown = [(line.label, line.value) for line in shown_lines(composer, place)] if place.kind_.shows else []
    ways = [Way(label, items_of(value)) for label, value in shown if leads_on(place, value)]
    known = {target for way in ways for target in way.targets}
    others = [Way(label, items_of(value)) for label, value in written if leads_on(place, value)]
    return ways + [way for way in others if not known.issuperset(way.targets)]


def places_from(composer: Composer, entry: Entry) -> list[Entry]:
    """Where an entry's `start` leads, nearest first. It is empty if that leads nowhere."""
    start = entry.start if "start" in composer.rules.written.get(entry, {}) else None
    if not isinstance(start, Entry) or not ways_on(composer, start):
        return []
    places = [start]
    for place in places:
        targets = (target for way in ways_on(composer, place) for target in way.targets)
        places += dict.fromkeys(target for target in targets if target not in places)
    return places


def numbered(composer: Composer, place: Entry, page: bool = True) -> str:
    number = composer.numbers.get(place)
    return (f"{number}\\.\u00a0" if number else "") + composer.link(place, page)


def outline_of(composer: Composer, place: Entry) -> str:
    return as_text(composer.formula(place, "outline") or "")


def _map(composer: Composer, entry: Entry, places: list[Entry]) -> Map:
    labels: dict[tuple[str, str], list[str]] = {}
    for place in places:
        for label, targets in ways_on(composer, place):
            for target in targets:
                # Several arrows from one box say for themselves that there is a choice.
                words = label.lower().removeprefix("if ").partition(",")[0]
                labels.setdefault((place.name, target.name), []).extend([words] * (words not in ("next", "choose")))
    arrows = [Arrow(source, target, " or ".join(words)) for (source, target), words in labels.items()]
    numbers = [composer.numbers.get(place, 0) for place in places]
    return Map([place.name for place in places], arrows, f"Map of {entry.name}", numbers=numbers)


def _at_a_glance(composer: Composer, entry: Entry, scenes: list[Entry], is_wide: bool) -> Table:
    def leads(way: Way) -> str:
        targets = (str(composer.numbers.get(each) or escaped(each.name)) for each in way.targets)
        return f"{escaped(way.label)}\u00a0→\u00a0{listed(targets, 'or')}"

    rows = [
        [numbered(composer, each), escaped(outline_of(composer, each)), " · ".join(map(leads, ways_on(composer, each)))]
        for each in scenes
    ]
    header = [titled(scenes[0].kind_.public.name), "In brief", "Leads to"]
    used = [at for at in range(len(header)) if any(row[at] for row in rows)]
    cells = [[parse_text(row[at]) for at in used] for row in rows]
    title, anchor = f"{entry.name} at a glance", composer.anchor(entry)
    return Table([header[at] for at in used], cells, title, anchor=anchor, terms=entry.name, is_wide=is_wide)


def _difficulty(composer: Composer, scenes: list[Entry]) -> list[Block]:
    rated = {each: composer.ratings[each.name] for each in scenes if each.name in composer.ratings}
    sizes = sorted({size for ratings in rated.values() for size in ratings})
    rows = [
        [parse_text(numbered(composer, each, page=False)), *(ratings[n].share if n in ratings else "" for n in sizes)]
        for each, ratings in rated.items()
    ]
    header = ["Players", *map(str, sizes)]
    return [Table(header, rows, "How often the party wins", composer.rating_method, is_wide=False)] if rows else []


def synopsis(
    composer: Composer, entry: Entry, places: list[Entry], handouts: Sequence[Entry], name: str
) -> list[Block]:
    """`name` is its heading, if it needs one."""
    blocks: list[Block] = [Heading(2, name)] if name else []
    blocks += composer.prose(members_of(composer, entry), entry)
    if composer.for_players:
        return blocks
    lines, tables = lines_and_tables(composer, entry)
    for line in lines:
        if line.value and line.value is not entry.start:
            lead = f"**{escaped(line.label)}:** " if line.label else ""
            blocks.append(Paragraph(parse_text(lead + composer.value(line.value))))
    scenes = sorted((each for each in places if each in composer.numbers), key=composer.numbers.__getitem__)
    blocks += [Paragraph(parse_text(f"Begin at {numbered(composer, places[0])}.")), *secrets(composer, entry)]
    for each in handouts:
        blocks.append(Paragraph(parse_text(f"**{titled(each.kind_.public.name)}:** {composer.link(each, True)}")))
        blocks += secrets(composer, each)
    tables, drawn = [*_difficulty(composer, scenes), *tables], _map(composer, entry, places)
    if not scenes:
        return [*blocks, *tables, drawn]
    # A short synopsis would leave the column beside a small map empty.
    if composer.is_module and not tables and len(scenes) <= _FEW_SCENES:
        return [*blocks, _at_a_glance(composer, entry, scenes, is_wide=False), drawn]
    return [*blocks, *tables, drawn, _at_a_glance(composer, entry, scenes, is_wide=True)]
