"""Tells a rule that is written in words, and so is an entry, from one that has a condition."""

import re

from rulewright.support.english import plain
from rulewright.syntax.grammar import opener
from rulewright.syntax.layout import Line

_HEAD = re.compile(r'(?:change +)?rule +(?:(?P<quoted>"[^"]+") *|[^":=][^":]*):?', re.IGNORECASE)
_CONDITION = re.compile(r"[<>≤≥]|^[a-z(].* (?:is|in) |^[a-z][\w.]*(?:\(.*\))?$")


def is_plain_rule(line: Line) -> bool:
    head = _HEAD.fullmatch(plain(line.text)) if line.raw[0] in "rRcC" else None
    if head is None:
        return False
    block = [plain(child.text) for child in line.children if not child.is_prose]
    if any(map(_is_field, block)):
        return True
    # With a condition and no quotes, it is the message that has been left out.
    return not head["quoted"] and not (block and _is_condition(block[-1]))


def _is_field(code: str) -> bool:
    return opener(code, "entry_line") == "LABEL" and opener(code, "step_line") in ("WORD", "NAME", "COST")


def _is_condition(code: str) -> bool:
    return not opener(code, "entry_line") and not code.endswith(".") and bool(_CONDITION.search(code))
