"""Problems found in a file: where they are, and how they are shown."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import attrs

from rulewright.support.errors import RulewrightError


class Place(NamedTuple):
    file: str
    line: int
    column: int = 1
    width: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


NOWHERE = Place("", 0)


@attrs.frozen
class Problem:
    code: str
    place: Place
    message: str
    hint: str = ""
    severity: str = "error"
    related: tuple[Place, ...] = ()

    def as_json(self) -> dict[str, object]:
        others = "".join(f" (see also {place})" for place in self.related)
        return {
            "severity": self.severity,
            "code": self.code,
            "file": self.place.file,
            "line": self.place.line,
            "column": self.place.column,
            "message": "; ".join(filter(None, [self.message, self.hint])) + others,
        }

    def render(self, texts: dict[str, str]) -> str:
        """The problem with its source lines marked. `texts` holds each file's text by name."""
        where = f"{self.place}:{self.place.column}" if self.place.line else str(self.place)
        lines = [f"{where}{': ' if where else ''}{self.severity}[{self.code}]: {self.message}"]
        lines += _marked(self.place, self.hint, texts) or ([f"  {self.hint}"] if self.hint else [])
        for place in self.related:
            lines += [f"  see also {place}", *_marked(place, "", texts)]
        return "\n".join(lines)


@lru_cache(maxsize=4)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def _marked(place: Place, hint: str, texts: dict[str, str]) -> list[str]:
    source = _lines(texts.get(place.file, ""))
    if place.file not in texts or not 0 < place.line <= len(source):
        return []
    line = source[place.line - 1].replace("\t", " ").rstrip()
    column = place.column - 1
    # A very long line is shown from just before the mark.
    if column > 160:
        line, column = "…" + line[column - 40 :], 41
    line = line[:240]
    width = max(1, min(place.width or len(line), len(line) - column))
    margin = f"{place.line:>4}"
    return [f"{margin} | {line}", f"{' ' * len(margin)} | {' ' * column}{'^' * width} {hint}".rstrip()]


class Mistake(Exception):
    """Abandons the line being read. With no problem, its cause has been reported already."""

    def __init__(self, problem: Problem | None = None) -> None:
        super().__init__(problem.message if problem else "")
        self.problem = problem


def mistake(code: str, place: Place, message: str, hint: str = "", *related: Place) -> Mistake:
    return Mistake(Problem(code, place, message, hint, related=related))


class RulesError(RulewrightError):
    """The rules have errors. `problems` lists them all."""

    def __init__(self, problems: Iterable[Problem], texts: dict[str, str]) -> None:
        self.problems = tuple(problems)
        self.texts = texts
        super().__init__("\n".join(problem.render(texts) for problem in self.problems))


def nearest(word: str, choices: Iterable[str], closeness: float = 0.6) -> str | None:
    from rapidfuzz import distance, process

    others = sorted(set(choices) - {word})
    longer = [each for each in others if each.casefold().startswith(f"{word.casefold()} ")]
    if len(longer) == 1:
        return longer[0]
    found = process.extractOne(
        word,
        others,
        scorer=distance.OSA.normalized_similarity,
        processor=str.casefold,
        score_cutoff=closeness,
    )
    return found[0] if found else None


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "", closeness: float = 0.6) -> str:
    found = nearest(word, choices, closeness)
    return f"did you mean {found}?" if found else otherwise
