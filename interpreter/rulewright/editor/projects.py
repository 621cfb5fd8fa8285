"""The ruleset that a file belongs to, checked as it stands in the editor."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from rulewright.analysis.audit import audit
from rulewright.checker.differences import Version
from rulewright.checker.sources import bundled_folder, find_sources
from rulewright.compiler.building import build, in_order
from rulewright.editor.symbols import Symbol, index
from rulewright.model.ruleset import Catalogue
from rulewright.support.errors import RulewrightError
from rulewright.support.files import decode, read_bytes

_OPENING = re.compile(r"^(?:extends|ruleset)\b", re.IGNORECASE | re.MULTILINE)


def text_of(path: Path, unsaved: Mapping[Path, str]) -> str:
    try:
        return unsaved[path] if path in unsaved else decode(read_bytes(path), str(path))
    except RulewrightError:
        return ""


def root_of(path: Path, unsaved: Mapping[Path, str]) -> Path:
    """The file itself, or its folder if the file is one chapter of a ruleset."""
    bundled = bundled_folder().resolve()
    if path.parent != bundled and path.is_relative_to(bundled):
        return bundled / path.relative_to(bundled).parts[0]
    siblings = {each.resolve() for each in path.parent.glob("*.rules")}
    if path not in siblings or len(siblings) < 2:
        return path
    opening = [each for each in siblings if _OPENING.search(text_of(each, unsaved))]
    if len(opening) == 1:
        return path.parent
    # Among other packs, a numbered file that names no base can only be a chapter.
    numbered = [each for each in siblings if each.name[0].isdigit()]
    return (
        path.parent if path in numbered and len(set(numbered) & set(opening)) <= 1 < len(numbered) else path
    )


class Project:
    def __init__(self, root: Path, unsaved: Mapping[Path, str], catalogue: Catalogue | None) -> None:
        self.root, self.unsaved, self.catalogue = root, dict(unsaved), catalogue
        self.program = build(find_sources(root, (), unsaved), {}, catalogue, thorough=True)
        audit(self.program)
        self.rules = self.program.rules
        self.problems = in_order(self.rules)
        self.version = Version(self.rules)

    @cached_property
    def symbols(self) -> dict[str, list[Symbol]]:
        """By folded name."""
        return index(self.program.context)

    @cached_property
    def paths(self) -> dict[str, Path]:
        """The file behind each name that a place can have. What is inside a zip has none."""
        paths = {
            name: (bundled_folder() / name if pack.bundled else Path(name)).resolve()
            for pack in self.rules.packs[1:]
            for name in pack.texts
        }
        return {name: path for name, path in paths.items() if path.is_file() or path in self.unsaved}

    def name_of(self, path: Path) -> str:
        return next((name for name, each in self.paths.items() if each == path), str(path))

    def lines(self, name: str) -> list[str]:
        return self.rules.texts.get(name, "").split("\n")
