"""Finds the lists of counted names that are pasted into an entry with no label, or with no indent."""

import re
from collections.abc import Iterator, Sequence

from rulewright.support.english import plain
from rulewright.syntax.grammar import opener
from rulewright.syntax.layout import LABEL, Line

_COUNTED = re.compile(r"\d{1,4} ?[x*]? +(?![a-z].*\.$)[^\s:]")
_SIDEBOARD = re.compile(r"SB: *\d+ +\S")
_COUNT = r"(?: *\(\d+\))?"
_ONE_WORD = re.compile(rf"[^\W\d_a-z]\w*{_COUNT}:?")
_FEW_WORDS = re.compile(rf"[^\W\d_a-z][\w ,'&-]{{0,60}}{_COUNT}")
_HEADINGS_IN_A_ROW = 3


def is_counted(line: Line) -> bool:
    return line.raw[0].isdigit() and bool(_COUNTED.match(plain(line.raw)))


def is_listed(lines: Sequence[Line], at: int, in_entry: bool = False, has_begun: bool = True) -> bool:
    """Whether this line has a count, or is a heading above one that has."""
    for line in lines[at : at + _HEADINGS_IN_A_ROW + 1]:
        if is_counted(line) or (has_begun and _SIDEBOARD.match(line.raw)):
            return True
        if not _is_heading(line, in_entry, has_begun):
            return False
        if line.children:
            return is_counted(line.children[0])
    return False


def _is_heading(line: Line, in_entry: bool, has_begun: bool) -> bool:
    code = plain(line.raw)
    if not (_ONE_WORD.fullmatch(code) or (_FEW_WORDS.fullmatch(code) and not line.children)):
        return False
    if not in_entry:
        return opener(code, "top_line") == "KIND_WORDS"
    return opener(code, "entry_line") in (("", "LABEL") if has_begun and not line.children else ("",))


def flattened(line: Line) -> Iterator[Line]:
    """A list's line, and then what only seems to stand under it, because the list is indented unevenly."""
    children, line.children, line.is_listed = line.children, [], True
    yield line
    yield from marked(children, has_begun=True)


def marked(lines: list[Line], has_begun: bool = False) -> list[Line]:
    """An entry's lines, with those of any list marked."""
    result: list[Line] = []
    for at, line in enumerate(lines):
        follows_list = result[-1].is_listed or any(map(is_counted, result[-1].children[-1:])) if result else has_begun
        result += flattened(line) if is_listed(lines, at, True, follows_list) else [line]
    return result


def put_under_labels(entry: Line) -> None:
    """A list belongs to the label above it, if that has nothing else. A heading with a colon may be another label."""
    members: list[Line] = []
    is_awaited = False
    for line in entry.children:
        if line.is_listed and is_awaited and not line.raw.endswith(":"):
            line.is_listed = False
            members[-1].children.append(line)
        else:
            members.append(line)
            is_awaited = not line.is_listed and _awaits_list(line)
    entry.children = members


def _awaits_list(line: Line) -> bool:
    code = plain(line.text)
    is_bare_label = bool(LABEL.fullmatch(code)) and opener(code, "entry_line") == "LABEL"
    return is_bare_label and (not line.children or any(map(is_counted, line.children)))
