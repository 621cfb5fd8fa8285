"""A small pack as a link to a site, and the page that shows one before it is kept."""

from __future__ import annotations

import base64
import re
import zlib

from starlette.responses import Response

from rulewright.authoring.manuscript import FILE, manuscript_of
from rulewright.editor.projects import Project
from rulewright.support.errors import RulewrightError
from rulewright.syntax.pasting import tidied
from rulewright.web.lobby import Call, Lobby, part
from rulewright.web.studio.desk import stem_of
from rulewright.web.studio.files import files_named
from rulewright.web.studio.findings import findings_of
from rulewright.web.studio.pages import preview_of
from rulewright.web.studio.sharing import keep_beside, twin_of

_LONGEST = 16_000
_MOST_BYTES = 250_000


def packed(text: str) -> str:
    return base64.urlsafe_b64encode(zlib.compress(text.encode(errors="replace"), 9)).decode().rstrip("=")


def unpacked(code: str) -> str:
    """A message may have broken the link over lines, or put a full stop after it."""
    try:
        unpacker = zlib.decompressobj()
        letters = re.sub(r"[^\w-]", "", code, flags=re.ASCII)
        content = unpacker.decompress(base64.urlsafe_b64decode(letters + "A" * (-len(letters) % 4)), _MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise RulewrightError("This link holds more than a link may. Ask for the pack as a zip.")
        if unpacker.eof:
            return tidied(content.decode())
    except (ValueError, zlib.error):
        pass
    raise RulewrightError("This link has been cut short or changed. Ask for it again, or for the pack as a zip.")


def panel(lobby: Lobby, call: Call, project: Project) -> str:
    sources, text, own = project.sources, project.rules.texts[FILE], lobby.workspace.own()
    code, why_not = packed(text), ""
    if not lobby.site:
        raise RulewrightError("Only a site makes links. Share it as a zip.")
    if any(name in own for name in lobby.desk.bases_of(manuscript_of(text))[0]):
        why_not = "This builds on another of your packs, which a link cannot hold."
    elif any(files_named(sources.main, text)):
        why_not = "This has a picture or a spreadsheet, which a link cannot hold."
    elif len(code) > _LONGEST or len(text.encode(errors="replace")) > _MOST_BYTES:
        why_not = "This is too long for a link."
    return lobby.html("share", link=f"{lobby.site.home}#/shared?pack={code}", why_not=why_not)


def page(lobby: Lobby, call: Call) -> Response:
    text = unpacked(call.text("pack"))
    project = lobby.desk.checked(text)
    preview, _, notes = preview_of(project, "book")
    rules, title = project.rules, manuscript_of(text).title or "A pack"
    return lobby.page(
        "shared",
        code=packed(text),
        text=text,
        title=title,
        twin=twin_of(lobby.workspace, text.encode()),
        has_a_namesake=any(lobby.workspace.listed(each).title == title for each in lobby.workspace.own()),
        bases=[pack.title for pack in rules.main.bases[1:]],
        entries=[entry for entry in rules.written if rules.places[entry].file == FILE and entry.reference_],
        troubles=[each for each in findings_of(project) if each.severity == "error"],
        notes=notes,
        preview=preview,
    )


def keep(lobby: Lobby, call: Call) -> Response:
    text = unpacked(call.text("pack"))
    (name,) = keep_beside(lobby.workspace, {stem_of(manuscript_of(text)): text}).values()
    return lobby.redirect(f"/studio?open={part(name)}")
