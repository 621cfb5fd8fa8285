"""A game master's unedited first draft, with two published decks."""

from itertools import pairwise

import pytest

import rulewright
from support import run, run_json, sweep

pytestmark = pytest.mark.slow

FIGHTS = ("Ambush on the Causeway", "The Flooded Crypt", "The Belfry")


@pytest.fixture
def module(shared, real_cards):
    return shared / "cases/module/marrowmere.rules"


def test_it_checks_as_it_stands(module):
    report = run_json("check", module)
    assert [problem for problem in report["problems"] if problem["severity"] == "error"] == []
    assert [line["text"][:14] for line in report["wording"] if not line["automated"]] == ["Will-o'-wisps "]
    assert sum("24 lands are set aside" in problem["message"] for problem in report["problems"]) == 2


def ways_to_answer(question, met):
    """Every answer that leads somewhere else, and one answer to any other question."""
    labels = {option.label: option for option in question.options}
    if "The party won" in labels:
        # A party that has been sent back to the hut wins from then on.
        return [labels["The party won"], *[labels["The party lost or drew"]] * (met.count("Wren's Hut") < 2)]
    if question.prompt == "Which way does the party go?":
        return question.options
    if question.prompt.startswith("Game master, where"):
        return [labels["The Flooded Crypt"], labels["The Belfry"]]
    if question.prompt == "Roll d6 on Fen Encounters":
        return [1, 3, 5, 6]
    if question.prompt == "Roll d20":
        return [1, 20]
    if question.kind in ("dice", "number"):
        return [max(question.minimum, min(question.maximum or 150, 150 if question.kind == "number" else 6))]
    wanted = ("Play it wholly on paper", "Done", "Set out", "A pile of paper", "No", "no")
    return [next((each for word in wanted for name, each in labels.items() if name.startswith(word)), None)]


def test_every_branch_is_played_to_its_end(module):
    names = (*FIGHTS, "Wren's Hut", "The Sluice Gate", "The Fen")
    pending, steps, endings, logs = [rulewright.load(module).start(players=1)], set(), set(), []
    while pending:
        game = pending.pop()
        met = [name for line in game.log for name in names if line.startswith(f"{name}. ")]
        if game.question is None:
            steps |= set(pairwise(met))
            endings.add((met[-1], bool(game.winners)))
            logs += game.log
            continue
        *others, last = ways_to_answer(game.question, met)
        for branch, answer in [*((game.clone(), each) for each in others), (game, last)]:
            branch.answer(answer if answer is not None else branch.question.options[0])
            pending.append(branch)
    assert steps == {
        ("Ambush on the Causeway", "Wren's Hut"),
        ("Wren's Hut", "The Sluice Gate"),
        ("Wren's Hut", "The Fen"),
        ("The Sluice Gate", "The Belfry"),
        ("The Sluice Gate", "The Flooded Crypt"),
        ("The Fen", "The Flooded Crypt"),
        ("The Fen", "The Belfry"),
        ("The Flooded Crypt", "The Belfry"),
        ("The Flooded Crypt", "Wren's Hut"),
    }
    assert endings == {("The Belfry", True), ("The Belfry", False)}
    said = "\n".join(set(logs))
    for words in ("gets Grave Titan", "gets Clapper of the Drowned Bell", "gets Wren's Rosary", "gets 30 gold"):
        assert words in said
    assert "From before the fight: each player starts the next fight with 2 less life" in said.replace("Each", "each")
    assert "The goblins flee" not in said and "daughter" not in said


@sweep("seed", range(1, 13), 1)
def test_the_program_plays_it_for_three(module, seed):
    result = run("play", module, "--players", 3, "--auto", "--seed", seed)
    assert result.exit_code == 0 and "The game is over" in result.output
    assert "Reed Goblins sets aside the 24 lands" in result.output
    assert "Reed Goblins draws Mountain" not in result.output and "Dead draws Swamp" not in result.output
