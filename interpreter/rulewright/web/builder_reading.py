"""Reading what was typed into a builder's form as the values of a kind's fields."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from starlette.datastructures import ImmutableMultiDict

from rulewright.authoring.decks import Finding, ListedDeck, unwritten_lines
from rulewright.cards import read_decklist
from rulewright.cards.looking_up import Wanted, lacking
from rulewright.checker.literals import read_value
from rulewright.compiler.program import Program
from rulewright.model import types as t
from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Pack
from rulewright.model.values import Entry, Tally
from rulewright.support.english import counted, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Mistake, Place, Problem
from rulewright.syntax.declarations import Written
from rulewright.web.builder_blanks import (
    Blank,
    Offer,
    form_of,
    is_listed,
    kind_in,
    offer_of,
    prices_of,
    purpose_of,
    spent_on,
)
from rulewright.web.messages import for_a_page

_FORM = Place("the form", 0)
_MOST_OF_ONE = 999


class FilledForm:
    """`fixed` has the values of fields that get no blank."""

    def __init__(
        self, program: Program, kind: Kind, given: ImmutableMultiDict[str, str], fixed: Mapping[str, Any]
    ) -> None:
        self.program, self.kind, self.given = program, kind, given
        self.name = " ".join(given.get("name", "").split())
        self.prices = prices_of(kind)
        self.spent_on = spent_on(program, kind)
        self.values: dict[str, Any] = {**fixed, "name": self.name or f"This {spaced(kind.name)}"}
        self.deck: ListedDeck | None = None
        # Whether a name had to be taken on trust, and so may be misspelt.
        self.is_in_doubt = False
        self.lacks_card_data = False
        self.blanks = [
            self._blank(field, form)
            for name, field in kind.stored.items()
            if name not in ("name", "zone", *fixed) and (form := form_of(field))
        ]

    def read(self, blank: Blank, text: str) -> Any:
        """Read as `check` will read the kept file, which is not trusted as a bundled one is."""
        rules, of = self.program.rules, blank.field.type
        entries = self.program.entries
        kept, rules.problems = rules.problems, {}
        kept_cards, entries.unknown_cards = entries.unknown_cards, {}
        rules.file_packs[_FORM.file] = Pack(_FORM.file, {}, False, rules.main.attachment, rules.main.asset)
        try:
            wanted = of.element if isinstance(of, t.Many) else of
            return read_value(self.program.context, Written(_FORM, text), wanted, blank.field.unit)
        except Mistake as mistake:
            rules.report(mistake.problem or Problem("bad-value", _FORM, f'"{text}" cannot be read'))
            return None
        finally:
            found = [Finding(each.severity, str(each.as_json()["message"])) for each in rules.problems]
            blank.findings += [each for each in found if each not in blank.findings]
            self.is_in_doubt |= any(each.severity == "warning" for each in found)
            blank.lacking += lacking(Wanted(name) for name, _ in entries.unknown_cards)
            rules.problems, entries.unknown_cards = kept, kept_cards
            del rules.file_packs[_FORM.file]

    def _blank(self, field: Field, form: str) -> Blank:
        name, kind, given = field.name, kind_in(field.type), self.given
        has_default = name in self.kind.defaults
        is_a_pick = form in ("tally", "ticks") and is_listed(kind) and name != "waives"
        is_main = field.required or form == "deck" or (is_a_pick and not has_default)
        is_main |= kind is not None and kind.source == "set"
        is_main |= name in self.spent_on.values()
        blank = Blank(field, form, is_main, given.get(f"value:{name}", "").replace("\r\n", "\n"))
        blank.kind, blank.is_listed = kind.name if kind else "", is_listed(kind)
        blank.about = purpose_of(self.program, field)
        if form == "deck":
            self._read_deck(blank)
        elif form in ("tally", "ticks", "names"):
            self._read_many(blank)
        elif blank.typed.strip():
            if (value := self.read(blank, blank.typed.strip())) is not None:
                self.values[name] = value
        elif field.required:
            blank.findings.append(Finding("error", f"Choose the {spaced(name)}."))
        if form == "one":
            blank.offers = [self._offer(blank, entry, 0) for entry in kind.entries] if kind else []
            blank.offers = blank.offers or [Offer("yes"), Offer("no")]
            # A choice that is not on the list would be dropped by the next drawing.
            if blank.typed and all(offer.name != blank.typed for offer in blank.offers):
                blank.offers.append(Offer(blank.typed))
            for offer in blank.offers:
                offer.count = int(offer.name == blank.typed)
        return blank

    def _read_many(self, blank: Blank) -> None:
        name, given = blank.field.name, self.given
        pairs = [(text, 1) for text in given.getlist(f"value:{name}")]
        miscounted = {}
        for key, typed in given.multi_items():
            if key.startswith(f"count:{name}:") and typed.strip():
                text = key.split(":", 2)[2]
                if typed.isdecimal():
                    pairs.append((text, min(int(typed[:9]), _MOST_OF_ONE)))
                else:
                    miscounted[text] = typed
                    blank.findings.append(Finding("error", f"{text} needs a whole number, 0 or more, and not {typed}."))
        for key, typed in given.multi_items():
            field, _, entry_name = key.removeprefix("add:").partition(":")
            if key.startswith("add:") and field == name and (added := typed.strip()):
                pairs.append((f"{entry_name} ({added})" if entry_name else added, 1))
        read = [(text, self.read(blank, text), count) for text, count in pairs if count]
        held = Tally((item, count) for _, item, count in read if item is not None)
        if held.items:
            as_list = tuple(item for item, count in held.counts.items() for _ in range(int(count)))
            self.values[name] = held if blank.form == "tally" else as_list
        kind = kind_in(blank.field.type)
        on_offer = kind.entries if kind and blank.is_listed and blank.form != "names" else []
        if name == "waives":
            on_offer = [rule.entry for rule in self.kind.rules if kind and rule.entry in kind.entries]
        for entry in on_offer:
            instances = [item for item in held.items if item.origin_ is entry and item is not entry]
            blank.offers += [self._offer(blank, each, held.counts.get(each, 0)) for each in (entry, *instances)]
        blank.offers += [self._offer(blank, e, n) for e, n in held.counts.items() if e.origin_ not in on_offer]
        # What cannot be read stays on the form, with its problem, until it is taken off.
        strays = dict.fromkeys(miscounted, 0) | {text: count for text, item, count in read if item is None}
        offered = [offer.name for offer in blank.offers]
        blank.offers += [Offer(text, count) for text, count in strays.items() if text not in offered]
        for offer in blank.offers:
            offer.typed = miscounted.get(offer.name, "")

    def _offer(self, blank: Blank, entry: Entry, count: Any) -> Offer:
        is_described = blank.is_listed and (blank.form == "tally" or entry.name == blank.typed)
        offer = offer_of(self.program, entry, self.prices.get(blank.field.name), is_described)
        offer.count = int(count)
        return offer

    def _read_deck(self, blank: Blank) -> None:
        if not blank.typed.strip():
            blank.findings.append(Finding("warning", f"There is no {spaced(blank.field.name)} yet, so none is judged."))
            return
        deck = ListedDeck(self.program, blank.field.type, blank.typed)
        try:
            written = read_decklist(blank.typed.encode(), "the decklist")
            decklist = deck.resolved(written)
        except RulewrightError as error:
            blank.findings.append(Finding("error", str(error)))
            return
        self.deck, self.values[blank.field.name] = deck, deck.lines
        blank.usual = counted(decklist.size(), "card")
        blank.findings += [Finding(each.severity, each.message, each.card, each.line) for each in decklist.problems]
        if deck.unknown_lines():
            blank.lacking = lacking(unwritten_lines(self.program, written))
        if reason := deck.why_not_judged():
            self.lacks_card_data = True
            blank.findings.append(Finding("warning", for_a_page(reason)))
