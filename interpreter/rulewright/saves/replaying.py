"""Gets a game to any line of its journal: the last checkpoint, and then each line after it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from rulewright.compiler.program import Program
from rulewright.model.ruleset import Catalogue
from rulewright.runtime import phases
from rulewright.runtime.events import announce, is_heard
from rulewright.runtime.game import Game, begin, new_machine, player_count
from rulewright.runtime.machine import Machine
from rulewright.saves.editions import Edition, decklist_warnings
from rulewright.saves.errors import Damaged, Malformed, SaveError
from rulewright.saves.format import Checkpoint, Line
from rulewright.saves.former_names import CannotResume
from rulewright.saves.journalled_chance import JournalledChance
from rulewright.saves.misreading import misreading
from rulewright.saves.restoring import restore
from rulewright.saves.save_file import SaveFile
from rulewright.support.errors import RulewrightError

FIRST_EDITION = 1
# Each one that is tried loads the rules again.
_EARLIER_OPENINGS = 4


class Position(NamedTuple):
    edition: Edition
    machine: Machine
    chance: JournalledChance


class Unplayable(Damaged):
    """The game can be got to the line before `number`, at best."""

    def __init__(self, file: SaveFile, part: str, number: int, error: Exception) -> None:
        is_worded = isinstance(error, Malformed | RulewrightError)
        why = str(error).partition("\n")[0].rstrip(".") if is_worded else "it does not fit its rules"
        super().__init__(file.path, f"cannot be played past {part} {number}", why[:300], is_readable=number > 0)
        self.number = number


class _Replay(NamedTuple):
    outcome: Position | Unplayable
    # For each line that could be played, whether it said what the journal has.
    agreed: list[bool]

    @property
    def is_exact(self) -> bool:
        return isinstance(self.outcome, Position) and all(self.agreed)

    @property
    def likeness(self) -> tuple[int, list[bool]]:
        """The latest lines count for most, since they are the game that people last saw."""
        return len(self.agreed), self.agreed[::-1]


def start(program: Program, players: int, chance: JournalledChance) -> Machine:
    g = new_machine(program, player_count(program, players), chance)
    for warning in decklist_warnings(program):
        g.note("note", f"Warning: {warning}")
    begin(g)
    return g


def _resuming(program: Program) -> Any:
    return next(event for event in program.rules.events if event.key == "play resumes")


def hears_of_resuming(program: Program, g: Machine) -> bool:
    return not g.over and is_heard(g, _resuming(program))


def carry_out(program: Program, g: Machine, kind: str, value: Any) -> None:
    """What one line of the journal does."""
    if kind == "answer":
        Game(g).answer(value)
    elif kind == "resume" and not g.over:
        phases.interrupt(g, announce, _resuming(program), ())
    elif kind == "correction" and not g.over:
        from rulewright.checker.snippets import correction

        routine = correction(program.context, value)
        g.note("note", f"Corrected by hand: {value}")
        phases.interrupt(g, program.code[routine])
    else:
        raise Malformed(f'a line of the kind "{kind}" cannot stand here')


class Replayer:
    def __init__(self, file: SaveFile, catalogue: Catalogue) -> None:
        self.file, self.catalogue = file, catalogue
        self.editions: dict[int, Edition] = {}

    def position(self, own_dice: bool, upto: int | None = None) -> tuple[Position, int]:
        """The game after a line, or after the last, with the revision of the file that it was read from."""
        file = self.file
        with file.reading():
            revision, seed, players = map(file.about, ("revision", "seed", "players"))
            last = file.last_number if upto is None else upto
            checkpoint = file.checkpoint(last)
            first = checkpoint.number + 1 if checkpoint else 0
            lines = file.lines(first - 1, last)
            if len(lines) != last + 1 - first or (not checkpoint and lines[0].kind != "start"):
                raise Malformed("a line is missing", "journal")
        edition = self._edition(checkpoint.rules if checkpoint else FIRST_EDITION)
        chance = partial(JournalledChance, seed, own_dice)
        best = self._replay(edition, checkpoint, lines, players, chance())
        if checkpoint and not best.is_exact and edition.program.entries.patterns.open_readings:
            for opened, since in self._openings(checkpoint, lines):
                misread = self._replay(misreading(self._loaded(edition.number)), opened, since, players, chance())
                if misread.is_exact or (opened is checkpoint and misread.likeness > best.likeness):
                    best = misread
                if best.is_exact:
                    break
        if isinstance(best.outcome, Unplayable):
            raise best.outcome
        return best.outcome, revision

    def _openings(self, last: Checkpoint, lines: list[Line]) -> Iterator[tuple[Checkpoint, list[Line]]]:
        """Where the sitting that wrote the lines may have begun. Only what was in the game by then was misread."""
        yield last, lines
        with suppress(Damaged):
            for _ in range(_EARLIER_OPENINGS):
                earlier = self.file.checkpoint(last.number - 1)
                if earlier is None or earlier.rules != last.rules:
                    return
                last, lines = earlier, self.file.lines(earlier.number, last.number) + lines
                yield last, lines

    def _replay(
        self, edition: Edition, checkpoint: Checkpoint | None, lines: list[Line], players: int, chance: JournalledChance
    ) -> _Replay:
        program, agreed = edition.program, []
        try:
            if checkpoint:
                with self._playing("checkpoint", checkpoint.number):
                    g = restore(program, checkpoint.state, chance)[0]
                g.log.clear()
            for line in lines:
                with self._playing("journal line", line.number):
                    chance.replay(line.chance)
                    if line is lines[0] and not checkpoint:
                        g = start(program, players, chance)
                    else:
                        carry_out(program, g, line.kind, line.value)
                    chance.end_replay()
                agreed.append([list(said) for said in g.log] == line.log)
                g.log.clear()
        except Unplayable as error:
            return _Replay(error, agreed)
        chance.results = []
        return _Replay(Position(edition, g, chance), agreed)

    def _edition(self, number: int) -> Edition:
        if number in self.editions:
            # Another program may have looked more cards up.
            self.editions[number].cards.packed = self.file.lookups(number)
        else:
            self.editions[number] = self._loaded(number)
        return self.editions[number]

    def _loaded(self, number: int) -> Edition:
        try:
            return Edition.stored(self.file, number, self.catalogue)
        except SaveError:
            raise
        except Exception as error:
            why = str(error) if isinstance(error, Malformed | RulewrightError) else "its rules cannot be loaded"
            raise Damaged(self.file.path, why=why) from error

    @contextmanager
    def _playing(self, part: str, number: int) -> Iterator[None]:
        """What a stranger wrote can go wrong inside the rules in any way at all."""
        try:
            yield
        except Exception as error:
            if isinstance(error, SaveError) and not isinstance(error, CannotResume):
                raise
            raise Unplayable(self.file, part, number, error) from error
