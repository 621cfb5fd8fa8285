"""Rules and `show` lines: both look at a thing and report on it."""

from __future__ import annotations

from rulewright.checker import steps
from rulewright.checker.context import Context
from rulewright.checker.expressions import check, expect, narrowed, over_all
from rulewright.checker.loops import nested
from rulewright.checker.scope import Scope
from rulewright.model import code as c
from rulewright.model.code import MACHINE, NONE, Const, Effect, Local, Routine, Statement, native
from rulewright.model.kinds import Kind, Rule
from rulewright.model.types import TEXT, TRUTH, Things
from rulewright.support.english import capitalised, fold, spaced
from rulewright.support.problems import Mistake
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e


def _scope(context: Context, kind: Kind | None) -> Scope:
    return Scope.of(context, "formula", None if kind is None or kind.name == "game" else kind)


def declare_rule(context: Context, kind: Kind, node: d.Rule) -> None:
    rule_kind = context.rules.kinds["rule"]
    # Rules that share a name are waived together.
    name = node.name or "".join(part if isinstance(part, str) else "…" for part in node.message.parts)
    entry = rule_kind.names.get(fold(name)) or context.entries.declare(rule_kind, name, node.place)

    def build() -> c.Body:
        scope, clauses = over_all(_scope(context, kind), node.binders)
        about = [clause.name for clause in clauses if isinstance(scope.locals[clause.name].type, Things)]
        scope, lets = steps.continued(scope, node.steps)
        if node.condition is None:
            raise Mistake
        message = expect(narrowed(scope, node.condition, False), node.message, TEXT)
        breach = native(
            "breach", MACHINE, Const(entry), message, Local(about[0]) if about else NONE, Const(node.advice)
        )
        test = c.If(node.place, expect(scope, node.condition, TRUTH), [], [c.Yield(node.place, breach)])
        body = nested(node.place, clauses, [*lets, test])
        context.demand(body, Effect.PURE, node.place, "a rule")
        return c.Body(("this",), body, collects=True)

    rule = Rule(entry, node, context.routine(f"{kind.name}: rule {name}", node.place, build))
    kind.own_rules.append(rule)
    context.rules.defined_by[node] = rule


def show_routine(context: Context, kind: Kind | None, node: d.Show) -> Routine:
    def build() -> c.Body:
        scope, clauses = over_all(_scope(context, kind), node.binders)
        word = node.value.field if isinstance(node.value, e.Get) else node.value
        own_label = capitalised(spaced(word.text)) if isinstance(word, e.Word) and not node.binders else ""
        label = expect(scope, node.label, TEXT) if node.label else Const(own_label)
        group = expect(scope, node.group, TEXT) if node.group else Const("")
        inner = narrowed(scope, node.condition) if node.condition else scope
        body: list[Statement] = [c.Yield(node.place, c.Items((group, label, check(inner, node.value).code)))]
        if node.condition:
            body = [c.If(node.place, expect(scope, node.condition, TRUTH), body, [])]
        body = nested(node.place, clauses, body)
        context.demand(body, Effect.PURE, node.place, "a show line")
        return c.Body(("this",), body, collects=True)

    return context.routine(f"{kind.name if kind else 'phase'}: show", node.place, build)
