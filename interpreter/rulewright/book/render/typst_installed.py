"""Typst as Python's package has it."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import typst

_MOST_THREADS = 4


class Typst:
    # All of these come with Typst. Naming each keeps a system font from being tried before it.
    text_fonts: tuple[str, ...] = (
        "Libertinus Serif",
        "New Computer Modern",
        "New Computer Modern Math",
        "DejaVu Sans Mono",
    )

    def __init__(self, folder: str) -> None:
        self.version = version("typst")
        self._folder = folder
        self._fonts = typst.Fonts(include_system_fonts=False)

    def add_fonts(self, of_the_system: bool) -> None:
        self._fonts = typst.Fonts(include_system_fonts=of_the_system, font_paths=[self._folder])

    def families(self) -> list[str]:
        return self._fonts.families()

    def families_by_file(self) -> dict[str, str]:
        return {Path(font.path).stem: font.family for font in self._fonts.fonts() if font.path}

    def query(self, source: str, inputs: dict[str, str]) -> str:
        return self._compiler(source, inputs).query("<answer>", field="value", one=True)

    def each(self, job: Callable[[int, str], Any], sources: Iterable[str]) -> list[Any]:
        """Typst runs outside Python's lock, so it works on these while the next are being written."""
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            return list(pool.map(job, count(), sources))
        finally:
            pool.shutdown(cancel_futures=True)

    def let_go(self) -> None:
        """Typst keeps all that it has laid out, and lets go of the oldest only when it finishes a document."""
        self._compiler("", {}).compile(format="svg")

    def pdf(self, source: str) -> tuple[bytes, list[str]]:
        # On a thread of its own it can have the memory that the measuring threads have let go of.
        with ThreadPoolExecutor(1) as pool:
            content, problems = pool.submit(self._compiler(source, {}).compile_with_warnings, format="pdf").result()
        assert isinstance(content, bytes)
        return content, [problem.message for problem in problems]

    def png(self, source: str, pixels_an_inch: int) -> bytes:
        content = self._compiler(source, {}).compile(format="png", ppi=pixels_an_inch)
        assert isinstance(content, bytes)
        return content

    def _compiler(self, source: str, inputs: dict[str, str]) -> typst.Compiler:
        return typst.Compiler(
            source.encode(),
            root=self._folder,
            font_paths=self._fonts,
            sys_inputs=inputs,
            package_path=self._folder,
            package_cache_path=self._folder,
        )
