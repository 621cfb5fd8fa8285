"""Renames a thing wherever it is meant, and nowhere else.

Names are per kind, so the text alone cannot say which Goblin a line means. The checker can: once the
declaration is renamed, the uses of it are exactly the places that stop checking.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from rulewright.authoring.worded_lines import worded_lines
from rulewright.editor.projects import Project
from rulewright.editor.symbols import NAMED, PLAIN_NAME, Symbol, name_place
from rulewright.support.english import fold, plain, plural, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Place, Problem
from rulewright.syntax import declarations as d
from rulewright.syntax import expressions as e
from rulewright.syntax.layout import without_quoted

_ROUNDS = 40


class Edit(NamedTuple):
    path: Path
    line: int
    start: int
    end: int
    text: str


def refusal(project: Project, symbols: list[Symbol]) -> str:
    """Why this cannot be renamed, if it cannot."""
    symbol = symbols[0]
    pack = project.rules.pack_of(symbol.place)
    if symbol.sort in ("verb", "event", "local"):
        return f"A {symbol.sort} cannot be renamed from here. Edit it, and problems will show each use."
    if len(symbols) > 1:
        return f"Several things are called {symbol.name}. Rename the one that you mean where it is declared."
    if (pack.bundled and pack is not project.rules.main) or symbol.place.file not in project.paths:
        return f"{symbol.name} belongs to {pack.title}, which cannot be edited from here."
    if name_place(project.rules, symbol) is None:
        return f"{symbol.name} is made by the language, so it cannot be renamed."
    return ""


def rename(project: Project, symbol: Symbol, new: str, dependants: Iterable[Project]) -> list[Edit]:
    """`dependants` are the other rulesets that are built on the file that declares it."""
    new = " ".join(new.split())
    if symbol.sort in NAMED and not re.fullmatch(r'[^\W\d_a-z][^:"{}|]*', plain(new)):
        raise RulewrightError("A name starts with a capital letter, and has no colon, quote, brace or bar.")
    if symbol.sort not in NAMED and not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", new):
        raise RulewrightError("A word is written in lower case, with underscores: hand_size.")
    edits: set[Edit] = set()
    for place in _declarations(project, symbol):
        path, start = project.paths[place.file], place.column - 1
        edits.add(Edit(path, place.line, start, start + place.width, _spelling(project, place, new)))
    for each in (project, *dependants):
        _Renaming(each, symbol, new, edits).settle()
    return sorted(edits)


def _declarations(project: Project, symbol: Symbol) -> list[Place]:
    """A field is declared again by each kind that gives it afresh, which nothing would report."""
    symbols = [symbol]
    for node in project.rules.contents if symbol.sort == "field" else ():
        name = node.name if isinstance(node, d.Kind) else node.kind if isinstance(node, d.Has) else ""
        if (kind := project.rules.kinds.get(name)) and symbol.thing.owner in kind.lineage:
            members = [each for each in getattr(node, "members", ()) if isinstance(each, d.Formula | d.Slot)]
            symbols += [symbol._replace(place=each.place) for each in members if each.name == symbol.name]
    return [place for each in symbols if (place := name_place(project.rules, each))]


def _spelling(project: Project, place: Place, new: str) -> str:
    """In code, a name that is more than Capitalised Words needs quotes."""
    if new[0].islower() or PLAIN_NAME.fullmatch(plain(new)):
        return new
    line = without_quoted(plain(project.lines(place.file)[place.line - 1]))
    if line[: place.column - 1].endswith('"'):
        return new
    nodes = e.walk([file.declarations for file in project.rules.files if file.name == place.file])
    in_code = any(isinstance(node, e.Name | d.Action | d.Rule) and node.place[:3] == place[:3] for node in nodes)
    return f'"{new}"' if in_code else new


def _problems(project: Project) -> list[Problem]:
    """With each reminder among them, since a line of wording can name an entry too."""
    lines = worded_lines(project.program)
    return [
        *project.problems,
        *(Problem("reminder", x.place, "a line would no longer be automated") for x in lines if not x.automated),
    ]


class _Renaming:
    def __init__(self, project: Project, symbol: Symbol, new: str, edits: set[Edit]) -> None:
        self.project, self.edits, self.old, self.new = project, edits, symbol.name, new
        self.known = {(problem.code, *problem.place[:2]) for problem in _problems(project)}
        forms = {fold(plural(self.old)): plural(new), fold(self.old): new}
        forms |= {spaced(old): spaced(text) for old, text in forms.items() if "_" in old}
        pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, forms))})(?!\w)", re.IGNORECASE)
        self.candidates: dict[tuple[str, int], list[Edit]] = {}
        for file, path in project.paths.items():
            pack = project.rules.pack_of(Place(file, 1))
            if pack.bundled and pack is not project.rules.main:
                continue
            for number, line in enumerate(project.lines(file), 1):
                for found in pattern.finditer(plain(line)):
                    place = Place(file, number, found.start() + 1)
                    text = _spelling(project, place, forms.get(fold(found[0]), new))
                    self.candidates.setdefault((file, number), []).append(Edit(path, number, *found.span(), text))

    def settle(self) -> None:
        for _ in range(_ROUNDS):
            trial = Project.read(self.project.root, self._texts(), self.project.rules.catalogue, self.project)
            fresh = [p for p in _problems(trial) if (p.code, *p.place[:2]) not in self.known]
            if not fresh:
                return
            more = {edit for problem in fresh if (edit := self._mending(problem, exactly=True))}
            more = more or {edit for problem in fresh if (edit := self._mending(problem, exactly=False))}
            if not more:
                break
            self.edits |= more
        problem = fresh[0]
        raise RulewrightError(f"{self.old} is not renamed, because at {problem.place} {problem.message}.")

    def _mending(self, problem: Problem, exactly: bool) -> Edit | None:
        """The old name where the problem points, or else on its line or the lines under it."""
        file, number, column, width = problem.place
        if problem.code == "duplicate":
            return None
        numbers = [number] if exactly else [number, *self._lines_under(problem.place)]
        for edit in (edit for each in numbers for edit in self.candidates.get((file, each), ())):
            earlier = [done for done in self.edits if done[:2] == edit[:2] and done.start < edit.start]
            shift = sum(len(done.text) - (done.end - done.start) for done in earlier)
            overlaps = edit.start + shift < column - 1 + max(width, 1) and column - 1 < edit.end + shift
            if all(done[:3] != edit[:3] for done in self.edits) and (overlaps or not exactly):
                return edit
        return None

    def _lines_under(self, place: Place) -> list[int]:
        line = self.project.version.line(e.Node(place))
        return [each.number for each in line.descendants() if not each.is_prose] if line else []

    def _texts(self) -> dict[Path, str]:
        texts = dict(self.project.unsaved)
        for file, path in self.project.paths.items():
            if own := sorted((edit for edit in self.edits if edit.path == path), reverse=True):
                lines = self.project.lines(file)
                for _, number, start, end, text in own:
                    lines[number - 1] = lines[number - 1][:start] + text + lines[number - 1][end:]
                texts[path] = "\n".join(lines)
        return texts
