"""Who can take an action, and what they choose."""

from rulewright.checker.context import Context
from rulewright.checker.expressions import check, over_all
from rulewright.checker.scope import Scope, coerce
from rulewright.model import code as c
from rulewright.model.code import NONE, Clause, Code, Local
from rulewright.model.kinds import Action
from rulewright.model.types import Many, Type, fits
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e


def bound(context: Context, action: Action) -> tuple[Scope, list[Clause]]:
    """The scope with the actor and the choices, and the loops that range over them."""
    node = action.node
    assert isinstance(node, d.Action)
    scope = Scope.of_hook(context, "action", context.hosts[action])
    player = context.builtin("player")
    actors: Code = c.Items((NONE,))
    if node.any_of and isinstance(node.actor, e.Word) and node.actor.text == "player":
        actors = c.Attribute(c.STATE, "players")
    elif node.actor:
        value = check(scope, node.actor, player)
        actors = coerce(value, Many(player), node.actor.place)
    elif "holder" in scope.locals and fits(scope.locals["holder"].type, player):
        actors = c.Items((Local("holder"),))
    scope, clauses = over_all(scope.bind("actor", player), node.choices)
    return scope, [Clause("actor", actors), *clauses]


def choice_types(context: Context, action: Action) -> dict[str, Type]:
    scope, clauses = bound(context, action)
    return {clause.name: scope.locals[clause.name].type for clause in clauses[1:]}
