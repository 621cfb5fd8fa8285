"""Decides which requests are answered at all."""

from __future__ import annotations

from collections.abc import Iterable
from secrets import compare_digest
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; "
        "img-src 'self' data:; font-src 'self' data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_COOKIE_SECONDS = 365 * 24 * 3600


class Guard:
    def __init__(self, app: ASGIApp, addresses: Iterable[str], port: int, secret: str | None) -> None:
        self.app = app
        self.secret = secret
        names = [*addresses, "localhost"]
        self.hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())
        # Cookies are shared between ports.
        self.cookie = f"rulewright-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (self._instead(Request(scope)) or self.app)(scope, receive, with_headers)

    def _instead(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if host not in self.hosts:
            return PlainTextResponse("Use the address that Rulewright printed.", 421)
        is_a_visit = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if request.headers.get("origin") not in (None, f"http://{host}") or (from_elsewhere and not is_a_visit):
            return PlainTextResponse("Other sites may not use this table.", 403)
        if self.secret is None:
            return None
        if request.method == "GET" and self._is_secret(request.query_params.get("key", "")):
            # The secret moves to a cookie, and out of the address bar.
            response = RedirectResponse(quote("/" + request.scope["path"].lstrip("/")), 303)
            response.set_cookie(self.cookie, self.secret, _COOKIE_SECONDS, httponly=True, samesite="lax")
            return response
        if self._is_secret(request.cookies.get(self.cookie, "")):
            return None
        return PlainTextResponse("Scan the code, or type the whole address, that the host was shown.", 403)

    def _is_secret(self, given: str) -> bool:
        return compare_digest(given.encode(errors="replace"), (self.secret or "").encode())
