"""Copying, renaming and deleting what has been kept. Whatever is deleted can be brought back."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rulewright.authoring.edits import renamed, with_header
from rulewright.authoring.manuscript import Manuscript
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.checker.checking import declare
from rulewright.saves.errors import Damaged, SaveError
from rulewright.saves.places import SUFFIX, file_stem, last_good_copy, saves_folder, unused_name
from rulewright.saves.save_file import SaveFile
from rulewright.saves.storing import write_new
from rulewright.support.errors import RulewrightError
from rulewright.support.files import make_folder
from rulewright.support.folders import data_folder
from rulewright.syntax import declarations as d
from rulewright.web.kept import KeptFile
from rulewright.web.studio.sharing import extending
from rulewright.web.workspace import Missing, Workspace


class Deleted(NamedTuple):
    """`number` names its folder, which holds the file and whatever went with it."""

    number: int
    name: str
    when: datetime


def _free_save(title: str) -> Path:
    make_folder(saves_folder())
    taken = {path.stem.lower() for path in saves_folder().iterdir()}
    return saves_folder() / f"{unused_name(file_stem(title, 'game'), taken)}{SUFFIX}"


def _move(path: Path, to: Path) -> None:
    try:
        if path.exists():
            make_folder(to.parent)
            shutil.move(path, to)
    except OSError as error:
        raise RulewrightError(f"Cannot move {path.name}: {error.strerror}.") from None


def _retitled(workspace: Workspace, name: str, title: str) -> str:
    """Its header has the title. A sheet has none, and goes by its owner's name."""
    script, listed = Manuscript(workspace.text_of(name)), workspace.listed(name)
    entries = [block for block in script.blocks if isinstance(block.node, d.Entry)]
    headers = [block for block in entries if block.is_header]
    if named := headers or entries[: bool(listed.sheet)]:
        return renamed(script, named[0], title, declare(workspace.sources(name), {}, IndexCatalogue()).rules)
    return with_header(script, title)


def copy_pack(workspace: Workspace, name: str) -> str:
    title = f"{workspace.listed(name).title} Copy"
    file = KeptFile(workspace.free_name(title))
    file.write(_retitled(workspace, name, title).encode())
    return file.name


def rename_pack(workspace: Workspace, name: str, title: str) -> str:
    """What builds on it follows it, and so do its earlier versions."""
    old, users = workspace.kept(name), [each.name for each in workspace.needing(name) if each.name in workspace.own()]
    old.write(_retitled(workspace, name, title).encode())
    if file_stem(title, "homebrew") == name:
        return name
    new = KeptFile(workspace.free_name(title))
    _move(old.history, new.history)
    _move(old.current.path, new.current.path)
    for user in map(KeptFile, users):
        user.write(extending(user.current.text, {name.casefold(): new.name}).encode())
    return new.name


def copy_save(path: Path) -> None:
    with closing(SaveFile.open(path)) as file, closing(file.in_memory(_free_save(f"{path.stem} copy"))) as copy:
        copy.store()


def save_as_it_stands(path: Path) -> bytes:
    """Whole, even while another program plays it. One that is damaged is given as it is."""
    try:
        with closing(SaveFile.open(path)) as file, closing(file.in_memory(path)) as copy:
            return copy.as_bytes()
    except SaveError:
        return path.read_bytes()


@contextmanager
def _on_disk(content: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "game")).write_bytes(content)
        yield path


def _game_in(path: Path, seed: object = None) -> tuple[object, ...]:
    """What tells one game from another, which merely opening it does not change. It is only read if it has the seed."""
    try:
        with closing(SaveFile.open(path)) as file:
            if seed not in (None, own_seed := file.about("seed")):
                return ()
            moves = [line[1:] for line in file.lines() if line.kind != "resume"]
            return own_seed, moves, [file.rules(number) for number in file.rules_numbers()]
    except SaveError:
        return None, path.read_bytes()


def take_save(title: str, content: bytes) -> tuple[str, bool]:
    """Gives the name that it is kept under, and whether it is new here."""
    with _on_disk(content) as given:
        game = _game_in(given)
    for path in saves_folder().glob(f"*{SUFFIX}"):
        if _game_in(path, game[0]) == game:
            return path.stem, False
    write_new(path := _free_save(title), content)
    return path.stem, True


def receive_save(name: str, content: bytes) -> str:
    with _on_disk(content) as path:
        try:
            SaveFile.open(path).close()
        except RulewrightError as error:
            trouble = error.trouble if isinstance(error, Damaged) else str(error)
            raise RulewrightError(f"{trouble.replace(str(path), name)} Nothing was kept.") from None
    return take_save(PurePosixPath(name).stem, content)[0]


def rename_save(path: Path, title: str) -> None:
    if file_stem(title, "game") != path.stem:
        new = _free_save(title)
        _move(path, new)
        _move(last_good_copy(path), last_good_copy(new))


def _bin() -> Path:
    return data_folder() / "deleted"


def _companion(path: Path) -> Path:
    return last_good_copy(path) if path.suffix == SUFFIX else KeptFile(path.stem).history


def place_in_bin() -> Path:
    number = max((each.number for each in deleted()), default=0) + 1
    while (folder := _bin() / str(number)).exists():
        number += 1
    return folder


def delete(path: Path) -> int:
    folder = place_in_bin()
    _move(path, folder / "file" / path.name)
    _move(_companion(path), folder / "with it")
    return int(folder.name)


def deleted() -> list[Deleted]:
    """The latest first."""
    files = [path for path in _bin().glob("*/file/*") if path.parents[1].name.isdecimal()]
    found = [
        Deleted(int(path.parents[1].name), path.stem, datetime.fromtimestamp(path.parent.stat().st_mtime))
        for path in files
    ]
    return sorted(found, reverse=True)


def restore(workspace: Workspace, number: int) -> None:
    """Under another name, if its own has been taken since."""
    folder = _bin() / str(number)
    if (path := next(folder.glob("file/*"), None)) is None:
        raise Missing("That has been brought back already.")
    if path.suffix == SUFFIX:
        home = saves_folder() / path.name
        home = _free_save(path.stem) if home.exists() else home
    else:
        home = KeptFile(workspace.free_name(path.stem) if path.stem in workspace.rules() else path.stem).current.path
    _move(path, home)
    if not _companion(home).exists():
        _move(folder / "with it", _companion(home))
