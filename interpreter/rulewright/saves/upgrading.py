"""Moves a game from one edition of its rules to another, and says what that changes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rulewright.authoring.diff import digest
from rulewright.compiler.program import Program
from rulewright.model import code as c
from rulewright.model.effects import parts
from rulewright.runtime.machine import Frame
from rulewright.saves.checkpoints import checkpoint, step_of
from rulewright.saves.editions import Edition
from rulewright.saves.former_names import CannotResume
from rulewright.saves.journalled_chance import JournalledChance
from rulewright.saves.replaying import Position
from rulewright.saves.restoring import restore
from rulewright.support.english import spaced


def moved(old: Position, state: dict[str, Any], edition: Edition) -> tuple[Position, list[str]]:
    before, program = old.edition.program, edition.program
    chance = JournalledChance(old.chance.seed, old.chance.asks_for_dice)
    g, notes = restore(program, state, chance, before.rules)
    if checkpoint(program, g) is None:
        raise CannotResume("Under the new rules the game would not be waiting where it is. Play on a little first.")
    for was, now, stored in zip(old.machine.stack, g.stack, state["running"], strict=False):
        if "in" in stored and now[0] in program.layouts:
            _require_values(program, now, stored)
            notes += _doubts(before, was, program, now)
    for name in sorted(edition.kept_settings.keys() - old.edition.kept_settings.keys()):
        notes.append(f"The rules have no setting called {spaced(name)}; its value is kept in the save.")
    notes = list(dict.fromkeys([*digest(before.rules, program.rules), *notes]))
    for note in ["The game moves to new rules.", *notes]:
        g.note("note", note)
    return Position(edition, g, chance), notes


def _require_values(program: Program, frame: Frame, stored: dict[str, Any]) -> None:
    """The steps that are left must not need a word from a new step that the game is already past."""
    routine, step = program.layouts[frame[0]][0], step_of(program, frame)
    defined = list(routine.body.parameters)
    left: list[c.Statement] = []
    needed = set()
    for earlier, holder, later in _way_to(step, routine.body.statements):
        defined += [each.name for each in earlier if isinstance(each, c.Assign)]
        if isinstance(holder, c.ForEach):
            defined.append(holder.name)
            needed.add(holder.name)
        left += [*later, holder] if isinstance(holder, c.ForEach | c.While) else later
    needed |= {part.name for part in parts(left) if isinstance(part, c.Local)}
    for name in defined:
        if name not in stored["values"] and name in needed:
            raise CannotResume(
                f'The game is at "{step}" in {routine.name}, where these rules need a value for {spaced(name)} '
                "that it does not have. Play on past that step first, or leave that word as it was."
            )


def _way_to(step: str | None, block: list[c.Statement]) -> Iterator[tuple[list[Any], Any, list[Any]]]:
    """From the outermost block inwards: what comes before the statement that holds a step, it, and what follows."""
    for at, statement in enumerate(block):
        if any(getattr(part, "site", None) == step for part in parts(statement)):
            yield block[:at], statement, block[at + 1 :]
            for inner in ("body", "then", "otherwise"):
                yield from _way_to(step, getattr(statement, inner, []))


def _doubts(before: Program, was: Frame, program: Program, now: Frame) -> list[str]:
    """Steps that read alike go by their order, which a new one among them can upset."""

    def alike(rules: Program, frame: Frame) -> list[str]:
        name = str(step_of(rules, frame)).partition(" #")[0]
        return [step for step in rules.layouts[frame[0]][1] if step.partition(" #")[0] == name]

    old, new = alike(before, was), alike(program, now)
    if len(old) == len(new):
        return []
    name, _, number = str(step_of(program, now)).partition(" #")
    return [
        f'The number of steps "{name}" in {program.layouts[now[0]][0].name} has gone from {len(old)} to {len(new)}. '
        f"The game goes on from number {number or 1}; if that is wrong, undo the upgrade and play on first."
    ]
