"""The Magic core against the Comprehensive Rules, and against situations that other engines test."""

import re
from pathlib import Path

from support import run_json

EXAMPLES = Path(__file__).parent / "comprehensive"


def test_each_example_cites_its_rule_and_passes():
    titles = [
        title
        for file in EXAMPLES.glob("*.rules")
        for title in re.findall(r'(?m)^example "(.*)"', file.read_text("utf-8"))
    ]
    assert [title for title in titles if not re.match(r"\d{3}\.\d+[a-z]?\b", title)] == []
    result = run_json("test", EXAMPLES)
    assert (result["problems"], result["passed"]) == ([], len(titles))


def test_the_scenarios_with_real_cards_pass(shared, real_cards):
    result = run_json("test", shared / "cases/scenarios.rules")
    assert (result["problems"], result["passed"]) == ([], 46)
