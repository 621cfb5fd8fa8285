"""The addresses, and what answers each."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from rulewright.saves.errors import Damaged, Overtaken
from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.web import builder_pages, card_pages, drawer_pages, manual_pages, odds_page, start_pages, table_pages
from rulewright.web.keeping import NeedsConsent
from rulewright.web.lobby import Awaited, Call, Handler, Lobby, encodable
from rulewright.web.messages import for_a_page
from rulewright.web.studio import library_pages, links, pages, results
from rulewright.web.workspace import Missing

_LARGEST_FORM = 2_000_000
PAGES: list[tuple[str, str, Handler]] = [
    ("GET", "/", start_pages.front),
    ("GET", "/start", start_pages.start),
    ("GET", "/invite", start_pages.invite),
    *card_pages.PAGES,
    ("GET POST", "/rules/{rules}", start_pages.setup),
    ("POST", "/rules/{rules}/play", start_pages.play),
    ("GET", "/rules/{rules}/names", start_pages.names),
    ("GET", "/rules/{rules}/odds", odds_page.page),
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
    ("GET", "/shared", links.page),
    ("POST", "/shared", links.keep),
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
    ("GET", "/table/{game}/game.save", library_pages.save_file),
    ("POST", "/table/{game}/recover", start_pages.recover_save),
    ("POST", "/table/{game}/{action}", table_pages.act),
]


async def _call_of(request: Request) -> Call:
    is_a_file = request.headers.get("content-type") == "application/octet-stream"
    largest_file = limits.BACKUP_BYTES if request.scope["path"] == "/library/receive" else limits.ARCHIVE_BYTES
    body, most = bytearray(), largest_file if is_a_file else _LARGEST_FORM
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise RulewrightError(f"That is more than {most:,} bytes, which is too much to send.")
    form = [] if is_a_file else parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
    return Call(request.path_params, ImmutableMultiDict([*request.query_params.multi_items(), *form]), bytes(body))


async def _view(lobby: Lobby, request: Request) -> Response:
    return await table_pages.view(lobby, await _call_of(request))


def _nowhere(lobby: Lobby, call: Call) -> Response:
    raise Missing("There is no page at this address.")


def routes(lobby: Lobby) -> list[Route]:
    def endpoint(answer: Awaited) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            try:
                return await answer(lobby, request)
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

    def queued(handler: Handler) -> Awaited:
        def run(call: Call) -> Response:
            lobby.take_up_new_cards()
            return handler(lobby, call)

        async def answer(lobby: Lobby, request: Request) -> Response:
            call = await _call_of(request)
            return await lobby.work(lambda: run(call))

        return answer

    answers = [*card_pages.AWAITED, ("GET", "/table/{game}/view", _view)]
    answers += [(methods, path, queued(handler)) for methods, path, handler in PAGES]
    answers += [("GET", "/{anything:path}", queued(_nowhere))]
    return [Route(path, endpoint(answer), methods=methods.split()) for methods, path, answer in answers]
