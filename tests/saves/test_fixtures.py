"""Saves from every released format, which each later release must open and play on. Never edit or remake one."""

import json
import shutil
from contextlib import closing, suppress
from pathlib import Path

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.packs.sources import bundled_names, find_sources
from rulewright.runtime.asking import bot_answer
from rulewright.runtime.game import state_as_json
from rulewright.saves.format import FORMAT
from rulewright.saves.former_names import CannotResume
from rulewright.saves.session import Session
from rulewright.simulation.bots import strategy_named

HERE = Path(__file__).parent
FIXTURES = sorted(HERE.glob("fixtures/*/*.save"))


def facts_of(session):
    options = [option.key for option in session.question.options]
    return {"answers": session.machine.answers, "options": options, "state": state_as_json(session.machine)}


def play_on(session, answers):
    strategy = strategy_named(session.program.rules, None)
    for _ in range(answers):
        session.reply(bot_answer(session.machine, session.machine.pending, strategy))


def test_each_variant_has_a_fixture_in_each_format():
    for version in range(1, FORMAT + 1):
        names = {save.stem for save in FIXTURES if save.parent.name == f"format-{version}"}
        assert names >= {"planeswalker", "planescrawler", "arena", "tower-defense", "rhodes-to-glory"}


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_old_save_opens_upgrades_undoes_and_plays_on(fixture, tmp_path):
    facts = json.loads(fixture.with_suffix(".json").read_text(encoding="utf-8"))
    with closing(Session.open(Path(shutil.copy(fixture, tmp_path)), IndexCatalogue())) as session:
        assert facts_of(session) == facts["now"]
        assert session.machine.state.players[0].name == "Ada of the Fixtures"
        moves = session.file.last_number

        today = find_sources(fixture.stem if fixture.stem in bundled_names() else HERE / f"{fixture.stem}.rules")
        old, tries = session.edition, 0
        while session.edition is old:
            tries += 1
            assert tries < 20, "today's rules do not take this game"
            session.plan_upgrade(today, {})
            # Where the step under way has gone, players are told to play on past it.
            with suppress(CannotResume):
                while session.upgrade() is None:
                    play_on(session, 1)
            play_on(session, 3)
        assert not session.edition.differs_from(today)
        before = facts_of(session)
        session.reload()
        assert facts_of(session) == before

        session.undo(session.file.last_number - moves + facts["undo"])
        assert facts_of(session) == facts["then"]
        play_on(session, 5)
        assert session.machine.answers == facts["then"]["answers"] + 5
