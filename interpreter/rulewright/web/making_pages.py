"""The builder's and the workshop's pages."""

from __future__ import annotations

import re

from starlette.responses import JSONResponse, Response

from rulewright.analysis.audit import audit, worded_lines
from rulewright.analysis.entry_writing import write_entry
from rulewright.book.composing.rulebook import rulebook
from rulewright.book.composing.sheets import sheets
from rulewright.book.render import render
from rulewright.cards.catalogue import IndexCatalogue
from rulewright.compiler.building import build, in_order, sound
from rulewright.compiler.program import Program
from rulewright.saves.places import file_stem
from rulewright.support.english import spaced
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import RulesError
from rulewright.web import printing, start_pages
from rulewright.web.builder import Build, buildable_kinds
from rulewright.web.hall import Call, Hall, download, part
from rulewright.web.scene import sheet_of
from rulewright.web.shelf import Missing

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


def _build(hall: Hall, call: Call) -> Build:
    program = hall.shelf.program(call.path["rules"], call.given.getlist("with"))
    kind = next((kind for kind in buildable_kinds(program) if kind.name == call.path["kind"]), None)
    if kind is None:
        raise Missing(f"{program.rules.main.title} has no {spaced(call.path['kind'])} to build.")
    return Build(program, kind, call.given)


def builder(hall: Hall, call: Call) -> Response:
    made = _build(hall, call)
    home = f"/rules/{part(call.path['rules'])}"
    sheet = sheet_of(made.program, made.thing) if made.thing else None
    return hall.page("builder", build=made, home=home, sheet=sheet, call=call)


def built(hall: Hall, call: Call) -> Response:
    made, result = _build(hall, call), call.path["result"]
    if made.thing is None or not made.name or (result == "keep" and made.errors):
        raise RulewrightError(f"Not yet. {made.errors[0].message}")
    name = file_stem(made.name, "sheet")
    if result == "sheet.pdf":
        return printing.as_pdf(sheets(printing.press_for(made.program), made.g, [made.thing]), name, call)
    written = write_entry(made.g, made.thing)
    text = written.text + "".join(f"// {note}\n" for note in written.notes)
    if result != "keep":
        return download(text.encode(), f"{name}.rules", "text/plain; charset=utf-8")
    kept = hall.shelf.keep(made.name, text, call.text("kept"))
    packs = "&".join(f"with={part(each)}" for each in dict.fromkeys([*call.given.getlist("with"), kept]))
    return JSONResponse({"kept": kept, "go": f"/rules/{part(call.path['rules'])}?{packs}"})


def workshop(hall: Hall, call: Call) -> Response:
    kept, base = call.text("open"), call.text("extends")
    text = hall.shelf.text_of(kept) if kept else _FIRST_DRAFT
    if base in hall.shelf.rules() and not kept:
        text = f"extends {base}\n\n{_FIRST_PACK}"
    return hall.page("workshop", text=text, kept=kept, draft=kept or base)


def _checked(hall: Hall, call: Call) -> Program:
    program = build(hall.shelf.draft(call.text("text"), _DRAFT), {}, IndexCatalogue(), thorough=True)
    audit(program)
    return program


def check(hall: Hall, call: Call) -> Response:
    program = _checked(hall, call)
    rules, page, notes = program.rules, None, []
    if not rules.errors:
        try:
            press = printing.press_for(program)
            rendered = render(rulebook(press), "html")
            page, notes = rendered.content.decode(), [*press.warnings, *rendered.warnings]
        except RulesError as error:
            for problem in error.problems:
                rules.report(problem)
        except RulewrightError as error:
            notes = [str(error)]
    wording = [] if rules.errors else list(worded_lines(rules))
    report = hall.html("problems", problems=in_order(rules), wording=wording, notes=notes, own_file=f"{_DRAFT}.rules")
    return JSONResponse({"html": report, "page": page})


def workshop_result(hall: Hall, call: Call) -> Response:
    text, result = call.text("text"), call.path["result"]
    header = re.search(r"^ruleset\s+(.+):", text, re.MULTILINE | re.IGNORECASE)
    name = file_stem(header[1] if header else "", _DRAFT)
    if result == "keep":
        kept = hall.shelf.keep(name, text, call.text("kept"))
        return JSONResponse({"kept": kept, "said": f"Kept as {kept}.rules. It is on the start page."})
    if result == "homebrew.rules":
        return download(text.encode(), f"{name}.rules", "text/plain; charset=utf-8")
    program = sound(_checked(hall, call))
    if result == "play":
        return start_pages.begin(hall, name, hall.shelf.draft(text, _DRAFT), {}, call)
    return printing.as_pdf(rulebook(printing.press_for(program)), name, call)
