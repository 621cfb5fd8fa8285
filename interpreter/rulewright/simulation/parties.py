"""A group's own characters, from rules files, a save or decklists, as a pack to simulate with."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

import attrs

from rulewright.authoring.entry_writing import EntryWriter, things_with_sheets
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.building import sound
from rulewright.compiler.loading import Chosen
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.values import Entry, Thing
from rulewright.saves.save_file import is_save
from rulewright.saves.session import Session
from rulewright.simulation.stand_in_party import party_for_lists
from rulewright.support.errors import RulewrightError
from rulewright.support.files import make_folder, read_bytes, write_whole
from rulewright.support.folders import data_folder
from rulewright.support.spreadsheets import file_and_sheet

PARTY = "party"
_HEAD_LINE = re.compile(r"extends |change \w+ to ")


@attrs.define
class Party:
    packs: list[str] = attrs.Factory(list)
    names: list[str] = attrs.Factory(list)
    # Those of the save that it came from.
    settings: dict[str, str] = attrs.Factory(dict)
    played_with: list[str] = attrs.Factory(list)
    notes: list[str] = attrs.Factory(list)
    # What was made up for each decklist.
    assumed: list[str] = attrs.Factory(list)


class SavedParty(NamedTuple):
    names: list[str]
    # A pack that extends nothing, and so lies over whatever is played.
    text: str
    settings: dict[str, str]
    # The names of the packs that the save was played with.
    played_with: list[str]
    notes: list[str]


def members_in(rules: Ruleset, pack: Pack) -> list[str]:
    """Those with a sheet that the pack declares, or changes as an exported ready-made one does."""

    def is_from_pack(entry: Entry) -> bool:
        places = [rules.places[entry], *(field.place for field in rules.written.get(entry, {}).values())]
        return any(rules.pack_of(place) is pack for place in places)

    return [entry.name for entry in rules.places if entry.kind_.has_note("with a sheet") and is_from_pack(entry)]


def party_in_save(path: Path) -> SavedParty:
    with Session.reading(path, IndexCatalogue()) as session:
        g = session.machine
        members = things_with_sheets(g)
        if not members:
            raise RulewrightError(f"{path} holds nobody with a sheet yet, so it has no party.")
        names: list[str] = []
        blocks: list[str] = []
        notes: list[str] = []
        bases: dict[str, None] = {}
        named: dict[Thing, str] = {}
        for member in members:
            writer = EntryWriter(g, member)
            # They share one pack, so no two of the things that they carry may be given one name.
            writer.names = named
            written = writer.written()
            names.append(written.name)
            blocks += [block for block in written.text.strip().split("\n\n") if not _HEAD_LINE.match(block)]
            notes += written.notes
            bases.update(dict.fromkeys(pack.name for pack in written.bases))
        settings = {name: value for name, value in g.rules.settings.items() if name != PARTY}
        return SavedParty(names, "\n\n".join(dict.fromkeys(blocks)) + "\n", settings, list(bases), notes)


def as_setting(names: list[str]) -> str:
    return ", ".join(name if '"' in name or not re.search(r"[,;(]|\band\b", name) else f'"{name}"' for name in names)


def _keep(path: Path, text: str) -> str:
    """The pack is kept, so that a game can be replayed with it."""
    folder = data_folder() / "parties"
    make_folder(folder)
    kept = folder / f"{path.stem}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.rules"
    write_whole(kept, text.encode())
    return str(kept)


def _is_decklist(given: str) -> bool:
    path = Path(file_and_sheet(given)[0])
    if not path.is_file() or path.suffix.lower() in (".rules", ".zip") or is_save(path):
        return False
    return not re.search(rb"(?m)^(extends|character) ", read_bytes(path))


def gather_party(chosen: Chosen, given: tuple[str, ...]) -> Party:
    party = Party()
    lists = [each for each in given if _is_decklist(each)]
    if lists:
        built = party_for_lists(chosen, lists)
        party.packs.append(_keep(Path("party"), built.text))
        party.names += built.names
        party.notes += built.notes
        party.assumed += built.assumed
    for each in dict.fromkeys(each for each in given if each not in lists):
        if is_save(Path(each)):
            saved = party_in_save(Path(each))
            party.packs.append(_keep(Path(each), saved.text))
            party.names += saved.names
            party.settings |= saved.settings
            party.played_with += saved.played_with
            party.notes += saved.notes
            continue
        program = Chosen(chosen.name, (each, *chosen.packs, *party.packs), {}).build()
        rules = program.rules
        own = Chosen(each, (), {}).sources().main.texts.values()
        names = members_in(rules, next(pack for pack in rules.packs if [*pack.texts.values()] == [*own]))
        if not names:
            sound(program)
            raise RulewrightError(f"{each} has nobody with a sheet in it, so it is no party. Give it with --with.")
        party.packs.append(each)
        party.names += names
    return party
