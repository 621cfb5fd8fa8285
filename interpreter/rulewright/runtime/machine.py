"""The running game: plain data and a stack of frames.

A routine that must wait returns PAUSED, and each caller in turn saves a frame: itself, its state
number and its locals. An answer is handed to the innermost frame, and its result to the next.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from rulewright.model.code import Routine
from rulewright.model.entries import EntrySource
from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Phase, Phrase, Ruleset
from rulewright.model.values import Entry, RuleFailure, Thing
from rulewright.runtime.chance import Chance
from rulewright.runtime.worked_out import WorkedOut
from rulewright.support import limits

if TYPE_CHECKING:
    from rulewright.runtime.asking import Pending
    from rulewright.runtime.hooks import Hook, Loans

PAUSED: Any = object()
Frame = tuple[Callable[..., Any], int, dict[str, Any]]
# What things lend, by what it concerns: each hook with its `this`, `bearer` and `holder`.
Lent = dict[Any, list[tuple[Any, Thing, Thing, Thing]]]


class Compiled(Protocol):
    """What the runtime needs of a compiled ruleset."""

    rules: Ruleset
    templates: dict[Kind, Any]
    loans: Loans
    boards: dict[Entry, Any]

    @property
    def entries(self) -> EntrySource: ...
    @property
    def code(self) -> Mapping[Routine, Callable[..., Any]]: ...
    @property
    def noting_code(self) -> Mapping[Routine, Callable[..., Any]]: ...
    @property
    def watched(self) -> frozenset[str]: ...
    @property
    def read_by_holding(self) -> frozenset[str]: ...
    @property
    def throw_event(self) -> Phrase | None: ...
    @property
    def checks(self) -> Checks | None: ...
    @property
    def staged(self) -> frozenset[str]: ...
    @property
    def openings(self) -> Mapping[Routine, Routine]: ...
    def specialised(self, hook: Hook, reading: Thing) -> Hook: ...
    def failure(self, error: Exception) -> Exception: ...


class Checks(NamedTuple):
    """The built-in events that follow a block of steps."""

    happened: Phrase
    checked: Phrase
    settles: Phrase


class LogLine(NamedTuple):
    """`manner` is "say", "remind", "roll", "answer", "waive" or "note"."""

    manner: str
    text: str


class GameOver(Exception):
    pass


class Finish(RuleFailure):
    """A failure only if no run of the phase is there to catch it."""

    def __init__(self, phase: Phase) -> None:
        super().__init__(f"{phase.name} cannot be finished, because it is not running")
        self.phase = phase


class _Everything:
    def __contains__(self, name: object) -> bool:
        return True


_EVERYTHING = _Everything()
_NOTHING: frozenset[Any] = frozenset()


class Machine:
    __slots__ = (
        "adjourned",
        "answers",
        "at_once",
        "ceiling",
        "chance",
        "changed",
        "code",
        "derived",
        "draw",
        "effects",
        "explaining",
        "fault",
        "frames",
        "fuel",
        "fused",
        "index",
        "indexed",
        "kept",
        "last_answer",
        "last_lent",
        "lent",
        "log",
        "logging",
        "marks",
        "measures",
        "met",
        "note_read",
        "noting_code",
        "over",
        "own",
        "pending",
        "program",
        "readers",
        "reason",
        "refusals",
        "replacing",
        "rules",
        "script",
        "seats",
        "stack",
        "stand_in",
        "state",
        "touched",
        "trace",
        "unbroken",
        "weighing",
        "winners",
        "worked_out",
    )  # fmt: skip

    def __init__(self, program: Compiled, chance: Chance) -> None:
        self.program = program
        self.rules = program.rules
        self.code = program.code
        self.chance = chance
        self.state = Thing(self.rules.kinds["game"])
        self.stack: list[Frame] = []
        # The frames saved by the pause that is under way, innermost first.
        self.frames: list[Frame] = []
        self.pending: Pending | None = None
        self.over = False
        self.winners: tuple[Thing, ...] = ()
        self.answers = 0
        self.seats = 0
        # Modifiers with a period, by the name that they modify.
        self.effects: dict[str, tuple[tuple[Any, ...], ...]] = {}
        # How often each limited thing has been used, by period.
        self.marks: dict[str, dict[tuple[Any, ...], int]] = {}
        self.reason = ""
        # The replacements that are running, which do not apply to what they themselves announce.
        self.replacing: tuple[tuple[Any, ...], ...] = ()
        self.adjourned = False
        # How many blocks are open: of any sort, and of those that happen at once.
        self.unbroken = self.at_once = 0

        # Whether anything has changed since the standing check began a pass.
        self.changed = True

        self.worked_out = WorkedOut()
        # The same dictionaries as its own, at hand for every read and every store.
        self.kept, self.readers = self.worked_out.values, self.worked_out.readers
        # While a value is being worked out to be kept, this code runs in place of the usual, and calls `note_read`.
        self.noting_code = program.noting_code
        self.note_read: Any = None
        # The staged modifiers that are being worked out, and the last stage that the innermost may see.
        self.weighing: tuple[Any, ...] = ()
        self.ceiling: tuple[Kind, int] | None = None

        self.lent: Lent | None = None
        self.last_lent: Lent = {}
        # The names that something may be modifying: all of them, while what is lent is not known.
        self.touched: Container[Any] = _EVERYTHING
        self.own: dict[Thing, Lent] = {}
        # What each `holds` formula last gave.
        self.derived: dict[tuple[Thing, str], Any] = {}
        # The long list that a modifier last looked through, and its items as a set.
        self.indexed: tuple[Any, ...] | None = None
        self.index: frozenset[Any] = _NOTHING
        self.fuel = limits.STEPS_PER_ANSWER
        self.logging = True
        self.log: list[LogLine] = []
        # What the rules have measured, for a simulation: a name, a group and a value.
        self.measures: list[tuple[str, str, Any]] = []
        # The entries that have come into play: copied, held, or kept in one of the program's `noted_fields`.
        self.met: set[Thing] = set()
        # What went wrong in the optimised code, if this game had to be played again without it.
        self.fault = ""
        self.explaining = False
        self.refusals: list[tuple[tuple[Any, ...], str]] = []
        # Answers a question on the spot, or gives PAUSED to leave it to whoever is playing.
        self.stand_in: Callable[[Machine, Pending], Any] | None = None
        # For a game that one strategy plays throughout: its phases, and the answer at which it stops.
        self.fused: Mapping[Phase, Callable[[Machine], Any]] | None = None
        self.last_answer = 0
        # Set where a die needs no more than a draw, so that compiled code can roll it in line.
        self.draw: Callable[[], float] | None = None
        self.trace: Any = None
        self.script: Any = None

    def holdings_changed(self) -> None:
        self.derived.clear()
        self.lending_changed()

    def lending_changed(self) -> None:
        """Something held has come or gone, but nothing that a `holds` formula reads has changed."""
        self.lent, self.touched = None, _EVERYTHING
        self.own.clear()
        self.changed = True

    def note_change(self) -> None:
        """Something has changed, and not by a step that stores a field."""
        self.changed = True
        self.worked_out.forget()

    def spend(self, steps: int = 1) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            raise RuleFailure(f"this goes round and round: {limits.STEPS_PER_ANSWER:,} steps, and no question")

    def note_met(self, value: Any) -> Any:
        self.met.update(each for each in (value if type(value) is tuple else (value,)) if isinstance(each, Entry))
        return value

    def note(self, manner: str, text: str) -> None:
        if self.logging:
            self.log.append(LogLine(manner, text))
