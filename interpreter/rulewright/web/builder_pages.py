"""The builder's pages."""

from __future__ import annotations

from typing import NamedTuple

import attrs
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from rulewright.authoring.entry_writing import write_entry
from rulewright.book.compose.sheets import sheets
from rulewright.book.document import Callout, CalloutStyle, Document, ItemList, Paragraph
from rulewright.saves.places import file_stem
from rulewright.support.english import capitalised, spaced
from rulewright.support.errors import RulewrightError
from rulewright.web import printing
from rulewright.web.builder import Build, buildable_kinds
from rulewright.web.builder_opening import OpenedSheet
from rulewright.web.builder_packs import KeptPacks
from rulewright.web.keeping import UNKNOWN, Contents, keep
from rulewright.web.lobby import Call, Lobby, download, part
from rulewright.web.workspace import Missing


class _Work(NamedTuple):
    made: Build
    packs: KeptPacks
    sheet: OpenedSheet | None


def _opened(lobby: Lobby, call: Call, name: str) -> OpenedSheet | None:
    try:
        return OpenedSheet(lobby.workspace, call.path["rules"], call.path["kind"], name) if name else None
    except RulewrightError:
        return None


def _work_of(lobby: Lobby, call: Call) -> _Work:
    # If the file has since gone, or is now beyond the builder, the form stands alone and Keep asks before replacing it.
    sheet = _opened(lobby, call, call.text("opened"))
    ticked = [*call.given.getlist("with"), *([sheet.name] if sheet else [])]
    packs = KeptPacks(lobby.workspace, call.path["rules"], call.path["kind"], ticked, call.given)
    program = packs.program
    kind = next((kind for kind in buildable_kinds(program) if kind.name == call.path["kind"]), None)
    if kind is None:
        raise Missing(f"{program.rules.main.title} has no {spaced(call.path['kind'])} to build.")
    made = Build(program, kind, packs.given, sheet.fixed_values(program) if sheet else {})
    packs.add_to(made)
    return _Work(made, packs, sheet)


def builder(lobby: Lobby, call: Call) -> Response:
    if name := call.text("open"):
        file = lobby.workspace.kept(name)
        if (sheet := _opened(lobby, call, file.name)) is None:
            return lobby.redirect(f"/studio?open={part(name)}")
        origin = [("opened", name), ("kept", name), ("version", sheet.version)]
        call = Call(call.path, ImmutableMultiDict([*origin, *(("with", each) for each in sheet.packs), *sheet.form]))
    work, kept = _work_of(lobby, call), call.text("kept")
    version = call.text("version") or (UNKNOWN if kept else "")
    is_stale = kept in lobby.workspace.own() and version != lobby.workspace.kept(kept).current.digest
    return lobby.page(
        "builder",
        build=work.made,
        sheet=work.sheet,
        broken_packs=work.packs.broken,
        home=f"{lobby.root}/rules/{part(call.path['rules'])}",
        version=version,
        is_stale=is_stale,
        is_sure=version != UNKNOWN,
        call=call,
    )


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
    (made, kept_packs, sheet), result = _work_of(lobby, call), call.path["result"]
    if made.thing is None or not made.name or (result == "keep" and made.errors):
        raise RulewrightError(f"Not yet. {capitalised(made.errors[0].message)}")
    name = file_stem(made.name, "sheet")
    if result == "sheet.pdf":
        return printing.as_pdf(_printed(made), name, call)
    written = write_entry(made.g, made.thing)
    notes = [
        *([] if sheet else written.notes),
        *(f"Not legal: {' '.join(each.message.split())}" for each in made.errors),
    ]
    text = sheet.revised(made, written) if sheet else written.text
    if notes:
        text = text.removesuffix("\n") + "\n" + "".join(f"// {note}\n" for note in notes)
    if result != "keep":
        return download(text.encode(), f"{name}.rules", "text/plain; charset=utf-8")
    file, own, entries = keep(lobby.workspace, made.name, text, call), lobby.workspace.own(), Contents(text).entries
    # Two sheets of one name cannot be in one game.
    ticked = [
        each
        for each in call.given.getlist("with")
        if each not in own or not Contents(lobby.workspace.text_of(each)).entries & entries
    ]
    packs = "&".join(f"with={part(each)}" for each in dict.fromkeys([*ticked, *kept_packs.used, file.name]))
    going = f"/rules/{part(call.path['rules'])}?{packs}"
    return lobby.go_to(going, kept=file.name, version=file.current.digest)
