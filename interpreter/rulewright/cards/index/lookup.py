"""Looking up imported cards and sets."""

import datetime
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Self

from rulewright.cards.index.file import LookedUp, has_look_ups, has_tables, index_path, plain_errors, unpack
from rulewright.cards.names import name_key
from rulewright.cards.records import CardRecord, Printing, SetRecord

NO_CARD_DATA = (
    "No card data has been imported. Run `rulewright cards update` to download it from Scryfall, or "
    "`rulewright cards import FILE` with a file from MTGJSON, Scryfall or Cockatrice."
)
SOME_CARD_DATA = (
    "The card data holds only some cards. Run `rulewright cards update` to download them all from Scryfall, or "
    "`rulewright cards import FILE` with a file from MTGJSON, Scryfall or Cockatrice."
)

# No file says that it holds every card. The largest set has a few thousand, and the game over 20,000.
_CARDS_OF_A_FULL_IMPORT = 10_000
_MOST_SUGGESTIONS = 3
_CLOSE_ENOUGH = 75  # Out of 100: one wrong letter in four.

_NAME = attrgetter("name")

_CARDS_CALLED = """
    SELECT cards.id, cards.name, cards.details, cards.authority,
        cards.is_token, names.kind, NOT cards.has_formats
    FROM names JOIN cards ON cards.id = names.card WHERE names.key = ?
    ORDER BY 5, 6, 7, (SELECT count(*) FROM printings WHERE card = cards.id) DESC, cards.id"""
_PRINTINGS_OF = """
    SELECT set_code, number, rarity, in_boosters FROM printings LEFT JOIN sets ON code = set_code
    WHERE card = ?
    ORDER BY release_date IS NULL, release_date, set_code, CAST(number AS INTEGER), number"""
_CARDS_NUMBERED = """
    SELECT DISTINCT id, details, authority FROM printings JOIN cards ON id = card
    WHERE set_code = ? AND number != '' AND ltrim(lower(number), '0') = ltrim(lower(?), '0')"""
_SETS = "SELECT code, name, type, block, release_date FROM sets"


class _Match(NamedTuple):
    id: int
    name: str
    details: str
    authority: int


class CardIndex:
    """Everything that has been imported, or looked up by name. Each process opens its own."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database = database
        self._path = path

    @classmethod
    def open(cls) -> Self | None:
        """The user's index, or None when no card has been imported or looked up."""
        path = index_path()
        if not path.is_file():
            return None
        with plain_errors(path), ExitStack() as unless_used:
            database = sqlite3.connect(path, check_same_thread=False)
            unless_used.callback(database.close)
            if not has_tables(database, path):
                return None
            if not (has_look_ups(database) or database.execute("SELECT 1 FROM cards").fetchone()):
                return None
            unless_used.pop_all()
        return cls(database, path)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @cached_property
    def is_partial(self) -> bool:
        """From the first look-up by name until a full import."""
        return self._has_look_ups and self.imported_cards() < _CARDS_OF_A_FULL_IMPORT

    def imported_cards(self) -> int:
        """How many came from files."""
        return int(self._rows(f"SELECT count(*) FROM cards WHERE {self._not_looked_up('id', LookedUp.CARD)}")[0][0])

    def rules_out(self, name: str) -> bool:
        """Whether a name that `find` does not give can be said to be no card's."""
        return not self.is_partial or self.looked_up_at(LookedUp.NAME, name_key(name)) is not None

    def looked_up_at(self, what: LookedUp, key: str = "") -> float | None:
        query = "SELECT time FROM looked_up WHERE what = ? AND key = ?"
        rows = self._rows(query, str(what), key) if self._has_look_ups else []
        return rows[0][0] if rows else None

    def find(self, name: str) -> CardRecord | None:
        """The card with this name, face or alternative name. None if there is none, or no telling which."""
        match = self._sole_match(name)
        return self._card(match.id, match.details, match.authority) if match else None

    def official_name(self, name: str) -> str | None:
        """The name of the card that `find` would give, without the work of loading it."""
        match = self._sole_match(name)
        return match.name if match else None

    def find_printing(self, set_code: str, number: str) -> CardRecord | None:
        """The card with this collector number in a set. None if there is none, or no telling which."""
        rows = self._rows(_CARDS_NUMBERED, set_code, number)
        return self._card(*rows[0]) if len(rows) == 1 else None

    def suggest(self, name: str) -> list[str]:
        """The official names that a name may have been meant for, the likeliest first."""
        from rapidfuzz import fuzz, process

        key = name_key(name)
        if not key:
            return []
        close = process.extract(key, self._keys, scorer=fuzz.ratio, score_cutoff=_CLOSE_ENOUGH, limit=10)
        # People shorten a legend to what comes before its comma.
        shortened = [other for other in self._keys if other.startswith(f"{key},")]
        keys = [key, *shortened, *(other for other, _, _ in close)]
        names = dict.fromkeys(match.name for other in keys for match in self._best_matches(other))
        return list(names)[:_MOST_SUGGESTIONS]

    def card_names(self) -> list[str]:
        return [name for (name,) in self._rows("SELECT DISTINCT name FROM cards WHERE NOT is_token")]

    def all_cards(self, *, with_tokens: bool = False) -> Iterator[CardRecord]:
        """Without those that were looked up, which are no fair sample to draw from."""
        return self._cards_where("is_token <= ?", with_tokens)

    def distinct_cards(self) -> Iterator[CardRecord]:
        """Every card but tokens. Of several with one name, the one that `find` gives."""
        for _, namesakes in groupby(sorted(self.all_cards(), key=_NAME), _NAME):
            card, *others = namesakes
            yield (self.find(card.name) or card) if others else card

    def cards_in_sets(self, codes: Iterable[str], *, with_tokens: bool = False) -> Iterator[CardRecord]:
        """Each card imported in any of the sets, once, by name, with all its printings."""
        sets = f"SELECT value FROM json_each(?) WHERE {self._not_looked_up('value', LookedUp.SET)}"
        return self._cards_where(
            f"is_token <= ? AND id IN (SELECT card FROM printings WHERE set_code IN ({sets}))",
            with_tokens,
            json.dumps([code.upper() for code in codes]),
        )

    def find_set(self, code_or_name: str) -> SetRecord | None:
        """A set by its code, its name, or the code that Arena and Magic Online give it."""
        key = name_key(code_or_name)
        for column, value in (("code", key.upper()), ("key", key), ("online_code", key.upper())):
            for row in self._rows(f"{_SETS} WHERE {column} = ? ORDER BY code", value):
                return _set_record(*row)
        return None

    def sets(self) -> list[SetRecord]:
        """Every set, the oldest first."""
        rows = self._rows(f"{_SETS} ORDER BY release_date IS NULL, release_date, code")
        return [_set_record(*row) for row in rows]

    @cached_property
    def _has_look_ups(self) -> bool:
        with plain_errors(self._path):
            return has_look_ups(self._database)

    def _not_looked_up(self, column: str, what: LookedUp) -> str:
        keys = f"SELECT key FROM looked_up WHERE what = '{what}'"
        return f"CAST({column} AS TEXT) NOT IN ({keys})" if self._has_look_ups else "1"

    @cached_property
    def _keys(self) -> list[str]:
        return [key for (key,) in self._rows("SELECT DISTINCT key FROM names")]

    def _sole_match(self, name: str) -> _Match | None:
        best = self._best_matches(name_key(name))
        return best[0] if len({match.name for match in best}) == 1 else None

    def _best_matches(self, key: str) -> list[_Match]:
        """Cards outrank tokens, whole names outrank faces, and tournament cards outrank joke ones."""
        rows = self._rows(_CARDS_CALLED, key)
        return [_Match(*row[:4]) for row in rows if row[4:] == rows[0][4:]]

    def _cards_where(self, condition: str, *values: object) -> Iterator[CardRecord]:
        condition += f" AND {self._not_looked_up('id', LookedUp.CARD)}"
        query = f"SELECT id, details, authority FROM cards WHERE {condition} ORDER BY identity, id"
        with plain_errors(self._path):
            for row in self._database.execute(query, values):
                yield self._card(*row)

    def _card(self, card_id: int, details: str, authority: int) -> CardRecord:
        printings = tuple(
            Printing(code, number, rarity, None if in_boosters is None else bool(in_boosters))
            for code, number, rarity, in_boosters in self._rows(_PRINTINGS_OF, card_id)
        )
        with plain_errors(self._path):
            return unpack(details, authority, printings)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with plain_errors(self._path):
            try:
                return self._database.execute(query, values).fetchall()
            except UnicodeEncodeError:  # Undecodable bytes from a command line are nothing's name.
                return []


def _set_record(code: str, name: str, type: str | None, block: str | None, date: str | None) -> SetRecord:
    return SetRecord(code, name, type, block, datetime.date.fromisoformat(date) if date else None)
