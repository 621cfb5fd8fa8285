"""Card data and decklists."""

from typing import TYPE_CHECKING

from rulewright.support.lazy import lazy_names

if TYPE_CHECKING:
    from rulewright.cards.decklists.decklist import LEFT_OUT, MAIN, DeckEntry, Decklist, DeckProblem
    from rulewright.cards.decklists.reading import read_decklist
    from rulewright.cards.decklists.resolving import resolve
    from rulewright.cards.decklists.writing import write_decklist
    from rulewright.cards.index.lookup import NO_CARD_DATA, SOME_CARD_DATA, CardIndex
    from rulewright.cards.names import name_key
    from rulewright.cards.records import CardRecord, Face, Printing, SetRecord

__all__ = [
    "LEFT_OUT",
    "MAIN",
    "NO_CARD_DATA",
    "SOME_CARD_DATA",
    "CardIndex",
    "CardRecord",
    "DeckEntry",
    "DeckProblem",
    "Decklist",
    "Face",
    "Printing",
    "SetRecord",
    "name_key",
    "read_decklist",
    "resolve",
    "write_decklist",
]

__getattr__ = lazy_names(
    __name__,
    __all__,
    (
        "names",
        "records",
        "decklists.decklist",
        "index.lookup",
        "decklists.reading",
        "decklists.resolving",
        "decklists.writing",
    ),
)
