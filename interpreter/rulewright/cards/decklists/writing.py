"""Writing a decklist as the plain text that deck sites accept."""

from rulewright.cards.decklists.decklist import COMMANDER, COMPANION, LEFT_OUT, MAIN, SIDEBOARD, DeckEntry, Decklist

_HEADINGS = {MAIN: "Deck", LEFT_OUT: "Maybeboard"}
_FINISH_MARKS = {"foil": "*F*", "etched": "*E*"}


def write_decklist(decklist: Decklist, *, with_tags: bool = False) -> str:
    """Arena's layout. Tags are left off unless asked for, since most sites refuse them."""
    sections: dict[str, list[str]] = {section: [] for section in (COMMANDER, COMPANION, MAIN, SIDEBOARD)}
    for entry in decklist.entries:
        sections.setdefault(entry.section, []).append(_line(entry, with_tags))
    return "\n".join(
        "\n".join([_HEADINGS.get(section, section.capitalize()), *lines, ""])
        for section, lines in sections.items()
        if lines
    )


def _line(entry: DeckEntry, with_tags: bool) -> str:
    parts = [str(entry.count), entry.name]
    if entry.set_code:
        parts += [f"({entry.set_code})", entry.number or ""]
    parts.append(_FINISH_MARKS.get(entry.finish or "", ""))
    if with_tags and entry.tags:
        parts.append(f"[{', '.join(entry.tags)}]")
    return " ".join(filter(None, parts))
