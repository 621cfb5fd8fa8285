"""The change that a problem's hint asks for, where it names one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.authoring.worded_lines import WordedLine, worded_lines
from rulewright.editor.projects import Project
from rulewright.support.english import plain
from rulewright.support.problems import Problem

_REPLACEMENT = re.compile(r"did you mean ([^:?][^?]*)\?|write it in lower case: (\w+)")


class Mend(NamedTuple):
    """Puts `text` in place of a stretch of one line."""

    title: str
    line: int
    start: int
    end: int
    text: str


def mend_for(project: Project, problem: Problem) -> Mend | None:
    file, number, column, width = problem.place
    lines = project.lines(file)
    if not 0 < number <= len(lines):
        return None
    line, start = plain(lines[number - 1]), column - 1
    if problem.hint == "add : at its end":
        is_wrong_mark = line[start : start + 1] in (";", ".")
        return Mend("Add the colon", number, start, start + is_wrong_mark, ":")
    if (meant := _REPLACEMENT.search(f"{problem.message} {problem.hint}")) is None:
        return None
    # A problem may mark a whole line of a list, and quote the name that is wrong.
    quoted = re.search(r'"([^"]+)"', plain(problem.message))
    wrong = quoted and re.compile(re.escape(quoted[1]).replace(r"\ ", "[ _-]"), re.IGNORECASE).search(line, start)
    if not wrong and not (width and meant[2]):
        return None
    right = meant[1] or meant[2]
    return Mend(f"Change to {right}", number, *(wrong.span() if wrong else (start, start + width)), right)


def rewording_of(project: Project, worded: WordedLine) -> Mend | None:
    file, number, column, _ = worded.place
    suggestion, start = worded.verdict.suggestion, column - 1
    is_as_written = "".join(project.lines(file)[number - 1 : number]).startswith(worded.verdict.text, start)
    if not (suggestion and is_as_written):
        return None
    return Mend("Use this wording", number, start, start + len(worded.verdict.text), suggestion)


def mends_in(project: Project, file: str) -> Iterator[Mend]:
    yield from filter(None, (mend_for(project, each) for each in project.problems if each.place.file == file))
    worded = [] if project.rules.errors else worded_lines(project.program)
    yield from filter(None, (rewording_of(project, each) for each in worded if each.place.file == file))
