"""Puts a `modify` line into English."""

from __future__ import annotations

from fractions import Fraction

from rulewright.book.compose.clauses import Clause
from rulewright.book.compose.composer import escaped
from rulewright.book.compose.nouns import IT, Noun, common
from rulewright.book.compose.phrasing import Voice, each_of, is_field_of_item
from rulewright.model.types import Many
from rulewright.support.english import spaced
from rulewright.syntax import expressions as e
from rulewright.syntax import steps as s

_FACTORS = {2: "doubled", 3: "tripled", Fraction(1, 2): "halved"}


def modifier(voice: Voice, node: s.Modify) -> str:
    inside, ranges = voice.over(node.binders)
    subject, opening = inside.subject(node.target), f"for {each_of(ranges)}, " if ranges else ""
    amount = inside.value(node.amount)
    if isinstance(node.target, e.Get) and is_field_of_item(node.target, node.binders) and not amount.is_truth:
        inside = inside.naming(node.binders[0].name.text, IT)
        amount = inside.value(node.amount)
        subject, opening = common(node.target.field.text, "the").followed_by(f" of {each_of(ranges)}"), ""
    words = f"{opening}{_change(inside, node, subject, amount)}"
    words += f" while {inside.clause(node.condition)}" if node.condition else ""
    words += f" until the end of the {spaced(node.period.text)}" if node.period else ""
    return words + (f" (of all {escaped(node.group.text)}, only the best counts)" if node.group else "")


def _change(voice: Voice, node: s.Modify, subject: Noun, amount: Noun) -> Clause:
    match node.operation:
        case "to" if amount.is_truth:
            return voice.clause(node.target, amount.constant)
        case "to" | "to at least" | "to at most":
            return Clause(subject, "is", f"{node.operation.removeprefix('to')} {amount}".lstrip())
        case "times":
            return Clause(subject, "is", _FACTORS.get(amount.constant, f"multiplied by {amount}"))
        case "by" if isinstance(voice.resolved.type(node.target), Many):
            return Clause(subject, "includes", str(amount))
        case "without":
            return Clause(subject, "is", f"without {amount}")
        case "by":
            way, size = ("lower", amount.magnitude) if amount.magnitude else ("higher", amount)
            return Clause(subject, "is", f"{size} {way}" if size.is_figure else f"{way} by {size}")
    raise voice.composer.no_sentence(node)
