"""A game that is saved as it goes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rulewright.checker.sources import Sources
from rulewright.compiler.building import build, sound
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Catalogue
from rulewright.runtime import phases
from rulewright.runtime.chance import Recorded
from rulewright.runtime.events import announce
from rulewright.runtime.game import Game, begin, new_machine, player_count
from rulewright.runtime.lending import lent_to_game
from rulewright.runtime.machine import LogLine, Machine
from rulewright.runtime.questions import AnswerError, Question, journal_form, value_of
from rulewright.saves.checkpoints import checkpoint
from rulewright.saves.restoring import restore
from rulewright.saves.save_file import Line, SaveError, SaveFile
from rulewright.support.errors import RulewrightError

_CHECKPOINT_EVERY = 25


class _Remembered:
    """Card data as this save first saw it, so that a game replays alike on any machine."""

    def __init__(self, source: Catalogue, replies: dict[tuple[str, str], Any]) -> None:
        self.source = source
        self.replies = replies
        self.unsaved: dict[tuple[str, str], Any] = {}

    def ask(self, question: str, argument: str) -> Any:
        if question.endswith(" like"):
            return self.source.ask(question, argument)
        if (question, argument) not in self.replies:
            self.replies[question, argument] = self.unsaved[question, argument] = self.source.ask(question, argument)
        return self.replies[question, argument]


class Session:
    program: Program
    machine: Machine

    def __init__(self, file: SaveFile, catalogue: Catalogue, own_dice: bool) -> None:
        self.file = file
        self.own_dice = own_dice
        self._catalogue = catalogue
        self._programs: dict[int, Program] = {}
        self._rules_id = 1
        self._checkpointed = 0
        self.planned: tuple[Sources, Program] | None = None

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
        session = cls(SaveFile.create(path), catalogue, own_dice)
        program = session.program = session._programs[1] = session._fresh(sources, settings)
        session.file.set_about("seed", seed)
        session.file.set_about("players", player_count(program, players))
        session.file.set_about("title", program.rules.main.title)
        session.file.add_rules(sources.as_json(), settings)
        session._start([])
        session._record("start", None)
        session.file.store()
        return session

    @classmethod
    def open(cls, path: Path, catalogue: Catalogue, own_dice: bool = False) -> Session:
        session = cls(SaveFile.open(path), catalogue, own_dice)
        session._reload()
        return session

    def _fresh(self, sources: Sources, settings: dict[str, str]) -> Program:
        program = sound(build(sources, settings, _Remembered(self._catalogue, {})))
        # Decklists are read now, so that the save holds every file that the rules need.
        for entry, fields in program.rules.written.items():
            for name in fields:
                if getattr(entry.kind_.stored[name].type, "form", "") == "deck":
                    getattr(entry, name)
        return sound(program)

    def _chance(self) -> Recorded:
        return Recorded(self.file.about("seed"), self.own_dice)

    def _start(self, replayed: list[Any]) -> None:
        chance = self._chance()
        chance.replaying.extend(replayed)
        self.machine = new_machine(self.program, self.file.about("players"), chance)
        begin(self.machine)

    def _reload(self) -> None:
        """Go to the last checkpoint, and replay the journal from there."""
        number, self._rules_id, state = self.file.last_checkpoint() or (-1, 1, None)
        if self._rules_id not in self._programs:
            sources, settings = self.file.rules(self._rules_id)
            remembered = _Remembered(self._catalogue, self.file.lookups(self._rules_id))
            self._programs[self._rules_id] = sound(build(Sources.from_json(sources), settings, remembered))
        self.program, self._checkpointed = self._programs[self._rules_id], number
        if state:
            self.machine = restore(self.program, state, self._chance())[0]
        for line in self.file.lines(after=number):
            if line.kind == "start":
                self._start(line.chance)
                continue
            self._recorded.replaying.extend(line.chance)
            try:
                self._apply(line.kind, line.value)
            except AnswerError as error:
                raise SaveError(
                    f"{self.file.path} cannot be replayed past line {line.number} of its journal: {error}"
                ) from None
        self._recorded.results.clear()
        self._recorded.replaying.clear()
        self.machine.log.clear()

    @property
    def _recorded(self) -> Recorded:
        assert isinstance(self.machine.chance, Recorded)
        return self.machine.chance

    @property
    def question(self) -> Question | None:
        return Game(self.machine).question

    def _apply(self, kind: str, value: Any) -> None:
        g = self.machine
        if kind == "answer":
            Game(g).answer(value)
        elif kind == "resume":
            self._interrupt(announce, self.program.rules.events[1], ())
        else:
            from rulewright.checker.typed_in import correction

            routine = correction(self.program.context, value)
            g.note("note", f"Corrected by hand: {value}")
            self._interrupt(self.program.code[routine])

    def _interrupt(self, function: Callable[..., Any], *arguments: Any) -> None:
        try:
            phases.interrupt(self.machine, function, *arguments)
        except Exception as error:
            raise self.program.failure(error) from None

    def _commit(self, kind: str, value: Any) -> list[LogLine]:
        """Do it and save it. If either fails, the game goes back to how the file has it."""
        try:
            self._apply(kind, value)
            with self.file.changing():
                return self._record(kind, value)
        except RulewrightError:
            self._reload()
            raise

    def _record(self, kind: str, value: Any) -> list[LogLine]:
        g, file = self.machine, self.file
        number = 0 if kind == "start" else file.last_number + 1
        said, g.log = g.log, []
        file.append(Line(number, kind, value, self._recorded.results, [list(line) for line in said]))
        self._recorded.results = []
        is_due = kind == "upgrade" or number - self._checkpointed >= _CHECKPOINT_EVERY
        if is_due and (state := checkpoint(self.program, g)):
            file.add_checkpoint(number, self._rules_id, state)
            self._checkpointed = number
        remembered = self.program.rules.catalogue
        assert isinstance(remembered, _Remembered)
        file.add_lookups(self._rules_id, remembered.unsaved)
        remembered.unsaved.clear()
        return said

    def answer(self, given: object) -> list[LogLine]:
        """Answer as `Game.answer` takes it. Gives what was said on the way to the next question."""
        if self.machine.pending is None:
            raise AnswerError("The game is over.")
        return self.reply(value_of(self.machine, self.machine.pending, given))

    def reply(self, value: Any) -> list[LogLine]:
        assert self.machine.pending is not None
        return self._commit("answer", journal_form(self.machine.pending, value))

    def correct(self, step: str) -> list[LogLine]:
        """Take any step of the language by hand, on the record."""
        if self.machine.over:
            raise AnswerError("The game is over. Undo its last answer first.")
        return self._commit("correction", step)

    def resume(self) -> list[LogLine]:
        """Tell the rules that people have come back to the table."""
        if self.machine.over or self.program.rules.events[1] not in lent_to_game(self.machine):
            return []
        return self._commit("resume", None)

    def undo(self, count: int = 1) -> int:
        """Take back answers and corrections. Gives how many there were to take."""
        numbers = self.file.undoable(count)
        if numbers:
            with self.file.changing():
                self.file.cut_from(numbers[-1])
            self._reload()
        return len(numbers)

    def log(self, last: int | None = None) -> list[LogLine]:
        lines = self.file.lines(after=-1 if last is None else self.file.last_number - last)
        return [LogLine(*said) for line in lines for said in line.log]

    def differs_from(self, sources: Sources) -> bool:
        texts = [[list(pack.texts.values()) for pack in packs] for packs in (sources.packs, self.program.rules.packs)]
        return texts[0] != texts[1]

    def plan_upgrade(self, sources: Sources, settings: dict[str, str]) -> None:
        if self.machine.over:
            raise SaveError("The game is over, so there is nothing to upgrade.")
        self.planned = sources, self._fresh(sources, {**self.program.rules.settings, **settings})

    def upgrade(self) -> list[str] | None:
        """Move to the planned rules, and list what changes. None means that an action must finish first."""
        from rulewright.checker.differences import differences

        state = checkpoint(self.program, self.machine) if self.planned else None
        if state is None or self.planned is None:
            return None
        (sources, program), self.planned = self.planned, None
        machine, notes = restore(program, state, self._chance())
        if checkpoint(program, machine) is None:
            raise SaveError("Under the new rules the game would not be waiting where it is. Play on a little first.")
        notes = [*differences(self.program.rules, program.rules), *notes]
        for note in ["The game moves to new rules.", *notes]:
            machine.note("note", note)
        try:
            with self.file.changing():
                self._rules_id = self.file.add_rules(sources.as_json(), program.rules.settings)
                self.program, self.machine = program, machine
                self._record("upgrade", None)
        except RulewrightError:
            self._reload()
            raise
        self._programs[self._rules_id] = program
        return notes
