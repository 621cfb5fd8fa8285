"""A strategy fused with a phase's offers, for games that stand-ins play from end to end.

It gives the same pick as listing every option and then running the strategy, but it looks at an
action only when a line of the strategy reaches it.
"""

from __future__ import annotations

from typing import Any

from rulewright.checker.choosing import CANDIDATES, OPTION, StrategyLine, strategy_lines
from rulewright.checker.context import Context
from rulewright.checker.scope import HOOK_PARAMETERS
from rulewright.model import code as c
from rulewright.model.code import Effect, Routine, Statement
from rulewright.model.effects import parts
from rulewright.model.ruleset import Phase
from rulewright.model.values import Entry


def fused(context: Context, strategy: Entry, phase: Phase) -> Routine | None:
    """A routine that gives the equally good options of the first line that applies, if it is safe to make one."""
    rules = context.rules
    lends_actions = any(action.held for action in rules.actions)
    if rules.automates_players or (
        lends_actions and (phase.offers_held or any(phase.name in action.during for action in rules.actions))
    ):
        return None
    place = phase.node.place
    statements: list[Statement] = [c.Assign(place, name, c.STATE) for name in HOOK_PARAMETERS]
    for line in strategy_lines(context, strategy):
        if rules.effects.of(line.narrowing) != Effect.PURE:
            return None
        for action in phase.actions:
            if action in line.actions:
                statements += _line(line, action.offer.body.statements)
    body = c.Body((), [*statements, c.Return(place, c.Const(()))])
    return Routine(f"{strategy.name} in {phase.name}", place, lambda: body)


def _line(line: StrategyLine, offer: list[Statement]) -> list[Statement]:
    place = line.place
    is_single = not any(isinstance(part, c.ForEach) for part in parts(offer))

    def kept(option: c.Code) -> list[Statement]:
        assert isinstance(option, c.Items)
        more = c.Operation("+", CANDIDATES, c.Items((option,)))
        body: list[Statement] = [
            c.Return(place, c.Items((option,))) if is_single else c.Assign(place, CANDIDATES.name, more)
        ]
        for condition in reversed(line.conditions):
            body = [c.If(place, _on(condition, option), body, [])]
        return body

    def rewritten(statements: list[Statement]) -> list[Statement]:
        result: list[Statement] = []
        for each in statements:
            if isinstance(each, c.Yield):
                result += kept(each.value)
            elif isinstance(each, c.If):
                result.append(each._replace(then=rewritten(each.then), otherwise=[]))
            else:
                result.append(
                    each._replace(body=rewritten(each.body)) if isinstance(each, c.ForEach) else each
                )
        return result

    if is_single and not line.has_later_conditions:
        return rewritten(offer)
    is_single = False
    done = c.If(place, CANDIDATES, [c.Return(place, CANDIDATES)], [])
    return [
        c.Assign(place, CANDIDATES.name, c.Const(())),
        *rewritten(offer),
        *line.narrowing[len(line.conditions) :],
        done,
    ]


def _on(code: Any, option: c.Items) -> Any:
    """A condition about "an option", rewritten to read the offer's own locals."""
    if isinstance(code, c.At) and code.subject is OPTION and isinstance(code.key, c.Const):
        return option.items[code.key.value]
    if isinstance(code, c.Const) or not isinstance(code, tuple):
        return code
    rebuilt = [_on(part, option) for part in code]
    return type(code)(*rebuilt) if hasattr(code, "_fields") else tuple(rebuilt)
