"""Books and sheets for the browser."""

from __future__ import annotations

from starlette.responses import HTMLResponse, Response

from rulewright.authoring.examples import narration_of
from rulewright.book.compose.cards import card_sheets, chosen_cards
from rulewright.book.compose.composer import Composer
from rulewright.book.compose.outline import printed_packs
from rulewright.book.compose.reference import quick_reference
from rulewright.book.compose.rulebook import own_scenes, rulebook, sheet_entries
from rulewright.book.document import Document
from rulewright.book.render.formats import render
from rulewright.compiler.program import Program
from rulewright.support.errors import RulewrightError
from rulewright.web.lobby import Call, download

EDITIONS = ("book", "players", "reference", "cards")
_MOST_WARNINGS = 3


def press_for(program: Program) -> Composer:
    return Composer(program, lambda example: narration_of(program, example))


def as_pdf(document: Document, name: str, call: Call) -> Response:
    rendered = render(document, "pdf", call.text("paper") or "a4")
    return download(rendered.content, f"{name}.pdf", "application/pdf", " ".join(rendered.warnings[:_MOST_WARNINGS]))


def edition_of(composer: Composer, edition: str, one_of_each: bool = False) -> Document:
    """Of a pack by itself. `one_of_each` is for cards."""
    if edition == "cards":
        cards = chosen_cards(composer, printed_packs(composer.rules, full=False))
        if not cards:
            raise RulewrightError("Nothing here prints as a card.")
        return card_sheets(composer, list(dict.fromkeys(cards)) if one_of_each else cards)
    if edition == "players" and not own_scenes(composer):
        raise RulewrightError("A players' copy is of an adventure, and there is none here.")
    composer.for_players = edition == "players"
    return quick_reference(composer) if edition == "reference" else rulebook(composer)


def book(program: Program, call: Call) -> Response:
    name, composer = program.rules.main.name, press_for(program)
    if (edition := call.path["edition"].removesuffix(".pdf")) in ("reference", "cards"):
        return as_pdf(edition_of(composer, edition), f"{name}-{edition}", call)
    # Everyone at a table can open its book.
    composer.for_players = "game" in call.path
    document = rulebook(composer, full=not sheet_entries(composer))
    if call.path["edition"] == "book.pdf":
        return as_pdf(document, name, call)
    return HTMLResponse(render(document, "html").content)
