"""Typst's web compiler, which a site's worker lends to Python. It has the methods of the installed one."""

import json
from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

from rulewright.support.errors import RulewrightError

# npm's builds of the text font have no small capitals of their own.
_SMALL_CAPITALS = r"""#show smallcaps: it => { show regex("\p{Ll}+"): low => text(size: 0.76em, upper(low)); it.body }
"""


class NotLoaded(Exception):
    """The compiler, or a font, must be loaded first. That needs a wait, so the caller waits and prints again."""


class Typst:
    text_fonts: tuple[str, ...] = ("Libertinus Serif", "Libertinus Math", "DejaVu Sans Mono", "DejaVu Sans")
    # What is cached in a browser does not outlive its build.
    version = "web"

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self._compiler = import_module("browser").typst
        self._font_files: list[str] = []
        self._families: dict[str, str] = {}

    def _ready(self) -> Any:
        if not self._compiler.isReadyWith(json.dumps(self._font_files)):
            raise NotLoaded
        return self._compiler

    def add_fonts(self, of_the_system: bool) -> None:
        """A page cannot read the system's."""
        self._font_files = sorted(map(str, self._folder.glob("*.ttf")))
        read = zip(self._font_files, json.loads(self._ready().families()), strict=True)
        self._families = {Path(file).stem: family for file, family in read if family}

    def families(self) -> list[str]:
        return [*self.text_fonts, *self._families.values()]

    def families_by_file(self) -> dict[str, str]:
        return self._families

    def _run(self, task: str, source: str, inputs: dict[str, str]) -> Any:
        done = self._ready().run(task, str(self._folder), _SMALL_CAPITALS + source, json.dumps(inputs))
        if done.error:
            raise RuntimeError(done.error)
        return done

    def query(self, source: str, inputs: dict[str, str]) -> str:
        return str(self._run("query", source, inputs).answer)

    def each(self, job: Callable[[int, str], Any], sources: Iterable[str]) -> list[Any]:
        return list(map(job, count(), sources))

    def let_go(self) -> None:
        """The worker has it let go before each source."""

    def pdf(self, source: str) -> tuple[bytes, list[str]]:
        done = self._run("pdf", source, {})
        return done.pdf.to_bytes(), list(done.warnings)

    def png(self, source: str, pixels_an_inch: int) -> bytes:
        raise RulewrightError("Pictures of cards need the installed program. Here, print the cards as a PDF.")
