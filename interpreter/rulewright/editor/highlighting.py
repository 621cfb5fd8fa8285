"""Puts the grammar's keywords into the TextMate file that editors colour by. `make words` runs it."""

import json
import re
from pathlib import Path

from rulewright.support.folders import installed_folder
from rulewright.syntax.grammar import grammar_text, keywords, start_rules

# These are followed by a name, and are coloured with it.
_DECLARING = ("table", "strategy", "phase", "example")


def textmate_path() -> Path:
    return installed_folder("grammar") / "vscode" / "rulewright.tmLanguage.json"


def _any_of(words: set[str]) -> str:
    return "|".join(sorted(words, key=lambda word: (-len(word), word)))


def _inner_words() -> set[str]:
    section = grammar_text().partition("the words inside a line")[2]
    expressions = "|".join(re.findall(r"^\w+\.\d: /(.*)/$", section, re.MULTILINE))
    # A look-ahead names words that only follow a keyword. One letter is an escape, or an article.
    return set(re.findall(r"(?<![\\a-z])[a-z]{2,}", re.sub(r"\(\?[=!].*?\)|\\[a-z]|\?", " ", expressions)))


def textmate_grammar() -> str:
    grammar = json.loads(textmate_path().read_text(encoding="utf-8"))
    rules = grammar["repository"]
    openers = _any_of({word for rule in start_rules() for word in keywords(rule) if ":" not in word} - {*_DECLARING})
    rules["opener"]["match"] = rf"^\s*((?i:{openers}))\b(?!\s*=|: *\S)"
    rules["declaration"]["match"] = (
        # A rule with no message is an entry.
        rf'^(?:((?i:change|remove)) +)?(?:(?=(?i:rule) [^"“]+$)|(?!(?i:{openers})\b))'
        r"([A-Za-z][a-z_]*(?: [a-z]+(?= +[^a-z\s]))*)"
        r" +([^:(/]+?) *(\([^)]*\))? *(?=:\s*(?://.*)?$)"
    )
    rules["word"]["match"] = rf"\b(?:{_any_of(_inner_words() - {'players', 'time', 'an'})})\b"
    return json.dumps(grammar, indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    textmate_path().write_text(textmate_grammar(), encoding="utf-8", newline="\n")
