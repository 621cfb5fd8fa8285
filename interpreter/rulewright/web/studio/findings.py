"""What the studio says about each line: its problems and how its wording was read, with any mend."""

from __future__ import annotations

from typing import NamedTuple

from rulewright.authoring.decks import unwritten_lines
from rulewright.authoring.manuscript import FILE
from rulewright.authoring.worded_lines import WordedLine, worded_lines
from rulewright.cards import read_decklist
from rulewright.cards.looking_up import Wanted, lacking
from rulewright.editor.mends import Mend, mend_for, rewording_of
from rulewright.editor.projects import Project
from rulewright.support.english import capitalised
from rulewright.support.problems import Place, Problem
from rulewright.web.messages import for_a_page

_REMINDER = "The program cannot play this line, so it will show it to the players."


class Finding(NamedTuple):
    """`severity` is "error", "warning" or "fine". `page` is in the manual."""

    severity: str
    heading: str
    message: str
    place: Place
    page: str
    mend: Mend | None = None

    @property
    def line(self) -> int:
        """In the draft, or else 0."""
        return self.place.line if self.place.file == FILE else 0


def findings_of(project: Project) -> list[Finding]:
    found = [_of_problem(project, problem) for problem in project.problems]
    # An error in a value need not hide how the wording is read.
    is_readable = all(each.code in ("bad-value", "unknown-name", "broken-rule") for each in project.rules.errors)
    return found + [_of_wording(project, line) for line in (worded_lines(project.program) if is_readable else ())]


def cards_lacking(project: Project) -> list[Wanted]:
    """Those that the draft names, in a decklist or alone, and that could be looked up."""
    entries = project.program.entries
    lists = [read_decklist(text.encode(), "This") for text, place in entries.unknown_lists if place.file == FILE]
    alone = [Wanted(name) for name, place in entries.unknown_cards if place.file == FILE]
    return lacking([*(line for each in lists for line in unwritten_lines(project.program, each)), *alone])


def _of_problem(project: Project, problem: Problem) -> Finding:
    message = capitalised(for_a_page(str(problem.as_json()["message"]))).replace(f"{FILE}:", "line ")
    mend = mend_for(project, problem) if problem.place.file == FILE else None
    message = message.replace("; if the table allows it, add waives: ", ". That is the rule ") if mend else message
    page = f"homebrewers/problems#{problem.code}"
    return Finding(problem.severity, capitalised(problem.severity), message, problem.place, page, mend)


def _of_wording(project: Project, line: WordedLine) -> Finding:
    notes = [for_a_page(note) for note in line.verdict.notes()]
    mend = rewording_of(project, line)
    if line.automated:
        return Finding("fine", "Automated", capitalised("; ".join(notes)), line.place, "homebrewers/wording", mend)
    message = " ".join([_REMINDER, *(f"{capitalised(note).rstrip('.')}." for note in notes)])
    return Finding("warning", "A reminder", message, line.place, "homebrewers/wording", mend)
