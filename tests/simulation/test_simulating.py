"""`simulate`, on games whose odds are known."""

import csv
import json
import shlex
from pathlib import Path

import pypdf
import pytest

from support import ROOT, run, run_json, write

RAID = Path(__file__).with_name("raid.rules")
GAMES = ROOT / "benchmarks" / "games"
PIG = GAMES / "pig.rules"


def simulated(rules, *options, games=200):
    return run_json("simulate", rules, "--seed", 1, "--games", games, "--workers", 1, *options)


def figure(report, topic, label=""):
    return next(each for each in report["figures"] if (each["topic"], each["label"]) == (topic, label))


def is_near(estimate, truth):
    """Within twice the interval, which chance alone breaks about once in 10,000 times."""
    return abs(estimate["value"] - truth) < estimate["high"] - estimate["low"] < 0.2


def test_wins_and_measures_are_those_worked_out_on_paper():
    report = simulated(RAID, "--players", 3, games=3000)
    assert (report["games"], report["unfinished"], report["wins"]) == (3000, 0, [report["won"]] * 3)
    assert is_near(figure(report, "Wins", "The players"), 4 / 9)
    assert is_near(figure(report, "Length of game", "Answers"), 5 / 3)
    assert is_near(figure(report, "Door passed", "Door 2"), 2 / 3)
    assert is_near(figure(report, "Gold"), 2.5)
    assert is_near(figure(report, "Fell at", "Door 1"), 3 / 5)
    assert report["verdict"].startswith("The players win 4")


def test_the_first_seat_has_its_known_advantage_at_random_tic_tac_toe():
    report = simulated(GAMES / "tic-tac-toe.rules", games=1500)
    assert is_near(figure(report, "Wins", "Seat 1"), 737 / 1260)
    assert is_near(figure(report, "Wins", "Seat 2"), 121 / 420)
    assert report["verdict"].startswith("Seat 1 has an advantage")


@pytest.mark.parametrize("rules", [PIG, GAMES / "tic-tac-toe.rules", GAMES / "kuhn-poker.rules", RAID])
@pytest.mark.parametrize("seed", [0, 7, 3_000_000_000])
def test_play_gives_the_very_same_game(rules, seed, tmp_path):
    report = run_json("simulate", rules, "--games", 1, "--seed", seed, "--players", 2)
    played = run_json("play", rules, "--auto", "--seed", seed, "--players", 2, "--save", tmp_path / "game")
    assert played["answers"] == report["length"]["median"]
    assert [int(f"Player {seat}" in played["state"]["winners"]) for seat in (1, 2)] == report["wins"]


def test_unfinished_and_failed_games_are_counted_and_replay_from_their_seeds(tmp_path):
    rules = write(
        tmp_path / "flaky.rules",
        """
        the game has:
          fate = 0
        start at Fate
        phase Fate:
          set fate to roll d4
          action Go:
            if 6 / (fate - 1) < 6:
              end the game won by players
        """,
    )
    result = run("simulate", rules, "--seed", 1, "--games", 60, "--steps", 20, "--json")
    report = json.loads(result.stdout)
    (error,) = report["errors"]
    assert result.exit_code == 1
    assert report["finished"] + report["unfinished"] + error["games"] == 60
    assert "cannot be divided by 0" in error["message"]

    def replayed(seed):
        words = shlex.split(report["replay"].replace("SEED", str(seed)))[1:]
        return run(*words, "--steps", 20, "--json", "--save", tmp_path / str(seed))

    assert "cannot be divided by 0" in replayed(error["seeds"][-1]).stderr
    assert json.loads(replayed(report["unfinished_seeds"][-1]).stdout)["state"]["fate"] == 2


def test_each_variant_is_the_run_that_it_would_be_alone():
    variants = simulated(PIG, "--vary", "goal=20,40", "--vary", "players=2..3", games=40)["variants"]
    assert [each["label"] for each in variants][:2] == ["goal=20, players=2", "goal=20, players=3"]
    assert variants[-1]["wins"] == simulated(PIG, "--set", "goal=40", "--players", 3, games=40)["wins"]


@pytest.mark.parametrize("as_overlay", [True, False])
def test_a_pack_is_compared_with_its_base_on_paired_seeds(tmp_path, as_overlay):
    base = write(tmp_path / "raid.rules", RAID.read_text())
    pack = write(tmp_path / "hard.rules", "extends raid\nsetting more = 0\nchange danger to 2 + more\n")
    chosen = [base, "--with", pack] if as_overlay else [pack]
    before, after = simulated(*chosen, "--compare", "--set", "more=1", games=1500)["variants"]
    wins = figure(after, "Wins", "The players")
    assert (before["label"], after["label"]) == ("base", "with hard")
    assert is_near(wins["change"], 1 / 4 - 4 / 9)
    # Unpaired, the interval of a difference would be wider than that of either rate.
    assert wins["change"]["high"] - wins["change"]["low"] < wins["high"] - wins["low"]


def test_a_party_from_a_file_is_seated_and_a_setting_can_vary_over_entries(tmp_path):
    party = write(tmp_path / "us.rules", "hero Ann, the Bold:\n  luck: 1\nhero Bo:\n  luck: 1\n")
    report = simulated(RAID, "--party", party)
    assert (report["party"], report["wins"]) == (["Ann, the Bold", "Bo"], [200, 200])
    nobody, both = simulated(RAID, "--with", party, "--vary", 'party=Nobody,"Bo, Bo"')["variants"]
    assert nobody["won"] < both["won"] == 200


def test_a_party_from_a_save_keeps_its_items_and_settings(tmp_path):
    party = write(tmp_path / "us.rules", "hero Ann:\n  luck: 1\nhero Bo:\n")
    save = tmp_path / "night.save"
    options = ["--with", party, "--set", "party=Ann, Bo", "--set", "danger=5", "--save", save]
    assert run("play", RAID, *options, "--auto", "--strategy", "Pious", "--steps", 1).exit_code == 0
    report = simulated(RAID, "--party", save, games=1500)
    # Luck 1, and two charms of one name with powers 2 and 1: only a 1 fails.
    assert report["party"] == ["Ann", "Bo"]
    assert is_near(figure(report, "Wins", "The players"), 25 / 36)


UNREAD = """
kind clause
pattern clause "flying"
kind card, from card data:
  text: wording of clause
card Riddle <b>:
  text:
    Flying
    Answer a riddle.
setting share = 1 / 2
start at Game
phase Game:
  measure "Not modelled" as "Riddle <b>" for "the guests"
  measure "Share not modelled" as share for "the guests"
  end the game won by players
"""


def test_too_much_that_is_not_modelled_withholds_the_verdict_and_offers_stand_ins(tmp_path):
    rules, offered = write(tmp_path / "unread.rules", UNREAD), tmp_path / "stand-ins.rules"
    report = simulated(rules, "-o", offered, games=3)
    assert (report["verdict"], report["not_modelled"]) == (None, ["Riddle <b>"])
    assert report["not_modelled_by_side"] == {"the guests": ["Riddle <b>"]}
    assert "    Flying\n    // not modelled: Answer a riddle." in offered.read_text()
    assert run("check", rules, "--with", offered).exit_code == 0
    assert run("simulate", rules, "-o", offered).exit_code == 1
    within = simulated(rules, "--set", "share=1/4", games=3)
    assert within["verdict"] and within["not_modelled"] and not within["stand_ins"]


def test_shares_not_modelled_are_one_line_if_all_are_nought(tmp_path):
    rules = write(tmp_path / "unread.rules", UNREAD)
    assert "No cards, for the guests." in run("simulate", rules, "--games", 2, "--set", "share=0").stdout
    assert "None, for" not in run("simulate", rules, "--games", 2, "--vary", "share=0,0.2").stdout


def test_every_form_of_report_names_the_strategy_and_gives_the_figures(tmp_path):
    paths = [tmp_path / f"report.{ending}" for ending in ("html", "pdf", "csv", "json")]
    outputs = [word for path in paths for word in ("-o", path)]
    shown = run("simulate", RAID, "--seed", 1, "--games", 100, "--vary", "danger=2,3", *outputs).stdout
    won = json.loads(paths[3].read_text())["won"]
    printed = " ".join(page.extract_text() for page in pypdf.PdfReader(paths[1]).pages)
    for text in (shown, paths[0].read_text(), printed):
        assert "Bold" in text and f"{won}.0%" in text and "Door passed" in text
    row = next(row for row in csv.DictReader(paths[2].read_text().splitlines()) if row["topic"] == "Wins")
    assert (row["variant"], row["strategies"], float(row["value"])) == ("danger=2", "Bold", won / 100)


def test_text_from_the_rules_is_never_markup(tmp_path):
    name = '<b>#panic() é "$x$" 𝔸'
    rules = write(tmp_path / "odd.rules", UNREAD.replace('"the guests"', '"' + name.replace('"', '\\"') + '"'))
    assert run("simulate", rules, "--games", 2, "-o", tmp_path / "r.html", "-o", tmp_path / "r.pdf").exit_code == 0
    assert "<b>#panic" not in (tmp_path / "r.html").read_text()
    assert '<b>#panic() é "$x$"' in pypdf.PdfReader(tmp_path / "r.pdf").pages[0].extract_text()


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--vary", "gaol=1,2"], 1, "did you mean goal"),
        (["--vary", "goal=1,lots"], 1, "lots"),
        (["--vary", "goal"], 2, "NAME=A,B"),
        (["--vary", "players=2,9"], 1, "takes 2 to 6 players"),
        (["--vary", "players=2,3", "--players", 2], 2, "both fixed and varied"),
        (["--strategy", "Carefull"], 1, "did you mean Careful"),
        (["--compare"], 1, "no base to compare"),
        (["--party", RAID.with_name("absent.rules")], 1, "absent.rules"),
        (["-o", "report.doc"], 2, ".html"),
        (["--cluster", ""], 1, "not a scheduler's address"),
        (["--games", 0], 2, "--games"),
    ],
)
def test_bad_input_is_explained(options, status, message):
    result = run("simulate", PIG, *options)
    assert (result.exit_code, message in result.stderr) == (status, True)


def test_rules_with_no_party_setting_say_so(tmp_path):
    party = write(tmp_path / "us.rules", "kind hero, with a sheet\nhero Ann:\n")
    assert "no setting called party" in run("simulate", PIG, "--party", party).stderr
