"""Runs phases: their steps, the wait for an action, and the move to the next."""

from __future__ import annotations

from typing import Any

from rulewright.model.ruleset import FINISHED, Phase
from rulewright.model.values import RuleFailure, Thing, as_text
from rulewright.runtime.asking import Pending, pose
from rulewright.runtime.chance import whim
from rulewright.runtime.checks import check_the_state
from rulewright.runtime.hooks import ACTIONS
from rulewright.runtime.machine import PAUSED, Finish, Frame, GameOver, Machine
from rulewright.runtime.modifiers import lent_to_game
from rulewright.support import limits

# Where a run of phases can be paused. A checkpoint stores these names.
POINTS = ("starting", "in its steps", "waiting", "in an action", "leaving", "finishing")
STARTING, IN_STEPS, WAITING, IN_ACTION, LEAVING, FINISHING = range(len(POINTS))
ACTOR = 4
_FOR_PEOPLE = ", for people"


def options_of(g: Machine, phase: Phase) -> list[tuple[Any, ...]]:
    code, state = g.code, g.state
    options: list[tuple[Any, ...]] = []
    for action in phase.actions:
        options += code[action.offer](g, state, state, state)
    return options + held_options(g, phase)


def held_options(g: Machine, phase: Phase) -> list[tuple[Any, ...]]:
    code = g.code
    options: list[tuple[Any, ...]] = []
    held = lent_to_game(g).get(ACTIONS)
    if held:
        actors = code[phase.offers_held](g) if phase.offers_held else ()
        for action, this, bearer, holder in dict.fromkeys(held):
            if phase.name in action.during:
                options += code[action.offer](g, this, bearer, holder)
            elif not action.during and actors != ():
                offered = code[action.offer](g, this, bearer, holder)
                options += [option for option in offered if actors is None or option[ACTOR] in actors]
    return options


def any_automated(*lists: tuple[Thing | None, ...]) -> bool:
    return any(actor is not None and actor.strategy is not None for actors in lists for actor in actors)


def label_of(g: Machine, option: tuple[Any, ...]) -> str:
    action = option[0]
    if action.label:
        return str(g.code[action.label](g, *option[1:]))
    choices = ", ".join(map(as_text, option[ACTOR + 1 :]))
    return f"{action.name}: {choices}" if choices else str(action.name)


def menu_of(g: Machine, option: tuple[Any, ...]) -> str:
    """Where the option stands: "main", "usual" or "more"."""
    return _menu_line(g, option).removesuffix(_FOR_PEOPLE)


def is_for_people(g: Machine, option: tuple[Any, ...]) -> bool:
    """Whether a script's numbered menu leaves it out."""
    return _menu_line(g, option).endswith(_FOR_PEOPLE)


def _menu_line(g: Machine, option: tuple[Any, ...]) -> str:
    return str(g.code[option[0].menu](g, *option[1:])) if option[0].menu else "usual"


def _wait(g: Machine, phase: Phase) -> Any:
    options = options_of(g, phase)
    automated = [option for option in options if option[ACTOR] is not None and option[ACTOR].strategy is not None]
    if automated:
        # A player with a strategy acts first, and without a question.
        for actor in dict.fromkeys(option[ACTOR] for option in automated):
            own = tuple([option for option in automated if option[ACTOR] is actor])
            option = g.code[g.rules.strategies[actor.strategy.origin_]](g, own)
            if option is not None:
                return option
        options = [option for option in options if option not in automated]
    if not options:
        raise Stalled(phase)
    return pose(g, Pending("one", values=tuple(options), phase=phase))


def take_turn(g: Machine, phase: Phase) -> Any:
    """Where nothing pauses: get one action, take it, and give its outcome."""
    g.spend()
    option = _wait(g, phase)
    return g.code[option[0].body](g, *option[1:])


def take_any(g: Machine, options: tuple[tuple[Any, ...], ...]) -> Any:
    option = options[0] if len(options) == 1 else options[int(whim(g.chance.seed, g.answers) * len(options))]
    g.answers += 1
    g.fuel = limits.STEPS_PER_ANSWER
    return g.code[option[0].body](g, *option[1:])


class Stalled(RuleFailure):
    def __init__(self, phase: Phase) -> None:
        super().__init__(f"play is stuck in {phase.name}: it waits, and none of its actions can be taken")
        self.places = [phase.node.place]


def run_phases(
    g: Machine, first: Phase, phase: Any = None, following: Any = None, pc: int = STARTING, reply: Any = None
) -> Any:
    """Runs a phase and those that it goes to, until one finishes. A fused phase takes its own actions too."""
    if g.unbroken:
        return _run_apart(g, first, g.unbroken, g.at_once)
    code, fused = g.code, g.fused
    phase = phase or first
    while True:
        try:
            if pc == STARTING:
                g.fuel -= 1
                if g.fuel < 0:
                    g.spend()
                reply = code[phase.enter](g) if fused is None else fused[phase](g)
                if type(reply) is Phase and not phase.leave:
                    phase = reply
                    continue
                pc = IN_STEPS if fused is None else FINISHING
            elif pc == WAITING and reply is not None:
                g.spend()
                pc, reply = IN_ACTION, code[reply[0].body](g, *reply[1:])
            elif pc == LEAVING:
                if following is FINISHED or following is None:
                    return None
                pc, phase, reply = STARTING, following, None
            elif reply is None and phase.waits and pc != FINISHING:
                if g.program.checks and g.changed:
                    pc, reply = IN_ACTION, check_the_state(g)
                else:
                    pc, reply = WAITING, _wait(g, phase)
            else:
                pc, following = LEAVING, reply
                reply = code[phase.leave](g) if phase.leave else None
        except Finish as finish:
            if finish.phase not in (first, phase):
                raise
            g.replacing, g.unbroken, g.at_once = (), 0, 0
            pc, reply = (LEAVING if pc == LEAVING else FINISHING), None
            following = None
        except RuleFailure as failure:
            failure.__dict__.setdefault("phase", phase)
            raise
        if reply is PAUSED:
            following = None if following is FINISHED else following
            g.frames.append((run_phases, pc, {"first": first, "phase": phase, "following": following}))
            return PAUSED


def _run_apart(g: Machine, first: Phase, unbroken: int, at_once: int, pc: int = 0, reply: Any = None) -> Any:
    """A phase that is run from inside a block is no part of it."""
    if pc == 0:
        g.unbroken = g.at_once = 0
        if run_phases(g, first) is PAUSED:
            g.frames.append((_run_apart, 1, {"first": first, "unbroken": unbroken, "at_once": at_once}))
            return PAUSED
    g.unbroken, g.at_once = unbroken, at_once
    return None


def finish(phase: Phase) -> None:
    raise Finish(phase)


def end_game(g: Machine, winners: tuple[Any, ...] = ()) -> None:
    g.winners = winners
    raise GameOver


def drive(g: Machine, reply: Any = None) -> None:
    """Run until the game holds a question, or is over."""
    g.pending, g.fuel = None, limits.STEPS_PER_ANSWER
    stack = g.stack
    while stack:
        function, pc, values = stack.pop()
        try:
            reply = function(g, pc=pc, reply=reply, **values)
        except GameOver:
            break
        except Finish as finished:
            _unwind(g, finished)
            reply = None
        if reply is PAUSED:
            stack.extend(reversed(g.frames))
            g.frames.clear()
            return
    stack.clear()
    g.over = True


def _unwind(g: Machine, finished: Finish) -> None:
    """Drop the frames inside the run that is being finished, and leave that run ready to end."""
    while g.stack:
        function, pc, values = g.stack.pop()
        if function is run_phases and finished.phase in (values["first"], values["phase"]):
            g.stack.append((function, LEAVING if pc == LEAVING else FINISHING, {**values, "following": None}))
            g.replacing, g.unbroken, g.at_once = (), 0, 0
            return
    raise finished


def running(stack: list[Frame]) -> list[Phase]:
    return [values["phase"] for function, _, values in stack if function is run_phases and values.get("phase")]


def interrupt(g: Machine, function: Any, *arguments: Any) -> None:
    """Run something between two answers, and then ask the same question again."""
    if g.pending is not None and g.pending.phase is None:
        g.stack.append((_ask_again, 0, {"pending": g.pending}))
    g.stack.append((_call, 0, {"function": function, "arguments": arguments}))
    drive(g)


def _call(g: Machine, function: Any = None, arguments: tuple[Any, ...] = (), pc: int = 0, reply: Any = None) -> Any:
    if pc == 0 and function(g, *arguments) is PAUSED:
        g.frames.append((_call, 1, {}))
        return PAUSED
    return None


def _ask_again(g: Machine, pending: Pending, pc: int = 0, reply: Any = None) -> Any:
    return pose(g, pending)
