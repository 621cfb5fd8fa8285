"""How one group of dice is written: 2d6, 4d6kh3, 2d6!."""

import re

from rulewright.support import limits

NOTATION = r"\d*d(?:\d+|%)(?:!|(?:k[hl]?|d[hl])\d*)?"
LIMITS = f"roll 1 to {limits.DICE:,} dice of 1 to {limits.SIDES:,} sides"


def read_dice(written: str) -> tuple[int, int, str]:
    """The number, the sides, and the manner: "", "!", "kh3" or "kl1". A ValueError says what to do."""
    found = re.fullmatch(r"(\d*)d(\d+|%)(!|k[hl]?|d[hl]|)(\d*)", written)
    assert found, "it has matched NOTATION"
    number, sides, some = (int(figure.replace("%", "100")[:20] or 1) for figure in found.group(1, 2, 4))
    if not (1 <= number <= limits.DICE and 1 <= sides <= limits.SIDES):
        raise ValueError(LIMITS)
    if found[3] == "!" and sides == 1:
        raise ValueError("a die with one side would explode for ever; take out the !")
    if found[3] in ("", "!"):
        return number, sides, found[3]
    kept = number - some if found[3][0] == "d" else some
    if not 1 <= kept <= number:
        raise ValueError(f"keep from 1 to {number} of them")
    return number, sides, "" if kept == number else f"{'kl' if found[3] in ('kl', 'dh') else 'kh'}{kept}"
