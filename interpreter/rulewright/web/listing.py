"""A ruleset as the start page lists it. It is read from the header alone, so nothing need be checked."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from rulewright.book.compose.composer import titled
from rulewright.model.ruleset import Pack
from rulewright.packs.sources import Sources, bundled_names
from rulewright.syntax import declarations as d
from rulewright.syntax import steps as s
from rulewright.syntax.expressions import Node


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
    # The ruleset in which it is played, and the kind of its sheet if it is one.
    game: str = ""
    sheet: str = ""
    has_starters: bool = False


def listed(name: str, sources: Sources) -> Listed:
    nodes = _nodes(sources.main)
    entries = [node for node in nodes if isinstance(node, d.Entry)]
    header = next((node for node in entries if node.word.text == "ruleset"), None)
    fields = {
        member.label: " ".join(line.text for line in member.lines)
        for member in (header.members if header else ())
        if isinstance(member, d.Field)
    }
    kinds = [node for pack in sources.packs for node in _nodes(pack) if isinstance(node, d.Kind)]
    with_sheets = {kind.name for kind in kinds if any(note.text == "with a sheet" for note in kind.notes)}
    games = [pack.name for pack in sources.packs if any(isinstance(node, s.StartAt) for node in _nodes(pack))]
    games = games or [pack.name for pack in sources.packs[1:2]]
    word = entries[0].word.text if entries and not header else ""
    return Listed(
        name,
        (header or entries[0]).name if entries else sources.main.title,
        titled(word) if word else fields.get("subtitle", ""),
        fields.get("players", "1"),
        any(isinstance(node, s.StartAt) for node in nodes),
        tuple(pack.name for pack in sources.packs[1:] if pack is not sources.main),
        fields.get("layer", "").lower() == "yes",
        game="".join(games[-1:]),
        sheet=word if word in with_sheets else "",
        has_starters="starters" in fields,
    )


def told_apart(listing: list[Listed]) -> list[Listed]:
    """Those that would read alike, such as two versions of a shared pack, also give their names."""
    alike = Counter((each.title, each.subtitle) for each in listing)
    return [
        each._replace(subtitle=f"{each.subtitle} ({each.name})".strip())
        if alike[each.title, each.subtitle] > 1 and each.name not in bundled_names()
        else each
        for each in listing
    ]


def _nodes(pack: Pack) -> list[Node]:
    return [node for file in pack.files for node in file.declarations]
