"""A ruleset as the start page lists it. It is read from the header alone, so nothing need be checked."""

from __future__ import annotations

from typing import NamedTuple

from rulewright.book.compose.composer import titled
from rulewright.packs.sources import Sources
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s


class Listed(NamedTuple):
    name: str
    title: str
    subtitle: str = ""
    players: str = ""
    # Whether it says where play starts, as a pack does not.
    is_a_game: bool = False
    bases: tuple[str, ...] = ()
    is_a_layer: bool = False
    trouble: str = ""


def listed(name: str, sources: Sources) -> Listed:
    nodes = [node for file in sources.main.files for node in file.declarations]
    entries = [node for node in nodes if isinstance(node, d.Entry)]
    header = next((node for node in entries if node.word.text == "ruleset"), None)
    fields = {
        member.label: " ".join(line.text for line in member.lines)
        for member in (header.members if header else ())
        if isinstance(member, d.Field)
    }
    return Listed(
        name,
        header.name if header else entries[0].name if len(entries) == 1 else sources.main.title,
        fields.get("subtitle", "") if header or len(entries) != 1 else titled(entries[0].word.text),
        fields.get("players", "1"),
        any(isinstance(node, s.StartAt) for node in nodes),
        tuple(pack.name for pack in sources.packs[1:] if pack is not sources.main),
        fields.get("layer", "").lower() == "yes",
    )
