"""The current question, as one seat is asked it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from typing import Any, NamedTuple

from rulewright.model.values import Thing, as_text
from rulewright.runtime.asking import Pending, allows
from rulewright.runtime.boards import is_place
from rulewright.runtime.phases import ACTOR, menu_of
from rulewright.runtime.questions import Option, Question, journal_form
from rulewright.support.english import spaced
from rulewright.views.faces import Face, face_of, is_card
from rulewright.views.sight import Sight, is_face_down, things_in

# With more rows than this, those of one action are folded together, and all can be searched.
_MOST_AT_ONCE = 10
_MOST_OF_ONE_ACTION = 5
_NUMBERS_AS_BUTTONS = 21
_MOST_CARDS_DRAWN = 300


class Button(NamedTuple):
    key: str
    label: str
    is_default: bool = False
    # The marks of the things that it concerns, and of the spaces and borders that it chooses.
    about: str = ""
    places: str = ""
    # Who would take it, where this device answers for several.
    who: str = ""
    seat: int | None = None
    # The card that it concerns, if that is not on the table.
    face: Face | None = None


# One thing that can be done, with a button for each player who can do it.
Row = list[Button]


class Fold(NamedTuple):
    """With no title, its rows stand in the open."""

    title: str
    rows: list[Row]


class Asked(NamedTuple):
    kind: str
    prompt: str
    who: str
    folds: list[Fold]
    # The seats, with their players' names, that have choices which this one does not see.
    elsewhere: dict[int, str]
    is_mine: bool
    is_a_menu: bool
    searchable: bool
    places: list[Thing]
    minimum: str
    maximum: str
    default: str
    decline: str
    names: str
    is_list: bool
    is_deck: bool
    faces: list[Face]


def concerned(pending: Pending, value: Any) -> list[Thing]:
    """The things that an option names. An action that is lent also names what lends it."""
    if pending.phase is None:
        named = things_in([value])
    else:
        named = things_in([*(value[1:3] if value[0].held else ()), *value[ACTOR + 1 :]])
    # An ability is no card, but belongs to one.
    return named + [each.source for each in named if is_card(vars(each).get("source"))]


def may_take(sight: Sight, seat: int | None, things: list[Thing]) -> bool:
    """The shared screen answers for every seat, except where that would show a hidden card."""
    if seat is None:
        return not any(map(sight.hides, things))
    if sight.seat is not None:
        return seat == sight.seat
    return sight.plays_alone or not is_face_down(sight.g, things)


def open_options(sight: Sight, question: Question, pending: Pending) -> list[tuple[Option, Any]]:
    if question.kind not in ("one", "several"):
        return [(option, None) for option in question.options if may_take(sight, option.seat, [])]
    pairs = list(zip(question.options, pending.values, strict=True))
    allowed = [pair for pair in pairs if may_take(sight, pair[0].seat, concerned(pending, pair[1]))]
    # Half a question cannot be answered fairly.
    return [] if pending.who is not None and len(allowed) < len(pairs) else allowed


def _placed(sight: Sight, pairs: list[tuple[Option, Any]], pending: Pending) -> list[tuple[Option, Any, str]]:
    """Each option with its place in the menu. A phone's main buttons are its own, and a shared screen's the table's."""
    placed = [(option, value, menu_of(sight.g, value) if pending.phase else "usual") for option, value in pairs]
    is_phone = sight.seat is not None
    if is_phone and pending.phase and all(option.seat is None for option, _ in pairs):
        # Somebody who has finished does not decide for those who have not.
        others_are_busy = any(value[ACTOR] and menu_of(sight.g, value) == "main" for value in pending.values)
        return [] if others_are_busy else placed
    main = {option.seat is not None for option, _, menu in placed if menu == "main"}
    if len(main) < 2:
        return placed
    return [(o, v, "more" if m == "main" and (o.seat is not None) != is_phone else m) for o, v, m in placed]


def _is_buttoned(question: Question, count: int) -> bool:
    if question.kind in ("one", "several"):
        return True
    low, high = question.minimum, question.maximum
    return low is not None and high is not None and max(count, high - low + 1) <= _NUMBERS_AS_BUTTONS


def asked_of(sight: Sight, question: Question, pending: Pending, on_table: Container[str] = ()) -> Asked:
    """`on_table` has the marks of the cards that are drawn there."""
    pending = pending.for_people()
    names = {player.seat: player.name for player in sight.g.state.players}
    placed = _placed(sight, open_options(sight, question, pending), pending)
    default = journal_form(pending, pending.default) if allows(pending, pending.default) else None
    defaults = default if isinstance(default, list) else [] if default is None else [str(default)]
    shown = {option.key for option, _, _ in placed}
    elsewhere = {
        option.seat: names.get(option.seat, f"Seat {option.seat}")
        for option in question.options
        if option.seat is not None and option.key not in shown
    }
    is_a_choice = question.kind in ("one", "several")
    groups: dict[tuple[str, str], dict[tuple[str, int], Row]] = {}
    places: list[Thing] = []
    drawn = 0
    alike = Counter((option.label, option.seat) for option, _, _ in placed)
    seen: Counter[tuple[str, int | None]] = Counter()
    in_the_open = {option.seat for option, _, menu in placed if menu != "more"} - {None}
    in_all = {option.seat for option, _, _ in placed} - {None}
    for option, value, menu in placed if _is_buttoned(question, len(placed)) else ():
        things = concerned(pending, value)
        places += filter(is_place, things)
        cards = [each for each in things if is_card(each)]
        is_drawn = len(cards) == 1 and sight.mark(cards[0]) not in on_table and drawn < _MOST_CARDS_DRAWN
        drawn += is_drawn
        seen[option.label, option.seat] += 1
        nth = seen[option.label, option.seat]
        button = Button(
            option.key,
            f"{option.label} ({nth})" if alike[option.label, option.seat] > 1 else option.label,
            option.key in defaults or menu == "main" or (question.kind == "one" and len(question.options) == 1),
            " ".join(sight.mark(thing) for thing in things if not is_place(thing)),
            " ".join(sight.mark(thing) for thing in things if is_place(thing)),
            names.get(option.seat, "") if len(in_all if menu == "more" else in_the_open) > 1 else "",
            option.seat,
            face_of(sight, cards[0]) if is_drawn else None,
        )
        action = value[0].name if pending.phase else ""
        groups.setdefault((menu, action), {}).setdefault((option.label, nth), []).append(button)
    who = names.get(question.seat, "")
    folds = _folded({key: [sorted(row, key=_seat_of) for row in rows.values()] for key, rows in groups.items()})
    return Asked(
        question.kind,
        question.prompt if placed or pending.phase or sight.seat is None else f"{who} is being asked something",
        "" if who in question.prompt else who,
        folds,
        elsewhere,
        bool(placed),
        bool(pending.phase),
        any(_is_long(fold) for fold in folds) if pending.phase else is_a_choice and len(placed) > _MOST_AT_ONCE,
        list(dict.fromkeys(places)),
        "" if question.minimum is None else as_text(question.minimum),
        "" if question.maximum is None else as_text(question.maximum),
        "" if default is None or is_a_choice else str(default),
        pending.decline,
        spaced(pending.names.name) if pending.names else "",
        pending.is_list,
        pending.is_deck,
        [face_of(sight, each) for each in pending.about if is_card(each) and not sight.hides(each)] if placed else [],
    )


def _seat_of(button: Button) -> int:
    return button.seat or 0


def _is_long(fold: Fold) -> bool:
    if not fold.title:
        return len(fold.rows) > _MOST_AT_ONCE
    return fold.title != "More" and not fold.rows[0][0].places


def _folded(groups: dict[tuple[str, str], list[Row]]) -> list[Fold]:
    first, more, folds = Fold("", []), Fold("More", []), []
    total = sum(len(rows) for (menu, _), rows in groups.items() if menu != "more")
    for (menu, action), rows in sorted(groups.items(), key=lambda group: group[0][0] != "main"):
        if menu == "more":
            more.rows.extend(rows)
        elif (
            action
            and menu != "main"
            and (rows[0][0].places or (len(rows) > _MOST_OF_ONE_ACTION and total > _MOST_AT_ONCE))
        ):
            folds.append(Fold(action, rows))
        else:
            first.rows.extend(rows)
    # In a menu, cards would push the short rows out of view.
    if any(action for _, action in groups):
        first.rows.sort(key=lambda row: row[0].face is not None and not row[0].is_default)
    return [fold for fold in (first, *folds, more) if fold.rows]
