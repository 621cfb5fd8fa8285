"""Bars drawn in text."""

import sys

_EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(share: float, width: int) -> str:
    whole, eighths = divmod(round(max(share, 0) * width * 8), 8)
    if not (getattr(sys.stdout, "encoding", None) or "").lower().startswith("utf"):
        return "#" * (whole + (eighths >= 4))
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()
