"""The addresses, and the server that answers them."""

from __future__ import annotations

import mimetypes
import socket
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from rulewright.saves.errors import Damaged, Overtaken
from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.web import builder_pages, drawer_pages, manual_pages, start_pages, table_pages
from rulewright.web.keeping import NeedsConsent
from rulewright.web.lobby import Call, Lobby, encodable
from rulewright.web.messages import for_a_page
from rulewright.web.server import GuardedServer
from rulewright.web.studio import library_pages, pages, results
from rulewright.web.workspace import Missing

Handler = Callable[[Lobby, Call], Response]
_LARGEST_FORM = 2_000_000
PAGES: list[tuple[str, str, Handler]] = [
    ("GET", "/", start_pages.front),
    ("GET", "/start", start_pages.start),
    ("GET", "/invite", start_pages.invite),
    ("GET", "/card-data", start_pages.card_data),
    ("POST", "/card-data", start_pages.fetch_card_data),
    ("GET POST", "/rules/{rules}", start_pages.setup),
    ("POST", "/rules/{rules}/play", start_pages.play),
    ("GET", "/rules/{rules}/names", start_pages.names),
    ("GET", "/rules/{rules}/book", start_pages.reader),
    ("GET", "/rules/{rules}/book/{edition}", start_pages.book),
    ("GET POST", "/rules/{rules}/build/{kind}", builder_pages.builder),
    ("POST", "/rules/{rules}/build/{kind}/{result}", builder_pages.built),
    ("GET", "/studio", pages.page),
    ("POST", "/studio", pages.check),
    ("POST", "/studio/complete", pages.complete),
    ("POST", "/studio/explain", pages.explain),
    ("POST", "/studio/suggest", pages.suggest),
    ("POST", "/studio/attach", pages.attach),
    ("POST", "/studio/verdict/{name}", results.verdict),
    ("POST", "/studio/{result}", results.result),
    # The first release's name for the studio.
    ("GET", "/workshop", pages.page),
    ("POST", "/workshop", pages.check),
    ("POST", "/workshop/{result}", results.workshop_result),
    ("POST", "/library/{action}", library_pages.act),
    ("GET", "/earlier/{rules}", library_pages.earlier),
    ("POST", "/earlier/{rules}", library_pages.bring_back),
    ("GET", "/manual/{page:path}", manual_pages.page),
    ("GET", "/table/{game}", table_pages.page),
    ("GET", "/table/{game}/names", start_pages.names),
    ("GET", "/table/{game}/book", start_pages.reader),
    ("GET", "/table/{game}/book/{edition}", start_pages.book),
    ("GET", "/table/{game}/correcting", drawer_pages.correcting),
    ("GET", "/table/{game}/why", drawer_pages.why),
    ("GET", "/table/{game}/log", drawer_pages.log),
    ("GET", "/table/{game}/card", drawer_pages.card),
    ("GET", "/table/{game}/pile", drawer_pages.pile),
    ("GET", "/table/{game}/side", drawer_pages.side),
    ("GET", "/table/{game}/sheets.pdf", table_pages.sheets),
    ("POST", "/table/{game}/recover", start_pages.recover_save),
    ("POST", "/table/{game}/{action}", table_pages.act),
]


async def _call_of(request: Request) -> Call:
    is_a_file = request.headers.get("content-type") == "application/octet-stream"
    body, most = bytearray(), limits.ARCHIVE_BYTES if is_a_file else _LARGEST_FORM
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise RulewrightError(f"That is more than {most:,} bytes, which is too much to send.")
    form = [] if is_a_file else parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
    return Call(request.path_params, ImmutableMultiDict([*request.query_params.multi_items(), *form]), bytes(body))


def _nowhere(lobby: Lobby, call: Call) -> Response:
    raise Missing("There is no page at this address.")


def application(lobby: Lobby) -> Starlette:
    # On Windows these come from the registry, where a script is often plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")

    def endpoint(
        answer: Callable[[Lobby, Call], Awaitable[Response]],
    ) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            try:
                return await answer(lobby, await _call_of(request))
            except ClientDisconnect:
                return Response(status_code=400)
            except NeedsConsent as doubt:
                return JSONResponse({"error": encodable(str(doubt)), "replace": doubt.digest}, 409)
            except RulewrightError as error:
                status = 404 if isinstance(error, Missing) else 409 if isinstance(error, Overtaken) else 422
                game = request.path_params.get("game") if isinstance(error, Damaged) and error.can_recover else None
                message = for_a_page(encodable(error.trouble if isinstance(error, Damaged) and game else str(error)))
                if "text/html" in request.headers.get("accept", ""):
                    return HTMLResponse(lobby.html("error", message=message, to_recover=game), status)
                return JSONResponse({"error": message, **({"recoverable": True} if game else {})}, status)
            finally:
                if request.method == "POST":
                    lobby.wake()

        return respond

    def queued(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        def run(call: Call) -> Response:
            lobby.take_up_new_cards()
            return handler(lobby, call)

        return endpoint(lambda _, call: lobby.work(lambda: run(call)))

    return Starlette(
        routes=[
            Mount("/static", StaticFiles(packages=[("rulewright.web", "static")])),
            Route("/table/{game}/view", endpoint(table_pages.view)),
            *(Route(path, queued(handler), methods=methods.split()) for methods, path, handler in PAGES),
            Route("/{anything:path}", queued(_nowhere)),
        ]
    )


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
