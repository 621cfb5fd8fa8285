"""A noun phrase, with what a sentence needs to know of it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import attrs

from rulewright.book.compose.inflection import ADJECTIVES, is_plural, is_qualified, plural_verb, singular
from rulewright.book.compose.resolved import NOT_CONSTANT
from rulewright.model.kinds import Field
from rulewright.model.types import Things, noun
from rulewright.packs.namespace import bare
from rulewright.support.english import listed, spaced


@attrs.frozen
class Noun:
    # Everything after the determiner.
    nominal: str
    determiner: str = ""
    # The common noun that it is built on, if there is one.
    head: str = ""
    person: int = 3
    plural: bool = False
    # Whether words follow the head, so that nothing can be added to its end.
    qualified: bool = False
    # Whose it is, where the determiner says so.
    owner: Noun | None = None
    # A pronoun's own determiner.
    possessive: str = ""
    field: Field | None = None
    constant: Any = NOT_CONSTANT
    # Whether it can stand before a unit, as 3, d6 and N can.
    is_figure: bool = False
    # For an amount with a minus sign, the amount without it.
    magnitude: Noun | None = None

    def __str__(self) -> str:
        return f"{self.determiner} {self.nominal}" if self.determiner else self.nominal

    @property
    def is_definite(self) -> bool:
        return self.determiner == "the"

    @property
    def is_plain(self) -> bool:
        """As "the cards" is, and "the cards in hand" and "your cards" are not."""
        return self.is_definite and not self.qualified

    @property
    def is_truth(self) -> bool:
        return isinstance(self.constant, bool)

    @property
    def is_players(self) -> bool:
        field = self.field
        return field is not None and field.name == "players" and self.is_plain

    @property
    def outermost(self) -> Noun:
        """The noun whose determiner comes first: "its card" in "its card's power"."""
        return self.owner.outermost if self.owner and not self.owner.possessive else self

    @property
    def undetermined(self) -> str:
        """Without that first determiner."""
        return (
            self.nominal if self.outermost is self or not self.owner else f"{self.owner.undetermined}'s {self.nominal}"
        )

    def agree(self, verb: str) -> str:
        """A verb, given as "it" would take it, as this takes it."""
        return plural_verb(verb) if self.plural or self.person == 2 else verb

    def followed_by(self, words: str) -> Noun:
        return Noun(f"{self.nominal}{words}", self.determiner, self.head, self.person, self.plural, True, self.owner)

    def own(self, part: Noun) -> Noun:
        """A part of this: "your life", "that card's power", "the power of the cards"."""
        if self is GAME:
            return attrs.evolve(part, determiner="the")
        if self.possessive:
            return attrs.evolve(part, determiner=self.possessive, owner=self)
        if self.qualified or self.plural or (self.owner and not self.owner.possessive):
            return attrs.evolve(part, determiner="the").followed_by(f" of {self}")
        return attrs.evolve(part, determiner=f"{self}'s", owner=self)

    def one(self, which: str = "") -> Noun:
        """One of a list: "the first player", "the last of your cards"."""
        if self.is_plain and self.plural:
            return Noun(f"{which} {singular(self.nominal)}".strip(), "the", singular(self.head))
        return common(which or "one", "the").followed_by(f" of {self}")


YOU = Noun("you", person=2, possessive="your")
IT = Noun("it", possessive="its")
THEM = Noun("them", plural=True, possessive="their")
GAME = Noun("game", "the")


def common(name: str, determiner: str = "") -> Noun:
    """A name from the rules as a noun. Only its spelling can show its number."""
    words = spaced(name)
    return Noun(words, determiner, words, plural=is_plural(words), qualified=is_qualified(words))


def of_field(name: str, field: Field | None) -> Noun:
    """A field that is named by an adjective takes its kind's noun: "active player"."""
    name = bare(name)
    is_adjective = name in ADJECTIVES and field and isinstance(field.type, Things)
    return attrs.evolve(common(f"{name} {noun(field.type)}" if field and is_adjective else name), field=field)


def variable(name: str) -> Noun:
    """A name of a letter or two is a symbol."""
    return common(name, "the") if len(name) > 2 else Noun(name.capitalize(), is_figure=True)


def known(words: str, value: Any) -> Noun:
    """A value that is known as the book is printed."""
    is_number = isinstance(value, int | Fraction) and not isinstance(value, bool)
    return Noun(words, constant=value, is_figure=is_number)


def joined(nouns: Sequence[Noun], word: str = "and") -> Noun:
    if len(nouns) == 1:
        return nouns[0]
    return Noun(listed(map(str, nouns), word), plural=word == "and", qualified=True)
