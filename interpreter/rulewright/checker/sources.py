"""Finds a ruleset's files and those of its bases, on disk or in a save."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import attrs

from rulewright.checker.folders import Folder, Zip
from rulewright.model.ruleset import Pack
from rulewright.support.english import listed
from rulewright.support.errors import RulewrightError
from rulewright.support.files import decode
from rulewright.support.problems import Problem, did_you_mean
from rulewright.syntax.cache import parse_cached
from rulewright.syntax.declarations import Entry, Extends, Kind

BUILT_IN = "built-in"


def bundled_folder() -> Path:
    return Path(str(resources.files("rulewright.rulesets")))


def bundled_names() -> list[str]:
    return sorted(folder.name for folder in bundled_folder().iterdir() if any(folder.glob("*.rules")))


@attrs.define
class Sources:
    """Packs in an order where each follows its bases."""

    packs: list[Pack]
    main: Pack
    extras: list[Pack]
    problems: list[Problem] = attrs.Factory(list)
    # The files beside each pack that have been read so far.
    attachments: dict[Pack, dict[str, str]] = attrs.Factory(dict)

    def as_json(self) -> dict[str, Any]:
        own = self.packs[1:]
        return {
            "packs": [
                {
                    "name": pack.name,
                    "bundled": pack.bundled,
                    "files": pack.texts,
                    "attachments": self.attachments.get(pack, {}),
                    "bases": [own.index(base) for base in pack.bases[1:]],
                }
                for pack in own
            ],
            "main": own.index(self.main),
            "extras": [own.index(pack) for pack in self.extras],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Sources:
        root = _built_in()
        packs: list[Pack] = []
        attachments = {}
        for each in stored["packs"]:
            pack = _Kept(each["attachments"]).pack(each["name"], each["files"], each["bundled"])
            pack.bases = [root, *(packs[position] for position in each["bases"])]
            attachments[pack] = each["attachments"]
            packs.append(pack)
        return cls([root, *packs], packs[stored["main"]], [packs[n] for n in stored["extras"]], [], attachments)


@attrs.define
class _Kept:
    """The files beside a pack. With a folder it reads them, and keeps their text for a save."""

    texts: dict[str, str]
    folder: Folder | None = None

    def data(self, name: str) -> bytes:
        if self.folder is None:
            raise RulewrightError(f"there is no file called {name} beside these rules")
        return self.folder.read(name)

    def text(self, name: str) -> str:
        if name not in self.texts:
            self.texts[name] = decode(self.data(name), name)
        return self.texts[name]

    def pack(self, name: str, texts: dict[str, str], bundled: bool) -> Pack:
        pack = Pack(name, texts, bundled, self.text, self.data)
        pack.files = [parse_cached(file, text) for file, text in texts.items()]
        return pack


def _built_in() -> Pack:
    text = resources.files("rulewright.checker").joinpath("builtin.rules").read_text(encoding="utf-8")
    return _Kept({}).pack(BUILT_IN, {BUILT_IN: text}, True)


def find_sources(
    rules: str | os.PathLike[str],
    extras: Sequence[str | os.PathLike[str]] = (),
    unsaved: Mapping[Path, str] | None = None,
) -> Sources:
    """`unsaved` has an editor's text for some files, by resolved path, to be read in their place."""
    finder = _Finder(unsaved or {})
    main, *others = (finder.load(_locate(os.fspath(name))) for name in (rules, *extras))
    others = [pack for pack in dict.fromkeys(others) if pack is not main]
    # A pack that names no base is an overlay on whatever it is played with.
    for pack in others:
        if pack.bases == [finder.root] and not main.builds_on(pack):
            pack.bases.append(main)
    finder.problems += _forgotten_base(main) if main.bases == [finder.root] and not finder.problems else []
    return Sources([finder.root, *finder.packs.values()], main, others, finder.problems, finder.attachments)


def _forgotten_base(pack: Pack) -> list[Problem]:
    """A pack that uses a bundled ruleset's words and extends nothing has one mistake, not one for each word."""
    nodes = [node for each in (pack, *pack.bases) for file in each.files for node in file.declarations]
    own = {"ruleset", *(node.name for node in nodes if isinstance(node, Kind))}
    entries = [node for node in nodes if isinstance(node, Entry) and node.word.text not in own]
    for entry in entries[:1] if not any(file.problems for file in pack.files) else ():
        declares = re.compile(rf"^kind {re.escape(entry.word.text)}\b".encode(), re.MULTILINE)
        homes = [
            name
            for name in bundled_names()
            if any(declares.search(file.read_bytes()) for file in (bundled_folder() / name).glob("*.rules"))
        ]
        if homes:
            hint = f"begin the file with the line {listed([f'extends {name}' for name in homes], 'or')}"
            return [Problem("unknown-name", entry.word.place, f'no kind is called "{entry.word.text}"', hint)]
    return []


def _locate(name: str) -> Path:
    path = Path(name)
    if path.is_file() or (path.is_dir() and any(path.glob("*.rules"))):
        return path
    if name.lower() in bundled_names():
        return bundled_folder() / name.lower()
    if path.is_dir():
        raise RulewrightError(f"The folder {name} holds no .rules file.")
    if Path(f"{name}.rules").is_file():
        return Path(f"{name}.rules")
    nearby = [*bundled_names(), *(str(other) for other in path.parent.glob("*.rules"))]
    hint = did_you_mean(name, nearby, "`rulewright list` names the bundled ones.")
    raise RulewrightError(f'There is no ruleset, file or folder called "{name}"; {hint}')


class _Finder:
    def __init__(self, unsaved: Mapping[Path, str]) -> None:
        self.unsaved = unsaved
        self.root = _built_in()
        self.packs: dict[Path, Pack] = {}
        self.problems: list[Problem] = []
        self.attachments: dict[Pack, dict[str, str]] = {}
        self._loading: list[Path] = []

    def load(self, path: Path) -> Pack:
        key = path.resolve()
        if key in self.packs:
            return self.packs[key]
        bundled = key.parent == bundled_folder().resolve()
        is_whole = path.is_dir() or path.suffix.lower() == ".zip"
        folder = path if path.is_dir() else path.parent
        inside = Folder(folder, self.unsaved) if path.is_dir() or not is_whole else Zip(path)
        if is_whole:
            files = {
                f"{key.name}/{name}" if bundled else inside.shown_as(name): inside.read(name)
                for name in inside.rules_files()
            }
        else:
            files = {str(path): Folder(key.parent, self.unsaved).read(key.name)}
        if not files:
            raise RulewrightError(f"{path} holds no .rules file.")
        beside = _Kept({}, inside)
        pack = beside.pack(key.stem, {name: decode(data, name) for name, data in files.items()}, bundled)
        self.attachments[pack] = beside.texts
        pack.bases = [self.root]
        self._loading.append(key)
        for file in pack.files:
            for line in file.declarations:
                if isinstance(line, Extends) and (base := self._base(line, folder)):
                    pack.bases.append(base)
        self._loading.pop()
        self.packs[key] = pack
        return pack

    def _base(self, line: Extends, folder: Path) -> Pack | None:
        """A base is bundled, or is a file or folder beside the pack."""
        name = line.name
        slug = name.lower().replace(" ", "-")
        beside = [folder / name, folder / f"{name}.rules", folder / f"{name}.zip"]
        if folder.resolve() == self._loading[-1]:
            beside += [folder / ".." / name, folder / ".." / f"{name}.rules"]
        candidates = [bundled_folder() / slug] if slug in bundled_names() else beside
        found = next((path for path in candidates if _is_rules(path)), None)
        if Path(name).is_absolute() or ".." in Path(name).parts:
            found, hint = None, "put the base in the same folder, and give its name alone"
        elif found is None:
            nearby = [*bundled_names(), *(other.name for other in folder.glob("*.rules"))]
            hint = did_you_mean(name, nearby, "name a bundled ruleset, or a file beside this one")
        if found is None:
            self.problems.append(Problem("missing-file", line.place, f'no ruleset is called "{name}"', hint))
        elif found.resolve() in self._loading:
            message = f"{name} already builds on this ruleset"
            self.problems.append(Problem("cycle", line.place, message, "remove one of the extends lines"))
        else:
            return self.load(Path(os.path.normpath(found)))
        return None


def _is_rules(path: Path) -> bool:
    return any(path.glob("*.rules")) if path.is_dir() else path.suffix in (".rules", ".zip") and path.is_file()
