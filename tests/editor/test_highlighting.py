"""The editors' grammar keeps up with the language."""

import json
import re

import pytest

from rulewright.editor.highlighting import textmate_grammar
from rulewright.syntax.grammar import keywords
from support import ROOT

FOLDER = ROOT / "grammar" / "vscode"
GRAMMAR = json.loads((FOLDER / "rulewright.tmLanguage.json").read_text(encoding="utf-8"))
RULES = GRAMMAR["repository"]


@pytest.mark.parametrize(
    "opener", [word for word in keywords("top_line") + keywords("example_line") if ":" not in word]
)
def test_each_word_that_opens_a_line_is_coloured(opener):
    line = f"{opener} Deep Water:"
    found = re.match(RULES["opener"]["match"], line) or re.match(RULES["declaration"]["match"], line)
    assert opener in found.groups()


def test_it_has_the_keywords_that_the_grammar_has_now():
    assert json.loads(textmate_grammar()) == GRAMMAR, "run make words"


def test_a_declaration_is_parted_into_its_kind_and_its_name():
    found = re.match(RULES["declaration"]["match"], "change enemy deck Mind the Step, Fools!:")
    assert found.groups()[:3] == ("change", "enemy deck", "Mind the Step, Fools!")


def test_a_rule_in_words_is_coloured_as_an_entry():
    declaration = RULES["declaration"]["match"]
    assert re.match(declaration, "rule No gloating:").groups()[1:3] == ("rule", "No gloating")
    assert not re.match(declaration, 'rule Cap "The most is 10":')


def test_a_label_of_several_fields_is_coloured_whole():
    assert re.match(RULES["field"]["match"], "  power/toughness: 4/5")[1] == "power/toughness"


def test_the_extension_holds_all_that_it_names():
    package = json.loads((FOLDER / "package.json").read_text("utf-8"))
    (language,), (grammar,) = package["contributes"]["languages"], package["contributes"]["grammars"]
    assert all((FOLDER / name).is_file() for name in (package["main"], language["configuration"], grammar["path"]))
    assert grammar["scopeName"] == GRAMMAR["scopeName"]
    assert set(re.findall(r'"include": "#([\w-]+)"', json.dumps(GRAMMAR))) == set(RULES)
