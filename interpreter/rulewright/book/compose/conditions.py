"""Puts a checked condition into English, as a clause."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulewright.book.compose.clauses import Clause, there
from rulewright.book.compose.inflection import MODALS, is_adjectival, is_countable, is_finite
from rulewright.book.compose.nouns import GAME, YOU, Noun, common, joined
from rulewright.book.compose.resolved import inner
from rulewright.model.types import TRUTH, Many
from rulewright.support.english import listed, spaced, with_article
from rulewright.syntax import expressions as e

if TYPE_CHECKING:
    from rulewright.book.compose.phrasing import Voice

_ORDER = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "and": "or", "or": "and"}
_QUESTION = re.compile(r"(?![A-Z])|(Is|Are|Was|Were|Do|Does|Did|Has|Have|Can|Will|Shall|Would|Any|With|The|An?)\b")
# The built-in functions that give yes or no.
TESTS = ("any", "none", "all", "ask_yes", "in_sight", "has_card_data", "takes_choice", "has_steps")


def all_of(voice: Voice, conditions: Sequence[e.Expression]) -> str:
    def told(condition: e.Expression) -> str:
        is_choice = len(conditions) > 1 and _operator(condition) == "or"
        return f"{'either ' * is_choice}{clause(voice, condition)}"

    return listed(map(told, conditions))


def clause(voice: Voice, node: e.Expression, holds: bool = True) -> Clause:
    node = inner(node)
    match node:
        case e.Unary(operator="not"):
            return clause(voice, node.operand, not holds)
        case e.Binary(operator="and" | "or"):
            left, right = (_side(voice, side, node.operator, holds) for side in (node.left, node.right))
            return left.join(node.operator if holds else _OPPOSITE[node.operator], right)
        case e.Binary(operator="in" | "not in"):
            return _membership(voice, node, holds == (node.operator == "in"))
        case e.Binary(operator="is" | "is not"):
            return _equality(voice, node, holds == (node.operator == "is"))
        case e.Binary() if node.operator in _ORDER:
            left_side, right_side = _compared(voice, node)
            return Clause(
                left_side, "is", f"{_ORDER[node.operator if holds else _OPPOSITE[node.operator]]} {right_side}"
            )
        case e.IsA():
            return Clause(voice.value(node.subject), "is", with_article(spaced(node.kind.text)), holds)
        case e.Conditional():
            then, otherwise = clause(voice, node.then, holds), clause(voice, node.otherwise, holds)
            return then.within("", f" if {clause(voice, node.condition)}, and otherwise {otherwise}")
        case e.Word() if (voice.resolved.field(node) or node.text) in voice.names:
            return Clause(Noun(str(voice.value(node))), "holds", holds=holds)
        case e.Word() if isinstance(value := voice.resolved.constant(node), bool):
            return Clause(Noun("always" if holds == value else "never"))
        case e.Word():
            return _predicate(voice.owner(node), node.text, [], holds)
        case e.Get():
            return _predicate(voice.owner(node), node.field.text, [], holds)
        case e.Call() if voice.resolved.function(node) in TESTS:
            return _test(voice, voice.resolved.function(node), node, holds)
        case e.Call(callee=e.Get(field=word) | (e.Word() as word)) if not voice.resolved.function(node):
            owner, values = voice.owner(node), voice.arguments(node)
            if owner is GAME and values:
                owner, *values = values
            return _predicate(owner, word.text, values, holds)
        case e.Call() | e.Index():
            return Clause(voice.value(node), "holds", holds=holds)
    raise voice.composer.no_sentence(node)


def _operator(node: e.Expression) -> str:
    node = inner(node)
    return node.operator if isinstance(node, e.Binary) else ""


def _side(voice: Voice, side: e.Expression, operator: str, holds: bool) -> Clause:
    told = clause(voice, side, holds)
    return told.within("(", ")") if _operator(side) == _OPPOSITE[operator] else told


def _compared(voice: Voice, node: e.Binary) -> tuple[Noun, Noun]:
    right = voice.value(node.right)
    return voice.subject(node.left) if right.is_figure else voice.value(node.left), right


def _equality(voice: Voice, node: e.Binary, holds: bool) -> Clause:
    left, right = _compared(voice, node)
    if right.is_truth:
        return clause(voice, node.left, holds == right.constant)
    if right.constant is None and (left.owner or left.is_definite) and is_countable(left.nominal):
        some = f"no {left.nominal}" if holds else with_article(left.nominal)
        return Clause(left.owner, "has", some) if left.owner else there(some)
    return Clause(left, "is", str(right), holds)


def _membership(voice: Voice, node: e.Binary, holds: bool) -> Clause:
    if isinstance(choices := inner(node.right), e.ListOf) and choices.items:
        among = joined([voice.value(item) for item in choices.items], "or")
        return Clause(voice.subject(node.left), "is", str(among), holds)
    if isinstance(choices, e.Call) and voice.resolved.function(choices) == "numbers":
        low, high = map(voice.value, choices.arguments)
        return Clause(voice.subject(node.left), "is", f"from {low} to {high}", holds)
    item, among = voice.value(node.left), voice.value(node.right)
    if among.plural and not item.possessive:
        return Clause(among, "includes", str(item), holds)
    return Clause(item, "is", f"{'among' if among.plural else 'in'} {among}", holds)


def _test(voice: Voice, name: str, node: e.Call, holds: bool) -> Clause:
    if name == "has_card_data":
        return there("card data" if holds else "no card data")
    first = node.arguments[0]
    if name == "ask_yes":
        return _answer(voice, first, holds)
    if name == "takes_choice":
        return Clause(voice.value(first), "takes", "a choice", holds)
    if name == "has_steps":
        return Clause(voice.value(first), "has", "rules of its own", holds)
    if name == "in_sight":
        return Clause(
            voice.value(node.arguments[1]), "is", f"{'in' if holds else 'out of'} sight of {voice.value(first)}"
        )
    some = holds == (name != "none")
    of = voice.resolved.type(first)
    if isinstance(of, Many) and of.element == TRUTH:
        return _quantified(voice, inner(first), name == "all", some)
    items = voice.value(first)
    if not items.plural:
        return Clause(items, "is", "empty", not some)
    if items.owner:
        return Clause(items.owner, "has", f"{'any' if some else 'no'} {items.nominal}")
    if items.is_definite:
        return there(f"{'any' if some else 'no'} {items.nominal}", plural=True)
    return there(f"{'any' if some else 'none'} of {items}", plural=True)


def _quantified(voice: Voice, truths: e.Expression, of_all: bool, some: bool) -> Clause:
    amount = ("not all", "each")[some] if of_all else ("none", "any")[some]
    if isinstance(truths, e.Each):
        inside, (first, *others) = voice.over(truths.binders)
        ranges = [f"{amount} {first.words}" if some else f"{amount} of {first.source}"]
        ranges += [f"{'each' if of_all else 'any'} {other.words}" for other in others]
        return clause(inside, truths.element).within(f"for {listed(ranges)}, ")
    match truths:
        case e.Get(subject=things, field=word) if isinstance(voice.resolved.type(things), Many):
            name = word.text
        case _:
            things, name = truths, "holds"
    subject = Noun(f"{amount} of {voice.value(things)}", plural=of_all and not some, qualified=True)
    return _predicate(subject, name, [], True)


def _answer(voice: Voice, question: e.Expression, holds: bool) -> Clause:
    """A question such as "Use the shield?" offers a choice; "Did you win?" asks for a fact."""
    parts = question.parts if isinstance(question, e.Text) else []
    written = "".join(part if isinstance(part, str) else "…" for part in parts)
    if not _QUESTION.match(written) and re.fullmatch(r"[^.:]*\?", written):
        asked = str(voice.value(question))
        return Clause(YOU, "chooses", f"{'' if holds else 'not '}to {asked[0].lower()}{asked[1:-1]}")
    return Clause(common("answer", "the").followed_by(f' to "{voice.value(question)}"'), "is", "yes" if holds else "no")


def _predicate(subject: Noun, name: str, objects: list[Noun], holds: bool) -> Clause:
    """A yes-or-no field or formula, read by how its name begins: is_land, can_block, destroys, doomed."""
    verb, _, rest = spaced(name).partition(" ")
    given = listed(map(str, objects))
    if subject is GAME and verb not in ("is", "has", "can"):
        return Clause(Noun(f'"{spaced(name)}"'), "is", "on" if holds else "off")
    if verb not in MODALS and not is_finite(verb):
        return Clause(subject, "is", f"{spaced(name)} for {given}" if objects else spaced(name), holds)
    if verb == "is" and not objects and not is_adjectival(rest):
        return Clause(subject, "is", with_article(rest), holds)
    return Clause(subject, verb, f"{rest} {given}".strip(), holds)
