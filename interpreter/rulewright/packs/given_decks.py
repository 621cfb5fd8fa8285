"""The lists given by `--deck`, as a pack that lies over whatever is played."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from rulewright.model.ruleset import Pack, Ruleset
from rulewright.packs.sources import Sources, kept_pack
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes
from rulewright.support.spreadsheets import file_and_sheet, text_of
from rulewright.syntax.declarations import Kind

KIND = "given_deck"
# Saves hold this pack. It has a file for each list, called `--deck NUMBER PATH`, and the list as `NUMBER.txt`.
# A path can hold anything, so it is never written into the rules' text.
_PACK = "--deck"


class GivenList(NamedTuple):
    path: str
    text: str


def read_lists(paths: Iterable[str]) -> tuple[GivenList, ...]:
    return tuple(GivenList(path, text_of(read_bytes(Path(file_and_sheet(path)[0])), path)) for path in paths)


def with_lists(sources: Sources, lists: Sequence[GivenList]) -> Sources:
    files = [file for pack in sources.packs for file in pack.files]
    problems = [*sources.problems, *(problem for file in files for problem in file.problems)]
    # Rules that cannot be read have that to say first.
    if not lists or any(problem.severity == "error" for problem in problems):
        return sources
    if not any(isinstance(node, Kind) and node.name == KIND for file in files for node in file.declarations):
        raise RulewrightError(
            f"{sources.main.name} takes no --deck, so it cannot play {lists[0].path}. "
            f"Rules that take one extend magic, or declare the kind {KIND}, with the field cards: deck of card."
        )
    texts, attachments = {}, {}
    for number, (path, text) in enumerate(lists, 1):
        texts[f"{_PACK} {number} {path}"] = f'{KIND} "Deck {number}":\n  cards: {number}.txt\n'
        attachments[f"{number}.txt"] = text
    pack = kept_pack(_PACK, texts, attachments)
    pack.bases = [sources.packs[0], sources.main, *sources.extras]
    return attrs.evolve(sources, packs=[*sources.packs, pack], attachments={**sources.attachments, pack: attachments})


def path_of_list(file: str) -> str | None:
    """If this is one of the pack's files, the path of its list as it was typed."""
    return file.split(" ", 2)[-1] if file.startswith(f"{_PACK} ") else None


def lists_in(packs: Iterable[Pack]) -> list[GivenList]:
    return [
        GivenList(path, pack.attachment(f"{number}.txt"))
        for pack in packs
        for number, path in enumerate(filter(None, map(path_of_list, pack.texts)), 1)
    ]


def seats_for(rules: Ruleset, players: int | None) -> int:
    """How many start: as many as were asked for, or else one for each list, if the rules take so few."""
    decks, (fewest, most) = len(lists_in(rules.packs)), rules.players
    if decks > most and players is None:
        room = f"{rules.main.title} takes at most {counted(most, 'player')}"
    elif players is not None and decks > players:
        room = f"this game has {counted(players, 'player')}"
    else:
        return max(decks, fewest) if players is None else players
    raise RulewrightError(f"--deck gives {counted(decks, 'deck')}, and {room}. Give at most one for each seat.")
