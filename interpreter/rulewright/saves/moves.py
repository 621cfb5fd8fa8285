"""Moves as people count them: an answer, with all that runs on after it until somebody has to decide."""

from __future__ import annotations

from itertools import pairwise

from rulewright.model.values import as_text
from rulewright.runtime.asking import AnswerError, Pending, allows
from rulewright.runtime.machine import LogLine
from rulewright.saves.format import Line, retold
from rulewright.saves.openings import Opening, as_passed, opening_at
from rulewright.saves.session import Session

_LONGEST_RUN = 500


def words_for(line: Line) -> str:
    return str(line.retold["text"] if line.retold else line.log[0][1] if line.log else line.kind)


def _is_given(line: Line) -> bool:
    return line.kind not in ("start", "resume") and not opening_at(line)


def _passes(pending: Pending | None) -> bool:
    return pending is not None and bool(pending.passing) and allows(pending, pending.for_people().default)


class Moves:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._taken_back: list[list[Line]] = []
        # Anything else that changes the file leaves nothing to redo.
        self._revision = -1

    def run_on(self) -> list[LogLine]:
        """Take the default of each question that the rules let pass."""
        said: list[LogLine] = []
        for _ in range(_LONGEST_RUN):
            pending = self.session.machine.pending
            if pending is None or not _passes(pending):
                break
            passed = as_passed(pending.passing, map(as_text, pending.about), pending.who.seat if pending.who else None)
            said += self.session.reply(pending.for_people().default, passed)
        return said

    def _last_moves(self, count: int) -> list[list[Line]]:
        """Each is a line that a person gave, and those that followed it."""
        last = 8 * min(count, _LONGEST_RUN)
        while True:
            lines = self.session.journal(last)
            given = [at for at, line in enumerate(lines) if _is_given(line)][-count:] if count else []
            if len(given) == count or len(lines) < last:
                return [lines[start:stop] for start, stop in pairwise([*given, len(lines)])]
            last *= 8

    def openings(self, lines: list[Line]) -> list[Opening]:
        """Those that can be gone back to with no play lost. An answer that was given since is asked for again."""
        found = []
        for line in reversed(lines):
            if opening := opening_at(line):
                found.append(opening)
            elif line.kind != "resume" and line.number not in self.session.asides:
                break
        return found[::-1]

    def go_back(self, number: int) -> list[LogLine]:
        """Return to a question that was passed over. If it has only one other answer, that is given."""
        session = self.session
        lines = session.file.lines(after=number - 1)
        if number not in (opening.number for opening in self.openings(lines)):
            raise AnswerError("Something has been played since then. Undo that first.")
        session.cut_from(number)
        session.use_again(lines)
        pending = session.machine.pending
        assert pending is not None
        others = [value for value in pending.values if value is not pending.for_people().default]
        if pending.form != "one" or len(others) != 1:
            return []
        label = opening.caption if (opening := opening_at(lines[0])) else ""
        return session.reply(others[0], retold(label)) + self.run_on()

    def undo(self, count: int = 1) -> list[str]:
        """Gives the words of each move that was taken back, the latest first."""
        moves = self._last_moves(count)
        if moves:
            kept = self._taken_back if self.can_redo else []
            self.session.cut_from(moves[0][0].number)
            if _passes(self.session.machine.pending):
                self.session.use_again(moves[0])
            self._taken_back, self._revision = [*kept, *moves[::-1]], self.session.file.revision
        return [words_for(lines[0]) for lines in reversed(moves)]

    def settle(self) -> list[LogLine]:
        """Run on after an undo, which can still be redone."""
        can_redo, said = self.can_redo, self.run_on()
        if can_redo:
            self._revision = self.session.file.revision
        return said

    @property
    def can_redo(self) -> bool:
        is_replayable = bool(self._taken_back) and all(line.kind != "upgrade" for line in self._taken_back[-1])
        return is_replayable and self._revision == self.session.file.revision

    def redo(self) -> tuple[str, list[LogLine]]:
        if not self.can_redo:
            raise AnswerError("There is nothing to redo.")
        lines = self._taken_back.pop()
        if self.session.file.last_number >= lines[0].number:
            self.session.cut_from(lines[0].number)
        said = [each for line in lines for each in self.session.repeat(line)]
        self._revision = self.session.file.revision
        return words_for(lines[0]), said

    def begun(self, lines: list[Line]) -> int | None:
        """Where an action began that has so far only asked questions, and so can be dropped."""
        pending = self.session.machine.pending
        for line in reversed(lines if pending and not pending.phase else []):
            if line.kind not in ("answer", "correction") or line.chance or len(line.log) > 1 or opening_at(line):
                return None
            if line.number not in self.session.asides:
                return line.number if line.number in self.session.plays else None
        return None
