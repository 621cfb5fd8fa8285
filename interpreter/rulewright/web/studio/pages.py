"""The page on which a pack is written, and what it asks for as somebody types."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path, PurePosixPath
from typing import Any

import attrs
import cattrs
from markdown_it import MarkdownIt
from starlette.responses import JSONResponse, Response

from rulewright.authoring.edits import Edit, edited, kind_of
from rulewright.authoring.manuscript import FILE, manuscript_of
from rulewright.authoring.starters import HOUSE_RULES, VARIANT, copy_of, models_of, starters_of
from rulewright.book.compose.cards import is_printable
from rulewright.book.compose.entries import is_card
from rulewright.book.media import font_of
from rulewright.book.render.formats import render
from rulewright.cards.decklists.table import find_header
from rulewright.cards.importing import import_named_files, no_progress
from rulewright.editor.colouring import colours_of
from rulewright.editor.completing import completions
from rulewright.editor.continuing import continuations
from rulewright.editor.hovering import hover
from rulewright.editor.meanings import Cursor
from rulewright.editor.projects import Project
from rulewright.support.english import counted
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import RulesError
from rulewright.support.spreadsheets import names_workbook, text_of
from rulewright.syntax.pasting import tidied
from rulewright.web import printing
from rulewright.web.lobby import Call, Lobby, encodable
from rulewright.web.messages import for_a_page
from rulewright.web.studio import library_pages
from rulewright.web.studio.files import keep_file
from rulewright.web.studio.findings import cards_lacking, findings_of
from rulewright.web.studio.forms import Form
from rulewright.web.studio.scenes import chart_of
from rulewright.web.workspace import Missing

_MOST_OFFERS = 200
_LOOSE_PICTURE = "The picture is at the end of the book. For a card's art, drop it on that card."
EDITOR = Path(__file__).parents[1] / "static" / "codemirror.js"


def page(lobby: Lobby, call: Call) -> Response:
    workspace, kept = lobby.workspace, call.text("open")
    if not call.given.keys() & {"open", "extends", "new", "copy"}:
        return library_pages.home(lobby, call)
    current = workspace.kept(kept).current if kept else None
    return lobby.page(
        "writing",
        version=current.digest if current else "",
        text=current.text if current else _first_text(lobby, call),
        kept=kept,
        base=call.text("extends"),
        has_editor=EDITOR.exists(),
    )


def _first_text(lobby: Lobby, call: Call) -> str:
    base = call.text("for") or call.text("extends")
    wanted = call.text("new") or (HOUSE_RULES if base in lobby.workspace.rules() else VARIANT)
    program = lobby.workspace.program(base if base in lobby.workspace.rules() else "magic")
    if call.text("copy"):
        models = [entry for kind, entries in models_of(program).items() if kind.name == wanted for entry in entries]
        texts = [copy_of(program.rules, entry) for entry in models if entry.name == call.text("copy")]
    else:
        texts = [starter.text for starter in starters_of(program) if starter.title == wanted]
    if not texts:
        raise Missing(f"{program.rules.main.title} has no such thing to start from.")
    return texts[0] if wanted == VARIANT else f"extends {base}\n\n{texts[0]}"


def draft_in(lobby: Lobby, call: Call) -> Project:
    return lobby.desk.checked(tidied(call.text("text")))


def _edits_in(call: Call) -> list[Edit]:
    try:
        return cattrs.structure(json.loads(call.text("edits") or "[]"), list[Edit])
    except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
        raise RulewrightError("Those are not edits that a form makes.") from None


def check(lobby: Lobby, call: Call) -> Response:
    """Makes the form's edits, if there are any, and gives all that the page shows of the text."""
    text, refusals = call.text("text"), []
    if edits := _edits_in(call):
        rules = lobby.desk.rules_like(text := tidied(text))
        for edit in edits:
            try:
                text = encodable(edited(text, edit, rules))
            except RulewrightError as error:
                refusals.append(str(error))
    project, script = lobby.desk.checked(tidied(text)), manuscript_of(tidied(text))
    findings, wanted, known = findings_of(project), call.text("preview"), len(project.problems)
    form = Form(project, script, findings) if call.text("view") == "form" else None
    chart = chart_of(form.sections) if form else None
    preview, shown, notes = (None, "map", []) if chart and wanted in ("", "map") else preview_of(project, wanted)
    # Printing can find more.
    findings = findings_of(project) if len(project.problems) > known else findings
    reply: dict[str, Any] = {"text": text, "page": preview, "preview": shown, "refused": " ".join(refusals)}
    problems = lobby.html("problems", findings=findings, notes=notes, lacking=cards_lacking(project))
    reply |= {"title": script.title, "html": problems}
    if form:
        reply |= {"form": lobby.html("form", form=form, bases=lobby.desk.other_bases(script))}
        reply |= {"map": chart and lobby.html("scenes", chart=chart)}
    elif call.text("view") == "text":
        reply["colours"] = [colours_of(line) for line in text.split("\n")]
        reply["marks"] = [
            {**each._asdict(), "mend": each.mend and each.mend._asdict()}
            for each in findings
            if each.line and each.severity != "fine"
        ]
    return JSONResponse(reply)


def preview_of(project: Project, wanted: str) -> tuple[str | None, str, list[str]]:
    """The page, whether it is of the book or the cards, and what could not be printed."""
    rules = project.rules
    if any(problem.code != "broken-rule" for problem in rules.errors):
        return None, wanted, []
    first = next((entry for entry in rules.written if rules.places[entry].file == FILE), None)
    is_a_card = first and is_printable(first) and (is_card(first.kind_) or first.kind_.field("card_shape"))
    edition = wanted if wanted in ("book", "cards") else "cards" if is_a_card else "book"
    try:
        composer = printing.press_for(project.program)
        rendered = render(printing.edition_of(composer, edition, one_of_each=True), "html")
    except RulesError as error:
        for problem in error.problems:
            rules.report(problem)
        project.problems = list(dict.fromkeys([*project.problems, *error.problems]))
        return None, edition, []
    except RulewrightError as error:
        return None, edition, [for_a_page(str(error))]
    return rendered.content.decode(), edition, list(map(for_a_page, [*composer.warnings, *rendered.warnings]))


def _cursor(lobby: Lobby, call: Call) -> Cursor:
    return Cursor(draft_in(lobby, call), FILE, call.number("line") or 1, call.number("column") or 0)


def complete(lobby: Lobby, call: Call) -> Response:
    start, offers = completions(_cursor(lobby, call))
    return JSONResponse({"start": start, "offers": [offer._asdict() for offer in offers[:_MOST_OFFERS]]})


def explain(lobby: Lobby, call: Call) -> Response:
    found = hover(_cursor(lobby, call))
    markdown = MarkdownIt("js-default").disable(["image", "link"])
    return JSONResponse({"html": markdown.render(found[1]) if found else ""})


def suggest(lobby: Lobby, call: Call) -> Response:
    """For a form's field: how its wording could go on, or the names that fit what is typed."""
    project, typed, at = draft_in(lobby, call), call.text("typed"), call.number("block") or 0
    if call.text("kind"):
        return JSONResponse({"half": typed, "offers": lobby.cards.names(project.program, call.text("kind"), typed)})
    blocks = manuscript_of(project.rules.texts[FILE]).blocks
    kind = kind_of(project.rules, blocks[at]) if at < len(blocks) else None
    field = kind.field(call.text("label")) if kind else None
    half, offers = continuations(project.program, field, typed) if field and field.is_wording else ("", [])
    return JSONResponse({"half": half, "offers": offers})


def attach(lobby: Lobby, call: Call) -> Response:
    """For a file that is dropped on the page. Gives the edit that takes it in."""
    name, content = call.text("name"), call.body
    ending, at = PurePosixPath(name).suffix.lower(), call.number("block")
    edit = Edit("deck", -1 if at is None else at, call.text("label"))
    said = ""
    if content.startswith((b"\x89PNG", b"\xff\xd8")):
        edit = attrs.evolve(edit, action="picture", value=keep_file(name, content))
        said = _LOOSE_PICTURE * (edit.block < 0)
    elif ending in (".ttf", ".otf"):
        try:
            font_of(name, content)
        except RulewrightError as error:
            raise RulewrightError(f"{name} cannot be used: {error}.") from None
        edit, said = Edit("font", value=keep_file(name, content)), f"{name} is now the book's font."
    elif b"<cockatrice_carddatabase" in content[:2000].replace(b"\0", b"") or ending == ".json":
        return JSONResponse({"said": _imported(lobby, name, content)})
    elif ending in (".gif", ".webp", ".svg", ".heic", ".bmp", ".avif", ".tif", ".tiff"):
        raise RulewrightError(f"{name} is a kind of picture that cannot be printed. Save it as a PNG or a JPEG.")
    elif ending in (".rules", ".zip"):
        raise RulewrightError(f"{name} is a whole pack. Drop it on the start page.")
    else:
        if not (text := text_of(content, name)).strip():
            raise RulewrightError(f"{name} is empty, so nothing was changed.")
        is_a_table = (names_workbook(name) or ending in (".csv", ".tsv")) and not (edit.label or _is_a_deck(text))
        edit = Edit("table", value=keep_file(name, content)) if is_a_table else attrs.evolve(edit, value=text)
    return JSONResponse({"edit": attrs.asdict(edit), "said": said})


def _is_a_deck(sheet: str) -> bool:
    """A column of names is not enough, since a table may have one."""
    header = find_header(sheet)
    return header is not None and bool(header.site or header.columns.keys() & {"count", "set"})


def _imported(lobby: Lobby, name: str, content: bytes) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "cards")).write_bytes(content)
        (report,) = import_named_files({name: path}, no_progress).files
    lobby.cards.note_arrival()
    return " ".join([f"Imported {counted(report.cards, 'card')}, which decklists can now name.", *report.warnings])
