"""Getting just the cards that a list names, each with all its printings, since rules judge by sets and rarities."""

from __future__ import annotations

import re
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from rulewright.cards.decklists.decklist import DeckEntry, Decklist
from rulewright.cards.decklists.identifying import identify, parts_of_name
from rulewright.cards.index.file import LookedUp
from rulewright.cards.index.lookup import CardIndex
from rulewright.cards.names import name_key
from rulewright.cards.sources.items import UNREADABLE, CardItem, Item, SetItem, Skipped
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    import httpx

    from rulewright.cards.scryfall_api import ScryfallApi
    from rulewright.cards.sources.fields import Record

# Runs a job that uses the index, wherever the caller does such work.
Work = Callable[[Callable[[], Any]], Awaitable[Any]]

MOST_NAMES = 1000  # More than a cube has. For more, Scryfall requires its bulk file.
_LONGEST_NAME = 200
_FRESH_SECONDS = 24 * 3600
_FACE_JOIN = re.compile(r" //? ")
_NUMBER = re.compile(r"[\w★†-]{1,12}")


class Wanted(NamedTuple):
    """All of a line that is ever sent."""

    name: str
    set_code: str = ""
    number: str = ""

    @classmethod
    def of(cls, entry: DeckEntry) -> Wanted:
        return cls(entry.name, entry.set_code, entry.number) if entry.set_code and entry.number else cls(entry.name)

    @property
    def key(self) -> str:
        return "\n".join(map(name_key, self))


def names_of(wanted: Iterable[Wanted]) -> list[str]:
    return list({name_key(each.name): each.name for each in wanted}.values())


def lacking(lines: Iterable[Wanted]) -> list[Wanted]:
    """Those that the index cannot explain, unless they were asked for in the last day."""
    wanted = list({each.key: each for each in lines if 0 < len(name_key(each.name)) <= _LONGEST_NAME}.values())
    index = CardIndex.open() if wanted else None
    if index is None:
        return wanted
    with index:
        return [each for each in _unexplained(wanted, index) if not _is_fresh(index, LookedUp.LINE, each.key)]


def _unexplained(lines: Sequence[Wanted], index: CardIndex) -> list[Wanted]:
    entries = tuple(DeckEntry(each.name, set_code=each.set_code, number=each.number) for each in lines)
    identified = {each.position for each in identify(Decklist("text", entries), index)}
    return [each for at, each in enumerate(lines) if at not in identified and not index.official_name(each.name)]


def _is_fresh(index: CardIndex, what: LookedUp, key: str = "") -> bool:
    return 0 <= time.time() - (index.looked_up_at(what, key) or 0) < _FRESH_SECONDS


async def _at_once(job: Callable[[], Any]) -> Any:
    return job()


async def look_up(
    lines: Sequence[Wanted],
    api: ScryfallApi,
    transport: httpx.AsyncBaseTransport | None = None,
    work: Work = _at_once,
) -> str:
    """Adds the cards to the index, all or none, and says how many. The user must have agreed to it."""
    if len(names_of(lines)) > MOST_NAMES:
        raise RulewrightError(
            f"That is more than {MOST_NAMES:,} names, which is too many to look up. Import a file of card data."
        )
    async with api.connected(transport) as client:
        # Another look-up may have finished meanwhile.
        wanted: list[Wanted] = await work(lambda: lacking(lines))
        if not wanted:
            return "Those names have been looked up already."
        fronts = (_FACE_JOIN.split(each.name)[0].strip().replace("’", "'") for each in wanted)
        asked = {name.casefold(): name for name in fronts if name}
        found = await api.collection(client, [{"name": name} for name in asked.values()])
        if not await work(_has_fresh_sets):
            sets = _read(await api.sets(client), api, "/sets")
            await work(lambda: _write_sets(sets))

        known = {name_key(name) for card in found for name in (_name(card), *_faces(card))}
        missed = [each for each in wanted if name_key(each.name) not in known]
        others = {name.casefold(): name for each in missed for name in _spellings(each) if name.casefold() not in asked}
        identifiers = [{"name": name} for name in others.values()]
        if any(each.number for each in missed):
            # The list may be a translation, in which even a name that was found can mean another card.
            identifiers += await work(lambda: _numbers(wanted))
        found += await api.collection(client, identifiers)

        keys = {name_key(name) for name in (*asked, *others, *(each.name for each in wanted))}
        searched = dict(pair for card in found for pair in _search_terms(card))
        items: list[Item] = []
        async for printing in api.printings(client, list(searched)):
            items += _read([printing], api, "/cards/search")
        if not _card_names(_read(found, api, "/cards/collection")) <= _card_names(items):
            raise api.misunderstood("/cards/search")
        said: str = await work(lambda: _write_cards(items, wanted, keys | set(searched.values())))
        return said


def _name(card: Record) -> str:
    return str(card.get("name", ""))


def _faces(card: Record) -> list[str]:
    return _name(card).split(" // ")


def _spellings(line: Wanted) -> list[str]:
    """Scryfall finds a card by one face and never by both, and forgives less than the index does."""
    key = name_key(line.name)
    plain = key.split("/") if "/" in key or not line.name.isascii() else []
    return [name for each in (*plain, *parts_of_name(line.name)) if (name := each.strip())]


def _search_terms(card: Record) -> list[tuple[str, str]]:
    """One for each face, with its key. A search by name gives namesakes too, for the index to choose among."""
    faces = _faces(card)
    return [(f"oracleid:{card.get('oracle_id')}" if '"' in face else f'!"{face}"', name_key(face)) for face in faces]


def _read(records: Iterable[Record], api: ScryfallApi, path: str) -> list[Item]:
    from rulewright.cards.sources.fields import read_or_skip
    from rulewright.cards.sources.scryfall import read_record

    items = [item for record in records for item in read_or_skip(read_record, record, path)]
    # A printing that is left out could change a verdict.
    if any(isinstance(item, Skipped) and item.reason == UNREADABLE for item in items):
        raise api.misunderstood(path)
    return items


def _card_names(items: Iterable[Item]) -> set[str]:
    return {item.card.name for item in items if isinstance(item, CardItem)}


def _has_fresh_sets() -> bool:
    index = CardIndex.open()
    if index is None:
        return False
    with index:
        return _is_fresh(index, LookedUp.EVERY_SET)


def _numbers(wanted: Iterable[Wanted]) -> list[dict[str, str]]:
    """A list may give a set by its name, or by another program's code."""
    index = CardIndex.open()
    if index is None:
        return []
    with index:
        printings = dict.fromkeys(
            (found.code.lower(), each.number.lstrip("0") or "0")
            for each in wanted
            if _NUMBER.fullmatch(each.number) and (found := index.find_set(each.set_code))
        )
    return [{"set": code, "collector_number": number} for code, number in printings]


def _write_sets(items: Iterable[Item]) -> None:
    from rulewright.cards.index.writing import writing_index

    with writing_index() as writer:
        for item in items:
            if isinstance(item, SetItem):
                writer.add_set(item)
        writer.note(LookedUp.EVERY_SET, [""])


def _write_cards(items: Iterable[Item], wanted: Sequence[Wanted], asked: set[str]) -> str:
    from rulewright.cards.index.writing import writing_index

    with writing_index() as writer:
        for item in items:
            if isinstance(item, CardItem):
                writer.add_looked_up_card(item, asked)
            elif isinstance(item, SetItem):
                writer.add_set(item)
        writer.note(LookedUp.NAME, (name_key(each.name) for each in wanted))
        writer.note(LookedUp.LINE, (each.key for each in wanted))
    index = CardIndex.open()
    assert index is not None
    with index:
        names, missing = len(names_of(wanted)), len(names_of(_unexplained(wanted, index)))
    return f"Found {names - missing} of {counted(names, 'name')}."
