"""One saved game that several devices play at once."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.model.values import Thing
from rulewright.runtime.asking import Pending, bot_answer
from rulewright.runtime.phases import ACTOR
from rulewright.runtime.questions import AnswerError, Question, value_of
from rulewright.saves.errors import Overtaken
from rulewright.saves.format import Line
from rulewright.saves.session import Session
from rulewright.simulation.bots import strategy_named
from rulewright.support import limits
from rulewright.views.refusals import refusals
from rulewright.views.sight import Sight, is_face_down, things_in
from rulewright.web.choices import concerned, may_take, open_options
from rulewright.web.citations import Citations
from rulewright.web.corrections import Step

Result = TypeVar("Result")


class Said(NamedTuple):
    """The log's lines for one line of the journal, as (manner, text)."""

    number: int
    lines: tuple[tuple[str, str], ...]


def _retold(text: str, except_for: int | None) -> dict[str, Any]:
    """Other words for the log's first line about a move."""
    return {"text": text, "except for seat": except_for}


class Table:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.path = session.file.path
        # What each seat was last sent, until the game changes.
        self.drawn: dict[int | None, str] = {}
        self._citations: Citations | None = None
        self._opening = secrets.token_hex(4)
        self._changed(asks_anew=True)

    @classmethod
    def resumed(cls, session: Session) -> Table:
        try:
            session.own_dice = session.own_dice or session.file.about("own dice")
            session.resume()
        except BaseException:
            session.close()
            raise
        return cls(session)

    def _changed(self, asks_anew: bool) -> None:
        self.drawn.clear()
        self._faces: dict[Thing, Any] = {}
        self._journal: dict[int | None, list[Line]] = {}
        vars(self).pop("question", None)
        if asks_anew:
            # Names the question. The revision only ever rises, so an undo cannot bring an old name back.
            self.turn = self.session.file.revision

    @property
    def stamp(self) -> str:
        return f"{self._opening}-{self.session.file.revision}-{int(self.session.own_dice)}"

    @cached_property
    def question(self) -> Question | None:
        return self.session.question

    @property
    def citations(self) -> Citations:
        if self._citations is None or self._citations.program is not self.session.program:
            self._citations = Citations(self.session.program)
        return self._citations

    def catch_up(self) -> None:
        """Follow a terminal that has played the same save."""
        if self.session.file.is_overtaken():
            self.session.reload()
            self._changed(asks_anew=True)

    def reopen(self) -> None:
        """For new card data, or a file that has been replaced."""
        earlier, self.session = self.session, Session.open(self.path, IndexCatalogue(), self.session.own_dice)
        earlier.file.close()
        self._changed(asks_anew=True)
        if earlier.plan:
            self.session.take_over_plan(earlier.plan)

    def look(self, seat: int | None, view: Callable[[Sight], Result]) -> Result:
        """Anything that runs the rules to show them. A failure is reported at its line."""
        g = self.session.machine
        g.fuel = limits.STEPS_PER_ANSWER
        with self.session.running_rules():
            sight = Sight(g, seat)
            sight.faces = self._faces
            return view(sight)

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
        value = self.look(seat, lambda sight: value_of(sight.g, pending, typed))
        self._reply(pending, typed if pending.is_deck else value)

    def answer_for(self, seat: int | None) -> None:
        """Let the rules' own strategy, or the dice, give this answer."""
        question, pending = self._asked()
        options = self.look(seat, lambda sight: open_options(sight, question, pending))
        if not options:
            raise AnswerError("That question is for another seat.")
        own = Pending("one", values=tuple(v for _, v in options), phase=pending.phase) if pending.phase else pending
        strategy = strategy_named(self.session.program.rules, None)
        self._reply(pending, self.look(seat, lambda sight: bot_answer(sight.g, own, strategy)))

    def _reply(self, pending: Pending, value: Any) -> None:
        who = value[ACTOR] if pending.phase else pending.who
        named = concerned(pending, value) if pending.phase else things_in([value])
        is_hidden = who is not None and is_face_down(tuple(named))
        retold = _retold(f"{who.name} makes a hidden choice.", who.seat) if who and is_hidden else None
        try:
            self.session.reply(value, retold)
            self.session.upgrade()
        finally:
            self._changed(asks_anew=True)

    def correct(self, step: Step, keeps_question: bool = False) -> None:
        before = self.question
        try:
            self.session.correct(step.code, _retold(f"By hand: {step.wording}", None))
            if self.session.upgrade() is not None:
                keeps_question = False
        finally:
            self._changed(asks_anew=False)
        # Somebody's plus or minus should not throw away the answer that another is giving.
        if not keeps_question or self.question != before:
            self.turn = self.session.file.revision

    def undo(self) -> None:
        try:
            if not self.session.undo():
                raise AnswerError("There is nothing to take back.")
        finally:
            self._changed(asks_anew=True)

    def set_own_dice(self, own: bool) -> None:
        file = self.session.file
        with file.changing(is_a_move=False):
            file.set_about("own dice", own)
        self.session.own_dice = own
        self.drawn.clear()

    def log(self, seat: int | None, last: int | None) -> list[Said]:
        """The newest first."""
        if last not in self._journal:
            self._journal[last] = self.session.journal(last)[::-1]
        said = []
        for line in self._journal[last]:
            lines = [(manner, text) for manner, text in line.log]
            if lines and line.retold and (seat is None or seat != line.retold["except for seat"]):
                lines[0] = lines[0][0], line.retold["text"]
            said.append(Said(line.number, tuple(lines)))
        return said

    def refusals(self, sight: Sight) -> list[tuple[str, str]]:
        g, found = sight.g, []
        for (label, why), (option, _) in zip(refusals(g), g.refusals, strict=False):
            assert g.pending is not None
            actor = option[ACTOR]
            if may_take(sight, actor and actor.seat, concerned(g.pending, option)):
                several = actor is not None and sight.seat is None and len(g.state.players) > 1
                found.append((f"{actor.name}: {label}" if several else label, why))
        return list(dict.fromkeys(found))
