"""Notices when rules are saved, or their bases, or the decklists and pictures beside them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from rulewright.compiler.loading import Chosen
from rulewright.support.errors import RulewrightError

# What printing writes, which must not set off another printing.
_PRINTED = (".pdf", ".html", ".htm", ".md", ".markdown")


def edits(chosen: Chosen) -> Iterator[None]:
    """Yields at once, and again after each edit, even one that was made while the caller was at work."""
    while True:
        # An edit may bring in another base, so the folders are found afresh.
        changes = watchfiles.watch(
            *_folders(chosen),
            watch_filter=_is_edit,
            recursive=False,
            ignore_permission_denied=True,
            rust_timeout=100,
            yield_on_timeout=True,
        )
        try:
            # Nothing is watched until the first result is asked for.
            next(changes)
            yield
            next(filter(None, changes))
        except FileNotFoundError:
            continue  # A folder went between being found and being watched.
        except OSError as error:
            raise RulewrightError(
                f"Cannot watch the files: {error}. Set WATCHFILES_FORCE_POLLING=1, and try again."
            ) from None
        finally:
            changes.close()


def _folders(chosen: Chosen) -> set[Path]:
    """Only one level down, since rules may lie in a folder as large as a user's home."""
    named = [Path(name).absolute() for name in (chosen.name, *chosen.packs)]
    try:
        named += [Path(name).absolute() for pack in chosen.sources().packs if not pack.bundled for name in pack.texts]
    except RulewrightError:
        # What has gone may come back.
        named = [next(each for each in (path, *path.parents) if each.exists()) for path in named]
    found = [each for path in named if path.exists() for each in (path, path.resolve())]
    folders = {path if path.is_dir() else path.parent for path in found}
    return folders | {inner for folder in folders for inner in folder.glob("[!.]*/")}


def _is_edit(change: watchfiles.Change, name: str) -> bool:
    path = Path(name)
    # A folder counts as modified whenever anything is written into it.
    if change == watchfiles.Change.modified and path.is_dir():
        return False
    return path.suffix.lower() not in _PRINTED and not path.name.startswith(".")
