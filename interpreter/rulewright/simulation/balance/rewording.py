"""The same text with one of its numbers changed, to find one at which it is fair."""

from __future__ import annotations

import re

_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_AMOUNT = re.compile(
    rf"(?<![{{\w-])(\d{{1,6}}|{'|'.join(_WORDS)})\b(?![}}]| or (?:more|less|greater|fewer))", re.IGNORECASE
)
_MANA = re.compile(r"(?<=\{)(\d{1,2})(?=\}(?:\{\w+\})*[:,])")
_MOST_STEPS = 7


def _value(written: str) -> int:
    return int(written) if written.isdigit() else _WORDS.index(written.lower()) + 2


def _down_from(number: int, least: int) -> list[int]:
    ratio = (1 / max(number, 1)) ** (1 / _MOST_STEPS)
    steps = [round(number * ratio**step) for step in range(1, _MOST_STEPS + 1)]
    return [each for each in dict.fromkeys([*steps, least]) if least <= each < number]


def _up_from(number: int) -> list[int]:
    return sorted({number + 1, number + 2, 2 * number, 3 * number})


def _with(lines: tuple[str, ...], pattern: re.Pattern[str], old: int, new: int) -> tuple[str, ...]:
    return tuple(pattern.sub(lambda found: str(new) if _value(found[1]) == old else found[0], line) for line in lines)


def rewordings(lines: tuple[str, ...], stronger: bool) -> list[tuple[str, ...]]:
    """From the nearest to the furthest. The largest amount is changed, or else the mana that an ability costs."""
    for pattern, goes_up in ((_AMOUNT, stronger), (_MANA, not stronger)):
        old = max((_value(each) for line in lines for each in pattern.findall(line)), default=0)
        numbers = _up_from(old) if goes_up else _down_from(old, 1)
        if old and numbers:
            return [_with(lines, pattern, old, new) for new in numbers]
    return []
