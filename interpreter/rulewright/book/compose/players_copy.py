"""What the players may read of a pack that has an adventure."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright.book.compose.composer import Composer
from rulewright.book.compose.entries import has_deck, has_sheet
from rulewright.book.compose.modules import places_from
from rulewright.book.compose.outline import declarations, entries_among, entry_of, without_empty_sections
from rulewright.model.values import Entry
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s


def _is_public(composer: Composer, entry: Entry | None) -> bool:
    return entry is not None and bool(composer.formula(entry, "known_to_players"))


def for_the_players(composer: Composer, nodes: Sequence[e.Node]) -> list[e.Node]:
    """What is public in its first chapter, up to its adventure. After that, only entries that say they are known."""
    kept: list[e.Node] = []
    chapters, is_opening = 0, True
    for node in nodes:
        entry = entry_of(composer, node)
        is_adventure = entry is not None and bool(places_from(composer, entry))
        chapters += isinstance(node, d.Heading) and node.level == 1
        is_opening &= chapters < 2 and not is_adventure
        says_so = is_adventure or (entry is not None and "known_to_players" in composer.rules.written[entry])
        if (
            is_opening
            if isinstance(node, d.Heading | s.Prose)
            else _is_public(composer, entry) and (is_opening or says_so)
        ):
            kept.append(node)
    return without_empty_sections(kept)


def without_secrets(composer: Composer, nodes: Sequence[e.Node]) -> list[e.Node]:
    """For the rulebook at the table. Of a loaded adventure it keeps the cards, items and such that players may hold."""
    rules = composer.rules
    loaded = [entry for entry in entries_among(composer, nodes) if not rules.pack_of(rules.places[entry]).bundled]
    places = {place for entry in loaded for place in places_from(composer, entry)}
    packs = {rules.pack_of(rules.places[entry]) for entry in loaded if entry in places}
    packs -= {pack for pack in packs if any(isinstance(n, s.StartAt) for f in pack.files for n in f.declarations)}

    public = {node for pack in packs for node in for_the_players(composer, list(declarations(composer, pack)))}

    def is_secret(node: e.Node) -> bool:
        entry = entry_of(composer, node)
        if entry in places and entry in loaded:
            return True
        if rules.pack_of(node.place) not in packs or node in public:
            return False
        if entry is None:
            return isinstance(node, s.Prose | d.Table)
        is_aside = entry.kind_.has_note("in a box") or entry.kind_.has_note("on a page of its own")
        return is_aside or (has_deck(entry) and not has_sheet(entry))

    return without_empty_sections([node for node in nodes if not is_secret(node)]) if places else list(nodes)
