"""Checks what is being written, quickly enough to follow typing."""

from __future__ import annotations

import gc
from typing import NamedTuple

from rulewright.authoring.manuscript import FILE, Manuscript, manuscript_of
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.building import build
from rulewright.compiler.foundation import Foundation
from rulewright.editor.projects import Project
from rulewright.model.ruleset import Ruleset
from rulewright.packs.sources import Sources, with_draft
from rulewright.saves.places import file_stem
from rulewright.support.problems import Problem, did_you_mean
from rulewright.syntax.declarations import Extends
from rulewright.web.kept import rules_folder
from rulewright.web.listing import Listed
from rulewright.web.workspace import Workspace

_CHECKS_PER_SWEEP = 10


class _Ground(NamedTuple):
    """All that a check depends on besides the text."""

    bases: tuple[str, ...]
    edition: int


def stem_of(script: Manuscript) -> str:
    return file_stem(script.title, "homebrew")


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._last: tuple[_Ground, str, Project] | None = None
        self._spare: tuple[_Ground, Foundation] | None = None
        self._unswept = 0

    def bases_of(self, script: Manuscript) -> tuple[tuple[str, ...], list[Problem]]:
        """A draft can extend what is on the start page, and nothing else."""
        known, bases, problems = self.workspace.rules(), [], []
        for line in (node for node in script.file.declarations if isinstance(node, Extends)):
            base = line.name.removesuffix(".rules")
            if found := next((each for each in (base, base.lower().replace(" ", "-")) if each in known), None):
                bases.append(found)
            else:
                hint = did_you_mean(base, known, f"name one of {', '.join(known)}")
                problems.append(Problem("missing-file", line.place, f'no ruleset is called "{base}"', hint))
        return tuple(bases), problems

    def other_bases(self, script: Manuscript) -> list[Listed]:
        """The kept packs, for the same game, on which it could also build."""
        bases, name, own = self.bases_of(script)[0], stem_of(script), self.workspace.own()
        listing = self.workspace.listing() if bases and own else []
        packs = [each for each in listing if each.name in own and bases[0] in each.bases and not each.sheet]
        return [each for each in packs if each.name not in (name, *bases) and name not in each.bases]

    def sources(self, script: Manuscript, bases: tuple[str, ...]) -> Sources:
        beneath = self.workspace.sources(bases[0], bases[1:]) if bases else None
        return with_draft(beneath, stem_of(script), script.file, script.text, rules_folder())

    def rules_like(self, text: str) -> Ruleset:
        """Rules with the text's kinds, without looking at any file if it was the last to be checked."""
        return (self._last[2] if self._last and self._last[1] == text else self.checked(text)).rules

    def checked(self, text: str) -> Project:
        script = manuscript_of(text)
        bases, problems = self.bases_of(script)
        ground = _Ground(bases, self.workspace.edition_of(bases))
        if self._last and self._last[:2] == (ground, text):
            return self._last[2]
        if self._spare and self._spare[0] == ground and not problems and self._spare[1].bears(script.file):
            (_, foundation), self._spare = self._spare, None
            sources = foundation.sources
            sources.main.name = stem_of(script)
            program = foundation.built_on(script.file, text)
        else:
            sources = self.sources(script, bases)
            sources.problems += problems
            program = build(sources, {}, IndexCatalogue())
        self._last = ground, text, Project(rules_folder() / FILE, sources, program)
        self._unswept += 1
        return self._last[2]

    def prepare(self) -> None:
        """Lay the ground for the next edit."""
        if self._last is None:
            return
        ground, _, project = self._last
        if ground.bases and not (self._spare and self._spare[0] == ground):
            foundation = Foundation(self.sources(Manuscript(""), ground.bases), IndexCatalogue())
            foundation.prepare_as(project.program)
            self._spare = ground, foundation

    def sweep(self) -> None:
        """Each check leaves a whole ruleset behind. Python would stop to free them in the middle of some later edit."""
        if self._unswept >= _CHECKS_PER_SWEEP:
            self._unswept = 0
            gc.collect()
