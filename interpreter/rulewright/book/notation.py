"""Expressions and the heads of declarations in the language's own notation, on one line however they were laid out."""

from __future__ import annotations

from rulewright.model.kinds import Field
from rulewright.model.types import noun
from rulewright.model.values import as_text
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e


def binders(nodes: list[e.Binder]) -> list[str]:
    return [f"{binder.name.text} in {notation(binder.source)}" for binder in nodes]


def signature(node: d.Formula | d.Priority) -> str:
    return node.name + (f"({', '.join(each.name for each in node.parameters)})" if node.parameters else "")


def type_of(field: Field) -> str:
    return f"{'holds ' * field.holds}{noun(field.type)}{f' of {field.unit}' * bool(field.unit)}"


def action_head(node: d.Action) -> str:
    words = node.name + (f"({', '.join(binders(node.choices))})" if node.choices else "")
    return words + (f" by {'any ' * node.any_of}{notation(node.actor)}" if node.actor else "")


def notation(node: e.Expression) -> str:
    match node:
        case e.Number():
            return as_text(node.value)
        case e.Dice():
            return f"{node.count}d{node.sides}{node.manner}"
        case e.Text():
            return '"' + "".join(x if isinstance(x, str) else f"{{{notation(x)}}}" for x in node.parts) + '"'
        case e.Symbols() | e.Word() | e.Name():
            return node.text
        case e.Group():
            return f"({notation(node.inner)})"
        case e.ListOf():
            return f"[{', '.join(map(notation, node.items))}]"
        case e.Get():
            return f"{notation(node.subject)}.{node.field.text}"
        case e.Index():
            return f"{notation(node.subject)}[{notation(node.key)}]"
        case e.Call():
            named = [f"{each.name.text}: {notation(each.value)}" for each in node.named]
            return f"{notation(node.callee)}({', '.join([*map(notation, node.arguments), *named])})"
        case e.Unary():
            return f"{node.operator}{' ' * node.operator.isalpha()}{notation(node.operand)}"
        case e.Binary():
            return f"{notation(node.left)} {node.operator} {notation(node.right)}"
        case e.IsA():
            return f"{notation(node.subject)} is a {node.kind.text}"
        case e.Conditional():
            return f"{notation(node.then)} if {notation(node.condition)} else {notation(node.otherwise)}"
        case e.Filter():
            return f"{notation(node.source)} where {notation(node.condition)}"
        case e.Each():
            return " for each ".join([notation(node.element), *binders(node.binders)])
        case e.Roll():
            return f"roll {notation(node.what)}" + (f" by {notation(node.roller)}" if node.roller else "")
        case e.Best():
            return f"best by {notation(node.priority)}"
        case e.Every() | e.New():
            return f"{type(node).__name__.lower()} {node.kind.text}"
    raise TypeError(f"{type(node).__name__} has no notation")
