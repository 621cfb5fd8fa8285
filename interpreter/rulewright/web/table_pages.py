"""The table's page, and what its buttons do."""

from __future__ import annotations

import asyncio
import contextlib
from typing import Any

from starlette.responses import JSONResponse, Response

from rulewright.authoring.entry_writing import things_with_sheets
from rulewright.book.compose.sheets import saved_sheets
from rulewright.model.values import as_text
from rulewright.saves.errors import NotSaved, Overtaken, SaveError
from rulewright.support.errors import RulewrightError
from rulewright.views import screen
from rulewright.views.sight import Sight
from rulewright.views.touches import touches
from rulewright.web import corrections, printing
from rulewright.web.account import account
from rulewright.web.board import boards
from rulewright.web.choices import Asked, asked_of
from rulewright.web.lobby import Call, Lobby, part
from rulewright.web.scene import scene_of
from rulewright.web.table import Table
from rulewright.web.workspace import Missing

# A waiting device looks again this often, to notice a terminal that plays the same save.
_SECONDS_BETWEEN_LOOKS = 2
_LOOKS = 10


def _common(lobby: Lobby, call: Call, table: Table) -> dict[str, Any]:
    return {"home": f"{lobby.root}/table/{part(call.path['game'])}", "table": table}


def _asked(table: Table, sight: Sight, marks: set[str]) -> Asked | None:
    g, question = table.asking(sight.seat)
    if question is None or (pending := g.pending) is None:
        return None
    return table.look(sight.seat, lambda seen: asked_of(seen, question, pending, marks), g)


def _drawn(lobby: Lobby, call: Call, table: Table) -> str:
    is_game_master = call.number("seat") == screen.GAME_MASTERS_SEAT

    def draw(sight: Sight) -> str:
        device = screen.GAME_MASTERS_SEAT if is_game_master else sight.seat
        if device in table.drawn:
            return table.drawn[device]
        g, lines, draft = sight.g, table.journal(), table.drafts.get(sight.seat or 0)
        try:
            scene, trouble = table.look(sight.seat, scene_of), ""
        except RulewrightError as error:
            # A `show` line that fails must not take the question and Undo with it.
            scene, trouble = None, str(error)
        faces = scene.faces if scene else []
        asked = _asked(table, sight, {mark for face in faces for mark in face.mark.split()})
        table.names.meet(sight)
        told = account(sight, table.names, lines, table.moves.openings(lines), {face.name for face in faces})
        table.drawn[device] = lobby.html(
            "view",
            **_common(lobby, call, table),
            sight=sight,
            asked=asked,
            question_key=f"draft {len(draft.answers)}" if draft else table.turn,
            can_cancel=bool(draft) or table.moves.begun(lines) is not None,
            scene=scene,
            trouble=trouble,
            boards=boards(sight, scene.on_board if scene else [], asked.places if asked else []),
            winners=as_text(g.winners) if g.winners else "",
            account=told,
            has_sheets=any(panel.sheets for panel in scene.players) if scene else False,
            has_screen=screen.has_screen(g),
            notes=screen.behind_the_screen(g) if is_game_master else None,
            handouts=screen.handed_out(g),
            can_undo=any(line.kind not in ("start", "resume") for line in lines),
        )
        return table.drawn[device]

    return table.look(call.number("seat"), draw)


def _state(lobby: Lobby, call: Call, table: Table) -> dict[str, Any]:
    return {"stamp": table.stamp, "turn": table.turn, "html": _drawn(lobby, call, table)}


def page(lobby: Lobby, call: Call) -> Response:
    table = lobby.table(call.path["game"])
    return lobby.page("table", **_common(lobby, call, table), title=table.session.program.rules.main.title)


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


def _touch(sight: Sight, call: Call) -> corrections.Step:
    thing = corrections.thing_at(sight, call.text("owner"))
    for touch in touches(sight, thing) if as_text(thing) == call.text("name") else ():
        if (touch.label, touch.player.seat) == (call.text("touch"), call.number("by")):
            return corrections.Step(touch.step, touch.wording)
    raise Overtaken("That cannot be done any more, so it was not counted.")


def act(lobby: Lobby, call: Call) -> Response:
    table, seat, action = lobby.table(call.path["game"]), call.number("seat"), call.path["action"]
    if action == "dice":
        table.set_own_dice(call.text("dice") == "own")
        return JSONResponse(_state(lobby, call, table))
    passes = call.text("passes") == "yes"
    # Every tap on plus or minus counts, whatever else has happened, and a touch names its own card.
    if not (passes and (action == "touch" or call.text("change") == "nudge")):
        table.expect(call.number("turn"), seat if passes and action in ("answer", "cancel") else None)
    try:
        if action == "answer":
            table.answer(seat, [each.replace("\r\n", "\n") for each in call.given.getlist("answer")], passes)
        elif action == "stand-in":
            table.answer_for(seat, passes)
        elif action == "undo":
            table.undo(passes)
        elif action == "redo":
            table.redo()
        elif action == "cancel":
            table.cancel(seat)
        elif action == "go-back":
            table.go_back(call.number("line") or 0)
        elif action == "touch":
            table.correct(table.look(seat, lambda sight: _touch(sight, call)), True, passes, lead="")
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
            table.correct(step, change == "nudge", passes)
        else:
            raise Missing("The table has no such button.")
    except NotSaved:
        table.catch_up()
        raise
    except SaveError:
        table.reopen()
        raise
    return JSONResponse(_state(lobby, call, table))


def sheets(lobby: Lobby, call: Call) -> Response:
    table = lobby.table(call.path["game"])
    g = table.session.machine
    with table.session.running_rules():
        if not things_with_sheets(g):
            raise RulewrightError("Nobody in this game has a sheet.")
        document = saved_sheets(printing.press_for(table.session.program), g)
    return printing.as_pdf(document, table.path.stem, call)
