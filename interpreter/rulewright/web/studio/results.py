"""The studio's buttons: keep, try, judge, play, print, export and share."""

from __future__ import annotations

import re

from starlette.responses import JSONResponse, Response

from rulewright.authoring.manuscript import FILE, manuscript_of
from rulewright.authoring.trying import try_out
from rulewright.book.exporting import exported_cards
from rulewright.book.render.formats import render
from rulewright.compiler.program import Program
from rulewright.editor.projects import Project
from rulewright.simulation.balance.rating import mechanics_of
from rulewright.support.english import capitalised
from rulewright.support.errors import RulewrightError
from rulewright.web import printing, start_pages
from rulewright.web.keeping import Health, health_of, keep
from rulewright.web.kept import KeptFile
from rulewright.web.lobby import Call, Lobby, download
from rulewright.web.studio import links
from rulewright.web.studio.desk import stem_of
from rulewright.web.studio.judging import Judging
from rulewright.web.studio.pages import draft_in
from rulewright.web.studio.sharing import bundle_of, zipped
from rulewright.web.workspace import Missing

_MOST_TRIED = 6
_RATED = "Bots played each fight with the ready-made characters, so take the figures as rough."


def _sound(project: Project, may_break_rules: bool = False) -> Program:
    errors = [each for each in project.rules.errors if not (may_break_rules and each.code == "broken-rule")]
    if errors:
        raise RulewrightError(f"Mend this first. {capitalised(str(errors[0].as_json()['message']))}")
    return project.program


def workshop_result(lobby: Lobby, call: Call) -> Response:
    """A script counts on the first release's name for a pack that has no title."""
    has_title = re.search(r"^ruleset\s+.+:", call.text("text"), re.MULTILINE | re.IGNORECASE)
    return result(lobby, call, "" if has_title else "homebrew")


def result(lobby: Lobby, call: Call, name: str = "") -> Response:
    text, wanted = call.text("text"), call.path["result"]
    name = name or stem_of(manuscript_of(text))
    if wanted == "keep":
        file = keep(lobby.workspace, name, text, call)
        is_sound = health_of(lobby.workspace, file.name) == Health.SOUND
        said = "Kept. It is in your library." + " It has errors that still need mending." * (not is_sound)
        return JSONResponse({**_kept(file), "said": said})
    if wanted == "homebrew.rules":
        return download(text.encode(), f"{name}.rules", "text/plain; charset=utf-8")
    project = draft_in(lobby, call)
    if wanted == "share.zip":
        return download(zipped(bundle_of(project.sources)), f"{name}.zip", "application/zip")
    if wanted in _PANELS:
        return JSONResponse({"panel": _PANELS[wanted](lobby, call, project)})
    if wanted == "play":
        return _play(lobby, call, project)
    return _printed(lobby, call, _sound(project, may_break_rules=True), name)


def _kept(file: KeptFile) -> dict[str, str]:
    return {"kept": file.name, "version": file.current.digest}


def _printed(lobby: Lobby, call: Call, program: Program, name: str) -> Response:
    composer, (edition, _, ending) = printing.press_for(program), call.path["result"].partition(".")
    if edition == "cards" and ending in ("xml", "zip"):
        exported = exported_cards(composer, (), with_pictures=ending == "zip")
        return download(exported.content, f"{name}-cards.{ending}", f"application/{ending}")
    if edition not in printing.EDITIONS or ending not in ("pdf", "html", "md"):
        raise Missing("The studio has no such button.")
    if lobby.judging and lobby.judging.mechanics == mechanics_of(program) and edition == "book":
        composer.ratings, composer.rating_method = lobby.judging.ratings, _RATED
    document, name = printing.edition_of(composer, edition), name if edition == "book" else f"{name}-{edition}"
    if ending == "pdf":
        return printing.as_pdf(document, name, call, composer.warnings)
    content = render(document, "html" if ending == "html" else "markdown").content
    return download(content, f"{name}.{ending}", "application/octet-stream")


def _try(lobby: Lobby, call: Call, project: Project) -> str:
    program = _sound(project, may_break_rules=True)
    rules = program.rules
    own = [entry for entry in rules.written if rules.places[entry].file == FILE and entry.reference_]
    worded = [entry for entry in own if "text" in rules.written[entry]][:_MOST_TRIED]
    seed = call.number("seed") or 1
    return lobby.html("tried", trials={entry.name: try_out(program, entry, seed) for entry in worded})


def _judge(lobby: Lobby, call: Call, project: Project) -> str:
    program = _sound(project)
    if lobby.judging:
        lobby.judging.stop()
    lobby.judging = Judging(mechanics_of(program))
    lobby.start_judge(lobby.judging, bundle_of(project.sources), call.number("party size") or 0)
    return lobby.html("verdict", judging=lobby.judging)


def verdict(lobby: Lobby, call: Call) -> Response:
    if lobby.judging is None or lobby.judging.name != call.path["name"]:
        raise Missing("Somebody has asked for another verdict since. Ask again.")
    if call.text("stop"):
        lobby.judging.stop()
    return JSONResponse({"panel": lobby.html("verdict", judging=lobby.judging)})


def _choose_party(lobby: Lobby, call: Call, project: Project) -> str:
    rules, listing = _sound(project).rules, lobby.workspace.listing()
    if rules.start is None:
        raise RulewrightError("These rules have no game to play yet: they say nothing of where play starts.")
    games = {pack.name for pack in rules.packs} | {call.text("kept")}
    sheets = [each for each in listing if each.sheet and each.game in games and each.name != call.text("kept")]
    return lobby.html("party", rules=rules, sheets=sheets)


def _play(lobby: Lobby, call: Call, project: Project) -> Response:
    """A sheet may stand on this very pack, so with a party it is kept first."""
    _sound(project)
    workspace, party, text = lobby.workspace, call.given.getlist("with"), call.text("text")
    script = manuscript_of(project.rules.texts[FILE])
    if party:
        file = keep(workspace, stem_of(script), text, call)
        sources, kept = workspace.sources(file.name, party), _kept(file)
    else:
        sources, kept = lobby.desk.sources(script, lobby.desk.bases_of(script)[0]), {}
    return lobby.go_to(start_pages.begin(lobby, stem_of(script), sources, {}, call, len(party)), **kept)


_PANELS = {"try": _try, "judge": _judge, "party": _choose_party, "share": links.panel}
