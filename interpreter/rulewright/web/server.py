"""Serves an application behind the guard."""

from __future__ import annotations

import asyncio
import contextlib
import socket

import uvicorn
from starlette.types import ASGIApp

from rulewright.web.guard import Guard


class GuardedServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, sockets: list[socket.socket], secret: str | None = None) -> None:
        self.sockets = sockets
        places = [each.getsockname() for each in sockets]
        super().__init__(
            uvicorn.Config(
                Guard(app, [address for address, _ in places], places[0][1], secret),
                lifespan="off",
                ws="none",
                log_level="warning",
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=60,
                timeout_graceful_shutdown=3,
            )
        )

    def listen(self) -> None:
        """Until Ctrl+C, or until `should_exit` is set."""
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(self.serve(self.sockets))
