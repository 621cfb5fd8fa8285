"""The loops and tests that a run of `for each` clauses comes to."""

from collections.abc import Sequence

from rulewright.model import code as c
from rulewright.model.code import NONE, Clause, Statement
from rulewright.support.problems import Place


def nested(place: Place, clauses: Sequence[Clause], body: list[Statement]) -> list[Statement]:
    for clause in reversed(clauses):
        for condition in reversed(clause.conditions):
            body = [c.If(place, condition, body, [])]
        match clause.source:
            case c.Items(items=(only,)):
                body = [c.Assign(place, clause.name, only), *body]
            case c.Native(name="as_list", arguments=(only,)):
                is_there = c.Not(c.Operation("is", c.Local(clause.name), NONE))
                body = [c.Assign(place, clause.name, only), c.If(place, is_there, body, [])]
            case source:
                body = [c.ForEach(place, clause.name, source, body)]
    return body
