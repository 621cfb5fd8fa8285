"""What stands in for the server in a browser. The module `browser` is the worker's script."""

from __future__ import annotations

import gc
import json
import pickle
import tempfile
from collections.abc import AsyncIterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.datastructures import ImmutableMultiDict
from starlette.routing import Router

from rulewright.authoring.starters import starters_of
from rulewright.book.render.typst_in_browser import NotLoaded
from rulewright.cards.index.file import index_path
from rulewright.site.asking import Reply, ask
from rulewright.support import caching
from rulewright.web.lobby import Call, Lobby, Site
from rulewright.web.routes import routes
from rulewright.web.studio import library_pages, pages
from rulewright.web.studio.judging import Judging, write_bundle

if TYPE_CHECKING:
    from httpx import AsyncBaseTransport

LISTING = "the listing"
_NO_TYPESETTER = "The first PDF needs a connection, to fetch the typesetter. Connect, reload the page, and try again."


def _start_judge(judging: Judging, bundle: dict[str, bytes], players: int) -> None:
    ffi = import_module("pyodide.ffi")

    def hear(line: str | None = None) -> bool:
        """Says whether more is wanted."""
        if not judging.is_over:
            judging.hear(line) if line else judging.end()
        return not judging.is_over

    files = ffi.to_js([list(each) for each in bundle.items()])
    import_module("browser").judge(files, players, ffi.create_proxy(hear))


def judge(files: Any, players: int) -> None:
    """In a worker of its own."""
    from rulewright.web.studio import judge

    bundle = {name: content.to_bytes() for name, content in files}
    judge.judge(str(write_bundle(bundle, Path(tempfile.mkdtemp()))), players or None)


async def _chunks(blob: Any) -> AsyncIterator[bytes]:
    reader = blob.stream().getReader()
    while not (read := await reader.read()).done:
        yield read.value.to_bytes()


def _tell(doing: str) -> None:
    import_module("browser").tell(doing)


def _transport() -> AsyncBaseTransport:
    from rulewright.site.transport import BrowserTransport

    return BrowserTransport()


class Worker:
    def __init__(self, home: str, settings: str) -> None:
        chosen = json.loads(settings)
        self.lobby = Lobby(chosen["scryfall"], Site(home, _start_judge, _transport, _tell))
        self.lobby.featured = list(dict.fromkeys(map(self.lobby.workspace.add_rules, chosen["packs"])))
        if kept := caching.recall(LISTING, settings.encode()):
            self.lobby.workspace.listed_already = pickle.loads(kept)
        self.router = Router(routes(self.lobby))

    async def answer(self, method: str, address: str, headers: str, body: Any) -> Reply:
        while True:
            try:
                return await ask(self.router, method, address, json.loads(headers), _chunks(body))
            except NotLoaded:
                if not await import_module("browser").typst.load():
                    return Reply(503, {"content-type": "text/plain; charset=utf-8"}, _NO_TYPESETTER.encode())


@cache
def _worker(home: str, settings: str) -> Worker:
    """A browser that starts from a kept memory has it already."""
    return Worker(home, settings)


def started(home: str, settings: str) -> Worker:
    """For when the visitor's files are in place."""
    worker = _worker(home, settings)
    if index_path().exists():
        worker.lobby.workspace.forget_cards()
    return worker


def warm_up(home: str, settings: str) -> None:
    """Does what most visits begin with, before the memory is kept."""
    lobby = _worker(home, settings).lobby
    for module in ("book.render.pdf", "saves.shapes", "simulation.balance.running"):
        import_module(f"rulewright.{module}")
    game = library_pages.usual_game(lobby.workspace)
    for starter in starters_of(lobby.workspace.program(game.name))[:1]:
        fields = {"text": f"extends {game.name}\n\n{starter.text}", "view": "form"}
        pages.check(lobby, Call({}, ImmutableMultiDict(fields)))
        lobby.desk.prepare()
    gc.collect()
