"""Each real card that counts as automated says its reading back, and can be staged and played."""

import shutil
import zlib

import pytest

from rulewright.authoring.coverage import card_kind, coverage_of
from rulewright.authoring.trying import try_out
from rulewright.cards.importing import import_files
from rulewright.compiler.loading import Chosen
from rulewright.support.errors import RulewrightError

SHARES = 64


@pytest.fixture(scope="module")
def every_card(shared, all_printings_home, tmp_path_factory):
    home = shutil.copytree(all_printings_home[0], tmp_path_factory.mktemp("cards") / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_HOME", str(home))
        import_files(*sorted((shared / "data/newer-cards").iterdir()), shared / "data/cards/cockatrice/DSC.xml")
        program = Chosen("magic", (), {}).load()
        yield program, program.rules.catalogue.ask("card in all", "")


def patterns_of(sense):
    return sense and [form.pattern for form in sense.match.forms]


def faults_of(program, card, coverage):
    for verdict in coverage.verdicts:
        again = program.entries.lines.sense_of(verdict.wording.kind, verdict.reading, verdict.wording.own_name)
        if patterns_of(again) != patterns_of(verdict.line.sense):
            yield f"{card.name}: said back, this reads otherwise: {verdict.reading}"
    try:
        try_out(program, card)
    except RulewrightError as error:
        yield f"{card.name}: {error}"


@pytest.mark.parametrize("share", [0, *(pytest.param(each, marks=pytest.mark.soak) for each in range(1, SHARES))])
def test_automated_cards_read_the_same_when_said_back_and_play_without_error(every_card, share):
    program, records = every_card
    chosen = (record for record in records if zlib.crc32(record["name"].encode()) % SHARES == share)
    cards = [program.entries.imported(card_kind(program), record) for record in chosen]
    automated = [(card, coverage) for card in cards if (coverage := coverage_of(program, card)).is_automated]
    assert len(automated) >= 0.7 * len(cards)
    assert [fault for each in automated for fault in faults_of(program, *each)] == []
