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
_WAIVER = re.compile(r"if the table allows it, add waives: (.+)")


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
    if waived := _WAIVER.fullmatch(problem.hint):
        head = next(n for n in range(number, 0, -1) if n == 1 or lines[n - 1][:1].isalpha())
        indent = next((found[0] for each in lines[head:] if (found := re.match(r"[ \t]+(?=\S)|(?=\w)", each))), "")
        end = len(lines[head - 1])
        return Mend("Allow it anyway", head, end, end, f"\n{indent or '  '}waives: {waived[1]}")
    if (meant := _REPLACEMENT.search(f"{problem.message} {problem.hint}")) is None:
        stands_alone = line[start : start + width].strip() == line.strip()
        is_a_decks_line = problem.message.startswith("no card is called") and stands_alone
        return Mend("Leave it out", number, start, start, "// ") if is_a_decks_line else None
    # A problem may mark a whole line of a list, and quote the name that is wrong.
    quoted = re.search(r'"([^"]+)"', plain(problem.message))
    wrong = quoted and re.compile(re.escape(quoted[1]).replace(r"\ ", "[ _-]"), re.IGNORECASE).search(line, start)
    if not wrong and not (width and meant[2]):
        return None
    right = meant[1] or meant[2]
    return Mend(f"Change to {right}", number, *(wrong.span() if wrong else (start, start + width)), right)


def rewording_of(project: Project, worded: WordedLine) -> Mend | None:
    file, number, column, _ = worded.place
    verdict, start = worded.verdict, column - 1
    is_casual = verdict.is_read and "(" not in verdict.text and _words(verdict.reading) != _words(verdict.text)
    suggestion = verdict.reading if is_casual and "\n" not in verdict.reading else verdict.suggestion
    is_as_written = "".join(project.lines(file)[number - 1 : number]).startswith(worded.verdict.text, start)
    if not (suggestion and is_as_written):
        return None
    return Mend("Use this wording", number, start, start + len(worded.verdict.text), suggestion)


def _words(line: str) -> list[str]:
    return re.findall(r"\w+", line)


def mends_in(project: Project, file: str) -> Iterator[Mend]:
    yield from filter(None, (mend_for(project, each) for each in project.problems if each.place.file == file))
    worded = [] if project.rules.errors else worded_lines(project.program)
    yield from filter(None, (rewording_of(project, each) for each in worded if each.place.file == file))
