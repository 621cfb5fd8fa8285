"""The SQLite file of one game."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from rulewright.support.errors import RulewrightError

FORMAT = 1
_APPLICATION = int.from_bytes(b"RuWr", "big")
_SQLITE_MARK = b"SQLite format 3\0"
_SCHEMA = """
create table about (key text primary key, value text not null);
create table rules (id integer primary key, sources blob not null, settings text not null);
create table lookups (rules integer, question text, argument text, reply blob, primary key (rules, question, argument));
create table journal (number integer primary key, kind text not null, value text not null, chance text not null,
                      log text not null);
create table checkpoints (number integer primary key, rules integer not null, state blob not null);
create table undone (number integer, kind text, value text, chance text, log text);
"""


class SaveError(RulewrightError):
    pass


class Line(NamedTuple):
    """One line of the journal. `kind` is "start", "answer", "correction", "resume" or "upgrade"."""

    number: int
    kind: str
    value: Any
    chance: list[Any]
    log: list[list[str]]


def is_save(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE_MARK)) == _SQLITE_MARK
    except OSError:
        return False


def _packed(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 3)


def _unpacked(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


class SaveFile:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._db = connection
        # As this program last read or wrote it. The file may have gone further.
        self.revision = 0

    @classmethod
    def create(cls, path: Path) -> SaveFile:
        """An empty save in memory. Nothing is on disk until `store`, so a failed start leaves no file."""
        connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.executescript(f"pragma application_id = {_APPLICATION}; pragma user_version = {FORMAT};{_SCHEMA}")
        connection.execute("insert into about values ('revision', '0')")
        return cls(path, connection)

    def store(self) -> None:
        from rulewright.support.files import write_whole

        if self.path.exists():
            raise SaveError(f"{self.path} already exists, and has been left as it is.")
        write_whole(self.path, self._db.serialize())
        self._db.close()
        self._db = SaveFile.open(self.path)._db

    @classmethod
    def open(cls, path: Path) -> SaveFile:
        foreign = SaveError(
            f"{path} is not a Rulewright save, and has been left as it is. Give another name to --save."
        )
        if not is_save(path):
            raise foreign
        with _worded(path):
            file = cls(path, sqlite3.connect(path, isolation_level=None, timeout=5, check_same_thread=False))
            file._db.execute("pragma trusted_schema = off")
            if file._one("pragma application_id") != _APPLICATION:
                raise foreign
            if (version := file._one("pragma user_version")) > FORMAT:
                raise SaveError(
                    f"{path} is in save format {version}, and this Rulewright reads up to {FORMAT}. "
                    "Install a newer one."
                )
            if file._one("pragma quick_check") != "ok":
                raise sqlite3.DatabaseError
            file.revision = file.about("revision")
        return file

    def close(self) -> None:
        self._db.close()

    def hurry(self) -> None:
        """Do not wait for the disk. Each commit still survives the program being killed."""
        self._db.execute("pragma synchronous = off")

    def _one(self, query: str, *values: object) -> Any:
        with _worded(self.path):
            row = self._db.execute(query, values).fetchone()
        return row and row[0]

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One transaction, which is refused if another program has written since this one last looked."""
        with _worded(self.path):
            self._db.execute("begin immediate")
            try:
                if self.about("revision") != self.revision:
                    raise SaveError(f"Another program is playing {self.path}. Close one of the two, and open it again.")
                yield
                self.set_about("revision", self.revision + 1)
                self._db.execute("commit")
            except BaseException:
                if self._db.in_transaction:
                    self._db.execute("rollback")
                raise
            self.revision += 1

    def about(self, key: str) -> Any:
        with _worded(self.path):
            return json.loads(self._one("select value from about where key = ?", key) or "null")

    def set_about(self, key: str, value: Any) -> None:
        self._db.execute("replace into about values (?, ?)", (key, json.dumps(value)))

    def add_rules(self, sources: dict[str, Any], settings: dict[str, str]) -> int:
        added = self._db.execute("insert into rules values (null, ?, ?)", (_packed(sources), json.dumps(settings)))
        return added.lastrowid or 0

    def rules(self, number: int) -> tuple[dict[str, Any], dict[str, str]]:
        with _worded(self.path):
            sources, settings = self._db.execute(
                "select sources, settings from rules where id = ?", (number,)
            ).fetchone()
            return _unpacked(sources), json.loads(settings)

    def lookups(self, rules: int) -> dict[tuple[str, str], Any]:
        with _worded(self.path):
            rows = self._db.execute("select question, argument, reply from lookups where rules = ?", (rules,))
            return {(question, argument): _unpacked(reply) for question, argument, reply in rows}

    def add_lookups(self, rules: int, replies: dict[tuple[str, str], Any]) -> None:
        rows = [(rules, *asked, _packed(reply)) for asked, reply in replies.items()]
        self._db.executemany("replace into lookups values (?, ?, ?, ?)", rows)

    def append(self, line: Line) -> None:
        self._db.execute("insert into journal values (?, ?, ?, ?, ?)", (*line[:2], *map(json.dumps, line[2:])))

    def lines(self, after: int = -1) -> list[Line]:
        with _worded(self.path):
            rows = self._db.execute("select * from journal where number > ? order by number", (after,))
            return [Line(number, kind, *map(json.loads, rest)) for number, kind, *rest in rows]

    @property
    def last_number(self) -> int:
        return int(self._one("select max(number) from journal") or 0)

    def cut_from(self, number: int) -> None:
        """Undo. The lines that are taken back stay in the file, apart from the journal."""
        self._db.execute("insert into undone select * from journal where number >= ?", (number,))
        for table in ("journal", "checkpoints"):
            self._db.execute(f"delete from {table} where number >= ?", (number,))

    def undoable(self, count: int) -> list[int]:
        with _worded(self.path):
            query = "select number from journal where kind not in ('start', 'resume') order by number desc limit ?"
            return [number for (number,) in self._db.execute(query, (min(count, 2**31),))]

    def add_checkpoint(self, number: int, rules: int, state: dict[str, Any]) -> None:
        self._db.execute("replace into checkpoints values (?, ?, ?)", (number, rules, _packed(state)))

    def last_checkpoint(self) -> tuple[int, int, dict[str, Any]] | None:
        with _worded(self.path):
            row = self._db.execute("select * from checkpoints order by number desc limit 1").fetchone()
            return (row[0], row[1], _unpacked(row[2])) if row else None


@contextmanager
def _worded(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        if "locked" in str(error):
            raise SaveError(f"Another program is using {path}. Close it, and try again.") from None
        raise SaveError(f"{path} cannot be used ({error}). It is as it was after the last answer.") from None
    except (sqlite3.DatabaseError, zlib.error, json.JSONDecodeError):
        raise SaveError(f"{path} is damaged, and has been left as it is.") from None
