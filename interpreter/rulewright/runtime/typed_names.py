"""Names as people type them: with counts, bare costs, and several to a line."""

from __future__ import annotations

import re

from rulewright.model.kinds import Kind
from rulewright.model.values import Thing
from rulewright.runtime.asking import AnswerError
from rulewright.runtime.machine import Machine
from rulewright.support.english import fold, spaced

_MOST_JOINTS = 4
_MOST_WORDS_EXPLAINED = 12
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NOTHING = ("none", "nothing", "no", "nobody")
_COUNTED = re.compile(r"^\d+ ?x +(.+)$")
_COUNT_FIRST = re.compile(rf"(?:(?P<count>\d+) ?[x×*]?|(?P<word>an?|{'|'.join(_NUMBERS)})) +(?P<name>.+)", re.I)
_COUNT_LAST = re.compile(r"(?P<name>.+?) +[x×] ?(?P<count>\d+)", re.I)
_BARE_NUMBER = re.compile(r"(\d+) +(\d+/.+)")
_BARE_COST = re.compile(r"(?:^|(?<=x ))(?:\d*[WUBRGCwubrg]+|\d+)(?= +\S)")
_JOINT = re.compile(r"(,(?: *and )?| and | & |\n)")


def all_named(g: Machine, kind: Kind, text: str) -> tuple[Thing, ...]:
    """A name may have a comma or an "and" of its own, so the longest run of parts that is known is taken."""
    if fold(text) in _NOTHING and not _as_written(g, kind, text):
        return ()
    found = []
    for run in filter(str.strip, re.split(r';(?=(?:[^"]*"[^"]*")*[^"]*$)| \+ ', text)):
        parts = [run] if '"' in run else _JOINT.split(run)
        while parts:
            longer = range(min(len(parts), 2 * _MOST_JOINTS + 1), 1, -2)
            size = next((n for n in longer if _found(g, kind, _without_count("".join(parts[:n])))), 1)
            if name := "".join(parts[:size]).strip():
                # In a list, a number that stands alone is a count and not a cost.
                found.append(named(g, kind, _BARE_NUMBER.sub(r"\1x \2", name) if _BARE_NUMBER.match(name) else name))
            del parts[: size + 1]
    return tuple(found)


def named(g: Machine, kind: Kind, text: str) -> Thing:
    """A name in quotes is taken as it stands, for a card that the data does not have."""
    entries, name = g.program.entries, text.strip('"“”')
    if found := _found(g, kind, name) if name == text else _as_written(g, kind, name):
        return found
    takes_any = kind.has_note("open") or kind.source
    if takes_any and name and (name != text or not (kind.source and entries.has_data())):
        return entries.unlisted(kind, name)
    hint = _where_it_stops(g, kind, name) or entries.suggestion(kind, name) or "check its spelling."
    insist = " To use it as it is, put it in quotes." if takes_any else ""
    raise AnswerError(f'No {spaced(kind.name)} is called "{name}"; {hint}{insist}')


def check_after_count(g: Machine, kind: Kind, name: str) -> None:
    if counted := _COUNTED.fullmatch(name):
        named(g, kind, counted[1])


def refuse_count_or_cost(g: Machine, kind: Kind, text: str) -> None:
    if (bare := _BARE_NUMBER.fullmatch(text)) and not _as_written(g, kind, text):
        number, rest = bare.groups()
        if _as_written(g, kind, f"{number}x {rest}") and _as_written(g, kind, f"{{{number}}} {rest}"):
            raise AnswerError(f"Is {number} how many, or the cost? Type {number}x {rest}, or {{{number}}} {rest}.")


def _as_written(g: Machine, kind: Kind, name: str) -> Thing | None:
    found: Thing | None = g.program.entries.find(kind, name) or g.program.entries.read(kind, name)
    return found


def _without_count(text: str) -> str:
    return _COUNTED.sub(r"\1", text.strip())


def _found(g: Machine, kind: Kind, name: str) -> Thing | None:
    """Symbols are drawn without their braces, so a cost may be typed that way."""
    braced = _BARE_COST.sub(lambda cost: re.sub(r"\d+|\w", r"{\g<0>}", cost[0].upper()), name, count=1)
    tidied = re.sub(r"(?<=\d/\d)s\b|[()]|\.$", "", name)
    for spelling in dict.fromkeys((name, braced, tidied)):
        if found := _as_written(g, kind, spelling):
            return found
    counted = _COUNT_FIRST.fullmatch(tidied) or _COUNT_LAST.fullmatch(tidied)
    if counted is None or not _as_written(g, kind, counted["name"]):
        return None
    word = (counted.groupdict().get("word") or "").lower()
    count = counted["count"] or (_NUMBERS.index(word) + 1 if word in _NUMBERS else 1)
    return _as_written(g, kind, counted["name"] if count == 1 else f"{count}x {counted['name']}")


def _where_it_stops(g: Machine, kind: Kind, name: str) -> str:
    """For a description that begins well."""
    words = name.split() if "/" in name else []
    for size in range(min(len(words) - 1, _MOST_WORDS_EXPLAINED), 0, -1):
        if _found(g, kind, known := " ".join(words[:size])):
            return f'"{known}" is understood, but not "{" ".join(words[size:])}" after it.'
    return ""
