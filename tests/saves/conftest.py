from pathlib import Path

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.saves.session import Session
from support import run, write
from trek import RULES


@pytest.fixture
def rules(tmp_path):
    return write(tmp_path / "trek.rules", RULES)


@pytest.fixture
def save(tmp_path):
    return tmp_path / "trek.save"


@pytest.fixture(scope="session")
def hoard(tmp_path_factory):
    """A save with one checkpoint, a journal that goes on after it, and something in every table. Play in a copy."""
    path = tmp_path_factory.mktemp("hoard") / "hoard.save"
    rules = Path(__file__).with_name("hoard.rules")
    run("play", rules, "--save", path, "--seed", 1, "--players", 2, typed="player 1: pray\nrest\n/undo\n")
    session = Session.open(path, IndexCatalogue())
    for answer in ("Strike @2", "Sort @1", ["Rat"], "Boast @1", "Onward"):
        session.answer(answer)
    session.correct("set players[2].share to 5")
    session.file.close()
    return path
