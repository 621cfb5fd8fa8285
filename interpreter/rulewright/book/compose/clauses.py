"""A clause, kept in parts until it is known what sort of sentence it stands in."""

from __future__ import annotations

import attrs

from rulewright.book.compose.inflection import MODALS, bare_verb
from rulewright.book.compose.nouns import IT, Noun


@attrs.frozen
class Clause:
    subject: Noun
    # As "it" would take it. A clause such as "always" has none.
    verb: str = ""
    complement: str = ""
    holds: bool = True
    # What stands before the subject, such as "for each player, ".
    opening: str = ""
    closing: str = ""
    # The clauses that are joined on after it, each with its conjunction.
    joined: tuple[tuple[str, Clause], ...] = ()

    def __str__(self) -> str:
        return f"{self.opening}{self._said_of(self.subject)}{self._rest}"

    @property
    def _rest(self) -> str:
        return "".join(f" {word} {clause}" for word, clause in self.joined) + self.closing

    def _said_of(self, subject: Noun) -> str:
        if not self.verb:
            verb = ""
        elif self.verb in MODALS:
            verb = self.verb if self.holds else "cannot" if self.verb == "can" else f"{self.verb} not"
        elif self.holds:
            verb = subject.agree(self.verb)
        elif self.verb == "is":
            verb = f"{subject.agree('is')} not"
        else:
            verb = f"{subject.agree('does')} not {bare_verb(self.verb)}"
        return " ".join(filter(None, (str(subject), verb, self.complement)))

    def within(self, opening: str, closing: str = "") -> Clause:
        return attrs.evolve(self, opening=opening + self.opening, closing=self.closing + closing)

    def join(self, word: str, other: Clause) -> Clause:
        if self.closing:
            return self.within("", f" {word} {other}")
        return attrs.evolve(self, joined=(*self.joined, (word, other)))

    @property
    def _is_about_it(self) -> bool:
        is_its = self.subject is IT or self.subject.outermost.owner is IT
        return is_its and not (self.opening or self.closing) and all(clause._is_about_it for _, clause in self.joined)

    def relative(self, plural: bool = False) -> str:
        """A clause about `it`, to follow a noun: "whose power is more than 2"."""
        if not self._is_about_it:
            return f"where {self}"
        whose = Noun(self.subject.undetermined, "whose", plural=self.subject.plural)
        first = self._said_of(Noun("that", plural=plural) if self.subject is IT else whose)
        return first + "".join(f" {word} {clause.relative(plural)}" for word, clause in self.joined)

    def required(self, modal: str) -> str:
        """As a rule: "your life must be at least 1"."""
        if not self.verb or self.verb in MODALS or self.closing:
            return f"it {modal} be so that {self}"
        verb = "be" if self.verb == "is" else bare_verb(self.verb)
        demand = f"{modal}{'' if self.holds else ' not'} {verb} {self.complement}".strip()
        first = str(attrs.evolve(self, verb="", complement=demand, joined=()))
        return first + "".join(f", {word} {clause.required(modal)}" for word, clause in self.joined)


def there(words: str, plural: bool = False) -> Clause:
    return Clause(Noun("there", plural=plural), "is", words)
