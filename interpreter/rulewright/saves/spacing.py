"""How often checkpoints and copies are made, so that their cost grows no faster than the game."""

from __future__ import annotations

_ANSWERS_PER_CHECKPOINT = 25
_THINGS_PER_ANSWER = 20
_ANSWERS_PER_COPY = 64
_COPIES_PER_DOUBLING = 8


def checkpoint_after(number: int, things: int) -> int:
    """The line at which the next one is due. A larger state waits longer."""
    return number + max(_ANSWERS_PER_CHECKPOINT, things // _THINGS_PER_ANSWER)


def spare_checkpoints(numbers: list[int]) -> list[int]:
    """Those without which an undo still replays no more than 25 lines, or as many as it takes back."""
    spare, later = [], numbers[-1]
    for at in range(len(numbers) - 2, 0, -1):
        if later - numbers[at - 1] <= max(_ANSWERS_PER_CHECKPOINT, numbers[-1] - later):
            spare.append(numbers[at])
        else:
            later = numbers[at]
    return spare


def is_time_for_a_copy(number: int) -> bool:
    return number % max(_ANSWERS_PER_COPY, 2 ** number.bit_length() // (2 * _COPIES_PER_DOUBLING)) == 0
