"""Puts a line that is wrongly indented where it was meant to be, so that it is reported once."""

import re
from collections.abc import Callable

from rulewright.support.english import plain
from rulewright.support.problems import Problem
from rulewright.syntax import pasted_lists
from rulewright.syntax.grammar import opener
from rulewright.syntax.layout import LABEL, Line
from rulewright.syntax.plain_rules import is_plain_rule
from rulewright.syntax.slips import is_like_a_name

_FIELD = re.compile(r"[A-Za-z_/]+(?: [a-z]+){0,2}: *(\S.*(?<!:))|[a-z_]+:")
_ENTRY = re.compile(r"(?!(?:when|whenever|instead|action|to|rule|advice|show|let)\b)[a-z_]+ [A-Z][^:]*:$")


def is_entry(line: Line) -> bool:
    if not (line.raw[0].isalpha() and ":" in line.raw):
        return False
    return opener(plain(line.text), "top_line") == "KIND_WORDS" or is_plain_rule(line)


def _changes_entry(line: Line) -> bool:
    is_change = line.raw[:7].lower() == "change " and line.text.endswith(":")
    return is_change and opener(plain(line.text[7:].lstrip()), "top_line") == "KIND_WORDS"


def mended(lines: list[Line], report: Callable[[Problem], None]) -> list[Line]:
    result: list[Line] = []
    is_open = is_reported = False
    for at, line in enumerate(lines):
        if is_open and pasted_lists.is_listed(lines, at):
            result[-1].children += pasted_lists.flattened(line)
        elif is_open and _is_field_of(result[-1], line):
            # Under a first line that is itself written as a field, that line's message covers these.
            if not is_reported and not _FIELD.fullmatch(result[-1].text):
                hint = "indent it by two spaces"
                if at + 1 < len(lines) and _FIELD.fullmatch(lines[at + 1].text):
                    hint += ", and the others of its entry too"
                report(Problem("indent", line.place(), "this line belongs inside a block", hint))
            is_reported = True
            # Under a label with no value stands that value. Under any other stands the rest of the entry.
            members = [] if line.text.endswith(":") else line.children
            result[-1].children += [line, *members]
            line.children = line.children[len(members) :]
        else:
            is_open, is_reported = is_entry(line), False
            result += _with_inner_entries(line, report) if is_open else [line]
            if is_open := is_open or _changes_entry(line):
                line.children = pasted_lists.marked(line.children)
    for line in result:
        if any(child.is_listed for child in line.children):
            pasted_lists.put_under_labels(line)
    return result


def _is_field_of(entry: Line, line: Line) -> bool:
    """`label: Name` may instead be meant to start an entry, if it stands apart or has a block of fields."""
    field = _FIELD.fullmatch(line.text)
    if not field or opener(plain(line.text), "top_line") != "KIND_WORDS":
        return False
    last = entry
    while last.children:
        last = last.children[-1]
    stands_apart = line.number > last.number + 1
    if field[1] is None:
        return not stands_apart
    has_fields = any(child.is_prose or LABEL.match(child.raw) for child in line.children)
    return not (is_like_a_name(field[1]) and (stands_apart or (has_fields and line.raw[0].isupper())))


def _with_inner_entries(line: Line, report: Callable[[Problem], None]) -> list[Line]:
    result = [line]
    children, line.children = line.children, []
    for child in children:
        if _ENTRY.match(child.text):
            report(Problem("indent", child.place(), "this line starts a new entry", "move it to the left margin"))
            result += mended([child], report)
        else:
            result[-1].children.append(child)
    return result
