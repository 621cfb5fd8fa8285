"""`balance` on a game whose odds are known exactly."""

from pathlib import Path

import pypdf
import pytest

from support import run, run_json, write

pytestmark = pytest.mark.slow

ARCHERY = Path(__file__).with_name("archery.rules")


@pytest.fixture
def judged(tmp_path):
    def judge(pack, *options):
        return run_json("balance", ARCHERY, "--with", write(tmp_path / "pack.rules", pack), "--seed", 1, *options)

    return judge


@pytest.mark.parametrize(("bonus", "verdict"), [(50, "strong"), (10, "fair"), (-25, "weak")])
def test_the_interval_holds_the_true_change(judged, bonus, verdict):
    (entry,) = judged(f"charm Horn:\n  bonus: {bonus}\n", "--workers", 1)["entries"]
    assert (entry["kind"], entry["name"], entry["verdict"]) == ("charm", "Horn", verdict)
    assert entry["low"] <= bonus / 100 <= entry["high"]


def test_it_is_placed_among_its_peers_and_a_fair_figure_is_found(judged):
    (entry,) = judged("charm Horn:\n  bonus: 50\n", "--workers", 1)["entries"]
    assert entry["reason"] == "Horn is strong: stronger than 5 of 5 charms."
    assert entry["try"][0].startswith("Try a bonus of 10,")


def test_a_price_is_judged_at_the_rate_of_the_peers(judged):
    cheap, dear = judged("charm Horn:\n  bonus: 40\n  cost: 2\ncharm Bell:\n  bonus: 40\n  cost: 20\n")["entries"]
    # The peers cost a point for each two of bonus.
    assert (cheap["verdict"], dear["verdict"]) == ("strong", "fair")
    assert 14 <= dear["worth"] <= 26 and cheap["reason"].endswith("points; you charge 2.")


def test_what_changes_no_game_is_unknown(judged):
    (entry,) = judged("charm Pebble:\n  bonus: 0\n", "--workers", 1)["entries"]
    assert (entry["verdict"], entry["change"]) == ("unknown", None) and "never used it" in entry["reason"]


def test_an_error_in_a_game_is_the_reason_and_fails_the_command(tmp_path):
    result = run("balance", ARCHERY, "--with", write(tmp_path / "pack.rules", "charm Jinx:\n  bonus: 13\n"))
    assert result.exit_code == 1 and "Jinx cannot be judged" in result.stdout and "archery.rules:" in result.stdout


def test_the_field_is_played_once_and_again_when_the_rules_change(judged, tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "home"))
    first, second = (judged("charm Horn:\n  bonus: 50\n", "--workers", 1) for _ in range(2))
    assert first["entries"] == second["entries"] and first["games"] >= second["games"] + 5 * 200
    changed = write(tmp_path / "archery.rules", ARCHERY.read_text("utf-8").replace("bonus: 18", "bonus: 60"))
    (entry,) = run_json("balance", changed, "--with", tmp_path / "pack.rules", "--seed", 1)["entries"]
    assert entry["fair"][1] > first["entries"][0]["fair"][1] + 0.15


def test_the_number_of_workers_changes_nothing(judged):
    pack = "charm Horn:\n  bonus: 25\n"
    assert judged(pack, "--workers", 1)["entries"] == judged(pack, "--workers", 3)["entries"]


def test_the_answer_leads_with_a_sentence_and_a_picture_and_prints(tmp_path):
    result = run("balance", ARCHERY, "--only", "hawk eye", "--seed", 1, "-o", tmp_path / "report.pdf")
    heading, sentence, first_bar = result.stdout.splitlines()[2:5]
    assert (heading, sentence.strip()) == (
        "Hawk Eye (charm): strong",
        "Hawk Eye is strong: stronger than 5 of 5 charms.",
    )
    assert first_bar.startswith("  Hawk Eye") and first_bar[-3] in "█#"
    assert "Yew (strongest)" in pypdf.PdfReader(tmp_path / "report.pdf").pages[0].extract_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((ARCHERY, "--only", "Hawk Eyes"), "Hawk Eye"),
        (("planeswalker",), "--only NAME"),
        ((Path(__file__).with_name("raid.rules"),), "does not say how to put an entry to the test"),
    ],
)
def test_it_says_what_to_do_when_there_is_nothing_to_judge(arguments, message):
    result = run("balance", *arguments)
    assert result.exit_code == 1 and message in result.stderr
