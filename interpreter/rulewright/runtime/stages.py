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


def is_out_of_sight(rank: Rank, ceiling: Rank | None) -> bool:
    return ceiling is not None and ceiling[0] is rank[0] and ceiling[1] < rank[1]


def is_passed_over(loan: tuple[Any, ...], rank: Rank | None, weighing: tuple[Any, ...], ceiling: Rank | None) -> bool:
    """The conditions of a modifier that is being weighed see its whole stage, apart from itself."""
    if rank and is_out_of_sight(rank, ceiling):
        return True
    return loan in weighing or (len(weighing) >= _LONGEST_CHAIN and rank in (None, ceiling))


def see_earlier_stages(g: Machine) -> None:
    kind, at = g.program.loans.ranks[g.weighing[-1][0].stage]
    g.ceiling = kind, at - 1


def timestamp(g: Machine, stage: Entry, source: Thing | None) -> Any:
    """A step has no source, and is stamped as it is taken."""
    routine = stage.kind_.methods.get("timestamp")
    return g.code[routine](g, stage, source) if routine else 0
