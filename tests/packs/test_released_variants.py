"""Three variants that were written from the first release's manual, and must go on working unchanged."""

import re
import shutil

import pytest

from rulewright.compiler.loading import Chosen
from rulewright.packs.namespace import labelled
from rulewright.packs.sources import bundled_folder
from rulewright.simulation.bots import play_out, strategy_named
from rulewright.syntax import declarations as d
from support import run, run_json, sweep

pytestmark = pytest.mark.slow

# With something that only the variant's own rules say.
VARIANTS = {"horde": "The Horde casts", "commander": "has taken", "archenemy": "in motion"}


def logs(rules, games=3):
    program = Chosen(str(rules), (), {}).load()
    strategy = strategy_named(program.rules, None)
    played = [play_out(program, 2 + seed % 2, seed, strategy, logging=True) for seed in range(games)]
    assert all(game.over and not game.fault for game in played)
    return [line.text for game in played for line in game.log]


@sweep("variant", VARIANTS, quick=1)
def test_it_checks_prints_plays_and_resumes(variant, shared, real_cards, tmp_path):
    rules, save = shared / "cases/released" / variant, tmp_path / "game.save"
    assert [each for each in run_json("check", rules)["problems"] if each["severity"] == "error"] == []
    assert run("book", rules, "-o", tmp_path / "book.md").exit_code == 0
    assert any(VARIANTS[variant] in line for line in logs(rules))
    assert run("play", rules, "--auto", "--seed", 1, "--steps", 20, "--save", save).exit_code == 0
    assert run("play", save, "--auto", "--steps", 20).exit_code == 0


def namesake(label, node):
    """A declaration of the same name that means something else."""
    sort, _, name = label.partition(" ")
    if sort == "field" and name.startswith(("player.", "game.")):
        return f'each {name.partition(".")[0]} has:\n  {node.name}: text = "other"'
    return {
        "value": f'let {name} = "other"',
        "kind": f"kind {name}:\n  other = 1",
        "phase": f'phase {name}:\n  say "The wrong phase."',
    }.get(sort, "")


@pytest.mark.soak
@pytest.mark.parametrize("variant", VARIANTS)
def test_it_plays_the_same_when_magic_gains_its_names(variant, shared, real_cards, tmp_path):
    original = shared / "cases/released" / variant
    nodes = [node for file in Chosen(str(original), (), {}).sources().main.files for node in file.declarations]
    gained = [namesake(*each) for each in labelled(nodes)]
    gained += [
        f"starter_deck {node.name}:" for node in nodes if isinstance(node, d.Entry) and node.word.text == "starter_deck"
    ]
    gained += ['pattern effect "abandon this scheme"', "moment Scheming:"]
    base = shutil.copytree(bundled_folder() / "magic", tmp_path / "grown")
    (base / "gained.rules").write_text("\n".join(gained) + "\n", encoding="utf-8")
    pack = shutil.copytree(original, tmp_path / variant, copy_function=shutil.copyfile) / f"{variant}.rules"
    pack.write_text(re.sub("^extends magic", "extends grown", pack.read_text("utf-8")), encoding="utf-8")

    problems = Chosen(str(pack.parent), (), {}).load().rules.problems
    assert sum(problem.code == "own-name" for problem in problems) >= 6
    assert logs(pack.parent) == logs(original)
