"""The table's page, and what its buttons do."""

from __future__ import annotations

import asyncio
import contextlib
from typing import Any

from starlette.responses import JSONResponse, Response

from rulewright.authoring.entry_writing import things_with_sheets
from rulewright.book.compose.sheets import saved_sheets
from rulewright.model.values import as_text
from rulewright.saves.errors import NotSaved, SaveError
from rulewright.support.errors import RulewrightError
from rulewright.views import screen
from rulewright.views.sight import Sight
from rulewright.web import corrections, printing
from rulewright.web.board import boards
from rulewright.web.choices import asked_of
from rulewright.web.lobby import Call, Lobby, part
from rulewright.web.scene import scene_of
from rulewright.web.table import Table
from rulewright.web.workspace import Missing

_LOGGED_ANSWERS = 25
# A waiting device looks again this often, to notice a terminal that plays the same save.
_SECONDS_BETWEEN_LOOKS = 2
_LOOKS = 10


def _common(call: Call, table: Table) -> dict[str, Any]:
    return {"home": f"/table/{part(call.path['game'])}", "table": table}


def _drawn(lobby: Lobby, call: Call, table: Table) -> str:
    is_game_master = call.number("seat") == screen.GAME_MASTERS_SEAT

    def draw(sight: Sight) -> str:
        device = screen.GAME_MASTERS_SEAT if is_game_master else sight.seat
        if device in table.drawn:
            return table.drawn[device]
        g, question = sight.g, table.question
        asked = asked_of(sight, question, g.pending) if question and g.pending else None
        try:
            scene, trouble = table.look(sight.seat, lambda _: scene_of(sight)), ""
        except RulewrightError as error:
            # A `show` line that fails must not take the question and Undo with it.
            scene, trouble = None, str(error)
        table.drawn[device] = lobby.html(
            "view",
            **_common(call, table),
            sight=sight,
            asked=asked,
            scene=scene,
            trouble=trouble,
            boards=boards(sight, scene.on_board if scene else [], asked.places if asked else []),
            winners=as_text(g.winners) if g.winners else "",
            log=table.log(sight.seat, _LOGGED_ANSWERS),
            has_sheets=any(thing.kind_.has_note("with a sheet") for thing in sight.things),
            has_screen=screen.has_screen(g),
            notes=screen.behind_the_screen(g) if is_game_master else None,
            handouts=screen.handed_out(g),
            can_undo=bool(table.session.file.undoable(1)),
        )
        return table.drawn[device]

    return table.look(call.number("seat"), draw)


def _state(lobby: Lobby, call: Call, table: Table) -> dict[str, Any]:
    return {"stamp": table.stamp, "turn": table.turn, "html": _drawn(lobby, call, table)}


def page(lobby: Lobby, call: Call) -> Response:
    table = lobby.table(call.path["game"])
    return lobby.page("table", **_common(call, table), title=table.session.program.rules.main.title)


async def view(lobby: Lobby, call: Call) -> Response:
    """Answers once the table is no longer as the device has `seen` it."""

    def look() -> dict[str, Any] | None:
        table = lobby.table(call.path["game"])
        return None if table.stamp == call.text("seen") else _state(lobby, call, table)

    for _ in range(_LOOKS):
        changed = lobby.changed
        if lobby.closing:
            break
        if state := await lobby.work(look):
            return JSONResponse(state)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(changed.wait(), _SECONDS_BETWEEN_LOOKS)
    return Response(status_code=204)


def act(lobby: Lobby, call: Call) -> Response:
    table, seat, action = lobby.table(call.path["game"]), call.number("seat"), call.path["action"]
    if action == "dice":
        table.set_own_dice(call.text("dice") == "own")
        return JSONResponse(_state(lobby, call, table))
    table.expect(call.number("turn"))
    try:
        if action == "answer":
            table.answer(seat, [each.replace("\r\n", "\n") for each in call.given.getlist("answer")])
        elif action == "stand-in":
            table.answer_for(seat)
        elif action == "undo":
            table.undo()
        elif action == "hand-out" and seat == screen.GAME_MASTERS_SEAT:
            note = table.look(seat, lambda sight: screen.handout_called(sight.g, call.text("name")))
            if note.step:
                table.correct(corrections.Step(note.step, f"{note.name} is handed out"), keeps_question=True)
        elif action == "step":
            table.correct(corrections.Step(call.text("step"), call.text("step")))
        elif action == "correct":
            owner, field, change, value = (call.text(n).strip() for n in ("owner", "field", "change", "value"))
            at = call.number("at") or 0
            step = table.look(seat, lambda sight: corrections.step_for(sight, owner, field, change, value, at))
            table.correct(step, keeps_question=change == "nudge")
        else:
            raise Missing("The table has no such button.")
    except NotSaved:
        raise
    except SaveError:
        table.reopen()
        raise
    return JSONResponse(_state(lobby, call, table))


def correcting(lobby: Lobby, call: Call) -> Response:
    table = lobby.table(call.path["game"])

    def draw(sight: Sight) -> Response:
        paths = {reach.path: thing for thing, reach in sight.things.items()}
        thing = paths.get(call.text("owner"), sight.viewer or sight.g.state)
        slots = corrections.slots_of(sight, thing)
        return lobby.page("correcting", **_common(call, table), sight=sight, thing=thing, slots=slots)

    return table.look(call.number("seat"), draw)


def why(lobby: Lobby, call: Call) -> Response:
    table = lobby.table(call.path["game"])
    return lobby.page("why", **_common(call, table), refusals=table.look(call.number("seat"), table.refusals))


def log(lobby: Lobby, call: Call) -> Response:
    table = lobby.table(call.path["game"])
    return lobby.page("log", **_common(call, table), log=table.log(call.number("seat"), None))


def sheets(lobby: Lobby, call: Call) -> Response:
    table = lobby.table(call.path["game"])
    g = table.session.machine
    with table.session.running_rules():
        if not things_with_sheets(g):
            raise RulewrightError("Nobody in this game has a sheet.")
        document = saved_sheets(printing.press_for(table.session.program), g)
    return printing.as_pdf(document, table.path.stem, call)
