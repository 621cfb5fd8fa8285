"""A checked ruleset with its code."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from rulewright.checker.context import Context
from rulewright.compiler.failures import as_rules_error
from rulewright.compiler.linking import Linker, OnDemand, Wrap
from rulewright.compiler.openings import opening_of
from rulewright.model.code import Routine
from rulewright.model.homebrew import fields_for, own_entries
from rulewright.model.kinds import Kind, Trigger
from rulewright.model.ruleset import Phrase
from rulewright.model.values import Entry, RuleFailure, Thing
from rulewright.runtime import things
from rulewright.runtime.chance import Chance
from rulewright.runtime.game import new_machine
from rulewright.runtime.hooks import Hook, Loans
from rulewright.runtime.machine import PAUSED, Checks, Machine
from rulewright.runtime.stamping import Stamp, stamp_of
from rulewright.support import limits
from rulewright.support.problems import NOWHERE

# Only a simulation needs the optimiser, so it is imported when one starts.
if TYPE_CHECKING:
    from rulewright.compiler.optimise.direct import DirectLinker


class Program:
    def __init__(self, context: Context, wrap: Wrap | None = None, meters_all: bool = False) -> None:
        """`wrap` stands between each routine and its callers, to explain a value.

        `meters_all` is for rules from a save, whose word that a pack is bundled cannot be taken.
        """
        self.meters_all = meters_all
        self.context = context
        self.rules = context.rules
        self.entries = context.entries
        self.effects = self.rules.effects
        self.places = [NOWHERE]
        resumable = Linker(self, wrap=wrap)
        self.code, self.layouts = resumable.code, resumable.layouts
        self.noting_code = Linker(self, can_pause=False, notes_reads=True).code
        self.templates: dict[Kind, Any] = {}
        self.boards: dict[Entry, Any] = {}
        self.loans = Loans()
        self.openings = OnDemand(partial(opening_of, self.rules))
        # For games that stand-ins play: a stamp for each number of players.
        self.stamps = OnDemand(self._stamp)
        self._bench: Machine | None = None
        self.rules.evaluate = self._evaluate

    @cached_property
    def watched(self) -> frozenset[str]:
        """The fields whose change can alter what is lent."""
        return self.read_by_holding | {field.name for field in self.context.holding}

    @cached_property
    def read_by_holding(self) -> frozenset[str]:
        """The fields that some `holds` formula is worked out from."""
        formulas = [field for field in self.context.holding if field.formula]
        routines = [routine for field in formulas if field.owner for routine in field.owner.versions(field.name)]
        return frozenset(name for routine in routines for name in self.effects.fields_read(routine))

    @cached_property
    def noted_fields(self) -> frozenset[str]:
        """The fields that can keep a pack's own entry, such as the foe of the moment. Cards are seen when copied."""
        kinds = {entry.kind_ for entry in own_entries(self.rules, self.rules.packs) if not entry.kind_.source}
        return frozenset(field.name for kind in kinds for field in fields_for(self.rules, kind))

    @cached_property
    def throw_event(self) -> Phrase | None:
        """The event of a roll, unless nothing in these rules could be listening for it."""
        return self.rules.events[0] if self._hears("rolled") else None

    @cached_property
    def checks(self) -> Checks | None:
        """The events that follow a block, unless nothing in these rules could be listening for them."""
        is_heard = self._hears("at once", "state is checked", "state settle")
        return Checks(*self.rules.check_events) if is_heard else None

    @cached_property
    def staged(self) -> frozenset[str]:
        """The values that some modifier changes at a stage."""
        return frozenset(name for name, known in self.rules.modifiers.items() if any(each.stage for each in known))

    def _hears(self, *phrases: str) -> bool:
        kinds = [self.rules.kinds["game"], *self.rules.kinds["thing"].family()]
        triggers = [hook for kind in kinds for hook in kind.own_hooks if isinstance(hook, Trigger)]
        return any(words in trigger.routine.name for trigger in triggers for words in phrases)

    @cached_property
    def quick(self) -> DirectLinker:
        """The code for games that stand-ins play."""
        return self._direct(optimises=True)

    @cached_property
    def plain(self) -> DirectLinker:
        """The same, with each line kept apart, so that a failure can say where it was."""
        return self._direct(optimises=False)

    def _direct(self, optimises: bool) -> DirectLinker:
        from rulewright.compiler.optimise.direct import DirectLinker

        return DirectLinker(self, optimises)

    def _stamp(self, players: int) -> Stamp | None:
        return stamp_of(new_machine(self, players, Chance(0)))

    def link_ahead(self) -> Iterator[None]:
        """Compiles all that a game could call, one routine to a step, so that play need not stop for it."""
        rules = self.rules
        for_books = {*rules.quotes.values(), *(example.routine for example in rules.examples)}
        for routine in list(rules.routines.values()):
            if routine not in for_books and routine not in self.code:
                self.code[routine]
                yield

    @property
    def bench(self) -> Machine:
        """A game that is set up and never begun, in which to work out what the rules say by themselves."""
        if self._bench is None:
            bench = self._bench = Machine(self, Chance(0, asks_for_dice=True))
            things.set_up(bench, self.rules.players[0])
        return self._bench

    def ready_bench(self) -> Machine:
        try:
            return self.bench
        except Exception as error:
            raise self.failure(error) from None

    def _evaluate(self, routine: Routine, *arguments: Any) -> Any:
        bench = self.bench
        bench.fuel = limits.STEPS_PER_ANSWER
        bench.note_change()
        value = self.code[routine](bench, *arguments)
        if value is PAUSED:
            raise RuleFailure("this rolls or asks, so it has no one value")
        return value

    def evaluate(self, routine: Routine, *arguments: Any) -> Any:
        try:
            return self._evaluate(routine, *arguments)
        except Exception as error:
            raise self.failure(error) from None

    def specialised(self, hook: Hook, reading: Thing) -> Hook:
        from rulewright.compiler.optimise.specialising import specialised

        return specialised(hook, reading)

    def failure(self, error: Exception) -> Exception:
        return as_rules_error(error, self.places, self.rules)
