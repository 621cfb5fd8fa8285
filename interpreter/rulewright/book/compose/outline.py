"""Decides which declarations a book prints, and in what order."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from rulewright.book.compose.composer import Composer
from rulewright.book.compose.entries import carried_inside, named_entries
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.values import Entry
from rulewright.packs.sources import BUILT_IN
from rulewright.support.english import fold
from rulewright.support.problems import NOWHERE
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

# The game that every variant assumes, and that no variant's book retells.
_BASE_GAME = "magic"


def declarations(composer: Composer, pack: Pack, backstage: bool = False) -> Iterator[e.Node]:
    """A pack's declarations as later packs have left them."""
    for file in pack.files:
        hidden = False
        for node in file.declarations:
            hidden = isinstance(node, d.Backstage) or (hidden and not isinstance(node, d.Heading))
            current = composer.program.context.merger.current(node)
            if current is not None and (backstage or not hidden):
                yield current


def entry_of(composer: Composer, node: e.Node) -> Entry | None:
    entry: Entry | None = composer.rules.defined_by.get(node) if isinstance(node, d.Entry) else None
    return entry


def entries_among(composer: Composer, nodes: Iterable[e.Node]) -> list[Entry]:
    return [entry for node in nodes if (entry := entry_of(composer, node))]


def is_pack(rules: Ruleset) -> bool:
    """Whether the main ruleset only adds to or changes another."""
    nodes = [node for file in rules.main.files for node in file.declarations]
    overlays = rules.start is not None or any(isinstance(node, d.Change | d.Remove) for node in nodes)
    has_base = any(base.name != BUILT_IN for base in rules.main.bases)
    return has_base and overlays and not any(isinstance(node, s.StartAt) for node in nodes)


def printed_packs(rules: Ruleset, full: bool) -> list[Pack]:
    def is_told(pack: Pack) -> bool:
        return pack.name != BUILT_IN and not (pack.bundled and pack.name == _BASE_GAME)

    return [pack for pack in rules.packs if pack in (rules.main, *rules.extras) or (full and is_told(pack))]


def outline(composer: Composer, packs: list[Pack]) -> list[e.Node]:
    """The first pack's contents, with the others merged in."""
    nodes = list(declarations(composer, packs[0]))
    # A change shows where the changed thing stands, unless that is in a base that is not printed.
    tells_changes = packs[0] is composer.rules.main and is_pack(composer.rules)
    for pack in packs[1:]:
        added = [
            node for node in declarations(composer, pack) if tells_changes or not isinstance(node, d.Change | d.Remove)
        ]
        nodes, left = _among_their_kinds(added, nodes)
        left = [d.Heading(NOWHERE, 1, pack.title), *left]
        nodes += without_empty_sections(_without_parts(composer, left, [*nodes, *left]))
    return _without_parts(composer, nodes, nodes)


def _by_kind(nodes: list[e.Node]) -> dict[str, list[d.Entry]]:
    kinds: dict[str, list[d.Entry]] = {}
    for node in nodes:
        if isinstance(node, d.Entry) and node.word.text not in ("ruling", "ruleset"):
            kinds.setdefault(node.word.text, []).append(node)
    return kinds


def _among_their_kinds(added: list[e.Node], nodes: list[e.Node]) -> tuple[list[e.Node], list[e.Node]]:
    """The nodes with the added entries among them, alphabetically if their fellows are so; and what is left."""
    places: dict[e.Node, list[e.Node]] = {}
    fellows_of = _by_kind(nodes)
    for word, entries in _by_kind(added).items():
        if fellows := fellows_of.get(word):
            names = [fold(each.name) for each in fellows]
            in_order = names == sorted(names)
            for entry in sorted(entries, key=lambda each: fold(each.name)) if in_order else entries:
                at = bisect_right(names, fold(entry.name)) if in_order else len(fellows)
                fellow = fellows[min(at, len(fellows) - 1)]
                group = places.setdefault(fellow, [fellow])
                group.insert(len(group) - (at < len(fellows)), entry)
    placed = {node for group in places.values() for node in group}
    merged = [each for node in nodes for each in places.get(node, [node])]
    return merged, [node for node in added if node not in placed]


def _without_parts(composer: Composer, nodes: list[e.Node], book: list[e.Node]) -> list[e.Node]:
    """Leaves out each entry that is printed inside its holder, and has no other use."""
    entries = entries_among(composer, book)
    inside = {held for entry in entries for held in carried_inside(composer, entry)}
    inside -= {named for entry in entries for named in named_entries(composer, entry, holds=False)}
    return [node for node in nodes if entry_of(composer, node) not in inside]


def without_empty_sections(nodes: list[e.Node]) -> list[e.Node]:
    kept: list[e.Node] = []
    for node in reversed(nodes):
        is_header = isinstance(node, d.Entry) and node.word.text == "ruleset"
        if isinstance(node, d.Extends) or is_header:
            continue
        following = kept[-1] if kept else None
        ends = following is None or (isinstance(following, d.Heading) and following.level <= getattr(node, "level", 0))
        if not (isinstance(node, d.Heading) and ends):
            kept.append(node)
    return kept[::-1]
