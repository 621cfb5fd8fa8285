"""A form for any kind with a budget or a sheet: what is filled in, and what may be added to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import attrs
from starlette.datastructures import ImmutableMultiDict

from rulewright.authoring.decks import Finding, ListedDeck
from rulewright.book.compose.composer import Composer, titled
from rulewright.book.compose.entries import stat_block
from rulewright.book.document import Paragraph, plain
from rulewright.cards import NO_CARD_DATA, read_decklist
from rulewright.checker.budgets import purchases
from rulewright.checker.literals import read_value
from rulewright.compiler.program import Program
from rulewright.model import types as t
from rulewright.model.kinds import Field, Kind
from rulewright.model.ruleset import Pack
from rulewright.model.values import Entry, Tally, Thing, as_text
from rulewright.runtime import things
from rulewright.runtime.asking import takes_choice
from rulewright.support import limits
from rulewright.support.english import counted, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Mistake, Place, Problem, RulesError
from rulewright.syntax.declarations import Written
from rulewright.views.shows import value_of
from rulewright.web.scene import Panel, sheet_of

_FORM = Place("the form", 0)
_MOST_LISTED = 150
_MOST_OF_ONE = 999


@attrs.define
class Offer:
    """One thing that a field can hold."""

    name: str
    count: int = 0
    # A count that could not be read, which stays in its box.
    typed: str = ""
    price: str = ""
    about: tuple[str, ...] = ()
    # Why one more cannot be had.
    objections: list[str] = attrs.Factory(list)
    # For an entry that takes a choice: the kind of that choice, and its entries if they are few.
    choice: str = ""
    choices: list[str] = attrs.Factory(list)


@attrs.define
class Blank:
    """`form` is "text", "number", "one", "name", "ticks", "names", "tally" or "deck"."""

    field: Field
    form: str
    is_main: bool
    typed: str = ""
    usual: str = ""
    kind: str = ""
    is_listed: bool = False
    offers: list[Offer] = attrs.Factory(list)
    findings: list[Finding] = attrs.Factory(list)

    @property
    def label(self) -> str:
        return titled(self.field.name)


class Purse(NamedTuple):
    label: str
    left: Any
    whole: Any


def _budgets(kind: Kind) -> list[str]:
    return [name for name, field in kind.fields.items() if getattr(field.node, "manner", "") == "budget"]


def buildable_kinds(program: Program) -> list[Kind]:
    kinds = dict.fromkeys(program.rules.kinds.values())
    return [kind for kind in kinds if _budgets(kind) or kind.has_note("with a sheet")]


def _kind_in(of: t.Type) -> Kind | None:
    element = getattr(of, "element", of)
    return min(element.kinds, key=lambda kind: kind.name) if isinstance(element, t.Things) else None


def _is_listed(kind: Kind | None) -> bool:
    is_closed = kind is not None and not (kind.source or kind.has_note("open") or kind.patterns)
    return kind is not None and is_closed and 0 < len(kind.entries) <= _MOST_LISTED


def _form_of(field: Field) -> str | None:
    of, kind = field.type, _kind_in(field.type)
    if not isinstance(of, t.Many):
        if kind is not None:
            return "one" if _is_listed(kind) else "name" if kind.entries or kind.source else None
        return "one" if of == t.TRUTH else "number" if of == t.NUMBER else "text" if of == t.TEXT else None
    if of.form == "list" and kind is not None and (kind.entries or kind.source):
        return "ticks" if _is_listed(kind) and not field.holds and len(kind.entries) <= 24 else "names"
    return of.form if of.form in ("tally", "deck") and kind is not None else None


class Build:
    """Everything is worked out afresh from the form, so the server keeps no draft."""

    def __init__(self, program: Program, kind: Kind, given: ImmutableMultiDict[str, str]) -> None:
        self.program, self.kind, self.given = program, kind, given
        self.g = program.ready_bench()
        self.name = " ".join(given.get("name", "").split())
        self.prices = {
            field: (price, unit) for unit in _budgets(kind) for field, price in purchases(kind, unit).items()
        }
        self.values: dict[str, Any] = {"name": self.name or f"This {spaced(kind.name)}"}
        self.findings: list[Finding] = [] if self.name else [Finding("error", "Give it a name.")]
        self.deck: ListedDeck | None = None
        # Whether a name had to be taken on trust, and so may be misspelt.
        self.is_in_doubt = False
        self.blanks = [
            self._blank(field, form)
            for name, field in kind.stored.items()
            if name not in ("name", "zone") and (form := _form_of(field))
        ]
        self.thing: Thing | None = None
        self.sheet: Panel | None = None
        self.purses: list[Purse] = []
        # The findings that come from the kind's rules, and not from reading the form.
        self.breaches: list[Finding] = []
        is_complete = all(blank.field.name in self.values for blank in self.blanks if blank.field.required)
        if is_complete and (failure := self._failure_of(self._judge)):
            self.thing, self.purses = None, []
            self._blame(failure)

    def _of_severity(self, severity: str) -> list[Finding]:
        said = {finding.message for finding in self.findings}
        at_fields = [finding for blank in self.blanks for finding in blank.findings if finding.message not in said]
        return [finding for finding in (*self.findings, *at_fields) if finding.severity == severity]

    @property
    def errors(self) -> list[Finding]:
        return self._of_severity("error")

    @property
    def notes(self) -> list[Finding]:
        return self._of_severity("warning")

    def _read(self, blank: Blank, text: str) -> Any:
        """Read as `check` will read the kept file, which is not trusted as a bundled one is."""
        rules, of = self.program.rules, blank.field.type
        kept, rules.problems = rules.problems, {}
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
            rules.problems = kept
            del rules.file_packs[_FORM.file]

    def _blank(self, field: Field, form: str) -> Blank:
        name, kind, given = field.name, _kind_in(field.type), self.given
        has_default = name in self.kind.defaults
        is_a_pick = form in ("tally", "ticks") and _is_listed(kind) and name != "waives"
        is_main = field.required or form == "deck" or (is_a_pick and not has_default)
        is_main |= kind is not None and kind.source == "set"
        blank = Blank(field, form, is_main, given.get(f"value:{name}", "").replace("\r\n", "\n"))
        blank.kind, blank.is_listed = kind.name if kind else "", _is_listed(kind)
        if form == "deck":
            self._read_deck(blank)
        elif form in ("tally", "ticks", "names"):
            self._read_many(blank)
        elif blank.typed.strip():
            if (value := self._read(blank, blank.typed.strip())) is not None:
                self.values[name] = value
        elif field.required:
            blank.findings.append(Finding("error", f"Choose the {spaced(name)}."))
        if form == "one":
            blank.offers = [self._offer(blank, entry, 0) for entry in kind.entries] if kind else []
            blank.offers = blank.offers or [Offer("yes"), Offer("no")]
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
        read = [(text, self._read(blank, text), count) for text, count in pairs if count]
        held = Tally((item, count) for _, item, count in read if item is not None)
        if held.items:
            as_list = tuple(item for item, count in held.counts.items() for _ in range(int(count)))
            self.values[name] = held if blank.form == "tally" else as_list
        kind = _kind_in(blank.field.type)
        workspace = kind.entries if kind and blank.is_listed and blank.form != "names" else []
        for entry in workspace:
            instances = [item for item in held.items if item.origin_ is entry and item is not entry]
            blank.offers += [self._offer(blank, each, held.counts.get(each, 0)) for each in (entry, *instances)]
        blank.offers += [self._offer(blank, e, n) for e, n in held.counts.items() if e.origin_ not in workspace]
        # What cannot be read stays on the form, with its problem, until it is taken off.
        strays = dict.fromkeys(miscounted, 0) | {text: count for text, item, count in read if item is None}
        offered = [offer.name for offer in blank.offers]
        blank.offers += [Offer(text, count) for text, count in strays.items() if text not in offered]
        for offer in blank.offers:
            offer.typed = miscounted.get(offer.name, "")

    def _offer(self, blank: Blank, entry: Entry, count: Any) -> Offer:
        offer = Offer(entry.name, int(count))
        if blank.field.name in self.prices:
            price, unit = self.prices[blank.field.name]
            offer.price = counted(getattr(entry, price), spaced(unit).removesuffix("s"))
        is_wanted = blank.form == "tally" or entry.name == blank.typed
        if is_wanted and blank.is_listed and entry.origin_ is entry:
            offer.about = _described(self.program, entry)
        if takes_choice(entry):
            kind = _kind_in(entry.kind_.choices[0].type)
            offer.choice = kind.name if kind else entry.kind_.choices[0].name
            is_one_listed = len(entry.kind_.choices) == 1 and _is_listed(kind)
            offer.choices = [each.name for each in kind.entries] if kind and is_one_listed else []
        return offer

    def _read_deck(self, blank: Blank) -> None:
        if not blank.typed.strip():
            blank.findings.append(Finding("warning", f"There is no {spaced(blank.field.name)} yet, so none is judged."))
            return
        deck = ListedDeck(self.program, blank.field.type, blank.typed)
        try:
            decklist = deck.resolved(read_decklist(blank.typed.encode(), "the decklist"))
        except RulewrightError as error:
            blank.findings.append(Finding("error", str(error)))
            return
        self.deck, self.values[blank.field.name] = deck, deck.lines
        blank.usual = counted(decklist.size(), "card")
        blank.findings += [Finding(each.severity, each.message, each.card, each.line) for each in decklist.problems]
        if deck.unknown_lines() and not self.program.entries.has_data():
            message = f"The cards on {counted(deck.unknown_lines(), 'line')} cannot be judged. {NO_CARD_DATA}"
            blank.findings.append(Finding("warning", message))

    def _made(self, values: dict[str, Any]) -> Thing:
        self.g.fuel = limits.STEPS_PER_ANSWER
        return things.new(self.g, self.kind, values.items())

    def _breaches(self, thing: Thing) -> list[Thing]:
        rules = [rule for rule in self.kind.rules if rule.entry not in thing.waives]
        return [found for rule in rules for found in self.g.code[rule.routine](self.g, thing)]

    def _failure_of(self, job: Callable[[], object]) -> str:
        """Why the rules cannot do it, if they cannot."""
        try:
            job()
        except Exception as error:
            failure = self.program.failure(error)
            if not isinstance(failure, RulesError):
                raise failure from None
            return "; ".join(problem.message for problem in failure.problems) or "the rules have errors"
        finally:
            self.g.holdings_changed()
            self.g.note_change()
        return ""

    def _blame(self, failure: str) -> None:
        """Find a field without which the rules do not fail. Its own broken rule, if it has one, says why."""

        def judge_without(name: str) -> None:
            thing = self._made({key: value for key, value in self.values.items() if key != name})
            self._breaches(thing)
            sheet_of(self.program, thing)

        suspects = [blank for blank in self.blanks if blank.field.name in self.values and not blank.field.required]
        suspects.sort(key=lambda blank: blank.form != "number")
        blank = next((b for b in suspects if not self._failure_of(partial(judge_without, b.field.name))), None)
        if blank is None:
            self.findings.append(Finding("error", f"The rules cannot work this out: {failure}"))
        elif not any(finding.severity == "error" for finding in blank.findings):
            message = f"The rules cannot work with this {spaced(blank.field.name)}: {failure}"
            blank.findings.append(Finding("error", message))

    def _show_at_fields(self, broken: list[Thing]) -> None:
        """A broken rule that reads only one of the fields is also shown at that field."""
        for rule in self.kind.rules:
            breaches = [breach for breach in broken if breach.rule is rule.entry]
            read = self.program.effects.fields_read(rule.routine) if breaches else set()
            blanks = [blank for blank in self.blanks if blank.field.name in read]
            if len(blanks) == 1 and blanks[0].form != "deck":
                blanks[0].findings += map(_as_finding, breaches)

    def _judge(self) -> None:
        thing = self.thing = self._made(self.values)
        decks = [blank for blank in self.blanks if blank.form == "deck"]
        # A purchase is judged without the deck, which it can only help, and which is slow to judge.
        bare = {name: value for name, value in self.values.items() if name not in [b.field.name for b in decks]}
        broken = self._breaches(self._made(bare))
        messages = {breach.message for breach in broken}
        self._show_at_fields(broken)
        self.breaches = self.deck.findings(thing) if self.deck else list(map(_as_finding, broken))
        for finding in self.breaches:
            (self.findings if finding.message in messages else decks[0].findings).append(finding)
        for name in _budgets(self.kind):
            if whole := value_of(self.g, thing, name):
                self.purses.append(Purse(titled(name), value_of(self.g, thing, f"{name}_left"), whole))
        already = {(breach.rule, breach.subject) for breach in broken}
        for blank in self.blanks:
            if blank.form in ("text", "number", "one", "name"):
                blank.usual = as_text(getattr(thing, blank.field.name))
            elif blank.is_main and blank.is_listed and blank.form in ("tally", "ticks"):
                for offer in blank.offers:
                    offer.objections = self._objections(blank, offer, bare, already)
        self.sheet = sheet_of(self.program, thing)

    def _objections(self, blank: Blank, offer: Offer, bare: dict[str, Any], already: set[Any]) -> list[str]:
        entry, name = self._read(blank, offer.name), blank.field.name
        if entry is None or (blank.form == "ticks" and offer.count):
            return []
        found = []
        for item in self._samples(entry):
            held = bare.get(name)
            more = Tally([*(held.counts.items() if held else ()), (item, 1)]) if blank.form == "tally" else (item,)
            fresh = [b for b in self._breaches(self._made({**bare, name: more})) if not b.advice]
            if blank.form == "ticks":
                fresh = [breach for breach in fresh if breach.subject is item]
            found.append(
                [
                    _as_objection(self, b).replace(item.name, entry.name)
                    for b in fresh
                    if (b.rule, b.subject) not in already
                ]
            )
        return [message for message in found[0] if all(message in other for other in found)] if found else []

    def _samples(self, entry: Entry) -> Iterable[Entry]:
        """What stands against an entry with a choice is what stands against two different choices."""
        if not takes_choice(entry):
            return [entry]
        kinds = [_kind_in(field.type) for field in entry.kind_.choices]
        if not all(kind and len(kind.entries) > 1 for kind in kinds):
            return []
        choose = self.program.entries.with_choices
        return [choose(entry, tuple(kind.entries[at] for kind in kinds if kind)) for at in (0, -1)]


def _as_finding(breach: Thing) -> Finding:
    return Finding("warning" if breach.advice else "error", breach.message, rule=breach.rule.name)


def _as_objection(build: Build, breach: Thing) -> str:
    for name in _budgets(build.kind):
        if breach.rule.name == f"{spaced(name).title()} Budget":
            return f"Not enough {spaced(name)} left"
    return str(breach.message)


@lru_cache(maxsize=1024)
def _described(program: Program, entry: Entry) -> tuple[str, ...]:
    """What the book says of it."""
    if entry not in program.rules.written:
        return ()
    block = stat_block(Composer(program), entry)
    fields = [f"{field.label}: {plain(field.value)}" for field in block.fields]
    body = [plain(each.text) for each in block.body if isinstance(each, Paragraph)]
    return tuple(filter(None, [plain(block.flavour), *fields, *body]))
