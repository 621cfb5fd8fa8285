import sqlite3
from contextlib import closing

import pytest

from rulewright.cards import CardIndex
from rulewright.cards.importing import import_files


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty data folder for one test."""
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def index_contents(home):
    def index_contents():
        with closing(sqlite3.connect(home / "cards.sqlite")) as database:
            return list(database.iterdump())

    return index_contents


@pytest.fixture
def load(home, tmp_path):
    """Imports content from a file whose name gives nothing away, and returns that file's report."""

    def load(content):
        path = tmp_path / "data.bin"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_files(path).files[0]

    return load


@pytest.fixture
def scryfall_card():
    def scryfall_card(name, **fields):
        return {
            "object": "card",
            "name": name,
            "layout": "normal",
            "type_line": "Instant",
            "mana_cost": "{1}{U}",
            "cmc": 2.0,
            "colors": ["U"],
            "color_identity": ["U"],
            "oracle_text": "Hum a tune.",
            "legalities": {"legacy": "legal", "standard": "not_legal"},
            "set": "tst",
            "set_name": "Test Set",
            "collector_number": "1",
            "rarity": "common",
            "booster": True,
        } | fields

    return scryfall_card


@pytest.fixture(scope="session")
def all_printings(all_printings_home):
    """The report and the index of the one import of the all-printings file."""
    folder, report = all_printings_home
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_HOME", str(folder))
        index = CardIndex.open()
    with index:
        yield report, index


@pytest.fixture
def real_index(all_printings):
    return all_printings[1]
