"""Colours a line by the TextMate file, as an editor would."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from rulewright.editor.highlighting import textmate_path

Rule = dict[str, Any]
# Where it starts and ends, and the first word of its scope, such as "comment". A later span lies over an earlier.
Span = tuple[int, int, str]
_LONGEST_COLOURED = 500


@lru_cache(maxsize=4096)
def colours_of(line: str) -> tuple[Span, ...]:
    return tuple(_spans(_grammar(), line, 0, len(line))) if len(line) <= _LONGEST_COLOURED else ()


@cache
def _grammar() -> Rule:
    grammar: Rule = json.loads(textmate_path().read_text(encoding="utf-8"))
    return grammar


def _rules_in(outer: Rule) -> Iterator[Rule]:
    for rule in outer.get("patterns", ()):
        rule = _grammar()["repository"][rule["include"][1:]] if "include" in rule else rule
        yield from [rule] if "match" in rule or "begin" in rule else _rules_in(rule)


def _spans(outer: Rule, line: str, at: int, end: int) -> Iterator[Span]:
    rules = [(re.compile(rule.get("match") or rule["begin"]), rule) for rule in _rules_in(outer)]
    while matches := [
        (found, rule) for pattern, rule in rules if at < end and (found := pattern.search(line, at, end))
    ]:
        found, rule = min(matches, key=lambda match: match[0].start())
        closing = re.compile(rule["end"]).search(line, found.end(), end) if "end" in rule else found
        stop = closing.end() if closing else end
        yield from _scoped(rule, line, found.start(), stop, found.end())
        for group, capture in rule.get("captures", {}).items():
            yield from _scoped(capture, line, *found.span(int(group)), found.start(int(group)))
        at = max(stop, at + 1)


def _scoped(rule: Rule, line: str, start: int, end: int, inside: int) -> Iterator[Span]:
    if start < end:
        yield from [(start, end, rule["name"].partition(".")[0])] if "name" in rule else ()
        yield from _spans(rule, line, inside, end)
