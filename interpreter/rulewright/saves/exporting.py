"""Takes each sheet out of a save as a rules file, with the packs that it builds on."""

from __future__ import annotations

import posixpath
import re
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rulewright.authoring.entry_writing import WrittenEntry, things_with_sheets, write_entry
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.model.ruleset import Pack
from rulewright.saves.places import file_stem, unused_name
from rulewright.saves.session import Session
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.files import DEVICE, make_folder, read_bytes, write_whole
from rulewright.support.spreadsheets import file_and_sheet, names_workbook, text_of

_PLAIN_NAME = re.compile(r'[^\x00-\x1f\ud800-\udfff./\\:*?"<>|][^\x00-\x1f\ud800-\udfff/\\:*?"<>|]{0,99}')
_DATA_SUFFIXES = (".rules", ".txt", ".csv", ".tsv", ".dec", ".dek", ".dck", ".cod", ".mtga", ".xml", ".xlsx")
# A file's text. A workbook has one for each sheet that the rules name.
_Texts = dict[str | None, str]


class Exported(NamedTuple):
    # Each sheet's name, by its file.
    sheets: dict[Path, str]
    files: list[Path]
    warnings: list[str]


def export_sheets(save: Path, output: str | None, only: str | None, force: bool) -> Exported:
    sheets, packs = _sheets_in(save, only)
    target = Path(output or ".")
    is_file = target.suffix == ".rules" and not target.is_dir()
    if is_file and len(sheets) > 1:
        names = listed(sheet.name for sheet in sheets)
        raise RulewrightError(f"{save} holds {names}. Give -o a folder, or choose one with --for NAME.")
    folder = target.parent if is_file else target
    needed = [p for p in packs if any(base.builds_on(p) for sheet in sheets for base in sheet.bases)]
    reserved = {pack.name.lower() for pack in needed}
    if is_file and target.stem.lower() in reserved:
        raise RulewrightError(f"{target} would have the name of a ruleset that it extends. Give another.")
    paths = [target if is_file else folder / _file_name(sheet.name, reserved) for sheet in sheets]
    if not force and (existing := [str(path) for path in paths if path.exists()]):
        raise RulewrightError(f"Nothing was written, to spare {listed(existing)}. Use -o, or --force to replace.")

    files = {path: sheet.text.encode(errors="replace") for path, sheet in zip(paths, sheets, strict=True)}
    notes = [note for sheet in sheets for note in sheet.notes]
    for pack in needed:
        for path, texts in _files_of(pack, packs[pack], folder).items():
            if path.suffix.lower() not in _DATA_SUFFIXES:
                notes.append(f"{path} is not written, since only rules, decklists and tables are taken from a save.")
            elif not path.exists():
                files[path] = _content(path, texts)
            elif not _holds(path, texts):
                notes.append(f"{path} is not as the save has it, and is left as it is.")
    for path, content in files.items():
        make_folder(path.parent)
        write_whole(path, content)
    return Exported({path: sheet.name for path, sheet in zip(paths, sheets, strict=True)}, list(files), notes)


def _sheets_in(save: Path, only: str | None) -> tuple[list[WrittenEntry], dict[Pack, dict[str, str]]]:
    """The sheets, and each pack that is not bundled, with the files that stand beside it."""
    with Session.reading(save, IndexCatalogue()) as session:
        g = session.machine
        things = things_with_sheets(g)
        if not things:
            raise RulewrightError(f"{save} holds nothing with a sheet yet, so there is nothing to export.")
        chosen = [thing for thing in things if only is None or fold(thing.name) == fold(only)]
        if not chosen:
            raise RulewrightError(f'{save} has no "{only}". It holds {listed(each.name for each in things)}.')
        packs = {pack: texts for pack, texts in session.edition.sources.attachments.items() if not pack.bundled}
        return [write_entry(g, thing) for thing in chosen], packs


def _file_name(name: str, taken: set[str]) -> str:
    stem = unused_name(file_stem(name, "sheet"), taken)
    taken.add(stem)
    return f"{stem}.rules"


def _files_of(pack: Pack, attachments: dict[str, str], folder: Path) -> dict[Path, _Texts]:
    """Where a pack's files must stand for `extends` to find them."""
    paths = {PurePosixPath(name.replace("\\", "/")): text for name, text in pack.texts.items()}
    files: list[tuple[list[str], str | None, str]]
    if len(paths) == 1 and next(iter(paths)).stem == pack.name:
        home, files = [], [([path.name], None, text) for path, text in paths.items()]
    else:
        levels = zip(*(path.parent.parts for path in paths), strict=False)
        depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        home, files = [pack.name], [(list(path.parts[depth:]), None, text) for path, text in paths.items()]
    for name, text in attachments.items():
        file, sheet = file_and_sheet(name)
        files.append((posixpath.normpath(file.replace("\\", "/")).split("/"), sheet, text))
    placed: dict[Path, _Texts] = {}
    # A save may come from anyone, and so may the names of its files.
    for parts, sheet, text in files:
        is_plain = all(_PLAIN_NAME.fullmatch(part) and not DEVICE.fullmatch(part) for part in (*home, *parts))
        if not (is_plain and folder.joinpath(*home, *parts).resolve().is_relative_to(folder.resolve())):
            name = "/".join([*home, *parts])
            raise RulewrightError(
                f"The rules {pack.name} in this save name a file that is hidden or outside their own folder: {name}"
            )
        placed.setdefault(folder.joinpath(*home, *parts), {})[sheet] = text
    return placed


def _content(path: Path, texts: _Texts) -> bytes:
    if not names_workbook(path.name):
        return texts[None].encode(errors="replace")
    from rulewright.support.workbook_writing import workbook_of

    return workbook_of({sheet: text.encode(errors="replace").decode() for sheet, text in texts.items()})


def _holds(path: Path, texts: _Texts) -> bool:
    try:
        data = read_bytes(path) if path.is_file() else b""
        return all(text_of(data, f"{path}#{sheet}" if sheet else str(path)) == text for sheet, text in texts.items())
    except RulewrightError:
        return False
