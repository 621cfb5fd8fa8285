"""Getting card data from a page: all of it, a file of it, or just the names in a list."""

from __future__ import annotations

import json
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from urllib.parse import parse_qs

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from rulewright.authoring.decks import unwritten_lines
from rulewright.cards import read_decklist
from rulewright.cards.importing import import_named_files
from rulewright.cards.looking_up import Wanted, lacking, look_up
from rulewright.support import limits
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.support.files import make_folder
from rulewright.support.folders import data_folder
from rulewright.web.lobby import Awaited, Call, Handler, Lobby, encodable


def card_data(lobby: Lobby, call: Call) -> Response:
    return lobby.page("card-data")


def fetch_card_data(lobby: Lobby, call: Call) -> Response:
    if lobby.site:
        raise RulewrightError("The whole download cannot be made here. Import a file of card data.")
    lobby.cards.fetch()
    return lobby.page("card-data")


def offer(lobby: Lobby, call: Call) -> Response:
    """For a list that is being typed at a table."""
    program = lobby.table(call.text("game")).session.program
    try:
        lines = unwritten_lines(program, read_decklist(call.text("text").encode(), "The list"))
    except RulewrightError:  # The table says what is wrong with it once it is the answer.
        lines = []
    return lobby.page("card-offer", lacking=lacking(lines))


async def look_up_names(lobby: Lobby, request: Request) -> Response:
    lines = _lines_in(b"".join([chunk async for chunk in _body(request, limits.FILE_BYTES)]))
    said = await look_up(lines, lobby.cards.api, lobby.site.transport() if lobby.site else None, lobby.work)
    return await _arrived(lobby, said)


def _lines_in(form: bytes) -> list[Wanted]:
    try:
        lines = json.loads(parse_qs(form.decode())["lines"][0])
        if isinstance(lines, list) and all(isinstance(line, list) for line in lines):
            return [Wanted(*map(encodable, line)) for line in lines]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise RulewrightError("Those are not names that a page offers to look up. Load the page again.")


async def import_file(lobby: Lobby, request: Request) -> Response:
    name = request.query_params.get("name") or "That file"

    def progress(doing: str, done: int, total: int | None) -> None:
        if lobby.site and total:
            lobby.site.tell(f"Importing: {100 * done // total}%")

    # A server's temporary folder is often small. A browser keeps the data folder, which should not take this too.
    home = None if lobby.site else data_folder()
    try:
        if home:
            make_folder(home)
        with tempfile.TemporaryDirectory(prefix="upload-", dir=home) as folder:
            with (path := Path(folder, "cards")).open("wb") as file:
                async for chunk in _body(request, limits.DOWNLOAD_BYTES):
                    file.write(chunk)
            report = await lobby.work(lambda: import_named_files({name: path}, progress))
    except OSError as error:
        raise RulewrightError(f"Cannot take in {name}: {error.strerror}. Check that the disk has room.") from error
    (read,) = report.files
    said = [f"Imported {name}. The card data now holds {counted(report.cards, 'card')}."]
    said += [f"Skipped {reason}: {count:,}." for reason, count in read.skipped.items()]
    if read.already_known:
        said.append(f"Kept the wording that was already imported for {counted(read.already_known, 'record')}.")
    return await _arrived(lobby, " ".join(said))


async def _body(request: Request, most: int) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > most:
            raise RulewrightError(f"That is more than {most:,} bytes, which is too much to send.")
        yield chunk


async def _arrived(lobby: Lobby, said: str) -> Response:
    if not lobby.cards.is_fetching:
        lobby.cards.news, lobby.cards.failed = "", False
    lobby.cards.note_arrival()
    await lobby.work(lobby.take_up_new_cards)
    return JSONResponse({"said": encodable(said)})


PAGES: list[tuple[str, str, Handler]] = [
    ("GET", "/card-data", card_data),
    ("POST", "/card-data", fetch_card_data),
    ("POST", "/card-data/offer", offer),
]
AWAITED: list[tuple[str, str, Awaited]] = [
    ("POST", "/card-data/file", import_file),
    ("POST", "/card-data/look-up", look_up_names),
]
