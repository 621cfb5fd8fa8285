"""Puts a line that is wrongly indented where it was meant to be, so that it is reported once."""

import re
from collections.abc import Callable

from rulewright.support.english import plain
from rulewright.support.problems import Problem
from rulewright.syntax.grammar import opener
from rulewright.syntax.layout import Line

_FIELD = re.compile(r"[a-z_]+: *\S")
_ENTRY = re.compile(r"(?!(?:when|whenever|instead|action|to|rule|advice|show|let)\b)[a-z_]+ [A-Z][^:]*:$")


def is_entry(line: Line) -> bool:
    return line.raw[0].isalpha() and ":" in line.raw and opener(plain(line.text), "top_line") == "KIND_WORDS"


def mended(lines: list[Line], report: Callable[[Problem], None]) -> list[Line]:
    result: list[Line] = []
    for line in lines:
        if _FIELD.match(line.raw) and result and is_entry(result[-1]):
            report(Problem("indent", line.place(), "this line belongs inside a block", "indent it by two spaces"))
            result[-1].children += [line, *line.children]
            line.children = []
            continue
        result.append(line)
        if is_entry(line):
            children, line.children = line.children, []
            for child in children:
                if _ENTRY.match(child.text):
                    hint = "move it to the left margin"
                    report(Problem("indent", child.place(), "this line starts a new entry", hint))
                    result += mended([child], report)
                else:
                    result[-1].children.append(child)
    return result
