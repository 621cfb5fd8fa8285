"""Putting official names into a decklist."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from attrs import evolve

from rulewright.cards.decklists.decklist import LEFT_OUT, Decklist, DeckProblem
from rulewright.cards.decklists.identifying import Identified
from rulewright.support import limits


def resolve(
    decklist: Decklist,
    find: Callable[[str], str | None],
    suggest: Callable[[str], Sequence[str]],
    identified: Iterable[Identified] = (),
    is_ruled_out: Callable[[str], bool] = lambda name: True,
) -> Decklist:
    """An unknown name keeps its entry, as written, so that the deck's size stays true."""
    find, suggest = cache(find), cache(suggest)
    entries, problems = [], list(decklist.problems)
    meant = {each.position: each for each in identified}
    for position, entry in enumerate(decklist.entries):
        official = find(meant[position].name if position in meant else entry.name)
        if position in meant and meant[position].warning:
            problems.append(DeckProblem("warning", meant[position].warning, official, entry.line))
        entries.append(evolve(entry, name=official or entry.name))
        if official is None and is_ruled_out(entry.name):
            # Each suggestion searches every name, and a file that is no decklist has thousands of lines.
            guesses = suggest(entry.name) if len(problems) < limits.SUGGESTIONS else ()
            message = unknown_card_message(entry.name, guesses)
            # A card that is not in the deck cannot make it illegal.
            problems.append(
                DeckProblem("warning" if entry.section == LEFT_OUT else "error", message, entry.name, entry.line)
            )
    problems.sort(key=lambda problem: problem.line or 0)
    return evolve(decklist, entries=tuple(entries), problems=tuple(problems))


def unknown_card_message(name: str, suggestions: Sequence[str]) -> str:
    if not suggestions:
        return f'No card is called "{name}". Check the spelling, or import newer card data.'
    # Quoted, because names have commas of their own.
    choices = " or ".join(f'"{suggestion}"' for suggestion in suggestions)
    return f'No card is called "{name}". Did you mean {choices}?'
