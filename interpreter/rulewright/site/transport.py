"""Lets httpx send through the browser, which has no sockets."""

from __future__ import annotations

import json
from importlib import import_module

import httpx

# Scryfall asks a page to leave the browser's User-Agent as it is.
_SENT_HEADERS = ("accept", "content-type")


class BrowserTransport(httpx.AsyncBaseTransport):
    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        headers = json.dumps({key: request.headers[key] for key in _SENT_HEADERS if key in request.headers})
        body = (await request.aread()).decode()
        reply = await import_module("browser").send(request.method, str(request.url), headers, body)
        if reply.error:
            raise httpx.TransportError(reply.error)
        return httpx.Response(reply.status, headers=json.loads(reply.headers), text=reply.text)
