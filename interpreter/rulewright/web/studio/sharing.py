"""A pack with all that it needs as one zip, and what becomes of a zip or a file that is dropped."""

from __future__ import annotations

import io
import re
import tempfile
import zipfile
from pathlib import Path

from rulewright.authoring.manuscript import Manuscript
from rulewright.model.ruleset import Pack
from rulewright.packs.sources import Sources, find_sources
from rulewright.saves.places import file_stem, unused_name
from rulewright.support.english import fold
from rulewright.support.errors import RulewrightError
from rulewright.syntax.declarations import Extends, Stray
from rulewright.web.kept import KeptFile
from rulewright.web.studio.files import files_named, keep_file
from rulewright.web.workspace import Workspace


def bundle_of(sources: Sources) -> dict[str, bytes]:
    """Each pack that is not bundled as one file, the main one last, after the files that they name."""
    packs = [pack for pack in sources.packs if not pack.bundled]
    texts = {pack: "\n".join(pack.texts.values()) for pack in packs}
    files = {name.replace("\\", "/"): data for pack in packs for name, data in files_named(pack, texts[pack])}
    for pack in packs:
        name = unused_name(pack.name, {each.removesuffix(".rules") for each in files})
        files[f"{name}.rules"] = texts[pack].encode(errors="replace")
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def extending(text: str, names: dict[str, str]) -> str:
    """The text with each base under its new name."""
    script = Manuscript(text)
    for block in [each for each in script.blocks if isinstance(each.node, Extends)]:
        old = fold(getattr(block.node, "name", "").removesuffix(".rules"))
        if (new := names.get(old) or names.get(old.replace(" ", "-"))) and new != old:
            script = Manuscript(script.with_head(block, f"extends {new}"))
    return script.text


def receive(workspace: Workspace, name: str, content: bytes) -> str:
    """Keeps what has been sent, and replaces nothing. Gives the name of the pack that no other in it builds on."""
    with tempfile.TemporaryDirectory() as folder:
        stem = file_stem(re.sub(r"(?i)( \(\d+\))?(\.rules)?\.\w+$", "", name), "homebrew")
        path = Path(folder, stem + (".zip" if content.startswith(b"PK") else ".rules"))
        path.write_bytes(content)
        try:
            pack = find_sources(path).main
            texts = {key: _with_files_kept(pack, text) for key, text in _packs_in(pack).items()}
        except RulewrightError as error:
            raise RulewrightError(str(error).replace(str(path), name)) from None
    nodes = [node for file in pack.files for node in file.declarations]
    if all(isinstance(node, Stray) for node in nodes):
        raise RulewrightError(f"{name} holds no rules, so it was not kept. Add a deck or a sheet in the studio.")
    return list(keep_beside(workspace, texts).values())[-1]


def twin_of(workspace: Workspace, content: bytes) -> str | None:
    """The name under which just that is kept already."""
    return next((each for each in workspace.own() if KeptFile(each).current.holds(content)), None)


def keep_beside(workspace: Workspace, texts: dict[str, str]) -> dict[str, str]:
    """Keeps each under a name that is free, unless it is kept already. Gives those names, with bases first."""
    kept: dict[str, str] = {}
    for key in _bases_first(texts):
        text = extending(texts[key], kept).encode(errors="replace")
        kept[key] = twin_of(workspace, text) or workspace.free_name(key)
        KeptFile(kept[key]).write(text)
    return kept


def _packs_in(pack: Pack) -> dict[str, str]:
    """Files that extend one another are packs of their own. Any others are the chapters of one."""
    texts = {fold(Path(name).stem): text for name, text in pack.texts.items()}
    are_packs = any(base in texts for text in texts.values() for base in _bases(text))
    return texts if are_packs else {pack.name: "\n".join(pack.texts.values())}


def _bases(text: str) -> list[str]:
    nodes = Manuscript(text).file.declarations
    return [fold(node.name.removesuffix(".rules")) for node in nodes if isinstance(node, Extends)]


def _bases_first(texts: dict[str, str]) -> list[str]:
    waiting, ordered = {key: _bases(text) for key, text in texts.items()}, []
    while waiting:
        key = next((key for key, bases in waiting.items() if waiting.keys().isdisjoint(bases)), next(iter(waiting)))
        ordered.append(key)
        del waiting[key]
    return ordered


def _with_files_kept(pack: Pack, text: str) -> str:
    kept = {name: keep_file(name, content) for name, content in files_named(pack, text)}
    names = "|".join(map(re.escape, sorted(kept, key=len, reverse=True)))
    return re.sub(rf"(?<![\w/])(?:{names})(?!\w)", lambda found: kept[found[0]], text) if kept else text
