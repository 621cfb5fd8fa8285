"""Shows a page in the browser, and makes it afresh whenever its rules are saved."""

from __future__ import annotations

import contextlib
import hashlib
import html
import re
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Iterable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from rulewright.compiler.loading import Chosen
from rulewright.support.errors import RulewrightError
from rulewright.support.printable import printable
from rulewright.terminal.output import say

_POLL_SECONDS = 0.2
# What printing writes, which must not set off another printing.
_PRINTED = (".pdf", ".html", ".htm", ".md", ".markdown")
_BLANK = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Rulewright</title><body></body></html>'
_PROBLEMS = """\
<aside role="alert" style="position: fixed; inset: 0 0 auto; z-index: 9; max-height: 60vh; overflow: auto;
  padding: 1em 1.5em; background: #fff4f2; color: #1c1a19; border-bottom: 4px solid #b3261e;
  font: 1rem sans-serif"><strong>Mend this and save, and the page will catch up.</strong>
<pre style="font: 0.9rem monospace; white-space: pre">{}</pre></aside>"""
_RELOADER = """\
<script nonce="{0}">setInterval(() => fetch("/edition").then(reply => reply.text())
  .then(edition => edition === "{0}" || location.reload(), () => null), 300)</script>"""


def files_of(chosen: Chosen) -> list[Path]:
    """Every file that the rules read: their own, their bases', and decklists and pictures beside them."""
    named = [Path(name) for name in (chosen.name, *chosen.packs)]
    with contextlib.suppress(RulewrightError):
        named += [Path(name) for pack in chosen.sources().packs if not pack.bundled for name in pack.texts]
    folders = {path if path.is_dir() else path.parent for path in named if path.exists()}
    found = [path for folder in folders for pattern in ("*", "[!.]*/*") for path in folder.glob(pattern)]
    return [*named, *folders, *(path for path in found if _is_source(path) and path.is_file())]


def _is_source(path: Path) -> bool:
    return path.suffix.lower() not in _PRINTED and not path.name.startswith(".")


class Preview:
    """The last page that could be made, under the errors that stand in the way of a newer one."""

    def __init__(self, make: Callable[[], str], files: Callable[[], Iterable[Path]]) -> None:
        self._make, self._files = make, files
        self._watched: list[Path] = []
        self._stamps: object = None
        self._good = _BLANK
        self.errors = ""
        # The page, and a digest by which a browser can tell that it is out of date.
        self.current = ("", "")

    def _stamped(self) -> dict[Path, object]:
        stamps: dict[Path, object] = {}
        for path in self._watched:
            # An editor may save by replacing the file, so that for a moment there is none.
            with contextlib.suppress(OSError):
                status = path.stat()
                # A folder's own time moves whenever anything is written into it, so its names are compared.
                is_folder = path.is_dir()
                stamps[path] = (
                    sorted(filter(_is_source, path.iterdir())) if is_folder else (status.st_mtime_ns, status.st_size)
                )
        return stamps

    def refresh(self) -> bool:
        """Make the page again if a file has changed, and say whether that changed the page."""
        if self._stamped() == self._stamps:
            return False
        self._watched = list(self._files())
        self._stamps = self._stamped()
        try:
            self._good, self.errors = self._make(), ""
        except RulewrightError as error:
            self.errors = printable(str(error))
        edition = hashlib.sha256(f"{self.errors}{self._good}".encode(errors="replace")).hexdigest()
        if edition == self.current[1]:
            return False
        added = (_PROBLEMS.format(html.escape(self.errors)) if self.errors else "") + _RELOADER.format(edition)
        page = re.sub(r"(?=</body>)|\Z", lambda found: added, self._good, count=1)
        # The book forbids every script, and this is the one exception.
        allowed = f"default-src 'none'; connect-src 'self'; script-src 'nonce-{edition}'"
        self.current = page.replace("default-src 'none'", allowed, 1), edition
        return True


def listen(preview: Preview) -> ThreadingHTTPServer:
    """A server for this machine alone, on any free port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            page, edition = preview.current
            body = {"/": page, "/edition": edition}.get(self.path)
            # A page from elsewhere could otherwise read this one, under a name that it points here.
            if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
                self.send_error(HTTPStatus.FORBIDDEN)
            elif body is None:
                self.send_error(HTTPStatus.NOT_FOUND)
            else:
                self.send_response(HTTPStatus.OK)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                with contextlib.suppress(ConnectionError):
                    self.wfile.write(body.encode(errors="replace"))

        def log_message(self, format: str, *args: object) -> None:
            """The browser asks several times a second, which is no news."""

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def watch(make: Callable[[], str], chosen: Chosen) -> None:
    """Runs until it is interrupted. `make` gives the page's HTML, or raises the rules' errors."""
    chosen.sources()
    preview = Preview(make, lambda: files_of(chosen))
    preview.refresh()
    server = listen(preview)
    address = f"http://127.0.0.1:{server.server_port}/"
    with server, contextlib.suppress(KeyboardInterrupt):
        say(f"Showing {address} and watching for changes. Ctrl+C stops.")
        if preview.errors:
            say(preview.errors, err=True)
        if sys.stdout.isatty():
            webbrowser.open(address)
        while True:
            time.sleep(_POLL_SECONDS)
            if preview.refresh():
                say(preview.errors or "The page is up to date.", err=bool(preview.errors))
