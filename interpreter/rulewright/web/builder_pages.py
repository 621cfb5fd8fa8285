"""The builder's pages."""

from __future__ import annotations

import attrs
from starlette.responses import JSONResponse, Response

from rulewright.authoring.entry_writing import write_entry
from rulewright.book.compose.sheets import sheets
from rulewright.book.document import Callout, CalloutStyle, Document, ItemList, Paragraph
from rulewright.saves.places import file_stem
from rulewright.support.english import capitalised, spaced
from rulewright.support.errors import RulewrightError
from rulewright.web import printing
from rulewright.web.builder import Build, buildable_kinds
from rulewright.web.keeping import UNKNOWN, Contents, keep
from rulewright.web.lobby import Call, Lobby, download, part
from rulewright.web.workspace import Missing


def _build(lobby: Lobby, call: Call) -> Build:
    program = lobby.workspace.program(call.path["rules"], call.given.getlist("with"))
    kind = next((kind for kind in buildable_kinds(program) if kind.name == call.path["kind"]), None)
    if kind is None:
        raise Missing(f"{program.rules.main.title} has no {spaced(call.path['kind'])} to build.")
    return Build(program, kind, call.given)


def builder(lobby: Lobby, call: Call) -> Response:
    made = _build(lobby, call)
    home = f"/rules/{part(call.path['rules'])}"
    version = call.text("version") or (UNKNOWN if call.text("kept") else "")
    return lobby.page("builder", build=made, home=home, version=version, call=call)


def _printed(made: Build) -> Document:
    assert made.thing is not None
    document = sheets(printing.press_for(made.program), made.g, [made.thing])
    if not made.errors:
        return document
    # The sheet lists its broken rules at its end, but knows nothing of what the form could not read.
    lines = [capitalised(each.message) for each in made.errors if each not in made.breaches]
    lines += ["It breaks the rules that are listed under Rules check."] if len(lines) < len(made.errors) else []
    mark = Callout(CalloutStyle.NOTE, ItemList(map(Paragraph, lines)), "Not legal")
    return attrs.evolve(document, blocks=[document.blocks[0], mark, *document.blocks[1:]])


def built(lobby: Lobby, call: Call) -> Response:
    made, result = _build(lobby, call), call.path["result"]
    if made.thing is None or not made.name or (result == "keep" and made.errors):
        raise RulewrightError(f"Not yet. {capitalised(made.errors[0].message)}")
    name = file_stem(made.name, "sheet")
    if result == "sheet.pdf":
        return printing.as_pdf(_printed(made), name, call)
    written = write_entry(made.g, made.thing)
    notes = [*written.notes, *(f"Not legal: {' '.join(each.message.split())}" for each in made.errors)]
    text = written.text + "".join(f"// {note}\n" for note in notes)
    if result != "keep":
        return download(text.encode(), f"{name}.rules", "text/plain; charset=utf-8")
    file, own, entries = keep(lobby.workspace, made.name, text, call), lobby.workspace.own(), Contents(text).entries
    # Two sheets of one name cannot be in one game.
    ticked = [
        each
        for each in call.given.getlist("with")
        if each not in own or not Contents(lobby.workspace.text_of(each)).entries & entries
    ]
    packs = "&".join(f"with={part(each)}" for each in dict.fromkeys([*ticked, file.name]))
    going = f"/rules/{part(call.path['rules'])}?{packs}"
    return JSONResponse({"kept": file.name, "version": file.current.digest, "go": going})
