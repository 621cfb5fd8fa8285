"""The hidden file that is filled before it takes its real name. Its writer locks it, so a loose one is litter."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

# Release 0.1.0 also left files that end in .new.
_NAME = re.compile(r"\.[0-9a-f]{16}\.(part|new)")
_TRIES = 5


def write_through_part(path: Path, content: bytes, put: Callable[[Path], object], durable: bool = True) -> None:
    """Fill a file beside `path`, for `put` to give it that name. `durable` waits until the disk has both."""
    _clear_abandoned(path.parent)
    for tries_left in reversed(range(_TRIES)):
        try:
            _write(path, content, put, durable)
            break
        except FileNotFoundError:
            # Another writer may have cleared it in the instant before it was locked.
            if not tries_left:
                raise
    if durable:
        _sync_folder(path.parent)


def _write(path: Path, content: bytes, put: Callable[[Path], object], durable: bool) -> None:
    part = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with part.open("xb") as file:
            with suppress(OSError):  # A drive that has no locks is never cleared.
                _lock(file, to_write=True)
            if path.exists():
                part.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()  # Windows cannot rename an open file.
            put(part)
    finally:
        if os.path.lexists(part):
            part.unlink(missing_ok=True)


def _lock(file: IO[bytes], to_write: bool) -> None:
    """The system drops it when its process ends. Windows needs none, since it will not delete an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX if to_write else fcntl.LOCK_SH | fcntl.LOCK_NB)


def _clear_abandoned(folder: Path) -> None:
    with suppress(OSError), os.scandir(folder) as found:
        for each in found:
            if _NAME.fullmatch(each.name) and each.is_file(follow_symlinks=False):
                with suppress(OSError):
                    with Path(each).open("rb") as file:
                        _lock(file, to_write=False)
                    Path(each).unlink()


def _sync_folder(folder: Path) -> None:
    """A name is on the disk only once its folder is. Windows and some shared drives cannot be asked."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
