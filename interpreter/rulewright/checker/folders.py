"""Where a pack's files are: a folder on disk, or a zip. Nothing outside it can be read."""

from __future__ import annotations

import posixpath
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes
from rulewright.support.problems import did_you_mean


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in name.split("/"))


def _too_large(name: object) -> RulewrightError:
    return RulewrightError(f"{name} is larger than {limits.FILE_BYTES:,} bytes; split it, or make it smaller")


class Folder:
    def __init__(self, path: Path, unsaved: Mapping[Path, str]) -> None:
        self.path = path
        self.unsaved = unsaved

    def rules_files(self) -> list[str]:
        names = (file.relative_to(self.path).as_posix() for file in self.path.rglob("*.rules") if file.is_file())
        return sorted(name for name in names if not _is_hidden(name))

    def shown_as(self, name: str) -> str:
        return str(self.path / name)

    def read(self, name: str) -> bytes:
        name = name.replace("\\", "/")
        if "\0" in name or not (self.path / name).resolve().is_relative_to(self.path.resolve()):
            raise RulewrightError(f"{name} is outside the folder of these rules; move it beside them")
        path = self.path / name
        if self.unsaved and path.resolve() in self.unsaved:
            return self.unsaved[path.resolve()].encode(errors="replace")
        if not path.is_file():
            raise self._missing(name, [other.name for other in self.path.iterdir()])
        if path.stat().st_size > limits.FILE_BYTES:
            raise _too_large(path)
        return read_bytes(path)

    def _missing(self, name: str, others: list[str]) -> RulewrightError:
        hint = did_you_mean(name, others, "put it there")
        return RulewrightError(f"there is no file called {name} beside these rules; {hint}")


class Zip(Folder):
    """Read in place, and never unpacked. One folder round everything is looked through."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, {})
        try:
            with zipfile.ZipFile(path) as archive:
                members = [each for each in archive.infolist() if not each.is_dir()]
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            raise RulewrightError(f"{path} cannot be opened as a zip. Download it again, or unpack it.") from None
        if len(members) > limits.ARCHIVE_FILES or sum(each.file_size for each in members) > limits.ARCHIVE_BYTES:
            most = f"{limits.ARCHIVE_FILES:,} files or {limits.ARCHIVE_BYTES:,} bytes"
            raise RulewrightError(f"{path} holds more than {most}, which is too much for a pack.")
        named = {each.filename.replace("\\", "/"): each for each in members}
        named = {name: each for name, each in named.items() if not _is_hidden(name)}
        tops = {name.partition("/")[0] for name in named}
        inside = len(tops) == 1 and all("/" in name for name in named)
        self.members = {name.partition("/")[2] if inside else name: each for name, each in named.items()}

    def rules_files(self) -> list[str]:
        return sorted(name for name in self.members if name.endswith(".rules"))

    def read(self, name: str) -> bytes:
        member = self.members.get(posixpath.normpath(name.replace("\\", "/")))
        if member is None:
            raise self._missing(name, list(self.members))
        if member.file_size > limits.FILE_BYTES:
            raise _too_large(self.shown_as(name))
        try:
            with zipfile.ZipFile(self.path) as archive, archive.open(member) as file:
                return file.read(limits.FILE_BYTES)
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, NotImplementedError):
            raise RulewrightError(f"{self.shown_as(name)} is damaged or locked; get the zip again") from None
