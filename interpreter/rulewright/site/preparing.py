"""Run by Pyodide while a site is built: does once what every visitor's browser would otherwise do."""

from __future__ import annotations

import io
import pickle
import py_compile
import re
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from html import unescape
from pathlib import Path, PurePosixPath
from urllib.parse import urlencode

from rulewright.site.archive import APP, PACKS, archived
from rulewright.site.asking import ask, whole
from rulewright.site.worker import LISTING, Worker, warm_up
from rulewright.support import caching
from rulewright.support.folders import cache_folder
from rulewright.web.lobby import part

_APP = Path(APP)
_NEVER_IMPORTED = re.compile(
    r"pydoc|unittest|_pyrepl|xmlrpc|wsgiref|doctest|pdb|pickletools|_pydecimal|_pydatetime|_pyio|imaplib|smtplib"
    r"|mailbox|ftplib|poplib|optparse|http/server|xml/dom|dbm|curses|turtle"
)
# It reads its own source, to find what it can import lazily.
_STAYS_SOURCE = "anyio/__init__.py"


def _compiled(files: dict[str, bytes], folder: str, names: Iterable[str]) -> dict[str, bytes]:
    """The files, with bytecode in place of those that are named. Bytecode loads sooner, but is larger."""
    with tempfile.TemporaryDirectory() as scratch:
        source, code = Path(scratch, "source"), Path(scratch, "code")
        for name in (files.keys() & names) - {_STAYS_SOURCE}:
            source.write_bytes(files.pop(name))
            mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
            # Only our own code keeps its assertions and docstrings.
            level = 0 if name.startswith("rulewright/") else 2
            py_compile.compile(str(source), str(code), f"{folder}/{name}", True, level, mode)
            files[f"{name}c"] = code.read_bytes()
    return files


def _files_in(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _imported_from(folder: str) -> set[str]:
    files = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
    return {file.removeprefix(f"{folder}/") for file in files if file.endswith(".py")}


def _compile_own_code() -> None:
    """First, since what is cached depends on which of its files are there."""
    own = {name: content for name, content in _files_in(_APP).items() if re.fullmatch(r"rulewright/.*\.py", name)}
    for name, content in _compiled(own, str(_APP), list(own)).items():
        (_APP / name).write_bytes(content)
        (_APP / name).with_suffix(".py").unlink()


async def _use_everything(settings: str) -> None:
    """This fills the cache, and shows which modules a visit needs."""
    worker = Worker("/", settings)

    async def visit(address: str, **form: str) -> str:
        reply = await ask(worker.router, "POST" if form else "GET", address, {}, whole(urlencode(form).encode()))
        return reply.body.decode()

    listing = {each.name: each for each in worker.lobby.workspace.listing()}
    caching.keep(LISTING, settings.encode(), pickle.dumps(listing))
    await visit("/start")
    await visit("/manual/")
    for listed in listing.values():
        home = f"/rules/{part(listed.name)}"
        for builder in re.findall(r'href="(/rules/[^"]*/build/[^"]*)"', await visit(home)):
            await visit(builder)
        await visit(f"{home}/book/book.html")
        await visit(f"{home}/odds?what=2d6")
        for table in re.findall(r'"go":"([^"]*)"', await visit(f"{home}/play", seed="1")):
            await visit(table)
            await visit(f"{table}/view")
            await visit(f"{table}/stand-in", turn=str(worker.lobby.tables[table.rpartition("/")[2]].turn))
        starters = re.findall(r'class="tile" href="([^"]*)"', await visit(f"/studio?for={part(listed.name)}"))
        for starter in starters if listed.has_starters else starters[:1]:
            for text in re.findall(r"(?s)<textarea[^>]*>\n(.*?)</textarea>", await visit(unescape(starter))):
                await visit("/studio", text=unescape(text), view="form")
    warm_up("/", settings)


async def prepare(settings: str) -> None:
    _compile_own_code()
    await _use_everything(settings)


def app_archive() -> bytes:
    files = {f"{_APP}/{name}": each for name, each in _compiled(_files_in(_APP), APP, _imported_from(APP)).items()}
    for folder in (cache_folder(), Path(PACKS)):
        files |= {f"{folder}/{name}": content for name, content in _files_in(folder).items()}
    return archived(files)


def standard_library() -> bytes:
    """It is not deflated, since the site compresses it as a whole."""
    path = next(each for each in sys.path if each.endswith(".zip"))
    with zipfile.ZipFile(path) as given:
        names = [name for name in given.namelist() if PurePosixPath(name).suffix and not _NEVER_IMPORTED.match(name)]
        files = _compiled({name: given.read(name) for name in names}, path, _imported_from(path))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as made:
        for name, data in sorted(files.items()):
            made.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()
