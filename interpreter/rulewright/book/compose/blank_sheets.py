"""A sheet to photocopy and fill in, for a kind `with a sheet`."""

from __future__ import annotations

from rulewright.book.compose.composer import Composer, titled
from rulewright.book.compose.entries import is_card
from rulewright.book.compose.inflection import is_plural
from rulewright.book.compose.resolved import inner
from rulewright.book.compose.sheets import field_grid
from rulewright.book.document import (
    BlankLines,
    Block,
    Field,
    FieldGrid,
    Figures,
    Form,
    FormPart,
    Heading,
    PageBreak,
)
from rulewright.model.kinds import Kind
from rulewright.model.types import NUMBER, Many
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e

_MOST_LABELS = 40
_ROWS_OF_CARDS = 30


def blank_sheet(composer: Composer, kind: Kind) -> list[Block]:
    """A line whose label is worked out in play becomes ruled lines."""
    names = {each.name for each in kind.lineage}
    owners = [
        node
        for node in composer.rules.contents
        if (isinstance(node, d.Kind) and node.name in names) or (isinstance(node, d.Has) and node.kind in names)
    ]
    shows = [each for node in owners for each in node.members if isinstance(each, d.Show)]
    groups: dict[str, list[tuple[str, str]]] = {"": [("Name", "short")]}
    decks: list[str] = []
    for show in shows:
        word = show.value.field if isinstance(show.value, e.Get) else show.value
        name = word.text if isinstance(word, e.Word) else ""
        label = (show.label.literal if show.label else titled(name)) if not show.binders else None
        group = (show.group.literal if show.group else "") or ""
        labels = [(each, "short") for each in _every_label(composer, show)]
        if show.binders and not (group or labels):
            words = [node.text for node in e.walk(show.binders[0].source) if isinstance(node, e.Word)]
            group = titled(next((word for word in words if kind.field(word)), "").removeprefix("all_"))
        room = _room_for(kind, name) if kind.field(name) or not is_plural((label or "").lower()) else "long"
        if label and (label == "Deck" or _holds_cards(kind, name)):
            decks.append(label)
            continue
        if show.condition and room == "figure":
            continue
        groups.setdefault(group, []).extend(labels or [(label or "", room if label else "lines")])
    if not shows:
        own = [name for name in kind.stored if name not in kind.lineage[-1].stored]
        groups[""] += [(titled(name), _room_for(kind, name)) for name in own]
    blocks: list[Block] = [
        PageBreak(),
        Heading(1, f"{titled(kind.name)} sheet", terms=f"{titled(kind.name)} sheet"),
    ]
    for group, lines in groups.items():
        sized = {
            room: [Field(label) for label in dict.fromkeys(label for label, its in lines if its == room)]
            for room in ("short", "figure", "long", "lines")
        }
        parts: list[FormPart] = [field_grid(sized["short"])] if sized["short"] else []
        parts += [Figures(sized["figure"])] if sized["figure"] else []
        parts += [FieldGrid(sized["long"], 1)] if sized["long"] else []
        blocks.append(Form([*parts, BlankLines(3)] if sized["lines"] else parts, group))
    is_short = len(groups) <= 3
    if decks:
        # A long sheet has its cards on the back. The first list is the deck, and gets the most room.
        rows = 2 * _ROWS_OF_CARDS // 3 if is_short else _ROWS_OF_CARDS
        shares = [2 * rows // (len(decks) + 1), *[rows // (len(decks) + 1)] * (len(decks) - 1)]
        blocks += [] if is_short else [PageBreak()]
        blocks += [
            Form([FieldGrid([Field("\u00a0")] * 3 * n, 3)], label) for label, n in zip(decks, shares, strict=True)
        ]
    notes = [Form([BlankLines(3)], "Notes")] if is_short else []
    return [*blocks, *notes, PageBreak()]


def _holds_cards(kind: Kind, name: str) -> bool:
    field = kind.field(name)
    is_many = field is not None and not field.parameters and getattr(field.type, "form", "") in ("tally", "deck")
    items = getattr(field.type, "element", None) if field and is_many else None
    return any(is_card(each) or each.name.startswith("listing") for each in getattr(items, "kinds", ()))


def _every_label(composer: Composer, show: d.Show) -> list[str]:
    """The labels of a line that is shown for every entry of some kind."""
    nodes = list(e.walk([binder.source for binder in show.binders]))
    kinds = [composer.rules.kinds.get(node.kind.text) for node in nodes if isinstance(node, e.Every)]
    if len(kinds) != 1 or kinds[0] is None or any(isinstance(node, e.Filter) for node in nodes):
        return []
    names = [entry.name for entry in kinds[0].entries]
    names = sorted(names) if composer.resolved.function(inner(show.binders[0].source)) == "sorted" else names
    return names if len(names) <= _MOST_LABELS else []


def _room_for(kind: Kind, name: str) -> str:
    field = kind.field(name)
    if field is None or field.parameters:
        return "short"
    return "figure" if field.type == NUMBER else "long" if isinstance(field.type, Many) else "short"
