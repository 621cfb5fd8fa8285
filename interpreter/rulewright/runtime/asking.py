"""The one question that a paused game holds, and how a stand-in answers it."""

from __future__ import annotations

from typing import Any, ClassVar

import attrs

from rulewright.model.dice import Number, Term
from rulewright.model.kinds import Kind
from rulewright.model.ruleset import Phase
from rulewright.model.types import NUMBER, TRUTH, Things, Type, noun
from rulewright.model.values import Entry, RuleFailure, Thing, as_text
from rulewright.runtime import lists
from rulewright.runtime.chance import Whim
from rulewright.runtime.machine import PAUSED, Machine
from rulewright.support import limits
from rulewright.support.errors import RulewrightError

UNSET: Any = object()
_FORMS = {"ask_one": "one", "ask_yes": "one", "ask_several": "several", "ask_number": "number"}


class AnswerError(RulewrightError):
    """The answer does not fit the question. The game is as it was."""


@attrs.define
class Pending:
    """`form` is "one", "several", "number", "text" or "dice". With a phase, its values are action options."""

    holds_values: ClassVar[bool] = True

    form: str
    prompt: str = ""
    values: tuple[Any, ...] = ()
    labels: tuple[str | None, ...] = ()
    who: Thing | None = None
    at_least: Number | None = None
    at_most: Number | None = None
    default: Any = UNSET
    stand_in: Any = UNSET
    phase: Phase | None = None
    # The kind that a text answer names, or is a decklist of.
    names: Kind | None = None
    is_deck: bool = False
    decline: str = ""
    # An example need not answer it.
    incidental: bool = False
    # A Term's fields. Plain dice have only the first two, as the first saves kept them.
    dice: tuple[Any, ...] = (0, 0)
    # A text answer names any number of things.
    is_list: bool = False
    # With this, a table takes the default without asking, and offers these words as a button that goes back.
    passing: str = ""
    about: tuple[Any, ...] = ()
    # The default for people, where a script keeps another.
    recommended: Any = UNSET

    def for_people(self) -> Pending:
        return attrs.evolve(self, default=self.recommended) if allows(self, self.recommended) else self


def pose(g: Machine, pending: Pending) -> Any:
    if g.stand_in is not None:
        reply = g.stand_in(g, pending)
        if reply is not PAUSED:
            g.answers += 1
            g.fuel = limits.STEPS_PER_ANSWER
            return reply
    g.pending = pending
    return PAUSED


def ask(g: Machine, function: str, given: tuple[tuple[str, Any], ...]) -> Any:
    parts = dict(given)
    options = parts.pop("options", ((True, None), (False, None)) if function == "ask_yes" else ())
    if parts.get("decline") and options:
        options += ((None, parts["decline"]),)
    pending = Pending(_FORMS.get(function, "text"), **parts)
    pending.is_deck, pending.is_list = function == "ask_deck", function == "ask_names"
    pending.values, pending.labels = (
        tuple([value for value, _ in options]),
        tuple([label for _, label in options]),
    )
    if pending.form == "several":
        pending.at_most = min(len(options), len(options) if pending.at_most is None else max(pending.at_most, 0))
        pending.at_least = max(min(pending.at_least or 0, pending.at_most), 0)
    if function == "ask_one" and not options:
        return None
    if pending.form == "several" and not pending.at_most:
        return ()
    if pending.at_least is not None and pending.at_most is not None and pending.at_least > pending.at_most:
        raise RuleFailure(f"no number is at least {as_text(pending.at_least)} and at most {as_text(pending.at_most)}")
    if pending.who is not None and pending.who.strategy is not None:
        return unaided(g, pending)
    return pose(g, pending)


def takes_choice(entry: Thing | None) -> bool:
    return (
        isinstance(entry, Entry) and entry.origin_ is entry and bool(entry.kind_.choices) and not entry.kind_.is_pattern
    )


def ask_choices(
    g: Machine, entry: Entry, who: Thing | None, chosen: tuple[Any, ...] = (), pc: int = 0, reply: Any = None
) -> Any:
    if not takes_choice(entry):
        return entry
    chosen += (reply,) if pc else ()
    for field in entry.kind_.choices[len(chosen) :]:
        given: dict[str, Any] = {"prompt": f"{entry.name}: which {noun(field.type)}?", "who": who}
        functions: dict[Type, str] = {NUMBER: "ask_number", TRUTH: "ask_yes"}
        function = functions.get(field.type, "ask_text")
        if isinstance(field.type, Things):
            kind = min(field.type.kinds, key=lambda kind: kind.name)
            is_listed = kind.entries and not (kind.patterns or kind.has_note("open") or kind.source)
            function = "ask_one" if is_listed else "ask_name"
            given |= {"options": tuple((each, None) for each in kind.entries)} if is_listed else {"names": kind}
        reply = ask(g, function, tuple(given.items()))
        if reply is PAUSED:
            g.frames.append((ask_choices, 1, {"entry": entry, "who": who, "chosen": chosen}))
            return PAUSED
        chosen += (reply,)
    return g.program.entries.with_choices(entry, chosen)


def allows(pending: Pending, value: Any) -> bool:
    if pending.form == "one":
        return value in pending.values
    if pending.form == "text":
        return value is not UNSET and (value is not None or bool(pending.decline))
    if value is UNSET or value is None:
        return False
    if pending.form == "several" and len(lists.minus(pending.values, value)) + len(value) != len(pending.values):
        return False
    size = len(value) if pending.form == "several" else value
    return (pending.at_least is None or size >= pending.at_least) and (
        pending.at_most is None or size <= pending.at_most
    )


def unaided(g: Machine, pending: Pending) -> Any:
    """The answer that the rules suggest, or else one at random."""
    for suggested in (pending.stand_in, pending.default):
        if allows(pending, suggested):
            return suggested
    if pending.form == "one":
        return lists.random(g, pending.values)
    if pending.form == "dice":
        return Term(*pending.dice).total(lambda: g.chance.pick(pending.dice[1]) + 1)
    if pending.form == "text":
        return _made_up(g, pending)
    low = pending.at_least if pending.at_least is not None else min(0, pending.at_most or 0)
    high = pending.at_most if pending.at_most is not None else low + 10
    amount = low + g.chance.pick(int(high - low) + 1)
    return amount if pending.form == "number" else lists.top(lists.shuffled(g, pending.values), amount)


def _made_up(g: Machine, pending: Pending) -> Any:
    kind, name = pending.names, f"Unnamed {g.answers + 1}"
    if pending.is_deck or pending.is_list:
        return ()
    if kind is None:
        return name
    if pending.decline:
        return None
    return lists.random(g, kind.entries) or g.program.entries.unlisted(kind, name)


def bot_answer(g: Machine, pending: Pending, strategy: Entry | None) -> Any:
    """A stand-in's own randomness is kept apart from the game's, so the dice fall the same whoever answers."""
    chance, reason, g.chance = g.chance, g.reason, Whim(g.chance.seed, g.answers)
    try:
        if pending.phase is not None and strategy is not None:
            option = g.code[g.rules.strategies[strategy]](g, pending.values)
            if option is not None:
                return option
        return unaided(g, pending)
    finally:
        g.chance, g.reason = chance, reason
