"""Generated code can reach the game and the runtime's library, and nothing else of Python."""

import ast
import builtins
import re

import pytest

import rulewright
from rulewright.compiler import linking
from rulewright.compiler.loading import Chosen
from rulewright.packs.sources import bundled_names
from support import run, run_json, write

CODE_LIKE = ["'); import os; ('", "__import__('os')", "{0.__class__}", "%(name)s %n", "'''", "\\x41"]


@pytest.mark.parametrize("text", CODE_LIKE)
def test_text_that_looks_like_python_stays_text(tmp_path, text):
    quoted = text.replace("\\", "\\\\").replace("{", "\\{").replace("}", "\\}")
    rules = write(
        tmp_path / "odd.rules",
        f"""
        the game has:
          kept = ""
        start at Only
        phase Only:
          action Go:
            label: Go "{quoted}"
            set kept to "{quoted}" + "!"
            end the game
        """,
    )
    game = rulewright.load(rules).start(seed=1)
    game.answer(game.question.options[0])
    assert game.state["kept"] == f"{text}!"
    assert run_json("simulate", rules, "--games", 2)["finished"] == 2


@pytest.mark.parametrize(
    "rules",
    [
        "let x = game.__class__",
        "let x = game.kind_",
        "let x = players.__len__()",
        'let x = __import__("os")',
        'let x = open("file")',
        'let x = eval("1")',
        "let x = g.program",
        'let x = "text".upper',
        "let x = d6.terms",
        "kind box:\n  pile: zone of box\nbox One\nlet x = One.pile.owner",
        "kind box:\n  __class__: number",
        "kind box\nbox One (__dict__: number):",
        'kind box\npattern box "a [(__class__: number)]"',
        'kind box\npattern box "a [(supply_: number)]"',
    ],
)
def test_pythons_own_names_mean_nothing(tmp_path, rules):
    result = run("check", write(tmp_path / "reach.rules", rules))
    assert result.exit_code == 1
    assert re.search(r"reach\.rules:\d+:\d+: error", result.output)


def test_words_that_python_reserves_are_ordinary_words(tmp_path):
    rules = write(
        tmp_path / "words.rules",
        """
        the game has:
          class = 1
          lambda = 2
        let exec(g, pc, reply) = g + pc + reply + class + lambda
        """,
    )
    assert run_json("eval", rules, "exec(10, 20, 30)") == 63


@pytest.mark.parametrize("name", bundled_names())
def test_generated_code_names_only_its_own_locals_and_links(name, monkeypatch):
    modules = []
    monkeypatch.setattr(
        linking,
        "compile",
        lambda module, *rest: builtins.compile(modules.append(module) or module, *rest),
        raising=False,
    )
    game = rulewright.Rules(Chosen(name, (), {}).load()).start(seed=1)
    nodes = [node for module in modules for node in ast.walk(module)]
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert "g" in names
    assert [each for each in names if not re.fullmatch(r"g|pc|reply|[kr]\d+|v_.+", each)] == []
    assert [node.attr for node in nodes if isinstance(node, ast.Attribute) and node.attr.startswith("_")] == []
    assert next(iter(game._machine.program.layouts)).__builtins__ == {}
