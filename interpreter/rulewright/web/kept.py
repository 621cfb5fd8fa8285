"""The files that Keep writes, and every version of them that it has replaced."""

from __future__ import annotations

import contextlib
import hashlib
import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from rulewright.support.files import decode, make_folder, read_bytes, write_whole
from rulewright.support.folders import data_folder


def rules_folder() -> Path:
    return data_folder() / "rules"


class Version(NamedTuple):
    path: Path

    @property
    def text(self) -> str:
        return decode(read_bytes(self.path), self.path.name)

    @property
    def digest(self) -> str:
        """A page sends this back, to say which version it began from."""
        return hashlib.sha256(read_bytes(self.path)).hexdigest()[:16]

    @property
    def changed(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def holds(self, content: bytes) -> bool:
        return self.path.is_file() and self.path.stat().st_size == len(content) and read_bytes(self.path) == content


class KeptFile(NamedTuple):
    name: str

    @property
    def current(self) -> Version:
        return Version(rules_folder() / f"{self.name}.rules")

    @property
    def history(self) -> Path:
        # Inside the rules folder, this could be taken for a pack.
        return data_folder() / "earlier-rules" / self.current.path.name

    def earlier(self) -> dict[int, Version]:
        """By number, with the newest first."""
        found = {int(path.stem): Version(path) for path in self.history.glob("*.rules") if path.stem.isdecimal()}
        return dict(sorted(found.items(), reverse=True))

    def write(self, content: bytes) -> None:
        """The old version is safe on disk before the new one takes its place."""
        path = self.current.path
        if self.current.holds(content):
            return
        if path.exists():
            make_folder(self.history)
            copy = self.history / f"{max(self.earlier(), default=0) + 1}.rules"
            write_whole(copy, read_bytes(path))
            with contextlib.suppress(OSError):
                os.utime(copy, (path.stat().st_mtime,) * 2)
        make_folder(path.parent)
        write_whole(path, content)
