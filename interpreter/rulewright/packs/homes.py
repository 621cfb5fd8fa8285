"""Finds which bundled rulesets declare a word, without loading them, for a pack that has not extended one."""

import re
from functools import cache

from rulewright.packs.sources import bundled_folder, bundled_names
from rulewright.support.english import listed


@cache
def _declared(ruleset: str) -> frozenset[tuple[str, str]]:
    texts = [file.read_text(encoding="utf-8") for file in (bundled_folder() / ruleset).rglob("*.rules")]
    lines = (line for text in texts for line in re.findall(r"(?m)^(kind|let|setting|extends) ([\w-]+)", text))
    lists = (line for text in texts for line in re.findall(r"(?m)^  homebrew: (.*)", text))
    homebrew = {("homebrew", word) for line in lists for word in line.split(", ")}
    return frozenset({("value" if sort in ("let", "setting") else sort, word) for sort, word in lines} | homebrew)


def homes_of(sort: str, word: str) -> list[str]:
    """`sort` is "kind" or "value". A ruleset that lists a kind as its homebrew comes before one that declares it."""
    names = bundled_names()
    claimed = [name for name in names if sort == "kind" and ("homebrew", word) in _declared(name)]
    return claimed or [name for name in names if (sort, word) in _declared(name)]


def bases_of(ruleset: str) -> set[str]:
    direct = {word for sort, word in _declared(ruleset) if sort == "extends"}
    return direct.union(*map(bases_of, direct))


def advice_to_extend(homes: list[str]) -> str:
    return f"begin the file with the line {listed([f'extends {name}' for name in homes], 'or')}"
