"""The rules that a page may name. A browser gives names from this list, and never a path."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.building import build, sound
from rulewright.compiler.program import Program
from rulewright.packs.folders import Folder, rules_in
from rulewright.packs.sources import Sources, bundled_folder, bundled_names, find_sources
from rulewright.saves.places import file_stem, unused_name
from rulewright.support.errors import RulewrightError
from rulewright.syntax.declarations import Extends
from rulewright.web.kept import KeptFile, rules_folder
from rulewright.web.listing import Listed, listed, told_apart

_KEPT_PROGRAMS = 12


class Missing(RulewrightError):
    """An address names something that is not there."""


def _stamps_of(files: Iterable[Path]) -> list[tuple[Path, int]]:
    return [(file, file.stat().st_mtime_ns) for file in files if file.exists()]


class Workspace:
    def __init__(self, is_fixed: bool = False) -> None:
        """On a site `is_fixed`: only the kept rules can change."""
        self._is_fixed = is_fixed
        # What a site's build has read of the rules that cannot change.
        self.listed_already: dict[str, Listed] = {}
        self._given_rules: dict[str, str] = {}
        self._programs: dict[tuple[str, ...], Program] = {}
        self._listing: list[Listed] = []
        self._stamps: list[tuple[Path, int]] = []
        self._own_stamps: list[tuple[Path, int]] = []
        self._edition = self._own_edition = 0

    def add_rules(self, rules: str) -> str:
        """Rules from the command line. Gives the name that pages know them by."""
        pack = find_sources(rules).main
        if pack.bundled:
            return pack.name
        others = {name for name, path in self.rules().items() if path != rules}
        name = unused_name(file_stem(pack.name, "rules"), others)
        self._given_rules[name] = rules
        return name

    def own(self) -> dict[str, Path]:
        """What was kept from the studio or a builder, or was put in the same folder."""
        paths = sorted(rules_folder().glob("*.rules"))
        return {path.stem: path for path in paths if path.stem not in bundled_names()}

    def rules(self) -> dict[str, str]:
        own = {name: str(path) for name, path in self.own().items()}
        return {name: name for name in bundled_names()} | own | self._given_rules

    def sources(self, name: str, packs: Sequence[str] = (), unsaved: Mapping[Path, str] | None = None) -> Sources:
        known = self.rules()
        for each in (name, *packs):
            if each not in known:
                raise Missing(f'There are no rules called "{each}" here.')
        paths = [known[each] for each in packs]
        sources = find_sources(known[name], paths, unsaved)
        return self._with_given_bases(known[name], paths, unsaved) if sources.problems else sources

    def _with_given_bases(self, main: str, extras: list[str], unsaved: Mapping[Path, str] | None) -> Sources:
        """What is kept may extend rules from the command line, although they are not beside it."""
        sources = find_sources(main, extras, unsaved)
        given = {Path(path).resolve().stem: path for path in self._given_rules.values()}
        unmet = [problem.place[:2] for problem in sources.problems]
        lines = [
            (pack.name, line)
            for pack in sources.packs
            for file in pack.files
            for line in file.declarations
            if isinstance(line, Extends) and line.place[:2] in unmet and line.name in given
        ]
        asked_for = [pack.name for pack in sources.extras]
        sources = find_sources(main, [*extras, *(given[line.name] for _, line in lines)], unsaved)
        named = {pack.name: pack for pack in sources.packs}
        for name, line in lines:
            pack, base = named[name], named[line.name]
            base.bases = [each for each in base.bases if not each.builds_on(pack)]
            pack.bases += [] if base in pack.bases else [base]
            sources.problems = [each for each in sources.problems if each.place[:2] != line.place[:2]]
        sources.extras = [pack for pack in sources.extras if pack.name in asked_for]
        depths = {pack: sum(map(pack.builds_on, sources.packs)) for pack in sources.packs}
        sources.packs.sort(key=depths.__getitem__)
        return sources

    def program(self, name: str, packs: Sequence[str] = ()) -> Program:
        self._notice_edits()
        key = (name, *packs)
        if key not in self._programs:
            if len(self._programs) >= _KEPT_PROGRAMS:
                del self._programs[next(iter(self._programs))]
            self._programs[key] = sound(build(self.sources(name, packs), {}, IndexCatalogue()))
        return self._programs[key]

    def listing(self) -> list[Listed]:
        self._notice_edits()
        self._listing = self._listing or told_apart([self._listed(name) for name in self.rules()])
        return self._listing

    def listed(self, name: str) -> Listed:
        return next(each for each in self.listing() if each.name == name)

    def free_name(self, title: str) -> str:
        return unused_name(file_stem(title, "homebrew"), {name.lower() for name in self.rules()})

    def needing(self, name: str) -> list[Listed]:
        return [each for each in self.listing() if name in each.bases]

    def edition_of(self, names: Sequence[str]) -> int:
        """It rises whenever the card data changes, or a rules file that these may use."""
        self._notice_edits()
        return self._edition + self._own_edition * self._may_use_own(names)

    def _may_use_own(self, names: Sequence[str]) -> bool:
        return any(name not in bundled_names() and name not in self._given_rules for name in names)

    def _listed(self, name: str) -> Listed:
        try:
            return self.listed_already.get(name) or listed(name, self.sources(name))
        except RulewrightError as error:
            return Listed(name, name, trouble=str(error))

    def _notice_edits(self) -> None:
        """What has been read is kept until a rules file changes."""
        if not self._is_fixed and (stamps := _stamps_of(self._other_files())) != self._stamps:
            self._stamps, self._listing = stamps, []
            self.forget_cards()
        if (stamps := _stamps_of(self.own().values())) != self._own_stamps:
            self._own_stamps, self._listing = stamps, []
            self._programs = {key: each for key, each in self._programs.items() if not self._may_use_own(key)}
            self._own_edition += 1

    def _other_files(self) -> list[Path]:
        files = list(bundled_folder().rglob("*.rules"))
        for path in map(Path, self._given_rules.values()):
            files += [path, *(path / name for name in Folder(path, {}).rules_files()), *sorted(rules_in(path.parent))]
        return files

    def forget_cards(self) -> None:
        self._programs.clear()
        self._edition += 1

    def kept(self, name: str) -> KeptFile:
        if name not in self.own():
            raise Missing(f'Nothing called "{name}" has been kept.')
        return KeptFile(name)

    def text_of(self, name: str) -> str:
        return self.kept(name).current.text
