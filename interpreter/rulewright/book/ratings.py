"""How hard a fight has proved, as a module prints it."""

from typing import NamedTuple

# Each word is for a party that wins at least this share of its fights.
_WORDS = ((0.85, "easy"), (0.6, "fair"), (0.35, "hard"), (0.0, "deadly"))
_FEWEST_FOR_A_WORD = 10


class Rating(NamedTuple):
    won: int
    played: int

    @property
    def share(self) -> str:
        return f"{5 * round(20 * self.won / self.played)}%"

    def __str__(self) -> str:
        if self.played < _FEWEST_FOR_A_WORD:
            return self.share
        return f"{self.share},\u00a0{next(word for least, word in _WORDS if self.won >= least * self.played)}"
