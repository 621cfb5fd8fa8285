"""A group's own characters, from rules files or a save, as a pack to simulate with."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from rulewright.authoring.entry_writing import EntryWriter, things_with_sheets
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.values import Entry, Thing
from rulewright.saves.session import Session
from rulewright.support.errors import RulewrightError

PARTY = "party"
_HEAD_LINE = re.compile(r"extends |change \w+ to ")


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
