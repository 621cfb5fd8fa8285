"""What has happened, as a table reads it: with its cards, and the moments that can still be answered."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rulewright.compiler.program import Program
from rulewright.model.values import Entry, Thing
from rulewright.saves.format import Line
from rulewright.saves.openings import Opening, opening_at
from rulewright.views.faces import Face, is_card, printed_face
from rulewright.views.sight import Sight
from rulewright.web.citations import Citations

_KEPT_SENTENCES = 4096
# A piece of a sentence, with "card", "rule" or nothing.
Piece = tuple[str, str]


class Sentence(NamedTuple):
    manner: str
    pieces: tuple[Piece, ...]
    # The cards that it is the first to name, and that cannot be seen on the table.
    faces: tuple[Face, ...] = ()
    # Those that came straight after it, and are about what it names.
    openings: tuple[Opening, ...] = ()


class Told(NamedTuple):
    number: int
    sentences: tuple[Sentence, ...]
    # It comes before the sentences, which are what followed when nobody took it.
    opening: Opening | None = None
    is_latest: bool = False


class Names:
    """The cards and rules that a sentence can name. A card stays known after it has left the game."""

    def __init__(self, program: Program) -> None:
        self.program = program
        kinds = [kind for kind in program.rules.kinds.values() if kind.entries and is_card(kind.entries[0])]
        self.cards: dict[str, Thing] = {entry.name: entry for kind in kinds for entry in kind.entries}
        self.citations = Citations(program, self.cards)
        self._met: set[str] = set()
        self._index()

    def _index(self) -> None:
        names = sorted((name for name in self._met if name[:1].isalpha()), key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names)) or '(?!)'})(?!\w| [A-Z])")
        self.split = lru_cache(_KEPT_SENTENCES)(self._split)

    def meet(self, sight: Sight) -> None:
        if "names" in sight.drawn:
            return
        sight.drawn["names"] = self
        sheets = [thing for thing in sight.things if thing.kind_.has_note("with a sheet")]
        held = [getattr(value, "items", value) for each in (sight.g.state, *sheets) for value in vars(each).values()]
        listed = [item for items in held if type(items) is tuple for item in items if isinstance(item, Entry)]
        fresh = {
            thing.name: thing for thing in (*sight.things, *listed) if is_card(thing) and thing.name not in self.cards
        }
        if fresh:
            self.cards |= {
                name: each.origin_ if isinstance(each.origin_, Entry) else each for name, each in fresh.items()
            }
            self._met |= {*fresh}
            self._index()

    def _split(self, text: str) -> tuple[Piece, ...]:
        pieces: list[Piece] = []
        for at, part in enumerate(self._pattern.split(text)):
            cited = [(part, True)] if at % 2 else self.citations.split(part)
            pieces += [
                (words, "" if not named else "card" if words in self.cards else "rule") for words, named in cited
            ]
        return tuple(piece for piece in pieces if piece[0])


def _said(line: Line, seat: int | None) -> Iterator[tuple[str, str]]:
    for at, (manner, text) in enumerate(line.log):
        if at or not line.retold:
            yield manner, text
        elif not opening_at(line):
            yield "answer", line.retold["text"] if seat is None or seat != line.retold["except for seat"] else text


def _is_about(opening: Opening, told: Told) -> bool:
    return bool(told.sentences) and any(words in opening.about for words, _ in told.sentences[-1].pieces)


def account(
    sight: Sight, names: Names, lines: list[Line], openings: list[Opening], on_table: set[str] | None = None
) -> list[Told]:
    """Oldest first. Given the names that are `on_table`, the latest part comes with its other cards."""
    hidden_from_others = (line.retold["except for seat"] for line in lines if line.retold and not opening_at(line))
    own = [each.number for each in openings if each.is_open_to(sight.seat)]
    key = f"account {len(lines)} {on_table is None} {own} {sight.seat if sight.seat in hidden_from_others else None}"
    if key not in sight.drawn:
        sight.drawn[key] = _account(sight, names, lines, openings, on_table)
    return list(sight.drawn[key])


def _account(
    sight: Sight, names: Names, lines: list[Line], openings: list[Opening], on_table: set[str] | None
) -> list[Told]:
    made = [line.number for line in lines if line.kind != "resume" and not opening_at(line)]
    since = min([*made[-1:], *(opening.number for opening in openings[:1])], default=0)
    if openings and since == openings[0].number:
        since -= 1
    open_to_seat = {each.number: each for each in openings if each.is_open_to(sight.seat)}
    drawn, told = set(on_table or ()), list[Told]()
    for line in lines:
        is_latest, sentences = on_table is not None and line.number >= since, []
        opening = open_to_seat.get(line.number)
        if opening and told and _is_about(opening, told[-1]):
            *before, last = told[-1].sentences
            told[-1] = told[-1]._replace(sentences=(*before, last._replace(openings=(*last.openings, opening))))
            opening = None
        for manner, text in _said(line, sight.seat):
            pieces = names.split(text)
            named = [words for words, sort in pieces if sort == "card"] if is_latest and manner == "say" else []
            fresh = [name for name in dict.fromkeys(named) if name not in drawn]
            drawn.update(fresh)
            faces = [printed_face(sight, names.cards[name]) for name in fresh]
            is_quoted = [bool(face.text) and face.text[-1].rstrip(".") in text for face in faces]
            untold = [
                face for face, quoted in zip(faces, is_quoted, strict=True) if (face.text or face.badges) and not quoted
            ]
            sentences.append(Sentence(manner, pieces, tuple(untold)))
        if sentences or opening:
            told.append(Told(line.number, tuple(sentences), opening, is_latest))
    return told
