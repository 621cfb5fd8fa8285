"""One saved game that several devices play at once."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.model.values import Thing
from rulewright.runtime.asking import AnswerError, Pending, bot_answer
from rulewright.runtime.game import Game
from rulewright.runtime.machine import Machine
from rulewright.runtime.phases import ACTOR
from rulewright.runtime.questions import Question, journal_form, value_as_typed
from rulewright.saves.errors import Overtaken
from rulewright.saves.format import Line, retold
from rulewright.saves.moves import Moves
from rulewright.saves.session import Session
from rulewright.simulation.bots import strategy_named
from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.views.refusals import refusals
from rulewright.views.shows import runs_on
from rulewright.views.sight import Sight, is_face_down, things_in
from rulewright.web.account import Names
from rulewright.web.choices import concerned, may_take, open_options
from rulewright.web.corrections import Step
from rulewright.web.drafts import Draft

Result = TypeVar("Result")
_LINES_IN_VIEW = 40


class Table:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.path = session.file.path
        # What each seat was last sent, until the game changes.
        self.drawn: dict[int | None, str] = {}
        self.moves = Moves(session)
        self.drafts: dict[int, Draft] = {}
        # What the last undo or redo did.
        self.notice = ""
        self._names: Names | None = None
        self._redraws = 0
        # The prompt of the menu that is open, the turn at which it opened, and each seat's last move.
        self._prompt: str | None = None
        self._menu_since = 0
        self._renamed: tuple[int, int] | None = None
        self._last_move: dict[int | None, int] = {}
        self._opening = secrets.token_hex(4)
        self._linking = session.program.link_ahead()
        self._changed(asks_anew=True)

    @classmethod
    def resumed(cls, session: Session) -> Table:
        try:
            session.own_dice = session.own_dice or session.file.about("own dice")
            turn, question = session.file.revision, session.question
            session.resume()
        except BaseException:
            session.close()
            raise
        table = cls(session)
        # A device that was open all along still shows this question, under its old name.
        table._renamed = (turn, table.turn) if table.question == question else None
        return table

    def _changed(self, asks_anew: bool) -> None:
        self._redraw()
        self._sights: dict[int | None, Sight] = {}
        self._journal: list[Line] | None = None
        vars(self).pop("question", None)
        if asks_anew:
            self._asks_anew()

    def _asks_anew(self) -> None:
        # Names the question. The revision only ever rises, so an undo cannot bring an old name back.
        self.turn = self.session.file.revision
        pending, prompt = self.session.machine.pending, None
        with suppress(RulewrightError):
            prompt = self.question.prompt if pending and pending.phase and self.question else None
        if prompt is None or prompt != self._prompt:
            self._menu_since = self.turn
        self._prompt = prompt
        if prompt is not None:
            self.drafts = {seat: draft for seat, draft in self.drafts.items() if draft.prompt == prompt}

    def _redraw(self) -> None:
        self.drawn.clear()
        self._redraws += 1

    @property
    def stamp(self) -> str:
        return f"{self._opening}-{self._redraws}"

    @cached_property
    def question(self) -> Question | None:
        return self.session.question

    @property
    def names(self) -> Names:
        if self._names is None or self._names.program is not self.session.program:
            self._names = Names(self.session.program)
        return self._names

    def catch_up(self) -> None:
        """Follow a terminal that has played the same save."""
        if self.session.file.is_overtaken():
            self.session.reload()
            self._changed(asks_anew=True)

    def reopen(self) -> None:
        """For new card data, or a file that has been replaced."""
        earlier, self.session = self.session, Session.open(self.path, IndexCatalogue(), self.session.own_dice)
        earlier.file.close()
        self.moves, self.drafts, self._linking = Moves(self.session), {}, self.session.program.link_ahead()
        self._changed(asks_anew=True)
        if earlier.plan:
            self.session.take_over_plan(earlier.plan)

    def prepare(self) -> bool:
        """Do a little of the compiling that a later answer would wait for. Says whether there is more."""
        try:
            next(self._linking)
        except StopIteration:
            return False
        except RulewrightError:
            # A mistake is reported only once, so the rules are read afresh, for play to meet it if it ever does.
            self.reopen()
            self._linking = iter(())
        return True

    def look(self, seat: int | None, view: Callable[[Sight], Result], twin: Machine | None = None) -> Result:
        """Anything that runs the rules to show them. A failure is reported at its line."""
        g = self.session.machine
        g.fuel = limits.STEPS_PER_ANSWER
        with self.session.running_rules():
            if twin is not None and twin is not g:
                return view(Sight(twin, seat))
            if None not in self._sights or self._sights[None].g is not g:
                self._sights = {None: Sight(g, None)}
            if seat not in self._sights:
                self._sights[seat] = self._sights[None].from_seat(seat)
            return view(self._sights[seat])

    def expect(self, turn: int | None, seat: int | None = None) -> None:
        """A phone's tap still counts if the menu that it saw has stayed open, and only others have played."""
        is_same_menu = seat and turn and self._menu_since <= turn <= self.turn and self._last_move.get(seat, 0) <= turn
        if turn != self.turn and (turn, self.turn) != self._renamed and not is_same_menu and seat not in self.drafts:
            raise Overtaken("The game had already moved on, so that was not counted.")

    def asking(self, seat: int | None) -> tuple[Machine, Question | None]:
        """The game in which that seat is being asked, which is a copy while it has a draft."""
        if seat is None or seat not in self.drafts:
            return self.session.machine, self.question
        with self.session.running_rules():
            return self.drafts[seat].twin, Game(self.drafts[seat].twin).question

    def _asked(self, seat: int | None) -> tuple[Machine, Question, Pending]:
        g, question = self.asking(seat)
        if question is None or g.pending is None:
            raise AnswerError("The game is over.")
        return g, question, g.pending

    @contextmanager
    def _moving(self, seat: int | None = None, asks_anew: bool = True) -> Iterator[None]:
        self.notice = ""
        try:
            yield
            if self.session.upgrade() is not None:
                self._linking = self.session.program.link_ahead()
        finally:
            self._changed(asks_anew)
            self._last_move[seat] = self.session.file.revision

    def _run_on(self, is_wanted: bool) -> None:
        if is_wanted or runs_on(self.session.machine):
            self.moves.run_on()

    def answer(self, seat: int | None, given: list[str], passes: bool = False) -> None:
        """`passes` passes over whatever the rules let pass, and keeps a phone's action apart until it is whole."""
        g, question, pending = self._asked(seat)
        keys = {option.key for option, _ in self.look(seat, lambda s: open_options(s, question, pending), g)}
        if not keys:
            raise AnswerError("That question is for another seat.")
        if question.kind in ("one", "several") and not keys.issuperset(given):
            raise AnswerError("That is not one of this seat's options.")
        typed = given if question.kind == "several" else "".join(given[-1:])
        with self.session.running_rules():
            value = value_as_typed(g, pending, typed)
        is_shared = len({option.seat for option in question.options} - {None}) > 1
        if seat and passes and pending.phase and is_shared and value[ACTOR] is not None:
            self.drafts[seat] = Draft(g, question.prompt)
        if seat and seat in self.drafts:
            self._draft(seat, typed)
            return
        with self._moving(seat):
            self._reply(typed if pending.is_deck else value)
            self._run_on(passes)

    def _draft(self, seat: int, typed: Any) -> None:
        draft = self.drafts[seat]
        try:
            with self.session.running_rules():
                goes_on = draft.take(typed, seat)
        except BaseException:
            self.drop_draft(seat)
            raise
        if goes_on:
            self._redraw()
            return
        pending = self.session.machine.pending
        if pending is None or not pending.phase or not self.question or self.question.prompt != draft.prompt:
            self.drop_draft(seat)
            raise Overtaken("The game had already moved on, so that was not counted.")
        del self.drafts[seat]
        with self._moving(seat):
            for answer in draft.answers:
                g = self.session.machine
                if g.pending is not None:
                    with self.session.running_rules():
                        value = value_as_typed(g, g.pending, answer)
                    self._reply(answer if g.pending.is_deck else value)
            self.moves.run_on()

    def drop_draft(self, seat: int | None) -> bool:
        had_one = seat is not None and self.drafts.pop(seat, None) is not None
        self._redraw()
        return had_one

    def answer_for(self, seat: int | None, passes: bool = False) -> None:
        """Let the rules' own strategy, or the dice, give this answer."""
        g, question, pending = self._asked(seat)
        options = self.look(seat, lambda sight: open_options(sight, question, pending), g)
        if not options:
            raise AnswerError("That question is for another seat.")
        own = Pending("one", values=tuple(v for _, v in options), phase=pending.phase) if pending.phase else pending
        g.fuel = limits.STEPS_PER_ANSWER
        with self.session.running_rules():
            value = bot_answer(g, own, strategy_named(self.session.program.rules, None))
        if seat and seat in self.drafts:
            self._draft(seat, journal_form(pending, value))
            return
        with self._moving(seat):
            self._reply(value)
            self._run_on(passes)

    def _reply(self, value: Any) -> None:
        pending = self.session.machine.pending
        assert pending is not None
        who = value[ACTOR] if pending.phase else pending.who
        named = concerned(pending, value) if pending.phase else things_in([value])
        is_hidden = who is not None and self._is_face_down(named)
        self.session.reply(value, retold(f"{who.name} makes a hidden choice.", who.seat) if who and is_hidden else None)

    def _is_face_down(self, named: list[Thing]) -> bool:
        with self.session.running_rules():
            return is_face_down(self.session.machine, named)

    def correct(self, step: Step, keeps_question: bool = False, passes: bool = False, lead: str = "By hand: ") -> None:
        before, edition = self.question, self.session.edition
        with self._moving(asks_anew=False):
            self.session.correct(step.code, retold(lead + step.wording))
            # A question that somebody has gone back to is not passed over again.
            if self.session.question != before:
                self._run_on(passes)
        # Somebody's plus or minus should not throw away the answer that another is giving.
        if not keeps_question or self.question != before or self.session.edition is not edition:
            self._asks_anew()

    def undo(self, passes: bool = False) -> None:
        with self._rewinding():
            if not (words := self.moves.undo()):
                raise AnswerError("There is nothing to take back.")
            if passes:
                self.moves.settle()
        self.notice = f"Took back: {words[0]}"

    def redo(self) -> None:
        with self._rewinding():
            words, _ = self.moves.redo()
        self.notice = f"Redone: {words}"

    def go_back(self, number: int) -> None:
        with self._rewinding():
            self.moves.go_back(number)

    def cancel(self, seat: int | None) -> None:
        """Drop an action that has only asked questions so far."""
        if self.drop_draft(seat):
            return
        if (number := self.moves.begun(self.journal())) is None:
            raise AnswerError("That has begun to happen. Use Undo.")
        with self._rewinding():
            self.session.cut_from(number)

    @contextmanager
    def _rewinding(self) -> Iterator[None]:
        self.notice, self._prompt = "", None
        try:
            yield
        finally:
            self._changed(asks_anew=True)

    def set_own_dice(self, own: bool) -> None:
        file = self.session.file
        with file.changing(is_a_move=False):
            file.set_about("own dice", own)
        self.session.own_dice = own
        self._redraw()

    def journal(self) -> list[Line]:
        """Its last lines, which every seat's view needs."""
        if self._journal is None:
            self._journal = self.session.journal(_LINES_IN_VIEW)
        return self._journal

    def refusals(self, sight: Sight) -> list[tuple[str, str]]:
        g, found = sight.g, []
        for (label, why), (option, _) in zip(refusals(g), g.refusals, strict=False):
            assert g.pending is not None
            actor = option[ACTOR]
            if may_take(sight, actor and actor.seat, concerned(g.pending, option)):
                several = actor is not None and sight.seat is None and len(g.state.players) > 1
                found.append((f"{actor.name}: {label}" if several else label, why))
        return list(dict.fromkeys(found))
