"""The SQLite file of one game. It may have come from anyone, so all that is read from it is checked."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from rulewright.saves import format as f
from rulewright.saves.errors import Damaged, Malformed, NotSaved, Overtaken, SaveError
from rulewright.saves.format import Checkpoint, Line
from rulewright.saves.places import SUFFIX
from rulewright.saves.storing import write_last_good, write_new

SQLITE_MARK = b"SQLite format 3\0"
_JOURNAL_MARK = bytes.fromhex("d9d505f920a163d7")
_SECONDS_TO_WAIT = 5
_SCHEMA = [f"CREATE TABLE {name} ({columns})" for name, columns in f.TABLES.items()]


def is_save(path: Path) -> bool:
    """Whether it is meant as one. It may yet prove to be damaged."""
    try:
        return path.is_file() and (path.suffix.lower() == SUFFIX or _starts_as_a_database(path))
    except OSError:
        return False


def _starts_as_a_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SQLITE_MARK)) == SQLITE_MARK


def _names_another_file(journal: Path) -> bool:
    """SQLite deletes the file that is named at the end of a rollback journal. Ours never name one."""
    if not journal.is_file():
        return False
    try:
        with journal.open("rb") as file:
            file.seek(max(0, file.seek(0, 2) - len(_JOURNAL_MARK)))
            return file.read() == _JOURNAL_MARK
    except (FileNotFoundError, PermissionError):  # Another program is committing.
        return False


def _text(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"))
    if len(text) > f.MOST_BYTES:
        raise NotSaved(f"That would put more than {f.MOST_BYTES:,} bytes in one part of the save, which is too much.")
    return text


def _packed(value: Any) -> bytes:
    return zlib.compress(_text(value).encode(), 3)


def _require(value: Any, shape: Any, *where: str | int) -> None:
    # A command that reads no save need not wait for cattrs.
    from rulewright.saves.shapes import require

    require(value, shape, *where)


def _read(cell: Any, shape: Any, *where: str | int) -> Any:
    """A blob is JSON under zlib, and text is plain JSON."""
    try:
        if isinstance(cell, bytes):
            unpacker = zlib.decompressobj()
            cell = unpacker.decompress(cell, f.MOST_BYTES + 1)
            if not unpacker.eof:
                raise Malformed("this is cut short, or far too large", *where)
        value = json.loads(cell)
    except (zlib.error, ValueError, TypeError, RecursionError):
        raise Malformed("this cannot be read", *where) from None
    _require(value, shape, *where)
    return value


# A table reads its last lines again after every answer.
@lru_cache(maxsize=64)
def _line(table: str, number: Any, kind: Any, *cells: Any) -> Line:
    line = Line(number, kind, *(_read(cell, Any, table, number) for cell in cells))
    _require(line._asdict(), f.StoredLine, table, number)
    return line


class SaveFile:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._db = connection
        # As this program last read or wrote it. The file may have gone further.
        self.revision = 0

    @classmethod
    def create(cls, path: Path) -> SaveFile:
        """An empty save in memory. Nothing is on disk until `store`, so a failed start leaves no file."""
        connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        marks = [f"pragma application_id = {f.APPLICATION}", f"pragma user_version = {f.FORMAT}"]
        connection.executescript(";".join([*marks, *_SCHEMA]))
        return cls(path, connection)

    @classmethod
    def open(cls, path: Path) -> SaveFile:
        try:
            if not path.is_file():
                raise SaveError(f"{path} is a folder, not a save." if path.is_dir() else f"There is no save at {path}.")
            if not _starts_as_a_database(path):
                raise Damaged(path, "is not a Rulewright save")
            if _names_another_file(Path(f"{path.resolve()}-journal")):
                raise SaveError(f"{path}-journal was not written by Rulewright. Move it away, and try again.")
        except OSError as error:
            raise SaveError(f"Cannot read {path}: {error.strerror}.") from None
        with _worded(path):
            connection = sqlite3.connect(
                path.absolute(), isolation_level=None, timeout=_SECONDS_TO_WAIT, check_same_thread=False
            )
        file = cls(path, connection)
        try:
            file._examine()
            file._wait_for_the_disk()
        except BaseException:
            file.close()
            raise
        return file

    def _examine(self) -> None:
        self._db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 4 * f.MOST_BYTES)
        with self.reading():
            self._db.execute("pragma trusted_schema = off")
            self._db.execute("pragma cell_size_check = on")
            if self._one("pragma application_id") != f.APPLICATION:
                raise Damaged(self.path, "is not a Rulewright save")
            f.refuse_if_newer(self.path, self._one("pragma user_version"))
            # A trigger, a view or a computed column would be a stranger's code.
            schema = {sql for (sql,) in self._db.execute("select sql from sqlite_master where sql is not null")}
            if schema != set(_SCHEMA):
                raise Malformed("its tables are not those of a save")
            # SQLite itself would make up the last page with zeros.
            is_short = self.path.stat().st_size < self._one("pragma page_count") * self._one("pragma page_size")
            if is_short or self._one("pragma quick_check") != "ok":
                raise Damaged(self.path)
            self.revision = self.about("revision")

    def in_memory(self, path: Path) -> SaveFile:
        """A copy, to `store` at another path."""
        copy = SaveFile.create(path)
        with self.reading():
            copy.revision = self.about("revision")
            self._db.backup(copy._db)
            if copy._one("pragma quick_check") != "ok":
                raise Damaged(self.path)
        return copy

    def as_bytes(self) -> bytes:
        return self._db.serialize()

    def store(self) -> None:
        """Put a save that is in memory on disk, where there must be no file yet."""
        write_new(self.path, self.as_bytes())
        self._db.close()
        self._db = SaveFile.open(self.path)._db

    def keep_copy(self) -> None:
        copy = self.in_memory(self.path)
        try:
            write_last_good(self.path, copy.as_bytes())
        finally:
            copy.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def hurrying(self) -> Iterator[None]:
        """Do not wait for the disk. Each commit still survives a kill, but a power cut could spoil the whole file."""
        self._one("pragma synchronous = off")
        try:
            yield
        finally:
            self._wait_for_the_disk()

    def _wait_for_the_disk(self) -> None:
        # A commit is the deletion of the rollback journal, which only "extra" waits for. macOS needs the second.
        self._one("pragma synchronous = extra")
        self._one("pragma fullfsync = on")

    def _one(self, query: str, *values: object) -> Any:
        with _worded(self.path):
            row = self._db.execute(query, values).fetchone()
        return row and row[0]

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with _worded(self.path):
            try:
                self._db.execute(begin)
                yield
                self._db.execute("commit")
            finally:
                if self._db.in_transaction:
                    self._db.execute("rollback")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """No other program can write between the reads inside it."""
        with self._transaction("begin"):
            yield

    @contextmanager
    def changing(self, is_a_move: bool = True) -> Iterator[None]:
        """One transaction, which is refused if another program has moved since this one last looked."""
        with self._transaction("begin immediate"):
            if self.is_overtaken():
                raise Overtaken(f"Another program has played on in {self.path}, so that was not counted.")
            yield
            self.set_about("revision", self.revision + is_a_move)
        self.revision += is_a_move

    def is_overtaken(self) -> bool:
        return bool(self.about("revision") != self.revision)

    def about(self, key: str) -> Any:
        with _worded(self.path):
            return _read(
                self._one("select value from about where key = ?", key), f.About.__annotations__[key], "about", key
            )

    def set_about(self, key: str, value: Any) -> None:
        self._db.execute("replace into about values (?, ?)", (key, _text(value)))

    def add_rules(self, content: dict[str, Any]) -> int:
        return self._db.execute("insert into rules values (null, ?)", (_packed(content),)).lastrowid or 0

    def rules_numbers(self) -> list[int]:
        with _worded(self.path):
            return [number for (number,) in self._db.execute("select id from rules order by id")]

    def rules(self, number: int) -> dict[str, Any]:
        with _worded(self.path):
            return dict(_read(self._one("select content from rules where id = ?", number), f.Rules, "rules", number))

    def lookups(self, rules: int) -> dict[tuple[str, str], Any]:
        """Each reply is still packed, for `reply_in` to read if it is wanted."""
        with _worded(self.path):
            rows = self._db.execute("select asked, reply from lookups where rules = ? order by asked", (rules,))
            return {tuple(_read(asked, f.Asked, "lookups")): reply for asked, reply in rows}

    def reply_in(self, packed: Any) -> Any:
        with _worded(self.path):
            return _read(packed, Any, "lookups")

    def add_lookups(self, rules: int, replies: dict[tuple[str, str], Any]) -> None:
        rows = [(rules, _text(asked), _packed(reply)) for asked, reply in replies.items()]
        self._db.executemany("replace into lookups values (?, ?, ?)", rows)

    def append(self, line: Line, undone: bool = False) -> None:
        query = f"insert into {'undone' if undone else 'journal'} values (?, ?, ?, ?, ?, ?)"
        self._db.execute(query, (*line[:2], *map(_text, line[2:])))

    def lines(self, after: int = -1, upto: int = f.COUNT[-1]) -> list[Line]:
        with _worded(self.path):
            query = "select * from journal where number > ? and number <= ? order by number"
            return [_line("journal", *row) for row in self._db.execute(query, (after, upto)).fetchall()]

    def undone_lines(self) -> list[Line]:
        with _worded(self.path):
            return [_line("undone", *row) for row in self._db.execute("select * from undone order by rowid").fetchall()]

    @property
    def last_number(self) -> int:
        return int(self._one("select max(number) from journal") or 0)

    @property
    def moves(self) -> int:
        return int(self._one("select count(*) from journal where kind not in ('start', 'resume')"))

    def cut_from(self, number: int) -> None:
        """Undo. The lines that are taken back stay in the file, apart from the journal."""
        self._db.execute("insert into undone select * from journal where number >= ?", (number,))
        for table in ("journal", "checkpoints"):
            self._db.execute(f"delete from {table} where number >= ?", (number,))

    def cut_unreadable(self) -> int:
        """Delete the journal from its first missing or unreadable line. Gives the number of the last that is left."""
        last = -1
        with self.changing():
            with suppress(Damaged):
                while self.lines(last, last + 1):
                    last += 1
            if last < 0:
                raise Damaged(self.path)
            self._db.execute("delete from journal where number not between 0 and ?", (last,))
        return last

    def undoable(self, count: int) -> list[int]:
        with _worded(self.path):
            query = "select number from journal where kind not in ('start', 'resume') order by number desc limit ?"
            return [number for (number,) in self._db.execute(query, (min(count, 2**31),))]

    def add_checkpoint(self, checkpoint: Checkpoint) -> None:
        self._db.execute("replace into checkpoints values (?, ?, ?)", (*checkpoint[:2], _packed(checkpoint.state)))

    def checkpoint_numbers(self) -> list[int]:
        with _worded(self.path):
            return [number for (number,) in self._db.execute("select number from checkpoints order by number")]

    def checkpoint(self, upto: int) -> Checkpoint | None:
        """The last one at or before a line."""
        with _worded(self.path):
            query = "select * from checkpoints where number <= ? order by number desc limit 1"
            if (row := self._db.execute(query, (upto,)).fetchone()) is None:
                return None
            _require(row[1], f.Count, "checkpoints", row[0], "rules")
            return Checkpoint(row[0], row[1], _read(row[2], f.State, "checkpoints", row[0]))

    def drop_checkpoint(self, number: int, even_after_an_upgrade: bool = False) -> None:
        """No replay can cross an upgrade, so the checkpoint after one is needed."""
        if even_after_an_upgrade or self._one("select kind from journal where number = ?", number) != "upgrade":
            self._db.execute("delete from checkpoints where number = ?", (number,))


@contextmanager
def _worded(path: Path) -> Iterator[None]:
    try:
        yield
    except Malformed as error:
        raise Damaged(path, why=str(error), is_readable=error.where[:1] in (["checkpoints"], ["journal"])) from None
    except UnicodeDecodeError:  # SQLite's complaint quotes a table's name, which is not text.
        raise Damaged(path) from None
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.Error as error:
        raise _explained(path, getattr(error, "sqlite_errorname", "")) from None


def _explained(path: Path, code: str) -> SaveError:
    kept = "It is as it was after the last answer."
    match code.split("_")[1:]:
        case ["BUSY" | "LOCKED", *_]:
            return NotSaved(f"Another program is using {path}. Close it, and try again.")
        case ["FULL"]:
            return NotSaved(f"Cannot save to {path}: the disk is full. {kept} Free some space, and try again.")
        case ["READONLY", "DBMOVED"]:
            return SaveError(f"{path} has been moved, replaced or deleted during play, so that was not saved.")
        case ["READONLY" | "CANTOPEN" | "PERM", *_]:
            advice = "Copy it to a folder of your own, and play it there."
            return NotSaved(f"Cannot save to {path}: it or its folder is read-only. {kept} {advice}")
        case ["IOERR", *rest] if rest not in (["SHORT", "READ"], ["CORRUPTFS"]):
            return NotSaved(f"Cannot save to {path}: the disk is full, or has failed. {kept} Check it, and try again.")
    return Damaged(path)
