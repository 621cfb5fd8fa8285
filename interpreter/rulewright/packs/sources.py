"""Finds a ruleset's files and those of its bases, on disk or in a save."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from rulewright.model.ruleset import Pack
from rulewright.packs.folders import RULES_ENDINGS, Folder, inner_name, is_rules_file, read_saved_or_not, rules_in
from rulewright.packs.header import header_field
from rulewright.support import limits
from rulewright.support.english import fold, listed
from rulewright.support.errors import RulewrightError
from rulewright.support.files import decode
from rulewright.support.folders import installed_folder
from rulewright.support.problems import Mistake, Place, Problem, did_you_mean, mistake
from rulewright.support.spreadsheets import file_and_sheet, text_of
from rulewright.syntax.cache import parse_cached
from rulewright.syntax.declarations import HOUSE_RULE, Change, Entry, Extends, File, Formula, Kind, Phase, Stray
from rulewright.syntax.pasting import tidied

if TYPE_CHECKING:
    from rulewright.packs.zips import Zip

BUILT_IN = "built-in"


def bundled_folder() -> Path:
    return installed_folder("rulesets")


@cache
def bundled_names() -> tuple[str, ...]:
    return tuple(sorted(folder.name for folder in bundled_folder().iterdir() if any(folder.glob("*.rules"))))


@attrs.define
class Sources:
    """Packs in an order where each follows its bases."""

    packs: list[Pack]
    main: Pack
    extras: list[Pack]
    problems: list[Problem] = attrs.Factory(list)
    # The files beside each pack that have been read so far.
    attachments: dict[Pack, dict[str, str]] = attrs.Factory(dict)
    # The file, folder or zip of each pack that was found on disk.
    paths: dict[Pack, Path] = attrs.Factory(dict)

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
            pack = kept_pack(each["name"], each["files"], each["attachments"], each["bundled"])
            pack.bases = [root, *(packs[position] for position in each["bases"])]
            attachments[pack] = each["attachments"]
            packs.append(pack)
        return cls([root, *packs], packs[stored["main"]], [packs[n] for n in stored["extras"]], [], attachments)


@attrs.define
class _Kept:
    """The files beside a pack. With a folder it reads them, and keeps their text for a save."""

    texts: dict[str, str]
    folder: Folder | Zip | None = None

    def data(self, name: str, most: int = limits.PICTURE_BYTES) -> bytes:
        if self.folder is None:
            raise RulewrightError(f"there is no file called {name} beside these rules")
        return self.folder.read(name, most)

    def text(self, name: str) -> str:
        if name not in self.texts:
            self.texts[name] = text_of(self.data(file_and_sheet(name)[0], limits.FILE_BYTES), name)
        return self.texts[name]

    def pack(self, name: str, texts: dict[str, str], bundled: bool) -> Pack:
        pack = Pack(name, texts, bundled, self.text, self.data)
        pack.files = [parse_cached(file, text, bundled) for file, text in texts.items()]
        return pack


def kept_pack(name: str, texts: dict[str, str], attachments: dict[str, str], bundled: bool = False) -> Pack:
    """A pack that has no folder."""
    return _Kept(attachments).pack(name, texts, bundled)


def with_draft(beneath: Sources | None, name: str, file: File, text: str, folder: Path) -> Sources:
    """A pack that is not on disk, over its bases. It reads the files of a folder."""
    packs = beneath.packs if beneath else [_built_in()]
    beside = _Kept({}, Folder(folder, {}))
    pack = Pack(name, {file.name: text}, False, beside.text, beside.data, [file])
    pack.bases = [packs[0], beneath.main, *beneath.extras] if beneath else [packs[0]]
    problems, attachments = (beneath.problems, beneath.attachments) if beneath else ([], {})
    return Sources([*packs, pack], pack, [], list(problems), {**attachments, pack: beside.texts})


def _built_in() -> Pack:
    text = Path(__file__).with_name("builtin.rules").read_text(encoding="utf-8")
    return kept_pack(BUILT_IN, {BUILT_IN: text}, {}, bundled=True)


def find_sources(
    rules: str | os.PathLike[str],
    extras: Sequence[str | os.PathLike[str]] = (),
    unsaved: Mapping[Path, str] | None = None,
) -> Sources:
    """`unsaved` has an editor's text for some files, by resolved path, to be read in their place."""
    finder = _Finder(unsaved or {})
    main, *others = (finder.load(finder.locate(name)) for name in (rules, *extras))
    others = [pack for pack in dict.fromkeys(others) if pack is not main]
    # A pack that names no base is an overlay on whatever it is played with.
    for pack in others:
        if pack.bases == [finder.root] and not main.builds_on(pack):
            pack.bases.append(main)
    if main.bases == [finder.root] and all(problem.severity == "warning" for problem in finder.problems):
        finder.problems += _forgotten_base(main)
    packs = [finder.root, *finder.packs.values()]
    return Sources(packs, main, others, finder.problems, finder.attachments, finder.paths)


def _forgotten_base(pack: Pack) -> list[Problem]:
    """A pack that uses a bundled ruleset's words and extends nothing has one mistake, not one for each word."""
    nodes = [node for each in (pack, *pack.bases) for file in each.files for node in file.declarations]
    declared = [node for node in nodes if isinstance(node, Kind | Formula)]
    # The checker has its own message for a house rule.
    own = {"ruleset", HOUSE_RULE, *(node.name for node in declared)}
    own.update(note.text.removeprefix("formerly ") for node in declared for note in node.notes)
    inner = [node.declaration if isinstance(node, Change) else node for node in nodes]
    used = [("kind", node.word.text, node.word.place) for node in inner if isinstance(node, Entry)]
    used += [("value", node.name, node.place) for node in inner if isinstance(node, Formula)]
    # A game of its own is told how to declare what it lacks.
    if all(word in own for _, word, _ in used) or any(isinstance(node, Phase) for node in nodes):
        return []

    from rulewright.packs.homes import advice_to_extend, bases_of, homes_of

    lost = "\n".join(node.text for node in nodes if isinstance(node, Stray))
    own.update(re.findall(r"(?im)^(?:kind|let|setting):? +(\w+)", lost))
    found = [(homes, *use) for use in used if use[1] not in own and (homes := homes_of(*use[:2]))]
    if not found:
        return []
    # Of a word of the base game and a word of a variant, the second says more.
    homes, sort, word, place = max(found, key=lambda each: len(bases_of(each[0][0])))
    return [Problem("unknown-name", place, f'no {sort} is called "{word}"', advice_to_extend(homes))]


def _bundled(name: str) -> Path | None:
    slug = name.lower().replace(" ", "-")
    return bundled_folder() / slug if slug in bundled_names() else None


def _is_pack(path: Path) -> bool:
    if path.is_dir():
        return bool(rules_in(path))
    return path.name.lower().endswith((*RULES_ENDINGS, ".zip")) and path.is_file()


def _pack_in(folder: Folder, name: str) -> Path | None:
    """The file, folder or zip that a name means, with its ending or without."""
    found = (folder.find(name + ending) for ending in ("", *RULES_ENDINGS, ".zip", ".txt"))
    return next((path for path in found if path and _is_pack(path)), None)


class _Finder:
    def __init__(self, unsaved: Mapping[Path, str]) -> None:
        self.unsaved = unsaved
        self.root = _built_in()
        self.packs: dict[Path, Pack] = {}
        self.problems: list[Problem] = []
        self.attachments: dict[Pack, dict[str, str]] = {}
        self.paths: dict[Pack, Path] = {}
        self._loading: list[Path] = []
        self._folders: dict[Path, Folder] = {}

    def _folder(self, path: Path) -> Folder:
        return self._folders.setdefault(path, Folder(path, self.unsaved))

    def locate(self, given: str | os.PathLike[str]) -> Path:
        """What the user names may be anywhere. As after `extends`, a bare bundled name means the bundled one."""
        name, path = os.fspath(given), Path(given)
        if isinstance(given, str) and (bundled := _bundled(name)):
            self._warn_of_namesake(name, bundled, Path(), Place(name, 0))
            return bundled
        # Unlike Path's, these take a name that is too long for no file at all.
        if os.path.isfile(path) or (os.path.isdir(path) and _is_pack(path)):  # noqa: PTH112, PTH113
            return path
        beside = self._folder(path.parent)
        if inner_name(path.name) and (found := _pack_in(beside, path.name)):
            return found
        if os.path.isdir(path):  # noqa: PTH112
            inner = [str(path / each) for each in sorted(self._folder(path).names()) if _is_pack(path / each)]
            hint = f" Did you mean {listed(inner[:3], 'or')}?" if inner else ""
            raise RulewrightError(f"The folder {name} holds no .rules file.{hint}")
        nearby = [*bundled_names(), *(str(path.parent / other) for other in beside.names() if is_rules_file(other))]
        hint = did_you_mean(name, nearby, "`rulewright list` names the bundled ones.")
        raise RulewrightError(f'There is no ruleset, file or folder called "{name}"; {hint}')

    def _warn_of_namesake(self, name: str, bundled: Path, folder: Path, place: Place) -> None:
        with contextlib.suppress(RulewrightError):
            own = _pack_in(self._folder(folder), name)
            if own and own.resolve() not in (bundled.resolve(), *self._loading):
                message = f"this is the bundled {bundled.name}, and not {own}"
                self.problems.append(Problem("ambiguous", place, message, f"for that, write ./{own.name}", "warning"))

    def load(self, path: Path) -> Pack:
        key = path.resolve()
        if key in self.packs:
            return self.packs[key]
        bundled = key.parent == bundled_folder().resolve()
        source, texts = self._read_bundled(path) if bundled and not self.unsaved else self._read(path)
        if bundled:
            texts = {f"{key.name}/{Path(name).relative_to(path).as_posix()}": text for name, text in texts.items()}
        beside = _Kept({}, source)
        pack = beside.pack(Path(re.sub(r"(?i)(?<=\.rules)\.txt$", "", key.name)).stem, texts, bundled)
        self._put_in_order(pack, Path(key.name) if bundled else path)
        self.attachments[pack], self.paths[pack] = beside.texts, path.absolute()
        pack.bases = [self.root]
        self._loading.append(key)
        for file in pack.files:
            for line in file.declarations:
                if isinstance(line, Extends) and (base := self._base(line, path, source)):
                    pack.bases.append(base)
        self._loading.pop()
        self.packs[key] = pack
        return pack

    def _put_in_order(self, pack: Pack, root: Path) -> None:
        """The header's own file, then the files and folders that it lists as chapters, and then any others."""
        chapters = header_field(pack.files, "chapters") if len(pack.files) > 1 else None
        if chapters is None:
            return
        names = {file: fold(Path(file.name).relative_to(root).as_posix()) for file in pack.files}
        named = {spelling: [file] for file, name in names.items() for spelling in (name, name.rpartition(".rules")[0])}
        ordered = [file for file in pack.files if file.name == chapters.place.file]
        for line in chapters.lines:
            wanted = fold(line.text.replace("\\", "/").rstrip("/"))
            found = named.get(wanted) or [file for file, name in names.items() if name.startswith(f"{wanted}/")]
            if not found:
                hint = did_you_mean(wanted, [name.rpartition(".rules")[0] for name in names.values()], "put it there")
                self.problems.append(Problem("missing-file", line.place, f'no chapter is called "{line.text}"', hint))
            ordered += found
        pack.files = list(dict.fromkeys([*ordered, *pack.files]))
        pack.texts = {file.name: pack.texts[file.name] for file in pack.files}

    def _read_bundled(self, path: Path) -> tuple[Folder, dict[str, str]]:
        """Our own files need none of the care that others' get, and are read on every run."""
        folder = self._folder(path)
        return folder, {
            str(file): file.read_text(encoding="utf-8") for file in map(path.joinpath, folder.rules_files())
        }

    def _read(self, path: Path) -> tuple[Folder | Zip, dict[str, str]]:
        """Where the pack's other files are, and the text of each rules file."""
        source: Folder | Zip = self._folder(path if path.is_dir() else path.parent)
        if path.suffix.lower() == ".zip" and not path.is_dir():
            from rulewright.packs.zips import Zip

            source = Zip(path)
        elif not path.is_dir():
            return source, {str(path): tidied(decode(read_saved_or_not(path, self.unsaved), str(path)))}
        texts: dict[str, str] = {}
        size = 0
        for name in source.rules_files():
            data = source.read(name)
            size += len(data)
            if size > limits.PACK_BYTES or len(texts) == limits.ARCHIVE_FILES:
                most = f"{limits.ARCHIVE_FILES:,} files or {limits.PACK_BYTES:,} bytes"
                raise RulewrightError(f"{path} holds more than {most} of rules. Split it into several packs.")
            texts[str(path / name)] = tidied(decode(data, str(path / name)))
        if not texts:
            raise RulewrightError(f"{path} holds no .rules file.")
        return source, texts

    def _base(self, line: Extends, pack: Path, source: Folder | Zip) -> Pack | None:
        try:
            found = self._find_base(line, pack, source)
        except Mistake as error:
            self.problems += [error.problem] if error.problem else []
            return None
        return self.load(found)

    def _find_base(self, line: Extends, pack: Path, source: Folder | Zip) -> Path:
        """A base is bundled, or is a file, folder or zip beside the pack. A folder may also hold a zip."""
        name, place = line.name, line.place
        folders = [pack, Path(os.path.normpath(pack / ".."))] if pack.is_dir() else [pack.parent]
        if bundled := _bundled(name):
            self._warn_of_namesake(name, bundled, folders[-1], place)
            return bundled
        try:
            found = next(filter(None, (_pack_in(self._folder(folder), name) for folder in folders)), None)
        except RulewrightError as error:
            message, _, hint = str(error).partition("; ")
            raise mistake("missing-file", place, message, hint) from None
        own = source.rules_files() if pack.is_dir() or not isinstance(source, Folder) else []
        is_own = any(fold(file) == fold(name + ending) for file in own for ending in ("", *RULES_ENDINGS))
        if is_own and (found is None or found.parent == pack):
            hint = "remove this line, or name this file alone and not its folder or zip"
            raise mistake("cycle", place, f"{name} is already a part of {pack}", hint)
        if found is None:
            nearby = [*bundled_names(), *filter(is_rules_file, self._folder(folders[-1]).names())]
            hint = did_you_mean(name, nearby, "name a bundled ruleset, or a file beside this one")
            raise mistake("missing-file", place, f'no ruleset is called "{name}"', hint)
        if found.resolve() in self._loading:
            raise mistake("cycle", place, f"{name} already builds on this ruleset", "remove one of the extends lines")
        if len(self._loading) > limits.NESTING:
            message = f"packs extend one another more than {limits.NESTING} deep here"
            raise mistake("too-large", place, message, "put several of them into one folder")
        return found
