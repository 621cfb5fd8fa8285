"""What opens over the table: a card, a pile, a player's sheet, the log, and corrections."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from rulewright.model.values import as_text
from rulewright.support.errors import RulewrightError
from rulewright.views.faces import face_of, is_card, printed_face
from rulewright.views.sight import Sight
from rulewright.views.touches import Touch, touches
from rulewright.web import corrections
from rulewright.web.account import account
from rulewright.web.choices import asked_of
from rulewright.web.lobby import Call, Lobby, part
from rulewright.web.scene import pile_in, scene_of, sheet_in
from rulewright.web.table import Table


def _drawer(template: str) -> Callable[[Callable[[Table, Sight, Call], dict[str, Any]]], Callable[..., Response]]:
    def decorate(values: Callable[[Table, Sight, Call], dict[str, Any]]) -> Callable[..., Response]:
        def page(lobby: Lobby, call: Call) -> Response:
            table, home = lobby.table(call.path["game"]), f"{lobby.root}/table/{part(call.path['game'])}"

            def draw(sight: Sight) -> Response:
                return lobby.page(template, home=home, table=table, sight=sight, **values(table, sight, call))

            return table.look(call.number("seat"), draw)

        return page

    return decorate


def _by_label(found: list[Touch]) -> dict[str, list[Touch]]:
    return {touch.label: [each for each in found if each.label == touch.label] for touch in found}


@_drawer("card")
def card(table: Table, sight: Sight, call: Call) -> dict[str, Any]:
    """By where it is, or else by its name. It comes with all that can be done about it."""
    name, thing = call.text("name"), sight.at(call.text("owner"))
    if thing is None or as_text(thing) != name:
        on_table = [face.path for face in scene_of(sight).faces if face.name == name]
        thing = sight.at(on_table[0]) if on_table else None
    if thing is None and name not in table.names.cards:
        raise RulewrightError("That is no longer on the table, or this seat cannot see it.")
    face = face_of(sight, thing) if thing and is_card(thing) else printed_face(sight, table.names.cards[name])
    g, question = table.asking(sight.seat)
    folds = asked_of(sight, question, g.pending).folds if question and g is sight.g and g.pending else []
    is_one_tap = question is not None and question.kind == "one"
    rows = [
        row for fold in folds for row in fold.rows if is_one_tap and face.mark and face.mark in row[0].about.split()
    ]
    openings = [each for each in table.moves.openings(table.journal()) if name in each.about]
    return {
        "face": face,
        "rows": [[button._replace(face=None) for button in row] for row in rows if not row[0].places],
        "openings": [each for each in openings if each.is_open_to(sight.seat)],
        "touches": _by_label(touches(sight, thing)) if thing else {},
    }


@_drawer("pile")
def pile(table: Table, sight: Sight, call: Call) -> dict[str, Any]:
    zones = [zone for zone, reach in sight.zones.items() if reach.path == call.text("owner")]
    return {"faces": pile_in(sight, zones[0]) if zones else ()}


@_drawer("side")
def side(table: Table, sight: Sight, call: Call) -> dict[str, Any]:
    thing = corrections.thing_at(sight, call.text("owner"))
    panels = [panel for panel in scene_of(sight).players if panel.path == call.text("owner")]
    closed = [panel for panel in panels if not panel.has_open_sheet]
    sheets = [sheet_in(sight, corrections.thing_at(sight, each.path)) for panel in closed for each in panel.sheets]
    return {"panels": panels, "sheets": sheets, "thing": thing, "touches": _by_label(touches(sight, thing))}


@_drawer("correcting")
def correcting(table: Table, sight: Sight, call: Call) -> dict[str, Any]:
    thing = sight.at(call.text("owner")) or sight.viewer or next(iter(sight.g.state.players), sight.g.state)
    shows_all = call.text("all") == "yes"
    owners = set(sight.things if shows_all else corrections.owners(sight))
    return {"thing": thing, "slots": corrections.slots_of(sight, thing), "owners": owners, "shows_all": shows_all}


@_drawer("why")
def why(table: Table, sight: Sight, call: Call) -> dict[str, Any]:
    return {"refusals": table.refusals(sight)}


@_drawer("log")
def log(table: Table, sight: Sight, call: Call) -> dict[str, Any]:
    return {"account": account(sight, table.names, table.session.journal(), [])[::-1]}
