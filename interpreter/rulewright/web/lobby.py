"""What every page shares: the shelf, the open tables, and the one thread that runs the rules."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from urllib.parse import quote, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.saves.errors import Damaged
from rulewright.saves.session import Session
from rulewright.support.english import capitalised, counted
from rulewright.support.errors import RulewrightError
from rulewright.support.templates import CompiledTemplates
from rulewright.web.card_data import CardData
from rulewright.web.messages import for_a_page
from rulewright.web.saved_games import SavedGames
from rulewright.web.studio.desk import Desk
from rulewright.web.studio.judging import Judging, StartJudge, start_process
from rulewright.web.table import Table
from rulewright.web.workspace import Workspace

if TYPE_CHECKING:
    from httpx import AsyncBaseTransport

Result = TypeVar("Result")
_KEPT_PARTS = 2048
_SECONDS_TO_REPLY, _SECONDS_BEFORE_IDLE, _SECONDS_BEFORE_SWEEPING = 0.03, 0.5, 3
_SYMBOL = re.compile(r"\{([0-9A-Z]{1,3}(?:/[A-Z]){0,2})\}")


class Call(NamedTuple):
    """A request: the parts of its path, and its query and form together."""

    path: dict[str, str]
    given: ImmutableMultiDict[str, str]
    # A file that was sent in place of a form.
    body: bytes = b""

    def text(self, name: str) -> str:
        return self.given.get(name, "").replace("\r\n", "\n")

    def number(self, name: str) -> int | None:
        text = self.text(name).strip()
        return int(text) if text.isdecimal() and len(text) < 19 else None


class Site(NamedTuple):
    """What differs when the pages are answered inside a browser, and not by a server."""

    # Its address, ending in a slash.
    home: str
    start_judge: StartJudge = start_process
    transport: Callable[[], AsyncBaseTransport | None] = lambda: None
    # Shows what a long request is doing.
    tell: Callable[[str], object] = lambda doing: None


class Lobby:
    def __init__(self, scryfall: str, site: Site | None = None) -> None:
        self.site = site
        # The path that stands before every address.
        self.root = urlsplit(site.home).path.removesuffix("/") if site else ""
        self.workspace = Workspace(is_fixed=bool(site))
        self.saves = SavedGames()
        self.cards = CardData(scryfall)
        self.desk = Desk(self.workspace)
        self.judging: Judging | None = None
        self.start_judge = site.start_judge if site else start_process
        self.tables: dict[str, Table] = {}
        self.front_page = "/start"
        # The rules that the start page puts first.
        self.featured: list[str] = []
        # With --lan, the address that other devices open.
        self.invitation = ""
        self.closing = False
        self.changed = asyncio.Event()
        # Compiled rules are not safe to share between threads, and one queue also puts answers in order.
        self._worker = ThreadPoolExecutor(1, "rules")
        self._idling: asyncio.Task[None] | None = None
        self._templates = Environment(
            loader=PackageLoader("rulewright.web"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=CompiledTemplates(Path(__file__).parent.glob("lobby.py")),
        )
        self._templates.filters.update(symbols=_symbols, counted=counted, sentence=capitalised, frozen=tuple, part=part)
        self._templates.filters.update(for_a_page=for_a_page)
        self._templates.globals.update(once=lru_cache(_KEPT_PARTS)(self._part), root=self.root)

    def _part(self, macro: str, *values: Any) -> Any:
        """Little changes between two answers or two seats, so templates draw their parts through a cache."""
        return getattr(self._templates.get_template("parts.html.jinja").module, macro)(*values)

    async def work(self, job: Callable[[], Result]) -> Result:
        if self._idling:
            self._idling.cancel()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._worker, job)
        finally:
            if self._idling:
                self._idling.cancel()
            self._idling = asyncio.create_task(self._use_idle_time())

    async def _use_idle_time(self) -> None:
        loop = asyncio.get_running_loop()
        # The reply goes out first.
        await asyncio.sleep(_SECONDS_TO_REPLY)
        with suppress(RulewrightError):
            await loop.run_in_executor(self._worker, self.desk.prepare)
        await asyncio.sleep(_SECONDS_BEFORE_IDLE)
        while not self.closing and await loop.run_in_executor(self._worker, self.prepare):
            # In a browser there is no other thread, and a request is heard only if this gives way.
            await asyncio.sleep(0)
        await asyncio.sleep(_SECONDS_BEFORE_SWEEPING)
        if not self.closing:
            await loop.run_in_executor(self._worker, self.desk.sweep)

    def prepare(self) -> bool:
        """One short step for the table that was opened last. A failure waits for somebody to look at that table."""
        with suppress(RulewrightError):
            return any(table.prepare() for table in list(self.tables.values())[-1:])
        return False

    def wake(self) -> None:
        """Have every device that is waiting look at its table again."""
        earlier, self.changed = self.changed, asyncio.Event()
        earlier.set()

    def close(self) -> list[str]:
        self._worker.shutdown()
        if self.judging:
            self.judging.stop()
        sessions = [table.session for table in self.tables.values()]
        return [warning for each in sessions for warning in (each.upgrade_left_undone, each.close()) if warning]

    def take_up_new_cards(self) -> None:
        if self.cards.has_just_arrived():
            self.workspace.forget_cards()
            for each in self.tables.values():
                each.reopen()

    def table(self, name: str) -> Table:
        if name not in self.tables:
            self.tables[name] = Table.resumed(Session.open(self.saves.path(name), IndexCatalogue()))
        try:
            self.tables[name].catch_up()
        except Damaged:
            self.tables.pop(name).session.file.close()
            raise
        return self.tables[name]

    def html(self, template: str, **values: Any) -> str:
        return encodable(self._templates.get_template(f"{template}.html.jinja").render(lobby=self, **values))

    def page(self, template: str, **values: Any) -> Response:
        return HTMLResponse(self.html(template, **values))

    def go_to(self, address: str, **more: str) -> Response:
        """Has a page's script go there."""
        return JSONResponse({**more, "go": self.root + address})

    def redirect(self, address: str) -> Response:
        return RedirectResponse(self.root + address, 303)


# One is run in the rules' queue. The other waits for something, and puts its own work there.
Handler = Callable[[Lobby, Call], Response]
Awaited = Callable[[Lobby, Request], Awaitable[Response]]


def encodable(text: str) -> str:
    """A save, or a file's name, can hold half of a character."""
    return text.encode(errors="replace").decode()


def part(name: str) -> str:
    """A name as one part of an address."""
    return quote(name, safe="", errors="replace")


def download(content: bytes, name: str, media_type: str, warning: str = "") -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{part(name)}"}
    return Response(content, media_type=media_type, headers=headers | ({"Warned": part(warning)} if warning else {}))


def _symbols(text: str) -> list[tuple[str, bool]]:
    """Text in parts, each with whether it is a mana symbol's code."""
    return [(piece, at % 2 == 1) for at, piece in enumerate(_SYMBOL.split(text)) if piece]
