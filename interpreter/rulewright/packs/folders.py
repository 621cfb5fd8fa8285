"""A pack's folder. Nothing outside it can be read.

A name from a ruleset is only ever matched against a listing, and never handed to the system. So it means the
same on every system, and cannot be a device, a drive or another machine.
"""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path

from rulewright.support import limits
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes
from rulewright.support.problems import did_you_mean

# Notepad and TextEdit add .txt to a name whose ending they do not know.
RULES_ENDINGS = (".rules", ".rules.txt")


def is_hidden(name: str) -> bool:
    """Also what macOS adds to a zip, and what an office program leaves beside an open file."""
    return any(part.startswith((".", "__MACOSX", "~$")) for part in name.split("/"))


def is_rules_file(name: str) -> bool:
    return name.lower().endswith(RULES_ENDINGS) and not is_hidden(name)


def inner_name(name: str) -> str | None:
    """The name with plain slashes, or None if it leads out of its folder on any system."""
    name = posixpath.normpath(name.replace("\\", "/"))
    return None if re.match(r"/|[A-Za-z]:|\.\.(/|$)", name) else name


def matching(name: str, among: Collection[str]) -> str | None:
    """Windows and macOS overlook letter case, and macOS stores accents apart from their letters."""
    if name in among:
        return name
    found = sorted(other for other in among if fold(other) == fold(name))
    if len(found) > 1:
        raise RulewrightError(f"{name} could be {listed(found, 'or')}; rename one of them")
    return found[0] if found else None


def in_order(names: Collection[str]) -> list[str]:
    return sorted(filter(is_rules_file, names), key=lambda name: unicodedata.normalize("NFC", name))


def outside(name: str) -> RulewrightError:
    return RulewrightError(f"{name} is outside the folder of these rules; move it beside them")


def missing(name: str, others: Collection[str]) -> RulewrightError:
    hint = did_you_mean(name, others, "put it there")
    return RulewrightError(f"there is no file called {name} beside these rules; {hint}")


class Folder:
    def __init__(self, path: Path, unsaved: Mapping[Path, str]) -> None:
        self.path = path
        self.unsaved = unsaved
        self._listings: dict[Path, set[str]] = {}

    @cached_property
    def _real(self) -> Path:
        return Path(os.path.realpath(self.path))

    def names(self, inner: Path | None = None) -> set[str]:
        folder = inner or self.path
        if folder not in self._listings:
            try:
                self._listings[folder] = {name for name in os.listdir(folder) if not is_hidden(name)}  # noqa: PTH208
            except OSError:
                self._listings[folder] = set()
        return self._listings[folder]

    def rules_files(self) -> list[str]:
        names = []
        for parent, folders, files in os.walk(self.path):
            folders[:] = [name for name in folders if not is_hidden(name)]
            within = Path(parent).relative_to(self.path)
            names += [(within / name).as_posix() for name in files if is_rules_file(name)]
        return in_order(names)

    def find(self, name: str) -> Path | None:
        """The file or folder with this name."""
        inner = inner_name(name)
        if inner is None:
            raise outside(name)
        path, linked = self.path, False
        for part in inner.split("/"):
            found = matching(part, self.names(path))
            if found is None:
                return None
            path /= found
            linked |= path.is_symlink() or path.is_dir()  # A junction on Windows passes for a folder.
            if linked and not Path(os.path.realpath(path)).is_relative_to(self._real):
                raise outside(name)
        return path

    def read(self, name: str, most: int = limits.FILE_BYTES) -> bytes:
        path = self.find(name)
        if path is None:
            raise missing(name, self.names())
        return read_saved_or_not(path, self.unsaved, most)


def rules_in(folder: Path) -> list[Path]:
    """The rules files that stand directly in a folder."""
    return [folder / name for name in Folder(folder, {}).names() if is_rules_file(name)]


def read_saved_or_not(path: Path, unsaved: Mapping[Path, str], most: int = limits.FILE_BYTES) -> bytes:
    """An editor's text for the file, if it has one, or else what is on disk."""
    text = unsaved.get(Path(os.path.realpath(path))) if unsaved else None
    if text is not None:
        return text.encode(errors="replace")
    if not path.is_file():
        raise RulewrightError(f"{path} is not a file; put one there")
    return read_bytes(path, most)
