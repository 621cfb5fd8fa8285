"""A starting file checks as it is written."""

import errno
from pathlib import Path

import pytest

from rulewright.compiler.loading import Chosen
from support import each_bundled, run, run_json, write

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def errors_in(rules):
    return [each["message"] for each in run_json("check", rules)["problems"] if each["severity"] == "error"]


@pytest.mark.parametrize("ruleset", each_bundled("tower-defense"))
def test_every_kind_with_entries_has_a_starting_file_that_checks(ruleset):
    program = Chosen(ruleset, (), {}).load()
    rules, names = program.rules, program.context.namespace
    own = {entry.kind_.public for entry, place in rules.places.items() if rules.pack_of(place) is rules.main}
    kinds = sorted(
        kind.name for kind in own if kind.entries and (names.is_offered(kind.place) or not names.yields(kind.place))
    )
    assert kinds
    # They are checked together, since each check loads the whole base.
    Path("entries").mkdir()
    for kind in kinds:
        result = run(
            "new", kind, f"Quillon's Folly {kind.title().replace('_', '')}", "--rules", ruleset, "-o", f"entries/{kind}"
        )
        assert (kind, result.exit_code) == (kind, 0)
    assert run("new", "pack", "Quillon's Folly", "--rules", ruleset, "-o", "pack").exit_code == 0
    assert errors_in("entries") + errors_in("pack.rules") == []
    assert run("fmt", ".", "--check").exit_code == 0


@pytest.mark.parametrize("kind", ["table", "ruling", "board", "rule", "strategy", "pack", "variant"])
def test_what_needs_no_ruleset_checks_alone(kind):
    assert run("new", kind, "Deep", "Water").exit_code == 0
    assert errors_in("deep-water.rules") == []


def test_a_new_variant_passes_its_example_and_plays_to_its_end():
    run("new", "variant", "Relics")
    assert run_json("test", "relics.rules")["passed"] == 1
    assert run_json("play", "relics.rules", "--auto", "--seed", 1)["over"]


def test_the_ruleset_is_found_by_its_kind_and_a_choice_is_announced(tmp_path):
    assert run("new", "race", "Selkie").exit_code == 0
    assert (tmp_path / "selkie.rules").read_text("utf-8").startswith("extends planeswalker\n")
    assert "--rules rhodes-to-glory" in run("new", "character", "Ida").stderr


FLEET = """
    kind harbour:
      depth: number
    kind boat:
      oars: number
        > How many can row.
      home: harbour
      flag: text
      rule "a boat needs an even number of oars":
        remainder(oars, 2) is 0
"""


def test_a_kind_of_ones_own_takes_its_prose_and_values_that_keep_its_rules(tmp_path):
    write(
        tmp_path / "fleet.rules",
        FLEET + "    harbour Wick:\n      depth: 3\n    boat Gull:\n      oars: 4\n      home: Wick\n",
    )
    run("new", "boat", "Tern", "--rules", "fleet.rules")
    text = (tmp_path / "tern.rules").read_text("utf-8")
    assert "  // How many can row. Write a number.\n  oars: 4\n" in text
    assert "  // flag:" in text
    assert errors_in("tern.rules") == []


def test_with_no_entry_to_follow_it_says_what_is_left_to_do(tmp_path):
    write(tmp_path / "fleet.rules", FLEET)
    assert "even number of oars" in run("new", "boat", "Tern", "--rules", "fleet.rules").stderr
    assert errors_in("tern.rules")[0].startswith("a boat needs an even number of oars")
    assert "harbour Tern Harbour:" in (tmp_path / "tern.rules").read_text("utf-8")


def test_it_never_overwrites(tmp_path):
    write(tmp_path / "mine.rules", "// mine\n")
    assert "exists already" in run("new", "pack", "Mine").stderr
    assert (tmp_path / "mine.rules").read_text("utf-8") == "// mine\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("rcae", "Selkie"), "did you mean race?"),
        (("race", "Orochi"), "change race Orochi:"),
        (("race", "Selkie", "--rules", "magic"), 'has no kind called "race"'),
        (("race", "?"), "will not do as a name"),
        (("race", "Selkie", "-o", "nowhere/a.rules"), "Cannot write"),
    ],
)
def test_a_refusal_says_what_to_do_and_writes_nothing(tmp_path, arguments, message):
    result = run("new", *arguments)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert message in result.stderr


def test_a_yes_that_marks_the_bundled_entries_is_not_copied():
    run("new", "adventure", "Crypt")
    assert run_json("eval", "crypt.rules", "quest") == "Crypt"


def test_a_rule_that_only_another_entry_can_keep_is_waived_in_plain_sight(tmp_path):
    assert run("new", "encounter", "Folly", "--rules", "planeswalker").exit_code == 0
    text = (tmp_path / "folly.rules").read_text("utf-8")
    assert "  // Take the next line out when this is mended: no adventure reaches Folly" in text
    assert errors_in("folly.rules") == []
    (tmp_path / "folly.rules").write_text(text.replace("  waives: Reachable\n", ""), "utf-8")
    assert errors_in("folly.rules")[0].startswith("no adventure reaches Folly")


@pytest.mark.parametrize("kind", ["boat", "pack", "variant", "table", "rule", "strategy"])
@pytest.mark.parametrize(
    "name", ["Ebb: the {tide}", "wear // tear", "> 1 (b)", "<i>$name</i> \\", 'The "Gull"', "a\nb"]
)
def test_an_awkward_name_is_declared_as_it_was_given_or_is_refused(tmp_path, kind, name):
    write(tmp_path / "fleet.rules", "kind boat:\n  flag: text\n")
    result = run("new", kind, name, "-o", "made.rules", *(["--rules", "fleet.rules"] if kind == "boat" else []))
    if result.exit_code:
        assert kind not in ("boat", "table") and "name" in result.stderr and not (tmp_path / "made.rules").exists()
    else:
        assert errors_in("made.rules") == []
        assert " ".join(name.split()) in run("summary", "made.rules").stdout


def test_a_name_with_a_control_character_is_refused():
    assert "U+001B" in run("new", "table", "Red\x1b[31m").stderr


@pytest.mark.parametrize(
    ("name", "file"), [("Con", "con-1.rules"), ("../A: b?", "a-b.rules"), ("Ж" * 300, "ж" * 55 + ".rules")]
)
def test_the_file_has_a_name_that_any_system_allows(tmp_path, name, file):
    run("new", "ruling", name)
    assert [path.name for path in tmp_path.iterdir()] == [file]


def test_a_write_that_fails_leaves_nothing(tmp_path, monkeypatch):
    def fill_the_disk(path, target):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "replace", fill_the_disk)
    assert "No space left" in run("new", "table", "Tides").stderr
    assert list(tmp_path.iterdir()) == []
