"""The notes of a pattern, in a ruleset that knows nothing of Magic."""

import pytest

from support import run_json, write

RULES = """
kind fruit, open:
  one of: Apple, Pear

kind errand:
  worth gives number = 0

pattern errand "pick (n: number, in words) (sort: fruit, or any name)":
  brings: basket
  worth = n

pattern errand "rest":
  worth = 0

pattern errand "sell the basket":
  needs: basket
  worth = 10

pattern errand "(one: errand), then (other: errand)":
  brings: order
  worth = one.worth + other.worth

pattern errand "grab (n: number, in words)":
  properly: pick (n) Apples

pattern errand "harvest (n: number, in words)":
  means: pick (n) Apples
  means: pick (n) Pears

pattern errand "whistle":
  means: nothing

pattern errand "forage":
  means: dig for truffles

pattern errand "(who: text) <always|often> (deed: errand, third person)":
  worth = deed.worth

pattern text "hamper":
  or "punnet"
  properly: basket

kind chore:
  text: wording of errand

chore Monday:
  text: {line}
"""


@pytest.fixture
def with_line(tmp_path):
    return lambda line: write(tmp_path / "orchard.rules", RULES.replace("{line}", line))


@pytest.mark.parametrize(
    ("line", "reading", "worth"),
    [
        ("pick 2 pears, then sell the basket", "Pick two Pears, then sell the basket.", 12),
        ("pick 2 pears, then sell the punnet", "Pick two Pears, then sell the basket.", 12),
        ("grab 3, then rest", "Pick three Apples, then rest.", 3),
        ("Pick two Quinces.", "Pick two Quinces.", 2),
        ("Ann always picks two Pears.", "Ann always picks two Pears.", 2),
        ("harvest 4", "Harvest four", 8),
    ],
)
def test_a_line_is_said_back_in_the_patterns_words(with_line, line, reading, worth):
    rules = with_line(line)
    assert [each["reading"] for each in run_json("check", rules)["wording"]] == [reading]
    assert run_json("eval", rules, "sum(Monday.text.worth)") == worth


@pytest.mark.parametrize("line", ["forage", "pick two quinces", "Ann always pick two Pears."])
def test_a_line_that_breaks_a_note_is_not_read(with_line, line):
    assert [each["automated"] for each in run_json("check", with_line(line))["wording"]] == [False]


@pytest.mark.parametrize("line", ["sell the basket", "sell the basket, then pick two Pears"])
def test_a_mark_must_be_brought_before_it_is_needed(with_line, line):
    [verdict] = run_json("check", with_line(line))["wording"]
    assert (verdict["automated"], verdict["lost"]) == (False, "sell the basket")


def test_a_line_that_means_nothing_is_counted_apart(with_line):
    rules = with_line("whistle")
    assert run_json("check", rules)["wording"][0]["without_effect"] is True
    assert run_json("eval", rules, "count(Monday.text) + count(unread(Monday.text))") == 0
