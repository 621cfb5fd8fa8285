"""Makes a stranger's code pay for its loops, its calls and its long lists out of the budget of steps.

The bundled rules are known to end, so only their `repeat`s and phases are counted, as everyone's are.
"""

from __future__ import annotations

from typing import Any

from rulewright.model import code as c
from rulewright.model.code import MACHINE, Body, native
from rulewright.model.effects import parts, rewritten
from rulewright.support.problems import Place

# These can make a long list out of little code, or take time in step with its length.
_WEIGHED = {"plus", "minus", "with_item", "repeated", "flatten", "distinct", "shuffled", "sorted", "reversed", "text"}


def metered(body: Body, place: Place) -> Body:
    statements = rewritten(body.statements, _metered)
    # With fewer than two calls, it cannot be a fork in a tree of calls that doubles at every level.
    if sum(isinstance(part, c.Call | c.Dispatch) for part in parts(statements)) > 1:
        statements = [c.Do(place, native("spend", MACHINE)), *statements]
    return body._replace(statements=statements)


def _metered(code: Any) -> Any:
    match code:
        case c.ForEach() | c.Clause():
            return code._replace(source=native("walked", MACHINE, code.source))
        case c.Native(name) if name in _WEIGHED:
            return native("weighed", MACHINE, code)
    return code
