"""A rules language for fan-made Magic: The Gathering variants.

The names in `__all__` are the public API. Every other module is private.
"""

from typing import TYPE_CHECKING

from rulewright.support.lazy import lazy_names

if TYPE_CHECKING:
    from rulewright.api import Rules, load
    from rulewright.runtime.asking import AnswerError
    from rulewright.runtime.game import Game
    from rulewright.runtime.questions import Option, Question
    from rulewright.support.errors import RulewrightError

__all__ = ["AnswerError", "Game", "Option", "Question", "Rules", "RulewrightError", "load"]

__getattr__ = lazy_names(__name__, __all__, ("support.errors", "runtime.questions", "runtime.game", "api"))
