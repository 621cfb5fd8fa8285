"""A pending question as players and programs see it, and their answers turned back into values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, cast

import attrs

from rulewright.model.dice import Number, Term
from rulewright.model.kinds import Kind
from rulewright.model.values import Thing, as_json, as_text, number_in
from rulewright.runtime.asking import AnswerError, Pending, allows
from rulewright.runtime.machine import Machine
from rulewright.runtime.phases import ACTOR, label_of
from rulewright.runtime.typed_names import all_named, check_after_count, named, refuse_count_or_cost
from rulewright.support.english import capitalised, fold
from rulewright.support.problems import Place, Problem, did_you_mean

# A number question lists its answers as options when there are no more than this.
_LISTED_NUMBERS = 1000


@attrs.frozen
class Option:
    """`key` names the option in a save. `seat` is who may take it, from 1, or None for the whole table."""

    key: str
    label: str
    seat: int | None = None
    weight: Fraction | None = None


@attrs.frozen
class Question:
    """`minimum` and `maximum` bound a number, a roll, or how many options are taken."""

    kind: Literal["one", "several", "number", "text", "dice"]
    prompt: str
    options: tuple[Option, ...]
    seat: int | None = None
    minimum: int | Fraction | None = None
    maximum: int | Fraction | None = None


Answer = Option | str | int | Fraction | Sequence[Option | str]


def _seat(player: Thing | None) -> int | None:
    return None if player is None else cast("int | None", player.seat)


def _action_key(option: tuple[Any, ...]) -> str:
    action, choices = option[0], ", ".join(map(as_text, option[ACTOR + 1 :]))
    shared = getattr(action.node, "any_of", False) or action.held
    seat = _seat(option[ACTOR]) if shared else None
    return str(action.name) + (f"({choices})" if choices else "") + (f" @{seat}" if seat else "")


def keys_of(pending: Pending) -> list[str]:
    """Keys say what an option is, not where it stands. Only options that read alike are numbered."""
    seen: Counter[str] = Counter()
    keys = []
    for value in pending.values:
        key = _action_key(value) if pending.phase else as_text(value)
        seen[key] += 1
        keys.append(key if seen[key] == 1 else f"{key} #{seen[key]}")
    return keys


def _options(g: Machine, pending: Pending) -> list[Option]:
    seat = _seat(pending.who)
    if pending.phase:
        pairs = zip(keys_of(pending), pending.values, strict=True)
        return [Option(key, label_of(g, option), _seat(option[ACTOR])) for key, option in pairs]
    if pending.form in ("one", "several"):
        triples = zip(keys_of(pending), pending.values, pending.labels, strict=True)
        return [
            Option(
                key,
                label or (as_text(value) if isinstance(value, Thing) else capitalised(as_text(value))),
                seat,
            )
            for key, value, label in triples
        ]
    low, high = pending.at_least, pending.at_most
    term = Term(*pending.dice)
    if pending.form == "dice" and (term.effort // 100 if term.manner else term.highest) <= 100 * _LISTED_NUMBERS:
        out_of = term.out_of
        return [Option(str(total), str(total), seat, Fraction(ways, out_of)) for total, ways in term.ways.items()]
    if low is not None and high is not None and high - low < _LISTED_NUMBERS:
        return [Option(as_text(low + n), as_text(low + n), seat) for n in range(int(high - low) + 1)]
    suggested = [
        journal_form(pending, value) for value in (pending.stand_in, pending.default) if allows(pending, value)
    ]
    if pending.form != "text":
        suggested = suggested or [next(bound for bound in (low, high, 0) if bound is not None)]
    elif not (suggested or pending.is_deck or pending.is_list):
        suggested = ['"Unnamed"' if pending.names else "Unnamed"]
    # An empty answer declines, or gives no decklist.
    suggested += [""] if pending.decline or pending.is_deck or pending.is_list else []
    return [Option(str(each), str(each) or pending.decline or "None", seat) for each in dict.fromkeys(suggested)]


def question_of(g: Machine, pending: Pending) -> Question:
    options = _options(g, pending)
    prompt, seats = pending.prompt, {option.seat for option in options}
    if pending.phase:
        prompt = g.code[pending.phase.prompt](g) if pending.phase.prompt else pending.phase.name
    seat = seats.pop() if len(seats) == 1 else None
    return Question(cast("Any", pending.form), prompt, tuple(options), seat, pending.at_least, pending.at_most)


def journal_form(pending: Pending, value: Any) -> Any:
    """An answer as a save keeps it, and as `value_of` reads it back."""
    if pending.form in ("one", "several"):
        left = dict(zip(keys_of(pending), pending.values, strict=True))
        keys = []
        for each in value if pending.form == "several" else (value,):
            keys.append(next(key for key, offered in left.items() if offered == each))
            del left[keys[-1]]
        return keys if pending.form == "several" else keys[0]
    if pending.is_deck:
        # A list that was typed is kept as typed, with its sections, sets and tags.
        return value if isinstance(value, str) else "\n".join(f"{line.count} {line.card.name}" for line in value)
    if pending.is_list:
        return "; ".join(map(_as_typed, value))
    if pending.names:
        return "" if value is None else _as_typed(value)
    return as_json(value)


def _as_typed(thing: Thing) -> str:
    return str(thing.name) if getattr(thing, "known", True) else f'"{thing.name}"'


def _chosen(pending: Pending, given: object) -> int:
    key = given.key if isinstance(given, Option) else as_text(given)
    keys = keys_of(pending)
    if key in keys:
        return keys.index(key)
    labels = pending.labels or (None,) * len(keys)
    matching = [at for at, each in enumerate(keys) if fold(key) in (fold(each), fold(labels[at] or each))]
    if not matching:
        raise AnswerError(
            f'"{key}" is not one of the options; {did_you_mean(key, keys, "they are " + ", ".join(keys[:12]))}'
        )
    return matching[0]


def _bounds(pending: Pending) -> str:
    low, high = (None if bound is None else as_text(bound) for bound in (pending.at_least, pending.at_most))
    if low and high:
        return f"exactly {low}" if low == high else f"from {low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else ""


def value_of(g: Machine, pending: Pending, given: object) -> Any:
    if pending.form == "one":
        return pending.values[_chosen(pending, given)]
    if pending.form == "several":
        places = [_chosen(pending, each) for each in (given if isinstance(given, list | tuple) else [given])]
        values = tuple(pending.values[at] for at in places)
        if len(set(places)) < len(places) or not allows(pending, values):
            raise AnswerError(f"Choose {_bounds(pending)} of these, each once.")
        return values
    text = given.key if isinstance(given, Option) else as_text(given)
    if pending.form == "text":
        return _from_text(g, pending, text.strip())
    number: Number | None = number_in(text)
    is_whole = number is not None and (number.denominator == 1 or (pending.at_least or 0).denominator != 1)
    if not is_whole or not allows(pending, number):
        raise AnswerError(f"Give a whole number {_bounds(pending)}".strip() + ".")
    return number


def value_as_typed(g: Machine, pending: Pending, given: object) -> Any:
    """For a person's answer. A name after a count is checked too, as a journal's may not have been."""
    value = value_of(g, pending, given)
    if pending.names and not pending.is_deck and value:
        if not pending.is_list:
            refuse_count_or_cost(g, pending.names, as_text(given).strip())
        for thing in value if pending.is_list else [value]:
            check_after_count(g, pending.names, thing.name)
    return value


def _decklist(g: Machine, listing: Kind, text: str) -> tuple[tuple[Thing, ...], list[Problem]]:
    problems: list[Problem] = []
    places = [Place("", number) for number in range(1, text.count("\n") + 2)]
    return g.program.entries.listings(text, listing, places, problems.append) if text else (), problems


def warnings_about(g: Machine, pending: Pending, given: object) -> list[str]:
    """What was doubtful in a decklist that was taken."""
    problems = _decklist(g, pending.names, as_text(given).strip())[1] if pending.is_deck and pending.names else []
    return [
        f"Warning: line {each.place.line} of the decklist: {each.message}"
        for each in problems
        if each.code == "bad-decklist"
    ]


def _from_text(g: Machine, pending: Pending, text: str) -> Any:
    if pending.is_deck and pending.names:
        listings, problems = _decklist(g, pending.names, text)
        if errors := [problem.as_json()["message"] for problem in problems if problem.severity == "error"]:
            raise AnswerError("\n".join(capitalised(str(error)) for error in errors))
        return listings
    if pending.is_list and pending.names:
        return all_named(g, pending.names, text)
    if not text and not (pending.decline or pending.default == ""):
        raise AnswerError("Type an answer.")
    if pending.names is None:
        return text
    return named(g, pending.names, text) if text else None
