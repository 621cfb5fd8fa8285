"""A user's text, made safe to show."""

import re


def printable(text: str) -> str:
    """A user's text, without the characters that give a terminal orders or turn a line round.

    Everything that a terminal is shown goes through here. Rich must also be told `markup=False`.
    """
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)
