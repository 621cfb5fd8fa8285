"""The builder's and the workshop's pages."""

from __future__ import annotations

import re

import attrs
from starlette.responses import JSONResponse, RedirectResponse, Response

from rulewright.authoring.audit import audit
from rulewright.authoring.entry_writing import write_entry
from rulewright.authoring.worded_lines import worded_lines
from rulewright.book.compose.rulebook import rulebook
from rulewright.book.compose.sheets import sheets
from rulewright.book.document import Callout, CalloutStyle, Document, ItemList, Paragraph
from rulewright.book.render.formats import render
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.building import build, in_order, sound
from rulewright.compiler.program import Program
from rulewright.saves.places import file_stem
from rulewright.support.english import capitalised, spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes
from rulewright.support.problems import RulesError
from rulewright.web import printing, start_pages
from rulewright.web.builder import Build, buildable_kinds
from rulewright.web.keeping import UNKNOWN, Contents, Health, health_of, keep
from rulewright.web.kept import Version
from rulewright.web.lobby import Call, Lobby, download, part
from rulewright.web.workspace import Missing

_DRAFT = "homebrew"
_FIRST_PACK = """\
ruleset My House Rules:
  version: 1.0

# House rules

> Say what you have changed, and why.
"""
_FIRST_DRAFT = """\
ruleset Push Your Luck:
  players: 1 to 4

# How to play

> Roll as often as you dare. A 1 loses the pot. The first to bank {goal} wins.

setting goal = 30

backstage

each player has:
  score = 0

the game has:
  pot = 0
  active: player = first(players)

to pass the die:
  set pot to 0
  set active to after(active, players)

start at Turn

phase Turn:
  prompt: {active}, roll or bank?
  show "Pot": pot
  action Roll by active:
    let face = roll d6
    add face to pot
    if face is 1:
      pass the die
  action Bank by active:
    add pot to active.score
    if active.score >= goal:
      end the game won by active
    pass the die
"""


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


def workshop(lobby: Lobby, call: Call) -> Response:
    kept, base = call.text("open"), call.text("extends")
    if kept:
        current = lobby.workspace.kept(kept).current
        return lobby.page("workshop", version=current.digest, text=current.text, kept=kept, base="")
    text = f"extends {base}\n\n{_FIRST_PACK}" if base in lobby.workspace.rules() else _FIRST_DRAFT
    return lobby.page("workshop", version="", text=text, kept="", base=base)


def _text_in(version: Version) -> str:
    """One version that cannot be read must not hide the others."""
    try:
        return version.text
    except RulewrightError as error:
        return str(error)


def earlier(lobby: Lobby, call: Call) -> Response:
    file = lobby.workspace.kept(call.path["rules"])
    title = next(each.title for each in lobby.workspace.listing() if each.name == file.name)
    return lobby.page("earlier", file=file, title=title, text_in=_text_in)


def bring_back(lobby: Lobby, call: Call) -> Response:
    file = lobby.workspace.kept(call.path["rules"])
    version = file.earlier().get(call.number("number") or 0)
    if version is None:
        raise Missing(f"{file.name} has no such version.")
    file.write(read_bytes(version.path))
    return RedirectResponse(f"/earlier/{part(file.name)}", 303)


def _checked(lobby: Lobby, call: Call) -> Program:
    program = build(lobby.workspace.draft(call.text("text"), _DRAFT), {}, IndexCatalogue(), thorough=True)
    audit(program)
    return program


def check(lobby: Lobby, call: Call) -> Response:
    program = _checked(lobby, call)
    rules, page, notes = program.rules, None, []
    if not rules.errors:
        try:
            composer = printing.press_for(program)
            rendered = render(rulebook(composer), "html")
            page, notes = rendered.content.decode(), [*composer.warnings, *rendered.warnings]
        except RulesError as error:
            for problem in error.problems:
                rules.report(problem)
        except RulewrightError as error:
            notes = [str(error)]
    wording = [] if rules.errors else list(worded_lines(program))
    report = lobby.html("problems", problems=in_order(rules), wording=wording, notes=notes, own_file=f"{_DRAFT}.rules")
    return JSONResponse({"html": report, "page": page})


def workshop_result(lobby: Lobby, call: Call) -> Response:
    text, result = call.text("text"), call.path["result"]
    header = re.search(r"^ruleset\s+(.+):", text, re.MULTILINE | re.IGNORECASE)
    name = file_stem(header[1] if header else "", _DRAFT)
    if result == "keep":
        file = keep(lobby.workspace, name, text, call)
        said = f"Kept as {file.name}.rules. It is on the start page."
        if health_of(lobby.workspace, file.name) < Health.SOUND:
            said += " It has errors that still need mending."
        return JSONResponse({"kept": file.name, "version": file.current.digest, "said": said})
    if result == "homebrew.rules":
        return download(text.encode(), f"{name}.rules", "text/plain; charset=utf-8")
    program = sound(_checked(lobby, call))
    if result == "play":
        return start_pages.begin(lobby, name, lobby.workspace.draft(text, _DRAFT), {}, call)
    return printing.as_pdf(rulebook(printing.press_for(program)), name, call)
