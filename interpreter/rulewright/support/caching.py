"""Work that is kept on disk for next time. Losing any of it only makes a run slower."""

import contextlib
import hashlib
import os
from pathlib import Path

from rulewright.support.errors import RulewrightError
from rulewright.support.files import write_whole
from rulewright.support.folders import cache_folder

_SEAL_BYTES = 32


def recall(name: str, made_from: bytes) -> bytes | None:
    """What was kept under this name, if it was made from the same thing and is undamaged."""
    slot = _slot(name)
    with contextlib.suppress(OSError), slot.open("rb") as file:
        if _is_private(os.fstat(file.fileno())):
            seal, content = file.read(_SEAL_BYTES), file.read()
            return content if seal == _seal(made_from, content) else None
    return None


def keep(name: str, made_from: bytes, content: bytes) -> None:
    """Each name has one slot, so that the cache does not grow with every edit."""
    slot = _slot(name)
    with contextlib.suppress(OSError, RulewrightError):
        for folder in (slot.parent.parent, slot.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        slot.unlink(missing_ok=True)  # Whatever is there must not pass on its permissions, or be followed.
        write_whole(slot, _seal(made_from, content) + content, durable=False)
        slot.chmod(0o600)


def _slot(name: str) -> Path:
    # Each write looks through its folder for abandoned files, so the folders are kept small.
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()
    return cache_folder() / digest[0] / digest[1:24]


def _seal(made_from: bytes, content: bytes) -> bytes:
    return hashlib.sha256(hashlib.sha256(made_from).digest() + content).digest()


def _is_private(status: os.stat_result) -> bool:
    """What is kept is pickled, so nobody else may have written it. On Windows, the user's folder sees to that."""
    return not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o022)
