"""Readings that hold a name which an open kind does not list, in today's saves and in those of release 0.1.0.

That release took the goats of herd.rules for no goats once it had opened a save. It wrote the fixtures, each
with `play herd.rules --seed 1` and these sittings, and refuses the first two. Never edit or remake one.

    unopened   25 times milk, sell
    mixed      milk / buy, 25 times milk, sell
    played-on  milk / milk, wait
    diverged   26 times milk, wait / 1, milk, wait
    closed     milk / milk
"""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.saves.session import Session
from support import run, run_json, write
from trek import game_in

HERE = Path(__file__).parent
HERD = HERE / "herd.rules"


def fixture(name, folder):
    return Path(shutil.copy(HERE / f"fixtures/format-1/misread/{name}.save", folder))


def milk_in(save):
    return game_in(save)[1]["milk"]


def breeds_of(save, expression):
    said = run("play", save, typed=f'/do say "Breeds: {{{expression}.breeds}}"\n/undo\n').stdout
    return [line for line in said.splitlines() if line.startswith("Breeds: ")][-1].removeprefix("Breeds: ")


def test_an_unlisted_name_is_kept_through_a_resume(save):
    for _ in range(3):
        run("play", HERD, "--save", save, typed="milk\n")
    assert (milk_in(save), breeds_of(save, "pen[1].pedigree")) == (6, "Goat and Ibex")


@pytest.mark.parametrize("resumed", [False, True])
def test_a_text_that_was_typed_and_also_written_keeps_both_its_readings(save, resumed):
    """At a question only listed names are read, so there the other pattern takes it."""
    run("play", HERD, "--save", save, typed="write\n" if resumed else "write\nBeast - Goat Ibex\n")
    run("play", save, typed="Beast - Goat Ibex\n" if resumed else "")
    assert (breeds_of(save, "note"), breeds_of(save, "pen[1].pedigree")) == ("none", "Goat and Ibex")


def test_a_reading_outlives_the_entry_that_it_was_written_in(save, tmp_path):
    run("play", HERD, "--save", save, typed="/set note to Nan.pedigree\n")
    rules = write(tmp_path / "herd.rules", HERD.read_text(encoding="utf-8").replace("Goat Ibex", "Goat"))
    run("play", rules, "--save", save, "--upgrade")
    assert breeds_of(save, "note") == "Goat and Ibex"


# Each figure is the last that the release said while it played.
@pytest.mark.parametrize(
    ("name", "answers", "milk", "goats"),
    [("unopened", 26, 50, 2), ("mixed", 28, 27, 3), ("played-on", 3, 2, 2), ("diverged", 30, 50, 2)],
)
def test_a_save_of_the_release_opens_as_it_was_played_and_goes_on_rightly(name, answers, milk, goats, tmp_path):
    save = fixture(name, tmp_path)
    before = save.read_bytes()
    assert (game_in(save)[0], milk_in(save), save.read_bytes()) == (answers, milk, before)
    with closing(Session.open(save, IndexCatalogue())) as session:
        session.answer(1)
        assert session.answer("Milk")[-1].text == f"That makes {milk + goats}."
        # As after a kill.
        assert milk_in(save) == milk + goats
        session.undo(2)
        assert session.machine.state.milk == milk
    assert run_json("saves", "recover", save)["answers"] == answers


def test_a_type_that_the_release_lost_comes_back_and_its_answers_can_be_undone(tmp_path):
    save = fixture("closed", tmp_path)
    assert (milk_in(save), breeds_of(save, "pen[2].pedigree")) == (2, "Goat")
    run("play", save, typed="/undo\nmilk\n")
    assert milk_in(save) == 4
