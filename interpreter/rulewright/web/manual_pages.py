"""The manual's addresses: its pages, pictures, examples and search."""

from functools import cache

from starlette.responses import Response

from rulewright.support.english import capitalised
from rulewright.support.folders import installed_folder
from rulewright.web.lobby import Call, Lobby, download
from rulewright.web.manual import Manual, file_at
from rulewright.web.manual_search import Index
from rulewright.web.workspace import Missing

_MOST_FOUND = 30


@cache
def _manual(root: str) -> Manual:
    return Manual(installed_folder("docs"), root)


@cache
def _index(root: str) -> Index:
    return Index(_manual(root).pages)


def page(lobby: Lobby, call: Call) -> Response:
    manual, name, find = _manual(lobby.root), call.path["page"].rstrip("/"), call.text("find").strip()
    if find:
        return lobby.page("manual-found", find=find, results=_index(lobby.root).search(find, _MOST_FOUND))
    if file_at(name) in manual.files:
        return lobby.page("manual-page", page=manual.page(file_at(name)))
    if name in manual.folders:
        return lobby.page("manual-folder", title=capitalised(name.replace("-", " ")), pages=manual.pages_in(name))
    if name not in manual.files:
        raise Missing("The manual has no such page.")
    path = manual.files[name]
    if path.suffix == ".png":
        return Response(path.read_bytes(), media_type="image/png")
    if "download" in call.given:
        return download(path.read_bytes(), path.name, "text/plain; charset=utf-8")
    return lobby.page("manual-example", title=path.name, text=path.read_text(encoding="utf-8"))
