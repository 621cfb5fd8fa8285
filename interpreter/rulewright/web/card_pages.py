"""Getting card data from a page."""

from __future__ import annotations

from starlette.responses import Response

from rulewright.web.lobby import Awaited, Call, Handler, Lobby


def card_data(lobby: Lobby, call: Call) -> Response:
    return lobby.page("card-data")


def fetch_card_data(lobby: Lobby, call: Call) -> Response:
    lobby.cards.fetch()
    return lobby.page("card-data")


PAGES: list[tuple[str, str, Handler]] = [
    ("GET", "/card-data", card_data),
    ("POST", "/card-data", fetch_card_data),
]
AWAITED: list[tuple[str, str, Awaited]] = []
