"""A budget brings two formulas and a rule, which are written out here in the language itself."""

from __future__ import annotations

from functools import partial

from rulewright.checker import constraints, formulas
from rulewright.checker.context import Context
from rulewright.model.kinds import Kind
from rulewright.model.types import Many, Things
from rulewright.support.english import spaced
from rulewright.support.problems import Place, did_you_mean, mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e


def purchases(kind: Kind, unit: str) -> dict[str, str]:
    """The kind's tallies whose items have a price in this unit, with the name of that price's field."""
    found: dict[str, str] = {}
    for each in reversed(kind.lineage):
        for name, field in each.own_fields.items():
            of = field.type if name == field.name and not field.formula else None
            if isinstance(of, Many) and of.form == "tally" and isinstance(of.element, Things):
                lineage = [ancestor for item in of.element.kinds for ancestor in item.lineage]
                prices = [price.name for item in lineage for price in item.own_fields.values() if price.unit == unit]
                found |= {name: prices[0]} if prices else {}
    return found


def _restriction(budget: d.Formula) -> tuple[str, str] | None:
    """The budget that it adds to and the one field that it pays for, from `spent as points on skills`."""
    words = next((note.text.split() for note in budget.notes if note.text.startswith("spent as")), None)
    return (words[2], words[4]) if words else None


class _Writer:
    """Builds expression nodes that all stand at the budget's own line."""

    def __init__(self, place: Place) -> None:
        self.place = place

    def own(self, name: str) -> e.Expression:
        return e.Get(self.place, e.Word(self.place, "this"), e.Word(self.place, name))

    def call(self, name: str, *arguments: e.Expression) -> e.Expression:
        return e.Call(self.place, e.Word(self.place, name), list(arguments), [])

    def total(self, first: e.Expression, operator: str, *others: e.Expression) -> e.Expression:
        for other in others:
            first = e.Binary(self.place, operator, first, other)
        return first

    def spent(self, field: str, price: str) -> e.Expression:
        item = e.Word(self.place, "bought")
        cost = self.total(
            e.Get(self.place, item, e.Word(self.place, price)),
            "*",
            e.Index(self.place, self.own(field), item),
        )
        return self.call("sum", e.Each(self.place, cost, [e.Binder(self.place, item, self.own(field))]))


def declare_budgets(context: Context, kind: Kind, budgets: list[d.Formula]) -> None:
    for budget in budgets:
        context.attempt(partial(_declare, context, kind, budget, budgets), None)


def _declare(context: Context, kind: Kind, budget: d.Formula, budgets: list[d.Formula]) -> None:
    write, name = _Writer(budget.place), budget.name
    unit, only = _restriction(budget) or (name, "")
    bought = purchases(kind, unit)
    if not bought or (only and only not in bought):
        hint = did_you_mean(only, bought, f"give the things it buys a field such as cost: number of {unit}")
        context.unreadable.update((f"{name}_spent", f"{name}_left"))
        raise mistake("type", budget.place, f"nothing that {kind.name} keeps a tally of is paid for in {unit}", hint)
    # What a restricted budget covers is not charged to the general one.
    covered = [write.own(f"{other.name}_spent") for other in budgets if (_restriction(other) or [""])[0] == name]
    spent = write.total(
        write.total(e.Number(budget.place, 0), "+", *(write.spent(*pair) for pair in bought.items())),
        "-",
        *covered,
    )
    if only:
        spent = write.call("min", write.own(name), write.spent(only, bought[only]))
    left = write.total(write.own(name), "-", write.own(f"{name}_spent"))
    for suffix, value in (("spent", spent), ("left", left)):
        formulas.declare_formula(context, kind, d.Formula(budget.place, f"{name}_{suffix}", [], None, value, []))
    if not only:
        parts: list[str | e.Expression] = [write.own("name"), " spends ", write.own(f"{name}_spent")]
        message = e.Text(budget.place, [*parts, f" {spaced(name)}, and has only ", write.own(name)])
        rule = d.Rule(budget.place, f"{spaced(name).title()} Budget", message, [])
        rule.condition = write.total(write.own(f"{name}_left"), ">=", e.Number(budget.place, 0))
        constraints.declare_rule(context, kind, rule)
