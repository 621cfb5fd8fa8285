"""The current question, as one seat is asked it."""

from __future__ import annotations

from typing import Any, NamedTuple

from rulewright.model.values import Thing, as_text
from rulewright.runtime.asking import Pending, allows
from rulewright.runtime.boards import is_place
from rulewright.runtime.phases import ACTOR
from rulewright.runtime.questions import Option, Question, journal_form
from rulewright.support.english import spaced
from rulewright.views.sight import Sight, is_face_down, things_in

# With more options than this, those of one action are folded together and can be searched.
_MOST_AT_ONCE = 10
_NUMBERS_AS_BUTTONS = 21


class Button(NamedTuple):
    key: str
    label: str
    is_default: bool = False
    # The marks of the things that it concerns, and of the spaces and borders that it chooses.
    about: str = ""
    places: str = ""


class Fold(NamedTuple):
    """With no title, its buttons stand in the open."""

    title: str
    buttons: list[Button]


class Asked(NamedTuple):
    kind: str
    prompt: str
    who: str
    # By the name of whoever acts.
    folds: dict[str, list[Fold]]
    # The seats, with their players' names, that have choices which this one does not see.
    elsewhere: dict[int, str]
    is_mine: bool
    searchable: bool
    places: list[Thing]
    minimum: str
    maximum: str
    default: str
    decline: str
    names: str
    is_deck: bool


def concerned(pending: Pending, value: Any) -> list[Thing]:
    """The things that an option names. An action that is lent also names what lends it."""
    if pending.phase is None:
        return things_in([value])
    return things_in([*(value[1:3] if value[0].held else ()), *value[ACTOR + 1 :]])


def may_take(sight: Sight, seat: int | None, things: list[Thing]) -> bool:
    """The shared screen answers for every seat, except where that would show a hidden card."""
    if seat is None:
        return not any(map(sight.hides, things))
    if sight.seat is not None:
        return seat == sight.seat
    return sight.plays_alone or not is_face_down(tuple(things))


def open_options(sight: Sight, question: Question, pending: Pending) -> list[tuple[Option, Any]]:
    if question.kind not in ("one", "several"):
        return [(option, None) for option in question.options if may_take(sight, option.seat, [])]
    pairs = list(zip(question.options, pending.values, strict=True))
    allowed = [pair for pair in pairs if may_take(sight, pair[0].seat, concerned(pending, pair[1]))]
    # Half a question cannot be answered fairly.
    return [] if pending.who is not None and len(allowed) < len(pairs) else allowed


def asked_of(sight: Sight, question: Question, pending: Pending) -> Asked:
    names = {player.seat: player.name for player in sight.g.state.players}
    pairs = open_options(sight, question, pending)
    default = journal_form(pending, pending.default) if allows(pending, pending.default) else None
    defaults = default if isinstance(default, list) else [] if default is None else [str(default)]
    shown = {option.key for option, _ in pairs}
    elsewhere = {
        option.seat: names.get(option.seat, f"Seat {option.seat}")
        for option in question.options
        if option.seat is not None and option.key not in shown
    }
    is_a_choice = question.kind in ("one", "several")
    has_buttons = is_a_choice or (
        question.kind != "text"
        and None not in (question.minimum, question.maximum)
        and len(pairs) <= _NUMBERS_AS_BUTTONS
        and (question.maximum or 0) - (question.minimum or 0) < _NUMBERS_AS_BUTTONS
    )
    by_actor: dict[str, dict[str, list[Button]]] = {}
    places = []
    several_seats = len({option.seat for option, _ in pairs}) > 1
    for option, value in pairs if has_buttons else ():
        things = concerned(pending, value)
        chosen = [thing for thing in things if is_place(thing)]
        places += chosen
        about = [thing for thing in things if not is_place(thing)]
        button = Button(
            option.key,
            option.label,
            option.key in defaults or (question.kind == "one" and len(question.options) == 1),
            " ".join(map(sight.mark, about)),
            " ".join(map(sight.mark, chosen)),
        )
        actor = names.get(option.seat, "The table") if several_seats else ""
        action = value[0].name if pending.phase else ""
        by_actor.setdefault(actor, {}).setdefault(action, []).append(button)
    who = names.get(question.seat, "")
    return Asked(
        question.kind,
        question.prompt if pairs or pending.phase or sight.seat is None else f"{who} is being asked something",
        "" if who in question.prompt else who,
        {actor: _folded(actions, len(pairs)) for actor, actions in by_actor.items()},
        elsewhere,
        bool(pairs),
        is_a_choice and len(pairs) > _MOST_AT_ONCE,
        list(dict.fromkeys(places)),
        "" if question.minimum is None else as_text(question.minimum),
        "" if question.maximum is None else as_text(question.maximum),
        "" if default is None or is_a_choice else str(default),
        pending.decline,
        spaced(pending.names.name) if pending.names else "",
        pending.is_deck,
    )


def _folded(actions: dict[str, list[Button]], total: int) -> list[Fold]:
    folds = [Fold("", [])]
    for action, buttons in actions.items():
        if action and len(buttons) > 2 and total > _MOST_AT_ONCE:
            folds.append(Fold(action, buttons))
        else:
            folds[0].buttons.extend(buttons)
    return [fold for fold in folds if fold.buttons]
