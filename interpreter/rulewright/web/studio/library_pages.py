"""The studio's first page, with the library, and what its buttons do."""

from __future__ import annotations

import json
from datetime import date

import cattrs
from starlette.responses import JSONResponse, Response

from rulewright.authoring.starters import models_of, starters_of
from rulewright.packs.sources import bundled_names
from rulewright.saves.places import SUFFIX, saves_folder
from rulewright.saves.save_file import SQLITE_MARK
from rulewright.support.english import listed
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes
from rulewright.web.kept import KeptFile, Version
from rulewright.web.listing import Listed
from rulewright.web.lobby import Call, Lobby, download, encodable, part
from rulewright.web.studio import backups, library, sharing
from rulewright.web.workspace import Missing, Workspace


def _games(workspace: Workspace) -> list[Listed]:
    return [each for each in workspace.listing() if each.is_a_game and not each.trouble]


def usual_game(workspace: Workspace) -> Listed:
    return max(_games(workspace), key=lambda each: (each.has_starters, each.name not in bundled_names()))


def home(lobby: Lobby, call: Call) -> Response:
    workspace = lobby.workspace
    listing, own, games = workspace.listing(), workspace.own(), _games(workspace)
    game = workspace.listed(call.text("for")) if call.text("for") in workspace.rules() else usual_game(workspace)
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
        return _receive(lobby, call.text("name"), call.body)
    elif action == "backup":
        content = backups.backup(lobby.saves, _drafts_in(call.body))
        return download(content, f"rulewright-backup-{date.today()}.zip", "application/zip")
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


def _drafts_in(body: bytes) -> dict[str, str]:
    try:
        return cattrs.structure(json.loads(body or b"{}"), dict[str, str])
    except (ValueError, AttributeError, RecursionError, cattrs.BaseValidationError):
        raise RulewrightError("Those are not drafts that a page sends.") from None


def _receive(lobby: Lobby, name: str, content: bytes) -> Response:
    if backups.is_backup(content):
        restored = backups.restore(lobby.workspace, name, content)
        lobby.cards.note_arrival()
        return JSONResponse({"go": f"{lobby.root}/studio", "said": encodable(restored.said), "drafts": restored.drafts})
    if content.startswith(SQLITE_MARK) or name.lower().endswith(SUFFIX):
        return lobby.go_to(f"/table/{part(library.receive_save(name, content))}")
    return lobby.go_to(f"/rules/{part(sharing.receive(lobby.workspace, name, content))}?received=yes")


def save_file(lobby: Lobby, call: Call) -> Response:
    name = call.path["game"]
    return download(library.save_as_it_stands(lobby.saves.path(name)), f"{name}{SUFFIX}", "application/octet-stream")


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
