"""Puts a whole save on disk, without ever writing over another."""

from __future__ import annotations

import os
from pathlib import Path

from rulewright.saves.errors import SaveError
from rulewright.saves.places import last_good_copy, unused
from rulewright.support.files import write_whole
from rulewright.support.part_files import write_through_part


def write_new(path: Path, content: bytes) -> None:
    try:
        if os.path.lexists(path):
            raise FileExistsError
        write_through_part(path, content, lambda part: _claim(part, path))
    except FileExistsError:
        raise SaveError(f"{path} already exists, and has been left as it is.") from None
    except OSError as error:
        raise SaveError(f"Cannot write {path}: {error.strerror}.") from None


def _claim(part: Path, path: Path) -> None:
    # These are left from a game that had this name. SQLite would roll its journal back into the new one.
    for leftover in (Path(f"{path}-journal"), last_good_copy(path)):
        if os.path.lexists(leftover) and not path.exists():
            leftover.rename(unused(Path(f"{leftover}.earlier")))
    try:
        # Unlike a rename, a link fails if another program has taken the name meanwhile.
        os.link(part, path)
    except (OSError, AttributeError):
        if os.path.lexists(path):
            raise FileExistsError from None
        # A memory stick or a shared drive may have no links, and a browser has none.
        part.rename(path)


def write_last_good(save: Path, content: bytes) -> None:
    copy = last_good_copy(save)
    # A link that came with somebody else's save could lead anywhere.
    if copy.is_symlink():
        raise SaveError(f"{copy} is a link. Move it away.")
    write_whole(copy, content)
