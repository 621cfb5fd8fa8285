"""One saved game that several devices play at once."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rulewright.analysis.stand_ins import strategy_named
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.model.values import Thing
from rulewright.runtime import views
from rulewright.runtime.asking import Pending, stand_in_answer
from rulewright.runtime.phases import ACTOR
from rulewright.runtime.questions import AnswerError, Question, journal_form, value_of
from rulewright.saves.save_file import Line
from rulewright.saves.session import Session
from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.web.choices import concerned, may_take, open_options
from rulewright.web.citations import Citations
from rulewright.web.corrections import Step
from rulewright.web.sight import Sight, is_face_down, things_in

Result = TypeVar("Result")


class Overtaken(RulewrightError):
    """The page was showing a question that has been answered since."""


class Said(NamedTuple):
    """The log's lines for one line of the journal, as (manner, text)."""

    number: int
    lines: tuple[tuple[str, str], ...]


class Table:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.path = session.file.path
        # What each seat was last sent, until the game changes.
        self.drawn: dict[int | None, str] = {}
        self._opening = secrets.token_hex(4)
        self._changed(asks_anew=True)

    @classmethod
    def open(cls, path: Path, own_dice: bool = False) -> Table:
        table = cls(Session.open(path, IndexCatalogue()))
        table.set_own_dice(own_dice or bool(table.session.file.about("own dice")))
        table.session.resume()
        table._changed(asks_anew=True)
        return table

    def _changed(self, asks_anew: bool) -> None:
        self.revision = self.session.file.revision
        self.drawn.clear()
        self._faces: dict[Thing, Any] = {}
        self._journal: dict[int | None, list[tuple[Line, Any]]] = {}
        vars(self).pop("question", None)
        if asks_anew:
            # Names the question. The revision only ever rises, so an undo cannot bring an old name back.
            self.turn = self.revision

    @property
    def stamp(self) -> str:
        return f"{self._opening}-{self.revision}-{int(self.session.own_dice)}"

    @cached_property
    def question(self) -> Question | None:
        return self.session.question

    @cached_property
    def citations(self) -> Citations:
        return Citations(self.session.program)

    def catch_up(self) -> None:
        """Follow a terminal that has played the same save."""
        if self.session.file.about("revision") != self.revision:
            self.reopen()

    def reopen(self) -> None:
        earlier, self.session = self.session, Session.open(self.path, IndexCatalogue(), self.session.own_dice)
        earlier.file.close()
        vars(self).pop("citations", None)
        self._changed(asks_anew=True)

    def look(self, seat: int | None, view: Callable[[Sight], Result]) -> Result:
        """Anything that runs the rules to show them. A failure is reported at its line."""
        g = self.session.machine
        g.fuel = limits.STEPS_PER_ANSWER
        try:
            sight = Sight(g, seat)
            sight.faces = self._faces
            return view(sight)
        except RulewrightError:
            raise
        except Exception as error:
            raise self.session.program.failure(error) from None

    def expect(self, turn: int | None) -> None:
        if turn != self.turn:
            raise Overtaken("The game had already moved on, so that was not counted.")

    def _asked(self) -> tuple[Question, Pending]:
        question, pending = self.question, self.session.machine.pending
        if question is None or pending is None:
            raise AnswerError("The game is over.")
        return question, pending

    def answer(self, seat: int | None, given: list[str]) -> None:
        question, pending = self._asked()
        keys = {option.key for option, _ in self.look(seat, lambda s: open_options(s, question, pending))}
        if not keys:
            raise AnswerError("That question is for another seat.")
        if question.kind in ("one", "several") and not keys.issuperset(given):
            raise AnswerError("That is not one of this seat's options.")
        typed = given if question.kind == "several" else "".join(given[-1:])
        self._reply(pending, self.look(seat, lambda sight: value_of(sight.g, pending, typed)))

    def answer_for(self, seat: int | None) -> None:
        """Let the rules' own strategy, or the dice, give this answer."""
        question, pending = self._asked()
        options = self.look(seat, lambda sight: open_options(sight, question, pending))
        if not options:
            raise AnswerError("That question is for another seat.")
        own = Pending("one", values=tuple(v for _, v in options), phase=pending.phase) if pending.phase else pending
        strategy = strategy_named(self.session.program.rules, None)
        self._reply(pending, self.look(seat, lambda sight: stand_in_answer(sight.g, own, strategy)))

    def _reply(self, pending: Pending, value: Any) -> None:
        who = value[ACTOR] if pending.phase else pending.who
        named = concerned(pending, value) if pending.phase else things_in([value])
        given = journal_form(pending, value)
        try:
            self.session.answer(given)
        finally:
            self._changed(asks_anew=True)
        if who is not None and is_face_down(tuple(named)):
            self._annotate(given, f"{who.name} makes a hidden choice.", who.seat)

    def correct(self, step: Step, keeps_question: bool = False) -> None:
        before = self.question
        try:
            self.session.correct(step.code)
        finally:
            self._changed(asks_anew=False)
        # Somebody's plus or minus should not throw away the answer that another is giving.
        if not keeps_question or self.question != before:
            self.turn = self.revision
        self._annotate(step.code, f"By hand: {step.wording}", None)

    def _annotate(self, value: Any, wording: str, except_for: int | None) -> None:
        """Keep other words for the log's first line about what was just done."""
        file = self.session.file
        file.set_about(f"wording {file.last_number}", [value, wording, except_for])

    def undo(self) -> None:
        if not self.session.undo():
            raise AnswerError("There is nothing to take back.")
        self._changed(asks_anew=True)
        file = self.session.file
        if file.about(f"wording {file.last_number + 1}"):
            file.set_about(f"wording {file.last_number + 1}", None)

    def set_own_dice(self, own: bool) -> None:
        self.session.own_dice = self.session.machine.chance.asks_for_dice = own
        if own != bool(self.session.file.about("own dice")):
            self.session.file.set_about("own dice", own)
        self.drawn.clear()

    def log(self, seat: int | None, last: int | None) -> list[Said]:
        """The newest first."""
        file, said = self.session.file, []
        if last not in self._journal:
            read = reversed(file.lines(after=-1 if last is None else file.last_number - last))
            self._journal[last] = [(line, file.about(f"wording {line.number}")) for line in read]
        for line, annotation in self._journal[last]:
            lines = [(manner, text) for manner, text, *_ in line.log]
            value, wording, except_for = annotation or (None, "", None)
            if lines and wording and value == line.value and (seat is None or seat != except_for):
                lines[0] = lines[0][0], wording
            said.append(Said(line.number, tuple(lines)))
        return said

    def refusals(self, sight: Sight) -> list[tuple[str, str]]:
        g, found = sight.g, []
        for (label, why), (option, _) in zip(views.refusals(g), g.refusals, strict=False):
            assert g.pending is not None
            actor = option[ACTOR]
            if may_take(sight, actor and actor.seat, concerned(g.pending, option)):
                several = actor is not None and sight.seat is None and len(g.state.players) > 1
                found.append((f"{actor.name}: {label}" if several else label, why))
        return list(dict.fromkeys(found))
