"""Saves from every released format, which each later release must open and play on. Never edit or remake one."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.packs.sources import bundled_names, find_sources
from rulewright.runtime.asking import bot_answer
from rulewright.runtime.game import state_as_json
from rulewright.runtime.phases import running
from rulewright.saves.format import FORMAT
from rulewright.saves.former_names import CannotResume
from rulewright.saves.session import Session
from rulewright.simulation.bots import strategy_named

HERE = Path(__file__).parent
FIXTURES = sorted(HERE.glob("fixtures/*/*.save"))
IN_A_FIGHT = {"arena", "planescrawler", "planeswalker", "tower-defense"}
# Their game ends with the fight, so nothing is left to upgrade.
ONE_FIGHT = {"arena"}


def facts_of(session):
    options = [option.key for option in session.question.options] if session.question else []
    return {"answers": session.machine.answers, "options": options, "state": state_as_json(session.machine)}


def play_on(session, answers):
    strategy = strategy_named(session.program.rules, None)
    for _ in range(answers):
        session.reply(bot_answer(session.machine, session.machine.pending, strategy))


def is_fighting(session):
    return any(phase.name in ("Magic Game", "Magic Turn") for phase in running(session.machine.stack))


def lost(old, new, path="state"):
    """Where a value of the old state is missing from the new one, or differs. The new one may have more."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [each for key in old for each in lost(old[key], new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [each for at, pair in enumerate(zip(old, new, strict=True)) for each in lost(*pair, f"{path}[{at}]")]
    return [] if old == new else [path]


def upgrade_with_nothing_lost(session, today):
    for _ in range(60):
        before = state_as_json(session.machine)
        try:
            if session.upgrade() is not None:
                break
        except CannotResume:
            # Where the step under way has gone, players are told to play on past it.
            session.plan_upgrade(today, {})
        play_on(session, 1)
    assert not session.edition.differs_from(today), "today's rules do not take this game"
    assert lost(before, state_as_json(session.machine)) == []
    play_on(session, 3)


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
        session.plan_upgrade(today, {})
        was_fighting, fought_on = is_fighting(session), 0
        while is_fighting(session):
            assert session.upgrade() is None and "is waiting" in session.upgrade_delay
            play_on(session, 1)
            fought_on += 1
            assert fought_on < 2000, "the fight does not end"
        assert was_fighting == (fixture.stem in IN_A_FIGHT)
        if fixture.stem in ONE_FIGHT:
            assert session.machine.over and session.upgrade() is None
        else:
            upgrade_with_nothing_lost(session, today)
        before = facts_of(session)
        session.reload()
        assert facts_of(session) == before

        session.undo(session.file.last_number - moves + facts["undo"])
        assert facts_of(session) == facts["then"]
        play_on(session, 5)
        assert session.machine.answers == facts["then"]["answers"] + 5
