"""What every bundled ruleset must do. A new folder under rulesets/ is found by itself."""

import io
import random
import re

import pypdf
import pytest

import rulewright
from rulewright.compiler.loading import Chosen
from rulewright.packs.namespace import labelled
from rulewright.packs.sources import bundled_names
from rulewright.syntax.steps import Prose
from support import run, run_json, sweep

pytestmark = pytest.mark.parametrize("name", bundled_names())


def player_counts(name):
    low, high = rulewright.load(name)._program.rules.players
    return sorted({low, high})


@pytest.fixture(scope="module")
def listed():
    return [row["name"] for row in run_json("list")]


def test_is_listed(name, listed):
    assert name in listed


def test_checks(name):
    assert run_json("check", name)["problems"] == []


def test_examples_pass(name):
    result = run_json("test", name)
    assert result["problems"] == []
    assert result["passed"] > 0


def test_summary(name, snapshot):
    assert run("summary", name).stdout == snapshot


def test_book_shows_no_machinery(name, tmp_path):
    result = run("book", name, "-o", tmp_path / "book.pdf")
    assert (result.exit_code, result.stderr) == (0, "")
    pages = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO((tmp_path / "book.pdf").read_bytes())).pages]
    text = " ".join(" ".join(pages).split())
    assert all(page.strip() for page in pages)
    assert "unofficial fan content" in text.lower()
    assert re.findall(r"\S*(?:[{}]|[a-z]_[a-z])\S*", text) == []


def answer_at_random(game, chooser):
    question = game.question
    if question.kind == "several":
        game.answer(chooser.sample(question.options, chooser.randint(question.minimum, question.maximum)))
    else:
        game.answer(chooser.choice(question.options))


@sweep("seed", range(2), quick=1)
def test_random_play_and_its_clone_agree(name, seed):
    rules = rulewright.load(name)
    for players in player_counts(name):
        game, chooser = rules.start(players, seed), random.Random(seed)
        for _ in range(40):
            if game.question:
                answer_at_random(game, chooser)
        twin, before = game.clone(), game.state
        for each in (game, twin):
            assert each.state == before
            chooser = random.Random(seed)
            for _ in range(200):
                if each.question:
                    answer_at_random(each, chooser)
        assert (twin.state, twin.log) == (game.state, game.log)


@pytest.mark.soak
def test_resuming_a_save_changes_nothing(name, tmp_path):
    def play(save, steps):
        options = ("--auto", "--seed", 3, "--players", player_counts(name)[-1], "--steps", steps)
        result = run_json("play", name, "--save", tmp_path / save, *options)
        return result["answers"], result["state"]

    for _ in range(2):
        in_parts = play("parts.save", 47)
    assert in_parts == play("whole.save", 2 * 47)
    assert in_parts[0] > 0


def test_each_released_name_is_offered_with_its_purpose_or_stands_apart(name):
    context = Chosen(name, (), {}).load().context
    rules, namespace = context.rules, context.namespace
    things = [*rules.kinds.values(), *rules.values.values(), *rules.verbs, *rules.events]
    things += [field for kind in rules.kinds.values() for field in kind.own_fields.values()]
    things += [each.node for named in (rules.tables, rules.phases, rules.priorities) for each in named.values()]
    places = {each.place for each in things}
    unexplained = []
    for file in rules.main.files:
        for label, node in labelled(file.declarations):
            place = node.phrase.place if hasattr(node, "phrase") else node.place
            if place in places and not namespace.yields(place) and not file.name.endswith("/released.rules"):
                members = [*getattr(node, "prose", ()), *getattr(node, "members", ()), *getattr(node, "steps", ())]
                has_prose = place.line in file.offers and any(isinstance(each, Prose) for each in members)
                unexplained += [] if namespace.purpose(place) or has_prose else [label]
    assert unexplained == []
    assert {len(file.offers) for file in rules.main.files if file.name.endswith("/released.rules")} == {0}
