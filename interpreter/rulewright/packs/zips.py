"""A pack that is a zip. It is read in place, and never unpacked."""

from __future__ import annotations

import contextlib
import io
import zipfile
import zlib
from pathlib import Path

from rulewright.packs.folders import in_order, inner_name, is_hidden, matching, missing, outside
from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes, read_stream

DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, OverflowError)
_NAME_IS_UTF8 = 0x800


class Zip:
    def __init__(self, path: Path) -> None:
        self.path = path
        data = read_bytes(path, limits.ARCHIVE_BYTES)
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except DAMAGE:
            raise RulewrightError(f"{path} cannot be opened as a zip. Download it again, or unpack it.") from None
        members = [each for each in self._archive.infolist() if not each.filename.endswith(("/", "\\"))]
        if len(members) > limits.ARCHIVE_FILES or sum(each.file_size for each in members) > limits.ARCHIVE_BYTES:
            most = f"{limits.ARCHIVE_FILES:,} files or {limits.ARCHIVE_BYTES:,} bytes"
            raise RulewrightError(f"{path} holds more than {most}, which is too much for a pack.")
        self._members = self._by_name(members)

    def _by_name(self, members: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
        named: dict[str, zipfile.ZipInfo] = {}
        for member in members:
            name = inner_name(_name_of(member))
            if name is None or name in named:
                fault = "twice" if name else "by a path that leads outside it"
                raise RulewrightError(f"{self.path} holds {member.filename} {fault}. Zip the pack's folder again.")
            if not is_hidden(name):
                named[name] = member
        # One folder round everything is looked through.
        if all("/" in name for name in named) and len({name.partition("/")[0] for name in named}) == 1:
            return {name.partition("/")[2]: member for name, member in named.items()}
        return named

    def rules_files(self) -> list[str]:
        return in_order(self._members)

    def read(self, name: str, most: int = limits.FILE_BYTES) -> bytes:
        inner = inner_name(name)
        if inner is None:
            raise outside(name)
        found = matching(inner, self._members)
        if found is None:
            raise missing(name, self._members)
        member, shown = self._members[found], self.path / found
        # Python unpacks the other methods without a bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise RulewrightError(f"{shown} is compressed in an unusual way; unpack the zip, and name its folder")
        try:
            with self._archive.open(member) as file:
                return read_stream(file, shown, most)
        except DAMAGE:
            raise RulewrightError(f"{shown} is damaged or locked; get the zip again") from None


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    if not member.flag_bits & _NAME_IS_UTF8:
        with contextlib.suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename
