"""The checks that need the rules to run: standing rules, modifiers that contradict, and wording."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rulewright.compiler.program import Program
from rulewright.model.code import Effect, Routine
from rulewright.model.kinds import Field
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.values import Entry, Thing, Wording
from rulewright.runtime.lending import modified
from rulewright.runtime.library import broken_rules
from rulewright.support import limits
from rulewright.support.problems import Place, Problem, RulesError

WAIVER_HINT = "if the table allows it, add waives: "


class WordedLine(NamedTuple):
    place: Place
    entry: str
    text: str
    automated: bool


def judged_packs(rules: Ruleset) -> list[Pack]:
    return [pack for pack in rules.packs if not pack.bundled or pack in (rules.main, *rules.extras)]


def _entries(rules: Ruleset, packs: list[Pack]) -> list[Entry]:
    return [entry for entry in rules.written if entry.reference_ and rules.pack_of(rules.places[entry]) in packs]


def breaches(program: Program, thing: Thing) -> tuple[Thing, ...]:
    program.bench.fuel = limits.STEPS_PER_ANSWER
    try:
        return broken_rules(program.bench, thing)
    except Exception as error:
        raise program.failure(error) from None


def audit(program: Program) -> None:
    """Add to the ruleset's problems. Rules with errors cannot be run, so their entries are not judged."""
    rules = program.rules
    if any(problem.code not in ("bad-value", "unknown-name", "bad-decklist") for problem in rules.errors):
        return
    packs = judged_packs(rules)
    spoilt = {problem.place[:2] for problem in rules.errors}
    written = {
        entry: [line.place[:2] for field in fields.values() for line in field.lines]
        for entry, fields in rules.written.items()
    }
    if not spoilt <= {place for places in written.values() for place in places} | {
        rules.places[entry][:2] for entry in rules.written
    }:
        return
    try:
        state = program.ready_bench().state
    except RulesError as error:
        _report(rules, error)
        return
    for thing in (state, *_entries(rules, packs)):
        if isinstance(thing, Entry) and (thing.kind_.choices or spoilt.intersection(written[thing])):
            continue
        try:
            _try_modified_values(program, thing)
            for breach in breaches(program, thing) if thing.kind_.rules else ():
                rules.report(_problem(rules, thing, breach))
        except RulesError as error:
            _report(rules, error, spoilt)


def _report(rules: Ruleset, error: RulesError, spoilt: object = None) -> None:
    for problem in error.problems if not spoilt else ():
        rules.report(problem)


def _problem(rules: Ruleset, thing: Thing, breach: Thing) -> Problem:
    rule = next(rule for rule in thing.kind_.rules if rule.entry is breach.rule)
    place = rules.places[thing] if isinstance(thing, Entry) else rule.node.place
    decks = [
        getattr(thing, name) for name, field in thing.kind_.stored.items() if getattr(field.type, "form", "") == "deck"
    ]
    lines = [line for deck in decks for line in deck if breach.subject in (line, line.card)]
    place = rules.places.get(lines[0], place) if lines else place
    hint = WAIVER_HINT + breach.rule.name if "…" not in breach.rule.name and isinstance(thing, Entry) else ""
    if breach.advice:
        return Problem("advice", place, breach.message, "", "warning")
    return Problem("broken-rule", place, breach.message, hint if getattr(rule.node, "name", "") else "")


def _try_modified_values(program: Program, thing: Thing) -> None:
    """Work out each value that has modifiers, to find those that contradict each other."""
    rules, g = program.rules, program.bench
    fields = [*thing.kind_.fields.values(), *(rules.values.values() if thing is g.state else ())]
    for field in fields:
        if field.name in rules.modifiers and not field.parameters:
            try:
                subject = thing if field.owner else None
                modified(g, field.name, subject, (), _base(program, field, thing), bool(subject), True)
            except Exception as error:
                failure = program.failure(error)
                # Other failures may only mean that the value needs a game in progress.
                if isinstance(failure, RulesError) and failure.problems[0].code in (
                    "cycle",
                    "competing-sets",
                ):
                    raise failure from None


def _base(program: Program, field: Field, thing: Thing) -> Any:
    if field.formula is None:
        return getattr(thing, field.name)
    routine: Routine = thing.kind_.methods[field.name] if field.owner else field.formula
    if program.effects.of_routine(routine) != Effect.PURE:
        return 0
    return program.code[routine](program.bench, *([thing] if field.owner else []))


def worded_lines(rules: Ruleset) -> Iterator[WordedLine]:
    """Each line of wording in the rules that were asked for, and whether the patterns read it."""
    for entry in _entries(rules, [rules.main, *rules.extras]):
        for name, field in rules.written[entry].items():
            wording = getattr(entry, name)
            if isinstance(wording, Wording):
                for line in field.lines:
                    is_reminder = any(line.text in unread for unread in wording.unread)
                    yield WordedLine(line.place, entry.name, line.text, not is_reminder)
