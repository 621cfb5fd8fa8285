"""Runs `example` blocks."""

from __future__ import annotations

from collections import deque
from typing import Any

import attrs

from rulewright.authoring.mismatches import mismatch
from rulewright.compiler.program import Program
from rulewright.model.ruleset import Example, Phase
from rulewright.model.values import RuleFailure, Thing, as_text
from rulewright.runtime import phases, things
from rulewright.runtime.asking import UNSET, AnswerError, Pending, unaided
from rulewright.runtime.chance import Given
from rulewright.runtime.game import new_machine
from rulewright.runtime.machine import PAUSED, Finish, GameOver, Machine
from rulewright.runtime.questions import question_of, value_of
from rulewright.support.english import fold, listed
from rulewright.support.problems import Problem, RulesError
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import Number


@attrs.frozen
class Outcome:
    example: Example
    problem: Problem | None
    # The parts of each piece of the example's prose, with the values that it quoted at that point.
    narration: dict[s.Prose, tuple[Any, ...]]


def run_example(program: Program, example: Example) -> Outcome:
    given = [step.values[0] for step in example.node.steps if isinstance(step, s.Given) and step.what == "players"]
    players = int(given[0].value) if given and isinstance(given[0], Number) else program.rules.players[0]
    narration: dict[s.Prose, tuple[Any, ...]] = {}
    try:
        g = new_machine(program, min(players, 999), Given())
        script = g.script = _Script(g, narration)
        g.stand_in = script.next_answer
        try:
            script.run(example)
        except Exception as error:
            raise program.failure(error) from None
    except RulesError as error:
        problem = error.problems[0]
        place = problem.place if problem.place.line else example.node.place
        message = f'"{example.node.title}": {problem.message}'
        return Outcome(example, attrs.evolve(problem, code="example", place=place, message=message), narration)
    return Outcome(example, None, narration)


def narration_of(program: Program, example: Example) -> dict[s.Prose, tuple[Any, ...]] | None:
    """What a book prints of an example. One that fails is not printed."""
    outcome = run_example(program, example)
    return None if outcome.problem else outcome.narration


class _Script:
    """Each public method is one of an example's own steps."""

    def __init__(self, g: Machine, narration: dict[s.Prose, tuple[Any, ...]]) -> None:
        self.g = g
        self.narration = narration
        self.answers: deque[Any] = deque()
        self.begun = False

    @property
    def dice(self) -> deque[int]:
        assert isinstance(self.g.chance, Given)
        return self.g.chance.dice

    def run(self, example: Example) -> None:
        g = self.g
        try:
            paused = g.code[example.routine](g) is PAUSED
        except (GameOver, Finish):
            raise RuleFailure("a step ended the game or a phase; take that step through play") from None
        if paused:
            assert g.pending is not None
            needs = "dice" if g.pending.form == "dice" else "answers"
            raise RuleFailure(f'a step asks "{self._prompt()}"; put a given {needs} line before it')
        for what, left in (("dice", self.dice), ("answers", self.answers)):
            if left:
                raise RuleFailure(f"these {what} were given and never used: {listed(map(as_text, left))}")

    def _prompt(self) -> str:
        return question_of(self.g, self.g.pending).prompt if self.g.pending else ""

    def _value(self, pending: Pending, given: Any) -> Any:
        if isinstance(given, Thing) and (given in pending.values or pending.names):
            return given
        if pending.form == "several" and isinstance(given, tuple) and all(each in pending.values for each in given):
            return given
        try:
            return value_of(self.g, pending, "" if given is None and pending.form == "text" else given)
        except AnswerError as error:
            raise RuleFailure(f'the answer to "{pending.prompt}" does not fit: {error}') from None

    def next_answer(self, g: Machine, pending: Pending) -> Any:
        if pending.incidental and not (self.answers and _is_option(self.answers[0], pending)):
            return unaided(g, attrs.evolve(pending, stand_in=UNSET))
        if pending.phase or pending.form == "dice" or not self.answers:
            return PAUSED
        return self._value(pending, self.answers.popleft())

    def narrate(self, prose: s.Prose, parts: tuple[Any, ...]) -> None:
        self.narration[prose] = things.Copier().whole(parts)

    def give_dice(self, total: int) -> None:
        self.dice.append(total)
        if self.g.pending and self.g.pending.form == "dice":
            phases.drive(self.g, self.dice.popleft())

    def give_answer(self, answer: Any) -> None:
        self.answers.append(answer)

    def give_seed(self, seed: int) -> None:
        self.g.chance = Given(self.dice, seed)

    def give_players(self, count: int) -> None:
        if self.g.seats != count:
            raise RuleFailure("the number of players is given once, as a plain number")

    def start_at(self, phase: Phase) -> None:
        self.begun, self.g.over = True, False
        self.g.stack[:] = [(phases.run_phases, phases.STARTING, {"first": phase})]
        phases.drive(self.g)

    def begin(self) -> None:
        if not self.begun:
            if self.g.rules.start is None:
                raise RuleFailure("these rules have no start; put start at and a phase before this line")
            self.start_at(self.g.rules.start)

    def _waiting(self) -> Pending:
        self.begin()
        if self.g.pending is None:
            raise RuleFailure("the game is already over")
        return self.g.pending

    def answer(self, given: Any) -> None:
        pending = self._waiting()
        phases.drive(self.g, self._value(pending, given))

    def _offered(self, name: str, choices: tuple[Any, ...], actor: Thing | None) -> list[tuple[Any, ...]]:
        pending = self._waiting()
        if pending.phase is None:
            raise RuleFailure(f'the game first asks "{self._prompt()}"; answer it, or give its dice')

        def same(offered: Any, wanted: Any) -> bool:
            return bool(offered == wanted or getattr(offered, "origin_", offered) == wanted)

        # The example's own steps may have changed things since the options were worked out.
        return [
            option
            for option in phases.options_of(self.g, pending.phase)
            if fold(option[0].name) == fold(name)
            and actor in (None, option[phases.ACTOR])
            and all(map(same, option[phases.ACTOR + 1 :], choices))
        ]

    def play(self, name: str, choices: tuple[Any, ...], actor: Thing | None) -> None:
        offered = self._offered(name, choices, actor)
        if not offered:
            pending = self._waiting()
            assert pending.phase is not None
            names = listed(dict.fromkeys(option[0].name for option in phases.options_of(self.g, pending.phase)), "or")
            wanted = f"{name} ({as_text(choices)})" if choices else name
            raise RuleFailure(f"{wanted} cannot be played now; {pending.phase.name} offers {names or 'nothing'}")
        phases.drive(self.g, offered[0])

    def refuse(self, name: str, choices: tuple[Any, ...], actor: Thing | None) -> None:
        if self._offered(name, choices, actor):
            raise RuleFailure(f"{name} should be refused, and is offered")

    def fail(self, expectation: str, operator: str, sides: tuple[Any, ...]) -> None:
        raise RuleFailure(f"expected {expectation}" + (f"; {mismatch(expectation, operator, *sides)}" if sides else ""))


def _is_option(given: Any, pending: Pending) -> bool:
    """A yes, a no or a nothing could as well be meant for a later question."""
    return isinstance(given, Thing) and given in pending.values
