"""The rulebooks' pages, drawn while building, so that they can be read before Python has loaded."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from starlette.routing import Router

from rulewright.site.asking import ask, whole
from rulewright.support.errors import RulewrightError
from rulewright.web.listing import Listed
from rulewright.web.lobby import Lobby, Site, part
from rulewright.web.routes import routes


class Rulebook(NamedTuple):
    listed: Listed
    is_featured: bool
    # The reader's address, without the site's root.
    address: str
    reader: bytes
    text: bytes


def rulebooks(packs: Sequence[str]) -> list[Rulebook]:
    """The given packs first, and then the bundled games."""
    # Nobody knows where the site will stand, but this is where it is from a reader's page.
    lobby = Lobby("", Site("../../"))
    given = list(dict.fromkeys(map(lobby.workspace.add_rules, packs)))
    own, router = lobby.workspace.own(), Router(routes(lobby))
    games = [each.name for each in lobby.workspace.listing() if each.is_a_game and each.name not in (*own, *given)]

    async def drawn(address: str) -> bytes:
        reply = await ask(router, "GET", f"/{address}", {}, whole(b""))
        if reply.status != 200:
            raise RulewrightError(f"The page {address} cannot be drawn: {reply.body.decode()}")
        return reply.body

    async def book(name: str) -> Rulebook:
        address = f"rules/{part(name)}/book"
        pages = await drawn(address), await drawn(f"{address}/book.html")
        return Rulebook(lobby.workspace.listed(name), name in given, address, *pages)

    async def books() -> list[Rulebook]:
        return [await book(name) for name in (*given, *games)]

    try:
        return asyncio.run(books())
    finally:
        lobby.close()
