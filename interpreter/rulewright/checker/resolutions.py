"""What the checker found each piece of code to mean, kept for the book."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from rulewright.checker.names import Member
    from rulewright.checker.phrases import Match
    from rulewright.checker.scope import Typed
    from rulewright.model.ruleset import Priority
    from rulewright.support.problems import Place
    from rulewright.syntax.expressions import Best, Expression, Word


@attrs.frozen
class Resolutions:
    values: dict[Expression, Typed] = attrs.Factory(dict)
    members: dict[Word, Member] = attrs.Factory(dict)
    priorities: dict[Best, Priority] = attrs.Factory(dict)
    # The verb or the event, by the place of the words that use it.
    phrases: dict[Place, Match] = attrs.Factory(dict)
