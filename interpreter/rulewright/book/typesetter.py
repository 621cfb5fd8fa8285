"""Runs Typst, shut away from the user's files, with fonts that cover the text."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

import typst

from rulewright.support.errors import RulewrightError

# All of these come with Typst. Naming each keeps a system font from being tried before it.
TEXT_FONTS = ("Libertinus Serif", "New Computer Modern", "New Computer Modern Math", "DejaVu Sans Mono")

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


class Typesetter:
    def __init__(self, empty_folder: str) -> None:
        self._folder = empty_folder
        self._fonts = typst.Fonts(include_system_fonts=False)

    def cover(self, text: str) -> list[str]:
        """Bring in the system's fonts if the text needs them, and return the characters that none has."""
        doubtful = sorted(filter(_needs_glyph, set(_ALWAYS_COVERED.sub("", text))))
        if not doubtful or not self._missing(doubtful):
            return []
        self._fonts = typst.Fonts(include_system_fonts=True)
        return self._missing(doubtful)

    def _missing(self, characters: list[str]) -> list[str]:
        return list(self.ask(_GLYPH_PROBE, characters=json.dumps(characters), fonts=json.dumps(TEXT_FONTS)))

    def ask(self, source: str, **inputs: str) -> Any:
        """The value that the source labels <answer>."""
        return json.loads(self._compiler(source, inputs).query("<answer>", field="value", one=True))

    def pdf(self, source: str, warnings: list[str]) -> bytes:
        content, problems = self._compiler(source, {}).compile_with_warnings(format="pdf")
        warnings += (f"The typesetter warns: {problem.message}." for problem in problems)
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
        with TemporaryDirectory(prefix="rulewright-") as folder:
            yield Typesetter(folder)
    except OSError as error:
        raise RulewrightError(
            f"Making a PDF needs a temporary folder: {error}. Set TMPDIR to one."
        ) from error
    except RuntimeError as error:
        raise RulewrightError(
            f"The PDF could not be typeset: {error}. Print it as HTML for now, and report this as a fault."
        ) from error
