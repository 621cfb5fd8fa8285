"""`--deck`: a decklist for each seat in turn."""

import shlex

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.loading import Chosen
from rulewright.simulation.batches import Job, KeptCatalogue, Lab
from rulewright.simulation.experiments import Experiment, Party
from support import run, run_json, write

RULES = """
ruleset Weigh:
  players: 2 to 3

kind effect
pattern effect "shine"

kind card:
  weight: number
  text: wording of effect

kind given_deck:
  cards: deck of card

card Ox:
  weight: 5
  text: Shine
card Hen:
  weight: 1
card Owl:
  weight: 2
  text: Hoot twice.
card Yak:
  weight: 9
  text: Grunt.

each player has:
  load = 0

start at Table
phase Table:
  action Weigh:
    for each p in players where it.seat <= count(every given_deck):
      let lines = (every given_deck)[p.seat].cards where it.section is "main"
      set p.load to sum(line.count * line.card.weight for each line in lines)
    go to Scales

phase Scales:
  action Judge:
    end the game won by highest(players, by: load)
"""
QUICK = ("--games", 4, "--seed", 1)


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "weigh.rules", RULES)
    write(tmp_path / "oxen.txt", "3 Ox\n")
    write(tmp_path / "birds.csv", "Count,Name,Board\n2,Hen,main\n1,Owl,main\n1,Yak,sideboard\n")


def decks(*paths):
    return [word for path in paths for word in ("--deck", path)]


def loads(*options):
    return [player["load"] for player in run_json("play", "weigh.rules", "--auto", *options)["state"]["players"]]


def test_each_seat_gets_its_list_and_the_lists_set_the_seats():
    assert loads(*decks("oxen.txt", "birds.csv", "oxen.txt")) == [15, 4, 15]
    assert loads(*decks("birds.csv")) == [4, 0]
    assert loads(*decks("birds.csv", "oxen.txt"), "--players", 3) == [4, 15, 0]


@pytest.mark.parametrize("name", ["no ending", "Wear  {2} # é's.list", "lists/a.b.TXT"])
def test_a_list_may_have_any_name_and_a_bad_line_is_reported_there(name, tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / name).write_text("1 Ox\r\n2 Hen\r\n", encoding="utf-16", newline="")
    assert loads("--deck", name) == [7, 0]
    write(tmp_path / name, "1 Ox\n2 Henn\n")
    (problem,) = run_json("play", "weigh.rules", *decks("oxen.txt", name), "--save", "a.save")["problems"]
    assert (problem["file"], problem["line"]) == (name, 2) and "did you mean Hen?" in problem["message"]
    assert not (tmp_path / "a.save").exists()


@pytest.mark.parametrize("command", ["play", "simulate"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (decks(*["oxen.txt"] * 4), "--deck gives 4 decks, and Weigh takes at most 3 players"),
        ([*decks(*["oxen.txt"] * 3), "--players", 2], "--deck gives 3 decks, and this game has 2 players"),
        (decks("lost.txt"), "Cannot read lost.txt"),
    ],
)
def test_what_cannot_be_dealt_is_refused(command, options, message):
    assert message in run_json(command, "weigh.rules", *options)["error"]


def test_rules_without_the_kind_say_so(tmp_path):
    write(tmp_path / "plain.rules", "start at Go\nphase Go:\n  end the game\n")
    assert "plain takes no --deck" in run_json("play", "plain.rules", "--deck", "oxen.txt")["error"]


def test_a_save_keeps_its_lists_through_resuming_and_upgrading(tmp_path):
    run("play", "weigh.rules", *decks("oxen.txt", "birds.csv"), "--save", "a.save", "--steps", 0)
    (tmp_path / "oxen.txt").unlink()
    (tmp_path / "birds.csv").unlink()
    assert "differ" not in run("play", "weigh.rules", "--save", "a.save", "--steps", 0).stderr
    write(tmp_path / "weigh.rules", RULES.replace("weight: 5", "weight: 6"))
    run("play", "weigh.rules", "--save", "a.save", "--upgrade", "--steps", 0)
    assert loads("--save", "a.save") == [18, 4]


def test_only_an_upgrade_gives_a_save_other_lists():
    run("play", "weigh.rules", *decks("oxen.txt", "birds.csv"), "--save", "a.save", "--steps", 0)
    swapped = (*decks("birds.csv", "oxen.txt"), "--steps", 0)
    assert run("play", "a.save", *swapped).exit_code == 2
    again = ("play", "weigh.rules", "--save", "a.save", *swapped)
    assert "Add --upgrade" in run(*again).stderr
    assert "this game has 2 players" in run(*again, "--upgrade", "--deck", "oxen.txt").stderr
    run(*again, "--upgrade")
    assert loads("--save", "a.save") == [4, 15]


def test_a_simulation_is_judged_and_names_the_unread_cards():
    report = run_json("simulate", "weigh.rules", *decks("birds.csv", "oxen.txt"), *QUICK, "--workers", 1)
    assert (report["wins"], report["not_modelled"], report["never_played"]) == ([0, 4], ["Owl"], [])
    assert report["verdict"]
    replayed = run_json(*shlex.split(report["replay"].replace("SEED", "1"))[1:])
    assert [player["load"] for player in replayed["state"]["players"]] == [4, 15]


@pytest.mark.parametrize("rules", [("weigh.rules", "--with", "fat.rules"), ("fat.rules",)])
def test_both_arms_of_a_comparison_play_the_lists(rules, tmp_path):
    write(tmp_path / "fat.rules", "extends weigh\nchange card Hen:\n  weight: 50\n")
    report = run_json("simulate", *rules, "--compare", *decks("birds.csv", "oxen.txt"), *QUICK, "--workers", 1)
    assert [each["wins"] for each in report["variants"]] == [[0, 4], [4, 0]]


def test_a_worker_needs_none_of_the_files(tmp_path):
    chosen = Chosen("weigh.rules", (), {}).with_decks(("birds.csv", "oxen.txt"))
    catalogue = KeptCatalogue(IndexCatalogue())
    (trial,) = Experiment(chosen, None, None, Party(), {}, False, catalogue).trials()
    for name in ("birds.csv", "oxen.txt", "weigh.rules"):
        (tmp_path / name).unlink()
    (totals,) = Lab.of(Job((trial.variant,), 1, 10, catalogue.replies), None).play(range(3))
    assert totals.wins == {2: 3}


def test_magic_has_the_kind_and_a_pack_s_cards_can_be_listed(tmp_path):
    write(tmp_path / "own.rules", "card Pebble:\n  cost: {1}\n  type: Artifact\n")
    write(tmp_path / "rocks.txt", "Commander\n1 Beacon Seraph\n\nDeck\n4 Pebble\n")
    program = Chosen("magic", ("own.rules",), {}).with_decks(("rocks.txt",)).load()
    (deck,) = program.rules.kinds["given_deck"].entries
    lines = [(line.section, line.count, line.card.name, line.card.known) for line in deck.cards]
    assert lines == [("commander", 1, "Beacon Seraph", True), ("main", 4, "Pebble", True)]
