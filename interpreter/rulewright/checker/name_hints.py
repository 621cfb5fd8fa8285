"""Hints for a value that names no entry of the kind that is wanted."""

from __future__ import annotations

import re

import attrs

from rulewright.checker.context import Context
from rulewright.checker.field_hints import how_to_hold, of_form, stored_fields
from rulewright.model.kinds import Kind
from rulewright.model.types import Things, noun
from rulewright.support.english import fold, listed, spaced, with_article
from rulewright.support.problems import Mistake, Place, mistake

_MOST_NAMES = 8


def unknown_entry(context: Context, wanted: Things, name: str, place: Place) -> Mistake:
    kinds = sorted(wanted.kinds, key=lambda kind: kind.name)
    names = [entry.name for kind in kinds for entry in kind.entries]
    ways = [p.templates[0].text for kind in kinds for each in kind.family() for p in each.patterns]
    if ways and not names:
        hint = f"write it like this: {sample}" if (sample := _sample(context, kinds[0])) else f"write it as {ways[0]}"
        return mistake("bad-value", place, f'"{name}" cannot be read as {noun(wanted)}', hint)
    error = context.unknown(noun(wanted), name, place, names)
    if not error.problem or error.problem.code != "unknown-name":
        return error
    guess = error.problem.hint
    hint = _several(names, name) or _wording(context, kinds[0], name, place)
    if not hint and len(kinds) == 1 and _is_content(context, kinds[0], place):
        hint = _to_be_written(context, kinds[0], name, place, guess)
    return Mistake(attrs.evolve(error.problem, hint=hint or guess or _one_of(wanted, names, name)))


def _sample(context: Context, kind: Kind) -> str:
    """What the kind's `offer` line gives as an example."""
    found = re.search(r"`([^`]+)`", context.namespace.purpose(kind.place))
    return found[1] if found else ""


def _several(names: list[str], name: str) -> str:
    if not any(re.match(rf"{re.escape(each)}\b.*[A-Za-z]", name) for each in names):
        return ""
    if ", " in name:
        return "only one can be named here"
    if " or " in name:
        return 'a list cannot say "or": part its items with commas, and each of them counts'
    known = [each for each in names if re.search(rf"\b{re.escape(each)}\b", name)]
    return "is a comma missing?" if len(known) > 1 or re.search(r"\d.* [A-Z]", name) else ""


def _wording(context: Context, kind: Kind, name: str, place: Place) -> str:
    """For a sentence that stands where an entry's name should."""
    is_sentence = sum(word.islower() and len(word) > 2 and word != "the" for word in name.split()) > 2
    labels = of_form(stored_fields(context, kind, place), "wording") if is_sentence else []
    return f"for card wording, {how_to_hold(spaced(kind.name), kind, labels[0])}" if labels else ""


def _is_content(context: Context, kind: Kind, place: Place) -> bool:
    """Whether people write its entries as they need them, and do not pick from a fixed few."""
    fields = stored_fields(context, kind, place)
    leads_on = any(kind in each.kinds for each in fields)
    return bool(of_form(fields, "wording") or of_form(fields, "deck") or leads_on)


def _to_be_written(context: Context, kind: Kind, name: str, place: Place, guess: str) -> str:
    rules = context.rules
    writing = f"write it, starting with the line {spaced(kind.name)} {name}: at the left margin"
    the_same = [entry.name for entry in kind.entries if fold(entry.name) == f"the {fold(name)}"]
    if guess := f"did you mean {the_same[0]}?" if the_same else guess:
        return f"{guess} If it is new, {writing}"
    own = [entry.name for entry in kind.entries if rules.pack_of(rules.places[entry]) is rules.pack_of(place)]
    return f"{writing}; so far you have {listed(own)}" if 0 < len(own) <= _MOST_NAMES else writing


def _one_of(wanted: Things, names: list[str], name: str) -> str:
    if 0 < len(names) <= _MOST_NAMES:
        return f"write one of: {', '.join(names)}"
    if name[:1].isupper() or not names:
        lines = sorted(f"{spaced(kind.name)} {name}:" for kind in wanted.kinds)
        return f"declare it: {listed(lines, 'or')}"
    return f"name {with_article(noun(wanted))}, such as {listed(names[:3], 'or')}"


def unlisted_name(context: Context, kind: Kind, name: str, whole: Kind | None) -> str:
    """`whole` is the kind whose pattern has read the name, which may have put it in the wrong slot."""
    fields = whole.own_fields.values() if whole and _sample(context, whole) else ()
    others = [each for field in fields for each in getattr(getattr(field.type, "element", None), "kinds", ())]
    other = next((each for each in others if fold(name) in each.names), None)
    if whole and other:
        return f"it is {with_article(spaced(other.name))}; write the line like this: {_sample(context, whole)}"
    return context.entries.suggestion(kind, name) or f"if it is new, declare it: {kind.name} {name}:"
