"""The server that answers the addresses."""

from __future__ import annotations

import mimetypes
import socket

from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from rulewright.web.lobby import Lobby
from rulewright.web.routes import routes
from rulewright.web.server import GuardedServer


def application(lobby: Lobby) -> Starlette:
    # On Windows these come from the registry, where a script is often plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    return Starlette(routes=[Mount("/static", StaticFiles(packages=[("rulewright.web", "static")])), *routes(lobby)])


class Server(GuardedServer):
    def __init__(self, lobby: Lobby, sockets: list[socket.socket], secret: str | None) -> None:
        super().__init__(application(lobby), sockets, secret)
        self.lobby = lobby

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.lobby.closing = True
        self.lobby.wake()
        await super().shutdown(sockets)

    def serve_until_stopped(self) -> list[str]:
        """Gives any warnings from closing the saves."""
        try:
            self.listen()
        finally:
            warnings = self.lobby.close()
        return warnings
