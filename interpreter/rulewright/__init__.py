"""A rules language for fan-made Magic: The Gathering variants.

The names in `__all__` are the public API. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rulewright.api import Rules, load
    from rulewright.runtime.game import Game
    from rulewright.runtime.questions import AnswerError, Option, Question
    from rulewright.support.errors import RulewrightError

__all__ = ["AnswerError", "Game", "Option", "Question", "Rules", "RulewrightError", "load"]

_HOMES = ("support.errors", "runtime.questions", "runtime.game", "api")


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a command starts without what it does not need.
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"rulewright.{home}"), name, None):
            return found
    raise AttributeError(f"module 'rulewright' has no attribute {name!r}")
