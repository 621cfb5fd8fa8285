"""A verdict is given only on what was played."""

import pytest

from rulewright.simulation import bots
from support import run, run_json, sweep, write

pytestmark = pytest.mark.slow

FIGHT = ("--set", "opponent=Zombieland")
QUICK = ("--games", 2, "--workers", 1, "--seed", 1)
SCHEME = "scheme Idle Threat:\n  decks: Undead\n  copies: 10\n  {}\n"
COLOSSUS = "race Colossus:\n  options: Red Magic +2\n  ability: Huge\n\nability Huge:\n  text: {}\n"
ADA = "character Ada:\n  race: Colossus\n"


def simulated(tmp_path, pack, *options):
    return run_json(
        "simulate", write(tmp_path / "pack.rules", f"extends planeswalker\n{pack}"), *FIGHT, *QUICK, *options
    )


@sweep(
    "rule", ["text: Each opponent sings a song.", 'when this is set in motion:\n    remind "Everyone sings."'], quick=1
)
def test_a_scheme_that_is_only_a_reminder_is_named_and_not_judged(rule, tmp_path):
    base, with_pack = simulated(tmp_path, SCHEME.format(rule), "--players", 3, "--compare")["variants"]
    assert base["verdict"] and "Idle Threat" not in base["not_modelled"]
    assert with_pack["verdict"] is None and "the scheme Idle Threat" in with_pack["withheld"]
    assert "Idle Threat" in with_pack["not_modelled"]


def test_a_scheme_that_plays_is_judged(tmp_path):
    report = simulated(tmp_path, SCHEME.format("text: You gain 1 life."), "--players", 3)
    assert report["verdict"] and report["never_played"] == []


def test_a_race_that_nobody_played_is_not_judged(tmp_path):
    report = simulated(tmp_path, COLOSSUS.format("Creatures you control get +9/+9."))
    assert report["verdict"] is None and "nobody played the race Colossus" in report["withheld"]


@pytest.mark.parametrize(("text", "is_judged"), [("Creatures you control get +9/+9.", True), ("You loom.", False)])
def test_a_race_that_is_played_is_judged_if_its_ability_is_modelled(text, is_judged, tmp_path):
    report = simulated(tmp_path, COLOSSUS.format(text) + ADA, "--set", "party=Ada")
    assert (bool(report["verdict"]), "Huge" in report["not_modelled"]) == (is_judged, not is_judged)


def test_an_enemy_is_played_by_being_the_foe(tmp_path):
    pack = write(tmp_path / "pack.rules", "extends planeswalker\nchange archenemy Zombieland:\n  home plane: Fen\n")
    assert run_json("simulate", pack, *FIGHT, *QUICK)["never_played"] == []
    assert run_json("simulate", pack, "--set", "opponent=Blue Steel", *QUICK)["never_played"] == ["Zombieland"]


def test_any_variant_of_magic_says_what_is_not_modelled(shared, real_cards):
    report = run_json("simulate", shared / "cases/released/commander", *QUICK)
    assert "Robe of Stars" in report["not_modelled"] and "Sol Ring" not in report["not_modelled"]


def test_a_verdict_is_withheld_when_too_many_cards_are_not_modelled(real_cards, tmp_path):
    # Banding is left to the table.
    deck = write(tmp_path / "deck.txt", "36 Benalish Hero\n24 Plains\n")
    report = run_json("simulate", "magic", "--deck", deck, "--deck", deck, *QUICK)
    assert report["verdict"] is None and "not modelled" in report["withheld"] and "% of the cards" in report["withheld"]


SIDES = """
ruleset Siege:
  players: 3
start at Go
phase Go:
  if roll d4 is 1:
    end the game won by players[1]
  end the game won by [players[2], players[3]]
"""


def test_seats_that_win_together_are_a_side(tmp_path):
    report = run_json("simulate", write(tmp_path / "s.rules", SIDES), "--games", 100, "--seed", 1, "--workers", 1)
    one, two, _ = report["wins"]
    assert f"seat 1 wins {one}.0%" in report["verdict"] and f"seats 2 and 3 win {two}.0%" in report["verdict"]


NAMED = """
ruleset Siege:
  players: 3
setting bouts = 1
start at Go
phase Go:
  repeat bouts times:
    let luck = roll d4
    measure "Side wins" as luck is 1 for "The Keep"
    measure "Side wins" as luck > 2 for "Raiders"
    if bouts is 1 and luck is 1:
      end the game won by players[1]
    if bouts is 1 and luck > 2:
      end the game won by [players[2], players[3]]
  if bouts is 1:
    end the game
  end the game won by players
"""
HUNDRED = ("--games", 100, "--seed", 1, "--workers", 1)


def test_named_sides_take_the_place_of_seats(tmp_path):
    rules, page = write(tmp_path / "s.rules", NAMED), tmp_path / "report.html"
    report = run_json("simulate", rules, *HUNDRED)
    keep, raiders, _ = report["wins"]
    assert [(side["name"], side["wins"], side["value"], side["n"]) for side in report["sides"]] == [
        ("The Keep", keep, keep / 100, 100),
        ("Raiders", raiders, raiders / 100, 100),
    ]
    assert keep + raiders < 100, "some games are drawn"
    # Wilson's interval, at 95%.
    middle, reach = (keep + 1.96**2 / 2), 1.96 * (keep * (100 - keep) / 100 + 1.96**2 / 4) ** 0.5
    ends = [(middle + sign * reach) / (100 + 1.96**2) for sign in (-1, 1)]
    assert [report["sides"][0][end] for end in ("low", "high")] == pytest.approx(ends, abs=1e-4)

    verdict = report["verdict"]
    assert f"The Keep won {keep}.0% (" in verdict and f"Raiders won {raiders}.0% (" in verdict
    assert "seat" not in verdict.lower() and "players" not in verdict
    for text in (run("simulate", rules, *HUNDRED, "-o", page).stdout, page.read_text(encoding="utf-8")):
        assert text.index(verdict) < text.rindex("Side wins") < text.rindex("Seat 1")


def test_a_campaign_counts_each_of_its_games_and_keeps_its_own_outcome(tmp_path):
    report = run_json("simulate", write(tmp_path / "s.rules", NAMED), "--set", "bouts=3", *HUNDRED)
    assert [side["n"] for side in report["sides"]] == [300, 300]
    assert report["verdict"].index("Raiders won") < report["verdict"].index("the players win 100.0%")


def test_a_fault_in_the_optimiser_is_reported(tmp_path, monkeypatch):
    play = bots._play

    def faulty(program, linker, *rest):
        return {}["slip"] if linker is program.quick else play(program, linker, *rest)

    monkeypatch.setattr(bots, "_play", faulty)
    report = run("simulate", write(tmp_path / "s.rules", SIDES), *QUICK).stdout
    assert "Faults in the optimiser" in report and "KeyError('slip')" in report and "seat 1 wins" in report
