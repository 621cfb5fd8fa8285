"""What the game master alone sees of a game, and what they have shown to everyone."""

from __future__ import annotations

from typing import NamedTuple

from rulewright.model.values import Thing, as_text
from rulewright.runtime.library import prose
from rulewright.runtime.machine import Machine
from rulewright.support.english import capitalised, fold, listed, spaced
from rulewright.support.errors import RulewrightError
from rulewright.syntax.free_text import quoted
from rulewright.views.shows import value_of
from rulewright.views.sight import things_in
from rulewright.views.touches import verbs_by_key

# No player has this seat.
GAME_MASTERS_SEAT = 0
_HANDING_OUT = "hand out _"


class Note(NamedTuple):
    name: str
    prose: str
    secrets: list[tuple[str, str]]
    # The step that shows it to everyone, if it is a handout that they have yet to see.
    step: str = ""


def _listed_in(g: Machine, name: str) -> list[Thing]:
    return things_in([value_of(g, g.state, name)])


def has_screen(g: Machine) -> bool:
    return bool(_listed_in(g, "behind_the_screen"))


def behind_the_screen(g: Machine) -> list[Note]:
    out = _listed_in(g, "handed_out")
    can_hand_out = _HANDING_OUT in verbs_by_key(g.rules)
    notes = []
    for thing in _listed_in(g, "behind_the_screen"):
        fields = [name for name, field in thing.kind_.stored.items() if field.is_secret and getattr(thing, name)]
        secrets = [(capitalised(spaced(name)), as_text(getattr(thing, name))) for name in fields]
        is_due = can_hand_out and thing.kind_.has_note("on a page of its own") and thing not in out
        step = _HANDING_OUT.replace("_", f"{thing.kind_.public.name}({quoted(thing.name)})") if is_due else ""
        notes.append(Note(thing.name, prose(g, thing), secrets, step))
    return [note for note in notes if note.prose or note.secrets or note.step]


def handed_out(g: Machine) -> list[Note]:
    return [Note(thing.name, prose(g, thing), []) for thing in _listed_in(g, "handed_out")]


def handout_called(g: Machine, name: str) -> Note:
    """By its whole name, or by a part that only it has."""
    due = [*(note for note in behind_the_screen(g) if note.step), *handed_out(g)]
    found = [note for note in due if fold(name) == fold(note.name)] or [n for n in due if fold(name) in fold(n.name)]
    if len(found) != 1:
        names = listed((note.name for note in found or due), "or")
        raise RulewrightError(f"Which handout? Name {names}." if due else "There are no handouts.")
    return found[0]
