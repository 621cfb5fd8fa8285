"""What is lent at the moment, the modifiers that last for a period, and the values that they all give."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rulewright.model.values import Entry, RuleFailure, Tally, Thing, as_text
from rulewright.runtime import lists, numbers, stages
from rulewright.runtime.hooks import collect
from rulewright.runtime.machine import Lent, Machine
from rulewright.runtime.noting import keeping
from rulewright.runtime.worked_out import UNTRACKED
from rulewright.support.english import spaced
from rulewright.support.problems import Place

_ADDING: dict[type, Callable[[Any, Any], Any]] = {tuple: lists.plus, Tally: lists.plus_counts}
_WORTH_INDEXING = 8
# Operation, amount, group, what lent it, and where that is written.
Change = tuple[str, Any, str, Any, Any]
# A change with its stage and, if a step made it, its timestamp.
Staged = tuple[Entry, Any, Change]
_NO_LOANS: Lent = {}
_SUBJECT, _PERIOD = 0, 5
# A kept value may have read what is lent to a `name`, that `(name,)` is untouched, or `(subject, name, _EFFECTS)`.
_EFFECTS = "its effects"


class Contradiction(RuleFailure):
    """Modifiers that depend on themselves, or set one value two ways."""

    def __init__(self, code: str, message: str, *places: Place) -> None:
        super().__init__(message)
        self.code = code
        self.places = places


class _BeingBuilt(dict[Any, Any]):
    def get(self, key: Any, default: Any = None) -> Any:
        raise Contradiction("cycle", f"what is held depends on {spaced(str(key))}, which what is held can modify")


def lent_to_game(g: Machine) -> Lent:
    if g.lent is None:
        index: Lent = {}
        g.lent = _BeingBuilt()
        try:
            collect(g, g.state, g.state, g.state, index, inward=False)
        finally:
            g.lent = None
        g.lent = index
        if g.program.checks:
            _note_new_loans(g, index)
        _note_touched(g)
    return g.lent


def _note_new_loans(g: Machine, lent: Lent) -> None:
    earlier, g.last_lent = g.last_lent, lent
    if lent != earlier:
        for name in lent.keys() | earlier.keys():
            if lent.get(name) != earlier.get(name):
                g.worked_out.changed(name)
                g.worked_out.changed((name,))


def _note_touched(g: Machine) -> None:
    if type(g.lent) is dict:
        g.touched = {*g.lent, *g.effects}


def _lent_within(g: Machine, thing: Thing) -> Lent:
    if thing not in g.own:
        index: Lent = {}
        g.own[thing] = _BeingBuilt()
        try:
            collect(g, thing, thing, thing, index, inward=True)
        finally:
            del g.own[thing]
        g.own[thing] = index
    return g.own[thing]


def modified(
    g: Machine, name: str, subject: Any, arguments: tuple[Any, ...], value: Any, within: bool, outside: bool
) -> Any:
    """Most calls find the value kept, so this part stays small: a function with few locals is quicker to enter."""
    if g.lent is None and outside:
        lent_to_game(g)
    if arguments or within or g.weighing or g.trace or not g.program.checks:
        return _worked_out(g, name, subject, arguments, value, within, outside)
    kept = g.kept[name][subject]
    if kept.base != value:
        return keeping(g, kept, value, _worked_out, name, subject, arguments, value, within, outside)
    if g.note_read:
        g.note_read(kept)
    return kept.value


def _worked_out(
    g: Machine, name: str, subject: Any, arguments: tuple[Any, ...], value: Any, within: bool, outside: bool
) -> Any:
    lent = g.lent if outside and g.lent is not None else _NO_LOANS
    standing: Sequence[Any] = lent.get(name, ())
    if within and (own := _lent_within(g, subject).get(name)):
        standing = [*own, *standing]
    changes: list[Change] = []
    staged: list[Staged] = []
    is_staged = name in g.program.staged
    weighing, ceiling = g.weighing, g.ceiling
    try:
        for loan in standing:
            hook, this, bearer, holder = loan
            if is_staged:
                rank = hook.stage and (g.program.loans.ranks.get(hook.stage) or stages.rank_of(g, hook.stage))
                if weighing and stages.is_passed_over(loan, rank, weighing, ceiling):
                    continue
                g.weighing, g.ceiling = (*weighing, loan), rank
            for amount in g.code[hook.routine](g, this, bearer, holder, subject, arguments):
                source = bearer if this.kind_.is_pattern else this
                change = hook.operation, amount, hook.group, source, hook.routine.place
                if hook.stage is None:
                    changes.append(change)
                else:
                    staged.append((hook.stage, None, change))
    except RecursionError as error:
        # Looking for a cycle only once it has shown itself costs nothing when there is none.
        passed = vars(error).setdefault("modified", [])
        if (name, subject, arguments) in passed:
            raise Contradiction("cycle", f"{spaced(name)} is modified by something that depends on it") from None
        passed.append((name, subject, arguments))
        raise
    finally:
        g.weighing, g.ceiling = weighing, ceiling
    for on, given, operation, amount, group, _, stage, stamp in g.effects.get(name, ()):
        if on is subject and (given is None or given == arguments):
            if stage is None:
                if operation == "to":
                    # A step happens at a moment, so the latest one to set the value is the one that stands.
                    changes = [change for change in changes if change[0] != "to"]
                changes.append((operation, amount, group, None, None))
            elif not stages.is_out_of_sight(stages.rank_of(g, stage), ceiling):
                staged.append((stage, stamp, (operation, amount, group, None, None)))
    if staged:
        result = _applied_in_stages(g, name, value, staged, changes)
    else:
        result = _applied(name, value, changes) if changes else value
    if g.trace and (changes or staged):
        g.trace.modified(name, subject, arguments, value, [*(each[2] for each in staged), *changes], result)
    if g.note_read:
        g.note_read(UNTRACKED if within else name)
        g.note_read((subject, name, _EFFECTS))
    return result


def _applied_in_stages(g: Machine, name: str, value: Any, staged: list[Staged], unstaged: list[Change]) -> Any:
    """A `to` that names no stage follows the staged ones that open the order. Other such changes come last."""
    if len(staged) > 1 and {change[0] for _, _, change in staged} != {"by"}:
        staged.sort(key=partial(_order, g))
    sets = [change for change in unstaged if change[0] == "to"] if unstaged else unstaged
    for _, _, change in staged:
        if sets and change[0] != "to":
            value, unstaged, sets = _applied(name, value, sets), [each for each in unstaged if each[0] != "to"], []
        is_sum = change[0] == "by" and type(value) is int
        value = value + change[1] if is_sum else _applied(name, value, [change])
    return _applied(name, value, unstaged) if unstaged else value


def _order(g: Machine, staged: Staged) -> tuple[Any, ...]:
    stage, stamp, change = staged
    return stages.rank_of(g, stage)[1], stages.timestamp(g, stage, change[3]) if stamp is None else stamp


def is_member(g: Machine, item: Any, items: tuple[Any, ...]) -> bool:
    """A modifier looks through one stored list for every value that is read, so a long one is indexed."""
    if items is not g.indexed:
        if len(items) < _WORTH_INDEXING:
            return item in items
        g.indexed, g.index = items, frozenset(items)
    return item in g.index


def _applied(name: str, value: Any, changes: list[Change]) -> Any:
    for change in changes:
        if change[0] != "by" or change[2]:
            return _applied_in_order(name, value, changes)
    for change in changes:
        value = _ADDING.get(type(value), operator.add)(value, change[1])
    return value


def _applied_in_order(name: str, value: Any, changes: list[Change]) -> Any:
    """Set, add, multiply, limit. Of the changes in one group, only the best counts."""
    amounts: dict[str, list[Any]] = {}
    best: dict[tuple[str, str], Any] = {}
    for operation, amount, group, _, _ in changes:
        if group:
            best[operation, group] = max(amount, best.setdefault((operation, group), amount))
        else:
            amounts.setdefault(operation, []).append(amount)
    for (operation, _), amount in best.items():
        amounts.setdefault(operation, []).append(amount)
    if "to" in amounts:
        value = amounts["to"][0]
        if any(other != value for other in amounts["to"]):
            sets = [change for change in changes if change[0] == "to"]
            rivals = [f"{as_text(source)} sets it to {as_text(to)}" for _, to, _, source, _ in sets]
            raise Contradiction(
                "competing-sets",
                f"{spaced(name)} is set two ways: {', and '.join(rivals)}; give one a while, or use by",
                *(change[4] for change in sets),
            )
    for amount in amounts.get("by", ()):
        value = _ADDING.get(type(value), operator.add)(value, amount)
    for amount in amounts.get("without", ()):
        value = tuple([each for each in value if each not in amount])
    for amount in amounts.get("times", ()):
        value = numbers.multiply(value, amount)
    if "to at least" in amounts:
        value = max(value, *amounts["to at least"])
    return min(value, *amounts["to at most"]) if "to at most" in amounts else value


def modify(g: Machine, name: str, *effect: Any) -> None:
    """An effect is (subject, arguments, operation, amount, group, period, stage), and gains a timestamp."""
    stamp = effect[-1] and stages.timestamp(g, effect[-1], None)
    g.effects[name] = (*g.effects.get(name, ()), (*effect, stamp))
    _effects_changed(g, [(name, effect[_SUBJECT])])


def _effects_changed(g: Machine, changes: list[tuple[str, Any]]) -> None:
    g.changed = True
    for name, subject in changes:
        g.worked_out.changed((subject, name, _EFFECTS))
        g.worked_out.changed((name,))
    if g.program.read_by_holding.isdisjoint(name for name, _ in changes):
        _note_touched(g)
    else:
        g.holdings_changed()


def _keep_effects(g: Machine, position: int, unless: Any) -> None:
    ended = [(name, each[_SUBJECT]) for name in g.effects for each in g.effects[name] if each[position] == unless]
    if ended:
        kept = {name: [each for each in effects if each[position] != unless] for name, effects in g.effects.items()}
        g.effects = {name: tuple(effects) for name, effects in kept.items() if effects}
        _effects_changed(g, ended)


def end_effects(g: Machine, subject: Thing) -> None:
    if g.effects:
        _keep_effects(g, _SUBJECT, subject)


def start_period(g: Machine, period: str) -> None:
    g.marks.pop(period, None)
    g.worked_out.forget_if_large()
    if g.effects:
        _keep_effects(g, _PERIOD, period)


def uses(g: Machine, period: str, key: tuple[Any, ...]) -> int:
    return g.marks[period].get(key, 0) if period in g.marks else 0


def use(g: Machine, period: str, key: tuple[Any, ...]) -> None:
    g.marks.setdefault(period, {})[key] = uses(g, period, key) + 1
