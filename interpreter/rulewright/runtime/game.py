"""A game as programs see it."""

from __future__ import annotations

from typing import Any

from rulewright.model.ruleset import Phase, Ruleset
from rulewright.model.values import Thing, as_json, as_text
from rulewright.runtime import phases, things
from rulewright.runtime.asking import AnswerError
from rulewright.runtime.chance import Chance
from rulewright.runtime.machine import Compiled, Machine
from rulewright.runtime.questions import Answer, Question, journal_form, question_of, value_of, warnings_about
from rulewright.support.errors import RulewrightError

_COPIED = ("state", "stack", "pending", "winners", "effects", "marks", "replacing")
_SHARED = ("over", "answers", "seats", "reason", "adjourned", "logging", "unbroken", "at_once")


def player_count(program: Compiled, players: int | None) -> int:
    low, high = program.rules.players
    if players is not None and not low <= players <= high:
        takes = f"{low} to {high} players" if low < high else f"{low} player{'s' * (low != 1)}"
        raise RulewrightError(f"{program.rules.main.title} takes {takes}, not {players}.")
    return low if players is None else players


def new_machine(program: Compiled, players: int, chance: Chance) -> Machine:
    """A game that is set up, and has not begun."""
    g = Machine(program, chance)
    try:
        things.set_up(g, players)
    except Exception as error:
        raise program.failure(error) from None
    return g


def first_phase(rules: Ruleset) -> Phase:
    if rules.start is None:
        raise RulewrightError(f"{rules.main.title} cannot be played: it has no line that says start at, and a phase.")
    return rules.start


def begin(g: Machine) -> None:
    g.stack.append((phases.run_phases, phases.STARTING, {"first": first_phase(g.rules)}))
    advance(g, None)


def advance(g: Machine, reply: Any) -> None:
    try:
        phases.drive(g, reply)
    except Exception as error:
        raise g.program.failure(error) from None


def clone_machine(g: Machine) -> Machine:
    twin = Machine(g.program, g.chance.clone())
    for name, value in zip(_COPIED, things.Copier().whole([getattr(g, name) for name in _COPIED]), strict=True):
        setattr(twin, name, value)
    for name in _SHARED:
        setattr(twin, name, getattr(g, name))
    twin.log = list(g.log)
    return twin


def state_as_json(g: Machine) -> dict[str, Any]:
    """The game's fields and each player's. A thing that one of them holds is given with its own fields."""

    def fields(thing: Thing, depth: int) -> dict[str, Any]:
        stored = thing.kind_.stored.items()
        values = {name: getattr(thing, name) for name, _ in stored if name not in ("zone", "waives", "players")}
        held = {name for name, field in stored if field.holds and depth < 2 and type(values.get(name)) is Thing}
        return {name: fields(value, depth + 1) if name in held else as_json(value) for name, value in values.items()}

    return {
        **fields(g.state, 0),
        "players": [fields(player, 1) for player in g.state.players],
        "phases": [phase.name for phase in phases.running(g.stack)],
        "winners": [as_text(winner) for winner in g.winners],
    }


class Game:
    """A game in play. It always holds one question, until it is over. Get one from `Rules.start`."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._question: Question | None = None

    @property
    def question(self) -> Question | None:
        """What the game needs next, or None once it is over."""
        g = self._machine
        if self._question is None and g.pending is not None:
            try:
                self._question = question_of(g, g.pending)
            except Exception as error:
                raise g.program.failure(error) from None
        return self._question

    def answer(self, answer: Answer) -> None:
        """Give an option or its key, a list of them, a number or text, as the question's kind asks."""
        g = self._machine
        if g.pending is None:
            raise AnswerError("The game is over.")
        reply = value_of(g, g.pending, answer)
        if g.logging:
            g.note("answer", describe_answer(g, reply))
            for warning in warnings_about(g, g.pending, answer):
                g.note("note", warning)
        self._question = None
        g.answers += 1
        g.adjourned = False
        advance(g, reply)

    def clone(self) -> Game:
        """An independent copy. Its dice will fall as this game's do."""
        return Game(clone_machine(self._machine))

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won, counted from 1."""
        return tuple(player.seat for player in self._machine.winners if player.seat is not None)

    @property
    def state(self) -> dict[str, Any]:
        """The game's and the players' fields, as plain data."""
        return state_as_json(self._machine)

    @property
    def log(self) -> tuple[str, ...]:
        """Everything that has been said, rolled and answered."""
        return tuple(line.text for line in self._machine.log)


def describe_answer(g: Machine, reply: Any) -> str:
    pending = g.pending
    assert pending is not None
    if pending.phase:
        actor = reply[phases.ACTOR]
        return (f"{actor.name}: " if actor else "") + phases.label_of(g, reply)
    labels = dict(zip(map(id, pending.values), pending.labels, strict=True))
    said = labels.get(id(reply)) or (
        as_text(reply) if not pending.is_deck else f"{len(journal_form(pending, reply).splitlines())} lines"
    )
    return f"{pending.prompt}{'' if pending.prompt.endswith(('?', ':', '.')) else ':'} {said}"
