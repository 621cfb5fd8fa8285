"""A character for each decklist, built by the ruleset's formula `character_for`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from rulewright.authoring.decks import ListedDeck, deck_formula, formula_of, sound_but_for_decks
from rulewright.authoring.entry_writing import EntryWriter
from rulewright.cards import NO_CARD_DATA, read_decklist
from rulewright.compiler.loading import Chosen
from rulewright.compiler.program import Program
from rulewright.model.values import Thing
from rulewright.packs.given_decks import read_lists
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.spreadsheets import file_and_sheet


class BuiltParty(NamedTuple):
    names: list[str]
    # A pack that extends nothing, and so lies over whatever is played.
    text: str
    assumed: list[str]
    notes: list[str]


def party_for_lists(chosen: Chosen, paths: list[str]) -> BuiltParty:
    program = sound_but_for_decks(chosen.build())
    field = deck_formula(program, "character_for")
    assert field.formula
    names: list[str] = []
    blocks: list[str] = []
    assumed: list[str] = []
    notes: list[str] = []
    for path, text in read_lists(paths):
        deck = ListedDeck(program, next(iter(field.parameters.values())), text)
        _refuse_if_unplayable(program, deck, path)
        member = program.evaluate(field.formula, deck.lines)
        if member is None:
            raise RulewrightError(f"These rules have nobody who could play {path}. Write a character for it.")
        member.name = _free_name(program, member, path, names)
        written = EntryWriter(program.bench, member).written()
        names.append(written.name)
        blocks += [
            block for block in written.text.strip().split("\n\n") if not block.startswith(("extends ", "change "))
        ]
        notes += written.notes
        if faults := [each.message for each in deck.findings(member) if each.severity == "error"]:
            notes.append(f"No character may play {path}, but it is played all the same: {listed(faults[:3])}.")
        outline = formula_of(program, member, "outline") if member.kind_.field("outline") else "a character"
        assumed.append(f"{written.name} is played by {outline}.")
    return BuiltParty(names, "\n\n".join(blocks) + "\n", assumed, notes)


def _refuse_if_unplayable(program: Program, deck: ListedDeck, path: str) -> None:
    if deck.unknown_lines() and not program.entries.has_data():
        raise RulewrightError(f"The cards of {path} are not known. {NO_CARD_DATA}")
    problems = deck.resolved(read_decklist(deck.text.encode(), path)).problems
    if errors := [f"{path}:{each.line}: {each.message}" for each in problems if each.severity == "error"]:
        raise RulewrightError("\n".join(errors))
    if not deck.lines:
        raise RulewrightError(f"{path} lists no cards. Give one to a line, such as 4 Lightning Bolt.")


def _free_name(program: Program, member: Thing, path: str, names: list[str]) -> str:
    """The file's name, in words that need no quoting."""
    words = re.findall(r"[^\W\d_]\w*", Path(file_and_sheet(path)[0]).stem.replace("_", " "))
    stem = " ".join(word for word in words if word.lower() != "and")[:60] or "Deck"
    name = stem = stem[0].upper() + stem[1:]
    taken = {*map(fold, names), *member.kind_.public.names}
    for letter in "BCDEFGHIJKLMNOPQRSTUVWXYZ":
        if fold(name) not in taken:
            break
        name = f"{stem} {letter}"
    return name
