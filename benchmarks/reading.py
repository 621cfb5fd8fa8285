"""Whether the time to read wording grows faster than the text: in one line, and over many lines.

Run it from the checkout: .venv/bin/python benchmarks/reading.py
"""

import gc
import sys
import time
from collections.abc import Callable

from rulewright.compiler.loading import Chosen
from rulewright.compiler.program import Program

SENTENCES = (
    "You gain {} life.",
    "Each opponent loses {} life.",
    "Scry {}.",
    "Target creature gets +{}/+0 until end of turn.",
)
MOST_GROWTH = 1.5
Shape = Callable[[int, int], list[str]]


def sentences(count: int, start: int) -> list[str]:
    """No two are alike, since a reading is remembered."""
    return [SENTENCES[at % len(SENTENCES)].format(start + at) for at in range(count)]


SHAPES: dict[str, tuple[Shape, int, int]] = {
    "Lines": (sentences, 100, 1000),
    "Sentences in one line": (lambda count, start: [" ".join(sentences(count, start))], 4, 24),
    "Sentences before a word that is lost": (
        lambda count, start: [" ".join(sentences(count, start)) + " Dance."],
        4,
        24,
    ),
}


def seconds_to_read(program: Program, shape: Shape, count: int) -> float:
    times = []
    for attempt in range(5):
        lines = shape(count, count * 10_000 + attempt * count + 1)
        start = time.process_time()
        wording = program.entries.wording(program.rules.kinds["clause"], lines, "")
        times.append(time.process_time() - start)
        if bool(wording.unread) is not lines[0].endswith("Dance."):
            sys.exit(f"This was not read as it should be: {lines[0]}")
    return min(times)


def main() -> None:
    gc.disable()
    program, worst = Chosen("magic", (), {}).load(), 0.0
    for label, (shape, few, many) in SHAPES.items():
        short, long = (seconds_to_read(program, shape, count) for count in (few, many))
        worst = max(worst, long / short / (many / few))
        print(f"{label}: {few} take {short * 1000:.1f} ms, and {many} take {long / short:.1f} times as long")
    sys.exit(worst > MOST_GROWTH)


if __name__ == "__main__":
    main()
