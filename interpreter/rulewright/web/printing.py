"""Books and sheets for the browser."""

from __future__ import annotations

from starlette.responses import HTMLResponse, Response

from rulewright.authoring.examples import narration_of
from rulewright.book.compose.composer import Composer
from rulewright.book.compose.reference import quick_reference
from rulewright.book.compose.rulebook import rulebook, sheet_entries
from rulewright.book.document import Document
from rulewright.book.render.formats import render
from rulewright.compiler.program import Program
from rulewright.web.lobby import Call, download


def press_for(program: Program) -> Composer:
    return Composer(program, lambda example: narration_of(program, example))


def as_pdf(document: Document, name: str, call: Call) -> Response:
    return download(render(document, "pdf", call.text("paper") or "a4").content, f"{name}.pdf", "application/pdf")


def book(program: Program, call: Call) -> Response:
    name, composer = program.rules.main.name, press_for(program)
    if call.path["edition"] == "reference.pdf":
        return as_pdf(quick_reference(composer), f"{name}-reference", call)
    # Everyone at a table can open its book.
    composer.for_players = "game" in call.path
    document = rulebook(composer, full=not sheet_entries(composer))
    if call.path["edition"] == "book.pdf":
        return as_pdf(document, name, call)
    return HTMLResponse(render(document, "html").content)
