"""Asks the pages' routes for a reply, with no server between."""

from __future__ import annotations

from collections.abc import AsyncIterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from starlette.routing import Router
from starlette.types import Message


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


async def whole(body: bytes) -> AsyncIterator[bytes]:
    yield body


async def ask(
    router: Router, method: str, address: str, headers: Mapping[str, str], body: AsyncIterator[bytes]
) -> Reply:
    """`address` has no root before it."""
    path, _, query = address.partition("?")
    scope = {"type": "http", "method": method, "path": unquote(path), "query_string": query.encode()}
    sent: list[Message] = []

    async def receive() -> Message:
        chunk = await anext(body, None)
        return {"type": "http.request", "body": chunk or b"", "more_body": chunk is not None}

    async def send(message: Message) -> None:
        sent.append(message)

    await router({**scope, "headers": [(key.encode(), each.encode()) for key, each in headers.items()]}, receive, send)
    start, *parts = sent
    replied = {key.decode(): each.decode() for key, each in start["headers"]}
    return Reply(start["status"], replied, b"".join(part["body"] for part in parts))
