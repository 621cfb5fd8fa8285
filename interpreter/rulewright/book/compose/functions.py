"""The built-in functions in English. In each form, {0} is the first value that it is given."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulewright.book.compose.conditions import TESTS
from rulewright.book.compose.nouns import THEM, Noun, common, joined
from rulewright.model.types import Many
from rulewright.support.english import listed, plural, spaced, with_article
from rulewright.syntax import expressions as e

if TYPE_CHECKING:
    from rulewright.book.compose.phrasing import Voice

# These give their first value in another form, which a reader need not know of.
_UNSPOKEN = ("origin", "flatten", "tally", "signed", "lower_case", "with_own_name", "join", "read", "wording")
# Their second value is the name of a kind.
_OF_A_KIND = ("read", "wording", "printed_in", "ask_name", "ask_names", "ask_deck")
# What follows the first value.
_QUALIFIERS = {
    "round_down": " (rounded down)",
    "round_up": " (rounded up)",
    "round": " (rounded to the nearest whole number)",
    "clamp": " (at least {1}, and at most {2})",
    "raised": " to the power of {1}",
    "reversed": " in reverse order",
    "distinct": " (each counted once)",
    "shuffled": " in random order",
    "ask_choices": " with its choices made",
}
# A noun that takes "the", and what follows it.
_DEFINITE = {
    "abs": ("size", " of {0}"),
    "remainder": ("remainder", " of {0} divided by {1}"),
    "chance_above": ("chance", " that {0} rolls more than {1}"),
    "sum": ("total", " of {0}"),
    "top": ("top", " {1} of {0}"),
    "after": ("next", " of {1} after {0}"),
    "before": ("one", " of {1} before {0}"),
    "position": ("place", " of {0} among {1}"),
    "numbers": ("numbers", " from {0} to {1}"),
    "broken_rules": ("rules", " that {0} breaks"),
    "printed_in": ("cards", " printed in {0}"),
    "rows": ("rows", " of {0}"),
    "prose": ("description", " of {0}"),
    "slots_of": ("parts", " of {0}"),
    "text_cells": ("words", " of {0}"),
    "unread": ("unread lines", " of {0}"),
    "spaces": ("spaces", " of {0}"),
    "borders": ("borders", " of {0}"),
    "space_at": ("space", " {1}"),
    "border_between": ("border", " between {0} and {1}"),
    "distance": ("distance", " from {0} to {1}"),
    "neighbours": ("spaces", " next to {0}"),
    "reachable": ("spaces", " within {1} steps of {0}"),
    "path": ("shortest way", " from {0} to {1}"),
}
_OTHERS = {
    "dice": "{0} dice of the size {1}",
    "random": "one of {0} at random",
    "skip": "all but the first {1} of {0}",
    "shared": "what {0} and {1} have in common",
    "repeated": "{1} of {0}",
    "roll_different": "{1} different results from {0}",
    "ask_one": "a chosen one of {1}",
    "ask_several": "any chosen from {1}",
    "ask_number": "a number of your choice",
    "ask_text": "words of your choice",
    "ask_names": "any that you name",
    "ask_deck": "a deck of your choice",
}


def with_details(voice: Voice, made: Noun, node: e.Call) -> Noun:
    details = listed(f"{spaced(each.name.text)} {voice.value(each.value)}" for each in node.named)
    return made.followed_by(f" with {details}") if details else made


def value(voice: Voice, name: str, node: e.Call) -> Noun:
    if name in TESTS:
        return voice.whether(node)
    if name == "imported" and isinstance(kind := node.arguments[0], e.Word):
        return Noun(f"all real {plural(spaced(kind.text))}", plural=True)
    values = [voice.value(each) for each in node.arguments[: 1 if name in _OF_A_KIND else None]]
    first = values[0]
    match name:
        case _ if name in _UNSPOKEN or (name == "distinct" and voice.in_range):
            return first
        case "min" | "max":
            pair, many = ("lesser", "lowest") if name == "min" else ("greater", "highest")
            return common(pair if len(values) == 2 else many, "the").followed_by(f" of {joined(values)}")
        case "first" | "last":
            return first.one(name)
        case "count":
            return common("number", "the").followed_by(
                f" of {first.nominal if first.is_definite and first.plural else first}"
            )
        case "after" if values[1].is_players and first is THEM:
            return common("next player", "the")
        case "after" | "before" if values[1].is_players:
            return common("player", "the").followed_by(f" {name} {first}")
        case "starting_with":
            return values[1].followed_by(f", starting with {first}")
        case "counted":
            is_one = first.constant == 1
            return Noun(f"{first} {values[1] if is_one else plural(str(values[1]))}", plural=not is_one)
        case "highest" | "lowest" | "sorted":
            key = voice.key(node.named[0].value) if node.named else "value"
            if name == "sorted":
                return first.followed_by(f" in order of {key}")
            return first.one().followed_by(f" with the {name} {key}")
        case "copy":
            return with_details(voice, common("copy", "a").followed_by(f" of {first}"), node)
        case "ask_name" if isinstance(kind := node.arguments[1], e.Word):
            return Noun(f"{with_article(spaced(kind.text))} of your choice", qualified=True)
        case _ if name in _QUALIFIERS:
            return first.followed_by(_QUALIFIERS[name].format(*values))
        case _ if name in _DEFINITE:
            head, rest = _DEFINITE[name]
            return common(head, "the").followed_by(rest.format(*values))
        case _ if name in _OTHERS:
            is_several = name != "shared" and isinstance(voice.resolved.type(node), Many)
            return Noun(_OTHERS[name].format(*values), plural=is_several, qualified=True)
    raise voice.composer.no_sentence(node)
