"""Books and sheets for the browser."""

from __future__ import annotations

import re
from collections.abc import Sequence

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
from rulewright.web.messages import for_a_page

EDITIONS = ("book", "players", "reference", "cards")
_MOST_WARNINGS, _MOST_CHARACTERS = 3, 20


def press_for(program: Program) -> Composer:
    return Composer(program, lambda example: narration_of(program, example))


def _told(warnings: Sequence[str]) -> str:
    """A page has room for only a few, so characters that no font has are told as one."""
    lacking = {each: found[1] for each in warnings if (found := re.match(r"No font here has (.)", each))}
    told = [each for each in warnings if each not in lacking][:_MOST_WARNINGS]
    if lacking:
        some = " ".join(list(lacking.values())[:_MOST_CHARACTERS]) + " and more" * (len(lacking) > _MOST_CHARACTERS)
        told.append(f"The PDF cannot show {some}. In the studio, add a font file that can, or export a web page.")
    return for_a_page(" ".join(told))


def as_pdf(document: Document, name: str, call: Call, warnings: Sequence[str] = ()) -> Response:
    """`warnings` are those of composing it."""
    rendered = render(document, "pdf", call.text("paper") or "a4")
    return download(rendered.content, f"{name}.pdf", "application/pdf", _told([*warnings, *rendered.warnings]))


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
