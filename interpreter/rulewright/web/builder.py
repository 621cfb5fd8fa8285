"""A form for any kind with a budget or a sheet, as the rules judge it, and what may be added to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from starlette.datastructures import ImmutableMultiDict

from rulewright.authoring.decks import Finding
from rulewright.book.compose.composer import titled
from rulewright.compiler.program import Program
from rulewright.model.kinds import Kind
from rulewright.model.values import Entry, Tally, Thing, as_text
from rulewright.runtime import things
from rulewright.runtime.asking import takes_choice
from rulewright.support import limits
from rulewright.support.english import spaced
from rulewright.support.problems import RulesError
from rulewright.views.shows import value_of
from rulewright.web.builder_blanks import (
    Blank,
    Offer,
    allowances,
    budgets,
    kind_in,
)
from rulewright.web.builder_reading import FilledForm
from rulewright.web.scene import Panel, sheet_of

_MOST_REPEATS = 3


class Purse(NamedTuple):
    label: str
    left: Any
    whole: Any


def buildable_kinds(program: Program) -> list[Kind]:
    kinds = dict.fromkeys(program.rules.kinds.values())
    return [kind for kind in kinds if budgets(kind) or kind.has_note("with a sheet")]


class Build(FilledForm):
    """Everything is worked out afresh from the form, so the server keeps no draft."""

    def __init__(
        self, program: Program, kind: Kind, given: ImmutableMultiDict[str, str], fixed: Mapping[str, Any]
    ) -> None:
        self.g = program.ready_bench()
        super().__init__(program, kind, given, fixed)
        self.findings: list[Finding] = [] if self.name else [Finding("error", "Give it a name.")]
        # The empty blanks on which something is left to spend.
        self.lacking: list[Blank] = []
        self._allowances = allowances(kind)
        self._left: dict[str, Any] = {}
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
        self._left = self._left_in(thing, [*budgets(self.kind), *self._allowances])
        wanting = [field for name, field in self.spent_on.items() if self._left[name] > 0]
        self.lacking = [b for b in self.blanks if b.field.name in wanting and b.field.name not in self.values]
        for name, left in self._left.items():
            if whole := value_of(self.g, thing, name):
                self.purses.append(Purse(titled(name), left, whole))
        already = {(breach.rule, breach.subject) for breach in broken}
        for blank in self.blanks:
            if blank.form in ("text", "number", "one", "name"):
                blank.usual = as_text(getattr(thing, blank.field.name))
            elif blank.is_main and blank.is_listed and blank.form in ("tally", "ticks"):
                for offer in blank.offers:
                    offer.objections = self._objections(blank, offer, bare, already)
                blank.objections = _common_objections(blank.offers)
        self.sheet = sheet_of(self.program, thing)

    def _left_in(self, thing: Thing, purses: Iterable[str]) -> dict[str, Any]:
        return {name: value_of(self.g, thing, f"{name}_left") for name in purses}

    def _objections(self, blank: Blank, offer: Offer, bare: dict[str, Any], already: set[Any]) -> list[str]:
        entry, name = self.read(blank, offer.name), blank.field.name
        if entry is None or (blank.form == "ticks" and offer.count):
            return []
        found = []
        for item in self._samples(entry):
            held = bare.get(name)
            more = Tally([*(held.counts.items() if held else ()), (item, 1)]) if blank.form == "tally" else (item,)
            trial = self._made({**bare, name: more})
            fresh = [b for b in self._breaches(trial) if not b.advice and (b.rule, b.subject) not in already]
            if blank.form == "ticks":
                fresh = [breach for breach in fresh if breach.subject is item]
            found.append([message.replace(item.name, entry.name) for message in self._reasons(trial, fresh)])
        return [message for message in found[0] if all(message in other for other in found)] if found else []

    def _reasons(self, trial: Thing, breaches: list[Thing]) -> list[str]:
        """A rule about a total speaks of a sheet that nobody has made, so the allowance is named in its place."""
        of_items = [_as_objection(self, breach) for breach in breaches if breach.subject is not None]
        left = self._left_in(trial, self._allowances) if len(of_items) < len(breaches) else {}
        if short := [name for name, amount in left.items() if amount < min(0, self._left[name])]:
            return [*of_items, *(f"Not enough {spaced(name)} left" for name in short)]
        # What gives more to spend is not refused because that has yet to be spent.
        if any(amount > self._left[name] for name, amount in left.items()):
            return of_items
        return [_as_objection(self, breach) for breach in breaches]

    def _samples(self, entry: Entry) -> Iterable[Entry]:
        """What stands against an entry with a choice is what stands against two different choices."""
        if not takes_choice(entry):
            return [entry]
        kinds = [kind_in(field.type) for field in entry.kind_.choices]
        if not all(kind and len(kind.entries) > 1 for kind in kinds):
            return []
        choose = self.program.entries.with_choices
        return [choose(entry, tuple(kind.entries[at] for kind in kinds if kind)) for at in (0, -1)]


def _as_finding(breach: Thing) -> Finding:
    return Finding("warning" if breach.advice else "error", breach.message, rule=breach.rule.name)


def _as_objection(build: Build, breach: Thing) -> str:
    for name in budgets(build.kind):
        if breach.rule.name == f"{spaced(name).title()} Budget":
            return f"Not enough {spaced(name)} left"
    return str(breach.message)


def _common_objections(offers: list[Offer]) -> list[str]:
    if len(offers) <= _MOST_REPEATS:
        return []
    return [message for message in offers[0].objections if all(message in offer.objections for offer in offers)]
