"""Getting the card data, whole or by name, and finding names as they are typed."""

from __future__ import annotations

import threading
from functools import cached_property

from rulewright.cards.index.lookup import CardIndex
from rulewright.cards.scryfall_api import ScryfallApi
from rulewright.compiler.program import Program
from rulewright.support.english import counted, fold
from rulewright.support.errors import RulewrightError

_MOST_NAMES = 12


class CardData:
    def __init__(self, scryfall: str) -> None:
        self.scryfall = scryfall
        self.api = ScryfallApi(scryfall)
        self.is_fetching = False
        self.news = ""
        self.failed = False
        self._arrived = False

    def fetch(self) -> None:
        if not self.is_fetching:
            self.is_fetching, self.failed, self.news = True, False, "Asking for the card data…"
            threading.Thread(target=self._fetch, daemon=True).start()

    def _fetch(self) -> None:
        from rulewright.cards.downloading import update_from_scryfall

        def progress(doing: str, done: int, total: int | None) -> None:
            self.news = f"{doing}: {100 * done // total}%" if total else f"{doing}…"

        try:
            report = update_from_scryfall(self.scryfall, progress)
            self.news = " ".join([f"Imported {counted(report.cards, 'card')}.", *report.warnings])
            self.note_arrival()
        except RulewrightError as error:
            self.news, self.failed = str(error), True
        finally:
            self.is_fetching = False

    def note_arrival(self) -> None:
        self._arrived = True

    def has_just_arrived(self) -> bool:
        arrived = self._arrived
        if arrived:
            self._arrived = False
            vars(self).pop("_names", None)
        return arrived

    @property
    def is_present(self) -> bool:
        index = CardIndex.open()
        if index is not None:
            index.close()
        return index is not None

    @property
    def is_partial(self) -> bool:
        index = CardIndex.open()
        if index is None:
            return False
        with index:
            return index.is_partial

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        index = CardIndex.open()
        if index is None:
            return []
        with index:
            return [(fold(name), name) for name in index.card_names()]

    def names(self, program: Program, kind_name: str, typed: str) -> list[str]:
        """Those that start with what is typed, then those that hold it, or else those that come near."""
        kind, wanted = program.rules.kinds.get(kind_name), fold(typed)
        if kind is None or not wanted:
            return []
        known = [(fold(entry.name), entry.name) for entry in kind.entries]
        like = program.entries.names_like
        if kind.source == "card":
            known += self._names
        elif kind.source:
            known = [(fold(name), name) for name in like(kind, typed)]
        found = sorted((not key.startswith(wanted), len(key), name) for key, name in known if wanted in key)
        names = [name for _, _, name in found[: 2 * _MOST_NAMES]]
        if not names and kind.source == "card":
            names = like(kind, typed)[len(kind.entries) :]
        return list(dict.fromkeys(names))[:_MOST_NAMES]
