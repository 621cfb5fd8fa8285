"""Speaks the Language Server Protocol. Lines count from 0 there, and columns are in the editor's units."""

from __future__ import annotations

import asyncio
import contextlib
import gc
import logging
import re
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls import uris
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from rulewright.cards.catalogue import IndexCatalogue
from rulewright.editor import renaming
from rulewright.editor.completing import Offer, completions
from rulewright.editor.hovering import hover
from rulewright.editor.meanings import Cursor, Meaning, meaning_at
from rulewright.editor.mends import Mend, mends_in
from rulewright.editor.projects import Project, root_of, text_of
from rulewright.editor.symbols import Section, name_place, outline
from rulewright.packs.folders import rules_in
from rulewright.support.errors import RulewrightError
from rulewright.support.problems import Place, Problem
from rulewright.syntax.formatter import formatted
from rulewright.syntax.parser import parse_file

# Long enough for keystrokes that queued up during one check to be taken together.
_SETTLING_SECONDS = 0.005
# Old checks are cleared from memory in a pause, or after so many without one.
_IDLE_SECONDS = 1.5
_CHECKS_PER_COLLECTION = 50
_OFFER_KINDS = {
    "entry": lsp.CompletionItemKind.EnumMember,
    "kind": lsp.CompletionItemKind.Class,
    "field": lsp.CompletionItemKind.Field,
    "keyword": lsp.CompletionItemKind.Keyword,
    "function": lsp.CompletionItemKind.Function,
    "verb": lsp.CompletionItemKind.Method,
    "event": lsp.CompletionItemKind.Event,
    "table": lsp.CompletionItemKind.Struct,
    "phase": lsp.CompletionItemKind.Module,
}
_SECTION_KINDS = {
    "heading": lsp.SymbolKind.Namespace,
    "kind": lsp.SymbolKind.Class,
    "slot": lsp.SymbolKind.Field,
    "formula": lsp.SymbolKind.Function,
    "setting": lsp.SymbolKind.Constant,
    "verb": lsp.SymbolKind.Method,
    "action": lsp.SymbolKind.Method,
    "event": lsp.SymbolKind.Event,
    "trigger": lsp.SymbolKind.Event,
    "table": lsp.SymbolKind.Array,
    "phase": lsp.SymbolKind.Module,
}
Diagnostics = dict[Path, list[lsp.Diagnostic]]


class _Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, because pygls would place an edit by counting form feeds and the like as line ends.
        super().__init__("rulewright", version("rulewright"), lsp.TextDocumentSyncKind.Full)
        self.unsaved: dict[Path, str] = {}
        # The editor's own spelling of each address, which is the one that it will recognise.
        self.addresses: dict[Path, str] = {}
        self.projects: dict[Path, Project] = {}
        self.shown: Diagnostics = {}
        self.pending: asyncio.TimerHandle | None = None
        self.uncollected = 0

    def path_of(self, uri: str) -> Path:
        path = Path(uris.to_fs_path(uri) or re.sub(r"\W", "-", uri) + ".rules").resolve()
        self.addresses[path] = uri
        return path

    def uri_of(self, path: Path) -> str:
        return self.addresses.get(path) or path.as_uri()

    def project_of(self, path: Path) -> Project:
        root = root_of(path, self.unsaved)
        earlier = self.projects.get(root)
        if earlier is None or not earlier.is_current(self.unsaved):
            self.projects[root] = Project.read(root, self.unsaved, IndexCatalogue(), earlier)
            self.uncollected += 1
        return self.projects[root]

    def cursor_at(self, uri: str, position: lsp.Position) -> Cursor | None:
        path = self.path_of(uri)
        try:
            project = self.project_of(path)
        except RulewrightError:
            return None
        file = project.name_of(path)
        line = "".join(project.lines(file)[position.line : position.line + 1])
        offset = next((n for n in range(len(line)) if self.units(line[:n]) >= position.character), len(line))
        return Cursor(project, file, position.line + 1, offset)

    def units(self, text: str) -> int:
        units: int = self.workspace.position_codec.client_num_units(text)
        return units

    def range_of(self, place: Place, text: str) -> lsp.Range:
        number = max(place.line - 1, 0)
        line = "".join(text.split("\n")[number : number + 1])
        start = place.column - 1
        ends = start, start + place.width if place.width else len(line)
        return lsp.Range(*(lsp.Position(number, self.units(line[:end])) for end in ends))

    def location_of(self, project: Project, place: Place) -> lsp.Location | None:
        path = project.paths.get(place.file)
        return lsp.Location(self.uri_of(path), self.range_of(place, project.rules.texts[place.file])) if path else None

    def changed(self, uri: str, is_open: bool = True) -> None:
        path = self.path_of(uri)
        if is_open:
            source = self.workspace.get_text_document(uri).source
            self.unsaved[path] = re.sub(r"\r\n?", "\n", source)
        else:
            self.unsaved.pop(path, None)
            self.projects.clear()
        self.schedule(_SETTLING_SECONDS, self.publish, path)

    def schedule(self, seconds: float, work: Callable[..., None], *arguments: object) -> None:
        """It takes the place of what was waiting, so there is only ever one timer to stop."""
        self.drop_pending()
        self.pending = asyncio.get_running_loop().call_later(seconds, work, *arguments)

    def drop_pending(self) -> None:
        if self.pending:
            self.pending.cancel()

    def publish(self, edited: Path) -> None:
        found: Diagnostics = {}
        # The edited file goes first, so that its problems do not wait for those of other rulesets.
        for path in sorted(self.unsaved, key=lambda path: path != edited):
            for file, diagnostics in self.diagnose(path).items():
                found.setdefault(file, diagnostics)
                if file == path:
                    found[file] = diagnostics
            if path == edited:
                self.show(path, found[path])
        for path in {*self.shown, *found}:
            if self.shown.get(path) != found.get(path, []):
                self.show(path, found.get(path, []))
        is_due = self.uncollected >= _CHECKS_PER_COLLECTION
        self.schedule(0 if is_due else _IDLE_SECONDS, self.collect)

    def collect(self) -> None:
        self.uncollected = 0
        gc.collect()

    def show(self, path: Path, diagnostics: list[lsp.Diagnostic]) -> None:
        self.shown[path] = diagnostics
        uri = self.uri_of(path)
        edition = self.workspace.get_text_document(uri).version if path in self.unsaved else None
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics, edition))

    def diagnose(self, path: Path) -> Diagnostics:
        top = self.range_of(Place("", 1), self.unsaved[path])
        try:
            project = self.project_of(path)
        except RulewrightError as error:
            return {path: [lsp.Diagnostic(top, str(error), lsp.DiagnosticSeverity.Error, source="rulewright")]}
        found: Diagnostics = {path: []}
        for problem in project.problems:
            location = self.location_of(project, problem.place)
            diagnostic = self.diagnostic(project, problem, location.range if location else top)
            if location is None:
                diagnostic.message = f"{problem.place}: {diagnostic.message}"
            found.setdefault(project.paths.get(problem.place.file, path), []).append(diagnostic)
        return found

    def diagnostic(self, project: Project, problem: Problem, where: lsp.Range) -> lsp.Diagnostic:
        others = filter(None, (self.location_of(project, place) for place in problem.related))
        return lsp.Diagnostic(
            where,
            "; ".join(filter(None, [problem.message, problem.hint])),
            lsp.DiagnosticSeverity.Error if problem.severity == "error" else lsp.DiagnosticSeverity.Warning,
            problem.code,
            source="rulewright",
            related_information=[lsp.DiagnosticRelatedInformation(each, "see also") for each in others] or None,
        )


server = _Server()


def serve() -> None:
    # A check makes a great many objects. They are collected later, when nobody is waiting.
    gc.freeze()
    gc.disable()
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)
    server.start_io()


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """A refusal is an answer that the editor shows, and pygls would log it as a crash."""
    error = record.exc_info and record.exc_info[1]
    return not (isinstance(error, JsonRpcException) and error.code == lsp.LSPErrorCodes.RequestFailed)


@server.feature(lsp.SHUTDOWN)
@server.feature(lsp.EXIT)
def _stopping(params: None) -> None:
    # A check that ran after this would write to a closed stream.
    server.drop_pending()


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: lsp.DidOpenTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _edited(params: lsp.DidChangeTextDocumentParams) -> None:
    server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: lsp.DidSaveTextDocumentParams) -> None:
    server.projects.clear()
    server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.changed(params.text_document.uri, is_open=False)


@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: lsp.DidChangeWatchedFilesParams) -> None:
    server.projects.clear()
    server.publish(Path())


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=[".", "{", "("]))
def _complete(params: lsp.CompletionParams) -> lsp.CompletionList | None:
    cursor = server.cursor_at(params.text_document.uri, params.position)
    if cursor is None:
        return None
    start, offers = completions(cursor)
    replaced = lsp.Range(lsp.Position(params.position.line, server.units(cursor.text[:start])), params.position)
    abilities = getattr(server.client_capabilities.text_document, "completion", None)
    fills_in = bool(getattr(getattr(abilities, "completion_item", None), "snippet_support", False))

    def item(offer: Offer) -> lsp.CompletionItem:
        has_places = fills_in and bool(offer.snippet)
        text = offer.snippet if has_places else offer.text or offer.label
        return lsp.CompletionItem(
            offer.label,
            kind=_OFFER_KINDS.get(offer.sort, lsp.CompletionItemKind.Variable),
            detail=offer.detail or None,
            text_edit=lsp.TextEdit(replaced, text),
            insert_text_format=lsp.InsertTextFormat.Snippet if has_places else None,
        )

    # Which offers fit depends on more than the last word, so the editor has to ask again.
    return lsp.CompletionList(is_incomplete=True, items=[item(offer) for offer in offers])


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    cursor = server.cursor_at(params.text_document.uri, params.position)
    if cursor is None or not (found := hover(cursor)):
        return None
    place, text = found
    where = server.range_of(place, cursor.rules.texts[cursor.file])
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), where)


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION)
def _mend(params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
    cursor = server.cursor_at(params.text_document.uri, params.range.start)
    if cursor is None:
        return None
    text, numbers = cursor.rules.texts.get(cursor.file, ""), range(cursor.number, params.range.end.line + 2)

    def action(mend: Mend) -> lsp.CodeAction:
        start, end = (server.range_of(Place("", mend.line, at + 1), text).start for at in (mend.start, mend.end))
        edit = lsp.WorkspaceEdit({params.text_document.uri: [lsp.TextEdit(lsp.Range(start, end), mend.text)]})
        return lsp.CodeAction(mend.title, lsp.CodeActionKind.QuickFix, edit=edit)

    return [action(mend) for mend in mends_in(cursor.project, cursor.file) if mend.line in numbers]


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    cursor = server.cursor_at(params.text_document.uri, params.position)
    if cursor is None:
        return None
    rules, meaning = cursor.rules, meaning_at(cursor)
    places = [name_place(rules, each) or each.place for each in meaning.symbols] if meaning else []
    if base := re.match(r'extends:? +"?(.*?)(?:\.rules|\.zip)?"?\s*$', cursor.text, re.IGNORECASE):
        names = base[1].lower(), base[1].lower().replace(" ", "-")
        places = [Place(next(iter(pack.texts)), 1) for pack in rules.packs if pack.name.lower() in names]
    return [location for place in places if (location := server.location_of(cursor.project, place))]


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    text = text_of(server.path_of(params.text_document.uri), server.unsaved)

    def symbol(section: Section) -> lsp.DocumentSymbol:
        first, last = (server.range_of(Place("", n), text) for n in (section.first_line, section.last_line))
        return lsp.DocumentSymbol(
            name=section.title,
            kind=_SECTION_KINDS.get(section.word, lsp.SymbolKind.Object),
            range=lsp.Range(first.start, last.end),
            selection_range=first,
            detail=section.word,
            children=[symbol(child) for child in section.children],
        )

    return [symbol(section) for section in outline(parse_file("", text), text)]


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def _format(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    path = server.path_of(params.text_document.uri)
    text = text_of(path, server.unsaved)
    try:
        after = formatted(str(path), text)
    except RulewrightError:
        # Its problems are on show already.
        return None
    whole = lsp.Range(lsp.Position(0, 0), server.range_of(Place("", text.count("\n") + 1), text).end)
    return [lsp.TextEdit(whole, after)] if after != text else []


def _refused(message: str) -> JsonRpcException:
    return JsonRpcException(message, lsp.LSPErrorCodes.RequestFailed)


def _renamable(uri: str, position: lsp.Position) -> tuple[Project, Meaning]:
    cursor = server.cursor_at(uri, position)
    if cursor is None or not (meaning := meaning_at(cursor)):
        raise _refused("There is no name here. Put the cursor on one.")
    if reason := renaming.refusal(cursor.project, meaning.symbols):
        raise _refused(reason)
    return cursor.project, meaning


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(params: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder:
    project, (place, symbols) = _renamable(params.text_document.uri, params.position)
    return lsp.PrepareRenamePlaceholder(server.range_of(place, project.rules.texts[place.file]), symbols[0].name)


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    project, (_, (symbol,)) = _renamable(params.text_document.uri, params.position)
    home = project.paths[symbol.place.file]
    # A pack finds its base beside it, so that is where the packs that use this name can be.
    folder = root_of(home, server.unsaved).parent
    others = {}
    nearby = [path for each in (folder, *folder.glob("*/")) for path in rules_in(each)]
    for path in sorted({*server.unsaved, *nearby}):
        if symbol.name[:-1].casefold().replace("_", " ") in text_of(path, server.unsaved).casefold().replace("_", " "):
            with contextlib.suppress(RulewrightError):
                other = server.project_of(path.resolve())
                others[other.root] = other
    dependants = [other for other in others.values() if other is not project and home in other.paths.values()]
    try:
        edits = renaming.rename(project, symbol, params.new_name, dependants)
    except RulewrightError as error:
        raise _refused(str(error)) from None
    changes: dict[str, list[lsp.TextEdit]] = {}
    for path, line, start, end, text in edits:
        where = server.range_of(Place("", line, start + 1, end - start), text_of(path, server.unsaved))
        changes.setdefault(server.uri_of(path), []).append(lsp.TextEdit(where, text))
    return lsp.WorkspaceEdit(changes=changes)
