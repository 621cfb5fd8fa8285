"""Turns what goes wrong inside compiled rules into a problem at the line that was running."""

from __future__ import annotations

import traceback
from collections import Counter
from collections.abc import Sequence

from rulewright.model.ruleset import Ruleset
from rulewright.model.values import Entry, RuleFailure, Thing
from rulewright.support.english import spaced
from rulewright.support.problems import NOWHERE, Mistake, Place, Problem, RulesError

FILE_NAME = "<rules>"
_TEST_FIRST = "test it first: if ... is not nothing"


def _is_about_nothing(error: Exception) -> bool:
    # Types are checked beforehand, so a fraction can be given no wrong thing but nothing.
    return "NoneType" in str(error) or "Rational instances" in str(error)


def as_rules_error(error: Exception, places: Sequence[Place], rules: Ruleset) -> Exception:
    """Anything that rules cannot have caused is given back as it is."""
    if isinstance(error, Mistake):
        return RulesError([error.problem] if error.problem else rules.errors, rules.texts)
    frames = [each for source in (error.__cause__, error) if source for each in traceback.walk_tb(source.__traceback__)]
    trail = [places[line] for frame, line in frames if frame.f_code.co_filename == FILE_NAME and places[line].line]
    trail += getattr(error, "places", ())
    phase = getattr(error, "phase", None)
    place = trail[-1] if trail else phase.node.place if phase else NOWHERE
    code, hint = "failed", ""
    if isinstance(error, RuleFailure):
        message, _, hint = str(error).partition("; ")
        code = getattr(error, "code", "runaway" if "round and round" in message else code)
        if code == "runaway":
            hint = "give the loop a way out" if trail else "these phases go to one another without a question"
    elif isinstance(error, RecursionError):
        place, times = Counter(trail).most_common(1)[0] if trail else (place, 0)
        code, message, hint = "runaway", "this sets itself off again without end", "give it an only if, or a limit"
        if 0 < times <= 2:
            code, message, hint = "too-large", "this stands in too long a chain of formulas or verbs", "shorten it"
    elif isinstance(error, AttributeError) and trail and isinstance(error.obj, Thing | Entry):
        message, hint = (
            f"{spaced(error.name or '')} has no value yet",
            "declare it above the field that reads it",
        )
    elif isinstance(error, AttributeError | TypeError) and trail and _is_about_nothing(error):
        name = getattr(error, "name", None) or ""
        wanted = f" to have {spaced(name)}" if name and not name.endswith("_") else ""
        message, hint = f"there is nothing here{wanted}", _TEST_FIRST
    else:
        return error
    callers = [each for each in dict.fromkeys(reversed(trail)) if each != place and each.line]
    return RulesError([Problem(code, place, message, hint, related=tuple(callers[:2]))], rules.texts)
