"""Books and sheets for the browser."""

from __future__ import annotations

from starlette.responses import HTMLResponse, Response

from rulewright.analysis.examples import narration_of
from rulewright.book.composing.press import Press
from rulewright.book.composing.reference import quick_reference
from rulewright.book.composing.rulebook import rulebook, sheet_entries
from rulewright.book.document import Document
from rulewright.book.render import render
from rulewright.compiler.program import Program
from rulewright.web.hall import Call, download


def press_for(program: Program) -> Press:
    return Press(program, lambda example: narration_of(program, example))


def as_pdf(document: Document, name: str, call: Call) -> Response:
    return download(render(document, "pdf", call.text("paper") or "a4").content, f"{name}.pdf", "application/pdf")


def book(program: Program, call: Call) -> Response:
    name, press = program.rules.main.name, press_for(program)
    if call.path["edition"] == "reference.pdf":
        return as_pdf(quick_reference(press), f"{name}-reference", call)
    document = rulebook(press, full=not sheet_entries(press))
    if call.path["edition"] == "book.pdf":
        return as_pdf(document, name, call)
    return HTMLResponse(render(document, "html").content)
