"""The parts of a line that are for people: a field's value, and a row that was pasted with no bars."""

import re

import attrs

from rulewright.syntax import declarations as d
from rulewright.syntax.dice import NOTATION
from rulewright.syntax.layout import Line, without_quoted
from rulewright.syntax.span import Span


def field_value(text: Span) -> d.Written:
    # "Wear // Tear" is a name, so here a comment starts in lower case or stands two spaces off.
    comment = "//" in text.code and re.search(r"^//|\s\s//|\s//(?! [A-Z])", without_quoted(text.code))
    return (text.trimmed(0, comment.start()) if comment else text).written()


def pasted_row(line: Line) -> d.Row:
    """A row with no bar before it: parted at bars, or tabs, or wide gaps, or else after its number."""
    whole = Span(line, line.raw)
    gap = next((gap for gap in (r"\|", r"\t", r"\s{2,}") if re.search(gap, whole.text)), None)
    edges = [found.span() for found in re.finditer(gap, whole.text)] if gap else []
    if key := None if gap else re.match(r"(\d+(?: ?(?:-|to) ?\d+| or more| or less|\+)?|\S+)[.):]?\s", whole.code):
        edges = [(key.end(1), key.end())]
    starts, ends = [0, *(end for _, end in edges)], [*(start for start, _ in edges), len(whole.text)]
    return d.Row(whole.place(), [whole.trimmed(*span).written() for span in zip(starts, ends, strict=True)])


def unwrapped(lines: list[Line]) -> list[Line]:
    """In a pasted table of dice, a line with no number carries on the row above."""
    joined: list[Line] = []
    is_rolled = False
    for line in lines:
        is_bare = not re.search(r"\t|\||\s\s", line.raw) and not re.match(r"[\d>#]|-\d|[\s:–—-]*$|[^\W\d]+:", line.raw)
        if is_rolled and is_bare and joined[-1].raw[0].isdigit() and "|" not in joined[-1].raw:
            joined[-1] = attrs.evolve(joined[-1], raw=f"{joined[-1].raw} {line.raw}")
        else:
            is_rolled = is_rolled or bool(re.match(rf"{NOTATION}\s", line.raw, re.IGNORECASE))
            joined.append(line)
    return joined


def quoted(text: str) -> str:
    """A text or a name as the language writes it."""
    return '"' + re.sub(r'([\\{}"“”„])', r"\\\1", " ".join(text.split())) + '"'
