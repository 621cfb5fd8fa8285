"""The SQLite file behind the card index: its place, its tables and its format version.

A format is these tables, the JSON that `pack` writes, and the keys that `name_key` gives. A change to any of
them needs a new version, and a way to read the old. Format 2 only adds fields to the JSON, so it may hold cards
as format 1 packed them. Format 3 only adds the table `looked_up`, and an index stays in format 2 until it needs that.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Any

import attrs

from rulewright.cards.records import CardRecord, Face, Printing
from rulewright.cards.sources.items import Authority
from rulewright.support.errors import RulewrightError
from rulewright.support.folders import data_folder

FORMAT_VERSION = 3
FORMAT_WITHOUT_LOOK_UPS = 2
_DAMAGED = "It is damaged: delete it and import the cards again."

TABLES = (
    # Every format keeps this table, so that an earlier release can say which one it needs.
    "CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE cards (
        id INTEGER PRIMARY KEY, identity TEXT NOT NULL, oracle_id TEXT, name TEXT NOT NULL,
        is_token INTEGER NOT NULL, has_formats INTEGER NOT NULL, authority INTEGER NOT NULL,
        details TEXT NOT NULL)""",
    "CREATE INDEX cards_by_identity ON cards (identity)",
    """CREATE TABLE names (
        key TEXT, card INTEGER, kind INTEGER NOT NULL, PRIMARY KEY (key, card)) WITHOUT ROWID""",
    """CREATE TABLE printings (
        card INTEGER, set_code TEXT, number TEXT, rarity TEXT, in_boosters INTEGER,
        PRIMARY KEY (card, set_code, number)) WITHOUT ROWID""",
    "CREATE INDEX printings_by_set ON printings (set_code)",
    """CREATE TABLE sets (
        code TEXT PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL, type TEXT, block TEXT,
        release_date TEXT, online_code TEXT)""",
)
LOOK_UPS_TABLE = """CREATE TABLE looked_up (
    what TEXT, key TEXT, time REAL NOT NULL, PRIMARY KEY (what, key)) WITHOUT ROWID"""


class LookedUp(StrEnum):
    """What a row of `looked_up` is about."""

    CARD = "card"  # By its id: no file has given it.
    SET = "set"  # By its code: no file has given any of its cards, so only a few are here.
    NAME = "name"  # By its key: it was asked for, so if no card has it, none does.
    LINE = "line"  # A name with its set and number, which need not be asked for again yet.
    EVERY_SET = "every set"  # The list of them.


class NameKind(IntEnum):
    """How a name belongs to a card. When cards share a name, the lowest wins."""

    OFFICIAL = 0
    FRONT_FACE = 1
    OTHER_FACE = 2
    ALTERNATIVE = 3


def index_path() -> Path:
    return data_folder() / "cards.sqlite"


def has_tables(database: sqlite3.Connection, path: Path) -> bool:
    """False until an import has finished. A later release's file is refused."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        writer = "a later Rulewright"
        with suppress(sqlite3.DatabaseError):
            for (release,) in database.execute("SELECT value FROM about WHERE key = 'release'"):
                writer = f"Rulewright {release}"
        raise RulewrightError(
            f"{path} is a card index in format {version}, written by {writer}, and this one reads format "
            f"{FORMAT_VERSION}. Upgrade Rulewright, or delete that file and import the cards again."
        )
    return bool(version)


def has_look_ups(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_WITHOUT_LOOK_UPS)


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's failures into messages that say what to do."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith("SQLITE_BUSY"):
            remedy = "Another import is running; try again when it has finished."
        elif not code or code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
            remedy = _DAMAGED
        else:
            remedy = "Check that its folder can be written to and that the disk has room."
        raise RulewrightError(f"Cannot use the card index {path}: {error}. {remedy}") from error


def pack(card: CardRecord) -> str:
    """A card as JSON, without its printings, which have a table of their own."""
    details = attrs.asdict(card, recurse=False)
    del details["printings"]
    details["faces"] = [attrs.asdict(face, recurse=False) for face in card.faces]
    return json.dumps(details, separators=(",", ":"))


def unpack(packed: str, authority: int, printings: tuple[Printing, ...]) -> CardRecord:
    try:
        details = _with_tuples(json.loads(packed))
        # Format 1 did not say, but only Cockatrice files are often silent about formats.
        details.setdefault("legalities_known", bool(details["legalities"]) or authority != Authority.SKETCH)
        details["faces"] = tuple(Face(**_with_tuples(face)) for face in details["faces"])
        return CardRecord(**details, printings=printings)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise sqlite3.DatabaseError("a card cannot be read") from error


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
