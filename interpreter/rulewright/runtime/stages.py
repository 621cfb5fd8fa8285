"""Modifiers that name a stage: what each may see as it is worked out, and the order in which they apply."""

from __future__ import annotations

from typing import Any

from rulewright.model.kinds import Kind
from rulewright.model.values import Entry, Thing
from rulewright.runtime.machine import Machine

Rank = tuple[Kind, int]
# How long a chain of modifiers in one stage may wait on one another. Each link multiplies the work.
_LONGEST_CHAIN = 3


def rank_of(g: Machine, stage: Entry) -> Rank:
    ranks = g.program.loans.ranks
    if stage not in ranks:
        kind = stage.kind_.public
        ranks[stage] = kind, kind.entries.index(stage)
    return ranks[stage]


def is_out_of_sight(g: Machine, rank: Rank) -> bool:
    return g.ceiling is not None and g.ceiling[0] is rank[0] and g.ceiling[1] < rank[1]


def weighed(g: Machine, loan: tuple[Any, ...], subject: Any, arguments: tuple[Any, ...]) -> Any:
    """The amounts of a modifier of a staged value. Its conditions see its whole stage, apart from itself."""
    hook, weighing, ceiling = loan[0], g.weighing, g.ceiling
    rank = hook.stage and (g.program.loans.ranks.get(hook.stage) or rank_of(g, hook.stage))
    if weighing:
        if rank and is_out_of_sight(g, rank):
            return ()
        if loan in weighing or (len(weighing) >= _LONGEST_CHAIN and rank in (None, ceiling)):
            return ()
    g.weighing, g.ceiling = (*weighing, loan), rank
    try:
        return g.code[hook.routine](g, loan[1], loan[2], loan[3], subject, arguments)
    finally:
        g.weighing, g.ceiling = weighing, ceiling


def see_earlier_stages(g: Machine) -> None:
    kind, at = rank_of(g, g.weighing[-1][0].stage)
    g.ceiling = kind, at - 1


def timestamp(g: Machine, stage: Entry, source: Thing | None) -> Any:
    """A step has no source, and is stamped as it is taken."""
    routine = stage.kind_.methods.get("timestamp")
    return g.code[routine](g, stage, source) if routine else 0
