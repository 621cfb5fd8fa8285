"""The manual."""

from starlette.responses import Response

from rulewright.web.lobby import Call, Lobby
from rulewright.web.workspace import Missing


def page(lobby: Lobby, call: Call) -> Response:
    raise Missing("The manual has no such page.")
