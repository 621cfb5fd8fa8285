"""What a screen does by a tap, for a terminal: answering what was passed over, touching a card, changing a life."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from rulewright.model.values import Thing, as_text
from rulewright.runtime.machine import LogLine
from rulewright.saves.format import retold
from rulewright.saves.moves import Moves
from rulewright.saves.openings import Opening
from rulewright.saves.session import Session
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.views.faces import face_of, is_card
from rulewright.views.sight import Sight
from rulewright.views.touches import Touch, adjusting, touches

Choice = TypeVar("Choice")
_LINES_LOOKED_AT = 40


def _matching(typed: str, choices: Iterable[Choice], name: Callable[[Choice], str], what: str) -> list[Choice]:
    """Those of one name, given by the whole of it or by a part that no other has."""
    choices = list(choices)
    found = [each for each in choices if fold(name(each)) == fold(typed)]
    found = found or [each for each in choices if fold(typed) in fold(name(each))]
    if len({*map(name, found)}) != 1:
        names = listed(dict.fromkeys(map(name, found or choices)), "or")
        raise RulewrightError(f"Which {what}? Name {names}." if names else f"There is no {what} to choose.")
    return found


def _openings(moves: Moves) -> list[Opening]:
    return moves.openings(moves.session.journal(_LINES_LOOKED_AT))


def openings_listed(moves: Moves) -> str:
    return "\n".join(f"  /answer {at}  {opening.caption}" for at, opening in enumerate(_openings(moves), 1))


def answered(moves: Moves, typed: str) -> list[LogLine]:
    openings = _openings(moves)
    if typed.isdecimal() and len(typed) < 4 and 1 <= int(typed) <= len(openings):
        return moves.go_back(openings[int(typed) - 1].number)
    return moves.go_back(_matching(typed, openings, lambda each: each.caption, "moment")[0].number)


def _players(sight: Sight) -> list[Thing]:
    return [thing for thing in sight.things if sight.g.rules.kinds["player"] in thing.kind_.lineage]


def card(session: Session, typed: str) -> str | list[LogLine]:
    """Of several with one name, a number after it picks one, and otherwise one that can be touched comes first."""
    with session.running_rules():
        sight = Sight(session.machine, None)
        things = [*filter(is_card, sight.things), *_players(sight)]
        is_a_name = any(fold(typed) in fold(as_text(thing)) for thing in things)
        name, _, deed = (typed, "", "") if is_a_name or "," not in typed else typed.rpartition(",")
        name, number = (found[1], int(found[2])) if (found := re.fullmatch(r"(.+) (\d{1,2})", name)) else (name, 1)
        alike = sorted(_matching(name, things, as_text, "card"), key=lambda each: not touches(sight, each))
        thing = alike[min(max(number, 1), len(alike)) - 1]
        ways = touches(sight, thing)
        if not deed.strip():
            return "\n".join([*(_described(sight, each) for each in alike[:9]), *_how_to(thing, ways)])
        words, _, who = deed.strip().partition(" by ")
        ways = _matching(words, ways, lambda way: way.label, "deed")
        way = _matching(who, ways, lambda each: each.player.name, "player")[0] if who else ways[0]
    return session.correct(way.step, retold(way.wording))[1:]


def _described(sight: Sight, thing: Thing) -> str:
    if not is_card(thing):
        return as_text(thing)
    face = face_of(sight, thing)
    head = ", ".join(filter(None, [f"{face.name} {face.cost}".strip(), face.type_line, face.corner, *face.badges]))
    return "\n  ".join([head, *face.text])


def _how_to(thing: Thing, ways: list[Touch]) -> list[str]:
    labels = listed((label.lower() for label in dict.fromkeys(way.label for way in ways)), "or")
    return [f'Type /card {thing.name}, and then {labels}. Add "by" and a name to say who does it.'] if ways else []


def life(session: Session, typed: str) -> list[LogLine]:
    found = re.fullmatch(r"(.+?) *([+-]\d{1,6})", typed)
    if not found:
        raise RulewrightError("Give a name and a change, as in /life Ada -3.")
    with session.running_rules():
        sight = Sight(session.machine, None)
        player = _matching(found[1], _players(sight), as_text, "player")[0]
        step = adjusting(sight, player, "life", int(found[2]))
    if not step:
        raise RulewrightError("These rules keep no life totals. Use /set.")
    return session.correct(step, retold(f"By hand: {player.name}’s life {found[2]}"))[1:]
