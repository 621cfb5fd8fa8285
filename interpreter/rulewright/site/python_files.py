"""The files that Python sees in the browser: this program, the libraries it uses there, and a designer's packs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import distribution, version
from pathlib import Path

from rulewright.packs.sources import Sources
from rulewright.site.archive import APP, PACKS
from rulewright.support.folders import installed_folder
from rulewright.web.studio.files import files_named

# Each works without its compiled parts.
LIBRARIES = (
    *("anyio", "attrs", "cattrs", "charset-normalizer", "et-xmlfile", "fonttools", "httpx", "idna", "ijson", "jinja2"),
    *("lark", "markdown-it-py", "markupsafe", "mdurl", "openpyxl", "rapidfuzz", "segno", "starlette"),
    "typing-extensions",
)
_NOT_WANTED = re.compile(r"(commands|terminal|web/static|site/(scripts|templates))/|.*__pycache__")


def _under(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    return ((prefix + path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file())


def program_files() -> dict[str, bytes]:
    own = dict(_under(Path(__file__).parents[1]))
    for name in ("docs", "grammar", "rulesets"):
        own.update(_under(installed_folder(name), f"{name}/"))
    files = {f"rulewright/{name}": path.read_bytes() for name, path in own.items() if not _NOT_WANTED.match(name)}
    # The studio asks only whether there is an editor. The browser gets it with the other scripts.
    files["rulewright/web/static/codemirror.js"] = b""
    release = version("rulewright")
    files[f"rulewright-{release}.dist-info/METADATA"] = f"Name: rulewright\nVersion: {release}\n".encode()
    for library in LIBRARIES:
        for file in distribution(library).files or ():
            if file.suffix in (".py", ".lark") and ".." not in file.parts:
                files[file.as_posix()] = file.read_binary()
    return {f"{APP}/{name}": content for name, content in files.items()}


def pack_files(packs: Sequence[Sources]) -> tuple[dict[str, bytes], list[str]]:
    """Only what the packs use, laid out as it is on disk so that each finds its bases. Also gives each one's path."""
    files: dict[Path, bytes] = {}
    for pack, path in (each for sources in packs for each in sources.paths.items() if not each[0].bundled):
        if path.is_file():
            files[path] = path.read_bytes()
        else:
            files |= {Path(name).absolute(): text.encode() for name, text in pack.texts.items()}
        if path.is_dir() or path.suffix.lower() != ".zip":
            beside, text = path if path.is_dir() else path.parent, "\n".join(pack.texts.values())
            files |= {beside / name.replace("\\", "/"): content for name, content in files_named(pack, text)}
    mains = [sources.paths[sources.main] for sources in packs if not sources.main.bundled]
    top = os.path.commonpath([os.path.normpath(path.parent) for path in (*files, *mains)]) if mains else ""

    def inside(path: Path) -> str:
        return f"{PACKS}/{Path(os.path.relpath(path, top)).as_posix()}"

    named = [each.main.name if each.main.bundled else inside(each.paths[each.main]) for each in packs]
    return {inside(path): content for path, content in files.items()}, named
