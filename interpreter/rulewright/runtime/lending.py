"""What held things lend: finding their modifiers, triggers and actions, and applying the modifiers."""

from __future__ import annotations

from typing import Any

from rulewright.model.kinds import Modifier, Trigger
from rulewright.model.values import RuleFailure, Tally, Thing, Wording, Zone, as_text
from rulewright.runtime import lists
from rulewright.runtime.machine import Lent, Machine
from rulewright.support.english import spaced
from rulewright.support.problems import Place

ACTIONS = "the held actions"
# Operation, amount, group, what lent it, and where that is written.
Change = tuple[str, Any, str, Any, Any]


class Contradiction(RuleFailure):
    """Modifiers that depend on themselves, or set one value two ways."""

    def __init__(self, code: str, message: str, *places: Place) -> None:
        super().__init__(message)
        self.code = code
        self.places = places


class _BeingBuilt(dict[Any, Any]):
    def get(self, key: Any, default: Any = None) -> Any:
        raise Contradiction("cycle", f"what is held depends on {spaced(str(key))}, which what is held can modify")


def _derived(g: Machine, thing: Thing, name: str) -> Any:
    if (thing, name) not in g.derived:
        g.derived[thing, name] = g.code[thing.kind_.methods[name]](g, thing)
    return g.derived[thing, name]


def _held_by(g: Machine, thing: Thing) -> list[Thing]:
    held: list[Thing] = []
    for field in thing.kind_.holding:
        value = _derived(g, thing, field.name) if field.formula else getattr(thing, field.name)
        if isinstance(value, Thing):
            held.append(value)
        elif isinstance(value, Tally):
            held += [each for each, count in value.counts.items() for _ in range(int(count))]
        elif value is not None:
            held += value.items if isinstance(value, Zone) else value
    return held


def _collect(g: Machine, thing: Thing, bearer: Thing, holder: Thing, index: Lent, inward: bool) -> None:
    kind = thing.kind_
    if holder is g.state and g.rules.kinds["player"] in kind.lineage:
        holder = thing
    for hook in kind.hooks:
        if isinstance(hook, Modifier):
            if (hook.within is not None) == inward:
                index.setdefault(hook.target, []).append((hook, thing, bearer, holder))
        elif not inward:
            key = hook.event if isinstance(hook, Trigger) else ACTIONS
            index.setdefault(key, []).append((hook, thing, bearer, holder))
    if kind.holding:
        held = _held_by(g, thing)
        if thing is g.state:
            # What the game itself holds comes before the players.
            seated = len(thing.players)
            held = held[seated:] + held[:seated]
        for each in held:
            _collect(g, each, bearer if kind.is_pattern else thing, holder, index, inward)


def lends_anything(g: Machine, thing: Thing) -> bool:
    """Whether holding it could make any difference. A wording never changes, so it remembers its answer."""
    if thing.kind_.hooks:
        return True
    for field in thing.kind_.holding:
        value = None if field.formula else getattr(thing, field.name)
        if type(value) is Wording:
            if value.lends is None:
                value.lends = any(lends_anything(g, each) for each in value)
            if value.lends:
                return True
        elif field.formula or value:
            return any(lends_anything(g, each) for each in _held_by(g, thing))
    return False


def lent_to_game(g: Machine) -> Lent:
    if g.lent is None:
        index: Lent = {}
        g.lent = _BeingBuilt()
        try:
            _collect(g, g.state, g.state, g.state, index, inward=False)
        finally:
            g.lent = None
        g.lent = index
        _note_touched(g)
    return g.lent


def _note_touched(g: Machine) -> None:
    g.recent = None
    if type(g.lent) is dict:
        g.touched = {*g.lent, *g.effects}


def _lent_within(g: Machine, thing: Thing) -> Lent:
    if thing not in g.own:
        index: Lent = {}
        g.own[thing] = _BeingBuilt()
        try:
            _collect(g, thing, thing, thing, index, inward=True)
        finally:
            del g.own[thing]
        g.own[thing] = index
    return g.own[thing]


def modified(
    g: Machine, name: str, subject: Any, arguments: tuple[Any, ...], value: Any, within: bool, outside: bool
) -> Any:
    standing = (g.lent if g.lent is not None else lent_to_game(g)).get(name) if outside else None
    if within and (own := _lent_within(g, subject).get(name)):
        standing = [*own, *standing] if standing else own
    timed = g.effects.get(name)
    if not standing and not timed:
        return value
    key = name, subject, arguments
    if g.recent and key in g.recent:
        return g.recent[key]
    changes: list[Change] = []
    if standing:
        if key in g.modifying:
            raise Contradiction("cycle", f"{spaced(name)} is modified by something that depends on it")
        g.modifying.add(key)
        try:
            for hook, this, bearer, holder in standing:
                for amount in g.code[hook.routine](g, this, bearer, holder, subject, arguments):
                    changes.append(
                        (
                            hook.operation,
                            amount,
                            hook.group,
                            bearer if this.kind_.is_pattern else this,
                            hook.routine.place,
                        )
                    )
        finally:
            g.modifying.discard(key)
    for on, given, operation, amount, group, _ in timed or ():
        if on is subject and (given is None or given == arguments):
            if operation == "to":
                # A step happens at a moment, so the latest one to set the value is the one that stands.
                changes = [change for change in changes if change[0] != "to"]
            changes.append((operation, amount, group, None, None))
    result = _applied(name, value, changes) if changes else value
    if g.fused is not None:
        g.recent = g.recent or {}
        g.recent[key] = result
    if g.trace and changes:
        g.trace.modified(name, subject, arguments, value, changes, result)
    return result


def _applied(name: str, value: Any, changes: list[Change]) -> Any:
    """Set, add, multiply, limit: in that order. Of the changes in one group, only the best counts."""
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
    is_list = isinstance(value, tuple | Tally)
    for amount in amounts.get("by", ()):
        value = lists.plus(value, amount) if is_list else value + amount
    for amount in amounts.get("without", ()):
        value = lists.without(value, amount)
    for amount in amounts.get("times", ()):
        value *= amount
    if "to at least" in amounts:
        value = max(value, *amounts["to at least"])
    return min(value, *amounts["to at most"]) if "to at most" in amounts else value


def modify(g: Machine, name: str, *effect: Any) -> None:
    """An effect is (subject, arguments, operation, amount, group, period)."""
    g.effects[name] = (*g.effects.get(name, ()), effect)
    g.derived.clear()
    _note_touched(g)


def _keep_effects(g: Machine, position: int, unless: Any) -> None:
    kept = {name: tuple([each for each in effects if each[position] != unless]) for name, effects in g.effects.items()}
    g.effects = {name: effects for name, effects in kept.items() if effects}
    g.derived.clear()
    _note_touched(g)


def end_effects(g: Machine, subject: Thing) -> None:
    if g.effects:
        _keep_effects(g, 0, subject)


def start_period(g: Machine, period: str) -> None:
    g.marks.pop(period, None)
    if g.effects:
        _keep_effects(g, -1, period)


def uses(g: Machine, period: str, key: tuple[Any, ...]) -> int:
    return g.marks[period].get(key, 0) if period in g.marks else 0


def use(g: Machine, period: str, key: tuple[Any, ...]) -> None:
    g.marks.setdefault(period, {})[key] = uses(g, period, key) + 1
