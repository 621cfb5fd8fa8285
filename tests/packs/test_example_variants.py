"""The manual's Horde, Commander and Archenemy: short, true to their own examples, and playable with real lists."""

import re
import shutil
import textwrap

import pytest

from support import ROOT, run, run_json, write

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "docs/examples"
LIMITS = {"horde": 40, "commander": 30, "archenemy": 20}
# The header, cards, decklists and examples.
CONTENT = re.compile(r"(?m)^(ruleset|card|\w+_deck|example) .*\n(?:  .*\n)*")
each_variant = pytest.mark.parametrize("variant", LIMITS)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "500")


def page(name):
    return (ROOT / f"docs/variant-designers/{name}.md").read_text("utf-8")


def rules_in(name):
    return re.findall(r"(?ms)^```rules\n(.*?)^```$", page(name))


def mechanics(text):
    lines = [line.strip() for line in CONTENT.sub("", text).splitlines()]
    return [line for line in lines if line and line != "backstage" and not line.startswith((">", "#", "//"))]


def test_settings_kinds_and_their_rules_count_as_mechanics():
    counted = ["setting size = 9", "kind big_deck:", 'rule "Too small":', "size > 8"]
    text = (
        '# A\n> B\nsetting size = 9\ncard C:\n  power: 1\nkind big_deck:\n  rule "Too small":\n    > D\n    size > 8\n'
    )
    assert mechanics(text) == counted


@each_variant
def test_it_is_as_short_as_the_manual_says(variant):
    length = len(mechanics((EXAMPLES / f"{variant}.rules").read_text("utf-8")))
    assert length < LIMITS[variant]
    assert re.search(rf"(?m)^\| \[`{variant}.rules`.*\| {length} \|$", page("sides"))


def test_the_tutorial_builds_the_horde_that_is_kept():
    blocks = [block for block in rules_in("tutorial-6-horde") if "horde.rules" in block]
    parts = [block.removeprefix("// at the end of horde.rules\n") for block in blocks]
    assert "\n".join(parts) == (EXAMPLES / "horde.rules").read_text("utf-8")


def test_the_two_headed_giant_of_the_manual_plays_by_rule_810(tmp_path):
    example = """
        example "30 life, 15 poison and one turn for each team, and no first draw":
          given seed 1
          given answers On Paper
          start at Plain Game
          have players[1] lose 4 life
          expect players.life is [26, 26, 30, 30] and players[3].poison_limit is 15
          expect count(active_players) is 2 and skips_first_draw
        """
    write(tmp_path / "giants.rules", rules_in("sides")[0] + textwrap.dedent(example))
    result = run_json("test", "giants.rules")
    assert (result["problems"], result["passed"]) == ([], 1)


@each_variant
def test_it_checks_passes_its_examples_and_plays_to_the_end(variant):
    rules = EXAMPLES / f"{variant}.rules"
    assert run_json("check", rules)["problems"] == []
    result = run_json("test", rules)
    assert (result["problems"], result["passed"]) == ([], 2)
    assert run_json("play", rules, "--auto", "--seed", 1, "--players", 3, "--save", "a.save")["over"]


def test_an_archenemy_on_paper_has_its_schemes_turned_up():
    log = run("play", EXAMPLES / "archenemy.rules", "--seed", 1, typed="On paper\nThe Ash Tyrant\n").output
    assert len(re.findall(r"Player 1 sets .* in motion", log)) == 1
    assert "Which deck does Player 2 play?" not in log


@pytest.mark.parametrize(
    ("variant", "notice"),
    [("commander", "Player 1's list has no commander"), ("archenemy", "this game has no schemes")],
)
def test_a_list_that_lacks_the_variant_s_section_is_pointed_out(variant, notice, tmp_path):
    write(tmp_path / "plain.txt", "60 Forest\n")
    result = run("play", EXAMPLES / f"{variant}.rules", *["--deck", "plain.txt"] * 2, typed="On paper\n")
    assert notice in result.output


def test_the_commander_format_names_each_broken_rule(tmp_path):
    write(tmp_path / "bad.txt", "Commander\n1 Thicket Boarling\n\nDeck\n2 Sap Surge\n1 Island\n30 Forest\n")
    report = run_json("deck", "bad.txt", "--rules", EXAMPLES / "commander.rules", "--for", "The Stampede")
    assert {each["rule"]: each["message"].partition(" is ")[0] for each in report["problems"]} == {
        "Deck Size": "The deck has 34 cards, and needs 100",
        "Legendary Commander": "Thicket Boarling",
        "Singleton": "Sap Surge",
        "Colour Identity": "Island",
    }


def test_a_published_commander_deck_is_legal_until_it_has_a_banned_card(shared, real_cards, tmp_path):
    published = (shared / "cases/released/commander/aura.txt").read_text("utf-8")

    def broken(text):
        write(tmp_path / "list.txt", text)
        report = run_json("deck", "list.txt", "--rules", EXAMPLES / "commander.rules", "--for", "The Stampede")
        return [each["rule"] for each in report["problems"] if each["severity"] == "error"]

    assert broken(published) == []
    assert broken(published.replace("Ebony Fly", "Black Lotus")) == ["Banned"]


@pytest.mark.soak
def test_horde_plays_the_very_game_that_the_released_one_does(shared, real_cards, tmp_path):
    shutil.copytree(shared / "cases/released/horde", "released", copy_function=shutil.copyfile)
    write(
        tmp_path / "zombies.rules",
        "horde_deck Zombies:\n  cards: released/zombies.txt\nchange horde_plays to Zombies\n",
    )
    options = ["--auto", "--seed", 1, "--deck", "released/goblins.txt", "--deck", "released/divine.txt"]
    old = run("play", "released", *options).stdout
    new = run("play", EXAMPLES / "horde.rules", "--with", "zombies.rules", *options).stdout
    assert "The Horde casts" in old and "The game goes to" in old
    assert new.splitlines()[1:] == old.splitlines()[1:]
