"""How a line of card wording could go on, by the way that the rules' own cards go on from the same words."""

from __future__ import annotations

import re
from collections import Counter

from rulewright.model.kinds import Field
from rulewright.model.ruleset import Ruleset
from rulewright.support.english import plain

_MOST_OFFERED = 8
_MOST_WORDS_MATCHED = 6


def continuations(rules: Ruleset, field: Field, typed: str) -> tuple[str, list[str]]:
    """The word that is half typed, and whole endings for its sentence. Those that follow most of it come first."""
    sentence = re.split(r'(?<=[.:"]) +', plain(typed).lstrip())[-1]
    *whole, half = sentence.split(" ")
    corpus = "\n".join(_lines_like(rules, field))
    found: list[str] = []
    for count in range(min(len(whole), _MOST_WORDS_MATCHED), -1 if not whole else 0, -1):
        lead = r"(?:^|[.:\"] )" if count == len(whole) else r"(?<!\S)"
        before = "".join(rf"{_any_like(word)} " for word in whole[len(whole) - count :])
        endings = re.findall(rf"{lead}{before}({re.escape(half)}[^.\n]*\.?)", corpus, re.IGNORECASE | re.MULTILINE)
        usual = Counter(each for each in endings if each != half and not each.count('"') % 2)
        found += sorted(usual, key=lambda each: (-usual[each], len(each)))
        if len(found) >= _MOST_OFFERED or (found and count <= 2):
            break
    return half, list(dict.fromkeys(found))[:_MOST_OFFERED] if sentence else []


def _any_like(word: str) -> str:
    return re.sub(r"\d+", lambda _: r"\d+", re.escape(word))


def _lines_like(rules: Ruleset, field: Field) -> list[str]:
    return [
        plain(line.text).replace(entry.name, "~")
        for entry, written in rules.written.items()
        if rules.pack_of(rules.places[entry]).bundled
        for name, node in written.items()
        if name == field.name
        for line in node.lines
    ]
