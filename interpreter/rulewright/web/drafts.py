"""An action that one phone has begun, kept apart until its questions are answered, so that no other phone waits."""

from __future__ import annotations

from typing import Any

from rulewright.runtime.game import Game, clone_machine
from rulewright.runtime.machine import Machine


class Draft:
    def __init__(self, g: Machine, prompt: str) -> None:
        # Of the menu that it was chosen from.
        self.prompt = prompt
        self.twin = clone_machine(g)
        self.twin.log = []
        self.answers: list[Any] = []

    def take(self, answer: Any, seat: int) -> bool:
        """Says whether it is still a draft: nothing has happened, and the same person is asked something more."""
        twin, dice = self.twin, self.twin.chance.generator.getstate()
        Game(twin).answer(answer)
        self.answers.append(answer)
        pending = twin.pending
        is_theirs = pending is not None and not pending.phase and (pending.who is None or pending.who.seat == seat)
        is_quiet = len(twin.log) == len(self.answers) and twin.chance.generator.getstate() == dice
        return is_theirs and is_quiet and not (pending and pending.passing)
