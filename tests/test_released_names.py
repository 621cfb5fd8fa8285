"""What was written against a release keeps working, so no name that a release had may go."""

import pytest

from public_names import RELEASED, names_in, released_in
from rulewright.compiler.loading import Chosen
from rulewright.packs.namespace import pattern_label
from rulewright.packs.sources import bundled_names
from support import ROOT


@pytest.mark.parametrize("part", sorted(path.stem for path in RELEASED.glob("*.txt")))
def test_every_released_name_is_still_there(part):
    assert sorted(released_in(part) - names_in(part)) == []


@pytest.mark.parametrize("ruleset", bundled_names())
def test_every_released_pattern_keeps_the_text_that_a_pack_changes_it_by(ruleset):
    kinds = Chosen(ruleset, (), {}).load().rules.kinds.values()
    patterns = [pattern for kind in kinds for pattern in kind.patterns]
    texts = {
        pattern_label(kind.name, text)
        for each in patterns
        for kind in each.parent.lineage
        for text in (written.text for written in each.templates)
    }
    reserved = (ROOT / "rulesets" / ruleset / "reserved.txt").read_text("utf-8").splitlines()
    assert [line for line in reserved if line.startswith("pattern ") and line not in texts] == []
