"""Judging a decklist by the rules of any entry that has a deck."""

from __future__ import annotations

from functools import cached_property, partial
from typing import Any, NamedTuple

from rulewright.authoring.audit import breaches
from rulewright.cards import NO_CARD_DATA, SOME_CARD_DATA
from rulewright.cards.decklists.decklist import Decklist
from rulewright.cards.decklists.identifying import Identified
from rulewright.cards.decklists.resolving import resolve
from rulewright.cards.looking_up import Wanted
from rulewright.checker.literals import identified_lines, read_listings
from rulewright.compiler.building import sound
from rulewright.compiler.program import Program
from rulewright.model.kinds import Field, Kind
from rulewright.model.types import Many, Things
from rulewright.model.values import Entry, Thing
from rulewright.runtime.modifiers import modified
from rulewright.support.english import counted, fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import NOWHERE, did_you_mean

_MOST_NAMED = 12


class Finding(NamedTuple):
    severity: str
    message: str
    card: str | None = None
    line: int | None = None
    rule: str | None = None


def deck_fields(kind: Kind) -> list[Field]:
    return [field for field in kind.stored.values() if _is_deck(field)]


def _is_deck(field: Field) -> bool:
    # Asked of the written type, so that no other field's type need be worked out.
    written = getattr(field.node, "type", None)
    return written is not None and written.word == "deck"


def _only_kind(of: object) -> Kind:
    of = of.element if isinstance(of, Many) else of
    assert isinstance(of, Things)
    return next(iter(of.kinds))


def sound_but_for_decks(program: Program) -> Program:
    """A mistake in a deck that the rules name is no reason to refuse another list."""
    rules = program.rules
    deck_lines = {
        line.place[:2]
        for entry, written in rules.written.items()
        for name, field in written.items()
        if name in entry.kind_.stored and _is_deck(entry.kind_.stored[name])
        for line in field.lines
    }
    rule_files = {file for pack in rules.packs for file in pack.texts}
    for problem in rules.errors:
        file = problem.place.file
        if problem.place[:2] in deck_lines or (file in rules.texts and file not in rule_files):
            del rules.problems[problem]
    return sound(program)


def deck_owner(program: Program, name: str | None) -> Entry:
    """The entry with this name that has a deck. With no name, the only one that the rules declare."""
    rules = program.rules
    owners = [entry for entry in rules.written if entry.reference_ and deck_fields(entry.kind_)]
    own = [entry for entry in owners if rules.pack_of(rules.places[entry]) in (rules.main, *rules.extras)]
    if not owners:
        raise RulewrightError(
            f"Nothing in {rules.main.title} has a deck, so it cannot judge one. "
            "Name rules that declare a character or a deck format."
        )
    names = [f'"{entry.name}"' for entry in (own or owners)[:_MOST_NAMED]]
    choose = f"give --for with {listed(names, 'or')}"
    if name is None:
        if len(own) == 1 or len(owners) == 1:
            return (own or owners)[0]
        raise RulewrightError(f"Whose deck is this? To say, {choose}.")
    for entry in (*own, *owners):
        if entry.kind_.public.names.get(fold(name)) is entry:
            return entry
    hint = did_you_mean(name, (entry.name for entry in owners), f"{choose}.")
    raise RulewrightError(f'Nothing called "{name}" has a deck in {rules.main.title}; {hint}')


def formula_of(program: Program, thing: Thing, name: str) -> Any:
    field = thing.kind_.field(name)
    if field is None or field.parameters:
        raise RulewrightError(f"These rules give {thing.name} no formula called {name}.")
    base = program.evaluate(thing.kind_.methods[name], thing) if field.formula else getattr(thing, name)
    if name not in program.rules.modifiers:
        return base
    try:
        return modified(program.bench, name, thing, (), base, True, True)
    except Exception as error:
        raise program.failure(error) from None


def want_of_data(program: Program) -> str:
    return SOME_CARD_DATA if program.entries.has_partial_data() else NO_CARD_DATA


def unwritten_lines(program: Program, decklist: Decklist) -> list[Wanted]:
    """The lines that only card data could explain. What the rules declare is their author's own, and is never sent."""
    kinds = [kind for kind in program.rules.kinds.values() if kind.source == "card"]
    lines = map(Wanted.of, decklist.entries if kinds else ())
    return [line for line in lines if not any(program.entries.written(kind, line.name, None) for kind in kinds)]


def unchecked_cards(program: Program, owner: Entry) -> list[str]:
    """Those that an entry names outside its deck and the data lacks. Rules tend to let an unknown card pass."""
    lines = {line.place[:2] for field in program.rules.written[owner].values() for line in field.lines}
    return list(dict.fromkeys(name for name, place in program.entries.unknown_cards if place[:2] in lines))


class ListedDeck:
    """A decklist as a ruleset sees it: its cards may be imported, or written in the rules."""

    def __init__(self, program: Program, deck_type: object, text: str) -> None:
        self.program = program
        self.text = text
        self.listing_kind = _only_kind(deck_type)
        self.card_kind = _only_kind(self.listing_kind.own_fields["card"].type)

    @cached_property
    def lines(self) -> tuple[Entry, ...]:
        # `resolved` reports the same problems, with their cards.
        return read_listings(self.program.context, self.text, self.listing_kind, [], NOWHERE, lambda _: None)

    def resolved(self, decklist: Decklist) -> Decklist:
        entries = self.program.entries

        def official(name: str) -> str | None:
            card = entries.find(self.card_kind, name)
            return card.name if card else None

        def suggestions(name: str) -> list[str]:
            from rapidfuzz import fuzz, process, utils

            own = [card.name for card in self.card_kind.entries]
            close = process.extract(
                name, own, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=75, limit=2
            )
            imported = entries.names_like(self.card_kind, name)[len(own) :]
            return list(dict.fromkeys([*(found for found, _, _ in close), *imported]))

        identified = identified_lines(self.program.context, self.text, self.card_kind)
        is_ruled_out = partial(entries.rules_out, self.card_kind)
        return resolve(decklist, official, suggestions, map(Identified._make, identified), is_ruled_out)

    def unknown_lines(self) -> int:
        return sum(not getattr(line.card, "known", True) for line in self.lines)

    def why_not_judged(self) -> str:
        """Empty unless some cards are unknown for want of data."""
        entries = self.program.entries
        unknown = [line.card.name for line in self.lines if not getattr(line.card, "known", True)]
        if lines := sum(not entries.rules_out(self.card_kind, name) for name in unknown):
            return f"The cards on {counted(lines, 'line')} cannot be judged. {want_of_data(self.program)}"
        return ""

    def given_to(self, owner: Entry) -> Entry:
        """The owner with this deck in place of its own, and whatever starts from the deck afresh."""
        program, kind = self.program, owner.kind_
        deck = deck_fields(kind)[0].name
        twin = program.entries.make(kind, owner.name, owner.reference_, **{deck: self.lines})
        twin.origin_ = owner
        # What is not written is worked out from the new deck when it is first read.
        written = program.rules.written[owner]
        for name in kind.stored:
            if name in written and name != deck and deck in self._starts_from(kind, name, set()):
                vars(twin)[name] = program.evaluate(kind.defaults[name], twin)
        return twin

    def _starts_from(self, kind: Kind, name: str, found: set[str]) -> set[str]:
        """The fields that a field's default reads, at any remove."""
        if default := kind.defaults.get(name):
            for other in set(self.program.effects.fields_read(default)) - found:
                found.add(other)
                self._starts_from(kind, other, found)
        return found

    def findings(self, thing: Thing) -> list[Finding]:
        return [self._finding(breach) for breach in breaches(self.program, thing)]

    def _finding(self, breach: Thing) -> Finding:
        subject, card, line = breach.subject, None, None
        if subject is not None and subject.kind_ is self.listing_kind:
            card, line = subject.card.name, subject.line
        elif subject is not None and self.card_kind in subject.kind_.lineage:
            card = subject.name
            line = next((each.line for each in self.lines if each.card is subject.origin_), None)
        rule = None if "…" in breach.rule.name or breach.rule.name == breach.message else breach.rule.name
        return Finding("warning" if breach.advice else "error", breach.message, card, line or None, rule)


def deck_formula(program: Program, name: str) -> Field:
    field = program.rules.values.get(name)
    if field is not None and len(field.parameters) == 1:
        program.context.settle_parameters(field)
        (wanted,) = field.parameters.values()
        if isinstance(wanted, Many) and wanted.form == "deck":
            return field
    raise RulewrightError(
        f"{program.rules.main.title} cannot suggest who could play a deck: "
        f"it has no formula {name}(deck: deck of card)."
    )
