"""Runs Typst, shut away from the user's files, with fonts that cover the text."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from rulewright.book.theme import Image, Theme
from rulewright.support import caching
from rulewright.support.errors import RulewrightError

# All of these come with Typst. Naming each keeps a system font from being tried before it.
TEXT_FONTS = ("Libertinus Serif", "New Computer Modern", "New Computer Modern Math", "DejaVu Sans Mono")

_MOST_THREADS = 4
_ALWAYS_COVERED = re.compile(r"[ -~\xa0-\xff–—‘’“”…]")

# A character that no font has is drawn as the same empty box as this noncharacter, or not at all.
_GLYPH_PROBE = """
#set text(font: json(bytes(sys.inputs.fonts)))
#set text(size: 1000pt, top-edge: "bounds", bottom-edge: "bounds", overhang: false)
#context {
  let box = measure("\\u{10FFFF}")
  let missing = json(bytes(sys.inputs.characters)).filter(character => {
    let size = measure(character)
    size.height == box.height and size.width in (box.width, 0pt)
  })
  [#metadata(missing) <answer>]
}
"""
_IMAGE_PROBE = "#image(sys.inputs.file) #metadata(true) <answer>"


class Typesetter:
    def __init__(self, empty_folder: str) -> None:
        self._folder = empty_folder
        self._fonts = typst.Fonts(include_system_fonts=False)
        self._usual_fonts = self._fonts
        self.families: tuple[str, ...] = TEXT_FONTS

    @property
    def _has_usual_fonts(self) -> bool:
        return self._fonts is self._usual_fonts

    def take_font(self, theme: Theme, warnings: list[str]) -> None:
        """Put the theme's font before the usual ones."""
        for number, font in enumerate(theme.font_files):
            Path(self._folder, f"{number}.ttf").write_bytes(font.data)
        if not theme.family and not theme.font_files:
            return
        self._fonts = typst.Fonts(include_system_fonts=bool(theme.family), font_paths=[self._folder])
        if theme.family:
            found = [name for name in self._fonts.families() if name.casefold() == theme.family.casefold()]
            if not found:
                warnings.append(
                    f'No font called "{theme.family}" is installed, so the usual one is used. '
                    "Install it, or put its .ttf or .otf file beside the rules and name that."
                )
        else:
            read = {Path(font.path).stem: font.family for font in self._fonts.fonts() if font.path}
            found = [read[number] for number in sorted(read)]
            warnings += (
                f"The font {font.name} is not used: it is damaged."
                for number, font in enumerate(theme.font_files)
                if str(number) not in read
            )
        self.families = (*dict.fromkeys(found), *TEXT_FONTS)

    def take_image(self, image: Image) -> bool:
        """Put a picture where the source can name it, and say whether Typst can read it."""
        Path(self._folder, image.file_name).write_bytes(image.data)
        try:
            self.ask(_IMAGE_PROBE, file=image.file_name)
        except RuntimeError:
            return False
        return True

    def cover(self, text: str) -> list[str]:
        """Bring in the system's fonts if the text needs them, and return the characters that none has."""
        doubtful = sorted(filter(_needs_glyph, set(_ALWAYS_COVERED.sub("", text))))
        if not doubtful or not self._missing(doubtful):
            return []
        self._fonts = typst.Fonts(include_system_fonts=True, font_paths=[self._folder])
        return self._missing(doubtful)

    def _missing(self, characters: list[str]) -> list[str]:
        fonts = json.dumps(self.families)
        return list(self.ask(_GLYPH_PROBE, characters=json.dumps(characters), fonts=fonts))

    def ask(self, source: str, **inputs: str) -> Any:
        """The value that the source labels <answer>."""
        return json.loads(self._compiler(source, inputs).query("<answer>", field="value", one=True))

    def ask_each(self, sources: Iterable[str], name: str) -> list[Any]:
        """Typst runs outside Python's lock, so it works on these while the next are being written.

        The answers are kept under this name, unless they may depend on a font that could change.
        """

        def answered(number: int, source: str) -> Any:
            slot, made_from = f"{name} {number}", f"{version('typst')} {source}".encode()
            if self._has_usual_fonts and (kept := caching.recall(slot, made_from)):
                return json.loads(kept)
            answer = self.ask(source)
            if self._has_usual_fonts:
                caching.keep(slot, made_from, json.dumps(answer).encode())
            # Typst keeps all that it has laid out, and lets go of the oldest only when it finishes a document.
            self._compiler("", {}).compile(format="svg")
            return answer

        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        try:
            return list(pool.map(answered, count(), sources))
        finally:
            pool.shutdown(cancel_futures=True)

    def pdf(self, source: str, warnings: list[str]) -> bytes:
        # On a thread of its own it can have the memory that the measuring threads have let go of.
        with ThreadPoolExecutor(1) as pool:
            content, problems = pool.submit(self._compiler(source, {}).compile_with_warnings, format="pdf").result()
        warnings += (f"The typesetter warns: {problem.message}." for problem in problems)
        assert isinstance(content, bytes)
        return content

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


def _needs_glyph(character: str) -> bool:
    is_selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    return unicodedata.category(character) not in ("Cf", "Zs") and not is_selector


@contextmanager
def open_typesetter() -> Iterator[Typesetter]:
    """Typst reads only below its root, so it is given an empty folder as that."""
    try:
        # Windows will not delete a font that is still open.
        with TemporaryDirectory(prefix="rulewright-", ignore_cleanup_errors=True) as folder:
            yield Typesetter(folder)
    except OSError as error:
        raise RulewrightError(f"Making a PDF needs a temporary folder: {error}. Set TMPDIR to one.") from error
    except RuntimeError as error:
        raise RulewrightError(
            f"The PDF could not be typeset: {error}. Print it as HTML for now, and report this as a fault."
        ) from error
