"""The ruleset that a file belongs to, checked as it stands in the editor."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import attrs

from rulewright.authoring.audit import audit
from rulewright.authoring.versions import Version
from rulewright.compiler.building import build, in_order
from rulewright.compiler.program import Program
from rulewright.editor.symbols import Symbol, index
from rulewright.model.ruleset import Catalogue, Pack
from rulewright.packs.folders import rules_in
from rulewright.packs.sources import Sources, bundled_folder, find_sources
from rulewright.support.errors import RulewrightError
from rulewright.support.files import decode, read_bytes
from rulewright.syntax.declarations import Extends, File
from rulewright.syntax.parser import parse_file

_OPENING = re.compile(r"^(?:extends|ruleset)\b", re.IGNORECASE | re.MULTILINE)
_LISTS_CHAPTERS = re.compile(r"^ruleset\b.*\n(?:[ \t].*\n|\n)*?[ \t]+chapters:", re.IGNORECASE | re.MULTILINE)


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
    for folder in path.parents[:3]:
        if any(_LISTS_CHAPTERS.search(text_of(each.resolve(), unsaved)) for each in rules_in(folder)):
            return folder
    siblings = {each.resolve() for each in rules_in(path.parent)}
    if path not in siblings or len(siblings) < 2:
        return path
    opening = [each for each in siblings if _OPENING.search(text_of(each, unsaved))]
    if len(opening) == 1:
        return path.parent
    # Among other packs, a numbered file that names no base can only be a chapter.
    numbered = [each for each in siblings if each.name[0].isdigit()]
    return path.parent if path in numbered and len(set(numbered) & set(opening)) <= 1 < len(numbered) else path


def _paths(sources: Sources) -> dict[str, Path]:
    paths = {
        name: (bundled_folder() / name if pack.bundled else Path(name)).resolve()
        for pack in sources.packs[1:]
        for name in pack.texts
    }
    return {name: path for name, path in paths.items() if path.is_file()}


def _changed_at(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


def _on_disk(paths: dict[str, Path]) -> list[int]:
    """When each file and its folder last changed. A folder changes when a file is added or replaced."""
    return list(map(_changed_at, [*paths.values(), *dict.fromkeys(path.parent for path in paths.values())]))


def _bases(file: File) -> list[str]:
    return [node.name for node in file.declarations if isinstance(node, Extends)]


class Project:
    def __init__(self, root: Path, sources: Sources, program: Program) -> None:
        self.root, self.sources, self.program, self.rules = root, sources, program, program.rules
        audit(program)
        self.problems = in_order(self.rules)
        self.version = Version(self.rules)
        self.unsaved: dict[Path, str] = {}
        # The file behind each name that a place can have. What is inside a zip has none.
        self.paths: dict[str, Path] = {}
        self._stamps: list[int] = []

    @classmethod
    def read(
        cls, root: Path, unsaved: Mapping[Path, str], catalogue: Catalogue, earlier: Project | None = None
    ) -> Project:
        """With an `earlier` check of the same root, the files that have not changed are not read again."""
        reused = earlier.sources_with(unsaved) if earlier else None
        sources = reused or find_sources(root, (), unsaved)
        paths = earlier.paths if earlier and reused else _paths(sources)
        stamps = _on_disk(paths)
        project = cls(root, sources, build(sources, {}, catalogue, thorough=True))
        project.unsaved, project.paths, project._stamps = dict(unsaved), paths, stamps
        return project

    def is_current(self, unsaved: Mapping[Path, str]) -> bool:
        same_texts = all(unsaved.get(path) == self.unsaved.get(path) for path in self.paths.values())
        return same_texts and _on_disk(self.paths) == self._stamps

    def sources_with(self, unsaved: Mapping[Path, str]) -> Sources | None:
        """Its sources with some texts replaced, unless that could change which files they are made of."""
        if self.sources.problems or _on_disk(self.paths) != self._stamps:
            return None
        twins: dict[Pack, Pack] = {}
        for pack in self.sources.packs:
            texts, files = dict(pack.texts), list(pack.files)
            for position, file in enumerate(pack.files):
                path = self.paths.get(file.name)
                if path is None or unsaved.get(path) == self.unsaved.get(path):
                    continue
                texts[file.name] = text_of(path, unsaved)
                files[position] = parse_file(file.name, texts[file.name])
                if _bases(files[position]) != _bases(file):
                    return None
            twins[pack] = attrs.evolve(pack, texts=texts, files=files, bases=[twins[b] for b in pack.bases])
        return Sources(list(twins.values()), twins[self.sources.main], [])

    @cached_property
    def symbols(self) -> dict[str, list[Symbol]]:
        """By folded name."""
        return index(self.program.context)

    def name_of(self, path: Path) -> str:
        return next((name for name, each in self.paths.items() if each == path), str(path))

    def lines(self, name: str) -> list[str]:
        return self.rules.texts.get(name, "").split("\n")
