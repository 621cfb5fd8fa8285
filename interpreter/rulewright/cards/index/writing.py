"""Adding cards and sets to the index, all or nothing."""

import sqlite3
import time
from collections.abc import Container, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version

from rulewright.cards.characteristics import TWO_SIDED
from rulewright.cards.index.file import (
    FORMAT_VERSION,
    FORMAT_WITHOUT_LOOK_UPS,
    LOOK_UPS_TABLE,
    TABLES,
    LookedUp,
    NameKind,
    has_look_ups,
    has_tables,
    index_path,
    pack,
    plain_errors,
)
from rulewright.cards.names import name_key
from rulewright.cards.records import CardRecord, Printing
from rulewright.cards.sources.items import Authority, CardItem, SetItem
from rulewright.support.files import make_folder

_SAME_CARD = """
    SELECT id, authority, has_formats FROM cards
    WHERE identity = :identity AND (:oracle_id IS NULL OR oracle_id IS NULL OR oracle_id = :oracle_id)
    ORDER BY has_formats DESC, id"""
_ADD_CARD = """
    INSERT INTO cards (identity, oracle_id, name, is_token, has_formats, authority, details)
    VALUES (:identity, :oracle_id, :name, :is_token, :has_formats, :authority, :details)"""
_REPLACE_CARD = """
    UPDATE cards SET oracle_id = coalesce(:oracle_id, oracle_id), name = :name,
        has_formats = :has_formats, authority = :authority, details = :details
    WHERE id = :id"""
_LONE_SIDES = """
    SELECT id FROM cards WHERE identity = :side AND identity != :identity AND authority = :sketch AND NOT is_token
        AND EXISTS (SELECT 1 FROM printings WHERE card = id)
        AND NOT EXISTS (SELECT 1 FROM printings WHERE card = id AND set_code NOT IN (
            SELECT set_code FROM printings WHERE card = :id))"""
_ADD_NAME = "INSERT INTO names VALUES (?, ?, ?) ON CONFLICT (key, card) DO UPDATE SET kind = min(kind, excluded.kind)"
_ADD_PRINTING = """
    INSERT INTO printings VALUES (?, ?, ?, ?, ?) ON CONFLICT (card, set_code, number) DO UPDATE
    SET rarity = coalesce(excluded.rarity, rarity),
        in_boosters = coalesce(excluded.in_boosters, in_boosters)"""
_ADD_SET = """
    INSERT INTO sets VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (code) DO UPDATE
    SET name = excluded.name, key = excluded.key, type = coalesce(excluded.type, type),
        block = coalesce(excluded.block, block), release_date = coalesce(excluded.release_date, release_date),
        online_code = coalesce(excluded.online_code, online_code)"""
_MENTION_SET = """
    INSERT INTO sets VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (code) DO UPDATE
    SET type = coalesce(type, excluded.type), release_date = coalesce(release_date, excluded.release_date)"""
_IN_SET = "SELECT 1 FROM printings WHERE set_code = ?"
_NOTE_LOOK_UP = "INSERT OR REPLACE INTO looked_up VALUES (?, ?, ?)"
_FORGET_LOOK_UP = "DELETE FROM looked_up WHERE what = ? AND key = ?"
# A source with no collector numbers only says that a card is in a set, which a numbered printing says better.
_DROP_VAGUE_PRINTINGS = """
    DELETE FROM printings WHERE number = '' AND EXISTS (
        SELECT 1 FROM printings AS other
        WHERE other.card = printings.card AND other.set_code = printings.set_code AND other.number != '')"""


class IndexWriter:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._has_look_ups = has_look_ups(database)

    def add_card(self, item: CardItem) -> bool:
        """Add a card or a printing of one. False if a fuller source's wording was kept over this one's."""
        card_id, _, is_outranked = self._store(item, _names(item))
        if self._has_look_ups:
            rows = [(LookedUp.CARD, card_id), *((LookedUp.SET, each.set_code) for each in item.card.printings)]
            self._database.executemany(_FORGET_LOOK_UP, ((str(what), str(key)) for what, key in rows))
        return not is_outranked

    def add_looked_up_card(self, item: CardItem, asked: Container[str]) -> None:
        """Its other names count only if they were asked for: any of them may be the whole name of a card not here."""
        names = {key: kind for key, kind in _names(item).items() if kind == NameKind.OFFICIAL or key in asked}
        codes = [each.set_code for each in item.card.printings]
        self.note(LookedUp.SET, [code for code in codes if not self._database.execute(_IN_SET, (code,)).fetchone()])
        card_id, is_new, _ = self._store(item, names)
        self.note(LookedUp.CARD, [str(card_id)] if is_new else [])

    def note(self, what: LookedUp, keys: Iterable[str]) -> None:
        if not self._has_look_ups:
            self._database.execute(LOOK_UPS_TABLE)
            self._database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            self._has_look_ups = True
        self._database.executemany(_NOTE_LOOK_UP, ((str(what), key, time.time()) for key in keys))

    def _store(self, item: CardItem, names: dict[str, NameKind]) -> tuple[int, bool, bool]:
        """The card's id, whether it is new, and whether a fuller source's wording was kept."""
        card = item.card
        row = {
            "identity": _identity(card),
            "oracle_id": None if card.is_token else item.oracle_id,
            "name": card.name,
            "is_token": card.is_token,
            "has_formats": bool(card.legalities),
            "authority": int(item.authority),
            "details": pack(card),
        }
        outranked = False
        if known := self._database.execute(_SAME_CARD, row).fetchone():
            card_id, authority, has_formats = known
            outranked = item.authority == Authority.SKETCH and authority > item.authority
            # A souvenir printing is legal nowhere, and must not make its card so.
            if (item.authority, bool(card.legalities)) >= (authority, has_formats):
                self._database.execute(_REPLACE_CARD, {**row, "id": card_id})
        else:
            card_id = self._database.execute(_ADD_CARD, row).lastrowid
        self._database.executemany(_ADD_NAME, ((key, card_id, int(kind)) for key, kind in names.items()))
        self._database.executemany(_ADD_PRINTING, (_printing_row(card_id, each) for each in card.printings))
        if card.layout in TWO_SIDED and not card.is_token:
            self._drop_lone_sides(card, card_id)
        return card_id, not known, outranked

    def _drop_lone_sides(self, card: CardRecord, card_id: int | None) -> None:
        """An earlier import may have made each side a card of the same set, whose name would hide this one."""
        whole = {"id": card_id, "identity": _identity(card), "sketch": int(Authority.SKETCH)}
        for face in card.faces:
            for side in self._database.execute(_LONE_SIDES, {**whole, "side": name_key(face.name)}).fetchall():
                for table, column in (("names", "card"), ("printings", "card"), ("cards", "id")):
                    self._database.execute(f"DELETE FROM {table} WHERE {column} = ?", side)

    def add_set(self, item: SetItem) -> None:
        record = item.set
        date = record.release_date.isoformat() if record.release_date else None
        self._database.execute(
            _MENTION_SET if item.in_passing else _ADD_SET,
            (
                record.code,
                record.name,
                name_key(record.name),
                record.type,
                record.block,
                date,
                item.online_code,
            ),
        )

    def totals(self) -> tuple[int, int, int]:
        """How many cards, tokens and sets the index holds."""
        cards, tokens, sets = self._database.execute(
            "SELECT total(NOT is_token), total(is_token), (SELECT count(*) FROM sets) FROM cards"
        ).fetchone()
        return int(cards), int(tokens), sets


@contextmanager
def writing_index() -> Iterator[IndexWriter]:
    """One transaction: if anything fails, or the process dies, the index is as it was."""
    path = index_path()
    make_folder(path.parent)
    with plain_errors(path), closing(sqlite3.connect(path, isolation_level=None)) as database:
        has_tables(database, path)  # Refuses a later release's file before anything touches it.
        database.execute("PRAGMA cache_size = -16000")  # In KiB. The rest spills to disk.
        with _readable_meanwhile(database):
            database.execute("BEGIN IMMEDIATE")
            if not has_tables(database, path):
                for table in TABLES:
                    database.execute(table)
            if not has_look_ups(database):
                database.execute(f"PRAGMA user_version = {FORMAT_WITHOUT_LOOK_UPS}")
            database.execute("INSERT OR REPLACE INTO about VALUES ('release', ?)", (version("rulewright"),))
            yield IndexWriter(database)
            database.execute(_DROP_VAGUE_PRINTINGS)
            database.execute("COMMIT")


@contextmanager
def _readable_meanwhile(database: sqlite3.Connection) -> Iterator[None]:
    """A game can read during an import. Afterwards the index is one plain file, which opens in a read-only folder."""
    database.execute("PRAGMA journal_mode = WAL")
    try:
        yield
    finally:
        # While a game has it open, the way back is left to the next import.
        with suppress(sqlite3.OperationalError):
            database.rollback()
            database.execute("PRAGMA busy_timeout = 0")
            database.execute("PRAGMA journal_mode = DELETE")


def _identity(card: CardRecord) -> str:
    """A card is known by its name, but many different tokens are called Soldier."""
    if not card.is_token:
        return name_key(card.name)
    front = card.faces[0]
    parts = (card.name, front.type_line, *front.colours, front.power, front.toughness, front.text)
    return "\n".join(name_key(part or "") for part in parts)


def _names(item: CardItem) -> dict[str, NameKind]:
    front, *others = item.card.faces
    names = dict.fromkeys(item.other_names, NameKind.ALTERNATIVE)
    names |= dict.fromkeys((face.name for face in others), NameKind.OTHER_FACE)
    names |= {front.name: NameKind.FRONT_FACE, item.card.name: NameKind.OFFICIAL}
    # Where two spellings share a key, the better kind comes last and stays.
    return {name_key(name): names[name] for name in sorted(names, key=names.__getitem__, reverse=True)}


def _printing_row(card_id: int, printing: Printing) -> tuple[object, ...]:
    return card_id, printing.set_code, printing.number, printing.rarity, printing.in_boosters
