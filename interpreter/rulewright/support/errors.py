"""The one exception that reaches a user as a plain message."""


class RulewrightError(Exception):
    """Something is wrong with the input. The message says where, and what to do."""
