"""All of somebody's work as one zip, and taking one in. Nothing that is here is ever replaced."""

from __future__ import annotations

import io
import json
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rulewright.cards.index.file import index_path
from rulewright.packs.zips import DAMAGE
from rulewright.saves.places import SUFFIX
from rulewright.support import limits
from rulewright.support.english import counted, fold
from rulewright.support.errors import RulewrightError
from rulewright.support.files import decode, make_folder, write_whole
from rulewright.support.folders import data_folder
from rulewright.web.kept import KeptFile
from rulewright.web.saved_games import SavedGames
from rulewright.web.studio import library
from rulewright.web.studio.sharing import keep_beside, zipped
from rulewright.web.workspace import Workspace

FORMAT = 1
_ABOUT = "rulewright-backup.json"
_FOLDERS = ("rules", "earlier-rules", "deleted")


class Restored(NamedTuple):
    said: str
    # What a browser remembers of unfinished work, by key.
    drafts: dict[str, str]


def backup(saves: SavedGames, drafts: dict[str, str]) -> bytes:
    home = data_folder()
    paths = [*(path for folder in _FOLDERS for path in sorted((home / folder).rglob("*"))), index_path()]
    try:
        files = {path.relative_to(home).as_posix(): path.read_bytes() for path in paths if path.is_file()}
        files |= {f"saves/{name}{SUFFIX}": library.save_as_it_stands(path) for name, path in saves.paths().items()}
    except OSError as error:
        raise RulewrightError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return zipped({_ABOUT: json.dumps({"format": FORMAT, "drafts": drafts}).encode(), **files})


def is_backup(content: bytes) -> bool:
    """We put that file first, so a backup that was cut short is still known. A zip also lists its files at its end."""
    return content.startswith(b"PK") and _ABOUT.encode() in content[:100] + content[-100_000:]


def _files_in(name: str, content: bytes) -> tuple[dict[PurePosixPath, bytes], dict[str, str]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(each.file_size for each in archive.infolist()) > limits.BACKUP_BYTES:
                raise RulewrightError(f"{name} holds more than {limits.BACKUP_BYTES:,} bytes. Nothing was taken.")
            files = {PurePosixPath(each): archive.read(each) for each in archive.namelist() if not each.endswith("/")}
        # Zipping the folder that it was unpacked into puts that folder before every name.
        top = next(path.parent for path in files if path.name == _ABOUT)
        about = json.loads(files[top / _ABOUT])
        if about["format"] > FORMAT:
            raise RulewrightError(f"{name} was made by a newer Rulewright. Nothing was taken. Update this one.")
        drafts = {key: draft for key, draft in about["drafts"].items() if isinstance(draft, str)}
    except (*DAMAGE, LookupError, TypeError, AttributeError, StopIteration):
        raise RulewrightError(f"{name} is damaged or cut short. Nothing was taken. Copy it again.") from None
    if outside := next((path for path in files if ".." in path.parts or set(str(path)) & set("\\:\0")), None):
        raise RulewrightError(f"{name} holds {outside}, which is no place for a file. Nothing was taken.")
    return {path.relative_to(top): data for path, data in files.items() if path.is_relative_to(top)}, drafts


def _put(path: Path, content: bytes) -> bool:
    """Says whether the file now has that content."""
    if not path.exists():
        make_folder(path.parent)
        write_whole(path, content)
    return path.is_file() and path.read_bytes() == content


def restore(workspace: Workspace, name: str, content: bytes) -> Restored:
    files, drafts = _files_in(name, content)
    texts: dict[str, str] = {}
    histories: dict[str, dict[str, bytes]] = defaultdict(dict)
    binned: dict[str, dict[PurePosixPath, bytes]] = defaultdict(dict)
    left_out, packs_before, new_saves = [], len(workspace.own()), 0
    for path, data in files.items():
        match path.parts:
            case ("rules", _) if path.suffix == ".rules" and (text := _text_of(data)) is not None:
                texts[fold(path.stem)] = text
            case ("rules", *_) if not _put(data_folder() / path, data):
                left_out.append(path.name)
            case ("earlier-rules", pack, version):
                histories[fold(pack.removesuffix(".rules"))][version] = data
            case ("deleted", number, _, *_):
                binned[number][path.relative_to(f"deleted/{number}")] = data
            case ("saves", _) if path.suffix == SUFFIX:
                new_saves += library.take_save(path.stem, data)[1]
            case (file,) if file == index_path().name and not _put(index_path(), data):
                left_out.append("the card data")
    for key, kept in keep_beside(workspace, texts).items():
        if not KeptFile(kept).earlier():
            for version, data in histories[key].items():
                _put(KeptFile(kept).history / version, data)
    for each in binned.values():
        _put_in_bin(each)
    new_packs = len(workspace.own()) - packs_before
    added = f"The backup added {counted(new_packs, 'pack')} and {counted(new_saves, 'game')}."
    said = added if new_packs or new_saves else "The backup has no pack or game that you lack."
    said += " Nothing of yours was replaced."
    return Restored(said + f" Left out, since you have your own: {', '.join(left_out)}." * bool(left_out), drafts)


def _text_of(data: bytes) -> str | None:
    with suppress(RulewrightError):
        return decode(data, "")
    return None


def _put_in_bin(files: dict[PurePosixPath, bytes]) -> None:
    folder = library.place_in_bin()

    def is_at(other: Path) -> bool:
        return all((other / path).is_file() and (other / path).read_bytes() == data for path, data in files.items())

    if not any(map(is_at, folder.parent.glob("*"))):
        for path, data in files.items():
            _put(folder / path, data)
