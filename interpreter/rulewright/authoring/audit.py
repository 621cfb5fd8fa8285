"""The checks that need the rules to run: standing rules, and modifiers that contradict."""

from __future__ import annotations

from typing import Any

from rulewright.compiler.program import Program
from rulewright.model.code import Effect, Routine
from rulewright.model.kinds import Field
from rulewright.model.ruleset import Pack, Ruleset
from rulewright.model.values import Entry, Thing
from rulewright.runtime.library import broken_rules
from rulewright.runtime.modifiers import modified
from rulewright.support import limits
from rulewright.support.problems import Problem, RulesError


def judged_packs(rules: Ruleset) -> list[Pack]:
    return [pack for pack in rules.packs if not pack.bundled or pack in (rules.main, *rules.extras)]


def written_entries(rules: Ruleset, packs: list[Pack]) -> list[Entry]:
    return [entry for entry in rules.written if entry.reference_ and rules.pack_of(rules.places[entry]) in packs]


def breaches(program: Program, thing: Thing) -> tuple[Thing, ...]:
    program.bench.fuel = limits.STEPS_PER_ANSWER
    try:
        return broken_rules(program.bench, thing)
    except Exception as error:
        raise program.failure(error) from None


def audit(program: Program) -> dict[Problem, str]:
    """Add to the ruleset's problems, and give the name of the rule behind each one that an entry can waive.

    Rules with errors cannot be run, so they are judged only if each error is in the value of some entry's field.
    """
    rules = program.rules
    spoilt = _spoilt_entries(rules)
    if spoilt is None:
        return {}
    had_errors = bool(rules.errors)
    try:
        state = program.ready_bench().state
    except RulesError as error:
        _report(rules, error)
        return {}
    waivable: dict[Problem, str] = {}
    for thing in (state, *written_entries(rules, judged_packs(rules))):
        if isinstance(thing, Entry) and (thing.kind_.choices or thing in spoilt):
            continue
        try:
            _try_modified_values(program, thing)
            for breach in breaches(program, thing) if thing.kind_.rules else ():
                problem, name = _problem(rules, thing, breach)
                rules.report(problem)
                waivable |= {problem: name} if name else {}
        except RulesError as error:
            # It may only follow from an error that is reported already.
            if not had_errors:
                _report(rules, error)
    return waivable


def broken_rule_warnings(program: Program) -> list[str]:
    """What `check` would refuse in rules that can still be printed. Bundled rules are known to have none."""
    rules = program.rules
    if not rules.settings and all(pack.bundled for pack in rules.packs):
        return []
    before = dict(rules.problems)
    audit(program)
    found, rules.problems = rules.errors, before
    return [f"{problem.place}: {problem.message.removesuffix('.')}. `rulewright check` says more." for problem in found]


def _spoilt_entries(rules: Ruleset) -> set[Entry] | None:
    """The entries with an error in a field, or None if there is an error of some other sort."""
    if any(problem.code not in ("bad-value", "unknown-name", "bad-decklist") for problem in rules.errors):
        return None
    lines = {problem.place[:2] for problem in rules.errors}
    if not lines:
        return set()
    found = [
        (entry, line.place[:2])
        for entry, fields in rules.written.items()
        for field in fields.values()
        for line in field.lines
        if line.place[:2] in lines
    ]
    elsewhere = lines - {line for _, line in found} - {rules.places[entry][:2] for entry in rules.written}
    return None if elsewhere else {entry for entry, _ in found}


def _report(rules: Ruleset, error: RulesError) -> None:
    for problem in error.problems:
        rules.report(problem)


def _problem(rules: Ruleset, thing: Thing, breach: Thing) -> tuple[Problem, str]:
    """With the name under which the rule can be waived, if it can."""
    rule = next(rule for rule in thing.kind_.rules if rule.entry is breach.rule)
    place = rules.places[thing] if isinstance(thing, Entry) else rule.node.place
    decks = [
        getattr(thing, name) for name, field in thing.kind_.stored.items() if getattr(field.type, "form", "") == "deck"
    ]
    lines = [line for deck in decks for line in deck if breach.subject in (line, line.card)]
    place = rules.places.get(lines[0], place) if lines else place
    if breach.advice:
        return Problem("advice", place, breach.message, "", "warning"), ""
    is_named = bool(getattr(rule.node, "name", None)) and "…" not in breach.rule.name
    name = breach.rule.name if is_named and isinstance(thing, Entry) else ""
    return Problem("broken-rule", place, breach.message, name and f"if the table allows it, add waives: {name}"), name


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
