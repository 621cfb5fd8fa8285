"""A game that is saved as it goes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import attrs

from rulewright.compiler.program import Program
from rulewright.model.ruleset import Catalogue
from rulewright.packs.given_decks import seats_for
from rulewright.packs.sources import Sources
from rulewright.runtime.asking import AnswerError
from rulewright.runtime.game import Game, player_count
from rulewright.runtime.machine import LogLine, Machine
from rulewright.runtime.questions import Question, journal_form, value_as_typed
from rulewright.saves import spacing
from rulewright.saves.checkpoints import checkpoint
from rulewright.saves.editions import Edition, Remembered
from rulewright.saves.errors import Overtaken, SaveError
from rulewright.saves.format import Checkpoint, Line
from rulewright.saves.former_names import CannotResume
from rulewright.saves.journalled_chance import JournalledChance
from rulewright.saves.misreading import misreads
from rulewright.saves.openings import opening_at
from rulewright.saves.planning import Plan
from rulewright.saves.replaying import Position, Replayer, carry_out, hears_of_resuming, start
from rulewright.saves.save_file import SaveFile
from rulewright.support.errors import RulewrightError

_AFTER_THE_ACTION = "The action under way will finish under the old rules, and then the game moves to the new."


class Session:
    _position: Position

    def __init__(self, file: SaveFile, catalogue: Catalogue, own_dice: bool) -> None:
        self.file = file
        self._own_dice = own_dice
        self._replayer = Replayer(file, catalogue)
        self._next_checkpoint = spacing.checkpoint_after(0, 0)
        self._has_moved = False
        # False while the game in memory may be ahead of the file.
        self._is_settled = True
        self.plan: Plan | None = None
        self._waited_out: Plan | None = None
        # Of the lines written since the save was opened: those that were chosen from a menu, and the other answers.
        self.plays: set[int] = set()
        self.asides: set[int] = set()

    @classmethod
    def create(
        cls,
        path: Path,
        sources: Sources,
        settings: dict[str, str],
        catalogue: Catalogue,
        players: int | None,
        seed: int,
        own_dice: bool = False,
    ) -> Session:
        file = SaveFile.create(path)
        session = cls(file, catalogue, own_dice)
        edition = Edition.new(sources, settings, Remembered(catalogue, file))
        players = player_count(edition.program, seats_for(edition.program.rules, players))
        chance = JournalledChance(seed, own_dice)
        about = {"title": edition.program.rules.main.title, "seed": seed, "players": players, "own dice": own_dice}
        for key, value in {**about, "revision": 0}.items():
            file.set_about(key, value)
        session._position = Position(edition, start(edition.program, players, chance), chance)
        edition.add_to(file)
        session._replayer.editions[edition.number] = edition
        session._record(0, "start", None)
        file.store()
        session._saved(0)
        return session

    @classmethod
    def open(cls, path: Path, catalogue: Catalogue, own_dice: bool = False) -> Session:
        session = cls(SaveFile.open(path), catalogue, own_dice)
        try:
            session.reload()
        except BaseException:
            session.file.close()
            raise
        return session

    @classmethod
    @contextmanager
    def reading(cls, path: Path, catalogue: Catalogue) -> Iterator[Session]:
        """For looking into a save without playing it."""
        with closing(cls.open(path, catalogue)) as session, session.running_rules():
            yield session

    def close(self) -> str:
        """Gives a warning if the last good copy could not be brought up to date."""
        try:
            if self._has_moved and self._is_settled:
                # A save that rests on a checkpoint needs no replay, in this release or a later one.
                with self.file.changing(is_a_move=False):
                    self._checkpoint(self.file.last_number)
                self.file.keep_copy()
        except Overtaken:
            pass
        except RulewrightError as error:
            return f"Every answer is saved, but the last good copy is not up to date. {error}"
        finally:
            self.file.close()
        return ""

    @property
    def edition(self) -> Edition:
        return self._position.edition

    @property
    def program(self) -> Program:
        return self._position.edition.program

    @property
    def machine(self) -> Machine:
        return self._position.machine

    @property
    def own_dice(self) -> bool:
        return self._own_dice

    @own_dice.setter
    def own_dice(self, own: bool) -> None:
        self._own_dice = self._position.chance.asks_for_dice = own

    @property
    def question(self) -> Question | None:
        with self.running_rules():
            return Game(self.machine).question

    @contextmanager
    def running_rules(self) -> Iterator[None]:
        """Whatever goes wrong inside becomes a message: at its line, where the rules are at fault."""
        try:
            yield
        except Exception as error:
            failure = self.program.failure(error)
            if isinstance(failure, RulewrightError):
                raise failure from None
            cause = "Either the save holds a value that does not fit its rules, or this is a fault in Rulewright."
            raise RulewrightError(f"That cannot be done in {self.file.path} ({error!r:.200}). {cause}") from error

    def reload(self) -> None:
        """Take up the game as the file has it."""
        self._take_up(*self._replayer.position(self._own_dice))
        self.plays, self.asides = set(), set()

    def _take_up(self, position: Position, revision: int) -> None:
        self._next_checkpoint = spacing.checkpoint_after(max(self.file.checkpoint_numbers(), default=0), 0)
        self._position, self.file.revision, self._is_settled = position, revision, True

    @contextmanager
    def _or_as_saved(self) -> Iterator[None]:
        """If any of it fails, the game goes back to how the file has it."""
        if not self._is_settled:
            self.reload()
            raise Overtaken(f"{self.file.path} has been read again, so that was not counted.")
        self._is_settled = False
        try:
            with self.running_rules():
                yield
        except BaseException:
            self.reload()
            raise
        self._is_settled = True

    def _commit(self, kind: str, value: Any, retold: dict[str, Any] | None = None) -> list[LogLine]:
        pending = self.machine.pending
        is_at_a_menu = pending is not None and pending.phase is not None
        with self._or_as_saved():
            carry_out(self.program, self.machine, kind, value)
            with self.file.changing():
                number = self.file.last_number + 1
                said = self._record(number, kind, value, retold)
        self.plays.discard(number)
        self.asides.discard(number)
        if is_at_a_menu or kind == "answer":
            (self.plays if is_at_a_menu else self.asides).add(number)
        self._saved(number)
        if self._waited_out and self.edition is not self._waited_out.edition:
            # The upgrade itself was undone, and play has gone on without it.
            self._waited_out = None
        if misreads(self.edition) and number in self.file.checkpoint_numbers():
            # No line before a checkpoint is replayed, so from here the names can be read rightly.
            self.reload()
        return said

    def _record(self, number: int, kind: str, value: Any, retold: dict[str, Any] | None = None) -> list[LogLine]:
        edition, g, chance = self._position
        said, results, g.log, chance.results = g.log, chance.results, [], []
        self.file.append(Line(number, kind, value, results, [list(line) for line in said], retold))
        if kind == "upgrade" or number >= self._next_checkpoint or misreads(edition):
            self._checkpoint(number)
        self.file.add_lookups(edition.number, edition.cards.unsaved)
        return said

    def _checkpoint(self, number: int) -> None:
        with self.running_rules():
            state = checkpoint(self.program, self.machine)
        if state:
            self.file.add_checkpoint(Checkpoint(number, self.edition.number, state))
            for spare in spacing.spare_checkpoints(self.file.checkpoint_numbers()):
                self.file.drop_checkpoint(spare)
            self._next_checkpoint = spacing.checkpoint_after(number, len(state["things"]))

    def _saved(self, number: int) -> None:
        self.edition.cards.unsaved.clear()
        self._has_moved = True
        if spacing.is_time_for_a_copy(number):
            # The move itself is safe. Closing tries again, and reports a failure.
            with suppress(RulewrightError):
                self.file.keep_copy()

    def answer(self, given: object) -> list[LogLine]:
        """Answer as `Game.answer` takes it. Gives what was said on the way to the next question."""
        if self.machine.pending is None:
            raise AnswerError("The game is over.")
        with self.running_rules():
            value = value_as_typed(self.machine, self.machine.pending, given)
        return self.reply(given if self.machine.pending.is_deck and isinstance(given, str) else value)

    def reply(self, value: Any, retold: dict[str, Any] | None = None) -> list[LogLine]:
        assert self.machine.pending is not None
        with self.running_rules():
            given = journal_form(self.machine.pending, value)
        return self._commit("answer", given, retold)

    def correct(self, step: str, retold: dict[str, Any] | None = None) -> list[LogLine]:
        """Take any step of the language by hand, on the record."""
        if self.machine.over:
            raise AnswerError("The game is over. Undo its last answer first.")
        return self._commit("correction", step, retold)

    def resume(self) -> list[LogLine]:
        """Tell the rules that people have come back to the table."""
        with self.running_rules():
            is_heard = hears_of_resuming(self.program, self.machine)
        return self._commit("resume", None) if is_heard else []

    def undo(self, count: int = 1) -> int:
        """Take back answers and corrections. Gives how many there were to take."""
        numbers = self.file.undoable(count)
        if numbers:
            self.cut_from(numbers[-1])
        return len(numbers)

    def cut_from(self, number: int) -> None:
        with self._or_as_saved():
            # First, so that nothing is cut from a save that would not open afterwards.
            earlier, _ = self._replayer.position(self._own_dice, number - 1)
            with self.file.changing():
                self.file.cut_from(number)
            self._take_up(earlier, self.file.revision)
        self._has_moved = True
        self._wait_again()

    def use_again(self, lines: list[Line]) -> None:
        """Have dice and shuffles fall as they did in lines that have been taken back."""
        self._position.chance.use_again([result for line in lines for result in line.chance])

    def repeat(self, line: Line) -> list[LogLine]:
        self.use_again([line])
        return self._commit(line.kind, line.value, line.retold)

    def journal(self, last: int | None = None) -> list[Line]:
        return self.file.lines(after=-1 if last is None else max(self.file.last_number - last, -1))

    def log(self, last: int | None = None) -> list[LogLine]:
        lines = self.journal(last)
        return [LogLine(*said) for line in lines for said in line.log[opening_at(line) is not None :]]

    @property
    def planned(self) -> Edition | None:
        return self.plan.edition if self.plan else None

    @property
    def upgrade_delay(self) -> str:
        """Why the planned upgrade has not been made, if there is one that still can be."""
        return self.plan.delay if self.plan and not self.machine.over else ""

    @property
    def upgrade_left_undone(self) -> str:
        """What people must be told if they stop now."""
        if self.plan and self.machine.over:
            return "The game has ended on the save's own rules, so there is nothing left to upgrade."
        return "The game has not moved to the new rules yet. Give --upgrade again next time." if self.plan else ""

    def plan_upgrade(self, sources: Sources, settings: dict[str, str]) -> None:
        if self.machine.over:
            raise SaveError("The game is over, so there is nothing to upgrade.")
        with self.running_rules():
            edition = self.edition.followed_by(sources, settings)
        seats_for(edition.program.rules, max(self.file.about("players"), len(self.machine.state.players)))
        self.plan = Plan(sources, settings, edition)

    def take_over_plan(self, plan: Plan) -> None:
        """Its edition belongs to another opening of the save, or has been used, so that is made afresh."""
        with self.running_rules():
            self.plan = attrs.evolve(plan, edition=self.edition.followed_by(plan.sources, plan.settings))

    def upgrade(self) -> list[str] | None:
        """Move to the planned rules, and list what changes. None means not yet, and `upgrade_delay` says why."""
        plan = self.plan
        if plan is None or self.machine.over or plan.must_wait(self.machine):
            return None
        from rulewright.saves.upgrading import moved

        with self.running_rules():
            if (state := checkpoint(self.program, self.machine, for_upgrade=True)) is None:
                plan.delay = plan.delay or _AFTER_THE_ACTION
                return None
            self.plan, edition = None, plan.edition
            try:
                position, notes = moved(self._position, state, edition)
            except CannotResume as error:
                if not plan.has_waited:
                    raise
                # Nobody chose this moment, so a later one is tried.
                self.plan, plan.delay = plan, f"The upgrade is still waiting. {error}"
                return None
        with self._or_as_saved(), self.file.changing():
            edition.add_to(self.file)
            self._position, number = position, self.file.last_number + 1
            self._record(number, "upgrade", None)
        self._replayer.editions[edition.number] = edition
        self._saved(number)
        self._waited_out = plan if plan.has_waited else None
        return notes

    def _wait_again(self) -> None:
        """Taking back the end of a phase is not taking back the wish to upgrade after it."""
        plan = self._waited_out
        if plan and not self.plan and self.edition.number < plan.edition.number and plan.must_wait(self.machine):
            self.take_over_plan(plan)
