"""How a line of card wording could go on, by the way that the rules' own cards go on from the same words."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

from rulewright.authoring.worded_lines import verdicts_on
from rulewright.compiler.program import Program
from rulewright.model.kinds import Field
from rulewright.model.ruleset import Ruleset
from rulewright.support.english import plain

_MOST_OFFERED = 6
_MOST_TRIED = 24
_MOST_WORDS_MATCHED = 6


def continuations(program: Program, field: Field, typed: str) -> tuple[str, list[str]]:
    """The word that is half typed, and endings with which the line would be read."""
    half, endings = _endings(program.rules, field, typed)
    (kind,), lead = field.kinds, typed[: len(typed) - len(half)].lstrip()

    def is_read(ending: str) -> bool:
        return all(each.is_read for each in verdicts_on(program, program.entries.wording(kind, [lead + ending], "")))

    return half, list(islice(filter(is_read, endings[:_MOST_TRIED]), _MOST_OFFERED))


def _endings(rules: Ruleset, field: Field, typed: str) -> tuple[str, list[str]]:
    """Those that follow most of the sentence come first."""
    sentence = re.split(r'(?<=[.:"]) +', plain(typed).lstrip())[-1]
    *whole, half = sentence.split(" ")
    corpus = "\n".join(_lines_like(rules, field))
    found: list[str] = []
    for count in range(min(len(whole), _MOST_WORDS_MATCHED), -1 if not whole else 0, -1):
        lead = r"(?:^|[.:\"] )" if count == len(whole) else r"(?<!\S)"
        before = "".join(rf"{_any_like(word)} " for word in whole[len(whole) - count :])
        endings = re.findall(rf"{lead}{before}({re.escape(half)}[^.\n]*\.?)", corpus, re.IGNORECASE | re.MULTILINE)
        usual = Counter(each for each in endings if each != half and not each.count('"') % 2)
        found += sorted(usual, key=lambda each: (-usual[each], not each.endswith("."), len(each)))
    terms = [kind for kind in rules.kinds.values() if "in lower case" in kind.notes]
    names = (entry.name.lower() for kind in terms for entry in kind.entries)
    words = [f"{name}." for name in names if half[1:] and name.startswith(half.lower())]
    return half, list(dict.fromkeys([*words[:_MOST_OFFERED], *found])) if sentence else []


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
