"""Runs Typst, shut away from the user's files, with fonts that cover the text."""

import json
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rulewright.book.theme import Image, Theme
from rulewright.support import caching
from rulewright.support.errors import RulewrightError

if sys.platform == "emscripten":
    from rulewright.book.render.typst_in_browser import Typst
else:
    from rulewright.book.render.typst_installed import Typst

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
        self._typst = Typst(empty_folder)
        self._has_usual_fonts = True
        self.families = Typst.text_fonts

    def _add_fonts(self, of_the_system: bool) -> None:
        self._typst.add_fonts(of_the_system)
        self._has_usual_fonts = False

    def take_font(self, theme: Theme, warnings: list[str]) -> None:
        """Put the theme's font before the usual ones."""
        for number, font in enumerate(theme.font_files):
            Path(self._folder, f"{number}.ttf").write_bytes(font.data)
        if not theme.family and not theme.font_files:
            return
        self._add_fonts(of_the_system=bool(theme.family))
        if theme.family:
            found = [name for name in self._typst.families() if name.casefold() == theme.family.casefold()]
            if not found:
                warnings.append(
                    f'No font called "{theme.family}" is installed, so the usual one is used. '
                    "Install it, or put its .ttf or .otf file beside the rules and name that."
                )
        else:
            read = self._typst.families_by_file()
            found = [read[number] for number in sorted(read)]
            warnings += (
                f"The font {font.name} is not used: it is damaged."
                for number, font in enumerate(theme.font_files)
                if str(number) not in read
            )
        self.families = (*dict.fromkeys(found), *Typst.text_fonts)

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
        self._add_fonts(of_the_system=True)
        return self._missing(doubtful)

    def _missing(self, characters: list[str]) -> list[str]:
        fonts = json.dumps(self.families)
        return list(self.ask(_GLYPH_PROBE, characters=json.dumps(characters), fonts=fonts))

    def ask(self, source: str, **inputs: str) -> Any:
        """The value that the source labels <answer>."""
        return json.loads(self._typst.query(source, inputs))

    def ask_each(self, sources: Iterable[str], name: str) -> list[Any]:
        """The answers are kept under this name, unless they may depend on a font that could change."""

        def answered(number: int, source: str) -> Any:
            slot, made_from = f"{name} {number}", f"{self._typst.version} {source}".encode()
            if self._has_usual_fonts and (kept := caching.recall(slot, made_from)):
                return json.loads(kept)
            answer = self.ask(source)
            if self._has_usual_fonts:
                caching.keep(slot, made_from, json.dumps(answer).encode())
            self._typst.let_go()
            return answer

        return self._typst.each(answered, sources)

    def pdf(self, source: str, warnings: list[str]) -> bytes:
        content, problems = self._typst.pdf(source)
        warnings += (f"The typesetter warns: {problem}." for problem in problems)
        return content

    def png(self, source: str, pixels_an_inch: int) -> bytes:
        return self._typst.png(source, pixels_an_inch)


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
