"""The studio's first page, with the library, and what its buttons do."""

from __future__ import annotations

from starlette.responses import JSONResponse, Response

from rulewright.authoring.starters import models_of, starters_of
from rulewright.packs.sources import bundled_names
from rulewright.saves.places import saves_folder
from rulewright.support.english import listed
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes
from rulewright.web.kept import KeptFile, Version
from rulewright.web.lobby import Call, Lobby, part
from rulewright.web.studio import library, sharing
from rulewright.web.workspace import Missing


def home(lobby: Lobby, call: Call) -> Response:
    workspace = lobby.workspace
    listing, own = workspace.listing(), workspace.own()
    games = [each for each in listing if each.is_a_game and not each.trouble]
    usual = max(games, key=lambda each: (each.has_starters, each.name not in bundled_names()))
    game = workspace.listed(call.text("for")) if call.text("for") in workspace.rules() else usual
    try:
        program = workspace.program(game.name)
        starters, models, trouble = starters_of(program), models_of(program), ""
    except RulewrightError as error:
        starters, models, trouble = [], {}, str(error)
    return lobby.page(
        "studio",
        game=game,
        games=list(dict.fromkeys([*games, game])),
        starters=starters,
        models=models,
        trouble=trouble,
        own={each: KeptFile(each.name) for each in listing if each.name in own},
        saves=lobby.saves.newest_first(),
        deleted=library.deleted(),
        just_deleted=call.number("deleted"),
    )


def act(lobby: Lobby, call: Call) -> Response:
    action, workspace, title = call.path["action"], lobby.workspace, " ".join(call.text("to").split())
    if action == "restore":
        library.restore(workspace, call.number("number") or 0)
    elif action == "receive":
        return lobby.go_to(f"/rules/{part(sharing.receive(workspace, call.text('name'), call.body))}?received=yes")
    elif action == "rename" and not any(map(str.isalnum, title)):
        raise RulewrightError("Give it a name with a letter or a digit in it.")
    elif action not in ("copy", "rename", "delete"):
        raise Missing("The library has no such button.")
    elif call.text("save"):
        return _act_on_save(lobby, action, call.text("save"), title)
    else:
        file = workspace.kept(call.text("pack"))
        if action == "copy":
            library.copy_pack(workspace, file.name)
        elif action == "rename":
            library.rename_pack(workspace, file.name, title)
        elif (users := workspace.needing(file.name)) and not call.text("anyway"):
            names = listed(each.title for each in users)
            return JSONResponse({"confirm": f"Without this, {names} will not open. Delete it anyway?"})
        else:
            return lobby.go_to(f"/studio?deleted={library.delete(file.current.path)}")
    return lobby.go_to("/studio")


def _act_on_save(lobby: Lobby, action: str, name: str, title: str) -> Response:
    path = lobby.saves.path(name)
    if action == "copy":
        library.copy_save(path)
        return lobby.go_to("/studio")
    if path.parent.resolve() != saves_folder().resolve():
        raise RulewrightError("That game is kept in a folder of its own. Rename or delete it there.")
    if table := lobby.tables.pop(name, None):
        table.session.close()
    if action == "rename":
        library.rename_save(path, title)
    return lobby.go_to(f"/studio?deleted={library.delete(path)}" if action == "delete" else "/studio")


def _text_in(version: Version) -> str:
    """One version that cannot be read must not hide the others."""
    try:
        return version.text
    except RulewrightError as error:
        return str(error)


def earlier(lobby: Lobby, call: Call) -> Response:
    file = lobby.workspace.kept(call.path["rules"])
    return lobby.page("earlier", file=file, title=lobby.workspace.listed(file.name).title, text_in=_text_in)


def bring_back(lobby: Lobby, call: Call) -> Response:
    file = lobby.workspace.kept(call.path["rules"])
    version = file.earlier().get(call.number("number") or 0)
    if version is None:
        raise Missing(f"{file.name} has no such version.")
    file.write(read_bytes(version.path))
    return lobby.redirect(f"/earlier/{part(file.name)}")
